{# `show`, `describe` and `patch` are answered from the REST API, free of charge: see engine/bigquery/metadata.h. #}

{% macro bigquery_name(relation) -%}
  {{ relation.replace_path(database=relation.database or target.database).include(true, true, true).quote(true, true, true).render() }}
{%- endmacro %}

{% macro bigquery__list_schemas(database) %}
  {{ return(run_query('show datasets ' ~ adapter.quote(database | trim('`')))) }}
{% endmacro %}

{% macro bigquery__list_relations_without_caching(schema_relation) %}
  {{ return(run_query('show tables ' ~ bigquery_name(schema_relation.without_identifier()))) }}
{% endmacro %}

{% macro bigquery__get_columns_in_relation(relation) %}
  {{ return(sql_convert_columns_in_relation(run_query('describe ' ~ bigquery_name(relation)))) }}
{% endmacro %}

{# The table's REST resource; empty when there is no such table. #}
{% macro bigquery_table(relation) %}
  {% set found = run_query('show table ' ~ bigquery_name(relation)) if execute %}
  {{ return(fromjson(found[0][0]) if found else {}) }}
{% endmacro %}

{% macro bigquery__adapter_get_dataset_location(relation) %}
  {{ return(fromjson(run_query('show dataset ' ~ bigquery_name(relation.without_identifier()))[0][0]).location if execute else none) }}
{% endmacro %}

{% macro bigquery_patch(relation, changes) %}
  {% do run_query('patch table %s %s' % (bigquery_name(relation), tojson(changes))) %}
{% endmacro %}

{% macro bigquery__create_schema(relation) %}
  {% call statement('create_schema') -%}
    create schema if not exists {{ relation.without_identifier() }}
    {%- if target.location %} options (location = {{ adapter.literal(target.location) }}){% endif %}
  {%- endcall %}
{% endmacro %}

{# Each job stands alone, so the header goes with every query that may need it. #}
{% macro bigquery__drip_run_header(header) %}{% endmacro %}

{% macro bigquery__get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
{{ bigquery_max_partition_sql(select_sql) }}{{ default__get_empty_subquery_sql(select_sql, select_sql_header or drip_sql_header()) }}
{%- endmacro %}

{% macro bigquery__validate_sql(sql) %}
  {% call statement('validate_sql') %}{{ get_empty_subquery_sql(sql) }}{% endcall %}
  {{ return(load_result('validate_sql')) }}
{% endmacro %}

{# Each field at every depth, as a pair of its dotted name and its REST description. #}
{% macro bigquery_field_paths(fields, prefix='') %}
  {% set found = [] %}
  {% for field in fields %}
    {% do found.append((prefix ~ field.name, field)) %}
    {% do found.extend(bigquery_field_paths(field.get('fields', []), prefix ~ field.name ~ '.')) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# Of date-sharded tables, the newest stands for all under the name with a star. #}
{% macro bigquery__get_catalog(information_schema, schemas) %}
  {% set rows = [] %}
  {% for schema in schemas %}
    {% set named = {} %}
    {% for relation in adapter.list_relations(information_schema.database, schema) | sort(attribute='identifier') %}
      {% do named.update({modules.re.sub('(?<=\\D)\\d{8}$', '*', relation.identifier): relation}) %}
    {% endfor %}
    {% for name, relation in named.items() %}
      {% set table = bigquery_table(relation) %}
      {% set types = {} %}
      {% for column in adapter.get_columns_in_relation(relation) %}{% do types.update({column.name: column.sql_type}) %}{% endfor %}
      {% for path, field in bigquery_field_paths(table.get('schema', {}).get('fields', [])) %}
        {% do rows.append([relation.database, schema, name, relation.type | string, table.get('description'),
                           path, loop.index, types.get(path, field.type), field.get('description')]) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {{ return(adapter.make_table(['table_database', 'table_schema', 'table_name', 'table_type', 'table_comment',
                                'column_name', 'column_index', 'column_type', 'column_comment'], rows)) }}
{% endmacro %}

{% macro bigquery__get_relation_last_modified(information_schema, relations) %}
  {% set rows, datetime, utc = [], modules.datetime.datetime, modules.pytz.utc %}
  {% for relation in relations %}
    {% set milliseconds = bigquery_table(relation).get('lastModifiedTime') %}
    {% do rows.append([relation.schema, relation.identifier, datetime.fromtimestamp(milliseconds | int / 1000, utc),
                       datetime.now(utc)]) if milliseconds %}
  {% endfor %}
  {% do store_raw_result('last_modified', 'OK', agate_table=adapter.make_table(
    ['schema', 'identifier', 'last_modified', 'snapshotted_at'], rows)) %}
  {{ return(load_result('last_modified')) }}
{% endmacro %}

{% macro bigquery__alter_relation_comment(relation, relation_comment) %}
  {% do bigquery_patch(relation, {'description': relation_comment}) %}
  {{ return('') }}
{% endmacro %}

{% macro bigquery__alter_column_comment(relation, column_dict) %}
  {% set schema, documented = bigquery_table(relation).schema, {} %}
  {% for name, column in column_dict.items() %}{% do documented.update({name | lower: column}) %}{% endfor %}
  {% for path, field in bigquery_field_paths(schema.fields) if path | lower in documented %}
    {% set column = documented[path | lower] %}
    {% do field.update(description=column.get('description') or '') %}
    {% do field.update(policyTags={'names': column.policy_tags}) if column.get('policy_tags') %}
  {% endfor %}
  {% do bigquery_patch(relation, {'schema': schema}) %}
  {{ return('') }}
{% endmacro %}

{% macro bigquery__persist_docs(relation, model, for_relation, for_columns) %}
  {% if for_relation and config.persist_relation_docs() and model.description %}
    {% do alter_relation_comment(relation, model.description) %}
  {% endif %}
  {% if for_columns and config.persist_column_docs() and model.columns %}
    {% set stored = bigquery_field_paths(bigquery_table(relation).schema.fields) | map('first') | list %}
    {% do alter_column_comment(relation, validate_doc_columns(relation, model.columns, stored)) %}
  {% endif %}
{% endmacro %}
