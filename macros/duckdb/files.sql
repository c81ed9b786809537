{# Reading the files of a `file` or `s3` output. #}

{% macro duckdb__drip_file_reader(path, format) -%}
  {%- set columns = adapter.describe_query('from ' ~ drip_read_files(path, format)) if format != 'parquet' else [] -%}
  {%- if format == 'csv' and columns | length == 1 and modules.re.search('[,;|\t]', columns[0].name) -%}
    {%- do exceptions.raise_compiler_error('the rows of %s do not all have as many cells as its header, %r' % (path, columns[0].name)) -%}
  {%- endif -%}
  {%- set types = dict(drip_exact_number_types(path, format, columns), **drip_unsure_time_types(path, format, columns)) -%}
  {{ drip_read_files(path, format, columns, types) }}
{%- endmacro %}

{# `types` has the columns that are not to be of the types inferred. Left to guess more than a CSV file's separator,
   DuckDB would pass over its first rows, or those that start with #, to make the rest fit. #}
{% macro drip_read_files(path, format, columns=[], types={}) -%}
read_{{ format }}({{ adapter.literal(path) }}, union_by_name = true
  {%- if format == 'csv' %}, header = true, skip = 0, comment = '', quote = '"', escape = '"', allow_quoted_nulls = false{% endif %}
  {{- ', sample_size = -1' if format != 'parquet' }}
  {%- if types %}, {{ 'types' if format == 'csv' else 'columns' }} = {
    {%- for column in columns if format != 'csv' or column.name in types -%}
      {{ adapter.literal(column.name) }}: {{ adapter.literal(types.get(column.name, column.sql_type)) }}{{ ', ' if not loop.last }}
    {%- endfor %}}
  {%- endif %})
{%- endmacro %}

{# DuckDB reads every fraction, and any integer past 64 bits, as a double. A column that this would round becomes a
   decimal, or text if it has too many digits for one. #}
{% macro drip_exact_number_types(path, format, columns) %}
  {% set as_text, exact = {}, {} %}
  {% for column in columns if column.sql_type == 'DOUBLE' %}{% do as_text.update({column.name: 'VARCHAR'}) %}{% endfor %}
  {% set rows = run_query(drip_rounding_sql(as_text, drip_read_files(path, format, columns, as_text))) if as_text else [] %}
  {% for name, is_rounded, whole, scale in rows if is_rounded %}
    {% do exact.update({name: 'DECIMAL(%d,%d)' % (whole + scale, scale) if whole + scale <= 38 else 'VARCHAR'}) %}
  {% endfor %}
  {{ return(exact) }}
{% endmacro %}

{# DuckDB would guess which part of 01/02/03 is the day, and drop nanoseconds. Such a column stays text. #}
{% macro drip_unsure_time_types(path, format, columns) %}
  {% set as_text, unsure = {}, {} %}
  {% for column in columns if modules.re.fullmatch('DATE|TIME[A-Z ]*', column.sql_type) %}
    {% do as_text.update({column.name: 'VARCHAR'}) %}
  {% endfor %}
  {% set answers = run_query(drip_unsure_times_sql(as_text, drip_read_files(path, format, columns, as_text)))[0] if as_text %}
  {% for name in as_text %}{% do unsure.update({name: 'VARCHAR'}) if answers[loop.index0] %}{% endfor %}
  {{ return(unsure) }}
{% endmacro %}

{% macro drip_unsure_times_sql(names, rows) -%}
select
  {%- for name in names %}
  bool_or(regexp_matches({{ adapter.quote(name) }}, '^ *[0-9]{1,2}[-/. ]|[.][0-9]{6,}[1-9]')) as unsure_{{ loop.index }}{{ ',' if not loop.last }}
  {%- endfor %}
from {{ rows }}
{%- endmacro %}

{# For each of these text columns: whether a double would change a value, and its most digits on each side of the point.
   A column with an exponent or NaN in it was made of doubles. #}
{% macro drip_rounding_sql(names, rows) -%}
select unnest([
  {%- for name in names %}
    {%- set text = 'trim(%s)' % adapter.quote(name) %}
  {name: {{ adapter.literal(name) }},
   is_rounded: bool_and(regexp_full_match({{ text }}, '[-+]?[0-9.]+'))
     and bool_or(strlen({{ text }}) > 15 and {{ drip_significant_digits(text) }} <> {{ drip_significant_digits(text ~ '::double::varchar') }}),
   whole: max(strlen(ltrim(split_part({{ text }}, '.', 1), '-+0'))),
   scale: max(strlen(split_part({{ text }}, '.', 2)))},
  {%- endfor %}
], recursive := true)
from {{ rows }}
{%- endmacro %}

{% macro drip_significant_digits(text) -%}
trim(replace(split_part({{ text }}, 'e', 1), '.', ''), '-+0')
{%- endmacro %}
