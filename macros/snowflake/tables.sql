{# Models are transient unless told otherwise, as in dbt; seeds are not. #}
{% macro snowflake_create_table(relation) -%}
create or replace {{ 'transient ' if config.get('transient', true) }}table {{ relation.render() }}
{%- endmacro %}

{% macro snowflake_governance() -%}
  {{ ' with row access policy ' ~ config.get('row_access_policy') if config.get('row_access_policy') }}
  {{- ' with tag (%s)' % config.get('table_tag') if config.get('table_tag') }}
{%- endmacro %}

{% macro snowflake_copy_grants() %}{{ ' copy grants' if config.get('copy_grants') }}{% endmacro %}
{% macro snowflake_copy_tags() %}{{ ' copy tags' if config.get('copy_tags') }}{% endmacro %}

{# Rows are written in the order of the clustering key, which spares Snowflake from sorting them later. #}
{% macro snowflake__create_table_as(temporary, relation, sql) -%}
{{ drip_sql_header() }}
{%- set keys = drip_as_list(config.get('cluster_by')) | join(', ') -%}
{%- if temporary -%}
create or replace temporary table {{ relation.render() }} as (
{{ sql }}
)
{%- else -%}
  {%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
  {%- set query = get_select_subquery(sql) if drip_has_contract() else sql -%}
{{ snowflake_create_table(relation) }}{{ ' ' ~ get_table_columns_and_constraints() if drip_has_contract() }}
  {{- snowflake_copy_grants() ~ snowflake_copy_tags() if not drip_is_scratch(relation) }}{{ snowflake_governance() }} as (
{{ 'select * from (\n%s\n) order by %s' % (query, keys) if keys else query }}
)
  {%- if keys %};
alter table {{ relation.render() }} cluster by ({{ keys }})
  {%- endif %}
{%- endif %}
{%- endmacro %}

{% macro snowflake__create_view_as(relation, sql) -%}
{{ drip_sql_header() }}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
create or replace {{ 'secure ' if config.get('secure') }}view {{ relation.render() }}{{ snowflake_governance() }}{{ snowflake_copy_grants() }} as (
{{ sql }}
)
{%- endmacro %}

{% macro snowflake__drip_can_replace(existing) %}{{ return(true) }}{% endmacro %}

{# Rows are staged in a transient table beside the model's, which needs no schema in the session and keeps no history. #}
{% macro snowflake__drip_staging_relation(relation, temporary) %}{{ return(relation) }}{% endmacro %}

{% macro snowflake__drip_stage_sql(relation, sql) -%}
{{ drip_sql_header() }}create or replace transient table {{ relation.render() }} data_retention_time_in_days = 0 as (
{{ sql }}
)
{%- endmacro %}

{# SWAP is one step, and grants go with the rows, so the old table's are given to the new one first. Tables that cannot be
   swapped are renamed. Tags can be kept only by a statement that replaces the table. #}
{% macro snowflake__drip_swap_tables(target, aside, backup) %}
  {% if config.get('copy_tags') %}{{ return(create_table_as(false, target, 'select * from ' ~ aside)) }}{% endif %}
  {% set held = adapter.standardize_grants_dict(run_query(get_show_grant_sql(target))) if config.get('copy_grants') else {} %}
  {% for privilege, roles in held.items() %}
    {% for role in roles %}{% do run_query(get_grant_sql(aside, privilege, [adapter.quote(role)])) %}{% endfor %}
  {% endfor %}
  {% set swapped = adapter.attempt('alter table %s swap with %s' % (target.render(), aside.render())) is not none %}
  {{ return('' if swapped else default__drip_swap_tables(target, aside, backup)) }}
{% endmacro %}

{# A bare new name would move the relation into the session's schema. #}
{% macro snowflake__get_rename_sql(relation, new_name) -%}
alter {{ 'view' if relation.is_view else 'table' }} {{ relation.render() }} rename to {{ relation.without_identifier().render() }}.
{{- adapter.quote_as_configured(new_name, 'identifier') }}
{%- endmacro %}

{% macro snowflake__get_drop_sql(relation) -%}
{{ (drip_plain_drop_sql if relation.is_dynamic_table else default__get_drop_sql)(relation) }}
{%- endmacro %}

{% macro snowflake__can_clone_table() %}{{ return(true) }}{% endmacro %}

{% macro snowflake__create_or_replace_clone(this_relation, defer_relation) -%}
{{ snowflake_create_table(this_relation) }} clone {{ defer_relation.render() }}{{ snowflake_copy_grants() }}{{ snowflake_copy_tags() }}
{%- endmacro %}

{% macro snowflake__alter_column_comment(relation, column_dict) -%}
  {%- for name, column in column_dict.items() -%}
    {{ 'alter %s %s alter' % ('view' if relation.is_view else 'table', relation.render()) if loop.first else ',' }}
    column {{ adapter.quote(name) }} comment {{ adapter.literal(column.description or '') }}
  {%- endfor -%}
{%- endmacro %}

{% macro snowflake__drip_constraint_support() %}
  {{ return(dict(dict.fromkeys(['unique', 'primary_key', 'foreign_key'], 'not_enforced'), check='not_supported')) }}
{% endmacro %}

{% macro snowflake__drip_quotes_seed_columns() %}{{ return(false) }}{% endmacro %}

{% macro snowflake__drip_seed_type(kind, precision, scale, has_nulls=true) %}
  {% set own = {'float': 'float', 'timestamp': 'timestamp_ntz', 'timestamptz': 'timestamp_tz'} %}
  {{ return(own.get(kind) or default__drip_seed_type(kind, precision, scale)) }}
{% endmacro %}

{% macro snowflake__scalar_function_volatility_sql() -%}
{{ {'deterministic': 'immutable', 'non-deterministic': 'volatile'}.get(config.get('volatility'), '') }}
{%- endmacro %}

{% macro snowflake__scalar_function_body_sql() -%}
$$
{{ compiled_code }}
$$
{%- endmacro %}
