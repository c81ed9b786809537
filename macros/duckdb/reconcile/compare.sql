{# Told that the buckets are few, DuckDB sums them in an array, in half the time that its hash table takes. #}
{% macro duckdb__drip_differing_buckets_sql(comparison, bucket) -%}
{%- if not run_query("select current_setting('lock_configuration')")[0][0] -%}
set session perfect_ht_threshold = 17;
{% endif -%}
{{ default__drip_differing_buckets_sql(comparison, 'cast(%s as usmallint)' % bucket) }}
{%- endmacro %}

{# Its words, numbers and signs, sorted. #}
{% macro duckdb__drip_unordered(expression, column) -%}
  encode(array_to_string(list_sort(regexp_extract_all(cast({{ expression }} as varchar), '[\pL\pN]+|[^\pL\pN]')), ' '))
{%- endmacro %}
