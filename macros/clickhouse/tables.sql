{# A Replicated database spreads DDL on its tables by itself. #}
{% macro clickhouse_on_cluster(for_database=false) -%}
  {%- set is_local = not for_database and config.get('disable_on_cluster') | lower == 'true' -%}
  {%- set is_needed = for_database or not (is_local or 'replicated' in (target.database_engine or '') | lower) -%}
  {{ ' on cluster ' ~ adapter.literal(target.cluster) if target.cluster and is_needed }}
{%- endmacro %}

{% macro on_cluster_clause(relation, force_sync=false) %}{{ clickhouse_on_cluster() }}{% endmacro %}

{% macro clickhouse__adapter_get_model_query_settings(model) -%}
  {{ clickhouse_settings(model.get('config', {}).get('query_settings') or {}) }}
{%- endmacro %}

{% macro clickhouse_settings(settings) -%}
  {%- for name, value in settings.items() -%}
    {%- set is_bare_text = value is string and not value.startswith("'") -%}
    {{ '\nsettings ' if loop.first else ', ' }}{{ name }} = {{ adapter.literal(value) if is_bare_text else value }}
  {%- endfor -%}
{%- endmacro %}

{% macro clickhouse_query(sql) -%}
(
{{ sql }}
){{ clickhouse_settings(config.get('query_settings') or {}) }}
{%- endmacro %}

{% macro clickhouse_storage() -%}
  {%- set engine = config.get('engine') or 'MergeTree' -%}
  {%- set clauses = {'order by': none, 'primary key': config.get('primary_key'),
                     'partition by': config.get('partition_by')} -%}
  {%- set settings = {} -%}
  {%- if 'MergeTree' in engine -%}
    {%- do clauses.update({'order by': config.get('order_by') or clauses['primary key'] or 'tuple()'}) -%}
    {%- do settings.update(allow_nullable_key=1) -%}
    {#- Otherwise rows that are deleted and inserted again as they were would be dropped as a resent block. -#}
    {%- do settings.update(replicated_deduplication_window=0) if not target.allow_automatic_deduplication -%}
  {%- endif -%}
engine = {{ engine }}
  {%- for clause, expressions in clauses.items() if expressions %}
{{ clause }} ({{ drip_as_list(expressions) | join(', ') }})
  {%- endfor %}
  {%- if config.get('ttl') %}
ttl {{ config.get('ttl') }}
  {%- endif %}
  {{- clickhouse_settings(dict(settings, **(config.get('settings') or {}))) }}
{%- endmacro %}

{# Every replica must be able to read staged rows when it applies a delete. #}
{% macro clickhouse_staging_storage() -%}
engine = {{ 'Replicated' if target.cluster and 'Replicated' in (config.get('engine') or '') }}MergeTree order by tuple()
{%- endmacro %}

{% macro clickhouse_contract_columns() -%}
  {%- set definitions, checks = [], (model.constraints or []) | list -%}
  {%- for column in model.columns.values() -%}
    {%- do definitions.append([drip_declared_name(column), column.data_type, column.get('codec') and 'codec(%s)' % column.codec,
                               column.get('ttl') and 'ttl %s' % column.ttl] | select | join(' ')) -%}
    {%- do checks.extend(column.get('constraints') or []) -%}
  {%- endfor -%}
  {%- for check in checks if drip_keeps_constraint(check) and check.get('expression') -%}
    {%- do definitions.append(check.expression if check.type == 'custom' else
                              'constraint %s check (%s)' % (check.get('name') or 'check_%d' % loop.index, check.expression)) -%}
  {%- endfor -%}
(
  {{ definitions | join(',\n  ') }}
)
{%- endmacro %}

{% macro clickhouse__drip_constraint_support() %}
  {{ return(dict.fromkeys(['not_null', 'unique', 'primary_key', 'foreign_key'], 'not_supported')) }}
{% endmacro %}

{% macro clickhouse__get_empty_schema_sql(columns) -%}
  {%- do default__get_empty_schema_sql(columns) -%}
select {% for column in columns.values() -%}
  {{ clickhouse__safe_cast('null', column.data_type) }} as {{ drip_declared_name(column) }}{{ ', ' if not loop.last }}
{%- endfor %}
{%- endmacro %}

{# Indexes and projections cover only rows that come after them, and on a cluster every server would run the query of a
   CREATE. In those cases the table is made empty, then filled. #}
{% macro clickhouse__create_table_as(temporary, relation, sql) -%}
{%- set has_contract, additions = not temporary and drip_has_contract(), [] -%}
{%- for index in config.get('indexes') or [] if not temporary -%}
  {%- do additions.append('add index %s %s' % (index.name, index.definition)) -%}
{%- endfor -%}
{%- for projection in config.get('projections') or [] if not temporary -%}
  {%- do additions.append('add projection %s (%s)' % (projection.name, projection.query)) -%}
{%- endfor -%}
{%- set create = 'create table ' ~ relation.render() ~ clickhouse_on_cluster() -%}
{%- set storage = clickhouse_staging_storage() if temporary else clickhouse_storage() -%}
{{ drip_sql_header() }}
{%- if not (has_contract or additions or target.cluster or target.database_engine) -%}
{{ create }}
{{ storage }}
as {{ clickhouse_query(sql) }}
{%- else -%}
  {%- if has_contract -%}
    {%- do get_assert_columns_equivalent(sql) -%}
{{ create }} {{ clickhouse_contract_columns() }}
{{ storage }};
  {%- else -%}
{{ create }}
{{ storage }}
empty as {{ clickhouse_query(sql) }};
  {%- endif %}
  {%- for addition in additions %}
alter table {{ relation.render() }}{{ clickhouse_on_cluster() }} {{ addition }};
  {%- endfor %}

insert into {{ relation.render() }}
select * from {{ clickhouse_query(get_select_subquery(sql) if has_contract else sql) }}
{%- endif %}
{%- endmacro %}

{% macro clickhouse__create_view_as(relation, sql) -%}
{%- set security = config.get('sql_security') -%}
{{ drip_sql_header() }}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
create or replace view {{ relation.render() }}{{ clickhouse_on_cluster() }}
{%- if config.get('definer') %} definer = {{ config.get('definer') }}{% endif %}
{%- if security %} sql security {{ security }}{% endif %} as {{ clickhouse_query(sql) }}
{%- endmacro %}

{# SYNC frees a replicated table's path at once, for the next table of that name. #}
{% macro clickhouse__get_drop_sql(relation) -%}
drop {{ 'dictionary' if relation.is_dictionary else 'table' }} if exists {{ relation.render() }}{{ clickhouse_on_cluster() }}{{ ' sync' if target.cluster }}
{%- endmacro %}

{% macro clickhouse__get_rename_sql(relation, new_name) -%}
rename table {{ relation.render() }} to {{ relation.replace_path(identifier=new_name).render() }}{{ clickhouse_on_cluster() }}
{%- endmacro %}

{# An Ordinary database, the kind before Atomic, has no EXCHANGE. #}
{% macro clickhouse_can_exchange(relation) %}
  {% set kinds = run_query('select engine from system.databases where name = ' ~ adapter.literal(relation.schema)) %}
  {{ return(kinds[0][0] in ['Atomic', 'Replicated', 'Shared']) }}
{% endmacro %}

{% macro clickhouse__drip_swap_tables(target, aside, backup) -%}
  {%- if clickhouse_can_exchange(target) -%}
exchange tables {{ aside.render() }} and {{ target.render() }}{{ clickhouse_on_cluster() }}
  {%- else -%}
{{ default__drip_swap_tables(target, aside, backup) }}
  {%- endif -%}
{%- endmacro %}

{% macro clickhouse__can_clone_table() %}{{ return(not target.cluster) }}{% endmacro %}

{% macro clickhouse__create_or_replace_clone(this_relation, defer_relation) -%}
create or replace table {{ this_relation.render() }} clone as {{ defer_relation.render() }}
{%- endmacro %}
