{# How columns travel between this engine and the DuckDB in which federated models run. #}

{# A type's bare name in lower case, the numbers in its brackets, and whether it says "with time zone". #}
{% macro drip_type_parts(type) %}
  {% set text = modules.re.sub('^((Nullable|LowCardinality)\\(|SimpleAggregateFunction\\(\\w+(\\([^)]*\\))?, )+', '', type) | lower %}
  {% set sizes = modules.re.match('[^(<]*\\((\\d+)(?:, *(-?\\d+))?', text) %}
  {{ return({'name': 'array' if text.endswith(']') else modules.re.match('\\w*', text).group(0),
             'sizes': sizes.groups() | select | map('int') | list if sizes else [],
             'is_zoned': 'with time zone' in text}) }}
{% endmacro %}

{% macro drip_arrivals(columns, field_prefix='') %}
  {% set arrivals = [] %}
  {% for column in columns %}
    {% set quoted = adapter.quote(column.name) %}
    {% set arrival = {'name': column.name, 'quoted': quoted, 'value': quoted, 'field': field_prefix ~ loop.index, 'compares': true} %}
    {% do arrival.update(adapter.dispatch('drip_arrival', 'dbt')(quoted, column.sql_type, drip_type_parts(column.sql_type))) %}
    {% do arrivals.append(arrival) %}
  {% endfor %}
  {{ return(arrivals) }}
{% endmacro %}

{# How one of this engine's columns reaches DuckDB:
     type        its type there
     value       what is selected, if not the column itself
     parse       the DuckDB function that turns the fetched text into the value, if a cast will not do
     most_places the digits of a second that `type` holds, if the column may have more
     is_shown    the engine holds an instant, and this is its local time: around a change of the clocks the two are ordered otherwise
     is_unsized  a decimal whose size is found from its values
     compares    false when this engine might compare it with a constant otherwise than DuckDB would #}
{% macro default__drip_arrival(quoted, type, parts) %}
  {% set name, sizes = parts.name, parts.sizes %}
  {% set plain = {'bool': 'BOOLEAN', 'boolean': 'BOOLEAN', 'tinyint': 'TINYINT', 'smallint': 'SMALLINT', 'int': 'INTEGER',
                  'integer': 'INTEGER', 'bigint': 'BIGINT', 'int64': 'BIGINT', 'real': 'FLOAT', 'float': 'DOUBLE',
                  'float64': 'DOUBLE', 'double': 'DOUBLE', 'date': 'DATE', 'uuid': 'UUID', 'varchar': 'VARCHAR',
                  'text': 'VARCHAR', 'string': 'VARCHAR'} %}
  {% if name in plain or type.startswith('character varying') and name != 'array' %}
    {{ return({'type': plain.get(name, 'VARCHAR')}) }}
  {% elif name == 'binary' %}
    {{ return({'type': 'BLOB', 'parse': 'unhex'}) }}
  {% elif name in ['decimal', 'numeric', 'number', 'bignumeric'] %}
    {% set precision, scale = (sizes + [0, 0])[:2] %}
    {{ return({'type': 'DECIMAL(%d,%d)' % (precision, scale)} if 0 <= scale <= precision and 0 < precision <= 38 else
              {'type': 'DECIMAL(38,9)', 'is_unsized': true, 'compares': false}) }}
  {% elif name == 'time' or name.startswith(('timestamp', 'datetime')) %}
    {% set zone = ' WITH TIME ZONE' if parts.is_zoned or name.endswith(('ltz', '_tz', 'ptz')) else '' %}
    {% set places = sizes[0] if sizes else 0 %}
    {% if name != 'time' and places > 6 and not zone %}
      {{ return({'type': 'TIMESTAMP_NS', 'most_places': 9 if places > 9 else none, 'compares': false}) }}
    {% endif %}
    {{ return({'type': ('TIME' if name == 'time' else 'TIMESTAMP') ~ zone, 'most_places': 6 if places > 6 else none}) }}
  {% endif %}
  {{ return({'type': 'JSON' if name in ['json', 'jsonb', 'array', 'map', 'struct', 'row', 'tuple'] else 'VARCHAR', 'compares': false}) }}
{% endmacro %}

{# The constant keeps a row of one NULL from being a blank line, and a first U+FEFF from being taken for a file's mark. #}
{% macro drip_fetch_sql(rows, arrivals, conditions) -%}
select 0 as drip__filler{% for arrival in arrivals if arrival.is_fetched %}, {{ arrival.value }} as {{ arrival.field }}{% endfor %}
from {{ rows }}
{%- if conditions %}
where {{ conditions | unique | join('\n  or ') }}
{%- endif %}
{%- endmacro %}

{# Each of these three gives a condition on an input's column, or nothing if it must be left to DuckDB. #}
{% macro drip_pushed_comparison(arrival, sign, value) -%}
  {%- if arrival.compares and arrival.is_shown and sign in ['=', '<', '<='] -%}
    {%- set sure = dict(arrival, is_shown=false) -%}
    ({{ drip_pushed_comparison(sure, '>=', value) ~ ' and ' if sign == '=' }}
    {{- drip_pushed_comparison(sure, '<', value + modules.datetime.timedelta(hours=3)) }})
  {#- Engines order text in many ways, but all find a text equal to itself. -#}
  {%- elif arrival.compares and (arrival.type != 'VARCHAR' or (sign == '=' and value is string and value.isprintable())) -%}
    {{ arrival.quoted }} {{ sign }} {{ adapter.dispatch('drip_pushed_constant', 'dbt')(arrival.type, value) }}
  {%- endif -%}
{%- endmacro %}

{% macro drip_pushed_null_test(arrival, is_null) -%}
  {%- if arrival.compares %}{{ arrival.quoted }} is {{ 'null' if is_null else 'not null' }}{% endif -%}
{%- endmacro %}

{% macro drip_pushed_greatest(arrival, rows) -%}
  {%- if (arrival.compares or arrival.is_unsized) and modules.re.match('DATE|TIMESTAMP|DECIMAL|\\w*INT$|U?INTEGER', arrival.type) -%}
    {{ arrival.quoted }} = (select max({{ arrival.quoted }}) from {{ rows }})
  {%- endif -%}
{%- endmacro %}

{# `type` is DuckDB's. A decimal's value is its digits, as text. #}
{% macro default__drip_pushed_constant(type, value) -%}
  {%- if type == 'VARCHAR' -%}
    {{ adapter.literal(value) }}
  {%- elif type == 'TIMESTAMP WITH TIME ZONE' -%}
    {{ drip_time_literal(value) }}
  {%- elif type in ['DATE', 'TIMESTAMP'] -%}
    {{ type | lower }} '{{ value }}'
  {%- else -%}
    {{ value | string | lower }}
  {%- endif -%}
{%- endmacro %}

{# A lone column gets a filler beside it, lest a NULL be a blank line. #}
{% macro drip_departures(columns) %}
  {% set departures = [] %}
  {% for column in columns %}
    {% set quoted = '"%s"' % column.name.replace('"', '""') %}
    {% set departure = {'name': column.name, 'value': quoted} %}
    {% do departure.update(adapter.dispatch('drip_departure', 'dbt')(quoted, column.sql_type, drip_type_parts(column.sql_type))) %}
    {% for condition, reason in departure.refusals %}
      {% set complaint = 'the column %s cannot be loaded, as %s' % (quoted, reason) %}
      {% do departure.update(value=drip_unless(condition, complaint, quoted, departure.value)) %}
    {% endfor %}
    {% do departures.append(departure) %}
  {% endfor %}
  {% set filler = {'name': 'drip__filler', 'value': '0', 'type': adapter.dispatch('drip_seed_type', 'dbt')('integer', 0, 0)} %}
  {{ return(departures + [filler] if columns | length == 1 else departures) }}
{% endmacro %}

{# DuckDB's SQL for `value`, which fails instead where `condition` holds. #}
{% macro drip_unless(condition, complaint, shown, value) -%}
case when {{ condition }} then error('{{ complaint.replace("'", "''") }}. It holds ' || left(cast({{ shown }} as varchar), 60)) else {{ value }} end
{%- endmacro %}

{# How one of DuckDB's columns reaches this engine:
     type      its type here
     value     what is written, in DuckDB's SQL, if not the column itself
     refusals  for each kind of value that would not arrive as it is, a condition in DuckDB's SQL and the reason
   Lists, structs and maps become JSON, and what the engine has no type for becomes text. #}
{% macro default__drip_departure(quoted, type, parts) %}
  {% set name, sizes = parts.name, parts.sizes %}
  {% set kinds = {'boolean': 'boolean', 'tinyint': 'integer', 'utinyint': 'integer', 'smallint': 'integer', 'usmallint': 'integer',
                  'integer': 'integer', 'uinteger': 'bigint', 'bigint': 'bigint', 'ubigint': 'decimal', 'hugeint': 'decimal',
                  'uhugeint': 'decimal', 'decimal': 'decimal', 'float': 'float', 'double': 'float', 'date': 'date'} %}
  {% set kind = ('timestamptz' if parts.is_zoned else 'timestamp') if name.startswith('timestamp') else kinds.get(name, 'text') %}
  {% set precision, scale = sizes if name == 'decimal' else (38, 0) %}
  {% set departure = {'type': adapter.dispatch('drip_seed_type', 'dbt')(kind, precision, scale, true),
                      'refusals': drip_usual_refusals(quoted, name)} %}
  {% if name == 'blob' %}
    {% do exceptions.raise_compiler_error('the column %s holds bytes, which cannot be loaded into %s; select to_base64(%s)'
                                          % (quoted, adapter.type(), quoted)) %}
  {% elif name in ['array', 'struct', 'map', 'union'] %}
    {% do departure.update(value='to_json(%s)' % quoted) %}
  {% elif kind == 'timestamptz' %}
    {% do departure.update(value="replace(cast(%s as varchar), '+00', '+00:00')" % quoted) %}
  {% elif kind == 'float' %}
    {% do departure.update(value="replace(replace(cast(%s as varchar), 'nan', 'NaN'), 'inf', 'Infinity')" % quoted) %}
  {% endif %}
  {{ return(departure) }}
{% endmacro %}

{# An engine may round such a value, or store NULL for it, and say nothing. #}
{% macro drip_usual_refusals(quoted, name) %}
  {% set refusals = [] %}
  {% if name in ['hugeint', 'uhugeint'] %}
    {% do refusals.append(("strlen(ltrim(cast(%s as varchar), '-')) > 38" % quoted, 'its type there holds 38 digits; cast it to text')) %}
  {% elif name == 'date' or name.startswith('timestamp') %}
    {% do refusals.append(("cast(%s as date) not between '0001-01-01' and '9999-12-31'" % quoted,
                           '%s is sent only the years 1 to 9999' % adapter.type())) %}
  {% endif %}
  {% if name == 'timestamp_ns' %}
    {% do refusals.append(('epoch_ns(%s) %% 1000 <> 0' % quoted, 'it would lose its nanoseconds; cast it to timestamp or to text')) %}
  {% endif %}
  {{ return(refusals) }}
{% endmacro %}

{# The empty table that a federated model's rows are loaded into. #}
{% macro default__drip_landing_sql(relation, columns) -%}
create {{ 'temporary ' if not relation.schema }}table {{ relation.render() }} (
  {%- for column in columns %}
  {{ adapter.quote(column.name) }} {{ column.sql_type }}{{ ',' if not loop.last }}
  {%- endfor %}
)
{%- endmacro %}

{% macro default__drip_landed_rows_sql(relation, columns) -%}
select {{ drip_column_names(columns) }} from {{ relation.render() }}
{%- endmacro %}
