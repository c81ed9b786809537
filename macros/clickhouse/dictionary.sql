{% materialization dictionary, adapter='clickhouse' %}
  {% set dictionary, existing = this.incorporate(type='dictionary'), load_cached_relation(this) %}
  {% for name in ['fields', 'primary_key', 'layout'] if not config.get(name) %}
    {% do exceptions.raise_compiler_error('A dictionary needs the config ' ~ name) %}
  {% endfor %}
  {% call drip_between_hooks(dictionary) %}
    {% do adapter.drop_relation(existing) if existing and not existing.is_dictionary %}
    {% call statement('main') %}{{ clickhouse_dictionary_sql(dictionary, sql) }}{% endcall %}
  {% endcall %}
  {{ return({'relations': [dictionary]}) }}
{% endmaterialization %}

{% macro clickhouse_dictionary_sql(relation, sql) -%}
create or replace dictionary {{ relation.render() }}{{ clickhouse_on_cluster() }} (
  {{ config.get('fields') | map('join', ' ') | join(',\n  ') }}
)
primary key {{ drip_as_list(config.get('primary_key')) | join(', ') }}
source({{ clickhouse_dictionary_source(sql) }})
  {%- for clause in ['layout', 'lifetime', 'range'] if config.get(clause) is not none %}
{{ clause }}({{ config.get(clause) }})
  {%- endfor %}
{%- endmacro %}

{# The server reads the rows as a client of itself. The profile's password is never given to a template. #}
{% macro clickhouse_dictionary_source(sql) -%}
  {%- set given, is_http = config.get('connection_overrides') or {}, config.get('source_type') == 'http' -%}
  {%- set options = {'url': config.get('url'), 'format': config.get('format')} if is_http else {
        'user': given.get('user') or target.user, 'password': given.get('password'), 'db': given.get('database') or target.schema,
        'table': config.get('table'), 'query': not config.get('table') and sql | trim,
        'update_field': config.get('update_field'), 'update_lag': config.get('update_lag')} -%}
{{ 'http' if is_http else 'clickhouse' }}(
  {%- for name, value in options.items() if value %}
  {{ name }} {{ value if name == 'update_lag' else adapter.literal(value) }}
  {%- endfor %}
)
{%- endmacro %}
