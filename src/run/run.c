#include "run/run.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "context/catalog.h"
#include "materialize/incremental/state.h"
#include "run/console.h"
#include "run/events.h"
#include "run/hooks.h"
#include "run/report.h"
#include "run/watch.h"

/* What the workers share. The turn guards the run and its results; `lock` guards the schedule. */
typedef struct Crew {
    Run *run;
    Schedule *schedule;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t numbered, total;
    bool skips_everything;
} Crew;

typedef struct Worker {
    Crew *crew;
    size_t number; /* from 1 */
    pthread_t thread;
} Worker;

/* An ephemeral model is compiled for its file and its manifest entry; if that fails, so do the nodes that use it. */
static bool is_counted(const Run *run, const Node *node) { return run->job->only_compiles || !node_is_ephemeral(node); }

static void on_batches_chosen(Task *task, size_t count) {
    const Result *result = task->owner;
    console_note_batches(result->worker - 1, 0, count);
}

static void on_batch(Task *task, Window batch, size_t index, size_t count, double seconds, const Error *error) {
    const Result *result = task->owner;
    console_note_batches(result->worker - 1, index + 1, count);
    report_batch(task->context, batch, index, count, seconds, error);
}

static void perform(Run *run, Arena *arena, Result *result) {
    Error err;
    const Dict *earlier = map_get(&run->earlier, result->node->unique_id);
    Task task = {
        .context = context_new(arena, run->runtime, MODE_EXECUTE, result->node, &err),
        .earlier_done = result_entry_batches(arena, earlier, "successful"),
        .on_batches_chosen = on_batches_chosen,
        .on_batch = on_batch,
        .owner = result,
    };
    if (task.earlier_done.len)
        task.earlier_failed = result_entry_batches(arena, earlier, "failed");
    bool ok = is_counted(run, result->node) ? run->job->perform(&task, result) : context_compile(task.context);
    session_release(task.context->session);
    result_finish(run->runtime->arena, result, task.outcome, ok ? NULL : &err);
}

static void mark_skipped(Run *run, Result *result) {
    Str reason = NO_STR;
    if (interrupt_requested())
        reason = watch_was_signalled() ? S("The run was interrupted") : S("The run stopped at its first failure");
    result_finish(run->runtime->arena, result, (Outcome){STATUS_SKIPPED, reason}, NULL);
    result->started_at = 0;
    result->error = NO_STR;
}

static void attempt(Run *run, Arena *arena, Result *result, bool is_reported) {
    if (is_reported)
        report_start(arena, run->runtime, result);
    perform(run, arena, result);
    Status status = result->outcome.status;
    result->was_cancelled = (status == STATUS_ERROR || status == STATUS_PARTIAL) && interrupt_requested();
    /* A partial success keeps its status, so that `retry` knows which batches are left. */
    if (result->was_cancelled && status == STATUS_ERROR && !watch_was_signalled())
        mark_skipped(run, result);
}

static bool blocks_descendants(const Run *run, const Result *result) {
    const Node *node = result->node;
    bool lets_children_run = node->kind == NODE_MODEL && str_is(dict_get_str(node->config, "on_error"), "continue");
    return result_failed(result) && !run->job->never_skips && !lets_children_run;
}

/* True when the node's descendants must be skipped. */
static bool work_on(const Worker *worker, Node *node, bool is_blocked) {
    Crew *crew = worker->crew;
    Run *run = crew->run;
    bool counts = is_counted(run, node), is_reported = counts && !run->job->only_compiles && !interrupt_requested();
    Arena *arena = arena_new();
    Result *result = result_start(run->runtime->arena, node, worker->number);
    if (counts) {
        result->number = ++crew->numbered;
        result->total = crew->total;
        console_note_activity(worker->number - 1, node->name);
    }
    if (is_blocked || crew->skips_everything || interrupt_requested())
        mark_skipped(run, result);
    else
        attempt(run, arena, result, is_reported);
    if (is_reported)
        report_finish(arena, run->runtime, result);
    events_set_origin(worker->number, NULL);
    arena_free(arena);
    if (!counts)
        return false;
    console_note_activity(worker->number - 1, NO_STR);
    VEC_PUSH(run->runtime->arena, &run->results, result);
    if (result_failed(result) && (run->runtime->flags.fail_fast || run->job->only_compiles))
        watch_cancel();
    return blocks_descendants(run, result);
}

/* Waits for a node; NULL when none is left. The caller holds the lock and not the turn. */
static Node *next_node(Crew *crew, bool *is_blocked) {
    Node *node;
    while (!(node = schedule_take(crew->schedule, is_blocked)) && !schedule_is_drained(crew->schedule))
        pthread_cond_wait(&crew->changed, &crew->lock);
    if (schedule_ready_count(crew->schedule) || schedule_is_drained(crew->schedule))
        pthread_cond_signal(&crew->changed);
    return node;
}

static void *work(void *data) {
    const Worker *worker = data;
    Crew *crew = worker->crew;
    events_set_origin(worker->number, NULL);
    bool is_blocked = false;
    pthread_mutex_lock(&crew->lock);
    for (Node *node; (node = next_node(crew, &is_blocked));) {
        pthread_mutex_unlock(&crew->lock);
        turn_take();
        bool failed = work_on(worker, node, is_blocked);
        turn_give();
        pthread_mutex_lock(&crew->lock);
        schedule_finish(crew->schedule, node, failed);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static size_t thread_count(const Runtime *runtime) {
    int threads = runtime->flags.threads ? runtime->flags.threads : runtime->output->threads;
    return threads > 0 && !dict_get_bool(runtime->flags.all, "single_threaded", false) ? (size_t)threads : 1;
}

static size_t counted_nodes(const Run *run) {
    size_t count = 0;
    EACH (node, run->runtime->selected)
        count += is_counted(run, *node);
    return count;
}

static void run_workers(Run *run, bool skips_everything) {
    Runtime *runtime = run->runtime;
    Arena *arena = arena_new();
    Crew crew = {run,
                 schedule_new(arena, runtime->manifest, runtime->selected, run->job->ordering),
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .total = counted_nodes(run),
                 .skips_everything = skips_everything};
    size_t count = thread_count(runtime) < runtime->selected.len ? thread_count(runtime) : runtime->selected.len;
    Worker *workers = NEW_ARRAY(arena, Worker, count);
    console_begin_progress(count, crew.total);
    turn_give();
    for (size_t i = 0; i < count; i++) {
        workers[i] = (Worker){&crew, i + 1};
        workers[i].thread = thread_start(work, &workers[i]);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    turn_take();
    console_end_progress();
    arena_free(arena);
}

static bool visit_schema(Runtime *runtime, Node *node, bool (*visit)(Context *, const Relation *), Error *err) {
    Arena *arena = arena_new();
    Context *context = context_new(arena, runtime, MODE_EXECUTE, node, err);
    bool ok = visit(context, context_relation_of(context, node)) && session_commit(context->session, err);
    arena_free(arena);
    return ok;
}

/* Visits one relation in each schema that the run builds in. */
static bool visit_schemas(Runtime *runtime, bool (*visit)(Context *, const Relation *), Error *err) {
    Arena *arena = runtime->arena;
    Map seen = {arena};
    EACH (item, runtime->selected) {
        Node *node = *item;
        if (!node->relation_name.ptr || node_is_ephemeral(node))
            continue;
        Output *output;
        TRY(runtime_output_of(runtime, node, &output, err));
        Str key = str_format(arena, "%.*s\n%.*s\n%.*s", STR_ARG(output->name), STR_ARG(node->database),
                             STR_ARG(node->schema));
        if (!map_get(&seen, key))
            TRY(visit_schema(runtime, node, visit, err));
        map_put(&seen, key, node);
    }
    return true;
}

static bool forget_schema(Context *context, const Relation *relation) {
    catalog_forget(context, relation);
    return true;
}

static bool check_connection(Output *output, Error *err) {
    Arena *arena = arena_new();
    bool ok = session_connect(session_new(arena, output, S("connect")), err);
    arena_free(arena);
    return ok;
}

static bool prepare(Run *run, bool *skips_everything, Error *err) {
    Runtime *runtime = run->runtime;
    if (!run->job->only_compiles)
        TRY(check_connection(runtime->output, err));
    if (run->job->creates_schemas)
        TRY(visit_schemas(runtime, catalog_ensure_schema, err));
    if (!run->job->runs_hooks)
        return true;
    *skips_everything =
        !hooks_run_start(run) && dict_get_bool(runtime->flags.all, "skip_nodes_if_on_run_start_fails", false);
    /* A hook may have made or dropped any table. */
    return !run->results.len || !run->job->creates_schemas || visit_schemas(runtime, forget_schema, err);
}

static bool first_failure(const Run *run, Error *err) {
    if (watch_was_signalled())
        return fail(err, "the command was interrupted");
    EACH (result, run->results)
        if ((*result)->error.ptr)
            return fail(err, "%s", (*result)->error.ptr);
    return true;
}

bool run_nodes(Run *run, Error *err) {
    if (!run->runtime->selected.len)
        return log_warning(err, "NothingToDo", "Nothing to do: no enabled node of this command's kinds is selected");
    double started = clock_seconds();
    report_concurrency(run->runtime, thread_count(run->runtime), counted_nodes(run));
    bool skips_everything = false;
    /* An interrupted run still records every node, for `retry`. */
    TRY(prepare(run, &skips_everything, err) || watch_was_signalled());
    run_workers(run, skips_everything);
    interrupt_clear();
    state_save_all(run->runtime);
    if (run->job->runs_hooks && !watch_was_signalled())
        hooks_run_end(run);
    run->seconds = clock_seconds() - started;
    return !run->job->only_compiles || first_failure(run, err);
}

bool run_succeeded(const Run *run) {
    EACH (result, run->results)
        if (result_failed(*result) || (*result)->outcome.status == STATUS_SKIPPED)
            return false;
    return true;
}
