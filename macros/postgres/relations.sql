{% macro postgres__create_table_as(temporary, relation, sql) -%}
{%- if not temporary and drip_has_contract() and relation != this and postgres_names_a_constraint() -%}
{{ postgres_free_index_names_sql(this) }};
{% endif -%}
{{ postgres_create_table_sql(temporary, relation, sql, kind='unlogged table' if config.get('unlogged') else 'table') }}
{%- endmacro %}

{% macro postgres_names_a_constraint() %}
  {{ return(model.get('constraints', []) | selectattr('name') | list | length > 0) }}
{% endmacro %}

{% macro postgres_create_table_sql(temporary, relation, sql, kind='table', layout='') -%}
{{ drip_sql_header() }}
{%- if temporary -%}
create temporary table {{ relation.include(database=false, schema=false).render() }} as (
{{ sql }}
)
{%- elif drip_has_contract() -%}
{%- do get_assert_columns_equivalent(sql) -%}
create {{ kind }} {{ relation.render() }} {{ get_table_columns_and_constraints() }}{{ layout }};

insert into {{ relation.render() }} (
{{ get_select_subquery(sql) }}
)
{%- else -%}
create {{ kind }} {{ relation.render() }}{{ layout }} as (
{{ sql }}
)
{%- endif %};
{%- endmacro %}

{% macro postgres_escape_comment(comment) %}{{ adapter.literal(comment) }}{% endmacro %}
{% macro postgres__copy_grants() %}{{ return(false) }}{% endmacro %}

{% macro postgres__get_show_grant_sql(relation) -%}
select case grantee when 0 then 'public' else pg_get_userbyid(grantee) end as grantee, privilege_type
from pg_class, aclexplode(relacl)
where pg_class.oid = {{ postgres_regclass(relation) }} and grantee <> relowner
{%- endmacro %}

{% macro postgres__adapter_parse_index(raw_index) %}
  {% if raw_index is none %}
    {{ return(none) }}
  {% elif raw_index is not mapping or raw_index.get('columns') is string or not raw_index.get('columns') %}
    {% do exceptions.raise_compiler_error("%r is no index; write {'columns': ['id'], 'unique': true, 'type': 'btree'}"
                                          % (raw_index,)) %}
  {% endif %}
  {{ return({'columns': raw_index['columns'], 'unique': raw_index.get('unique', false), 'type': raw_index.get('type')}) }}
{% endmacro %}

{% macro postgres__get_create_index_sql(relation, index_dict) -%}
{%- set index = adapter.parse_index(index_dict) -%}
create {{ 'unique ' if index.unique }}index on {{ relation.render() }} {{ 'using %s ' % index.type if index.type -}}
({{ index.columns | join(', ') }})
{%- endmacro %}

{# Index names are unique in a schema, and a contract or a hook may give the new table's the old one's. #}
{% macro postgres_free_index_names_sql(relation) -%}
  {%- set program -%}
declare
    renaming text;
begin
    for renaming in
        select format('alter index %s rename to drip_old_%s', indexrelid::regclass, indexrelid)
        from pg_index where indrelid = {{ postgres_regclass(relation) }} and indexrelid::regclass::text !~ 'drip_old_'
    loop
        execute renaming;
    end loop;
end
  {%- endset -%}
do {{ adapter.literal(program) }}
{%- endmacro %}

{% macro postgres__get_show_indexes_sql(relation) -%}
select relname as name, amname as method, indisunique as "unique",
    (select string_agg(pg_get_indexdef(indexrelid, place, true), ',' order by place)
     from generate_series(1, indnkeyatts) as place) as column_names
from pg_index
join pg_class on pg_class.oid = indexrelid
join pg_am on pg_am.oid = relam
where indrelid = {{ postgres_regclass(relation) }}
order by relname
{%- endmacro %}

{# A name too long to take the suffix ends in a hash of itself instead, so two that start alike stay apart. #}
{% macro postgres__make_relation_with_suffix(base_relation, suffix, dstring=false) %}
  {% set suffix = suffix ~ (modules.datetime.datetime.now().strftime('%H%M%S%f') if dstring else '') %}
  {% set name, room = base_relation.identifier, base_relation.relation_max_name_length() - suffix | length %}
  {% set stem = name if name | length <= room else name[:room - 8] ~ local_md5(name)[:8] %}
  {{ return(base_relation.replace_path(identifier=stem ~ suffix)) }}
{% endmacro %}

{% macro postgres__make_temp_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, true).replace_path(database=none, schema=none)) }}
{% endmacro %}

{% macro postgres__make_intermediate_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix)) }}
{% endmacro %}

{% macro postgres__make_backup_relation(base_relation, backup_relation_type, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{% endmacro %}
