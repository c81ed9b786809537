{# What several engines' own macros share. #}

{# Runs its own statements as each node starts: refuses configs that the engine cannot honour, and fits the session. #}
{% macro default__drip_start_node() %}{% endmacro %}
