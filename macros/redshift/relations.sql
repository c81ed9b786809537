{# Redshift inherits Postgres's macros, but has no DO blocks, arrays of its own, advisory locks or indexes. #}

{% macro redshift_layout() -%}
  {%- set dist, sort = config.get('dist'), drip_as_list(config.get('sort')) -%}
  {%- if config.get('backup') == false %} backup no{% endif -%}
  {%- if dist and dist | trim | lower in ['all', 'even', 'auto'] %} diststyle {{ dist }}
  {%- elif dist %} diststyle key distkey ({{ dist }})
  {%- endif -%}
  {%- if sort and sort != ['auto'] %} {{ config.get('sort_type') or 'compound' }} sortkey ({{ sort | join(', ') }}){% endif -%}
{%- endmacro %}

{% macro redshift__create_table_as(temporary, relation, sql) -%}
{{ postgres_create_table_sql(temporary, relation, sql, layout=redshift_layout()) }}
{%- endmacro %}

{% macro redshift__create_view_as(relation, sql) -%}
{{ default__create_view_as(relation, sql) | trim | trim(';') }}{{ ' with no schema binding' if config.get('bind') == false }};
{%- endmacro %}

{% macro redshift__get_create_materialized_view_as_sql(relation, sql) -%}
create materialized view {{ relation.render() }}{{ redshift_layout() }} auto refresh {{ 'yes' if config.get('auto_refresh') else 'no' }} as (
{{ sql }}
);
{%- endmacro %}

{% macro redshift__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {{ return(none) }}
{% endmacro %}

{% macro redshift__get_rename_view_sql(relation, new_name) -%}
{{ default__get_rename_table_sql(relation, new_name) }}
{%- endmacro %}

{% macro redshift__get_drop_sql(relation) -%}
{{ (drip_plain_drop_sql if target.drop_without_cascade else default__get_drop_sql)(relation) }}
{%- endmacro %}

{# TRUNCATE would commit the open transaction. #}
{% macro redshift__truncate_relation(relation) %}
  {% call statement('truncate_relation') %}delete from {{ relation.render() }}{% endcall %}
{% endmacro %}

{% macro redshift__get_show_grant_sql(relation) -%}
select usename as grantee, privilege_type
from pg_user, (
    {%- for privilege in ['select', 'insert', 'update', 'delete', 'references'] %}
    select cast('{{ privilege }}' as varchar) as privilege_type{{ ' union all' if not loop.last }}
    {%- endfor %}
) as privileges
where usename <> current_user and not usesuper
  and has_table_privilege(usename, {{ adapter.literal(relation.include(database=false).render()) }}, privilege_type)
{%- endmacro %}

{% macro redshift__drip_constraint_support() %}
  {{ return({'check': 'not_supported', 'unique': 'not_enforced', 'primary_key': 'not_enforced', 'foreign_key': 'not_enforced'}) }}
{% endmacro %}

{# Redshift's `text` holds only 256 bytes. #}
{% macro redshift__drip_seed_type(kind, precision, scale, has_nulls=true) %}
  {{ return('varchar(65535)' if kind == 'text' else default__drip_seed_type(kind, precision, scale)) }}
{% endmacro %}

{% macro redshift__get_create_index_sql(relation, index_dict) %}{{ return(none) }}{% endmacro %}
{% macro redshift__drip_advisory_lock(name) %}{% endmacro %}
{% macro redshift__drip_before_replace(existing) %}{% endmacro %}
{% macro redshift__drip_after_replace(target, kept) %}{% endmacro %}

{# LOCK keeps readers out too, so only the models that add to their own rows take it. #}
{% macro redshift__drip_lock_relation(relation) -%}
  {%- set stored = load_relation(relation) if config.get('materialized') in ['incremental', 'snapshot'] -%}
  {{ 'lock ' ~ stored.include(database=false).render() if stored and stored.is_table and redshift_is_local(stored.database) }}
{%- endmacro %}

{% macro redshift__drip_claim_relation(relation) %}
  {% set lock = redshift__drip_lock_relation(relation) %}
  {% do adapter.execute(lock, auto_begin=true) if lock %}
{% endmacro %}

{# No connection serves a second node, so the group needs no undoing. #}
{% macro redshift__drip_start_node() %}
  {% do run_query('set query_group to ' ~ adapter.literal(config.get('query_group'))) if config.get('query_group') %}
{% endmacro %}
