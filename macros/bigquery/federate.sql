{# BigQuery's TIMESTAMP is an instant, and its DATETIME a local time. #}
{% macro bigquery__drip_arrival(quoted, type, parts) %}
  {% if parts.name == 'bytes' %}
    {{ return({'type': 'BLOB', 'parse': 'from_base64'}) }}
  {% elif parts.name in ['array', 'struct'] %}
    {{ return({'type': 'JSON', 'value': "nullif(to_json_string(%s), 'null')" % quoted, 'compares': false}) }}
  {% endif %}
  {{ return(default__drip_arrival(quoted, type, dict(parts, name='int64' if parts.name == 'integer' else parts.name,
                                                     is_zoned=parts.name == 'timestamp'))) }}
{% endmacro %}

{% macro bigquery__drip_pushed_constant(type, value) -%}
  {{ "datetime '%s'" % value if type == 'TIMESTAMP' else default__drip_pushed_constant(type, value) }}
{%- endmacro %}

{% macro bigquery__drip_departure(quoted, type, parts) %}
  {{ return({'type': 'bytes', 'value': 'to_base64(%s)' % quoted} if parts.name == 'blob' else default__drip_departure(quoted, type, parts)) }}
{% endmacro %}
