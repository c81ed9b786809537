{# A connection whose session has been altered serves no other node, so the tag needs no undoing. #}
{% macro set_query_tag() %}
  {{ return(adapter.dispatch('set_query_tag', 'dbt')()) }}
{% endmacro %}

{% macro snowflake__set_query_tag() %}
  {% do snowflake_tag_session(config.get('query_tag')) if config.get('query_tag') %}
  {{ return(target.query_tag) }}
{% endmacro %}

{% macro unset_query_tag(original_query_tag) %}
  {% do snowflake_tag_session(original_query_tag or '') if config.get('query_tag') %}
{% endmacro %}

{# A tag is only a label, so a build goes on without it. #}
{% macro snowflake_tag_session(tag) %}
  {% if adapter.attempt('alter session set query_tag = ' ~ adapter.literal(tag)) is none %}
    {% do exceptions.warn('Snowflake refused the query_tag of ' ~ model.name) %}
  {% endif %}
{% endmacro %}

{% macro snowflake__drip_start_node() %}
  {% do drip_refuse_iceberg() if config.get('materialized') != 'view' %}
  {% do set_query_tag() %}
  {% if config.get('snowflake_warehouse') %}
    {% do run_query('use warehouse ' ~ config.get('snowflake_warehouse')) %}
  {% endif %}
{% endmacro %}
