{% macro databricks__datediff(first_date, second_date, datepart) -%}
{{ spark_periods_between(first_date, second_date, datepart) }}
{%- endmacro %}
