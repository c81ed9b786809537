{% macro redshift__drip_same(left, right) -%}
  coalesce({{ left }} = {{ right }}, {{ left }} is null and {{ right }} is null)
{%- endmacro %}

{% macro redshift__drip_same_key(left, right) -%}
  ({{ left }} = {{ right }} or {{ left }} is null and {{ right }} is null)
{%- endmacro %}

{% macro redshift__drip_comparable(expression, column) -%}
  {{ 'json_serialize(%s)' % expression if column.sql_type | lower == 'super' else expression }}
{%- endmacro %}

{# fnv_hash takes any type but mixes poorly, and gives NULL for NULL. #}
{% macro redshift__drip_row_hash(expressions) -%}
  {%- set parts = [] -%}
  {%- for expression in expressions -%}
    {%- do parts.append("coalesce(cast(fnv_hash(%s) as varchar), '')" % expression) -%}
  {%- endfor -%}
  strtol(left(md5({{ parts | join(" || ',' || ") }}), 15), 16)
{%- endmacro %}

{% macro redshift__drip_hash_sum(expression) -%}
  {{ default__drip_hash_sum(expression) }}
{%- endmacro %}

{# Every transaction already reads one snapshot. #}
{% macro redshift__drip_one_snapshot_sql() %}{% endmacro %}

{# DELETE and MERGE cannot give their target an alias. #}
{% macro redshift_unaliased(text, relation) %}
  {% set name = relation.include(database=false, schema=false).render() %}
  {% set bare = modules.re.sub('(?i) as DBT_(INTERNAL_DEST|INCREMENTAL_TARGET)\\b', '', text) %}
  {{ return(modules.re.split('(?i)\\bDBT_(?:INTERNAL_DEST|INCREMENTAL_TARGET)(?=\\.)', bare) | join(name)) }}
{% endmacro %}

{% macro redshift__drip_replace_rows_sql(target, doomed, source, wanted, columns) %}
  {{ return(redshift_unaliased(default__drip_replace_rows_sql(target, doomed, source, wanted, columns), target)) }}
{% endmacro %}

{% macro redshift__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) %}
  {{ return(redshift_unaliased(default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates), target)) }}
{% endmacro %}

{# ALTER COLUMN can only lengthen a varchar, and not inside a transaction, so the values move to a new column. #}
{% macro redshift_move_column(relation, column_name, new_column_type, value) %}
  {% set table, name = relation.render(), adapter.quote(column_name) %}
  {% call statement('alter_column_type') -%}
    alter table {{ table }} add column drip_retyped {{ new_column_type }};
    update {{ table }} set drip_retyped = {{ drip_cast(value, new_column_type) }};
    alter table {{ table }} drop column {{ name }} cascade;
    alter table {{ table }} rename column drip_retyped to {{ name }}
  {%- endcall %}
{% endmacro %}

{% macro redshift__alter_column_type(relation, column_name, new_column_type) %}
  {% do redshift_move_column(relation, column_name, new_column_type, adapter.quote(column_name)) %}
{% endmacro %}

{% macro redshift__drip_retype_empty_column(relation, column_name, new_column_type) %}
  {% do redshift_move_column(relation, column_name, new_column_type, 'null') %}
{% endmacro %}

{% macro redshift__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% do default__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
{% endmacro %}
