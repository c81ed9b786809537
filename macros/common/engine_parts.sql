{# What several engines' own macros share. #}

{# Runs its own statements as each node starts: refuses configs that the engine cannot honour, and fits the session. #}
{% macro default__drip_start_node() %}{% endmacro %}

{% macro drip_refuse_configs(names, advice) %}
  {% for name in names if config.get(name) %}
    {% do exceptions.raise_compiler_error('drip cannot honour the config %s on %s; %s' % (name, target.type, advice)) %}
  {% endfor %}
{% endmacro %}

{# For those that change no row, and nobody's access to one. #}
{% macro drip_warn_of_configs(names) %}
  {% for name in names if config.get(name) %}
    {% do adapter.warn_once('drip does not apply the config %s on %s' % (name, target.type)) %}
  {% endfor %}
{% endmacro %}

{% macro drip_refuse_iceberg() %}
  {% do drip_refuse_configs(['table_format'] if (config.get('table_format') or 'default') | lower != 'default' else [],
                            'it builds no Iceberg tables there') %}
  {% do drip_refuse_configs(['catalog_name'], 'it reads no catalogs.yml') %}
{% endmacro %}

{% macro drip_literals(texts) -%}
  {% for text in texts %}{{ adapter.literal(text) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The word that DDL has for the relation. #}
{% macro drip_kind(relation) %}{{ (relation.type or 'table') | replace('_', ' ') }}{% endmacro %}

{% macro drip_plain_drop_sql(relation) -%}
drop {{ drip_kind(relation) }} if exists {{ relation.render() }}
{%- endmacro %}

{# Where a bare new name would move the relation into the session's schema. #}
{% macro drip_qualified_rename_sql(relation, new_name, kind) -%}
alter {{ kind }} {{ relation.render() }} rename to {{ relation.replace_path(identifier=new_name).render() }}
{%- endmacro %}

{% macro drip_backslashed_quotes(expression) %}{{ (expression | string).replace("'", "\\'") }}{% endmacro %}

{# dbt counts the boundaries crossed, so where an engine counts whole periods both ends are cut to their period's start. #}
{% macro drip_period_starts(datepart, first, second) -%}
date_trunc('{{ datepart }}', {{ first }}), date_trunc('{{ datepart }}', {{ second }})
{%- endmacro %}

{# The steps round the main statement of an engine's own materialization, which is the caller's body. #}
{% macro drip_between_hooks(relation) %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
  {% do run_hooks(pre_hooks) %}
  {% do caller() %}
  {% do apply_grants(relation, config.get('grants')) %}
  {% do persist_docs(relation, model) %}
  {% do run_hooks(post_hooks) %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
{% endmacro %}
