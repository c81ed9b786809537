{% macro snowflake_dml_explicit_transaction(dml) -%}
begin;

{{ dml }};

commit
{%- endmacro %}

{# The schema has been changed by now, so no DDL can commit half of this. #}
{% macro snowflake__drip_replace_rows_sql(target, doomed, source, wanted, columns) -%}
{{ snowflake_dml_explicit_transaction(default__drip_replace_rows_sql(target, doomed, source, wanted, columns)) }}
{%- endmacro %}

{# As in dbt, insert_overwrite replaces the whole table: Snowflake has no partitions to name. #}
{% macro snowflake__drip_incremental_strategy(name) %}{{ return(name) }}{% endmacro %}

{% macro snowflake__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header) -%}
  {%- set chosen = drip_as_list(config.get('overwrite_columns')) | map('lower') | list -%}
  {%- set columns = [] -%}
  {%- for column in dest_columns if not chosen or column.name | lower in chosen %}{% do columns.append(column) %}{% endfor -%}
{{ default__get_insert_overwrite_merge_sql(target, source, columns, predicates, include_sql_header) }}
{%- endmacro %}

{# ALTER can only lengthen text, or give a number more digits at the same scale. Otherwise the table is written again, in
   one statement that keeps its grants. #}
{% macro snowflake__alter_column_type(relation, column_name, new_column_type) %}
  {% set name = adapter.quote(column_name) %}
  {% if adapter.attempt('alter table %s alter column %s set data type %s' % (relation.render(), name, new_column_type)) is none %}
    {% do snowflake_rewrite_column(relation, name, drip_cast(name, new_column_type)) %}
  {% endif %}
{% endmacro %}

{% macro snowflake__drip_retype_empty_column(relation, column_name, new_column_type) %}
  {% do snowflake_rewrite_column(relation, adapter.quote(column_name), drip_cast('null', new_column_type)) %}
{% endmacro %}

{% macro snowflake_rewrite_column(relation, name, value) %}
  {% set keys = drip_as_list(config.get('cluster_by')) | join(', ') %}
  {% call statement('rewrite_column') -%}
{{ snowflake_create_table(relation) }}{{ ' cluster by (%s)' % keys if keys }} copy grants{{ snowflake_copy_tags() }}{{ snowflake_governance() }} as
select * replace ({{ value }} as {{ name }}) from {{ relation.render() }}
  {%- endcall %}
{% endmacro %}

{# A collation may take different texts for equal. #}
{% macro snowflake__drip_comparable(expression, column) -%}
  {%- set type = column.sql_type | upper -%}
  {%- if type in ['GEOGRAPHY', 'GEOMETRY'] -%}
    st_aswkt({{ expression }})
  {%- elif type.startswith(('VARCHAR', 'TEXT')) -%}
    hex_encode({{ expression }})
  {%- else -%}
    {{ expression }}
  {%- endif -%}
{%- endmacro %}

{% macro snowflake__drip_row_hash(expressions) %}hash({{ expressions | join(', ') }}){% endmacro %}
{% macro snowflake__drip_hash_sum(expression) %}sum({{ expression }}){% endmacro %}

{# A time with no zone is taken as UTC, whatever the session's zone. #}
{% macro snowflake__drip_utc_floor(expression, unit, column) -%}
  {%- set is_zoned = column and column.sql_type.upper().startswith(('TIMESTAMP_TZ', 'TIMESTAMP_LTZ')) -%}
date_trunc('{{ unit }}', cast({{ "convert_timezone('UTC', %s)" % expression if is_zoned else expression }} as timestamp_ntz))
{%- endmacro %}

{% macro snowflake__snapshot_merge_sql(target, source, insert_cols) -%}
{{ default__snapshot_merge_sql(target, '(select * from %s)' % source, insert_cols) }}
{%- endmacro %}

{% macro snowflake__snapshot_get_time() %}cast({{ current_timestamp() }} as timestamp_ntz){% endmacro %}
{% macro snowflake__snapshot_string_as_time(timestamp) %}to_timestamp_ntz({{ adapter.literal(timestamp) }}){% endmacro %}
