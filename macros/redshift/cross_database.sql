{% macro redshift__current_timestamp() -%}
  getdate()
{%- endmacro %}

{% macro redshift__current_timestamp_backcompat() -%}
  getdate()
{%- endmacro %}

{% macro redshift__current_timestamp_in_utc_backcompat() -%}
  getdate()
{%- endmacro %}

{% macro redshift__any_value(expression) -%}
  any_value({{ expression }})
{%- endmacro %}

{% macro redshift__dateadd(datepart, interval, from_date_or_timestamp) -%}
  dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro redshift__datediff(first_date, second_date, datepart) -%}
  datediff({{ datepart }}, {{ first_date }}, {{ second_date }})
{%- endmacro %}

{% macro redshift__length(expression) -%}
  len({{ expression }})
{%- endmacro %}

{# A boolean has no cast to text. #}
{% macro redshift__cast_bool_to_text(field) -%}
  case when {{ field }} then 'true' when not ({{ field }}) then 'false' end
{%- endmacro %}

{% macro redshift__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- set whole -%}
    listagg({{ measure }}, {{ delimiter_text }}){{ ' within group (%s)' % order_by_clause if order_by_clause }}
  {%- endset -%}
  {%- if limit_num -%}
    {%- set parts = [] -%}
    {%- for place in range(1, limit_num + 1) -%}
      {%- set part = 'split_part(%s, %s, %d)' % (whole, delimiter_text, place) -%}
      {%- do parts.append(part if loop.first else "coalesce(%s || nullif(%s, ''), '')" % (delimiter_text, part)) -%}
    {%- endfor -%}
    ({{ parts | join(' || ') }})
  {%- else -%}
    {{ whole }}
  {%- endif -%}
{%- endmacro %}

{% macro redshift__array_construct(inputs, data_type) -%}
  array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro redshift__array_append(array, new_element) -%}
  array_concat({{ array }}, array({{ new_element }}))
{%- endmacro %}

{% macro redshift__array_concat(array_1, array_2) -%}
  array_concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}
