{# A ClickHouse materialized view is a trigger: it runs its query on each insert into its source, and adds the result to
   a table. The model's relation is that table, and NAME_mv feeds it. #}
{% materialization materialized_view, adapter='clickhouse' %}
  {% set table, existing = this.incorporate(type='table'), load_cached_relation(this) %}
  {% if existing and existing.is_table and not should_full_refresh() %}
    {% call drip_between_hooks(table) %}{% do clickhouse_attach_feeds(table, sql) %}{% endcall %}
  {% else %}
    {% do materialization_table_default() %}
    {% do truncate_relation(table) if not config.get('catchup', true) %}
    {% do clickhouse_attach_feeds(table, sql) %}
  {% endif %}
  {{ return({'relations': [table]}) }}
{% endmaterialization %}

{% macro clickhouse_attach_feeds(table, sql) %}
  {% set feeds, stored = clickhouse_feeds(sql), clickhouse_feeds_into(table) %}
  {% call statement('main') %}
    {%- for name in stored if name not in feeds %}
{{ get_drop_sql(table.replace_path(identifier=name)) }};
    {%- endfor %}
    {%- for name, query in feeds.items() %}
{{ clickhouse_feed_sql(table.replace_path(identifier=name), table, query, name in stored) }}
;
    {%- endfor %}
  {% endcall %}
{% endmacro %}

{# Each view's name and query. A model marks several, between the comments --NAME:begin and --NAME:end. #}
{% macro clickhouse_feeds(sql) %}
  {% set feeds = {} %}
  {% for name, query in modules.re.findall('(?s)--\\s?(\\w+):begin(.*?)--\\s?\\1:end', sql) or [('mv', sql)] %}
    {% do feeds.update({this.identifier ~ '_' ~ name: query}) %}
  {% endfor %}
  {{ return(feeds) }}
{% endmacro %}

{# The views that are named after the table and write to it. #}
{% macro clickhouse_feeds_into(table) %}
  {% set query -%}
    select name from system.tables
    where database = {{ adapter.literal(table.schema) }} and engine = 'MaterializedView'
      and startsWith(name, {{ adapter.literal(table.identifier ~ '_') }})
      and position(replaceAll(create_table_query, '`', ''), {{ adapter.literal(' TO %s.%s ' % (table.schema, table.identifier)) }})
  {%- endset %}
  {{ return(run_query(query).columns[0].values()) }}
{% endmacro %}

{# Changing the query of a view that exists misses no insert, as dropping it would. #}
{% macro clickhouse_feed_sql(view, table, query, exists) -%}
  {%- set refresh = config.get('refreshable') -%}
  {%- if exists and not refresh -%}
alter table {{ view.render() }}{{ clickhouse_on_cluster() }} modify query
  {%- else -%}
{{ get_drop_sql(view) ~ ';\n' if exists }}create materialized view {{ view.render() }}{{ clickhouse_on_cluster() }}
    {%- if refresh %}
refresh {{ refresh.interval }}
      {{- ' randomize for ' ~ refresh.randomize if refresh.get('randomize') }}
      {{- ' depends on ' ~ drip_as_list(refresh.depends_on) | join(', ') if refresh.get('depends_on') }}
      {{- ' append' if refresh.get('append') }}
    {%- endif %}
to {{ table.render() }}{{ ' empty' if refresh }} as
  {%- endif %}
{{ query }}
{%- endmacro %}
