{# DuckDB's equality ignores a collation's differences, takes -0.0 for 0.0 and a month for 30 days, and its hash folds
   the halves of a 128-bit number together, so that -1 and 0 collide. Bytes and text have none of those faults. #}
{% macro duckdb__drip_comparable(expression, column) -%}
  {%- set type = column.sql_type | upper -%}
  {%- set is_wide_decimal = type.startswith('DECIMAL(') and type[8:].split(',')[0] | int > 18 -%}
  {%- if type == 'VARCHAR' -%}
    encode({{ expression }})
  {%- elif type in ['DOUBLE', 'FLOAT'] -%}
    cast(cast({{ expression }} as bit) as {{ 'bigint' if type == 'DOUBLE' else 'integer' }})
  {%- elif is_wide_decimal or type.endswith(']') or type.split('(')[0] in
        ['HUGEINT', 'UHUGEINT', 'UUID', 'INTERVAL', 'JSON', 'STRUCT', 'MAP', 'UNION', 'VARIANT', 'GEOMETRY'] -%}
    encode(cast({{ expression }} as varchar))
  {%- else -%}
    {{ expression }}
  {%- endif -%}
{%- endmacro %}

{# hash() joins its last argument on with a bare XOR, which a sum could cancel; the outer one mixes it in. #}
{% macro duckdb__drip_row_hash(expressions) -%}
  hash(hash({{ expressions | join(', ') }}))
{%- endmacro %}

{% macro duckdb__drip_hash_sum(expression) -%}
  sum({{ expression }})
{%- endmacro %}

{% macro duckdb__drip_round_trip(expression, own_type, other_type) -%}
  try_cast(try_cast({{ expression }} as {{ other_type }}) as {{ own_type }})
{%- endmacro %}

{% macro duckdb__drip_null_type() %}"NULL"{% endmacro %}

{% macro duckdb__drip_utc_floor(expression, unit, column) -%}
  {%- set type = column.sql_type | upper if column -%}
  date_trunc('{{ unit }}', {{ "timezone('UTC', %s)" % expression if type == 'TIMESTAMP WITH TIME ZONE'
    else drip_duckdb_hour_of_text(expression) if type == 'VARCHAR' else 'cast(%s as timestamp)' % expression }})
{%- endmacro %}

{# The hour whose batch reads a time held as text. That is compared with the bounds letter by letter, so '2026-01-02'
   comes before its own midnight, and '2026-01-02T03' after every hour of its day. #}
{% macro drip_duckdb_hour_of_text(text) -%}
  {%- set hour = "cast(left(%s, 10) || case (%s)[11] when ' ' then (%s)[11:13] when '' then ' 00' else ' 23' end || ':00:00' as timestamp)"
                 % (text, text, text) -%}
  {{ hour }} - to_hours(cast({{ text }} < {{ hour }} || '+00:00' as integer))
{%- endmacro %}

{# IN becomes a plain semi-join, whose range of keys lets the scan skip row groups; EXISTS does not. #}
{% macro duckdb__drip_key_is_in(keys, rows) -%}
  {%- if keys | length > 1 or (drip_null_keys is defined and keys[0] in drip_null_keys) -%}
    {{ default__drip_key_is_in(keys, rows) }}
  {%- else -%}
    {%- set key = keys[0] if modules.re.fullmatch('"[^"]*"|\\w+', keys[0]) else '(' ~ keys[0] ~ ')' -%}
    ({{ key }} is not null and {{ key }} in (select {{ key }} from {{ rows }} where {{ key }} is not null))
  {%- endif -%}
{%- endmacro %}

{# For one key, counting distinct values takes two thirds of the time that counting each one's rows does. Integers
   mostly run in sequence, so 64 of them share a group, with a bit for each. #}
{% macro duckdb__drip_key_survey_sql(rows, keys, column) -%}
{%- if keys | length > 1 -%}
{{ default__drip_key_survey_sql(rows, keys, column) }}
{%- elif column and column.sql_type in ['INTEGER', 'BIGINT'] -%}
select sum(drip_rows) as drip_all_rows, sum(coalesce(bit_count(drip_bits), 1)) as drip_all_keys,
    sum(drip_rows) filter (drip_bits is null) as drip_null_rows, count(*) - count(drip_bits) as drip_nulls_1
from (
    select count(*) as drip_rows, bit_or(1::ubigint << (drip_key_1 & 63)::ubigint) as drip_bits
    from (select {{ drip_named_keys(keys) }} from {{ rows }}) as drip_keyed
    group by drip_key_1 >> 6
) as drip_groups
{%- else -%}
select count(*) as drip_all_rows, count(distinct drip_key_1) + least(count(*) - count(drip_key_1), 1) as drip_all_keys,
    count(*) - count(drip_key_1) as drip_null_rows, count(*) - count(drip_key_1) as drip_nulls_1
from (select {{ drip_named_keys(keys) }} from {{ rows }}) as drip_keyed
{%- endif -%}
{%- endmacro %}
