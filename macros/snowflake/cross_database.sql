{% macro snowflake__current_timestamp() %}convert_timezone('UTC', current_timestamp()){% endmacro %}

{% macro snowflake__current_timestamp_in_utc_backcompat() -%}
cast({{ dbt.current_timestamp() }} as {{ dbt.type_timestamp() }})
{%- endmacro %}

{% macro snowflake__bool_or(expression) %}boolor_agg({{ expression }}){% endmacro %}
{% macro snowflake__array_construct(inputs, data_type) %}array_construct({{ inputs | join(', ') }}){% endmacro %}
{% macro snowflake__escape_single_quotes(expression) %}{{ drip_backslashed_quotes(expression) }}{% endmacro %}

{% macro snowflake__cast(field, type) -%}
  {{ 'to_%s(%s)' % (type | lower, field) if type | upper in ['GEOGRAPHY', 'GEOMETRY'] else default__cast(field, type) }}
{%- endmacro %}

{# TRY_CAST takes only text, and gives no semi-structured or spatial value. #}
{% macro snowflake__safe_cast(field, type) -%}
  {%- if type | upper in ['GEOGRAPHY', 'GEOMETRY'] -%}
    try_to_{{ type | lower }}({{ field }})
  {%- elif type | upper in ['VARIANT', 'OBJECT', 'ARRAY'] -%}
    {{ dbt.cast(field, type) }}
  {%- else -%}
    try_cast({{ adapter.literal(field) if field is number else field }} as {{ type }})
  {%- endif -%}
{%- endmacro %}
