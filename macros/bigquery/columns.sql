{# Schema change, at every depth of nested and repeated columns. #}

{# A cast takes no length or precision. #}
{% macro bigquery_unsized(type) %}{{ modules.re.sub('\\s*\\([\\d, ]+\\)', '', type) }}{% endmacro %}

{% macro bigquery__drip_cast(expression, type) %}cast({{ expression }} as {{ bigquery_unsized(type) }}){% endmacro %}

{# An array's item type, or none. #}
{% macro bigquery_item_type(type) %}{{ return(type[6:-1] if type.upper().startswith('ARRAY<') else none) }}{% endmacro %}

{% macro bigquery_members(type) %}{{ return(api.Column('it', bigquery_item_type(type) or type).fields) }}{% endmacro %}

{# A value as another type. CAST would pair a struct's members by position, and this pairs them by name. #}
{% macro bigquery_converted(value, old_type, new_type, depth=1) -%}
  {%- set old_item, new_item = bigquery_item_type(old_type), bigquery_item_type(new_type) -%}
  {%- set old_members = bigquery_members(old_type) -%}
  {%- if old_type == new_type -%}
    {{ value }}
  {%- elif old_item and new_item -%}
    {%- set item, place = 'drip_item_%d' % depth, 'drip_place_%d' % depth -%}
    array(select {{ bigquery_converted(item, old_item, new_item, depth + 1) }} from unnest({{ value }}) as {{ item }} with offset as {{ place }} order by {{ place }})
  {%- elif old_members and not old_item and new_type.upper().startswith('STRUCT<') -%}
    if({{ value }} is null, null, struct(
    {%- for member in bigquery_members(new_type) -%}
      {%- set old, name = drip_column_named(member.name, old_members), adapter.quote(member.name) -%}
      {{ bigquery_converted(value ~ '.' ~ name, old.sql_type, member.sql_type, depth) if old else drip_cast('null', member.sql_type) }} as {{ name }}
      {{- ', ' if not loop.last }}
    {%- endfor -%}
    ))
  {%- else -%}
    {{ drip_cast(value, new_type) }}
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__drip_round_trip(expression, own_type, other_type) -%}
  {{ bigquery_converted(bigquery_converted(expression, own_type, other_type), other_type, own_type) }}
{%- endmacro %}

{% macro bigquery__drip_conformed_rows_sql(rows, columns, sources) -%}
select
  {%- for column in columns %}
    {%- set source = sources[loop.index0] %}
    {{ bigquery_converted(adapter.quote(source.name), source.sql_type, column.sql_type) if source else drip_cast('null', column.sql_type) }} as {{ adapter.quote(column.name) }}
    {{- ',' if not loop.last }}
  {%- endfor %}
from {{ bigquery_readable(rows) }}
{%- endmacro %}

{# A column as the REST API describes it. #}
{% macro bigquery_field(name, type) %}
  {% set item, members = bigquery_item_type(type), [] %}
  {% for member in bigquery_members(type) %}{% do members.append(bigquery_field(member.name, member.sql_type)) %}{% endfor %}
  {% set field = {'name': name, 'mode': 'REPEATED' if item else 'NULLABLE'} %}
  {{ return(dict(field, type='RECORD', fields=members) if members else dict(field, type=bigquery_unsized(item or type))) }}
{% endmacro %}

{# Adds to the REST description `field` the members that `new_type` has and `old_type` lacks. Gives false when the two types
   differ in any other way. #}
{% macro bigquery_add_members(field, old_type, new_type) %}
  {% set old_members, new_members = bigquery_members(old_type), bigquery_members(new_type) %}
  {% if not old_members or old_type[:6] != new_type[:6] or new_members | length < old_members | length %}
    {{ return(old_type == new_type) }}
  {% endif %}
  {% for member in new_members %}
    {% set old = old_members[loop.index0] %}
    {% if not old %}
      {% do field['fields'].append(bigquery_field(member.name, member.sql_type)) %}
    {% elif old.name != member.name or not bigquery_add_members(field['fields'][loop.index0], old.sql_type, member.sql_type) %}
      {{ return(false) }}
    {% endif %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}

{% macro bigquery_stored_type(relation, column_name) %}
  {{ return(drip_column_named(column_name, adapter.get_columns_in_relation(relation)).sql_type) }}
{% endmacro %}

{# Makes the changes that touch only the schema, and so are free: new members and wider numbers. Gives whether it did. #}
{% macro bigquery_retype_in_place(relation, column_name, old_type, new_type) %}
  {% if modules.re.fullmatch('(?i)(INT64|NUMERIC|BIGNUMERIC) (NUMERIC|BIGNUMERIC|FLOAT64)', bigquery_unsized(old_type ~ ' ' ~ new_type)) %}
    {{ return(adapter.attempt('alter table %s alter column %s set data type %s'
                              % (relation.render(), adapter.quote(column_name), new_type)) is not none) }}
  {% endif %}
  {% set schema = bigquery_table(relation).schema %}
  {% if bigquery_add_members(drip_column_named(column_name, schema.fields), old_type, new_type) %}
    {% do bigquery_patch(relation, {'schema': schema}) %}
  {% endif %}
  {{ return(bigquery_stored_type(relation, column_name) == new_type) }}
{% endmacro %}

{% macro bigquery__alter_column_type(relation, column_name, new_column_type) %}
  {% set name, old_type = adapter.quote(column_name), bigquery_stored_type(relation, column_name) %}
  {% if not bigquery_retype_in_place(relation, column_name, old_type, new_column_type) %}
    {% do bigquery_rewrite_column(relation, name, bigquery_converted(name, old_type, new_column_type)) %}
  {% endif %}
{% endmacro %}

{% macro bigquery__drip_retype_empty_column(relation, column_name, new_column_type) %}
  {% do bigquery_rewrite_column(relation, adapter.quote(column_name), drip_cast('null', new_column_type)) %}
{% endmacro %}

{% macro bigquery_rewrite_column(relation, name, value) %}
  {% call statement('rewrite_column') -%}
create or replace table {{ relation.render() }}{{ bigquery_layout(relation, adapter.get_table_options(config, model, false)) }}
as select * replace ({{ value }} as {{ name }}) from {{ bigquery_readable(relation) }}
  {%- endcall %}
{% endmacro %}

{# BigQuery allows a table five changes in ten seconds, so columns are added together, and dropped together. #}
{% macro bigquery__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% if add_columns %}
    {% call statement('add_columns') -%}
      alter table {{ relation.render() }}
      {%- for column in add_columns %} add column {{ adapter.quote(column.name) }} {{ column.data_type }}{{ ',' if not loop.last }}{% endfor %}
    {%- endcall %}
  {% endif %}
  {% if remove_columns %}
    {% call statement('drop_columns') -%}
      alter table {{ relation.render() }}
      {%- for column in remove_columns %} drop column {{ adapter.quote(column.name) }}{{ ',' if not loop.last }}{% endfor %}
    {%- endcall %}
  {% endif %}
{% endmacro %}
