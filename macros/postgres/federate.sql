{# DuckDB would drop a date's " BC", and cannot read most of the ways in which Postgres may write an interval. An
   infinite one has no parts. #}
{% macro postgres__drip_arrival(quoted, type, parts) %}
  {% set date = "case when X < '0001-01-01' then replace(X::text, ' BC', ' (BC)') else X::text end" %}
  {% set span = "(extract(year from X) * 12 + extract(month from X))::bigint || ' months ' || extract(day from X) || ' days ' ||"
                " ((extract(hour from X) * 60 + extract(minute from X))::bigint * 60000000"
                " + extract(microseconds from X)::bigint) || ' microseconds'" %}
  {% set own = {'bytea': {'type': 'BLOB', 'value': "encode(%s, 'hex')" % quoted, 'parse': 'unhex'},
                'array': {'type': 'JSON', 'value': 'to_json(%s)' % quoted},
                'date': {'type': 'DATE', 'value': date.replace('X', quoted)},
                'interval': {'type': 'INTERVAL', 'value': ('coalesce(%s, X::text)' % span).replace('X', quoted)}} %}
  {{ return(own.get(parts.name) or default__drip_arrival(quoted, type, parts)) }}
{% endmacro %}

{# Postgres reads times and floats as DuckDB writes them. #}
{% macro postgres__drip_departure(quoted, type, parts) %}
  {% set own = {'smallint': 'smallint', 'float': 'real', 'double': 'double precision', 'uuid': 'uuid', 'interval': 'interval',
                'json': 'json', 'date': 'date', 'time': type | lower, 'timestamp': type | lower} %}
  {% if parts.name == 'blob' %}
    {{ return({'type': 'bytea', 'value': "'\\x' || hex(%s)" % quoted}) }}
  {% elif parts.name == 'varchar' %}
    {{ return({'type': 'text', 'refusals': [('contains(%s, chr(0))' % quoted, "Postgres's text cannot hold U+0000")]}) }}
  {% elif parts.name in ['array', 'struct', 'map', 'union'] %}
    {{ return(dict(default__drip_departure(quoted, type, parts), type='json')) }}
  {% endif %}
  {{ return({'type': own[parts.name]} if parts.name in own else default__drip_departure(quoted, type, parts)) }}
{% endmacro %}
