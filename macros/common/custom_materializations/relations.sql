{# Building aside and swapping in, for a project's own materializations. The built-in ones use materialize/build.h. #}

{% macro get_create_intermediate_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_create_intermediate_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_create_intermediate_sql(relation, sql) -%}
{%- set aside = make_intermediate_relation(relation) -%}
{{ get_drop_sql(aside) }};
{{ get_create_sql(aside, sql) | trim | trim(';') }}
{%- endmacro %}

{% macro get_rename_intermediate_sql(relation) %}
  {{ return(adapter.dispatch('get_rename_intermediate_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_rename_intermediate_sql(relation) %}
  {{ return(get_rename_sql(make_intermediate_relation(relation), relation.identifier)) }}
{% endmacro %}

{% macro get_create_backup_sql(relation) %}
  {{ return(adapter.dispatch('get_create_backup_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_create_backup_sql(relation) -%}
{{ get_drop_backup_sql(relation) }};
{{ get_rename_sql(relation, make_backup_relation(relation, relation.type).identifier) }}
{%- endmacro %}

{% macro get_drop_backup_sql(relation) %}
  {{ return(adapter.dispatch('get_drop_backup_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_drop_backup_sql(relation) %}
  {{ return(get_drop_sql(make_backup_relation(relation, relation.type))) }}
{% endmacro %}

{% macro get_replace_materialized_view_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_replace_materialized_view_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_replace_materialized_view_sql(relation, sql) %}
  {{ return(get_replace_sql(relation, relation, sql)) }}
{% endmacro %}

{% macro handle_existing_table(full_refresh, old_relation) %}
  {{ return(adapter.dispatch('handle_existing_table', 'dbt')(full_refresh, old_relation)) }}
{% endmacro %}

{% macro default__handle_existing_table(full_refresh, old_relation) %}
  {{ return(drop_relation_if_exists(old_relation)) }}
{% endmacro %}

{% macro create_or_replace_view() %}
  {{ return(dbt.materialization_view_default()) }}
{% endmacro %}
