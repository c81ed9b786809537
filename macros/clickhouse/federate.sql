{# A time whose type names no zone is read as the server shows it. #}
{% macro clickhouse__drip_arrival(quoted, type, parts) %}
  {% set own = {'int8': 'TINYINT', 'int16': 'SMALLINT', 'int32': 'INTEGER', 'int128': 'HUGEINT', 'uint8': 'UTINYINT',
                'uint16': 'USMALLINT', 'uint32': 'UINTEGER', 'uint64': 'UBIGINT', 'uint128': 'UHUGEINT', 'date32': 'DATE'} %}
  {% if parts.name in own %}
    {{ return({'type': own[parts.name]}) }}
  {% elif parts.name in ['float32', 'float64', 'bfloat16'] %}
    {{ return({'type': 'DOUBLE' if parts.name == 'float64' else 'FLOAT', 'value': 'toString(%s)' % quoted}) }}
  {% elif parts.name in ['nested', 'point', 'ring', 'linestring', 'multilinestring', 'polygon', 'multipolygon'] %}
    {{ return(clickhouse__drip_arrival(quoted, type, dict(parts, name='array'))) }}
  {% elif parts.name.startswith('datetime') %}
    {% set is_zoned = "'" in type %}
    {% set arrival = default__drip_arrival(quoted, type, dict(parts, is_zoned=is_zoned)) %}
    {{ return(arrival if is_zoned else dict(arrival, value='toString(%s)' % quoted, is_shown=true)) }}
  {% endif %}
  {% set arrival = default__drip_arrival(quoted, type, parts) %}
  {% if arrival.type in ['VARCHAR', 'JSON'] %}
    {% do arrival.update(value=clickhouse_valid_text(quoted, 'toJSONString' if arrival.type == 'JSON' else 'toString')) %}
  {% endif %}
  {{ return(arrival) }}
{% endmacro %}

{# A string may hold any bytes, and a reply would have U+FFFD in place of those that are not UTF-8. #}
{% macro clickhouse_valid_text(quoted, function) -%}
  {%- set text = '%s(%s)' % (function, quoted) -%}
  {%- set complaint = 'the column %s holds bytes that are not UTF-8; take its hex() in a view on its own output' % quoted -%}
  if({{ quoted }} is not null and throwIf(not isValidUTF8({{ text }}), {{ adapter.literal(complaint) }}) = 0, {{ text }}, null)
{%- endmacro %}

{# A bare 1.10 would be a float. #}
{% macro clickhouse__drip_pushed_constant(type, value) -%}
  {%- if type.startswith('DECIMAL') -%}
    toDecimal128('{{ value }}', {{ drip_type_parts(type).sizes[1] }})
  {%- elif type == 'DATE' -%}
    toDate32('{{ value }}')
  {%- elif type == 'TIMESTAMP' -%}
    toDateTime64('{{ value }}', 6)
  {%- else -%}
    {{ default__drip_pushed_constant(type, value) }}
  {%- endif -%}
{%- endmacro %}

{# ClickHouse would silently move a date that is out of its range to the nearest that is in it. #}
{% macro clickhouse__drip_departure(quoted, type, parts) %}
  {% set own = {'float': 'Float32', 'double': 'Float64', 'uuid': 'UUID', 'ubigint': 'UInt64'} %}
  {% if parts.name in own %}
    {{ return({'type': 'Nullable(%s)' % own[parts.name]}) }}
  {% endif %}
  {% set departure = default__drip_departure(quoted, type, parts) %}
  {% if parts.name == 'date' or parts.name.startswith('timestamp') %}
    {% do departure.update(refusals=[("cast(%s as date) not between '1900-01-01' and '2299-12-31'" % quoted,
                                      'ClickHouse holds the years 1900 to 2299')]) %}
  {% endif %}
  {% if parts.name.startswith('timestamp') and not parts.is_zoned %}
    {% do departure.refusals.extend(clickhouse_skipped_hour_refusals(quoted)) %}
  {% endif %}
  {% if parts.name == 'timestamp_ns' %}
    {% do departure.update(type='Nullable(DateTime64(9))') %}
  {% endif %}
  {{ return(departure) }}
{% endmacro %}

{# A local time is stored as an instant in the server's zone, and one in the hour that its clocks skip would move. #}
{% macro clickhouse_skipped_hour_refusals(quoted) %}
  {% set zone = run_query('select timezone()').rows[0][0] %}
  {% set moved = "timezone(Z, timezone(Z, cast(X as timestamp))) <> cast(X as timestamp)".replace('Z', adapter.literal(zone)) %}
  {{ return([] if zone.endswith('UTC') else
            [(moved.replace('cast(X', 'cast(' ~ quoted), "the server's zone, %s, skips an hour; cast it to timestamptz" % zone)]) }}
{% endmacro %}

{% macro clickhouse__drip_landing_sql(relation, columns) -%}
{{ default__drip_landing_sql(relation, columns).replace(' (\n', clickhouse_on_cluster() ~ ' (\n', 1) }}
{{ clickhouse_staging_storage() }}
{%- endmacro %}
