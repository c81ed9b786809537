{# The catalog is that of Postgres 8.0, and covers only the connection's own database. #}

{% macro redshift__adapter_verify_database(database) %}
  {{ return('' if target.ra3_node or target.datasharing else postgres__adapter_verify_database(database)) }}
{% endmacro %}

{% macro redshift_is_local(database) %}{{ return(not database or database | trim('"') | lower == target.database | lower) }}{% endmacro %}

{% macro redshift__list_schemas(database) %}
  {% if redshift_is_local(database) %}{{ return(postgres__list_schemas(database)) }}{% endif %}
  {% do adapter.verify_database(database) %}
  {{ return(run_query('select schema_name from svv_all_schemas where database_name = '
                      ~ adapter.literal(database | trim('"') | lower))) }}
{% endmacro %}

{% macro redshift__create_schema(relation) %}
  {% do (postgres__create_schema if redshift_is_local(relation.database) else default__create_schema)(relation) %}
{% endmacro %}

{% macro redshift__drop_schema(relation) %}
  {% do (postgres__drop_schema if redshift_is_local(relation.database) else default__drop_schema)(relation) %}
{% endmacro %}

{% macro redshift__list_relations_without_caching(schema_relation) %}
  {% set own_sql -%}
    select cast({{ adapter.literal(schema_relation.database) }} as text) as database, relname as name, nspname as schema,
        case when relkind <> 'v' then 'table'
             when pg_get_viewdef(pg_class.oid) ilike '%create materialized view%' then 'materialized_view'
             else 'view' end as type
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where lower(nspname) = {{ adapter.literal(schema_relation.schema | lower) }} and relkind in ('r', 'v')
  {%- endset %}
  {% set any_sql -%}
    select database_name, table_name, schema_name, case when table_type ilike '%view' then 'view' else 'table' end as type
    from svv_all_tables
    where database_name = {{ adapter.literal(schema_relation.database | lower) }}
      and schema_name = {{ adapter.literal(schema_relation.schema | lower) }}
  {%- endset %}
  {{ return(run_query(own_sql if redshift_is_local(schema_relation.database) else any_sql)) }}
{% endmacro %}

{# pg_attribute knows nothing of late-binding views, external tables and other databases. #}
{% macro redshift__get_columns_in_relation(relation) %}
  {% set name, schema = adapter.literal(relation.identifier | lower), adapter.literal(relation.schema | lower) %}
  {% set own_sql -%}
    select attname, format_type(atttypid, atttypmod)
    from pg_attribute
    join pg_class on pg_class.oid = attrelid
    join pg_namespace on pg_namespace.oid = relnamespace
    where lower(relname) = {{ name }} and attnum > 0 and not attisdropped
      and {{ 'lower(nspname) = ' ~ schema if relation.schema else 'pg_table_is_visible(pg_class.oid)' }}
    order by attnum
  {%- endset %}
  {% set any_sql -%}
    select column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
    from svv_all_columns
    where database_name = {{ adapter.literal((relation.database or target.database) | lower) }}
      and schema_name = {{ schema }} and table_name = {{ name }}
    order by ordinal_position
  {%- endset %}
  {% set own = sql_convert_columns_in_relation(run_query(own_sql)) if redshift_is_local(relation.database) else [] %}
  {{ return(own or sql_convert_columns_in_relation(run_query(any_sql))) }}
{% endmacro %}
