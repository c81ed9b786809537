{% macro databricks__drip_start_node() %}
  {% set advice = 'remove it, and ALTER the table in a post-hook' %}
  {% do drip_refuse_iceberg() if config.get('materialized') != 'view' %}
  {% do drip_refuse_configs(['row_filter'], advice) %}
  {% for column in (model.columns or {}).values() if column.get('column_mask') %}
    {% do exceptions.raise_compiler_error('drip cannot honour the column_mask of %s; %s' % (column.name, advice)) %}
  {% endfor %}
  {% do drip_warn_of_configs(['zorder', 'databricks_compute', 'query_tags', 'persist_constraints']) %}
{% endmacro %}

{# Tags can decide who may read, so they are set with the grants. #}
{% macro databricks__apply_grants(relation, grant_config, should_revoke=true) %}
  {% set alter = 'alter %s %s' % (drip_kind(relation), relation.render()) %}
  {% do run_query(alter ~ spark_pairs('set tags', config.get('databricks_tags'))) if config.get('databricks_tags') %}
  {% for column in (model.columns or {}).values() if column.get('databricks_tags') %}
    {% do run_query('alter table %s alter column %s%s'
                    % (relation.render(), adapter.quote(column.name), spark_pairs('set tags', column.databricks_tags))) %}
  {% endfor %}
  {% do default__apply_grants(relation, grant_config, should_revoke) %}
{% endmacro %}

{% macro databricks__generate_database_name(custom_database_name=none, node=none) %}
  {{ return(default__generate_database_name(custom_database_name or (node and node.config.get('catalog')) or none, node)) }}
{% endmacro %}

{% macro databricks__drip_file_format() %}{{ return(spark__drip_file_format() or 'delta') }}{% endmacro %}

{% macro databricks__drip_constraint_support() %}
  {{ return(dict(spark__drip_constraint_support(), primary_key='not_enforced', foreign_key='not_enforced')) }}
{% endmacro %}
