{% macro spark_file_format() %}
  {{ return(adapter.dispatch('drip_file_format', 'dbt')()) }}
{% endmacro %}

{% macro spark__drip_file_format() %}{{ return((config.get('file_format') or '') | lower) }}{% endmacro %}

{# Whether the model's format has MERGE, and changes a table in one commit. #}
{% macro spark_has_commits() %}
  {{ return(spark_file_format() in ['delta', 'iceberg', 'hudi']) }}
{% endmacro %}

{% macro spark_can_replace() %}
  {{ return(spark_file_format() in ['delta', 'iceberg']) }}
{% endmacro %}

{% macro spark_pairs(keyword, pairs) -%}
  {%- for name, value in (pairs or {}).items() -%}
    {{ '\n' ~ keyword ~ ' (' if loop.first else ', ' }}
    {{- adapter.literal(name) }} = {{ adapter.literal(value | string) }}{{ ')' if loop.last }}
  {%- endfor -%}
{%- endmacro %}

{% macro spark_comment() -%}
  {%- if config.persist_relation_docs() and model.description %}
comment {{ adapter.literal(model.description) }}
  {%- endif -%}
{%- endmacro %}

{# Only the model's own table may sit at its location. #}
{% macro spark_storage(relation) -%}
  {%- set options = dict(config.get('options') or {}) -%}
  {%- if spark_file_format() == 'hudi' and config.get('unique_key') -%}
    {%- do options.setdefault('primaryKey', drip_as_list(config.get('unique_key')) | join(',')) -%}
  {%- endif -%}
  {%- if spark_file_format() %}
using {{ spark_file_format() }}
  {%- endif %}
  {{- spark_pairs('options', options) }}
  {%- if config.get('partition_by') %}
partitioned by ({{ drip_as_list(config.get('partition_by')) | join(', ') }})
  {%- endif %}
  {%- if config.get('liquid_clustered_by') %}
cluster by ({{ drip_as_list(config.get('liquid_clustered_by')) | join(', ') }})
  {%- elif config.get('auto_liquid_cluster') %}
cluster by auto
  {%- elif config.get('clustered_by') and config.get('buckets') %}
clustered by ({{ drip_as_list(config.get('clustered_by')) | join(', ') }}) into {{ config.get('buckets') }} buckets
  {%- endif %}
  {%- if config.get('location_root') and not drip_is_scratch(relation) %}
    {%- set folders = [relation.database, relation.schema] | select | list if config.get('include_full_name_in_path') else [] %}
location {{ adapter.literal(([config.get('location_root').rstrip('/')] + folders + [relation.identifier]) | join('/')) }}
  {%- endif %}
  {{- spark_comment() }}
  {{- spark_pairs('tblproperties', config.get('tblproperties')) }}
{%- endmacro %}

{% macro spark_create_table(relation, sql) -%}
create {{ 'or replace ' if spark_can_replace() }}table {{ relation.render() }}{{ spark_storage(relation) }}
as
{{ sql }}
{%- for change in spark_constraints() if drip_has_contract() %}
;
alter table {{ relation.render() }} {{ change }}
{%- endfor %}
{%- endmacro %}

{% macro spark__create_table_as(temporary, relation, sql) -%}
{{ drip_sql_header() }}
{%- if temporary -%}
create table {{ relation.render() }} using {{ spark_file_format() if spark_can_replace() else 'parquet' }} as
{{ sql }}
{%- else -%}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
{{ spark_create_table(relation, get_select_subquery(sql) if drip_has_contract() else sql) }}
{%- endif %}
{%- endmacro %}

{% macro spark__drip_constraint_support() %}
  {% set kinds = ['unique', 'primary_key', 'foreign_key'] + ([] if spark_file_format() == 'delta' else ['check', 'not_null']) %}
  {{ return(dict.fromkeys(kinds, 'not_supported')) }}
{% endmacro %}

{# CREATE TABLE AS takes no constraints, so they follow it. #}
{% macro spark_constraints() %}
  {% set changes, listed = [], [] %}
  {% for column in model.columns.values() if drip_has_contract() %}
    {% for constraint in column.get('constraints') or [] %}
      {% do listed.append(dict(constraint, columns=[drip_declared_name(column)])) %}
    {% endfor %}
  {% endfor %}
  {% for constraint in listed + (model.constraints or []) if drip_has_contract() and drip_keeps_constraint(constraint) %}
    {% if constraint.type == 'not_null' %}
      {% for name in constraint.columns %}{% do changes.append('alter column %s set not null' % name) %}{% endfor %}
    {% else %}
      {% set name = constraint.get('name') or '%s_%s_%d' % (model.name, constraint.type, loop.index) %}
      {% do changes.append('add constraint %s %s' % (name, drip_constraint(constraint, constraint.get('columns') or []))) %}
    {% endif %}
  {% endfor %}
  {{ return(changes) }}
{% endmacro %}

{% macro spark__drip_can_replace(existing) %}
  {{ return(not drip_has_contract() and (spark_can_replace() or not existing)) }}
{% endmacro %}

{# Renaming loses a Delta or Iceberg table's history, and never moves files to a location, so there the rows are copied.
   While plain files are overwritten, the finished table waits under the name that the next run would restore. #}
{% macro spark__drip_swap_tables(target, aside, backup) -%}
  {%- if spark_can_replace() -%}
{{ spark_copy_table(aside, target) }}
  {%- elif config.get('location_root') -%}
{{ get_rename_sql(aside, backup.identifier) }};
{{ get_drop_sql(target) }};
{{ spark_copy_table(backup, target) }}
  {%- else -%}
{{ default__drip_swap_tables(target, aside, backup) }}
  {%- endif -%}
{%- endmacro %}

{% macro spark_copy_table(source, relation) -%}
{{ 'set spark.sql.legacy.allowNonEmptyLocationInCTAS = true;\n' if not spark_can_replace() -}}
{{ spark_create_table(relation, 'select * from ' ~ source.render()) }}
{%- endmacro %}

{% macro spark__get_rename_sql(relation, new_name) -%}
  {%- set renamed = relation.replace_path(identifier=new_name) -%}
  {%- if config.get('location_root') and drip_is_scratch(relation) and not drip_is_scratch(renamed) -%}
{{ spark_copy_table(relation, renamed) }};
{{ get_drop_sql(relation) }}
  {%- else -%}
{{ drip_qualified_rename_sql(relation, new_name, 'view' if relation.is_view else 'table') }}
  {%- endif -%}
{%- endmacro %}

{% macro spark__get_drop_sql(relation) %}{{ drip_plain_drop_sql(relation) }}{% endmacro %}

{% macro spark__create_view_as(relation, sql) -%}
{{ drip_sql_header() }}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
create or replace view {{ relation.render() }}
{%- if config.persist_column_docs() and model.columns %} (
  {%- for column in get_column_schema_from_query(sql) %}
    {%- set description = model.columns.get(column.name, {}).get('description') %}
  {{ adapter.quote(column.name) }}{{ ' comment ' ~ adapter.literal(description) if description }}{{ ',' if not loop.last }}
  {%- endfor %}
)
{%- endif %}
{{- spark_comment() }}{{ spark_pairs('tblproperties', config.get('tblproperties')) }}
as
{{ sql }}
{%- endmacro %}

{# A view gets its comments when it is made. #}
{% macro spark__alter_relation_comment(relation, relation_comment) -%}
  {{ default__alter_relation_comment(relation, relation_comment) if relation.is_table }}
{%- endmacro %}

{% macro spark__alter_column_comment(relation, column_dict) -%}
{%- for name, column in column_dict.items() if relation.is_table %}
alter table {{ relation.render() }} alter column {{ adapter.quote(name) }}
  comment {{ adapter.literal(column.description or '') }};
{%- endfor %}
{%- endmacro %}

{% macro spark__can_clone_table() %}{{ return(spark_file_format() == 'delta') }}{% endmacro %}

{% macro spark__create_or_replace_clone(this_relation, defer_relation) -%}
create or replace table {{ this_relation.render() }} shallow clone {{ defer_relation.render() }}
{%- endmacro %}
