/* The rows that a full refresh would give. */
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/volatile.h"
#include "materialize/microbatch/schedule.h"
#include "reconcile/check.h"
#include "value/datetime.h"

#define READS_ITSELF "it reads its own table (this) even in a full refresh"
enum { BATCHES_PER_STATEMENT = 32 };

static Str reason_from_config(const Check *check) {
    const Build *build = &check->build;
    if (!build->existing || build->existing->type != RELATION_TABLE)
        return S("its table has not been built");
    if (build->node->is_python)
        return S("it is a Python model, and running it could write");
    const char *setting = check->plan.strategy == STRATEGY_MERGE ? merge_departing_setting(build->config) : NULL;
    return setting ? str_format(build->arena, "its %s can make it differ from a full refresh by design", setting)
                   : NO_STR;
}

/* As in `from {{ this.schema }}.{{ this.name }}`. */
static bool spells_out_own_table(const Check *check, Arena *arena, Str sql) {
    const Relation *own = check->build.target;
    TableNames tables = lineage_tables(arena, check->build.dialect, sql);
    EACH (parts, tables) {
        const Str *last = &parts->items[parts->len - 1];
        if (parts->len > 1 && str_eq_nocase(*last, own->identifier) && str_eq_nocase(last[-1], own->schema) &&
            (parts->len == 2 || str_eq_nocase(last[-2], own->database)))
            return true;
    }
    return false;
}

static bool render_guarded(Check *check, Context *context, Str *out) {
    Session *session = context->session;
    Str own_name = relation_render(context->arena, check->build.target);
    session->watched_name = own_name;
    session->saw_watched_name = false;
    bool ok = render_without_writing(context, out);
    session->watched_name = NO_STR;
    TRY(ok);
    if (session->refused_write)
        check->skip_reason = S("rendering it would write to the database");
    else if (session->saw_watched_name || sql_mentions(*out, own_name, check->build.dialect->syntax) ||
             spells_out_own_table(check, context->arena, *out))
        check->skip_reason = S(READS_ITSELF);
    return true;
}

static bool render_batch(Check *check, Schedule schedule, Window batch) {
    Build *build = &check->build;
    Arena *arena = arena_new();
    Str sql, in_batch;
    Build own = *build;
    own.arena = arena;
    own.context = schedule_context(arena, build->context, schedule, batch);
    bool ok = render_guarded(check, own.context, &sql) && window_condition(&own, batch, &in_batch);
    if (ok && !check->skip_reason.ptr) {
        if (!check->queries.len)
            build->sql = str_copy(build->arena, sql);
        VEC_PUSH(build->arena, &check->queries,
                 str_format(build->arena, "select * from %s where %.*s", rows_of_query(arena, sql).str.ptr,
                            STR_ARG(in_batch)));
    }
    arena_free(arena);
    return ok;
}

/* From `begin` to the newest stored batch; for an empty table, to the present. */
static bool render_batches(Check *check) {
    Build *build = &check->build;
    Schedule schedule = schedule_of(build->node);
    Reply reply;
    TRY(build_ask(build, "drip_latest_sql", ARGS(value_relation(build->target), dict_get(build->config, "event_time")),
                  &reply));
    int64_t now = build->context->runtime->started_at, newest = now;
    if (reply.cells[0].type == TYPE_STR)
        datetime_parse_iso(build->arena, reply.cells[0].str, &reply.cells[0]);
    value_to_micros(reply.cells[0], &newest);
    newest = newest > now ? now : newest;
    newest = newest < schedule.begin ? schedule.begin : newest;

    Windows batches = schedule_batches(build->arena, schedule, (Window){true, schedule.begin, newest + 1});
    EACH (batch, batches)
        if (!check->skip_reason.ptr)
            TRY(render_batch(check, schedule, *batch));
    Str in_range;
    TRY(window_condition(build, (Window){true, batches.items[0].start, batches.items[batches.len - 1].end}, &in_range));
    VEC_PUSH(build->arena, &check->scope, in_range);
    build->context->batch = batches.items[0];
    build->context->batch_id = schedule_batch_id(build->arena, schedule, batches.items[0].start);
    return true;
}

static bool render_federated(Check *check) {
    Build *build = &check->build;
    TRY(workspace_open(build->context, &check->workspace));
    if (check->is_unasked && !check->settings.is_configured && workspace_reads_billed_output(check->workspace)) {
        check->skip_reason = S("it reads an output that bills by use");
        return true;
    }
    TRY(context_node_sql(workspace_context(check->workspace), &build->sql));
    if (workspace_reads_own_table(check->workspace, build->sql))
        check->skip_reason = S(READS_ITSELF);
    return true;
}

bool expected_render(Check *check) {
    Build *build = &check->build;
    check->skip_reason = reason_from_config(check);
    if (check->skip_reason.ptr)
        return true;
    if (check->settings.where.len)
        VEC_PUSH(build->arena, &check->scope, check->settings.where);
    TRY(hooks_add_scope(build, &check->hooks, &check->scope));
    if (check->plan.strategy == STRATEGY_MICROBATCH)
        return render_batches(check);
    return node_is_federated(build->node) ? render_federated(check)
                                          : render_guarded(check, build->context, &build->sql);
}

static bool stage_batches(Check *check) {
    Build *build = &check->build;
    Relation *staged = NULL;
    for (size_t first = 0; first < check->queries.len; first += BATCHES_PER_STATEMENT) {
        size_t left = check->queries.len - first;
        Strs some = {check->queries.items + first, left < BATCHES_PER_STATEMENT ? left : BATCHES_PER_STATEMENT};
        Str sql = strs_join(build->arena, some, S("\nunion all\n"));
        TRY(staged ? build_tidy_by(build, "drip_append_query_sql", ARGS(value_relation(staged), value_str(sql)))
                   : build_stage(build, "full", sql, &staged));
    }
    check->expected = value_relation(staged);
    return catalog_columns(build->context, staged, &check->expected_columns);
}

static bool prepare_federated(Check *check) {
    Build *build = &check->build;
    Context *local = workspace_context(check->workspace);
    Columns columns;
    TRY(catalog_query_columns(local, build->sql, &columns));
    check->volatile_names = volatile_columns(local, build->sql, columns);
    TRY(deliver_rows(check->workspace, build, build->sql));
    check->expected = rows_of_query(build->arena, build->sql);
    return catalog_query_columns(build->context, build->sql, &check->expected_columns);
}

bool expected_prepare(Check *check) {
    Build *build = &check->build;
    if (check->workspace)
        return prepare_federated(check);
    if (check->queries.len) {
        TRY(stage_batches(check));
    } else {
        check->expected = rows_of_query(build->arena, build->sql);
        TRY(catalog_query_columns(build->context, build->sql, &check->expected_columns));
    }
    check->volatile_names = volatile_columns(build->context, build->sql, check->expected_columns);
    return true;
}
