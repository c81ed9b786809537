{# SHOW and DESCRIBE need no running warehouse, so they cost nothing. #}

{# The result, or none when what it names does not exist. #}
{% macro snowflake_if_exists(sql) %}{{ return(adapter.attempt(sql, 'does not exist')) }}{% endmacro %}

{% macro snowflake__list_schemas(database) %}
  {% set found = run_query('show terse schemas in database ' ~ adapter.quote_as_configured(database | trim('"'), 'database')) %}
  {{ return(adapter.make_table(['name'], found | map(attribute='name') | batch(1) | list)) }}
{% endmacro %}

{# SHOW gives at most 10,000 rows at a time. #}
{% macro snowflake_objects(schema, after=none) %}
  {% set page = snowflake_if_exists('show objects in schema %s limit 10000%s'
                                    % (schema.render(), ' from ' ~ adapter.literal(after) if after else '')) %}
  {% set found = page | list if page else [] %}
  {{ return(found + snowflake_objects(schema, found[-1]['name']) if found | length == 10000 else found) }}
{% endmacro %}

{% macro snowflake__list_relations_without_caching(schema_relation) %}
  {% set rows = [] %}
  {% for object in snowflake_objects(schema_relation.without_identifier()) %}
    {% set type = 'dynamic_table' if object.get('is_dynamic') == 'Y' else object['kind'] | lower %}
    {% do rows.append([object['database_name'], object['name'], object['schema_name'], type]) %}
  {% endfor %}
  {{ return(adapter.make_table(['database', 'name', 'schema', 'type'], rows)) }}
{% endmacro %}

{# Snowflake's FLOAT has 64 bits, which the name DOUBLE makes plain to schema change and reconcile. #}
{% macro snowflake__get_columns_in_relation(relation) %}
  {% set columns = [] %}
  {% for row in snowflake_if_exists('describe table ' ~ relation.render()) or [] %}
    {% set type = row['type'].split(' COLLATE ')[0] %}
    {% do columns.append(api.Column.from_description(row['name'], 'DOUBLE' if type == 'FLOAT' else type)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro snowflake__get_catalog(information_schema, schemas) %}
  {% set query -%}
    select columns.table_catalog as "table_database", columns.table_schema as "table_schema", columns.table_name as "table_name",
        tables.table_type as "table_type", tables.comment as "table_comment", tables.table_owner as "table_owner",
        columns.column_name as "column_name", columns.ordinal_position as "column_index", columns.data_type as "column_type",
        columns.comment as "column_comment"
    from {{ information_schema.information_schema('columns') }} as columns
    join {{ information_schema.information_schema('tables') }} as tables
        on tables.table_schema = columns.table_schema and tables.table_name = columns.table_name
    where upper(columns.table_schema) in ({{ drip_literals(schemas | map('upper')) }})
    order by columns.table_schema, columns.table_name, columns.ordinal_position
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro snowflake__get_relation_last_modified(information_schema, relations) %}
  {% call statement('last_modified', fetch_result=true) -%}
    select table_schema as "schema", table_name as "identifier", last_altered as "last_modified",
        {{ current_timestamp() }} as "snapshotted_at"
    from {{ information_schema.information_schema('tables') }}
    where {% for relation in relations -%}
      (upper(table_schema) = {{ adapter.literal(relation.schema | upper) }} and upper(table_name) = {{ adapter.literal(relation.identifier | upper) }})
      {{- ' or ' if not loop.last }}
    {%- endfor %}
  {%- endcall %}
  {{ return(load_result('last_modified')) }}
{% endmacro %}

{% macro snowflake__copy_grants() %}{{ return(config.get('copy_grants', false)) }}{% endmacro %}
{% macro snowflake__support_multiple_grantees_per_dcl_statement() %}{{ return(false) }}{% endmacro %}

{% macro snowflake__adapter_standardize_grants_dict(grants_table) %}
  {% set held = {} %}
  {% for grant in grants_table if grant['privilege'] != 'OWNERSHIP' and grant['granted_to'] not in ['SHARE', 'DATABASE_ROLE'] %}
    {% do held.setdefault(grant['privilege'], []).append(grant['grantee_name']) %}
  {% endfor %}
  {{ return(held) }}
{% endmacro %}
