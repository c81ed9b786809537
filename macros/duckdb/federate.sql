{# The SQL of the DuckDB in which federated models run. `arrivals` are explained in macros/common/federate.sql. #}

{# DuckLake 1.5.1 skips files that hold matching rows when a boolean is compared with a constant. #}
{% macro duckdb__drip_arrival(quoted, type, parts) %}
  {% set as_text = modules.re.search(duckdb__drip_python_text_types(), type) %}
  {{ return({'type': type, 'value': quoted ~ ('::varchar' if as_text else ''), 'compares': type != 'BOOLEAN'}) }}
{% endmacro %}

{% macro duckdb__drip_input_shape_sql(view, shape, arrivals) -%}
create schema {{ adapter.quote(view.schema) }};
create table main.{{ shape }} (
  {%- for arrival in arrivals %}{{ adapter.quote(arrival.name) }} {{ arrival.type }}{{ ', ' if not loop.last }}{% endfor -%}
)
{%- endmacro %}

{% macro duckdb__drip_input_view_sql(view, shape, rows_sql) -%}
create or replace view {{ view.render() }} as {{ rows_sql or 'from main.' ~ shape }}
{%- endmacro %}

{# These optimizers would conclude from the tables being empty that nothing is needed, or add scans of their own. #}
{% macro duckdb__drip_plan_sql(sql) -%}
set disabled_optimizers = 'statistics_propagation,late_materialization';
select cast(json_serialize_plan({{ adapter.literal(sql) }}, optimize := true) as varchar)
{%- endmacro %}

{% macro duckdb__drip_plan_done_sql() %}reset disabled_optimizers{% endmacro %}

{% macro drip_parquet_copy_sql(sql, path, option) -%}
copy (
{{ sql }}
) to {{ adapter.literal(path) }} (format parquet, compression 'uncompressed', dictionary_size_limit 2048, {{ option }})
{%- endmacro %}

{# Keeping the order of rows would hold them in memory whenever one thread gets ahead. #}
{% macro duckdb__drip_parquet_fetch_sql(sql, path) -%}
{{ drip_parquet_copy_sql(sql, path, 'preserve_order false') }}
{%- endmacro %}

{# A row group may run 2,047 rows over. Were it to pass the 122,880 of a table's, each would be stored as two, and the
   next checkpoint would rewrite the whole table to merge them. #}
{% macro duckdb__drip_parquet_result_sql(sql, path) -%}
{{ drip_parquet_copy_sql(sql, path, "row_group_size 120832, row_group_size_bytes '64MB'") }}
{%- endmacro %}

{# The bytes that one thread needs to copy a file into a table: a few row groups, and a few pages for each column.
   NULL for a file of one row group, which is not worth limiting. #}
{% macro duckdb__drip_parquet_needs_sql(path) -%}
select case when max(row_group_id) > 0 then 4 * max(row_group_bytes) + 1500000 * max(row_group_num_columns) end
from parquet_metadata({{ adapter.literal(path) }})
{%- endmacro %}

{# A query's rows in the form that drip_python_read_sql reads back. #}
{% macro duckdb__drip_parquet_rows_sql(sql, columns) -%}
select {% for arrival in drip_arrivals(columns) %}{{ arrival.value }} as {{ arrival.quoted }}{{ ', ' if not loop.last }}{% endfor %}
from (
{{ sql }}
)
{%- endmacro %}

{% macro duckdb__drip_arrived_parquet(path) -%}
read_parquet({{ adapter.literal(path) }}, hive_partitioning = false)
{%- endmacro %}

{% macro duckdb__drip_arrived_csv(arrivals, paths, options) -%}
read_csv([{% for path in paths %}{{ adapter.literal(path) }}{{ ', ' if not loop.last }}{% endfor %}],
  {{ options }}, hive_partitioning = false,
  columns = {drip__filler: 'INTEGER'
    {%- for arrival in arrivals if arrival.is_fetched -%}
      , {{ arrival.field }}: '{{ 'VARCHAR' if arrival.is_unsized or arrival.parse or drip_is_checked(arrival) else arrival.type }}'
    {%- endfor %}})
{%- endmacro %}

{# read_csv would drop the digits of a second that the type has no room for, give NULL for an instant that it cannot
   read, and blame the wrong column for a fault in any of these other types. #}
{% macro drip_is_checked(arrival) %}
  {{ return(arrival.most_places or arrival.type.endswith(('TIME ZONE', 'TIMESTAMP_NS', 'INTERVAL', 'HUGEINT', 'UUID', 'JSON'))) }}
{% endmacro %}

{% macro drip_arrived_value(arrival) -%}
  {%- set field = arrival.field -%}
  {%- set complaint = "the column '%s' has a value that DuckDB's %s cannot hold; change it, or cast the column to text, in a view"
                      " on its own output" % (arrival.name, arrival.type) -%}
  {%- if drip_is_checked(arrival) -%}
    {%- set value = 'coalesce(try_cast(%s as %s), %s)' % (field, arrival.type, drip_unless(field ~ ' is not null', complaint, field, 'null')) -%}
    {{ drip_unless("regexp_matches(%s, '[.][0-9]{%d,}[1-9]')" % (field, arrival.most_places), complaint, field, value)
       if arrival.most_places else value }}
  {%- else -%}
    {{ arrival.parse or '' }}({{ field }})
  {%- endif -%}
{%- endmacro %}

{# Columns that were not fetched are never read, but must be there to be named. #}
{% macro duckdb__drip_arrived_rows_sql(arrivals, file) -%}
select
  {%- for arrival in arrivals %}
  cast({{ drip_arrived_value(arrival) if arrival.is_fetched else 'null' }} as {{ arrival.type }}) as {{ adapter.quote(arrival.name) }}
    {{- ',' if not loop.last }}
  {%- endfor %}
from {{ file }}
{%- endmacro %}

{# For each of `unsized`, a row of its most whole digits, digits after the point, and those without closing zeros. #}
{% macro duckdb__drip_digits_sql(unsized, file) -%}
select unnest([
  {%- for arrival in unsized %}
    {%- set whole, fraction = "split_part(%s, '.', 1)" % arrival.field, "split_part(%s, '.', 2)" % arrival.field %}
  {whole: max(strlen(ltrim({{ whole }}, '-0'))), written: max(strlen({{ fraction }})), needed: max(strlen(rtrim({{ fraction }}, '0')))},
  {%- endfor %}
], recursive := true)
from {{ file }}
{%- endmacro %}

{% macro duckdb__drip_departing_rows_sql(sql, departures) -%}
select {{ departures | map(attribute='value') | join(', ') }}
from (
{{ sql }}
)
{%- endmacro %}

{# The SQL of a constant for each value of a query's one column. #}
{% macro duckdb__drip_constant_sql(sql) -%}
select 'cast(' || coalesce('''' || replace(cast(it as varchar), '''', '''''') || '''', 'null') || ' as ' || typeof(it) || ')'
from (
{{ sql }}
) as drip_values(it)
limit 2
{%- endmacro %}

{# A time, an interval or an enum may be stored as text, which is ordered otherwise, and a float as the double of its digits. #}
{% macro duckdb__drip_watermarked_rows(table, column, stored) -%}
  {%- set name = adapter.quote(column.name) -%}
  {%- if stored.sql_type != column.sql_type and (stored.sql_type == 'VARCHAR' or column.sql_type == 'FLOAT') -%}
    (select * replace (cast({{ name }} as {{ column.sql_type }}) as {{ name }}) from {{ table }})
  {%- else -%}
    {{ table }}
  {%- endif -%}
{%- endmacro %}

{# A row with no watermark may be new too. With nothing stored, every row is. #}
{% macro drip_reaches_watermark(column, latest) -%}
{{ 'true' if latest.startswith('cast(null') else '%s >= %s or %s is null' % (column, latest, column) }}
{%- endmacro %}

{% macro duckdb__drip_from_watermark_sql(sql, column, latest) -%}
select * from (
{{ sql }}
)
where {{ drip_reaches_watermark(column, latest) }}
{%- endmacro %}

{# Of the rows that are not past the watermark, keeps as many copies of each as the table lacks. Each of `pairs` is a new
   column and the stored one, which may have had to take another type. #}
{% macro duckdb__drip_without_stored_ties_sql(sql, table, column, latest, pairs) -%}
  {%- set new, stored = [], [] -%}
  {%- for own, twin in pairs -%}
    {%- set is_nested = drip_type_parts(own.sql_type).name in ['array', 'struct', 'map', 'union'] -%}
    {%- set as_text = twin.sql_type in ['VARCHAR', 'JSON'] -%}
    {%- set value = adapter.quote(own.name) -%}
    {%- do new.append('cast(%s as varchar)' % ('to_json(%s)' % value if is_nested else value) if as_text else value) -%}
    {%- do stored.append('cast(%s as %s)' % (value, 'varchar' if as_text else 'float') if as_text or own.sql_type == 'FLOAT' else value) -%}
  {%- endfor -%}
with drip_new as materialized (
{{ sql }}
),
drip_stored as (
  select {% for value in stored %}{{ value }} as drip_stored_{{ loop.index }}, {% endfor %}count(*) as drip_copies
  from {{ table }}
  where {{ drip_reaches_watermark(column, latest) }}
  group by all
),
drip_tied as (
  select *, row_number() over ({{ 'partition by ' ~ new | join(', ') if new }}) as drip_copy
  from drip_new
  where {{ column }} is null or {{ column }} = {{ latest }}
)
select * from drip_new
where coalesce({{ column }} > {{ latest }}, {{ column }} is not null)
union all
select * exclude (drip_copy) from drip_tied
anti join drip_stored on drip_copy <= drip_copies
  {%- for value in new %} and {{ value }} is not distinct from drip_stored_{{ loop.index }}{% endfor %}
{%- endmacro %}
