{# DuckDB cannot alter a table whose rows the transaction has already changed, as a pre-hook may have, nor drop or retype
   a column of one that has an index. A table made in the same transaction has neither limit. Indexes on a dropped column
   stay gone. #}
{% macro duckdb__drip_before_alter(relation, dropped_columns) %}
  {% set indexes = drip_duckdb_catalog('duckdb_indexes', 'sql, cast(expressions as varchar)', relation) %}
  {% if (indexes | length or pre_hooks) and not adapter.is_ducklake(relation) %}
    {% do drip_duckdb_remake(relation, drip_duckdb_definition(relation)) %}
  {% endif %}
  {% set kept = [] %}
  {% for definition, expressions in indexes %}
    {% set indexed = modules.re.findall('\\w+', expressions | lower) %}
    {% set definition = drip_duckdb_index_on(relation, definition) %}
    {% do kept.append(definition) if not dropped_columns | map(attribute='name') | map('lower') | select('in', indexed) | list %}
  {% endfor %}
  {{ return(kept | join('\n')) }}
{% endmacro %}

{# An index's own CREATE statement leaves out the database of its table. #}
{% macro drip_duckdb_index_on(relation, definition) %}
  {% set name = '(?:"[^"]*"|[^\\s("])+' %}
  {% set found = modules.re.match('CREATE (?:UNIQUE )?INDEX %s ON (%s)' % (name, name), definition) %}
  {{ return(definition[:found.start(1)] ~ relation.render() ~ definition[found.end(1):] if found else definition) }}
{% endmacro %}

{# ALTER refuses a column that a key or a check names. This returns false for any other, and leaves it alone. #}
{% macro drip_duckdb_retype_constrained(relation, column_name, new_type) %}
  {% set constraints = drip_duckdb_catalog('duckdb_constraints', 'constraint_type, unnest(constraint_column_names)', relation) %}
  {% for kind, name in constraints if name == column_name and kind != 'NOT NULL' %}
    {% set old_type = (adapter.get_columns_in_relation(relation) | selectattr('name', 'eq', name) | first).sql_type %}
    {% set entry = '(?:^\\(|, )(?:%s|%s) (%s)' % (modules.re.escape(name), modules.re.escape(adapter.quote(name)), modules.re.escape(old_type)) %}
    {% set definition = drip_duckdb_definition(relation) %}
    {% set found = modules.re.search(entry, definition) %}
    {% if found %}
      {% do drip_duckdb_remake(relation, definition[:found.start(1)] ~ new_type ~ definition[found.end(1):]) %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}

{% macro drip_duckdb_catalog(listing, fields, relation) %}
  {{ return(run_query('select %s from %s() where (lower(database_name), lower(schema_name), lower(table_name)) = (lower(%s), lower(%s), lower(%s))'
       % (fields, listing, adapter.literal(relation.database), adapter.literal(relation.schema), adapter.literal(relation.identifier)))) }}
{% endmacro %}

{# The bracketed columns and constraints of the table's CREATE statement. #}
{% macro drip_duckdb_definition(relation) %}
  {{ return(modules.re.sub('^(?:"[^"]*"|[^("])*', '', drip_duckdb_catalog('duckdb_tables', 'sql', relation)[0][0], 1).rstrip(';')) }}
{% endmacro %}

{% macro drip_duckdb_remake(relation, definition) %}
  {% call statement('remake_table', auto_begin=true) -%}
    create or replace temporary table drip_old_rows as from {{ relation.render() }};
    create or replace table {{ relation.render() }} {{ definition }};
    insert into {{ relation.render() }} from temp.drip_old_rows;
    drop table temp.drip_old_rows
  {%- endcall %}
{% endmacro %}

{# DuckLake can only make an integer wider in place. Any other change of type rewrites the table. #}
{% macro drip_ducklake_retype(relation, column_name, new_type) %}
  {% set stored = adapter.get_columns_in_relation(relation) | selectattr('name', 'eq', column_name) | first %}
  {% if not stored or (stored.is_integer() and new_type | upper in ['SMALLINT', 'INTEGER', 'BIGINT']) %}
    {{ return(false) }}
  {% endif %}
  {% set name = adapter.quote(column_name) %}
  {% call statement('alter_column_type') -%}
    {{ duckdb__create_table_as(false, relation, 'select * replace (%s as %s) from %s' % (drip_cast(name, new_type), name, relation.render())) }}
  {%- endcall %}
  {{ return(true) }}
{% endmacro %}

{# Without USING, DuckDB 1.5.1 cannot log a change to a list of enums. #}
{% macro duckdb__alter_column_type(relation, column_name, new_column_type) %}
  {% set is_lake = adapter.is_ducklake(relation) %}
  {% set by_rewriting = drip_ducklake_retype if is_lake else drip_duckdb_retype_constrained %}
  {% if not by_rewriting(relation, column_name, new_column_type) %}
    {% set needs_using = not is_lake and 'ENUM(' in new_column_type %}
    {% do default__alter_column_type(relation, column_name,
                                     new_column_type ~ (' using ' ~ adapter.quote(column_name) if needs_using else '')) %}
  {% endif %}
{% endmacro %}
