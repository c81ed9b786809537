{# What an incremental run asks before it writes. `rows` is anything that can follow FROM. #}

{# One row: how many rows meet each condition. #}
{% macro default__drip_count_sql(rows, filters, conditions) -%}
select {% for condition in conditions -%}
  count(case when {{ condition }} then 1 end) as drip_count_{{ loop.index }}{{ ', ' if not loop.last }}
{%- else -%}
  count(*) as drip_count
{%- endfor %}
from {{ drip_aliased(rows, filters) }}
{%- if filters %}
where {{ drip_all(filters) }}
{%- endif %}
{%- endmacro %}

{% macro drip_rows_by_key(rows, keys) -%}
(
    select {{ drip_key_names(keys) }}, count(*) as drip_rows
    from (select {{ drip_named_keys(keys) }} from {{ rows }}) as drip_keyed
    group by {{ drip_key_names(keys) }}
) as drip_groups
{%- endmacro %}

{# One row: all rows, distinct keys, rows whose key is wholly NULL, then the keys with a NULL in each part. `column`
   is the key, where that is known to be one column. #}
{% macro default__drip_key_survey_sql(rows, keys, column) -%}
select sum(drip_rows) as drip_all_rows, count(*) as drip_all_keys,
    sum(case when {{ drip_key_is_null(drip_key_names(keys).split(', ')) }} then drip_rows end) as drip_null_rows
    {%- for key in keys %},
    count(*) - count(drip_key_{{ loop.index }}) as drip_nulls_{{ loop.index }}
    {%- endfor %}
from {{ drip_rows_by_key(rows, keys) }}
{%- endmacro %}

{% macro default__drip_colliding_keys_sql(rows, keys) -%}
select * from {{ drip_rows_by_key(rows, keys) }}
where drip_rows > 1
order by {{ drip_key_names(keys) }}
limit 5
{%- endmacro %}

{# One row about the stored rows that `incoming` matches: how many, then for each of the `times` columns its earliest
   value and its NULLs. #}
{% macro default__drip_match_survey_sql(target, incoming, keys, predicates, times) -%}
select count(*) as drip_rows
    {%- for column in times %},
    min({{ adapter.quote(column.name) }}) as drip_earliest_{{ loop.index }},
    count(*) - count({{ adapter.quote(column.name) }}) as drip_nulls_{{ loop.index }}
    {%- endfor %}
from {{ drip_aliased(target, predicates) }}
where {{ drip_all([drip_key_is_in(keys, incoming)] + predicates) }}
{%- endmacro %}

{% macro default__drip_not_before(column, day) -%}
  {{ adapter.quote(column.name) }} >= {{ drip_cast("'" ~ day ~ "'", column.sql_type) }}
{%- endmacro %}

{# The incoming rows that have no stored twin, or differ from it in one of the `compared` columns. #}
{% macro default__drip_changed_rows_sql(target, incoming, keys, predicates, columns, compared) -%}
select {{ drip_column_names(columns, 'drip_new.') }}, coalesce(drip_old.drip_found, 0) as drip_has_twin
from (select *, {{ drip_named_keys(keys) }} from {{ incoming }}) as drip_new
left join (
    select 1 as drip_found, {{ drip_named_keys(keys) }}{{ ', ' if compared }}{{ drip_column_names(compared) }}
    from {{ drip_aliased(target, predicates) }}
    where {{ drip_all(predicates) }}
) as drip_old on {{ drip_keys_match(keys, 'drip_new', 'drip_old') }}
where coalesce(drip_old.drip_found, 0) = 0
  {%- for column in compared %}
  or not ({{ drip_same_value('drip_new.', 'drip_old.', column) }})
  {%- endfor %}
{%- endmacro %}

{% macro drip_same_value(left_prefix, right_prefix, column) -%}
  {%- set name = adapter.quote(column.name) -%}
  {{ drip_same(drip_comparable(left_prefix ~ name, column), drip_comparable(right_prefix ~ name, column)) }}
{%- endmacro %}

{% macro default__drip_filtered_rows_sql(rows, conditions) -%}
select * from {{ rows }}
where {{ drip_all(conditions) }}
{%- endmacro %}

{# Each of `sources` is the incoming column that fills the matching one of `columns`, or none for NULLs. #}
{% macro default__drip_conformed_rows_sql(rows, columns, sources) -%}
select
  {%- for column in columns %}
    {%- set source = sources[loop.index0] %}
    {%- set value = adapter.quote(source.name) if source else 'null' %}
    {{ value if source and source.sql_type == column.sql_type else drip_cast(value, column.sql_type) }} as {{ adapter.quote(column.name) }}
    {{- ',' if not loop.last }}
  {%- endfor %}
from {{ rows }}
{%- endmacro %}

{# A value of the column that would change if it were stored as `type`. The engine may refuse the cast instead. #}
{% macro default__drip_lossy_value_sql(rows, column, type) -%}
select {{ adapter.quote(column.name) }} from {{ rows }}
where {{ drip_is_lossy(column, type) }}
limit 1
{%- endmacro %}

{% macro drip_is_lossy(column, type) -%}
  {%- set name = adapter.quote(column.name) -%}
  not ({{ drip_same(drip_comparable(name, column), drip_comparable(drip_round_trip(name, column.sql_type, type), column)) }})
{%- endmacro %}

{% macro drip_round_trip(expression, own_type, other_type) -%}
  {{ adapter.dispatch('drip_round_trip', 'dbt')(expression, own_type, other_type) }}
{%- endmacro %}

{% macro default__drip_round_trip(expression, own_type, other_type) -%}
  {{ drip_cast(drip_cast(expression, other_type), own_type) }}
{%- endmacro %}

{# For each `unit` of the `time` column, or for the whole input when that is none: its rows and the sum of their hashes. #}
{% macro default__drip_fingerprint_sql(rows, columns, time, time_column, unit) -%}
{%- set values = [] -%}
{%- for column in columns %}{% do values.append(drip_comparable(adapter.quote(column.name), column)) %}{% endfor -%}
select drip_period, count(*) as drip_rows, {{ drip_hash_sum('drip_hash') }} as drip_sum
from (
    select {{ drip_utc_floor(time, unit, time_column) if time else 0 }} as drip_period,
        {{ drip_row_hash(values or ['0']) }} as drip_hash
    from {{ rows }}
) as drip_hashed
group by drip_period
order by drip_period
{%- endmacro %}

{% macro default__drip_latest_sql(rows, expression) -%}
select max({{ expression }}) as drip_latest from {{ rows }}
{%- endmacro %}

{# The SQL of a view, where the engine tells it cheaply. #}
{% macro default__drip_view_sql(relation) %}{% endmacro %}
