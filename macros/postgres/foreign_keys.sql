{# Dropping a table locks the tables at the other end of its foreign keys. Two builds that had read one of those would
   deadlock, so such a table is only renamed in its build's transaction, and is dropped after the commit. #}

{# Those drops take turns, since a parent and its child lock each other in opposite orders. #}
{% macro postgres__get_drop_sql(relation) -%}
{{ postgres__drip_advisory_lock('foreign keys') if relation.is_table and relation.identifier.startswith('drip_old_') }}
{{- default__get_drop_sql(relation) }}
{%- endmacro %}

{# A hook may give the new table's indexes the old ones' names. #}
{% macro postgres_free_index_names_sql(relation) -%}
  {%- set program -%}
declare
    renaming text;
begin
    for renaming in
        select format('alter index %s rename to drip_old_%s', indexrelid::regclass, indexrelid)
        from pg_index where indrelid = {{ postgres_regclass(relation) }}
    loop
        execute renaming;
    end loop;
end
  {%- endset -%}
do {{ adapter.literal(program) }}
{%- endmacro %}
