{# How rows are matched. A key is a list of SQL expressions, each of which binds against one table alone. #}

{# True when both are equal or both are NULL, and otherwise false. #}
{% macro drip_same(left, right) -%}
  {{ adapter.dispatch('drip_same', 'dbt')(left, right) }}
{%- endmacro %}

{% macro default__drip_same(left, right) -%}
  {{ left }} is not distinct from {{ right }}
{%- endmacro %}

{# The same as a join condition, in a form that lets the engine use a hash join. #}
{% macro default__drip_same_key(left, right) -%}
  {{ drip_same(left, right) }}
{%- endmacro %}

{# A column's value in a form that can be compared, grouped, sorted and hashed, and is equal only when the values
   are the same in every way that a reader could notice. #}
{% macro drip_comparable(expression, column) -%}
  {{ adapter.dispatch('drip_comparable', 'dbt')(expression, column) }}
{%- endmacro %}

{% macro default__drip_comparable(expression, column) -%}
  {{ expression }}
{%- endmacro %}

{# A well-mixed 64-bit integer from comparable values. NULL, empty text and the values' order all count. #}
{% macro drip_row_hash(expressions) -%}
  {{ adapter.dispatch('drip_row_hash', 'dbt')(expressions) }}
{%- endmacro %}

{% macro default__drip_row_hash(expressions) -%}
  {{ exceptions.raise_compiler_error('drip cannot hash rows on ' ~ target.type) }}
{%- endmacro %}

{# The sum of row hashes, exact or wrapping round, but never overflowing or rounded. #}
{% macro drip_hash_sum(expression) -%}
  {{ adapter.dispatch('drip_hash_sum', 'dbt')(expression) }}
{%- endmacro %}

{% macro default__drip_hash_sum(expression) -%}
  sum(cast({{ expression }} as decimal(38, 0)))
{%- endmacro %}

{% macro drip_cast(expression, type) -%}
  {{ adapter.dispatch('drip_cast', 'dbt')(expression, type) }}
{%- endmacro %}

{% macro default__drip_cast(expression, type) -%}
  cast({{ expression }} as {{ type }})
{%- endmacro %}

{% macro drip_double_type() -%}
  {{ adapter.dispatch('drip_double_type', 'dbt')() }}
{%- endmacro %}

{% macro default__drip_double_type() -%}
  double
{%- endmacro %}

{# A type that holds only NULL and that any value can be tried as, where the engine has one. #}
{% macro default__drip_null_type() %}{% endmacro %}

{# Plain equality is the fastest everywhere, so only the key parts in `drip_null_keys`, which are those that hold a
   NULL in this run, are matched the careful way. #}
{% macro drip_key_part_matches(key, left, right) -%}
  {%- if drip_null_keys is defined and key in drip_null_keys -%}
    {{ adapter.dispatch('drip_same_key', 'dbt')(left, right) }}
  {%- else -%}
    {{ left }} = {{ right }}
  {%- endif -%}
{%- endmacro %}

{% macro drip_key_names(keys) -%}
  {% for key in keys %}drip_key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro drip_named_keys(keys) -%}
  {% for key in keys %}{{ key }} as drip_key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# Joins two subqueries that each select drip_named_keys. #}
{% macro drip_keys_match(keys, left, right) -%}
  {%- for key in keys -%}
    {{ drip_key_part_matches(key, left ~ '.drip_key_' ~ loop.index, right ~ '.drip_key_' ~ loop.index) }}
    {{- ' and ' if not loop.last }}
  {%- endfor -%}
{%- endmacro %}

{# True, and never NULL, for a row of the enclosing query whose key some row of `rows` has. #}
{% macro drip_key_is_in(keys, rows) -%}
  {{ adapter.dispatch('drip_key_is_in', 'dbt')(keys, rows) }}
{%- endmacro %}

{% macro default__drip_key_is_in(keys, rows) -%}
exists (
    select 1 from (select {{ drip_named_keys(keys) }} from {{ rows }}) as drip_other
    where {% for key in keys -%}
      {{ drip_key_part_matches(key, 'drip_other.drip_key_' ~ loop.index, '(' ~ key ~ ')') }}{{ ' and ' if not loop.last }}
    {%- endfor %}
)
{%- endmacro %}

{% macro drip_key_is_null(keys) -%}
  {% for key in keys %}({{ key }}) is null{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# Each condition is bracketed, so an OR inside one cannot reach past the others. #}
{% macro drip_all(conditions) -%}
  {%- for condition in conditions -%}
    ({{ condition }}{{ '\n' if '--' in condition }}){{ '\n  and ' if not loop.last }}
  {%- else -%}
    1 = 1
  {%- endfor -%}
{%- endmacro %}

{# The table under whichever of dbt's aliases the predicates use, or under its own name. #}
{% macro drip_aliased(relation, predicates) -%}
  {%- set text = predicates | join(' ') | upper -%}
  {{ relation }}
  {%- for alias in ['DBT_INTERNAL_DEST', 'DBT_INCREMENTAL_TARGET'] if alias in text %} as {{ alias }}{% break %}{% endfor -%}
{%- endmacro %}

{% macro drip_as_list(setting) %}
  {{ return([setting] if setting is string and setting else (setting or []) | list) }}
{% endmacro %}

{# The one of `columns` that a setting names, in any letter case and with or without quotes; or none. #}
{% macro drip_column_named(name, columns) %}
  {% set wanted = name | lower | trim('"`') %}
  {% for column in columns if column.name | lower == wanted %}{{ return(column) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro drip_column_names(columns, prefix='') -%}
  {% for column in columns %}{{ prefix }}{{ adapter.quote(column.name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# A datetime in UTC as a constant that compares with a date or timestamp column. #}
{% macro drip_time_literal(moment) -%}
  {{ adapter.dispatch('drip_time_literal', 'dbt')(moment) }}
{%- endmacro %}

{% macro drip_in_window(column, start, end) -%}
  {{ adapter.dispatch('drip_in_window', 'dbt')(column, start, end) }}
{%- endmacro %}

{% macro default__drip_in_window(column, start, end) -%}
  {{ column }} >= {{ drip_time_literal(start) }} and {{ column }} < {{ drip_time_literal(end) }}
{%- endmacro %}

{# A date or timestamp cut to its 'hour' or 'day' in UTC, as a date or timestamp. #}
{% macro drip_utc_floor(expression, unit, column) -%}
  {{ adapter.dispatch('drip_utc_floor', 'dbt')(expression, unit, column) }}
{%- endmacro %}

{% macro default__drip_utc_floor(expression, unit, column) -%}
  {{ dbt.date_trunc(unit, expression) }}
{%- endmacro %}
