{% macro spark__type_numeric() %}decimal(28, 6){% endmacro %}

{% macro spark__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro spark__any_value(expression) %}first({{ expression }}){% endmacro %}
{% macro spark__concat(fields) %}concat({{ fields | join(', ') }}){% endmacro %}
{% macro spark__escape_single_quotes(expression) %}{{ drip_backslashed_quotes(expression) }}{% endmacro %}

{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) -%}
timestampadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as timestamp))
{%- endmacro %}

{# Weeks start on Sunday for dbt-spark, and on Monday for dbt-databricks and date_trunc. #}
{% macro spark__datediff(first_date, second_date, datepart) -%}
  {%- set moved = 'date_add(cast(%s as date), 1)' if datepart | lower == 'week' else '%s' -%}
{{ spark_periods_between(moved % first_date, moved % second_date, datepart) }}
{%- endmacro %}

{% macro spark_periods_between(first, second, datepart) -%}
timestampdiff({{ datepart }}, {{ drip_period_starts(datepart, first, second) }})
{%- endmacro %}

{# A part that is not there is NULL, where Spark's own split_part gives ''. #}
{% macro spark__split_part(string_text, delimiter_text, part_number) -%}
try_element_at(split({{ string_text }}, concat('\\Q', {{ delimiter_text }}, '\\E')), {{ part_number }})
{%- endmacro %}

{% macro spark__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- set values = 'collect_list(%s)' % measure -%}
  {%- if order_by_clause -%}
    {%- set order = drip_sort_order(order_by_clause) -%}
    {%- set pairs = 'collect_list(struct(struct(%s) as place, %s as item))' % (order.expressions, measure) -%}
    {%- set values = 'filter(sort_array(%s, %s).item, item -> item is not null)' % (pairs, not order.descending) -%}
  {%- endif -%}
array_join({{ 'slice(%s, 1, %s)' % (values, limit_num) if limit_num else values }}, {{ delimiter_text }})
{%- endmacro %}

{% macro spark__array_construct(inputs, data_type) -%}
{{ 'array(%s)' % inputs | join(', ') if inputs else 'cast(array() as array<%s>)' % data_type }}
{%- endmacro %}

{% macro spark__array_append(array, new_element) %}concat({{ array }}, array({{ new_element }})){% endmacro %}
{% macro spark__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
