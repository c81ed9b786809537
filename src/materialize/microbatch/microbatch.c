#include "materialize/microbatch/microbatch.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/state.h"
#include "materialize/incremental/update.h"
#include "materialize/microbatch/fingerprints.h"
#include "materialize/natives.h"

#define QUICK_SECONDS 0.1
#define GROUP_SECONDS 1.0
enum { MOST_IN_A_GROUP = 256 };

typedef struct Run {
    Task *task;
    Build build; /* of the whole model; each batch has one of its own */
    Plan plan;
    Schedule schedule;
    Windows batches;
    Fingerprints *prints; /* under lookback='auto' */
    bool is_custom;       /* the project has its own incremental materialization, which is run for each batch */
    bool is_full;         /* the stored table, if any, counts for nothing */
    bool spares_history;  /* drip chose the batches, so it must not empty what the source has purged */
    Relation *refreshed;  /* the table that a full refresh is filling */
    bool has_table, has_timed_input;
    bool is_grouping; /* the batches are sharing a transaction */
    Windows done, kept, failed;
    RowCounts counts;
    int64_t rows_outside; /* of the batch whose query gave them */
    Str first_error;
} Run;

static bool must_not_shrink(const Run *run, Window batch) {
    return run->prints && !run->is_full && !dict_get_bool(run->build.config, "full_refresh", true) &&
           batch.end <= run->build.context->runtime->started_at;
}

/* An aggregate shrinks with its input, though it keeps its number of rows. */
static bool count_rows_to_keep(const Run *run, Build *build, Window batch, RowCounts *counts) {
    if (!(run->spares_history && fingerprints_inputs_vanished(run->prints, batch)) &&
        !(must_not_shrink(run, batch) && fingerprints_inputs_shrank(run->prints, batch)))
        return true;
    Str in_batch;
    TRY(window_condition(build, batch, &in_batch));
    return count_rows(build, value_relation(build->target), one_text(build->arena, in_batch), &counts->unchanged);
}

static bool write_batch(const Run *run, Update *update) {
    Build *build = update->build;
    Window batch = build->context->batch;
    if (!run->has_table && run->refreshed)
        return build_create_table(build, run->refreshed, build->sql) &&
               update_check_first_build(build, run->refreshed, update);
    if (!run->has_table)
        return build_replace_table(build, build->sql, update_check_first_build, update);

    TRY(count_rows_to_keep(run, build, batch, &update->counts));
    update->was_held_back = update->counts.unchanged;
    update->must_not_shrink = must_not_shrink(run, batch);
    update->must_not_empty = run->spares_history && fingerprints_an_input_was_purged(run->prints, batch);
    return update->was_held_back || update_table(update);
}

/* As in dbt, pre-hooks go with the first batch and post-hooks with the last. */
static bool commit_batch(const Run *run, size_t index, Update *update) {
    Build *build = update->build;
    if (run->refreshed) {
        build->target = run->refreshed;
        return build_run_python(build) && write_batch(run, update) &&
               (build->dialect->transactional_ddl || session_commit(build->context->session, build->err));
    }
    if (run->is_grouping)
        return build_run_python(build) && write_batch(run, update);
    build->skips_pre_hooks = index > 0;
    build->skips_post_hooks = index + 1 < run->batches.len;
    return build_begin(build) && write_batch(run, update) && build_commit(build, !run->has_table);
}

static bool run_custom_materialization(const Run *run, size_t index, Context *context) {
    if (index > 0)
        context_set(context, "pre_hooks", no_items(context->arena));
    if (index + 1 < run->batches.len)
        context_set(context, "post_hooks", no_items(context->arena));
    bool ok = materialization_invoke(context, S("incremental"));
    session_rollback(context->session);
    return ok;
}

static bool build_batch(Run *run, size_t index, Arena *arena) {
    Window batch = run->batches.items[index];
    Context *context = schedule_context(arena, run->build.context, run->schedule, batch);
    context->as_incremental = run->has_table;
    if (run->refreshed) {
        context->replaced_inputs = dict_new(arena);
        dict_put(context->replaced_inputs, value_str(context->node->unique_id), value_relation(run->refreshed));
    }
    Build build;
    Value ignored;
    Update update = {&build, &run->plan};
    TRY(context_compile(context));
    if (run->is_custom)
        TRY(run_custom_materialization(run, index, context));
    else
        TRY(build_open(context, RELATION_TABLE, &build) &&
            build_close(&build, commit_batch(run, index, &update), &ignored));
    run->has_table = true;
    counts_add(&run->counts, update.counts);
    run->rows_outside += update.rows_outside_batch;
    Windows *finished = update.was_held_back ? &run->kept : &run->done;
    VEC_PUSH(run->build.arena, finished, batch);
    return true;
}

static bool time_batch(Run *run, size_t index, double *seconds) {
    double started = clock_seconds();
    Arena *arena = arena_new();
    bool ok = interrupt_requested() ? fail(run->build.err, "Interrupted") : build_batch(run, index, arena);
    arena_free(arena);
    *seconds = clock_seconds() - started;
    return ok;
}

static void announce_batch(const Run *run, size_t index, double seconds, bool ok) {
    if (run->task->on_batch && (ok || !interrupt_requested()))
        run->task->on_batch(run->task, run->batches.items[index], index, run->batches.len, seconds,
                            ok ? NULL : run->build.err);
}

static bool run_batch(Run *run, size_t index) {
    double seconds;
    bool ok = time_batch(run, index, &seconds);
    announce_batch(run, index, seconds, ok);
    return ok;
}

/* A commit can cost more than a small batch, so quick batches share one. The last batch has the post-hooks, and is
 * left out. `end` is set past the batches that were tried; on a failure all of them are undone. */
static bool run_group(Run *run, size_t first, size_t *end) {
    Build *build = &run->build;
    Run before = *run;
    double deadline = clock_seconds() + GROUP_SECONDS, seconds[MOST_IN_A_GROUP];
    build->skips_pre_hooks = run->is_grouping = true;
    bool ok = build_begin(build);
    *end = first;
    do
        ok = ok && time_batch(run, *end, &seconds[*end - first]);
    while (++*end + 1 < run->batches.len && ok && *end - first < MOST_IN_A_GROUP && clock_seconds() < deadline);
    run->is_grouping = false;
    if (!ok || !session_commit(build->context->session, build->err)) {
        session_rollback(build->context->session);
        *run = before;
        return false;
    }
    for (size_t i = first; i < *end; i++)
        announce_batch(run, i, seconds[i - first], true);
    return true;
}

static bool fill_refreshed_table(Build *build, Relation *table, void *data) {
    Run *run = data;
    run->refreshed = table;
    for (size_t i = 0; i < run->batches.len; i++)
        if (!run_batch(run, i)) {
            error_trace(build->err, "in a full refresh, so the table is as it was");
            return false;
        }
    return true;
}

static bool refresh_in_full(Run *run) {
    Build *build = &run->build;
    Value ignored;
    bool ok =
        build_begin(build) && build_replace_table_by(build, fill_refreshed_table, run) && build_commit(build, true);
    return build_close(build, ok, &ignored);
}

static void run_alone(Run *run, size_t index) {
    if (run_batch(run, index))
        return;
    VEC_PUSH(run->build.arena, &run->failed, run->batches.items[index]);
    if (!run->first_error.ptr)
        run->first_error = str_copy(run->build.arena, str_of(run->build.err->message));
    if (!run->has_table)
        catalog_forget(run->build.context, run->build.target);
}

static void run_each_batch(Run *run) {
    bool last_was_quick = false;
    for (size_t next = 0, end = 1; next < run->batches.len; next = end++) {
        double started = clock_seconds();
        bool can_group = last_was_quick && run->has_table && !run->failed.len && next + 1 < run->batches.len &&
                         run->build.dialect->transactional_ddl && !run->is_custom;
        if (!can_group || !run_group(run, next, &end))
            for (size_t i = next; i < end; i++)
                run_alone(run, i);
        last_was_quick = (clock_seconds() - started) / (double)(end - next) < QUICK_SECONDS;
    }
}

/* With no batch to build, the hooks and grants still take effect. */
static bool run_no_batch(Run *run) {
    Value ignored;
    return build_close(&run->build, build_begin(&run->build) && build_commit(&run->build, false), &ignored);
}

static Windows scheduled_batches(const Run *run) {
    const Runtime *runtime = run->build.context->runtime;
    Schedule schedule = run->schedule;
    Window window = runtime->flags.event_time;
    if (!window.is_set && runtime->flags.sample.is_set)
        window = runtime->flags.sample;
    if (!window.is_set) {
        bool from_begin = run->is_full || run->prints;
        window.start = from_begin ? schedule.begin : schedule_start(schedule, runtime->started_at, -schedule.lookback);
        window.end = (window.start > runtime->started_at ? window.start : runtime->started_at) + 1;
    }
    return schedule_batches(run->build.arena, schedule, window);
}

/* Renders one fixed batch, so that the text changes only when the model does. A template that writes as it is rendered
 * is known by its checksum instead. */
static bool inspect_inputs(Run *run) {
    Build *build = &run->build;
    if (reads_part(build->context) || (build->dialect->bills_by_use && !run->schedule.is_auto))
        return true;
    Window first = schedule_batch_at(run->schedule, run->schedule.begin);
    Context *context =
        context_for_full_query(build->arena, schedule_context(build->arena, build->context, run->schedule, first));
    context_freeze_run(context);
    Str sql = S("");
    Inputs inputs;
    if (run->schedule.is_auto)
        TRY(render_without_writing(context, &sql));
    if (!sql.ptr)
        sql = template_checksum(build->arena, build->node);
    TRY(inputs_find(context, sql, &inputs));
    EACH (input, inputs)
        run->has_timed_input |= input->event_time.ptr != NULL;
    TRY(inputs_warn_of_null_times(build, inputs));
    return !run->schedule.is_auto || fingerprints_take(build, run->schedule, sql, inputs, &run->prints);
}

static void choose_batches(Run *run) {
    bool is_retry = run->task->earlier_failed.len;
    run->batches = is_retry ? run->task->earlier_failed : scheduled_batches(run);
    if (!run->prints)
        return;
    run->spares_history = !run->is_full && !run->build.context->runtime->flags.event_time.is_set;
    Windows changed = run->spares_history && !is_retry ? fingerprints_changed(run->prints, run->batches) : run->batches;
    /* Fingerprints that cannot be updated cannot be trusted either. */
    if (fingerprints_forget(run->prints, run->is_full ? NULL : &changed))
        run->batches = changed;
}

static void announce_kept(Run *run) {
    Arena *arena = run->build.arena;
    enum { SHOWN = 8 };
    Strs days = {0};
    for (size_t i = 0; i < run->kept.len && i < SHOWN; i++)
        VEC_PUSH(arena, &days, str_take(clock_iso(arena, run->kept.items[i].start), run->schedule.size ? 10 : 13));
    if (days.len)
        build_notice(&run->build, "kept %zu stored batches as they were, since %s: %s%s", run->kept.len,
                     run->prints ? "their input has vanished or shrunk" : "it read only part of their input",
                     strs_join(arena, days, S(", ")).ptr, run->kept.len > SHOWN ? ", ..." : "");
}

/* With no input cut to the batch, each batch is expected to give every row. */
static bool warn_of_rows_outside(Run *run) {
    return !run->rows_outside || !run->has_timed_input ||
           log_warning(run->build.err, "RowsOutsideBatch",
                       "%.*s: left out %lld rows whose %.*s is outside the batch that gave them; check that it follows "
                       "its inputs' event_time, in UTC",
                       STR_ARG(run->build.node->name), (long long)run->rows_outside,
                       STR_ARG(dict_get_str(run->build.config, "event_time")));
}

static void remember(Run *run, double started) {
    if (run->has_table)
        state_note_build(run->build.context, run->is_full, started, run->counts);
    if (!run->prints)
        return;
    EACH (batch, run->done)
        fingerprints_note(run->prints, *batch, false);
    EACH (batch, run->kept)
        fingerprints_note(run->prints, *batch, true);
}

static void report(Run *run) {
    Arena *arena = run->build.arena;
    Outcome *outcome = &run->task->outcome;
    const Windows finished[] = {run->task->earlier_done, run->done, run->kept};
    for (size_t i = 0; i < COUNT_OF(finished); i++)
        EACH (batch, finished[i])
            VEC_PUSH(arena, &outcome->batches_done, *batch);
    outcome->batches_failed = run->failed;
    if (run->failed.len) {
        outcome->status = outcome->batches_done.len ? STATUS_PARTIAL : STATUS_ERROR;
        outcome->message = str_format(arena, "%zu of %zu batches failed; the first: %.*s", run->failed.len,
                                      run->batches.len, STR_ARG(run->first_error));
    } else {
        outcome->message = str_format(arena, "%zu %s: %s", run->done.len, run->done.len == 1 ? "batch" : "batches",
                                      counts_text(arena, run->counts).ptr);
    }
    dict_set(outcome->response, "_message", value_str(outcome->message));
    counts_store(run->counts, outcome->response);
}

bool microbatch_run(Task *task) {
    double started = clock_seconds();
    Run run = {task, .schedule = schedule_of(task->context->node)};
    Build *build = &run.build;
    TRY(build_open(task->context, RELATION_TABLE, build));
    TRY(plan_read(build, &run.plan));
    bool is_stored = build->existing && build->existing->type == RELATION_TABLE;
    run.is_full = !is_stored || (build->is_full_refresh && !task->earlier_failed.len);
    run.has_table = !run.is_full;
    run.is_custom = !macro_for_materialization(task->context, S("incremental"))->package->is_builtin;
    TRY(inspect_inputs(&run));
    choose_batches(&run);
    if (task->on_batches_chosen)
        task->on_batches_chosen(task, run.batches.len);

    if (run.is_full && build->existing && !run.is_custom)
        TRY(refresh_in_full(&run));
    else if (run.batches.len)
        run_each_batch(&run);
    else
        TRY(run_no_batch(&run));
    announce_kept(&run);
    remember(&run, started);
    report(&run);
    return run.failed.len || warn_of_rows_outside(&run);
}
