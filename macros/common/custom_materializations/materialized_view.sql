{# The steps of a project's own materialized_view. #}

{% macro materialized_view_setup(backup_relation, intermediate_relation, pre_hooks) %}
    {% do materialized_view_teardown(load_relation(backup_relation), load_relation(intermediate_relation), pre_hooks) %}
{% endmacro %}

{% macro materialized_view_teardown(backup_relation, intermediate_relation, post_hooks) %}
    {% for leftover in [backup_relation, intermediate_relation] %}
        {% do drop_relation_if_exists(leftover) %}
    {% endfor %}
    {% do run_hooks(post_hooks, false) %}
{% endmacro %}

{# Empty when there is nothing to do. #}
{% macro materialized_view_get_build_sql(existing_relation, target_relation, backup_relation, intermediate_relation) %}
    {% if not existing_relation %}
        {{ return(get_create_materialized_view_as_sql(target_relation, sql)) }}
    {% elif not existing_relation.is_materialized_view or should_full_refresh() %}
        {{ return(get_replace_sql(existing_relation, target_relation, sql)) }}
    {% endif %}
    {% set changes = get_materialized_view_configuration_changes(existing_relation, config) %}
    {% set policy = config.get('on_configuration_change') %}
    {% if changes is none %}
        {{ return(refresh_materialized_view(target_relation)) }}
    {% elif policy == 'apply' %}
        {{ return(get_alter_materialized_view_as_sql(
            target_relation, changes, sql, existing_relation, backup_relation, intermediate_relation)) }}
    {% endif %}
    {% set report = exceptions.warn if policy == 'continue' else exceptions.raise_fail_fast_error %}
    {{ return(report("the settings of %s have changed, and on_configuration_change is '%s'" % (target_relation, policy))) }}
{% endmacro %}

{% macro materialized_view_execute_no_op(target_relation) %}
    {% do store_raw_result('main', 'skip %s' % target_relation, 'skip', -1) %}
{% endmacro %}

{% macro materialized_view_execute_build_sql(build_sql, existing_relation, target_relation, post_hooks) %}
    {% do run_hooks(pre_hooks) %}
    {% do drip_run_main_and_finish(build_sql, existing_relation, target_relation, post_hooks) %}
{% endmacro %}
