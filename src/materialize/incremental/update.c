#include "materialize/incremental/update.h"
#include "base/log.h"
#include "engine/sql_scan.h"
#include "materialize/incremental/query.h"

/* Nothing tells which rows a project's own SQL would delete. A batch gets here only when all of it was read. */
static bool may_delete_unread_rows(const Update *update, Str sql) {
    const SqlSyntax *syntax = update->build->dialect->syntax;
    return !update->plan->is_stock && update->plan->strategy != STRATEGY_MICROBATCH &&
           reads_part(update->build->context) &&
           (sql_mentions(sql, S("delete"), syntax) || sql_mentions(sql, S("truncate"), syntax) ||
            sql_mentions(sql, S("overwrite"), syntax));
}

bool update_apply(Update *update, Relation *rows, Strs keys, Strs predicates, Reply *reply) {
    Build *build = update->build;
    const Plan *plan = update->plan;
    Dict *given = dict_new(build->arena);
    dict_set(given, "target_relation", value_relation(build->target));
    dict_set(given, "temp_relation", value_relation(rows));
    dict_set(given, "unique_key", plan->is_stock && keys.len ? value_of_strs(build->arena, keys) : plan->unique_key);
    dict_set(given, "dest_columns", value_of_columns(build->arena, update->schema.written));
    dict_set(given, "incremental_predicates", predicates.len ? value_of_strs(build->arena, predicates) : NONE);
    Value sql;
    TRY(macro_invoke(build->context, plan->macro, ARGS(value_dict(given)), &sql));
    Str text = str_trim(value_text(build->arena, sql));
    if (may_delete_unread_rows(update, text)) {
        build_notice(build, "read only part of its input, and its own strategy deletes rows, so it writes none");
        return true;
    }
    TRY(session_begin(build->context->session, build->err));
    return build_change(build, text, reply);
}

static int64_t not_below_zero(int64_t number) { return number > 0 ? number : 0; }

bool update_apply_unforeseen(Update *update) {
    Build *build = update->build;
    Value target = value_relation(build->target), all = no_items(build->arena);
    int64_t before, after;
    Reply reply = {0};
    TRY(count_rows(build, target, all, &before));
    TRY(update_apply(update, update->rows, update->survey.keys, update->plan->predicates, &reply));
    TRY(count_rows(build, target, all, &after));
    RowCounts *counts = &update->counts;
    counts->inserted += not_below_zero(after - before);
    counts->deleted += not_below_zero(before - after);
    counts->updated += not_below_zero(reply.rows_affected - counts->inserted - counts->deleted);
    counts->unchanged += not_below_zero(update->survey.rows - counts->inserted - counts->updated);
    return true;
}

bool update_spare_stored_groups(Update *update) {
    Build *build = update->build;
    Strs keys = update->survey.keys;
    Str is_stored = S("1 = 1");
    if (keys.len)
        TRY(macro_text(build->context, "drip_key_is_in",
                       ARGS(value_of_strs(build->arena, keys), value_relation(build->target)), &is_stored));
    TRY(stage_where(build, "unseen", value_relation(update->rows), str_concat(build->arena, S("not "), is_stored),
                    &update->rows));
    build_notice(build, "read only part of its input, so it leaves the stored groups of rows as they are");
    return count_rows(build, value_relation(update->rows), no_items(build->arena), &update->survey.rows);
}

static bool overwrite_partitions(Update *update) {
    Build *build = update->build;
    Strs keys = update->survey.keys;
    if (reads_part(build->context)) {
        TRY(update_spare_stored_groups(update));
        update->counts.inserted = update->survey.rows;
        Args args = ARGS(value_relation(build->target), value_relation(update->rows),
                         value_of_columns(build->arena, update->schema.written));
        return build_change_by(build, "get_insert_into_sql", args, NULL);
    }
    Value replaced = value_of_strs(build->arena, update->plan->predicates), is_incoming;
    if (keys.len) {
        TRY(macro_call(build->context, "drip_key_is_in",
                       ARGS(value_of_strs(build->arena, keys), value_relation(update->rows)), &is_incoming));
        list_push(replaced.list, is_incoming);
    }
    TRY(count_rows(build, value_relation(build->target), replaced, &update->counts.deleted));
    update->counts.inserted = update->survey.rows;
    return update_apply(update, update->rows, (Strs){0}, update->plan->predicates, NULL);
}

static bool reads_whole_batch(const Context *context) {
    Window sample = context->runtime->flags.sample;
    return !reads_part(context) ||
           (!context->runtime->flags.empty && sample.start <= context->batch.start && sample.end >= context->batch.end);
}

static bool replace_batch(Update *update) {
    Build *build = update->build;
    Str event_time = dict_get_str(build->config, "event_time"), in_batch;
    TRY(window_condition(build, build->context->batch, &in_batch));
    enum { INSIDE, OUTSIDE, UNTIMED, PLACES };
    Str conditions[PLACES] = {in_batch, str_format(build->arena, "not (%.*s)", STR_ARG(in_batch)),
                              str_concat(build->arena, event_time, S(" is null"))};
    int64_t incoming[PLACES], stored;
    TRY(count_each(build, value_relation(update->rows), (Strs){conditions, PLACES}, incoming));
    Value replaced = value_of_strs(build->arena, update->plan->predicates);
    list_push(replaced.list, value_str(in_batch));
    TRY(count_rows(build, value_relation(build->target), replaced, &stored));
    if (incoming[UNTIMED])
        TRY(log_warning(build->err, "NullEventTime", "%.*s: %lld rows have a NULL %.*s, so no batch holds them",
                        STR_ARG(build->node->name), (long long)incoming[UNTIMED], STR_ARG(event_time)));
    update->rows_outside_batch = incoming[OUTSIDE];

    bool must_stay = !reads_whole_batch(build->context) || (update->must_not_shrink && incoming[INSIDE] < stored) ||
                     (update->must_not_empty && !incoming[INSIDE]);
    update->was_held_back = stored && must_stay;
    if (update->was_held_back) {
        update->counts.unchanged = stored;
        return true;
    }
    update->counts = (RowCounts){.inserted = incoming[INSIDE], .deleted = stored};
    bool has_nothing_to_do = !incoming[INSIDE] && !stored && update->plan->is_stock;
    return has_nothing_to_do || update_apply(update, update->rows, update->survey.keys, update->plan->predicates, NULL);
}

static bool apply_strategy(Update *update) {
    const Plan *plan = update->plan;
    if (plan->strategy == STRATEGY_MICROBATCH)
        return replace_batch(update);
    /* The pre-hook would have made room for these rows. */
    if (update->build->hook_was_cut && !update->survey.keys.len)
        return true;
    if (!plan->is_stock)
        return update_apply_unforeseen(update);
    if (plan->strategy == STRATEGY_INSERT_OVERWRITE)
        return overwrite_partitions(update);
    if (plan->keys.len)
        return upsert(update);
    if (plan->strategy == STRATEGY_MERGE)
        return update_apply_unforeseen(update);
    update->counts.inserted = update->survey.rows;
    return !update->survey.rows || update_apply(update, update->rows, (Strs){0}, plan->predicates, NULL);
}

static bool survey_rows(Update *update, Relation *rows, Columns columns) {
    Build *build = update->build;
    Strs keys = update->plan->keys;
    if (update->plan->strategy == STRATEGY_INSERT_OVERWRITE && update->plan->is_stock) {
        Value partitions;
        context_set(build->context, "drip_incoming_columns", value_of_columns(build->arena, columns));
        TRY(macro_call(build->context, "drip_partition_keys", NO_ARGS, &partitions));
        keys = value_to_strs(build->arena, partitions);
    } else {
        TRY(key_refuse_quoted_as_text(build, keys, columns));
        keys = key_resolve(build, keys, columns);
    }
    if (!keys.len)
        return count_rows(build, value_relation(rows), no_items(build->arena), &update->survey.rows);
    TRY(key_survey(build, value_relation(rows), keys, columns, &update->survey));
    key_match_nulls(build, update->survey.null_keys);
    bool is_merge = update->plan->strategy == STRATEGY_MERGE || str_is(update->plan->asked_for, "merge");
    return !is_merge || key_refuse_collisions(build, value_relation(rows), &update->survey);
}

bool update_check_first_build(Build *build, Relation *table, void *data) {
    Update *update = data;
    Columns columns = {0};
    if (update->plan->keys.len || update->plan->strategy == STRATEGY_INSERT_OVERWRITE)
        TRY(catalog_columns(build->context, table, &columns));
    TRY(survey_rows(update, table, columns));
    update->counts.inserted = update->survey.rows;
    return true;
}

/* Under `ignore`, dbt's merge leaves a lost column as it was; its other strategies fail on it. */
static bool compare_schemas(Update *update) {
    Build *build = update->build;
    const Plan *plan = update->plan;
    TRY(catalog_columns(build->context, update->rows, &update->columns));
    TRY(schema_compare(build, plan->on_schema_change, value_relation(update->rows), update->columns, &update->schema));
    if (plan->on_schema_change == SCHEMA_IGNORE && plan->strategy != STRATEGY_MERGE)
        TRY(schema_refuse_lost_columns(build, &update->schema));
    if (!update->schema.needs_conforming)
        return true;
    Str conformed;
    TRY(schema_conformed_sql(build, &update->schema, value_relation(update->rows), update->columns, &conformed));
    return build_stage(build, "typed", conformed, &update->rows) &&
           catalog_columns(build->context, update->rows, &update->columns);
}

bool update_table(Update *update) {
    Build *build = update->build;
    TRY(build_check_contract(build, build->sql));
    TRY(build_stage(build, "tmp", build->sql, &update->rows));
    TRY(compare_schemas(update));
    if (update->plan->strategy != STRATEGY_MICROBATCH || update->plan->keys.len)
        TRY(survey_rows(update, update->rows, update->columns));
    TRY(key_refuse_new_columns(build, update->survey.keys, update->schema.added));
    TRY(schema_alter(build, &update->schema));
    /* Whatever rows a model makes from no input, such as an aggregate's zeros, must not replace real ones. */
    if (build->context->runtime->flags.empty)
        return true;
    return apply_strategy(update);
}
