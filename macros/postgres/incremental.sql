{# IS NOT DISTINCT FROM forces a nested loop, while arrays hash and take NULL for equal to NULL. Each CASE gives its
   side the type common to both, and is gone before the join is planned. The last test tells NULL from an empty array. #}
{% macro postgres__drip_same_key(left, right) -%}
  (array[case when true then {{ left }} else {{ right }} end] = array[case when false then {{ left }} else {{ right }} end]
   and ({{ left }} is null) = ({{ right }} is null))
{%- endmacro %}

{# Other types lack equality, as json does, or are loose about it, as citext, interval and some collations of text are. #}
{% macro postgres__drip_comparable(expression, column) -%}
  {%- set type = column.sql_type | lower -%}
  {%- set is_plain = not type.endswith(']') and type.split('(')[0].split(' ')[0] in [
        'smallint', 'integer', 'bigint', 'numeric', 'real', 'double', 'boolean', 'date', 'timestamp', 'uuid', 'bytea'] -%}
  {{ expression if is_plain else '(%s collate "C")' % drip_cast(expression, 'text') }}
{%- endmacro %}

{% macro postgres__drip_row_hash(expressions) -%}
  hashtextextended(cast(row({{ expressions | join(', ') }}) as text) collate "C", 0)
{%- endmacro %}

{% macro postgres__drip_double_type() -%}
  double precision
{%- endmacro %}

{% macro postgres__drip_hash_sum(expression) -%}
  sum({{ expression }})
{%- endmacro %}

{% macro postgres__drip_utc_floor(expression, unit, column) -%}
  {%- set is_zoned = column and column.sql_type.endswith('with time zone') -%}
  date_trunc('{{ unit }}', {{ "timezone('UTC', %s)" % expression if is_zoned else drip_cast(expression, 'timestamp') }})
{%- endmacro %}

{% macro postgres__drip_one_snapshot_sql() -%}
set transaction isolation level repeatable read
{%- endmacro %}

{% macro postgres__alter_column_type(relation, column_name, new_column_type) %}
  {% set name = adapter.quote(column_name) %}
  {% do postgres_alter_under_views(relation, 'alter column %s type %s using %s' % (name, new_column_type, drip_cast(name, new_column_type))) %}
{% endmacro %}

{% macro postgres__drip_retype_empty_column(relation, column_name, new_column_type) %}
  {% do postgres_alter_under_views(relation, 'alter column %s type %s using null' % (adapter.quote(column_name), new_column_type)) %}
{% endmacro %}

{% macro postgres__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% do default__alter_relation_add_remove_columns(relation, add_columns, []) %}
  {% if remove_columns %}
    {% set change %}{% for column in remove_columns %}drop column {{ adapter.quote(column.name) }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
    {% do postgres_alter_under_views(relation, change) %}
  {% endif %}
{% endmacro %}

{% macro postgres__snapshot_get_time() -%}
  cast({{ current_timestamp() }} as timestamp)
{%- endmacro %}

{% macro postgres__snapshot_merge_sql(target, source, insert_cols) -%}
  {{ drip_snapshot_update_insert_sql(target, source, insert_cols) }}
{%- endmacro %}
