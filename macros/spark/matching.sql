{% macro spark__drip_same(left, right) %}{{ left }} <=> {{ right }}{% endmacro %}

{% macro spark__drip_comparable(expression, column) -%}
  {{ 'to_json(array(%s), map(\'timestampFormat\', \'yyyy-MM-dd HH:mm:ss.SSSSSS\'))' % expression
     if 'map<' in column.sql_type or 'variant' in column.sql_type or ' collate ' in column.sql_type else expression }}
{%- endmacro %}

{# xxhash64 passes over a NULL. #}
{% macro spark__drip_row_hash(expressions) -%}
xxhash64({% for value in expressions %}isnull({{ value }}), {{ value }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro spark__drip_utc_floor(expression, unit, column) -%}
date_trunc('{{ unit }}', to_utc_timestamp({{ expression }}, current_timezone()))
{%- endmacro %}
