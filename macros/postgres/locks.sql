{# Two runs of one model take turns. The relation's lock covers each change to it. The claim on it starts before the model
   is rendered, so that what run_query reads is still true when the rows are written. #}

{# Held until the transaction ends, so it works through a connection pooler too. #}
{% macro postgres__drip_advisory_lock(name) -%}
select pg_advisory_xact_lock(hashtextextended({{ adapter.literal('drip ' ~ name) }}, 0));
{%- endmacro %}

{% macro postgres_lock_name(relation) %}{{ relation.schema | lower }}.{{ relation.identifier | lower }}{% endmacro %}

{% macro postgres__drip_lock_relation(relation) -%}
{{ postgres__drip_advisory_lock(postgres_lock_name(relation)) }}
{%- endmacro %}

{% macro postgres_commits_in_pre_hook() %}
  {% for hook in pre_hooks if not hook.get('transaction', true) or 'commit' in hook.get('sql') | lower %}
    {{ return(true) }}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}

{# A claim that must outlast a commit is held by a second connection. Another run may have made the relation while this
   one waited for it. #}
{% macro postgres__drip_claim_relation(relation) %}
  {% set claim = postgres__drip_advisory_lock('claim on ' ~ postgres_lock_name(relation)) %}
  {% set is_held_aside = postgres_commits_in_pre_hook() %}
  {% do adapter.hold('set local idle_in_transaction_session_timeout = 0; ' ~ claim) if is_held_aside %}
  {% call statement('claim', fetch_result=true) -%}
    {{ claim if not is_held_aside }}
    {{ postgres__drip_lock_relation(relation) }}
    select {{ postgres_relation_type() }} from pg_class where oid = {{ postgres_regclass(relation) }}
  {%- endcall %}
  {% for row in load_result('claim').table %}
    {% do adapter.cache_added(relation.incorporate(type=row[0])) %}
  {% else %}
    {% do adapter.cache_dropped(relation) %}
  {% endfor %}
{% endmacro %}
