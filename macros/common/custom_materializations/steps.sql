{# Steps that a project's own materializations call. The built-in ones do not: see context/bypassed.c. #}

{% macro get_merge_unique_key_match(source_unique_key, target_unique_key) %}
    {{ return(adapter.dispatch('get_merge_unique_key_match', 'dbt')(source_unique_key, target_unique_key)) }}
{% endmacro %}

{% macro normalize_incremental_predicates(incremental_predicates) %}
    {{ return(normalize_string_or_list(incremental_predicates, 'incremental_predicates')) }}
{% endmacro %}

{% macro default__get_merge_unique_key_match(source_unique_key, target_unique_key) -%}
    {{ dbt.equals(source_unique_key, target_unique_key) }}
{%- endmacro %}

{% macro normalize_string_or_list(raw, field_name) %}
    {% set items = [] if raw is none else raw | list if raw is sequence and raw is not string and raw is not mapping else [raw] %}
    {% if items | reject('string') | list %}
        {% do exceptions.raise_compiler_error('%s is %r; give a string or a list of strings' % (field_name, raw)) %}
    {% endif %}
    {{ return(items) }}
{% endmacro %}

{% macro drip_run_main_and_finish(build_sql, existing_relation, target_relation, closing_hooks) %}
    {% call statement('main') %}{{ build_sql }}{% endcall %}
    {% do apply_grants(target_relation, config.get('grants'), should_revoke(existing_relation)) %}
    {% do persist_docs(target_relation, model) %}
    {% do run_hooks(closing_hooks) %}
    {% do adapter.commit() %}
{% endmacro %}

{% macro function_execute_build_sql(build_sql, existing_relation, target_relation) %}
    {{ return(adapter.dispatch('function_execute_build_sql', 'dbt')(build_sql, existing_relation, target_relation)) }}
{% endmacro %}

{% macro unsupported_volatility_warning(volatility) %}
    {{ return(adapter.dispatch('unsupported_volatility_warning', 'dbt')(volatility)) }}
{% endmacro %}

{% macro default__function_execute_build_sql(build_sql, existing_relation, target_relation) %}
    {% do drip_run_main_and_finish(build_sql, existing_relation, target_relation, []) %}
{% endmacro %}

{% macro default__unsupported_volatility_warning(volatility) %}
    {% do exceptions.warn("%s has no functions that are '%s', so %s gets its default" % (adapter.type(), volatility, model.name)) %}
{% endmacro %}

{% macro default__snapshot_check_column_exists(column_name, existing_columns) %}
    {{ return(column_name | lower in existing_columns | map('lower')) }}
{% endmacro %}

{% macro validate_fixture_rows(rows, row_number) %}
    {{ return(adapter.dispatch('validate_fixture_rows', 'dbt')(rows, row_number)) }}
{% endmacro %}

{% macro default__validate_fixture_rows(rows, row_number) %}{% endmacro %}
