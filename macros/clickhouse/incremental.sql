{% macro clickhouse__drip_incremental_strategy(name) %}
  {% if name == 'insert_overwrite' and not config.get('partition_by') %}
    {% do exceptions.raise_compiler_error("insert_overwrite needs partition_by, such as 'toYYYYMM(ordered_on)'") %}
  {% endif %}
  {% for setting in ['merge_update_columns', 'merge_exclude_columns', 'merge_update_condition', 'merge_clauses']
       if name == 'merge' and config.get(setting) %}
    {% do exceptions.raise_compiler_error('ClickHouse has no MERGE and replaces whole rows, so it cannot honour ' ~ setting) %}
  {% endfor %}
  {% set upserts = name in ['merge', 'legacy', 'delete_insert', 'delete+insert'] %}
  {{ return(name if not upserts else 'append' if config.get('inserts_only') else 'delete+insert') }}
{% endmacro %}

{% macro clickhouse__alter_column_type(relation, column_name, new_column_type) -%}
  {% call statement('alter_column_type') -%}
    alter table {{ relation.render() }}{{ clickhouse_on_cluster() }}
    modify column {{ adapter.quote(column_name) }} {{ new_column_type }}
  {%- endcall %}
{%- endmacro %}

{% macro clickhouse__drip_retype_empty_column(relation, column_name, new_column_type) %}
  {% do alter_column_type(relation, column_name, clickhouse_nullable(new_column_type)) %}
{% endmacro %}

{# A new column is Nullable, or older rows would read as 0 or ''. #}
{% macro clickhouse__alter_relation_add_remove_columns(relation, add_columns, remove_columns) -%}
  {% set changes = [] %}
  {% for column in add_columns or [] %}
    {% do changes.append('add column %s %s' % (adapter.quote(column.name), clickhouse_nullable(column.data_type))) %}
  {% endfor %}
  {% for column in remove_columns or [] %}
    {% do changes.append('drop column ' ~ adapter.quote(column.name)) %}
  {% endfor %}
  {% do run_query('alter table %s%s %s' % (relation.render(), clickhouse_on_cluster(), changes | join(', '))) if changes %}
{%- endmacro %}

{% macro clickhouse__snapshot_merge_sql(target, source, insert_cols) -%}
{{ drip_snapshot_by_replacing_sql(target, source, insert_cols) }}
{%- endmacro %}

{# The same ids as dbt gives, so that either can carry on the other's snapshot. #}
{% macro clickhouse__snapshot_hash_arguments(args) -%}
halfMD5({% for value in args %}ifNull(toString({{ value }}), ''){{ " || '|' || " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro clickhouse__drip_state_create_sql(relation) -%}
{{ default__drip_state_create_sql(relation) }}
engine = MergeTree order by tuple()
{%- endmacro %}
