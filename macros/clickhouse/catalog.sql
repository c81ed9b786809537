{# What ClickHouse calls a database is dbt's schema. #}

{% macro clickhouse__generate_database_name(custom_database_name=none, node=none) %}{{ return('') }}{% endmacro %}

{# Picks the relation's rows in a system table. #}
{% macro clickhouse_is_named(relation, column='name') -%}
database = {{ adapter.literal(relation.schema or '') }} and {{ column }} = {{ adapter.literal(relation.identifier) }}
{%- endmacro %}

{% macro clickhouse__list_schemas(database) %}
  {{ return(run_query('select name from system.databases')) }}
{% endmacro %}

{% macro clickhouse__create_schema(relation) %}
  {% call statement('create_schema') -%}
    create database if not exists {{ relation.without_identifier().render() }}{{ clickhouse_on_cluster(true) }}
    {%- if target.database_engine %} engine = {{ target.database_engine }}{% endif %}
  {%- endcall %}
{% endmacro %}

{% macro clickhouse__drop_schema(relation) %}
  {% call statement('drop_schema') -%}
    drop database if exists {{ relation.without_identifier().render() }}{{ clickhouse_on_cluster(true) }}
  {%- endcall %}
{% endmacro %}

{% macro clickhouse__list_relations_without_caching(schema_relation) %}
  {% set query -%}
    select '' as table_database, name, database as table_schema,
        multiIf(engine = 'View', 'view', engine = 'MaterializedView', 'materialized_view',
                engine = 'Dictionary', 'dictionary', 'table') as table_type
    from system.tables
    where database = {{ adapter.literal(schema_relation.schema) }}
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro clickhouse__get_columns_in_relation(relation) %}
  {% set query -%}
    select name, type from system.columns
    where {{ clickhouse_is_named(relation, 'table') }}
    order by position
  {%- endset %}
  {{ return(sql_convert_columns_in_relation(run_query(query))) }}
{% endmacro %}

{% macro clickhouse__get_catalog(information_schema, schemas) %}
  {% set query -%}
    select '' as table_database, columns.database as table_schema, columns.table as table_name,
        if(tables.engine = 'View', 'view', 'table') as table_type, nullIf(tables.comment, '') as table_comment,
        columns.name as column_name, columns.position as column_index, columns.type as column_type,
        nullIf(columns.comment, '') as column_comment, null as table_owner
    from system.columns as columns
    join system.tables as tables on tables.database = columns.database and tables.name = columns.table
    where columns.database in ({{ drip_literals(schemas) }})
    order by table_schema, table_name, column_index
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro clickhouse__get_relation_last_modified(information_schema, relations) %}
  {{ exceptions.raise_compiler_error(
    'ClickHouse does not record when a table was last written; give the source a loaded_at_field') }}
{% endmacro %}

{% macro clickhouse__drip_view_sql(relation) %}
  {{ return(run_query("select as_select from system.tables where engine = 'View' and " ~ clickhouse_is_named(relation))
            | map('first') | join) }}
{% endmacro %}
