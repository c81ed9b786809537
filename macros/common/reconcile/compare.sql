{# Comparing a table with its full query. `comparison` holds:
     expected, stored  the two sides as queries with the same columns, in the same types
     columns           those columns
     compared          the ones that count, each as {column, position, is_unordered, absolute, relative}; the last
                       two are its tolerance
     kept              the ones that a repair leaves as they are stored
     identity          SQL expressions whose values say which row is which: the key, or else every exact value
                       that is no aggregate
     is_keyed          true when that is the key
     key_is_unique     true when the key is taken to name one row, not a group #}

{# Runs first in the transaction, where an engine must be asked to read everything from one snapshot. #}
{% macro default__drip_one_snapshot_sql() %}{% endmacro %}

{% macro default__drip_append_query_sql(relation, sql) -%}
insert into {{ relation }}
{{ sql }}
{%- endmacro %}

{# A list, or joined text, as a comparable value that is the same whatever the order of its items, where the engine can. #}
{% macro default__drip_unordered(expression, column) -%}
  {{ drip_comparable(expression, column) }}
{%- endmacro %}

{% macro drip_compared_value(expression, compared) -%}
  {{ (adapter.dispatch('drip_unordered', 'dbt') if compared.is_unordered else drip_comparable)(expression, compared.column) }}
{%- endmacro %}

{% macro drip_compared_values(comparison) %}
  {% set values = [] %}
  {% for each in comparison.compared %}
    {% do values.append(drip_compared_value(adapter.quote(each.column.name), each)) %}
  {% endfor %}
  {{ return(values or ['1']) }}
{% endmacro %}

{% macro drip_both_sides(comparison, condition) -%}
  {%- for rows in [comparison.stored, comparison.expected] %}
    select {{ loop.index0 }} as drip_is_expected, drip_side.* from (
{{ rows }}
    ) as drip_side{% if condition %} where {{ condition }}{% endif %}
    {{ 'union all' if loop.first }}
  {%- endfor %}
{%- endmacro %}

{# A row for each side, in either order: its rows, and the sum of their hashes. #}
{% macro default__drip_totals_sql(comparison) -%}
{%- set hash = drip_row_hash(drip_compared_values(comparison)) -%}
{%- for rows in [comparison.stored, comparison.expected] %}
select count(*) as drip_rows, {{ drip_hash_sum(hash) }} as drip_sum from (
{{ rows }}
) as drip_side
{{ 'union all' if loop.first }}
{%- endfor %}
{%- endmacro %}

{# Each side's rows and sum of row hashes, for each value of `bucket`. #}
{% macro drip_bucket_sums(comparison, bucket, condition) -%}
(
    select drip_bucket, sum(drip_is_expected * drip_rows) as drip_expected_rows,
        sum((1 - drip_is_expected) * drip_rows) as drip_stored_rows,
        case when count(*) = 2 and min(drip_rows) = max(drip_rows) and min(drip_sum) = max(drip_sum)
             then 0 else 1 end as drip_differs
    from (
    {%- for rows in [comparison.stored, comparison.expected] %}
        select {{ loop.index0 }} as drip_is_expected, drip_bucket, count(*) as drip_rows, {{ drip_hash_sum('drip_hash') }} as drip_sum
        from (
            select {{ bucket }} as drip_bucket, {{ drip_row_hash(drip_compared_values(comparison)) }} as drip_hash from (
{{ rows }}
            ) as drip_side{% if condition %} where {{ condition }}{% endif %}
        ) as drip_hashed
        group by drip_bucket
        {{ 'union all' if loop.first }}
    {%- endfor %}
    ) as drip_sides
    group by drip_bucket
) as drip_sums
{%- endmacro %}

{# A row for each bucket that differs, and one with a NULL bucket for all the rest: bucket, expected rows, stored rows. #}
{% macro default__drip_differing_buckets_sql(comparison, bucket) -%}
select drip_suspect, sum(drip_expected_rows) as drip_expected, sum(drip_stored_rows) as drip_stored
from (
    select case when drip_differs = 1 then drip_bucket end as drip_suspect, drip_expected_rows, drip_stored_rows
    from {{ drip_bucket_sums(comparison, bucket, none) }}
) as drip_buckets
group by drip_suspect
{%- endmacro %}

{% macro default__drip_differing_identities_sql(comparison, identity_hash, condition) -%}
select drip_bucket from {{ drip_bucket_sums(comparison, identity_hash, condition) }}
where drip_differs = 1
{%- endmacro %}

{% macro drip_is_close(new, old, tolerance) -%}
  {%- if tolerance.absolute is none -%}
    {{ drip_same(drip_compared_value(new, tolerance), drip_compared_value(old, tolerance)) }}
  {%- else -%}
    {%- set a, b = drip_cast(new, drip_double_type()), drip_cast(old, drip_double_type()) -%}
    ({{ drip_same(new, old) }}) or abs({{ a }} - {{ b }}) <= {{ tolerance.absolute }} + {{ tolerance.relative }} * least(abs({{ a }}), abs({{ b }}))
  {%- endif -%}
{%- endmacro %}

{# Every row of the identities that meet `condition`, compared by value, with a drip_verdict:
     same        a stored row that the full query has too
     close       the same within tolerance
     changed     an expected row whose stored twin differs; drip_differs_N says in which compared columns
     missing     an expected row with no stored twin
     duplicated  a stored row that repeats, or is outdated by, one that the full query has
     extra       any other stored row
   Equal rows are paired off first, and what is left of an identity is paired in order. Several rows with a NULL key are
   unrelated, so they are not paired. Window functions do it all, so NULLs match and no group is joined with itself. #}
{% macro default__drip_verdicts_sql(comparison, condition) -%}
{%- set values, identity = drip_compared_values(comparison) | join(', '), comparison.identity | join(', ') -%}
{%- set has_no_key = drip_key_is_null(comparison.identity) if comparison.is_keyed else '1 = 0' -%}
{%- set order = [] -%}
{%- for each in comparison.compared if each.absolute is not none %}{% do order.append(adapter.quote(each.column.name)) %}{% endfor -%}
{%- set pair = 'partition by %s, drip_group, drip_pair' % identity -%}
with drip_counted as (
    select *,
        row_number() over (partition by {{ values }} order by drip_is_expected) as drip_copy,
        sum(drip_is_expected) over (partition by {{ values }}) as drip_expected_copies,
        sum(1 - drip_is_expected) over (partition by {{ values }}) as drip_stored_copies,
        sum(drip_is_expected) over (partition by {{ identity }}) as drip_expected_rows,
        sum(1 - drip_is_expected) over (partition by {{ identity }}) as drip_stored_rows,
        row_number() over (partition by {{ identity }} order by drip_is_expected) as drip_place
    from ({{ drip_both_sides(comparison, condition) }}) as drip_both
),

drip_grouped as (
    select *,
        case when drip_is_expected = 0 and drip_copy <= drip_expected_copies then 'same'
             when drip_is_expected = 0 and drip_expected_copies > 0 then 'duplicated'
             when {{ has_no_key }} and (drip_expected_rows > 1 or drip_stored_rows > 1) then
                 case when drip_is_expected = 1 then 'missing' else 'extra' end
             else 'open' end as drip_group
    from drip_counted
    where drip_is_expected = 0 or drip_copy > 2 * drip_stored_copies
),

drip_ranked as (
    select *, row_number() over (partition by {{ identity }}, drip_group, drip_is_expected
                                 order by {{ (order + [values]) | join(', ') }}) as drip_pair
    from drip_grouped
),

drip_paired as (
    select *, count(*) over ({{ pair }}) as drip_pair_size
        {%- for column in comparison.columns %},
        lag({{ adapter.quote(column.name) }}) over ({{ pair }} order by drip_is_expected) as drip_old_{{ loop.index }}
        {%- endfor %}
    from drip_ranked
),

drip_flagged as (
    select *
        {%- for each in comparison.compared %},
        case when drip_pair_size = 1 or {{ drip_is_close(adapter.quote(each.column.name), 'drip_old_' ~ each.position, each) }}
             then 0 else 1 end as drip_differs_{{ loop.index }}
        {%- endfor %}
    from drip_paired
    where drip_is_expected = 1 or drip_pair_size = 1
)

select
    case when drip_group <> 'open' then drip_group
         when drip_pair_size = 2 then
             case when 1 in (0{% for each in comparison.compared %}, drip_differs_{{ loop.index }}{% endfor %}) then 'changed' else 'close' end
         when drip_is_expected = 1 then 'missing'
         when {{ 'drip_expected_rows = 1' if comparison.key_is_unique else '1 = 0' }} then 'duplicated'
         else 'extra' end as drip_verdict,
    case when drip_place = 1 and drip_stored_rows > 1 and drip_stored_rows > drip_expected_rows
              and {{ 'drip_expected_rows <= 1 and not (%s)' % has_no_key if comparison.key_is_unique else '1 = 0' }}
         then 1 else 0 end as drip_collides
    {%- for each in comparison.compared %}, drip_differs_{{ loop.index }}{% endfor %}
    {%- for column in comparison.columns %},
    {% set name = adapter.quote(column.name) -%}
    {% if column.name in comparison.kept %}case when drip_pair_size = 2 then drip_old_{{ loop.index }} else {{ name }} end as {% endif %}{{ name }}
    {%- endfor %}
from drip_flagged
{%- endmacro %}

{# One row: of the keys that are not NULL, how many the full query repeats, and how many the table does. #}
{% macro default__drip_repeated_keys_sql(verdicts, keys) -%}
select count(case when drip_expected > 1 then 1 end) as drip_in_query, count(case when drip_stored > 1 then 1 end) as drip_in_table
from (
    select count(case when drip_verdict not in ('duplicated', 'extra') then 1 end) as drip_expected,
        count(case when drip_verdict <> 'missing' then 1 end) as drip_stored
    from (select drip_verdict, {{ drip_named_keys(keys) }} from {{ verdicts }} where not ({{ drip_key_is_null(keys) }})) as drip_keyed
    group by {{ drip_key_names(keys) }}
) as drip_groups
{%- endmacro %}

{# True where a column holds the very time of this transaction, in the session's zone or in UTC. #}
{% macro default__drip_is_now(column) -%}
  {%- set now = current_timestamp() | trim -%}
  {{ adapter.quote(column.name) }} in ({{ drip_cast(now, column.sql_type) }}, {{ drip_cast("timezone('UTC', %s)" % now, column.sql_type) }})
{%- endmacro %}

{% macro default__drip_sample_sql(verdicts, verdict, expressions) -%}
select distinct {{ drip_named_keys(expressions) }}
from {{ verdicts }}
where drip_verdict = '{{ verdict }}'
order by {{ drip_key_names(expressions) }}
limit 5
{%- endmacro %}

{% macro default__drip_days_sql(verdicts, condition, time, time_column) -%}
select drip_day, count(*) as drip_rows
from (select {{ drip_utc_floor(time, 'day', time_column) }} as drip_day from {{ verdicts }} where {{ condition }}) as drip_days
group by drip_day
order by drip_day
{%- endmacro %}

{# One row: the table's watermark, and of the missing and changed rows behind it, how many and the earliest. #}
{% macro default__drip_lateness_sql(verdicts, stored, column) -%}
select max(drip_watermark) as drip_latest, count(drip_late) as drip_late_rows, min(drip_late) as drip_earliest
from (
    select drip_watermark, case when {{ column }} <= drip_watermark then {{ column }} end as drip_late
    from {{ verdicts }} cross join (select max({{ column }}) as drip_watermark from {{ stored }}) as drip_mark
    where drip_verdict in ('missing', 'changed')
) as drip_rows
{%- endmacro %}

{# What the identities that have a fault should hold instead. #}
{% macro default__drip_repaired_rows_sql(comparison, verdicts, is_fault, is_wanted) -%}
select {{ drip_column_names(comparison.columns) }}
from (
    select *, max(case when {{ is_fault }} then 1 else 0 end) over (partition by {{ comparison.identity | join(', ') }}) as drip_has_fault
    from {{ verdicts }}
) as drip_marked
where drip_has_fault = 1 and {{ is_wanted }}
{%- endmacro %}
