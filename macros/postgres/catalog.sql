{# A relation's oid, or NULL when it does not exist. #}
{% macro postgres_regclass(relation) -%}
  to_regclass({{ adapter.literal(relation.include(database=false).render()) }})
{%- endmacro %}

{% macro postgres_relation_type() -%}
  case relkind when 'v' then 'view' when 'm' then 'materialized_view' else 'table' end
{%- endmacro %}

{% macro postgres__adapter_verify_database(database) %}
  {% if database and database | trim('"') | lower != target.database | lower %}
    {% do exceptions.raise_compiler_error("a connection to the database '%s' cannot reach '%s'; remove the `database` setting"
                                          % (target.database, database)) %}
  {% endif %}
  {{ return('') }}
{% endmacro %}

{% macro postgres__information_schema_name(database) -%}
  {{ adapter.verify_database(database) }}information_schema
{%- endmacro %}

{% macro postgres__list_schemas(database) %}
  {% do adapter.verify_database(database) %}
  {{ return(run_query('select nspname from pg_namespace')) }}
{% endmacro %}

{% macro postgres__check_schema_exists(information_schema, schema) %}
  {{ return(run_query('select count(*) from pg_namespace where nspname = ' ~ adapter.literal(schema))) }}
{% endmacro %}

{# Two runs that both find the schema missing would otherwise collide. #}
{% macro postgres__create_schema(relation) %}
  {% set schema = relation.without_identifier().include(database=false).render() %}
  {% do adapter.verify_database(relation.database) %}
  {% call statement('create_schema', auto_begin=false) -%}
    {{ adapter.dispatch('drip_advisory_lock')(schema) }}
    create schema if not exists {{ schema }}
  {%- endcall %}
{% endmacro %}

{% macro postgres__drop_schema(relation) %}
  {% do adapter.verify_database(relation.database) %}
  {% call statement('drop_schema', auto_begin=false) -%}
    drop schema if exists {{ relation.without_identifier().include(database=false).render() }} cascade
  {%- endcall %}
{% endmacro %}

{% macro postgres__list_relations_without_caching(schema_relation) %}
  {% set schema = schema_relation.schema if schema_relation.quote_policy.schema else schema_relation.schema | lower %}
  {% call statement('list_relations_without_caching', fetch_result=true, auto_begin=false) -%}
    select cast({{ adapter.literal(schema_relation.database) }} as text) as database, relname as name, nspname as schema,
        {{ postgres_relation_type() }} as type
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = {{ adapter.literal(schema) }} and relkind in ('r', 'p', 'f', 'v', 'm')
  {%- endcall %}
  {{ return(load_result('list_relations_without_caching').table) }}
{% endmacro %}

{% macro postgres__get_columns_in_relation(relation) %}
  {% call statement('get_columns_in_relation', fetch_result=true, auto_begin=false) -%}
    select attname, format_type(atttypid, atttypmod)
    from pg_attribute
    where attrelid = {{ postgres_regclass(relation) }} and attnum > 0 and not attisdropped
    order by attnum
  {%- endcall %}
  {{ return(sql_convert_columns_in_relation(load_result('get_columns_in_relation').table)) }}
{% endmacro %}

{% macro postgres__get_catalog(information_schema, schemas) %}
  {% do adapter.verify_database(information_schema.database) %}
  {% call statement('catalog', fetch_result=true, auto_begin=false) -%}
    select cast({{ adapter.literal(information_schema.database) }} as text) as table_database,
        nspname as table_schema,
        relname as table_name,
        case relkind when 'v' then 'VIEW' when 'm' then 'MATERIALIZED VIEW' else 'BASE TABLE' end as table_type,
        obj_description(pg_class.oid, 'pg_class') as table_comment,
        attname as column_name,
        attnum as column_index,
        format_type(atttypid, atttypmod) as column_type,
        col_description(pg_class.oid, attnum) as column_comment,
        pg_get_userbyid(relowner) as table_owner
    from pg_class
    join pg_namespace on pg_namespace.oid = relnamespace
    join pg_attribute on attrelid = pg_class.oid
    where lower(nspname) in ({{ drip_literals(schemas | map('lower')) or 'null' }})
      and relkind in ('r', 'p', 'f', 'v', 'm') and attnum > 0 and not attisdropped
    order by nspname, relname, attnum
  {%- endcall %}
  {{ return(load_result('catalog').table) }}
{% endmacro %}

{% macro postgres__drip_view_sql(relation) %}
  {% set query -%}
    select pg_get_viewdef(pg_class.oid) from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where relkind in ('v', 'm') and lower(nspname) = {{ adapter.literal(relation.schema | lower) }}
      and lower(relname) = {{ adapter.literal(relation.identifier | lower) }}
  {%- endset %}
  {{ return(run_query(query) | map('first') | join('\n')) }}
{% endmacro %}
