{# The engine's type for each kind of column that a seed can have. #}
{% macro default__drip_seed_type(kind, precision, scale, has_nulls=true) %}
  {% set names = {
    'decimal': 'decimal(' ~ precision ~ ',' ~ scale ~ ')',
    'float': 'float8',
    'timestamp': 'timestamp without time zone',
    'timestamptz': 'timestamp with time zone',
  } %}
  {{ return(names.get(kind, kind)) }}
{% endmacro %}

{% macro default__drip_create_seed_table(relation, definitions) -%}
create table {{ relation.render() }} (
  {{ definitions | join(',\n  ') }}
)
{%- endmacro %}

{# The default of `quote_columns`. #}
{% macro default__drip_quotes_seed_columns() %}{{ return(true) }}{% endmacro %}

{# How the engine's loader reads 01/02/2026 in a column that is declared to be a date. #}
{% macro default__drip_reads_day_first() %}{{ return(false) }}{% endmacro %}

{# Whether a text cell of only spaces keeps them. dbt makes it NULL, unless the engine reads the file itself. #}
{% macro default__drip_keeps_blank_cells() %}{{ return(false) }}{% endmacro %}

{% macro default__adapter_get_seed_file_path(model) %}
  {{ return(model.root_path ~ '/' ~ model.original_file_path) }}
{% endmacro %}
