{% macro trino__drip_start_node() %}{% do drip_warn_of_configs(['client_tags', 'http_headers']) %}{% endmacro %}

{# Only the model's own table may sit at its `location`. #}
{% macro trino_properties(relation) -%}
  {%- set properties = dict(config.get('properties') or {}) -%}
  {%- for setting, name in [('file_format', 'format'), ('table_format', 'type')] if config.get(setting) -%}
    {%- if name in properties -%}
      {%- do exceptions.raise_compiler_error("Set %s or the property '%s', not both" % (setting, name)) -%}
    {%- endif -%}
    {%- do properties.update({name: adapter.literal(config.get(setting))}) -%}
  {%- endfor -%}
  {%- for name, value in properties.items() if not (name.endswith('location') and drip_is_scratch(relation)) -%}
    {{ '\nwith (' if loop.first else ', ' }}{{ name }} = {{ value }}{{ ')' if loop.last }}
  {%- endfor -%}
{%- endmacro %}

{# How a table takes an older one's place: 'replace', in one step where the connector can, 'rename', 'drop' or 'skip'. #}
{% macro trino_on_table_exists(relation) %}
  {% set chosen = config.get('on_table_exists') %}
  {% if chosen and chosen not in ['rename', 'drop', 'replace', 'skip'] %}
    {% do exceptions.raise_compiler_error("on_table_exists is '%s'; use rename, drop, replace or skip" % chosen) %}
  {% elif chosen and (chosen != 'skip' or config.get('materialized') == 'table') %}
    {{ return(chosen) }}
  {% endif %}
  {{ return('replace' if trino_is_iceberg(relation, since_version=431) else 'rename') }}
{% endmacro %}

{% macro trino_is_iceberg(relation, since_version=0) %}
  {% set query -%}
    select count(*) from system.metadata.catalogs
    where catalog_name = {{ adapter.literal(relation.database | lower) }} and connector_name = 'iceberg'
      and coalesce(try_cast(regexp_extract(version(), '\d+') as integer), 0) >= {{ since_version }}
  {%- endset %}
  {{ return(execute and run_query(query)[0][0] > 0) }}
{% endmacro %}

{% macro trino__drip_can_replace(existing) %}
  {{ return(not drip_has_contract() and (not existing or trino_on_table_exists(existing) in ['replace', 'skip'])) }}
{% endmacro %}

{% macro trino_create_table(relation) -%}
  {%- set exists = not drip_is_scratch(relation) and load_cached_relation(relation) -%}
  {%- set way = trino_on_table_exists(relation) if exists -%}
create {{ 'or replace ' if way == 'replace' }}table {{ 'if not exists ' if way == 'skip' }}{{ relation.render() }}
{%- endmacro %}

{% macro trino__create_table_as(temporary, relation, sql) -%}
{{ drip_sql_header() }}
{%- if drip_has_contract() and not temporary -%}
{%- do get_assert_columns_equivalent(sql) -%}
{{ trino_create_table(relation) }} {{ get_table_columns_and_constraints() }}{{ trino_properties(relation) }};

insert into {{ relation.render() }}
{{ get_select_subquery(sql) }}
{%- else -%}
{{ trino_create_table(relation) }}{{ trino_properties(relation) if not temporary }} as (
{{ sql }}
)
{%- endif %}
{%- endmacro %}

{# Whether a rebuilt table is copied into place. A renamed one keeps its files where they are and has no history, and
   some metastores cannot rename at all. #}
{% macro trino_is_copied(aside) %}
  {% set has_location = (config.get('properties') or {}) | select('in', ['location', 'external_location']) | list %}
  {% set way = config.get('on_table_exists') %}
  {% set is_asked_for = way == 'drop' or (way == 'replace' and not drip_has_contract()) %}
  {{ return(aside.identifier.endswith('__drip_new') and (has_location or is_asked_for)) }}
{% endmacro %}

{% macro trino__drip_swap_tables(target, aside, backup) -%}
  {%- set way = trino_on_table_exists(target) -%}
  {%- if way != 'skip' and trino_is_copied(aside) -%}
{{ get_drop_sql(target) ~ ';\n' if way != 'replace' }}{{ get_rename_sql(aside, target.identifier) }}
  {%- elif way != 'skip' -%}
{{ default__drip_swap_tables(target, aside, backup) }}
  {%- endif -%}
{%- endmacro %}

{% macro trino__get_rename_sql(relation, new_name) -%}
  {%- if trino_is_copied(relation) -%}
{{ trino__create_table_as(false, relation.replace_path(identifier=new_name), 'select * from ' ~ relation.render()) }}
  {%- else -%}
{{ drip_qualified_rename_sql(relation, new_name, drip_kind(relation)) }}
  {%- endif -%}
{%- endmacro %}

{% macro trino__get_drop_sql(relation) %}{{ drip_plain_drop_sql(relation) }}{% endmacro %}

{% macro trino__create_view_as(relation, sql) -%}
{%- set security = config.get('view_security') or 'definer' -%}
{%- if security not in ['definer', 'invoker'] -%}
  {%- do exceptions.raise_compiler_error("view_security is '%s'; use definer or invoker" % security) -%}
{%- endif -%}
{{ drip_sql_header() }}
{%- do get_assert_columns_equivalent(sql) if drip_has_contract() -%}
create or replace view {{ relation.render() }} security {{ security }} as
{{ sql }}
{%- endmacro %}

{% macro trino__get_create_materialized_view_as_sql(relation, sql) -%}
create or replace materialized view {{ relation.render() }}
{%- if config.get('grace_period') %} grace period {{ config.get('grace_period') }}{% endif %}{{ trino_properties(relation) }} as
{{ sql }}
;
{{ refresh_materialized_view(relation) }}
{%- endmacro %}

{% macro trino__drip_constraint_support() %}
  {{ return(dict.fromkeys(['check', 'unique', 'primary_key', 'foreign_key'], 'not_supported')) }}
{% endmacro %}

{% macro trino__support_multiple_grantees_per_dcl_statement() %}{{ return(false) }}{% endmacro %}

{% macro trino__get_show_grant_sql(relation) -%}
select grantee, lower(privilege_type) as privilege_type
from {{ trino_information_schema(relation.database) }}.table_privileges
where table_schema = {{ adapter.literal(relation.schema | lower) }}
  and table_name = {{ adapter.literal(relation.identifier | lower) }} and grantee <> current_user
{%- endmacro %}

{% macro trino__get_grant_sql(relation, privilege, grantees) -%}
grant {{ privilege }} on {{ relation.render() }} to {{ adapter.quote(grantees[0]) }}
{%- endmacro %}
