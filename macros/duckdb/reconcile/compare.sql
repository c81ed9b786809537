{# Told that the buckets are few, DuckDB sums them in an array, in half the time that its hash table takes. #}
{% macro duckdb__drip_differing_buckets_sql(comparison, bucket) -%}
set session perfect_ht_threshold = 17;
{{ default__drip_differing_buckets_sql(comparison, 'cast(%s as usmallint)' % bucket) }}
{%- endmacro %}
