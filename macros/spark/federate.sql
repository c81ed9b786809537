{# Spark's timestamp is an instant, which it shows in the session's zone without saying so. Its server writes
   nested values with nothing escaped, collated text in quotes, and U+FFFD for bytes that are not UTF-8. #}
{% macro spark__drip_arrival(quoted, type, parts) %}
  {% if parts.name == 'timestamp' %}
    {{ return({'type': 'TIMESTAMP WITH TIME ZONE', 'value': "date_format(%s, 'yyyy-MM-dd HH:mm:ss.SSSSSSxxx')" % quoted}) }}
  {% elif parts.name in ['array', 'map', 'struct', 'variant'] %}
    {% set options = "map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSxxx',"
                     " 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')" %}
    {{ return({'type': 'JSON', 'value': 'to_json(%s, %s)' % (quoted, options), 'compares': false}) }}
  {% elif parts.name == 'string' %}
    {% set complaint = 'the column %s holds bytes that are not UTF-8; cast it to binary in a view on its own output' % quoted %}
    {{ return({'type': 'VARCHAR', 'value': "if(encode(%s, 'UTF-8') <> cast(%s as binary), raise_error(%s), cast(%s as string))"
                                           % (quoted, quoted, adapter.literal(complaint), quoted)}) }}
  {% endif %}
  {{ return({'type': 'FLOAT'} if parts.name == 'float' else default__drip_arrival(quoted, type, parts)) }}
{% endmacro %}

{% macro spark__drip_pushed_constant(type, value) -%}
  {{ "timestamp_ntz '%s'" % value if type == 'TIMESTAMP' else default__drip_pushed_constant(type, value) }}
{%- endmacro %}

{% macro spark__drip_departure(quoted, type, parts) %}
  {% set is_local = parts.name.startswith('timestamp') and not parts.is_zoned %}
  {% set departure = default__drip_departure(quoted, type, parts) %}
  {{ return(dict(departure, type='timestamp_ntz') if is_local else departure) }}
{% endmacro %}
