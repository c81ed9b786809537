{# In a named zone, an hour comes twice each autumn. #}
{% macro trino__drip_arrival(quoted, type, parts) %}
  {% if parts.name == 'varbinary' %}
    {{ return({'type': 'BLOB', 'parse': 'from_base64'}) }}
  {% endif %}
  {% set arrival = default__drip_arrival(quoted, type, parts) %}
  {{ return(dict(arrival, value="%s at time zone 'UTC'" % quoted) if arrival.type == 'TIMESTAMP WITH TIME ZONE' else arrival) }}
{% endmacro %}
