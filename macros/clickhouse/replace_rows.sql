{# ClickHouse has no transactions, so the changes go into a second table, which then takes the target's place in one step.
   That table is a clone, which shares the target's files, or else a copy. #}
{% macro clickhouse__drip_replace_rows_sql(relation, doomed, source, wanted, columns) -%}
  {%- set facts = clickhouse_facts(relation) -%}
  {%- set way = clickhouse_way_to_change(facts) -%}
  {%- set condition = modules.re.sub('(?i)\\bDBT_(INTERNAL_DEST|INCREMENTAL_TARGET)\\.', '', drip_all(doomed)) -%}
  {#- A name of this run's own: another run can drop it, but never put its own half-made table there. -#}
  {%- set changed = relation if way == 'in_place' else drip_scratch(relation, invocation_id[:8]) -%}
  {%- if way != 'in_place' %}
{{ get_drop_sql(changed) }};
create table {{ changed.render() }}{{ clickhouse_on_cluster() }} as {{ relation.render() }};
  {%- endif %}
  {%- if way == 'clone' %}
alter table {{ changed.render() }} attach partition all from {{ relation.render() }};
  {%- endif %}
  {%- if way == 'copy' %}
insert into {{ changed.render() }}
select * from {{ relation.render() }}
where not ifNull({{ condition }}, 0);
  {%- else %}
delete from {{ changed.render() }}
where {{ condition }};
  {%- endif %}

{{ get_insert_into_sql(changed, source, columns) }}
where {{ drip_all(wanted) }};
  {%- if way != 'in_place' %}

{{ clickhouse_careful_swap_sql(relation, changed, facts) }}
  {%- endif %}
{%- endmacro %}

{% macro clickhouse_facts(relation) %}
  {% set query -%}
    select toString(uuid) as id, endsWith(engine, 'MergeTree') as has_parts,
        match(engine, '^(Replicated|Shared)') or {{ 1 if target.cluster else 0 }} as is_replicated,
        notEmpty(dependencies_table) as feeds_views, create_table_query like '%PROJECTION %' as has_projections,
        arrayMap(toUInt32OrZero, splitByChar('.', version())) >= [24, 8] as can_attach_all
    from system.tables
    where {{ clickhouse_is_named(relation) }}
  {%- endset %}
  {{ return(run_query(query)[0]) }}
{% endmacro %}

{# 'clone', 'copy' or 'in_place'. The last is not atomic. A model that asks for deletes gets it when the table is
   replicated, so that each run would copy all of it, or when a materialized view must see the inserts. #}
{% macro clickhouse_way_to_change(facts) %}
  {% set strategy = config.get('incremental_strategy') or ('delete+insert' if target.use_lw_deletes else 'legacy') %}
  {% set asks_for_deletes = config.get('materialized') == 'incremental' and strategy not in ['legacy', 'insert_overwrite'] %}
  {% if facts.has_projections or not facts.has_parts %}
    {{ return('copy') }}
  {% elif config.get('in_place') or (asks_for_deletes and (facts.is_replicated or facts.feeds_views)) %}
    {{ return('in_place') }}
  {% endif %}
  {{ return('clone' if facts.can_attach_all and not facts.is_replicated else 'copy') }}
{% endmacro %}

{# A number that each insert raises and no merge does. Inserts and mutations are numbered in turn: over the whole table, or
   in each partition of a replicated one. #}
{% macro clickhouse_writes_sql(relation, facts, by_parts) -%}
  {%- if by_parts -%}
select {{ 'sum' if facts.is_replicated else 'max' }}(latest) from (
    select max(greatest(max_block_number, toInt64(data_version))) + 1 as latest
    from system.parts where {{ clickhouse_is_named(relation, 'table') }} group by partition_id)
  {%- else -%}
select count() from {{ relation.render() }}
  {%- endif -%}
{%- endmacro %}

{% macro clickhouse_stop_if_written_sql(relation, facts, mark, message) -%}
select throwIf(
    ({{ clickhouse_writes_sql(relation, facts, mark.by_parts) | indent(4) }}) > {{ mark.writes }}
    or (select toString(uuid) from system.tables where {{ clickhouse_is_named(relation) }}) != '{{ facts.id }}',
    {{ adapter.literal(message) }})
{%- endmacro %}

{# What others wrote to the table while `changed` was being made would go with the old table. So this looks just before
   the swap, and again after it, when the old table has a name that no later run clears away. DETACH waits for inserts
   that are still under way. Not every user may read system.parts. #}
{% macro clickhouse_careful_swap_sql(relation, changed, facts) -%}
  {%- set numbered = facts.has_parts and adapter.attempt(clickhouse_writes_sql(relation, facts, true), 'ACCESS_DENIED') -%}
  {%- set mark = {'by_parts': numbered, 'writes': (numbered or run_query(clickhouse_writes_sql(relation, facts, false)))[0][0]} -%}
  {%- set backup = drip_scratch(relation, 'old') -%}
  {%- set stamp = modules.datetime.datetime.now().strftime('%Y%m%d_%H%M%S_%f') -%}
  {%- set displaced = backup.replace_path(identifier=relation.identifier ~ '__until_' ~ stamp) -%}
{{ clickhouse_stop_if_written_sql(relation, facts, mark,
     'Something else wrote to %s during this run, so the run has left it alone. ' % relation.identifier
     ~ 'Run it again, or set in_place=true to delete and insert in the table itself, which is not atomic') }};
{{ clickhouse__drip_swap_tables(relation, changed, backup) }};
{{ get_rename_sql(changed if clickhouse_can_exchange(relation) else backup, displaced.identifier) }};
  {%- if facts.has_parts and not (facts.is_replicated or target.database_engine) %}
detach table {{ displaced.render() }} sync;
attach table {{ displaced.render() }};
  {%- endif %}
{{ clickhouse_stop_if_written_sql(displaced, facts, mark,
     'Something else wrote to %s just as this run replaced it. Those rows are in the old table, kept as %s; '
     % (relation.identifier, displaced.identifier) ~ 'copy them over, then drop it') }};
{{ get_drop_sql(displaced) }}
{%- endmacro %}
