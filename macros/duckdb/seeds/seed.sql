{% macro duckdb__drip_create_seed_table(relation, definitions) -%}
create or replace table {{ relation.render() }} (
  {{ definitions | join(',\n  ') }}
)
{%- endmacro %}

{% macro duckdb__drip_reads_day_first() %}{{ return(true) }}{% endmacro %}

{% macro duckdb__drip_keeps_blank_cells() %}{{ return(true) }}{% endmacro %}
