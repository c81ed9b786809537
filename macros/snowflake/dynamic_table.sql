{# Snowflake keeps a dynamic table fresh by itself. #}
{% materialization dynamic_table, adapter='snowflake' %}
  {% set table, existing = this.incorporate(type='dynamic_table'), load_cached_relation(this) %}
  {% set is_dynamic = existing and existing.is_dynamic_table %}
  {% call drip_between_hooks(table) %}
    {% set update = snowflake_dynamic_update_sql(existing) if is_dynamic and not should_full_refresh() else none %}
    {% if existing and not is_dynamic %}
      {% do get_column_schema_from_query(sql) %}
      {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% call statement('main') %}{{ snowflake_dynamic_table_sql(table, sql) if update is none else update }}{% endcall %}
  {% endcall %}
  {{ return({'relations': [table]}) }}
{% endmaterialization %}

{% macro snowflake_dynamic_warehouse() %}
  {{ return(config.get('refresh_warehouse') or config.get('snowflake_warehouse') or target.warehouse) }}
{% endmacro %}

{% macro snowflake_dynamic_table_sql(relation, sql) -%}
  {%- if not config.get('target_lag') or (config.get('scheduler') or '') | lower == 'disable' -%}
    {%- do exceptions.raise_compiler_error("A dynamic table needs a target_lag, such as '1 hour' or 'downstream', and its scheduler") -%}
  {%- endif -%}
  {%- set settings = {'target_lag': adapter.literal(config.get('target_lag')), 'warehouse': snowflake_dynamic_warehouse(),
                      'initialization_warehouse': config.get('snowflake_initialization_warehouse'),
                      'refresh_mode': config.get('refresh_mode'), 'initialize': config.get('initialize')} -%}
create or replace {{ 'transient ' if config.get('transient') }}dynamic table {{ relation.render() }}
  {%- for name, value in settings.items() if value %}
{{ name }} = {{ value }}
  {%- endfor %}
  {{- ' cluster by (%s)' % drip_as_list(config.get('cluster_by')) | join(', ') if config.get('cluster_by') }}
  {{- snowflake_copy_grants() }}{{ snowflake_governance() }}
  {{- ' immutable where (%s)' % config.get('immutable_where') if config.get('immutable_where') }}
as (
{{ sql }}
)
{%- endmacro %}

{# Snowflake prints a lag in its own words, so '60 seconds' comes back as '1 minute'. #}
{% macro snowflake_lag(text) %}
  {% set parts = modules.re.fullmatch('\\s*(\\d+)\\s*(second|minute|hour|day)s?\\s*', text | lower) %}
  {{ return(drip_lookback(text) if parts else text | lower) }}
{% endmacro %}

{# What brings a stored one up to date, which may be empty; none when it must be made again. #}
{% macro snowflake_dynamic_update_sql(existing) %}
  {% set found = run_query('show dynamic tables like %s in schema %s'
                           % (adapter.literal(existing.identifier), existing.without_identifier().render())) %}
  {% set stored = found | selectattr('name', 'eq', existing.identifier) | first or found[0] %}
  {% set lag, warehouse = config.get('target_lag') or '', snowflake_dynamic_warehouse() or stored['warehouse'] %}
  {% set is_remade = (config.get('refresh_mode') or 'auto') | upper not in ['AUTO', stored['refresh_mode']] %}
  {% set policy = config.get('on_configuration_change') or 'apply' %}
  {% if not is_remade and snowflake_lag(lag) == snowflake_lag(stored['target_lag'])
        and warehouse | trim('"') | lower == stored['warehouse'] | lower %}
    {{ return('') }}
  {% elif policy == 'fail' %}
    {% do exceptions.raise_compiler_error("The dynamic table's settings have changed, and on_configuration_change is 'fail'") %}
  {% elif policy == 'continue' %}
    {% do exceptions.warn("%s: its settings have changed, but on_configuration_change is 'continue'" % model.name) %}
    {{ return('') }}
  {% endif %}
  {{ return(none if is_remade or not lag else 'alter dynamic table %s set target_lag = %s warehouse = %s'
                                              % (existing.render(), adapter.literal(lag), warehouse)) }}
{% endmacro %}
