{# What exists in DuckDB. Its information_schema is slow on a large database, so these avoid it. #}

{% macro duckdb_names_match(column, name) -%}
    lower({{ column }}) = lower({{ adapter.literal(name) }})
{%- endmacro %}

{% macro duckdb__list_schemas(database) %}
    {% set filter = ' where ' ~ duckdb_names_match('database_name', database) if database else '' %}
    {{ return(run_query('select schema_name from duckdb_schemas()' ~ filter)) }}
{% endmacro %}

{% macro duckdb__list_relations_without_caching(schema_relation) %}
    {% set filter -%}
        {{ duckdb_names_match('database_name', schema_relation.database or target.database) }}
            and {{ duckdb_names_match('schema_name', schema_relation.schema) }}
    {%- endset %}
    {% set query -%}
        select database_name as database, table_name as name, schema_name as schema, 'table' as type
        from duckdb_tables()
        where {{ filter }}
        union all
        select database_name, view_name, schema_name, 'view'
        from duckdb_views()
        where {{ filter }}
    {%- endset %}
    {{ return(run_query(query)) }}
{% endmacro %}

{# An attached SQLite or MySQL database has no schemas to create. #}
{% macro duckdb__create_schema(relation) %}
    {% set is_attached = relation.database and relation.database | lower != target.database | lower %}
    {% set query = 'select type from duckdb_databases() where ' ~ duckdb_names_match('database_name', relation.database) %}
    {% set kinds = run_query(query).columns[0].values() if is_attached and execute else () %}
    {% if 'sqlite' in kinds and relation.schema != 'main' %}
        {% do exceptions.raise_compiler_error("a SQLite database has only the schema 'main', not '%s'" % relation.schema) %}
    {% elif 'sqlite' not in kinds and 'mysql' not in kinds %}
        {% do dbt.default__create_schema(relation) %}
    {% endif %}
{% endmacro %}

{# A missing relation has no columns. #}
{% macro duckdb__get_columns_in_relation(relation) %}
    {% set described = adapter.attempt('describe select * from ' ~ relation.render(), 'does not exist') %}
    {{ return(sql_convert_columns_in_relation(described.select(described.column_names[:2]) if described else [])) }}
{% endmacro %}

{% macro duckdb__drip_view_sql(relation) %}
    {% set query -%}
        select sql from duckdb_views()
        where {{ duckdb_names_match('database_name', relation.database) }}
            and {{ duckdb_names_match('schema_name', relation.schema) }}
            and {{ duckdb_names_match('view_name', relation.identifier) }}
    {%- endset %}
    {{ return(run_query(query).columns[0].values() | join) }}
{% endmacro %}

{# Temporary tables live in a catalog of their own. #}
{% macro duckdb__make_temp_relation(base_relation, suffix) %}
    {% set name = base_relation.identifier ~ suffix ~ py_current_timestring() %}
    {{ return(base_relation.replace_path(database=none, schema=none, identifier=name)) }}
{% endmacro %}

{% macro duckdb__adapter_get_column_schema_from_query(sql) %}
    {% set leaves = [] %}
    {% for column in adapter.describe_query(sql) %}
        {% do leaves.extend(column.flatten()) %}
    {% endfor %}
    {{ return(leaves) }}
{% endmacro %}
