{# A strategy is a macro snapshot_NAME_strategy that returns dbt's dict: unique_key, updated_at, row_changed, scd_id and
   hard_deletes, as SQL over the two aliases that it is given. #}

{% macro strategy_dispatch(name) %}
  {% set package, _, own_name = name.rpartition('.') %}
  {% set home = context.get(package, {}) if package else context %}
  {% set macro_name = 'snapshot_%s_strategy' % own_name %}
  {% if macro_name not in home %}
    {% do exceptions.raise_compiler_error(
      "The snapshot strategy '%s' is not timestamp or check, and there is no macro %s" % (name, macro_name)) %}
  {% endif %}
  {{ return(home[macro_name]) }}
{% endmacro %}

{% macro default__drip_snapshot_strategy(target_exists) %}
  {{ return(strategy_dispatch(config.get('strategy'))(model, 'snapshotted_data', 'source_data', model.config, target_exists)) }}
{% endmacro %}

{% macro get_snapshot_table_column_names() %}
  {% set names = ['dbt_valid_to', 'dbt_valid_from', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
  {{ return(dict(zip(names, names))) }}
{% endmacro %}

{# The bookkeeping columns, under the snapshot's own names for them. #}
{% macro drip_snapshot_columns() %}
  {% set names = get_snapshot_table_column_names() %}
  {% for role, name in (config.get('snapshot_meta_column_names') or {}).items() if name %}
    {% do names.update({role: name}) %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}

{% macro default__adapter_get_hard_deletes_behavior(config) %}
  {% if config.get('invalidate_hard_deletes') and config.get('hard_deletes') %}
    {% do exceptions.raise_compiler_error('invalidate_hard_deletes is the older spelling of hard_deletes; set only one') %}
  {% endif %}
  {% set behavior = config.get('hard_deletes') or ('invalidate' if config.get('invalidate_hard_deletes') else 'ignore') %}
  {% if behavior not in ['ignore', 'invalidate', 'new_record'] %}
    {% do exceptions.raise_compiler_error("hard_deletes is '%s'; use ignore, invalidate or new_record" % behavior) %}
  {% endif %}
  {{ return(behavior) }}
{% endmacro %}

{% macro drip_snapshot_terms(updated_at, row_changed) %}
  {% set key, hard_deletes = config.get('unique_key'), adapter.get_hard_deletes_behavior(config) %}
  {{ return({'unique_key': key, 'updated_at': updated_at, 'row_changed': row_changed,
             'scd_id': snapshot_hash_arguments(drip_as_list(key) + [updated_at]) | trim,
             'hard_deletes': hard_deletes, 'invalidate_hard_deletes': hard_deletes == 'invalidate'}) }}
{% endmacro %}

{# A version may start later than its updated_at, when its row had been deleted, so it is dbt_updated_at that counts,
   unless the source has a column of that name. #}
{% macro snapshot_timestamp_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set meta, selected = drip_snapshot_columns(), drip_source_columns or [] %}
  {% set is_shadowed = drip_column_named(meta.dbt_updated_at, selected) %}
  {% set old = snapshotted_rel ~ '.' ~ (meta.dbt_valid_from if is_shadowed else meta.dbt_updated_at) %}
  {% set new = drip_qualified(config.get('updated_at'), current_rel, selected) %}
  {{ return(drip_snapshot_terms(config.get('updated_at'),
                                '(%s < %s or (%s is null and %s is not null))' % (old, new, old, new))) }}
{% endmacro %}

{% macro snapshot_check_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set differences = [] %}
  {% if target_exists %}
    {% set stored = adapter.get_columns_in_relation(this) | map(attribute='name') | map('lower') | list %}
    {% set selected = drip_source_columns or adapter.describe_query(sql) %}
    {% set checked = drip_checked_columns(config.get('check_cols'), selected) %}
    {% set selected_names = selected | map(attribute='name') | map('lower') | list %}
    {% for column in checked %}
      {% set is_column = column.name | lower in selected_names %}
      {% set value = adapter.quote(column.name) if is_column else drip_key_parts(config.get('check_cols'))[loop.index0] %}
      {% set read = [column] if is_column else selected %}
      {% do differences.append(get_true_sql() if is_column and column.name | lower not in stored else 'not (%s)'
           % drip_same(drip_qualified(value, snapshotted_rel, read), drip_qualified(value, current_rel, read))) %}
    {% endfor %}
  {% endif %}
  {{ return(drip_snapshot_terms(config.get('updated_at') or snapshot_get_time() | trim,
                                '(' ~ (differences or ['1 = 0']) | join('\n        or ') ~ ')')) }}
{% endmacro %}

{% macro drip_checked_columns(check_cols, selected) %}
  {% if check_cols == 'all' %}
    {{ return(selected) }}
  {% elif check_cols is string or not check_cols %}
    {% do exceptions.raise_compiler_error("check_cols is %r; give 'all' or a list of columns" % (check_cols,)) %}
  {% endif %}
  {% set names = drip_key_parts(check_cols) | unique | join(', ') %}
  {{ return(adapter.describe_query('select %s from (\n%s\n) as drip_source' % (names, sql))) }}
{% endmacro %}

{% macro snapshot_check_all_get_existing_columns(node, target_exists, check_cols_config) %}
  {% set stored = adapter.get_columns_in_relation(this) | map(attribute='name') | list if target_exists else [] %}
  {% set checked = drip_checked_columns(check_cols_config, adapter.describe_query(sql))
                   | map(attribute='name') | list if target_exists else [] %}
  {% set quoted = [] %}
  {% for name in checked if name in stored %}{% do quoted.append(adapter.quote(name)) %}{% endfor %}
  {{ return((quoted | length < checked | length, quoted)) }}
{% endmacro %}

{# A row that has left the source may have a NULL in any part of its key. #}
{% macro drip_snapshot_key_conditions(keys, columns) %}
  {% set conditions = [] %}
  {% for key in keys %}
    {% do conditions.append(drip_same(drip_qualified(key, 'DBT_INTERNAL_SOURCE', columns),
                                      drip_qualified(key, 'DBT_INTERNAL_DEST', columns))) %}
  {% endfor %}
  {{ return(conditions) }}
{% endmacro %}

{% macro snapshot_hash_arguments(args) -%}
  {{ adapter.dispatch('snapshot_hash_arguments', 'dbt')(args) }}
{%- endmacro %}

{% macro default__snapshot_hash_arguments(args) -%}
  {%- set texts = [] -%}
  {%- for value in args %}{% do texts.append("coalesce(%s, '')" % drip_cast(value, dbt.type_string())) %}{% endfor -%}
  md5({{ texts | join(" || '|' || ") }})
{%- endmacro %}

{% macro snapshot_get_time() -%}
  {{ adapter.dispatch('snapshot_get_time', 'dbt')() }}
{%- endmacro %}

{% macro default__snapshot_get_time() -%}
  {{ current_timestamp() }}
{%- endmacro %}

{# The time of a deletion, as text where the source's own times are. #}
{% macro drip_snapshot_now(strategy, columns) %}
  {% set now = snapshot_get_time() | trim %}
  {% set column = drip_column_named(strategy.updated_at, columns) %}
  {{ return(drip_cast(now, dbt.type_string()) if column and column.is_string() else now) }}
{% endmacro %}

{% macro snapshot_string_as_time(timestamp) -%}
  {{ adapter.dispatch('snapshot_string_as_time', 'dbt')(timestamp) }}
{%- endmacro %}

{% macro default__snapshot_string_as_time(timestamp) -%}
  {{ drip_cast("'" ~ timestamp ~ "'", dbt.type_timestamp()) }}
{%- endmacro %}

{% macro get_true_sql() -%}
  {{ adapter.dispatch('get_true_sql', 'dbt')() }}
{%- endmacro %}

{% macro default__get_true_sql() -%}
  true
{%- endmacro %}
