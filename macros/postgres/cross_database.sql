{% macro postgres__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro postgres__current_timestamp_backcompat() -%}
  cast(now() as timestamp)
{%- endmacro %}

{% macro postgres__current_timestamp_in_utc_backcompat() -%}
  timezone('utc', now())
{%- endmacro %}

{% macro postgres__any_value(expression) -%}
  min({{ expression }})
{%- endmacro %}

{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + ({{ interval }}) * interval '{{ '3 months' if datepart | lower == 'quarter' else '1 ' ~ datepart }}')
{%- endmacro %}

{# Counts the boundaries crossed, as the warehouses do. Weeks start on Sunday. #}
{% macro postgres__datediff(first_date, second_date, datepart) -%}
  {%- set part = datepart | lower -%}
  {%- set months = {'year': 12, 'quarter': 3, 'month': 1} -%}
  {%- set seconds = {'hour': 3600, 'minute': 60, 'second': 1, 'millisecond': 0.001, 'microsecond': 0.000001} -%}
  {%- set ends = [] -%}
  {%- for moment in [second_date, first_date] -%}
    {%- set day = 'cast((%s) as date)' % moment -%}
    {%- if part in months -%}
      {%- do ends.append("floor((date_part('year', %s) * 12 + date_part('month', %s) - 1) / %d)" % (day, day, months[part])) -%}
    {%- elif part == 'week' -%}
      {%- do ends.append("(%s - date '0001-01-07') / 7" % day) -%}
    {%- elif part == 'day' -%}
      {%- do ends.append(day) -%}
    {%- elif part in seconds -%}
      {%- do ends.append("date_trunc('%s', cast((%s) as timestamp))" % (part, moment)) -%}
    {%- else -%}
      {%- do exceptions.raise_compiler_error('datediff has no unit %r; use one from year to microsecond' % datepart) -%}
    {%- endif -%}
  {%- endfor -%}
  {%- if part in seconds -%}
    round(date_part('epoch', {{ ends | join(' - ') }}) / {{ seconds[part] }})
  {%- else -%}
    ({{ ends | join(' - ') }})
  {%- endif -%}
{%- endmacro %}

{% macro postgres__last_day(date, datepart) -%}
  cast({{ dbt.dateadd('day', -1, dbt.dateadd(datepart, 1, dbt.date_trunc(datepart, date))) }} as date)
{%- endmacro %}

{# Before version 14, split_part could not count from the end. #}
{% macro postgres__split_part(string_text, delimiter_text, part_number) -%}
  {%- if part_number is number and part_number < 0 -%}
    reverse(split_part(reverse({{ string_text }}), reverse({{ delimiter_text }}), {{ -part_number }}))
  {%- else -%}
    split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
  {%- endif -%}
{%- endmacro %}

{% macro postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- if limit_num -%}
    array_to_string((array_agg({{ measure }} {{ order_by_clause or '' }}))[1:{{ limit_num }}], {{ delimiter_text }})
  {%- else -%}
    string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }})
  {%- endif -%}
{%- endmacro %}
