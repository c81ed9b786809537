{# Trino keeps every name in lower case. #}

{% macro trino_information_schema(database) %}{{ adapter.quote(database | trim('"')) }}.information_schema{% endmacro %}

{% macro trino__list_schemas(database) %}
  {{ return(run_query('select schema_name from %s.schemata' % trino_information_schema(database))) }}
{% endmacro %}

{% macro trino__list_relations_without_caching(schema_relation) %}
  {% set catalog, schema = adapter.literal(schema_relation.database | lower), adapter.literal(schema_relation.schema | lower) %}
  {% set query -%}
    select table_catalog, table_name, table_schema,
        case when views.name is not null then 'materialized_view'
             when table_type = 'VIEW' then 'view' else 'table' end as table_type
    from {{ trino_information_schema(schema_relation.database) }}.tables
    left join (
        select name from system.metadata.materialized_views where catalog_name = {{ catalog }} and schema_name = {{ schema }}
    ) as views on views.name = table_name
    where table_schema = {{ schema }}
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro trino__get_columns_in_relation(relation) %}
  {% set query -%}
    select column_name, data_type from {{ trino_information_schema(relation.database or target.database) }}.columns
    where table_schema = {{ adapter.literal((relation.schema or target.schema) | lower) }}
      and table_name = {{ adapter.literal(relation.identifier | lower) }}
    order by ordinal_position
  {%- endset %}
  {{ return(sql_convert_columns_in_relation(run_query(query))) }}
{% endmacro %}

{% macro trino__get_catalog(information_schema, schemas) %}
  {% set names = drip_literals(schemas | map('lower')) %}
  {% set query -%}
    select columns.table_catalog as table_database, table_schema, table_name, table_type, comments.comment as table_comment,
        column_name, ordinal_position as column_index, data_type as column_type, drip_comment as column_comment,
        null as table_owner
    from (select *, comment as drip_comment from {{ trino_information_schema(information_schema.database) }}.columns) as columns
    join {{ trino_information_schema(information_schema.database) }}.tables using (table_schema, table_name)
    left join (
        select schema_name as table_schema, table_name, comment from system.metadata.table_comments
        where catalog_name = {{ adapter.literal(information_schema.database | lower) }} and schema_name in ({{ names }})
    ) as comments using (table_schema, table_name)
    where table_schema in ({{ names }})
    order by table_schema, table_name, column_index
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}
