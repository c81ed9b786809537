{# Reading the files of a `file` or `s3` output. #}

{% macro duckdb__drip_file_reader(path, format) -%}
  {%- set columns = adapter.describe_query('from ' ~ drip_read_files(path, format)) if format != 'parquet' else [] -%}
  {{ drip_read_files(path, format, columns, drip_exact_number_types(path, format, columns)) }}
{%- endmacro %}

{# `types` has the columns that are not to be of the types inferred. #}
{% macro drip_read_files(path, format, columns=[], types={}) -%}
read_{{ format }}({{ adapter.literal(path) }}, union_by_name = true
  {{- ', header = true, allow_quoted_nulls = false' if format == 'csv' }}{{ ', sample_size = -1' if format != 'parquet' }}
  {%- if types %}, {{ 'types' if format == 'csv' else 'columns' }} = {
    {%- for column in columns if format != 'csv' or column.name in types -%}
      {{ adapter.literal(column.name) }}: {{ adapter.literal(types.get(column.name, column.sql_type)) }}{{ ', ' if not loop.last }}
    {%- endfor %}}
  {%- endif %})
{%- endmacro %}

{# DuckDB reads every fraction, and any integer past 64 bits, as a double. A column that this would round becomes a
   decimal, or text if it has too many digits for one. #}
{% macro drip_exact_number_types(path, format, columns) %}
  {% set as_text, exact = {}, {} %}
  {% for column in columns if column.sql_type == 'DOUBLE' %}{% do as_text.update({column.name: 'VARCHAR'}) %}{% endfor %}
  {% set rows = run_query(drip_rounding_sql(as_text, drip_read_files(path, format, columns, as_text))) if as_text else [] %}
  {% for name, is_rounded, whole, scale in rows if is_rounded %}
    {% do exact.update({name: 'DECIMAL(%d,%d)' % (whole + scale, scale) if whole + scale <= 38 else 'VARCHAR'}) %}
  {% endfor %}
  {{ return(exact) }}
{% endmacro %}

{# For each of these text columns: whether a double would change a value, and its most digits on each side of the point.
   A column with an exponent or NaN in it was made of doubles. #}
{% macro drip_rounding_sql(names, rows) -%}
select unnest([
  {%- for name in names %}
    {%- set text = 'trim(%s)' % adapter.quote(name) %}
  {name: {{ adapter.literal(name) }},
   is_rounded: bool_and(regexp_full_match({{ text }}, '[-+]?[0-9.]+'))
     and bool_or(strlen({{ text }}) > 15 and {{ drip_significant_digits(text) }} <> {{ drip_significant_digits(text ~ '::double::varchar') }}),
   whole: max(strlen(ltrim(split_part({{ text }}, '.', 1), '-+0'))),
   scale: max(strlen(split_part({{ text }}, '.', 2)))},
  {%- endfor %}
], recursive := true)
from {{ rows }}
{%- endmacro %}

{% macro drip_significant_digits(text) -%}
trim(replace(split_part({{ text }}, 'e', 1), '.', ''), '-+0')
{%- endmacro %}
