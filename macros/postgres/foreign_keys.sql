{# Dropping a table locks the tables at the other end of its foreign keys. Two builds that had read one of those would
   deadlock, so such a table is only renamed in its build's transaction, and is dropped after the commit. #}

{# Those drops take turns, since a parent and its child lock each other in opposite orders. #}
{% macro postgres__get_drop_sql(relation) -%}
{{ postgres__drip_advisory_lock('foreign keys') if relation.is_table and relation.identifier.startswith('drip_old_') }}
{{- default__get_drop_sql(relation) }}
{%- endmacro %}
