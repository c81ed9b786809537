{% macro bigquery__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set any_partition = drip_as_list(predicate_for_avoid_require_partition_filter()) -%}
{{ default__get_merge_sql(target, source, unique_key, dest_columns, drip_as_list(incremental_predicates) + any_partition) }}
{%- endmacro %}

{# One MERGE, unless a condition has a subquery, which a WHEN clause cannot. A transaction that fails is rolled back with
   its job. #}
{% macro bigquery__drip_replace_rows_sql(target, doomed, source, wanted, columns) -%}
  {%- set doomed = doomed + drip_as_list(predicate_for_avoid_require_partition_filter(none)) -%}
  {%- if modules.re.search('(?i)\\bselect\\b', doomed | join(' ')) -%}
begin transaction;

{{ default__drip_replace_rows_sql(target, doomed, source, wanted, columns) }};

commit transaction
  {%- else -%}
merge into {{ target }} as DBT_INTERNAL_DEST
using (select * from {{ source }} where {{ drip_all(wanted) }}) as DBT_INTERNAL_SOURCE
on false
when not matched by source and {{ drip_all(doomed) }} then
    delete
when not matched then
    {{ drip_merge_action({'action': 'insert'}, columns) }}
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__drip_partition_keys() %}
  {% set partitioning = bigquery_partitioning() %}
  {{ return([partitioning.expression] if partitioning else []) }}
{% endmacro %}

{# Partitions are looked up first and named as constants, since a subquery would prune nothing. Those that the `partitions`
   config lists go with the incoming ones, so they are emptied even when no row comes for them. #}
{% macro bigquery__drip_key_is_in(keys, rows) -%}
  {%- if config.get('incremental_strategy') == 'insert_overwrite' and rows is not string and keys == drip_partition_keys() -%}
    {%- set listed = drip_as_list(config.get('partitions')) if rows.identifier.endswith(('__drip_tmp', '__drip_typed')) else [] -%}
    {{ bigquery_in_partitions(listed + bigquery_partitions_of(rows)) }}
  {%- else -%}
    {{ default__drip_key_is_in(keys, bigquery_readable(rows)) }}
  {%- endif -%}
{%- endmacro %}

{# Rows for a stored partition that `partitions` leaves out may be all of it or only a part. Adding them could repeat rows,
   as it does in dbt, and replacing the partition could lose some. #}
{% macro bigquery__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header) -%}
  {%- set listed = drip_as_list(config.get('partitions')) -%}
  {%- set unlisted = bigquery_partitions_of(source, ['not ' ~ bigquery_in_partitions(listed)]) if listed -%}
  {%- set stored = bigquery_partitions_of(target, [bigquery_in_partitions(unlisted)]) if unlisted -%}
  {%- if stored -%}
    {%- do exceptions.raise_compiler_error(
      'The model has rows for stored partitions that its `partitions` config does not list: %s.\n' % stored[:5] | join(', ')
      ~ 'List them, or filter those rows out, or remove `partitions` to replace whichever partitions come in.') -%}
  {%- endif -%}
{{ default__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header) }}
{%- endmacro %}

{# A date in text compares with a DATE, a DATETIME and a TIMESTAMP alike, so whole days need no cast, which can defeat
   pruning. #}
{% macro bigquery__drip_in_window(column, start, end) -%}
  {%- if start.strftime('%T%f') == end.strftime('%T%f') == '00:00:00000000' -%}
    {{ column }} >= '{{ start.date() }}' and {{ column }} < '{{ end.date() }}'
  {%- else -%}
    {{ default__drip_in_window('cast(%s as timestamp)' % column, start, end) }}
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__drip_same(left, right) %}({{ left }} is not distinct from {{ right }}){% endmacro %}

{# BigQuery joins only on "=". #}
{% macro bigquery__drip_same_key(left, right) %}to_json_string({{ left }}) = to_json_string({{ right }}){% endmacro %}

{# A window cannot be partitioned by a float, nested values cannot be compared, and a collation may ignore case. #}
{% macro bigquery__drip_comparable(expression, column) -%}
  {%- set type = column.sql_type | upper -%}
  {%- if type == 'GEOGRAPHY' -%}
    st_astext({{ expression }})
  {%- elif type.startswith(('ARRAY', 'STRUCT', 'JSON', 'FLOAT', 'STRING')) -%}
    to_json_string({{ expression }})
  {%- else -%}
    {{ expression }}
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__drip_row_hash(expressions) -%}
farm_fingerprint(to_json_string(struct({% for value in expressions %}{{ value }} as c{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %})))
{%- endmacro %}

{% macro bigquery__drip_hash_sum(expression) %}sum(cast({{ expression }} as numeric)){% endmacro %}
{% macro bigquery__drip_double_type() %}float64{% endmacro %}

{% macro bigquery__snapshot_hash_arguments(args) %}to_hex({{ default__snapshot_hash_arguments(args) | trim }}){% endmacro %}
{% macro bigquery__snapshot_string_as_time(timestamp) %}timestamp({{ adapter.literal(timestamp) }}){% endmacro %}

{# The questions that drip asks of a whole stored table, which may require a partition filter. #}
{% macro bigquery__drip_count_sql(rows, filters, conditions) -%}
{{ default__drip_count_sql(bigquery_readable(rows), filters, conditions) }}
{%- endmacro %}

{% macro bigquery__drip_match_survey_sql(target, incoming, keys, predicates, times) -%}
{{ default__drip_match_survey_sql(bigquery_readable(target), incoming, keys, predicates, times) }}
{%- endmacro %}

{% macro bigquery__drip_filtered_rows_sql(rows, conditions) -%}
{{ default__drip_filtered_rows_sql(bigquery_readable(rows), conditions) }}
{%- endmacro %}

{% macro bigquery__drip_lossy_value_sql(rows, column, type) -%}
{{ default__drip_lossy_value_sql(bigquery_readable(rows), column, type) }}
{%- endmacro %}

{% macro bigquery__drip_latest_sql(rows, expression) -%}
{{ default__drip_latest_sql(bigquery_readable(rows), expression) }}
{%- endmacro %}

{% macro bigquery__drip_lateness_sql(verdicts, stored, column) -%}
{{ default__drip_lateness_sql(verdicts, bigquery_readable(stored), column) }}
{%- endmacro %}
