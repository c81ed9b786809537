{% macro databricks__get_create_materialized_view_as_sql(relation, sql) -%}
{%- set schedule = config.get('schedule') or {} -%}
{%- set properties = dict(config.get('tblproperties') or {}, drip_definition=databricks_definition_hash(sql)) -%}
create or replace materialized view {{ relation.render() }}
{%- if config.get('partition_by') %}
partitioned by ({{ drip_as_list(config.get('partition_by')) | join(', ') }})
{%- endif %}
{{- spark_comment() }}{{ spark_pairs('tblproperties', properties) }}
{%- if schedule.get('cron') %}
schedule cron {{ adapter.literal(schedule.cron) }}
  {{- ' at time zone ' ~ adapter.literal(schedule.time_zone_value) if schedule.get('time_zone_value') }}
{%- endif %}
as
{{ sql }}
{%- endmacro %}

{# Kept among the view's properties, to tell a later run whether anything has changed. #}
{% macro databricks_definition_hash(sql) %}
  {{ return(local_md5(tojson([sql | trim, config.get('partition_by'), config.get('tblproperties'), config.get('schedule')]))) }}
{% endmacro %}

{# A view that dbt made has no hash, so it is made again only where changes are applied anyway. #}
{% macro databricks__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% set stored = run_query('show tblproperties ' ~ existing_relation.render())
                  | selectattr(0, 'eq', 'drip_definition') | map(attribute=1) | list %}
  {% set can_tell = stored or new_config.get('on_configuration_change', 'apply') == 'apply' %}
  {{ return({'requires_full_refresh': true} if can_tell and databricks_definition_hash(sql) not in stored else none) }}
{% endmacro %}

{% macro databricks__get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) -%}
{{ get_create_materialized_view_as_sql(relation, sql) }}
{%- endmacro %}
