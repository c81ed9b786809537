{# A Postgres view is bound to the very table that it was made on, and is dropped with it. So the old table is renamed,
   and the views that read it are pointed at the new one, which keeps all else about them. Those that cannot be, because
   they are materialized or a column's type changed, are dropped and made again with every view above them. #}

{# The views on `relation`, each after those that it reads; `deep` adds the views on those. #}
{% macro postgres_dependents_sql(relation, deep) -%}
with recursive dependents (id, depth) as (
    select cast({{ postgres_regclass(relation) }} as oid), 0
    union
    select ev_class, depth + 1
    from dependents
    join pg_depend on refclassid = 'pg_class'::regclass and refobjid = id and classid = 'pg_rewrite'::regclass
    join pg_rewrite on pg_rewrite.oid = objid
    where ev_class <> id and rulename = '_RETURN' and depth < {{ 1000 if deep else 1 }}
),

views as (
    select id, depth, nspname, relname, relkind, relowner, relacl, relispopulated, reloptions,
        format('%I.%I', nspname, relname) as name,
        case relkind when 'm' then 'materialized view' else 'view' end as kind
    from (select id, max(depth) as depth from dependents where depth > 0 group by id) as deepest
    join pg_class on pg_class.oid = id
    join pg_namespace on pg_namespace.oid = relnamespace
    where relpersistence <> 't'
)

select name, nspname, relname, kind,
    format('alter %s %s owner to %s', kind, name, relowner::regrole) as ownership,
    concat(kind, ' ', name, ' with (' || array_to_string(reloptions, ', ') || ')', ' as ', rtrim(pg_get_viewdef(id), ';')) as definition
    {%- if deep %},
    array_to_string(array(
        select format('refresh materialized view %s', name) where relkind = 'm' and relispopulated
        union all
        select pg_get_indexdef(indexrelid) from pg_index where indrelid = id
        union all
        select pg_get_triggerdef(oid) from pg_trigger where tgrelid = id
        union all
        select format('grant %s %s on %s to %s %s', privilege_type, columns, name,
                      case grantee when 0 then 'public' else grantee::regrole::text end,
                      case when is_grantable then 'with grant option' end)
        from (select '' as columns, relacl as acl
              union all
              select format('(%I)', attname), attacl from pg_attribute where attrelid = id) as lists, aclexplode(acl)
        union all
        select format('comment on %s is %L', coalesce('column ' || name || '.' || quote_ident(attname), kind || ' ' || name), description)
        from pg_description left join pg_attribute on attrelid = id and attnum = objsubid
        where classoid = 'pg_class'::regclass and objoid = id
    ), '; ') as trimmings
    {%- endif %}
from views
order by depth, name
{%- endmacro %}

{% macro postgres_readers_sql(relation) -%}
select distinct ev_class
from pg_depend join pg_rewrite on pg_rewrite.oid = objid and classid = 'pg_rewrite'::regclass
where refclassid = 'pg_class'::regclass and refobjid = {{ postgres_regclass(relation) }} and ev_class <> refobjid
{%- endmacro %}

{# Locks the relation and its views, and tells whether it has any. Two models under one view would deadlock over it, so
   they take turns. Whoever holds up a lock may be waiting for that turn, or for a view, so all is let go and tried again;
   only the last try waits. Naming a relation's owner again locks it alone, where LOCK would lock all that a view reads. #}
{% macro postgres_lock_dependents(relation) %}
  {% if not run_query(postgres_readers_sql(relation)) | length %}{{ return(false) }}{% endif %}
  {% set program -%}
declare
    usual_timeout text := current_setting('lock_timeout');
    locking text;
begin
    for tries_left in reverse 200..0 loop
        begin
            execute {{ adapter.literal(postgres__drip_advisory_lock('dependent views')) }};
            perform set_config('lock_timeout', case tries_left when 0 then usual_timeout else '300ms' end, true);
            for locking in
                select format('alter table %s owner to %s', oid::regclass, relowner::regrole)
                from pg_class
                where oid = any(array({{ postgres_readers_sql(relation) | indent(20) }}) || {{ postgres_regclass(relation) }}::oid)
                  and relpersistence <> 't' and pg_has_role(relowner, 'usage')
            loop
                execute locking;
            end loop;
            perform set_config('lock_timeout', usual_timeout, true);
            return;
        exception when lock_not_available then
            if tries_left = 0 then raise; end if;
            perform pg_sleep(random());
        end;
    end loop;
end
  {%- endset %}
  {% do run_query('do ' ~ adapter.literal(program)) %}
  {{ return(true) }}
{% endmacro %}

{# Runs `script`, and goes on as if it had not if it fails. #}
{% macro postgres_tolerantly(script) -%}
do {{ adapter.literal("begin execute %s; exception when others then raise notice '%%', sqlerrm; end" % adapter.literal(script)) }};
{%- endmacro %}

{# Whether `existing` has views on it, whether it is at either end of a foreign key, and whether a run that was killed
   left `old`. pg_constraint has no index on confrelid, but a key puts triggers on both of its tables. #}
{% macro postgres_ties_sql(existing, old) -%}
select exists ({{ postgres_readers_sql(existing) }}),
    exists (select from pg_trigger where tgrelid = {{ postgres_regclass(existing) }} and tgconstrrelid <> 0),
    {{ postgres_regclass(old) }} is not null
{%- endmacro %}

{% macro postgres__drip_before_replace(existing) %}
  {% set old = existing.incorporate(path={'identifier': 'drip_old_' ~ local_md5(existing.identifier)}) %}
  {% set has_views, has_foreign_keys, has_leftover = run_query(postgres_ties_sql(existing, old))[0] %}
  {% do run_query(default__drop_table(old)) if has_leftover %}
  {% if not has_views and not has_foreign_keys %}{{ return(none) }}{% endif %}
  {% do postgres_lock_dependents(existing) if has_views %}
  {% set views = run_query(postgres_dependents_sql(existing, false)) %}
  {% do run_query(get_rename_sql(existing, old.identifier)) %}
  {{ return({'old': old, 'views': views, 'has_foreign_keys': has_foreign_keys}) }}
{% endmacro %}

{% macro postgres__drip_after_replace(target, kept) %}
  {% if not kept %}{{ return('') }}{% endif %}
  {% set definitions = {} %}
  {% call statement('repoint_views', fetch_result=true) -%}
    {% for view in kept.views %}
      {%- do definitions.update({view['name']: view['definition']}) -%}
      {{ postgres_tolerantly('create or replace ' ~ view['definition']) if view['kind'] == 'view' }}
    {% endfor -%}
    {{ postgres_dependents_sql(kept.old, true) }}
  {%- endcall %}
  {% set stranded = load_result('repoint_views').table %}
  {% if kept.has_foreign_keys %}
    {% do run_query(postgres_drop_views_sql(stranded) ~ postgres_free_index_names_sql(kept.old)) %}
    {% do kept.update(dropped_after_commit=kept.old) %}
  {% else %}
    {% do run_query(default__get_drop_sql(kept.old)) %}
  {% endif %}
  {% do postgres_recreate_views(target, stranded, definitions) %}
  {{ return('') }}
{% endmacro %}

{% macro postgres_drop_views_sql(views) -%}
{% for view in views %}drop {{ view['kind'] }} if exists {{ view['name'] }} cascade;
{% endfor -%}
{%- endmacro %}

{# A view's query runs with its owner's rights, so one that cannot be given back to its owner is not made. #}
{% macro postgres_recreate_views(cause, views, definitions) %}
  {% for view in views %}
    {% set definition = definitions.get(view['name'], view['definition']) %}
    {% call statement('recreate_view', fetch_result=true) -%}
      {{ postgres_tolerantly('create %s%s; %s; %s' % (definition, ' with no data' if view['kind'] != 'view' else '',
                                                  view['ownership'], view['trimmings'] or '')) }}
      select to_regclass({{ adapter.literal(view['name']) }}) is null
    {%- endcall %}
    {% if load_result('recreate_view').table[0][0] %}
      {% do adapter.cache_dropped(api.Relation.create(cause.database, view['nspname'], view['relname'])) %}
      {% do log('%s %s could not be kept on the new %s, and is dropped; logs/dbt.log has its query and the reason'
                % (view['kind'], view['name'], cause.identifier), info=true) %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# Runs an ALTER TABLE that Postgres refuses while a view reads the column. #}
{% macro postgres_alter_under_views(relation, change) %}
  {% set views = run_query(postgres_dependents_sql(relation, true)) if postgres_lock_dependents(relation) else [] %}
  {% call statement('alter_table') -%}
    {{ postgres_drop_views_sql(views) -}}
    alter table {{ relation.render() }} {{ change }}
  {%- endcall %}
  {% do postgres_recreate_views(relation, views, {}) %}
{% endmacro %}
