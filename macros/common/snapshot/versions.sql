{# An open version's dbt_valid_to, typed like the start time. #}
{% macro drip_open_end(start) -%}
  coalesce(nullif({{ start }}, {{ start }}), {{ config.get('dbt_valid_to_current') or 'null' }})
{%- endmacro %}

{% macro drip_is_open(prefix) -%}
  {%- set valid_to, open_end = prefix ~ drip_snapshot_columns().dbt_valid_to, config.get('dbt_valid_to_current') -%}
  ({{ valid_to }} is null{% if open_end %} or {{ valid_to }} = {{ open_end }}{% endif %})
{%- endmacro %}

{# One row: the latest start of any version, and the latest end of a closed one. #}
{% macro default__drip_snapshot_extremes_sql(target) -%}
{%- set meta = drip_snapshot_columns() -%}
select max({{ meta.dbt_valid_from }}) as drip_last_start,
    max(case when not {{ drip_is_open('') }} then {{ meta.dbt_valid_to }} end) as drip_last_end
from {{ target }}
{%- endmacro %}

{# For the versions from before there was a dbt_is_deleted. #}
{% macro default__drip_snapshot_unmark_sql(target) -%}
update {{ target }} set {{ drip_snapshot_columns().dbt_is_deleted }} = 'False'
{%- endmacro %}

{% macro build_snapshot_table(strategy, sql) -%}
  {{ adapter.dispatch('build_snapshot_table', 'dbt')(strategy, sql) }}
{%- endmacro %}

{% macro default__build_snapshot_table(strategy, sql) -%}
{%- set meta = drip_snapshot_columns() -%}
select *,
    {{ strategy.scd_id }} as {{ meta.dbt_scd_id }},
    {{ strategy.updated_at }} as {{ meta.dbt_updated_at }},
    {{ strategy.updated_at }} as {{ meta.dbt_valid_from }},
    {{ drip_open_end(strategy.updated_at) }} as {{ meta.dbt_valid_to }}
    {%- if strategy.hard_deletes == 'new_record' %},
    {{ drip_cast("'False'", dbt.type_string()) }} as {{ meta.dbt_is_deleted }}
    {%- endif %}
from (
{{ sql }}
) as drip_source
{%- endmacro %}

{% macro snapshot_staging_table(strategy, source_sql, target_relation) -%}
  {{ adapter.dispatch('snapshot_staging_table', 'dbt')(strategy, source_sql, target_relation) }}
{%- endmacro %}

{# The changes, in dbt's form: an 'insert' row for each new version, and an 'update' or 'delete' row, with the old
   dbt_scd_id and its end, for each version that closes. The large join carries only what it compares; ids and times are
   looked up for the few rows that changed. A new version starts no earlier than its key's last one, and one that had to be moved gets an id of its own. #}
{% macro default__snapshot_staging_table(strategy, source_sql, target_relation) -%}
{%- set meta, keys = drip_snapshot_columns(), drip_key_parts(strategy.unique_key) -%}
{%- set columns = adapter.describe_query(source_sql) -%}
{%- set marks = strategy.hard_deletes == 'new_record' -%}
{%- set finds_deletes = (marks or strategy.hard_deletes == 'invalidate' or strategy.invalidate_hard_deletes)
                        and not drip_reads_part() -%}
{%- set now = drip_snapshot_now(strategy, columns) -%}
{%- set source_rows = '(\n' ~ source_sql ~ '\n) as drip_source' -%}
with drip_changed as (
    select source_data.*
    from (select *, {{ drip_named_keys(keys) }} from {{ source_rows }}) as source_data
    left join (
        select *, {{ drip_named_keys(keys) }}, 1 as drip_found from {{ target_relation }} where {{ drip_is_open('') }}
    ) as snapshotted_data on {{ drip_keys_match(keys, 'source_data', 'snapshotted_data') }}
    where coalesce(snapshotted_data.drip_found, 0) = 0
        or {{ strategy.row_changed }}
        {%- if marks or drip_has_markers %}
        or snapshotted_data.{{ meta.dbt_is_deleted }} = 'True'
        {%- endif %}
),

drip_stamped as (
    select *, {{ strategy.updated_at }} as drip_updated_at, {{ strategy.scd_id }} as drip_id,
        row_number() over (partition by {{ drip_key_names(keys) }} order by {{ drip_key_names(keys) }}) as drip_copy
    from drip_changed
),

drip_history as (
    select drip_stamped.*, drip_old.drip_old_id, drip_old.drip_floor as drip_old_floor,
        coalesce(drip_old.drip_is_open, 0) as drip_was_open
    from drip_stamped
    left join (
        select {{ drip_named_keys(keys) }}, {{ meta.dbt_scd_id }} as drip_old_id,
            case when {{ drip_is_open('') }} then 1 else 0 end as drip_is_open,
            case when {{ drip_is_open('') }} then {{ meta.dbt_valid_from }} else {{ meta.dbt_valid_to }} end as drip_floor
        from {{ target_relation }}
    ) as drip_old on {{ drip_keys_match(keys, 'drip_stamped', 'drip_old') }}
),

drip_floored as (
    select *, max(drip_old_floor) over (partition by {{ drip_key_names(keys) }}) as drip_floor,
        row_number() over (partition by {{ drip_key_names(keys) }}, drip_copy order by drip_was_open desc) as drip_place
    from drip_history
),

drip_versions as (
    select *,
        case when drip_floor is null or drip_updated_at > drip_floor then drip_updated_at else drip_floor end as drip_start,
        case when drip_floor is null or drip_updated_at > drip_floor then drip_id
             else {{ snapshot_hash_arguments(['drip_id', 'drip_old_id', 'drip_floor', now]) | trim }} end as drip_new_id
    from drip_floored
    where drip_place = 1 or drip_was_open = 1
)
{%- if finds_deletes %},

drip_gone as (
    select *, case when {{ meta.dbt_valid_from }} > {{ now }} then {{ meta.dbt_valid_from }} else {{ now }} end as drip_start
    from {{ target_relation }}
    where {{ drip_is_open('') }} and not {{ drip_key_is_in(keys, source_rows) }}
        {%- if marks %}
        and coalesce({{ meta.dbt_is_deleted }}, 'False') <> 'True'
        {%- endif %}
)
{%- endif %}

{{ drip_change_row('insert', columns, 'drip_new_id', 'drip_updated_at', drip_open_end('drip_start'), marks and 'False') }}
from drip_versions where drip_place = 1{% if config.get('on_duplicate_key') != 'allow' %} and drip_copy = 1{% endif %}
union all
{{ drip_change_row('update', columns, 'drip_old_id', 'drip_updated_at', 'drip_start', marks and 'False') }}
from drip_versions where drip_was_open = 1 and drip_copy = 1
{%- if finds_deletes %}
union all
{{ drip_change_row('delete', columns, meta.dbt_scd_id, 'drip_start', 'drip_start', marks and 'False') }}
from drip_gone
  {%- if marks %}
union all
{{ drip_change_row('insert', columns, snapshot_hash_arguments([meta.dbt_scd_id, now]) | trim, 'drip_start',
                   drip_open_end('drip_start'), 'True') }}
from drip_gone
  {%- endif %}
{%- endif %}
{%- endmacro %}

{% macro drip_change_row(change, columns, id, updated_at, valid_to, is_deleted) -%}
{%- set meta = drip_snapshot_columns() -%}
select {{ drip_cast("'" ~ change ~ "'", dbt.type_string()) }} as dbt_change_type, {{ drip_column_names(columns) }},
    {{ id }} as {{ meta.dbt_scd_id }}, {{ updated_at }} as {{ meta.dbt_updated_at }},
    drip_start as {{ meta.dbt_valid_from }}, {{ valid_to }} as {{ meta.dbt_valid_to }}
    {%- if is_deleted %}, {{ drip_cast("'" ~ is_deleted ~ "'", dbt.type_string()) }} as {{ meta.dbt_is_deleted }}{% endif %}
{%- endmacro %}

{# Joins a staged change to the version that it closes. `drip_version_keys` is set where two keys may share an id. #}
{% macro drip_closes_version() -%}
{%- set id = drip_snapshot_columns().dbt_scd_id -%}
DBT_INTERNAL_SOURCE.{{ id }} = DBT_INTERNAL_DEST.{{ id }}
  and DBT_INTERNAL_SOURCE.dbt_change_type <> 'insert'
  {%- for condition in drip_version_keys or [] %}
  and ({{ condition }})
  {%- endfor %}
{%- endmacro %}

{% macro snapshot_merge_sql(target, source, insert_cols) -%}
  {{ adapter.dispatch('snapshot_merge_sql', 'dbt')(target, source, insert_cols) }}
{%- endmacro %}

{% macro default__snapshot_merge_sql(target, source, insert_cols) -%}
{%- set meta = drip_snapshot_columns() -%}
merge into {{ target }} as DBT_INTERNAL_DEST
using {{ source }} as DBT_INTERNAL_SOURCE
on {{ drip_closes_version() }}
when matched and {{ drip_is_open('DBT_INTERNAL_DEST.') }} then
    update set {{ meta.dbt_valid_to }} = DBT_INTERNAL_SOURCE.{{ meta.dbt_valid_to }}
when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert' then
    insert ({{ insert_cols | join(', ') }})
    values (DBT_INTERNAL_SOURCE.{{ insert_cols | join(', DBT_INTERNAL_SOURCE.') }})
{%- endmacro %}

{# The same in two statements, for an engine that has transactions and UPDATE ... FROM but may lack MERGE. #}
{% macro drip_snapshot_update_insert_sql(target, source, insert_cols) -%}
{%- set meta = drip_snapshot_columns() -%}
update {{ target }} as DBT_INTERNAL_DEST
set {{ meta.dbt_valid_to }} = DBT_INTERNAL_SOURCE.{{ meta.dbt_valid_to }}
from {{ source }} as DBT_INTERNAL_SOURCE
where {{ drip_closes_version() }}
  and {{ drip_is_open('DBT_INTERNAL_DEST.') }};

insert into {{ target }} ({{ insert_cols | join(', ') }})
select {{ insert_cols | join(', ') }}
from {{ source }}
where dbt_change_type = 'insert'
{%- endmacro %}

{% macro post_snapshot(staging_relation) -%}
  {{ adapter.dispatch('post_snapshot', 'dbt')(staging_relation) }}
{%- endmacro %}

{% macro default__post_snapshot(staging_relation) %}{% endmacro %}
