{# Where an external model with no `location` is written: a folder if it is partitioned, else one file. #}
{% macro external_location(relation, config) %}
  {% set options = {} %}
  {% for name, value in (config.get('options') or {}).items() %}{% do options.update({name | lower: value}) %}{% endfor %}
  {% set path = adapter.external_root() ~ '/' ~ relation.identifier %}
  {{ return(path if options.get('partition_by') else path ~ '.' ~ (config.get('format') or options.get('format', 'parquet'))) }}
{% endmacro %}

{% macro location_exists(location) %}
  {{ return(adapter.location_exists(location)) }}
{% endmacro %}

{% macro duckdb__adapter_location_exists(location) %}
  {{ return(execute and adapter.attempt('from ' ~ adapter.literal(location) ~ ' limit 0') is not none) }}
{% endmacro %}

{# The options that take text, each with its name for a reader. #}
{% macro drip_duckdb_text_options() %}
  {{ return({'delimiter': 'delim', 'delim': 'delim', 'sep': 'delim', 'quote': 'quote', 'escape': 'escape',
             'null': 'nullstr', 'nullstr': 'nullstr', 'dateformat': 'dateformat', 'timestampformat': 'timestampformat',
             'compression': 'compression'}) }}
{% endmacro %}

{# Users write such a value with or without its quotes. #}
{% macro drip_duckdb_option_text(value) -%}
{{ value if value | length > 1 and value[0] == "'" and value[-1] == "'" else adapter.literal(value) }}
{%- endmacro %}

{% macro drip_duckdb_copy_options(options) -%}
{%- for name, value in options.items() -%}
  {{ name }} {{ drip_duckdb_option_text(value) if name in drip_duckdb_text_options() else value }}{{ ', ' if not loop.last }}
{%- endfor -%}
{%- endmacro %}

{% macro duckdb__drip_export_sql(sql, location, options) -%}
copy (
{{ sql }}
) to {{ adapter.literal(location) }} ({{ drip_duckdb_copy_options(options) }})
{%- endmacro %}

{# The query, made to fail on a value that the files would change without a word. #}
{% macro duckdb__drip_exportable_rows_sql(sql, columns, format, partition_by) -%}
{%- set guards = [] -%}
{%- for column in columns -%}
  {%- set quoted = adapter.quote(column.name) -%}
  {%- set is_partition = column.name | lower in partition_by | map('lower') -%}
  {%- set losses = drip_partition_losses(quoted, column.sql_type) if is_partition else
                   drip_parquet_losses(quoted, column.sql_type) if format == 'parquet' else [] -%}
  {%- if losses -%}
    {%- set guard -%}
      case {% for condition, cause in losses -%}
        when {{ condition }} then error({{ adapter.literal('the column %s holds ' % column.name) }} || {{ quoted }}::varchar || {{ adapter.literal(', but ' ~ cause) }})
      {% endfor %}else {{ quoted }} end as {{ quoted }}
    {%- endset -%}
    {%- do guards.append(guard) -%}
  {%- endif -%}
{%- endfor -%}
{{ 'select * replace (%s) from (\n%s\n)' % (guards | join(',\n'), sql) if guards else sql }}
{%- endmacro %}

{# Each of these two gives pairs of a condition and what would happen to a value that meets it. #}
{% macro drip_partition_losses(quoted, type) %}
  {{ return([("lower(%s) = 'null'" % quoted, 'a partition of that name is read as NULL; give it another value')]
            if type == 'VARCHAR' else []) }}
{% endmacro %}

{% macro drip_parquet_losses(quoted, type) %}
  {% set losses, names = [], modules.re.sub('"[^"]*"|\'[^\']*\'', '', type) %}
  {% set text_has = "regexp_matches(" ~ quoted.replace('%', '%%') ~ "::varchar, '%s')" %}
  {% if 'INTERVAL' in names %}
    {% do losses.append((text_has % ':\\d\\d\\.\\d{4}|(119[3-9]|1[2-9]\\d\\d|[2-9]\\d{3}|\\d{5}):\\d\\d:',
                         "Parquet keeps an interval's time in milliseconds, under 1,193 hours; select epoch() of it, or text")) %}
  {% endif %}
  {% if 'TIME WITH TIME ZONE' in names %}
    {% do losses.append((text_has % ':\\d\\d(\\.\\d+)?[+-](0[1-9]|[1-9]\\d|00:)', "Parquet drops a time's offset; cast it to text")) %}
  {% endif %}
  {% if 'HUGEINT' in names and names not in ['HUGEINT', 'UHUGEINT'] %}
    {% set rounded = 'try_cast(cast(%s as %s) as %s)' % (quoted, modules.re.sub('\\bU?HUGEINT\\b', 'DOUBLE', type), type) %}
    {% do losses.append(('%s is distinct from %s' % (quoted, rounded),
                         'Parquet would round its large integers; cast them to bigint or decimal(38, 0)')) %}
  {% endif %}
  {{ return(losses) }}
{% endmacro %}

{# DuckDB uploads no file of zero bytes, so the old rows would stay. A blank line takes their place. #}
{% macro duckdb__drip_blank_export_sql(location, options) -%}
  {%- if (options['format'] == 'json' or options['format'] == 'csv' and not options['header']) and not options.get('compression') -%}
    copy (select null) to {{ adapter.literal(location) }} (format csv, header false)
  {%- endif -%}
{%- endmacro %}

{# Reads the files as they were written, but for what the model's FORMAT_read_options say. `columns` are those in the
   files, if known, and their types are stated or left to be guessed. #}
{% macro duckdb__drip_external_reader_sql(location, options, columns, states_types) -%}
{%- set format, settings, names, types = options['format'], {}, [], [] -%}
{%- for column in columns -%}
  {%- do names.append(adapter.literal(column.name)) -%}
  {%- do types.append(names[-1] ~ ': ' ~ adapter.literal(column.sql_type)) -%}
  {#- A folder named like a partition would replace the column's values. -#}
  {%- if not options.get('partition_by') and '/%s=' % column.name | lower in '/' ~ location | lower -%}
    {%- do settings.update({'hive_partitioning': 'false'}) -%}
  {%- endif -%}
{%- endfor -%}
{%- if states_types -%}
  {%- do settings.update({'types' if format == 'csv' else 'columns': '{' ~ types | join(', ') ~ '}'}) -%}
{%- endif -%}
{%- for name, read_name in drip_duckdb_text_options().items() if name in options -%}
  {%- if format == 'csv' or (format == 'json' and name == 'compression') -%}
    {%- do settings.update({read_name: drip_duckdb_option_text(options[name])}) -%}
  {%- endif -%}
{%- endfor -%}
{%- if format == 'csv' -%}
  {%- do settings.update({'header': options['header'] | lower, 'allow_quoted_nulls': 'false'}) -%}
  {%- do settings.setdefault('delim', "','") -%}
  {#- Left to guess, DuckDB takes a file whose first rows have no quotes, and those after it, to have none at all. -#}
  {%- do settings.setdefault('quote', "'\"'") -%}
  {%- do settings.setdefault('escape', "'\"'") -%}
  {%- if names and not options['header'] -%}
    {%- do settings.update({'names': '[' ~ names | join(', ') ~ ']'}) -%}
  {%- endif -%}
{%- endif -%}
{%- for name, value in (config.get(format ~ '_read_options') or {}).items() -%}
  {%- do settings.update({drip_duckdb_text_options().get(name | lower, name | lower):
                          adapter.literal(value) if value is string else value}) -%}
{%- endfor -%}
select * from read_{{ format }}({{ adapter.literal(location) }}
{%- for name, value in settings.items() %}, {{ name }} = {{ value }}{% endfor %})
{%- endmacro %}

{% macro duckdb__drip_is_beyond_exact_doubles(column, type) -%}
abs({{ adapter.quote(column.name) }}) >= pow(2, 53)
{%- endmacro %}

{% macro duckdb__drip_no_rows_sql(columns) -%}
select {% for column in columns %}cast(null as {{ column.sql_type }}) as {{ column.quoted }}{{ ', ' if not loop.last }}{% endfor %}
where false
{%- endmacro %}
