{% macro clickhouse__alter_relation_comment(relation, relation_comment) -%}
alter table {{ relation.render() }}{{ clickhouse_on_cluster() }} modify comment {{ adapter.literal(relation_comment) }}
{%- endmacro %}

{% macro clickhouse__alter_column_comment(relation, column_dict) -%}
{%- for name, column in column_dict.items() -%}
  {{ 'alter table ' ~ relation.render() ~ clickhouse_on_cluster() if loop.first else ',' }}
  comment column {{ adapter.quote(name) }} {{ adapter.literal(column.description or '') }}
{%- endfor -%}
{%- endmacro %}

{% macro clickhouse__get_show_grant_sql(relation) -%}
select coalesce(user_name, role_name) as grantee, lower(toString(access_type)) as privilege_type
from system.grants
where {{ clickhouse_is_named(relation, 'table') }} and not is_partial_revoke
{%- endmacro %}

{% macro clickhouse__get_grant_sql(relation, privilege, grantees) -%}
{{ default__get_grant_sql(relation, privilege, grantees) }}{{ clickhouse_on_cluster(true) }}
{%- endmacro %}

{% macro clickhouse__get_revoke_sql(relation, privilege, grantees) -%}
{{ default__get_revoke_sql(relation, privilege, grantees) }}{{ clickhouse_on_cluster(true) }}
{%- endmacro %}
