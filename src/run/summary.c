/* The counts that open a run and the summary that closes it. */
#include "run/console.h"
#include "run/events.h"
#include "run/report.h"
#include "run/watch.h"

enum { KIND_COUNT = NODE_GROUP + 1, SLOWEST_SHOWN = 3 };

#define SECONDS_WORTH_NAMING 0.005

typedef struct Tally {
    size_t pass, warn, error, skip, no_op, partial;
} Tally;

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static Str describe_counts(Arena *arena, const size_t counts[KIND_COUNT]) {
    static const char *const nouns[KIND_COUNT][2] = {
        [NODE_MODEL] = {"model", "models"},
        [NODE_SEED] = {"seed", "seeds"},
        [NODE_SNAPSHOT] = {"snapshot", "snapshots"},
        [NODE_TEST] = {"data test", "data tests"},
        [NODE_ANALYSIS] = {"analysis", "analyses"},
        [NODE_OPERATION] = {"project hook", "project hooks"},
        [NODE_SQL_OPERATION] = {"inline query", "inline queries"},
        [NODE_FUNCTION] = {"function", "functions"},
        [NODE_SOURCE] = {"source", "sources"},
        [NODE_UNIT_TEST] = {"unit test", "unit tests"},
        [NODE_EXPOSURE] = {"exposure", "exposures"},
        [NODE_METRIC] = {"metric", "metrics"},
        [NODE_SEMANTIC_MODEL] = {"semantic model", "semantic models"},
        [NODE_SAVED_QUERY] = {"saved query", "saved queries"},
        [NODE_GROUP] = {"group", "groups"},
    };
    Buf text = {arena};
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (counts[kind])
            buf_format(&text, "%s%zu %s", text.len ? ", " : "", counts[kind], nouns[kind][counts[kind] > 1]);
    return str_or(buf_str(&text), S("no nodes"));
}

static void say(LogLevel level, const char *name, Str message, const char *key, Value value, Arena *arena) {
    Dict *data = dict_new(arena);
    dict_set(data, key, value);
    event_emit((LogEvent){level, name, message}, data);
}

void report_found(const Runtime *runtime) {
    size_t counts[KIND_COUNT] = {0};
    EACH (node, runtime->manifest->nodes)
        counts[(*node)->kind]++;
    Arena *arena = runtime->arena;
    Str found = describe_counts(arena, counts);
    say(LOG_INFO, "FoundStats", str_concat(arena, S("Found "), found), "stat_line", value_str(found), arena);
}

static Tally tally_results(Results results) {
    Tally tally = {0};
    EACH (result, results) {
        Status status = (*result)->outcome.status;
        tally.pass += status == STATUS_SUCCESS || status == STATUS_PASS;
        tally.warn += status == STATUS_WARN;
        tally.error += result_failed(*result);
        tally.partial += status == STATUS_PARTIAL;
        tally.skip += status == STATUS_SKIPPED;
        tally.no_op += status == STATUS_NO_OP;
    }
    return tally;
}

static void report_totals(Arena *arena, const Run *run) {
    size_t counts[KIND_COUNT] = {0};
    Cost cost = {0};
    EACH (result, run->results) {
        counts[(*result)->node->kind]++;
        cost_add(&cost, *result);
    }
    Buf line = {arena};
    buf_format(&line, "Finished running %s in %.2fs", describe_counts(arena, counts).ptr, run->seconds);
    buf_cost(&line, cost);
    buf_char(&line, '.');
    say(LOG_INFO, "FinishedRunningStats", buf_str(&line), "execution_time", value_float(run->seconds), arena);
}

static void report_slowest(Arena *arena, Results results) {
    const Result *slowest[SLOWEST_SHOWN + 1] = {0};
    size_t found = 0;
    EACH (result, results) {
        NodeKind kind = (*result)->node->kind;
        if ((kind != NODE_MODEL && kind != NODE_SNAPSHOT) || !(*result)->started_at)
            continue;
        size_t at = found;
        for (; at > 0 && result_seconds(slowest[at - 1]) < result_seconds(*result); at--)
            slowest[at] = slowest[at - 1];
        slowest[at] = *result;
        found += found < SLOWEST_SHOWN;
    }
    Buf line = {arena};
    for (size_t i = 0; i < found; i++)
        buf_format(&line, "%s%.*s (%.2fs)", i ? ", " : "Slowest: ", STR_ARG(slowest[i]->node->name),
                   result_seconds(slowest[i]));
    if (found > 1 && result_seconds(slowest[0]) >= SECONDS_WORTH_NAMING)
        log_emit((LogEvent){LOG_INFO, "Note", buf_str(&line)});
}

static void report_verdict(Arena *arena, Tally tally) {
    size_t errors = tally.error - tally.partial;
    Color color = tally.error ? COLOR_RED : tally.warn || watch_was_signalled() ? COLOR_YELLOW : COLOR_GREEN;
    Str verdict = S("Completed successfully");
    if (watch_was_signalled())
        verdict = S("Interrupted");
    else if (tally.error || tally.warn)
        verdict =
            str_format(arena, "Completed with %zu error%s, %zu partial success%s, and %zu warning%s:", errors,
                       plural(errors), tally.partial, tally.partial == 1 ? "" : "es", tally.warn, plural(tally.warn));
    Dict *data = dict_new(arena);
    dict_set(data, "keyboard_interrupt", value_bool(watch_was_signalled()));
    dict_set(data, "num_errors", value_int((int64_t)errors));
    dict_set(data, "num_partial_success", value_int((int64_t)tally.partial));
    dict_set(data, "num_warnings", value_int((int64_t)tally.warn));
    event_emit((LogEvent){LOG_INFO, "EndOfRunSummary", console_paint(arena, color, verdict)}, data);
}

static void report_problem(Arena *arena, const Result *result) {
    const Node *node = result->node;
    bool failed = result_failed(result);
    LogLevel level = failed ? LOG_ERROR : LOG_WARN;
    event_blank_line();
    report_label_events(arena, result);
    Str heading = str_format(arena, "%s in %s %.*s (%.*s)", failed ? "Failure" : "Warning", node_kind_name(node->kind),
                             STR_ARG(node->name), STR_ARG(node->original_file_path));
    Dict *data = dict_new(arena);
    dict_set(data, "node_name", value_str(node->name));
    dict_set(data, "path", value_str(node->original_file_path));
    dict_set(data, "resource_type", value_cstr(node_kind_name(node->kind)));
    event_emit((LogEvent){level, failed ? "RunResultFailure" : "RunResultWarning",
                          console_paint(arena, failed ? COLOR_RED : COLOR_YELLOW, heading)},
               data);
    Str message = result->outcome.message;
    if (message.len)
        say(level, failed ? "RunResultError" : "RunResultWarningMessage", str_concat(arena, S("  "), message), "msg",
            value_str(message), arena);
    if (node->compiled_path.len)
        say(LOG_INFO, "SQLCompiledPath", str_concat(arena, S("  compiled code at "), node->compiled_path), "path",
            value_str(node->compiled_path), arena);
    if (node->kind == NODE_TEST && node->relation_name.len && !result->error.ptr)
        log_say(LOG_INFO, "CheckNodeTestFailure", "  the failing rows: select * from %.*s",
                STR_ARG(node->relation_name));
    events_set_origin(0, NULL);
}

static void report_cancelled(Arena *arena, Results results) {
    Strs names = {0};
    EACH (result, results)
        if ((*result)->was_cancelled)
            VEC_PUSH(arena, &names, (*result)->node->name);
    if (names.len)
        log_say(LOG_INFO, "Note", "Cancelled: %s", strs_join(arena, names, S(", ")).ptr);
}

/* A warning of drift may have scrolled far out of sight. */
static void report_repairs(Arena *arena, Results results) {
    Buf lines = {arena};
    EACH (result, results) {
        const Dict *response = (*result)->outcome.response;
        Str command = dict_get_str(response, "repair_command");
        if (command.len && (result_failed(*result) || dict_has(response, "drift")))
            buf_format(&lines, "\n  %.*s", STR_ARG(command));
    }
    if (!lines.len)
        return;
    event_blank_line();
    log_say(LOG_INFO, "Note", "Next: to repair what has drifted from its full refresh, run%s", buf_str(&lines).ptr);
}

static void report_next_step(const Run *run, Tally tally) {
    size_t left = 0;
    EACH (result, run->results) {
        NodeKind kind = (*result)->node->kind;
        left += kind != NODE_OPERATION && kind != NODE_SOURCE &&
                (result_failed(*result) || (*result)->outcome.status == STATUS_SKIPPED);
    }
    if (!left || !dict_get_bool(run->runtime->flags.all, "write_json", true) || run->job->is_unrepeatable)
        return;
    event_blank_line();
    log_say(LOG_INFO, "Note", "Next: %s`drip retry` runs only the %zu node%s that did not succeed.",
            tally.error && !watch_was_signalled() ? "once that is fixed, " : "", left, plural(left));
}

static void report_done(Arena *arena, Tally tally, size_t total) {
    const struct {
        const char *label, *key;
        size_t count;
    } figures[] = {{"PASS", "pass", tally.pass}, {"WARN", "warn", tally.warn},   {"ERROR", "error", tally.error},
                   {"SKIP", "skip", tally.skip}, {"NO-OP", "noop", tally.no_op}, {"TOTAL", "total", total}};
    Buf line = {arena};
    Dict *stats = dict_new(arena);
    buf_cstr(&line, "Done.");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        buf_format(&line, " %s=%zu", figures[i].label, figures[i].count);
        dict_set(stats, figures[i].key, value_int((int64_t)figures[i].count));
    }
    say(LOG_INFO, "StatsLine", buf_str(&line), "stats", value_dict(stats), arena);
}

void report_summary(const Run *run) {
    if (!run->results.len)
        return;
    Arena *arena = arena_new();
    Tally tally = tally_results(run->results);
    event_blank_line();
    report_totals(arena, run);
    report_slowest(arena, run->results);
    event_blank_line();
    report_verdict(arena, tally);
    report_cancelled(arena, run->results);
    EACH (result, run->results)
        if ((*result)->outcome.status == STATUS_WARN)
            report_problem(arena, *result);
    EACH (result, run->results)
        if (result_failed(*result) && !(*result)->was_cancelled)
            report_problem(arena, *result);
    report_repairs(arena, run->results);
    report_next_step(run, tally);
    event_blank_line();
    report_done(arena, tally, run->results.len);
    arena_free(arena);
}
