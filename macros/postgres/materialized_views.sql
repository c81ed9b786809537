{% macro postgres__get_create_materialized_view_as_sql(relation, sql) -%}
{{ drip_sql_header() -}}
create materialized view {{ relation.render() }} as (
{{ sql }}
);
{%- endmacro %}

{% macro postgres_index_signature(columns, unique, method) -%}
  {{ columns | lower | replace('"', '') | replace(' ', '') }} {{ true if unique else false }} {{ (method or 'btree') | lower }}
{%- endmacro %}

{# The server prints both queries, so layout and comments do not count. #}
{% macro postgres_query_has_changed(relation, query) %}
  {% call statement('compare_query', fetch_result=true) -%}
    create temporary view drip_wanted as (
    {{ query }}
    );
    select pg_get_viewdef('drip_wanted') is distinct from pg_get_viewdef({{ postgres_regclass(relation) }})
  {%- endcall %}
  {% do run_query('drop view drip_wanted') %}
  {{ return(load_result('compare_query').table[0][0]) }}
{% endmacro %}

{% macro postgres__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% if new_config.get('on_configuration_change', 'apply') == 'apply' and postgres_query_has_changed(existing_relation, sql) %}
    {{ return({'requires_full_refresh': true}) }}
  {% endif %}
  {% set missing, stale = {}, [] %}
  {% for setting in new_config.get('indexes') or [] %}
    {% set index = adapter.parse_index(setting) %}
    {% do missing.update({postgres_index_signature(index.columns | join(','), index.unique, index.type): index}) %}
  {% endfor %}
  {% for name, method, unique, columns in run_query(get_show_indexes_sql(existing_relation))
       if not missing.pop(postgres_index_signature(columns, unique, method), none) %}
    {% do stale.append(name) %}
  {% endfor %}
  {{ return({'missing': missing.values() | list, 'stale': stale} if missing or stale else none) }}
{% endmacro %}

{% macro postgres__get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) -%}
  {%- if configuration_changes.requires_full_refresh -%}
    {%- set kept = postgres__drip_before_replace(existing_relation) -%}
    {%- do run_query(get_drop_sql(existing_relation) ~ ';\n' ~ get_create_materialized_view_as_sql(relation, sql)) -%}
    {%- do create_indexes(relation) -%}
    {{ postgres__drip_after_replace(relation, kept) }}
  {%- else -%}
    {%- for name in configuration_changes.stale %}
{{ get_drop_index_sql(relation, name) }};
    {%- endfor %}
{{ refresh_materialized_view(relation) }};
    {%- for index in configuration_changes.missing %}
{{ get_create_index_sql(relation, index) }};
    {%- endfor %}
  {%- endif -%}
{%- endmacro %}
