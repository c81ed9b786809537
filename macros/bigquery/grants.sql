{% macro bigquery__get_show_grant_sql(relation) -%}
select privilege_type, grantee
from {{ adapter.quote(relation.database) }}.{{ adapter.quote('region-' ~ bigquery_table(relation).location | lower) }}.INFORMATION_SCHEMA.OBJECT_PRIVILEGES
where object_schema = {{ adapter.literal(relation.schema) }} and object_name = {{ adapter.literal(relation.identifier) }}
  and split(grantee, ':')[safe_offset(1)] is distinct from session_user()
{%- endmacro %}

{% macro bigquery_access_sql(verb, relation, privilege, preposition, grantees) -%}
{{ verb }} {{ adapter.quote(privilege) }} on {{ 'table' if relation.is_table else 'view' }} {{ relation.render() }} {{ preposition }} {{ drip_literals(grantees) }}
{%- endmacro %}

{% macro bigquery__get_grant_sql(relation, privilege, grantees) -%}
{{ bigquery_access_sql('grant', relation, privilege, 'to', grantees) }}
{%- endmacro %}

{% macro bigquery__get_revoke_sql(relation, privilege, grantees) -%}
{{ bigquery_access_sql('revoke', relation, privilege, 'from', grantees) }}
{%- endmacro %}

{% macro bigquery__apply_grants(relation, grant_config, should_revoke=true) %}
  {% do default__apply_grants(relation, grant_config, should_revoke) %}
  {% for dataset in config.get('grant_access_to') or [] if not relation.is_table %}
    {% do adapter.grant_access_to(relation, 'view', none, dataset) %}
  {% endfor %}
{% endmacro %}

{% macro grant_access_to(entity, entity_type, role, grant_target_dict) %}
  {% do adapter.grant_access_to(entity, entity_type, role, grant_target_dict) %}
  {{ return('') }}
{% endmacro %}

{# The dataset's list of readers is replaced whole, so this starts over when another model changes it meanwhile. #}
{% macro bigquery__adapter_grant_access_to(entity, entity_type, role, grant_target_dict) %}
  {% if not execute %}{{ return(none) }}{% endif %}
  {% set name = bigquery_name(api.Relation.create(grant_target_dict.get('project'), grant_target_dict.get('dataset'))) %}
  {% set view = {'projectId': entity.database, 'datasetId': entity.schema, 'tableId': entity.identifier} if entity_type == 'view' %}
  {% set entry = dict({entity_type: view or entity}, **({'role': role} if role else {})) %}
  {% for _ in range(target.threads + 3) %}
    {% set found = run_query('show dataset ' ~ name) %}
    {% do exceptions.raise_compiler_error('grant_access_to names the dataset %s, which does not exist' % name) if not found %}
    {% set dataset = fromjson(found[0][0]) %}
    {% set access = dataset.get('access', []) %}
    {% set patch = 'patch dataset %s %s' % (name, tojson({'etag': dataset.get('etag'), 'access': access + [entry]})) %}
    {% if entry in access or (run_query(patch) if loop.last else adapter.attempt(patch, 'Precondition')) is not none %}
      {{ return(none) }}
    {% endif %}
  {% endfor %}
{% endmacro %}
