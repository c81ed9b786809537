{% macro bigquery__drip_start_node() %}
  {% do drip_refuse_iceberg() if config.get('materialized') != 'view' %}
  {% do drip_warn_of_configs(['reservation', 'job_execution_timeout_seconds']) %}
{% endmacro %}

{% macro bigquery_pairs(mapping) -%}
[{% for name, value in mapping.items() %}({{ adapter.literal(name) }}, {{ adapter.literal(value) }}){{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}

{% macro bigquery_expiry(hours) %}timestamp_add(current_timestamp(), interval {{ hours }} hour){% endmacro %}

{% macro bigquery__adapter_get_view_options(config, node) %}
  {% set options = {} %}
  {% set labels = dict(config.get('meta') or {} if config.get('labels_from_meta') else {}, **(config.get('labels') or {})) %}
  {% do options.update(expiration_timestamp=bigquery_expiry(config.get('hours_to_expiration'))) if config.get('hours_to_expiration') %}
  {% do options.update(labels=bigquery_pairs(labels)) if labels %}
  {% do options.update(tags=bigquery_pairs(config.get('resource_tags'))) if config.get('resource_tags') %}
  {{ return(options) }}
{% endmacro %}

{# Staged rows expire by themselves, should the run be killed. #}
{% macro bigquery__adapter_get_table_options(config, node, temporary) %}
  {% set options = {'expiration_timestamp': bigquery_expiry(12)} if temporary else adapter.get_view_options(config, node) %}
  {% do options.update(kms_key_name=adapter.literal(config.get('kms_key_name'))) if config.get('kms_key_name') %}
  {% for name in ['partition_expiration_days', 'enable_change_history'] if config.get(name) and not temporary %}
    {% do options.update({name: config.get(name) | lower}) %}
  {% endfor %}
  {% do options.update(require_partition_filter='true') if bigquery_requires_filter() and not temporary %}
  {{ return(options) }}
{% endmacro %}

{% macro bigquery_options(opts) -%}
  {%- for name, value in opts.items() %}{{ 'options (' if loop.first else ', ' }}{{ name }} = {{ value }}{{ ')' if loop.last }}{% endfor -%}
{%- endmacro %}

{% macro bigquery_table_options(config, node, temporary) -%}
  {{ bigquery_options(adapter.get_table_options(config, node, temporary)) }}
{%- endmacro %}

{% macro bigquery_view_options(config, node) -%}
  {{ bigquery_options(adapter.get_view_options(config, node)) }}
{%- endmacro %}

{# A table that is built aside is checked before it takes its place, so it requires no filter until then. #}
{% macro bigquery_layout(relation, options) -%}
  {%- do options.pop('require_partition_filter', none) if drip_is_scratch(relation) -%}
  {%- for clause in [partition_by(bigquery_partitioning()), cluster_by(config.get('cluster_by')), bigquery_options(options)] if clause %}
{{ clause }}
  {%- endfor -%}
{%- endmacro %}

{% macro bigquery__create_table_as(temporary, relation, sql) -%}
{%- set has_contract = drip_has_contract() and not temporary -%}
{%- do get_assert_columns_equivalent(sql) if has_contract -%}
{{ bigquery_max_partition_sql(sql) }}{{ drip_sql_header() -}}
create or replace table {{ relation.render() }}{{ ' ' ~ get_table_columns_and_constraints() if has_contract }}
{%- if temporary %}
{{ bigquery_table_options(config, model, true) }}
{%- else %}{{ bigquery_layout(relation, adapter.get_table_options(config, model, false)) }}{% endif %}
as (
{{ get_select_subquery(sql) if has_contract else sql }}
)
{%- endmacro %}

{% macro bigquery__create_view_as(relation, sql) -%}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
{{ drip_sql_header() -}}
create or replace view {{ relation.render() }} {{ bigquery_view_options(config, model) }}
as
{{ sql }}
{%- endmacro %}

{% macro bigquery__get_create_materialized_view_as_sql(relation, sql) -%}
{%- set options = adapter.get_view_options(config, model) -%}
{%- for name in ['enable_refresh', 'refresh_interval_minutes', 'max_staleness', 'allow_non_incremental_definition']
     if config.get(name) is not none %}{% do options.update({name: config.get(name)}) %}{% endfor -%}
create or replace materialized view {{ relation.render() }}{{ bigquery_layout(relation, options) }}
as
{{ sql }}
{%- endmacro %}

{% macro bigquery__refresh_materialized_view(relation) -%}
call bq.refresh_materialized_view({{ adapter.literal('%s.%s.%s' % (relation.database, relation.schema, relation.identifier)) }})
{%- endmacro %}

{% macro bigquery__drip_can_replace(existing) %}{{ return(not existing or bigquery_has_layout(existing)) }}{% endmacro %}

{# Copying a table is free, and works where RENAME does not, as on a table with a primary key. #}
{% macro bigquery_copy_sql(relation, copy) -%}
create or replace table {{ copy.render() }} copy {{ relation.render() }}
  {%- if bigquery_requires_filter() and relation.identifier.endswith('__drip_new') %};
alter table {{ copy.render() }} set options (require_partition_filter = true)
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__get_rename_table_sql(relation, new_name) -%}
{{ bigquery_copy_sql(relation, relation.replace_path(identifier=new_name)) }};
{{ drop_table(relation) }}
{%- endmacro %}

{% macro bigquery__drip_swap_tables(target, aside, backup) -%}
{{ get_rename_sql(target, backup.identifier) ~ ';\n' if not bigquery_has_layout(target) }}{{ bigquery_copy_sql(aside, target) }}
{%- endmacro %}

{% macro bigquery__drop_table(relation) -%}
drop {{ 'external ' if relation.type == 'external' }}table if exists {{ relation.render() }}
{%- endmacro %}

{% macro bigquery__drop_view(relation) %}drop view if exists {{ relation.render() }}{% endmacro %}
{% macro bigquery__drop_materialized_view(relation) %}drop materialized view if exists {{ relation.render() }}{% endmacro %}
{% macro bigquery__can_clone_table() %}{{ return(true) }}{% endmacro %}

{% macro bigquery__drip_seed_type(kind, precision, scale, has_nulls=true) %}
  {% set exact = 'numeric' if scale <= 9 and precision - scale <= 29 else 'bignumeric' %}
  {{ return({'text': 'string', 'integer': 'int64', 'bigint': 'int64', 'decimal': exact, 'float': 'float64', 'boolean': 'bool',
             'timestamp': 'datetime', 'timestamptz': 'timestamp'}.get(kind, kind)) }}
{% endmacro %}

{# `column_types` may use names such as FLOAT and TEXT, which dbt takes and DDL does not. #}
{% macro bigquery__drip_create_seed_table(relation, definitions) -%}
  {%- set translated = [] -%}
  {%- for definition in definitions -%}
    {%- set name, _, type = definition.rpartition(' ') -%}
    {%- do translated.append(name ~ ' ' ~ api.Column.translate_type(type)) -%}
  {%- endfor -%}
{{ default__drip_create_seed_table(relation, translated) }}{{ bigquery_layout(relation, adapter.get_table_options(config, model, false)) }}
{%- endmacro %}

{% macro bigquery__scalar_function_volatility_sql() %}{% endmacro %}

{% macro bigquery__scalar_function_body_sql() -%}
(
{{ compiled_code }}
)
{%- endmacro %}
