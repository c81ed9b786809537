{% macro trino__snapshot_get_time() %}current_timestamp(6){% endmacro %}

{% macro trino__type_int() %}integer{% endmacro %}
{% macro trino__type_numeric() %}decimal(28, 6){% endmacro %}

{% macro trino__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro trino__hash(field) %}lower(to_hex(md5(to_utf8(cast({{ field }} as varchar))))){% endmacro %}
{% macro trino__any_value(expression) %}arbitrary({{ expression }}){% endmacro %}

{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) -%}
date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro trino__datediff(first_date, second_date, datepart) -%}
  {%- set time = 'cast(%s as timestamp(6))' -%}
date_diff('{{ datepart }}', {{ drip_period_starts(datepart, time % first_date, time % second_date) }})
{%- endmacro %}

{% macro trino__right(string_text, length_expression) -%}
substr({{ string_text }}, greatest(length({{ string_text }}) - ({{ length_expression }}), 0) + 1)
{%- endmacro %}

{% macro trino__split_part(string_text, delimiter_text, part_number) -%}
element_at(split({{ string_text }}, {{ delimiter_text }}), {{ part_number }})
{%- endmacro %}

{% macro trino__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- set values = 'array_agg(%s %s) filter (where %s is not null)' % (measure, order_by_clause or '', measure) -%}
array_join({{ 'slice(%s, 1, %s)' % (values, limit_num) if limit_num else values }}, {{ delimiter_text }})
{%- endmacro %}

{% macro trino__array_construct(inputs, data_type) -%}
{{ 'array[%s]' % inputs | join(', ') if inputs else 'cast(array[] as array(%s))' % data_type }}
{%- endmacro %}

{% macro trino__array_append(array, new_element) %}({{ array }} || {{ new_element }}){% endmacro %}
{% macro trino__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
