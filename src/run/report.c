#include "run/report.h"
#include "base/clock.h"
#include "run/console.h"
#include "run/events.h"

static Str describe_bytes(Arena *arena, int64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    return str_format(arena, "%.*f %s", unit > 0, size, units[unit]);
}

void buf_cost(Buf *out, Cost cost) {
    if (cost.bytes_processed || cost.bytes_billed)
        buf_format(out, ", %s processed", describe_bytes(out->arena, cost.bytes_processed).ptr);
    if (cost.bytes_billed)
        buf_format(out, ", %s billed", describe_bytes(out->arena, cost.bytes_billed).ptr);
}

void report_concurrency(const Runtime *runtime, size_t threads, size_t node_count) {
    Arena *arena = runtime->arena;
    Str target = runtime->output->name;
    Dict *data = dict_new(arena);
    dict_set(data, "node_count", value_int((int64_t)node_count));
    dict_set(data, "num_threads", value_int((int64_t)threads));
    dict_set(data, "target_name", value_str(target));
    event_blank_line();
    event_emit((LogEvent){LOG_INFO, "ConcurrencyLine",
                          str_format(arena, "Concurrency: %zu threads (target='%.*s')", threads, STR_ARG(target))},
               data);
    event_blank_line();
}

/* The JSON log's times have no "Z". */
static Value event_time(Arena *arena, int64_t micros) {
    Str iso = clock_iso(arena, micros);
    return value_str(str_take(iso, micros ? iso.len - 1 : 0));
}

static Dict *node_info(Arena *arena, const Result *result) {
    const Node *node = result->node;
    Dict *relation = dict_new(arena), *info = dict_new(arena), *meta = dict_get_dict(node->config, "meta");
    dict_set(relation, "alias", value_str(node->alias));
    dict_set(relation, "database", value_str(node->database));
    dict_set(relation, "relation_name", value_str(node->relation_name));
    dict_set(relation, "schema", value_str(node->schema));
    dict_set(info, "materialized", value_str(node_materialization(node)));
    dict_set(info, "meta", value_dict(meta ? meta : dict_new(arena)));
    dict_set(info, "node_checksum", value_str(node->checksum));
    dict_set(info, "node_finished_at", event_time(arena, result->finished_at));
    dict_set(info, "node_name", value_str(node->name));
    dict_set(info, "node_path", value_str(node->path));
    dict_set(info, "node_relation", value_dict(relation));
    dict_set(info, "node_started_at", event_time(arena, result->started_at));
    dict_set(info, "node_status", value_cstr(result->finished_at ? result_status_name(result) : "started"));
    dict_set(info, "resource_type", value_cstr(node_kind_name(node->kind)));
    dict_set(info, "unique_id", value_str(node->unique_id));
    return info;
}

void report_label_events(Arena *arena, const Result *result) {
    events_set_origin(result->worker, events_carry_data() ? node_info(arena, result) : NULL);
}

static Str short_relation_name(Arena *arena, const Runtime *runtime, const Node *node) {
    Buf name = {arena};
    if (node->database.len && !str_eq(node->database, runtime->output->database))
        buf_format(&name, "%.*s.", STR_ARG(node->database));
    buf_format(&name, "%.*s.%.*s", STR_ARG(node->schema), STR_ARG(node->alias));
    return buf_str(&name);
}

Str node_full_name(Arena *arena, const Node *node) {
    if (node->kind == NODE_SOURCE)
        return str_format(arena, "%.*s.%.*s", STR_ARG(node->source_name), STR_ARG(node->name));
    if (!value_is_set(node->version))
        return node->name;
    return str_format(arena, "%.*s%sv%.*s", STR_ARG(node->name), node->kind == NODE_UNIT_TEST ? "_" : ".",
                      STR_ARG(value_text(arena, node->version)));
}

static Str test_name(Arena *arena, const Node *node) {
    if (node->kind != NODE_UNIT_TEST)
        return node->name;
    return str_format(arena, "%.*s::%.*s", STR_ARG(dict_get_str(node->fields, "model")), STR_ARG(node->name));
}

static Str describe_node(Arena *arena, const Runtime *runtime, const Result *result) {
    const Node *node = result->node;
    switch (node->kind) {
    case NODE_MODEL:
        return str_format(arena, "%s %.*s model %s", node->is_python ? "python" : "sql",
                          STR_ARG(node_is_microbatch(node) ? S("microbatch") : node_materialization(node)),
                          short_relation_name(arena, runtime, node).ptr);
    case NODE_SEED:
        return str_concat(arena, S("seed file "), short_relation_name(arena, runtime, node));
    case NODE_SNAPSHOT:
        return str_concat(arena, S("snapshot "), short_relation_name(arena, runtime, node));
    case NODE_SOURCE:
        return str_format(arena, "freshness of %.*s.%.*s", STR_ARG(node->source_name), STR_ARG(node->name));
    case NODE_OPERATION:
        return str_format(arena, "hook: %.*s.%s.%zu", STR_ARG(node->package->name),
                          strs_contain(node->tags, S("on-run-end")) ? "on-run-end" : "on-run-start",
                          result->number - 1);
    default:
        return str_format(arena, "%s %.*s", node_kind_name(node->kind), STR_ARG(test_name(arena, node)));
    }
}

/* "3 of 7 START sql view model main.orders ........ [RUN]". The dots give way before the line would wrap. */
static Str dotted_line(Arena *arena, const Runtime *runtime, Str text, Str bracket) {
    size_t width = (size_t)dict_get_int(runtime->flags.all, "printer_width", 80), window = console_width();
    size_t said = console_unpaint(arena, bracket).len, usual = strlen("PASS in 10.00s");
    size_t others = strlen("12:00:00  ") + strlen(" []") + (said > usual ? said : usual);
    size_t room = window > others ? window - others : 0;
    Buf line = {arena};
    buf_format(&line, "%.*s ", STR_ARG(text));
    if (line.len < width && line.len < room)
        buf_repeat(&line, '.', (width < room ? width : room) - line.len);
    buf_format(&line, " [%.*s]", STR_ARG(bracket));
    return buf_str(&line);
}

static Dict *line_data(Arena *arena, const Result *result, Str description) {
    Dict *data = dict_new(arena);
    dict_set(data, result->node->kind == NODE_OPERATION ? "statement" : "description", value_str(description));
    dict_set(data, "index", value_int((int64_t)result->number));
    dict_set(data, "total", value_int((int64_t)result->total));
    return data;
}

void report_start(Arena *arena, const Runtime *runtime, const Result *result) {
    const Node *node = result->node;
    report_label_events(arena, result);
    if (events_carry_data() && node->kind != NODE_OPERATION)
        event_emit((LogEvent){LOG_DEBUG, "NodeStart", str_concat(arena, S("Starting "), node->unique_id)},
                   dict_new(arena));
    if (node->kind == NODE_EXPOSURE || node->kind == NODE_SAVED_QUERY)
        return;
    Str description = describe_node(arena, runtime, result);
    Str text = str_format(arena, "%zu of %zu START %.*s", result->number, result->total, STR_ARG(description));
    Str line = dotted_line(arena, runtime, text, S("RUN"));
    event_emit((LogEvent){LOG_INFO, node->kind == NODE_OPERATION ? "LogHookStartLine" : "LogStartLine", line},
               line_data(arena, result, description));
}

static const struct {
    const char *word;
    Color color;
    LogLevel level;
} verdicts[] = {
    [STATUS_SUCCESS] = {"OK", COLOR_GREEN, LOG_INFO},
    [STATUS_ERROR] = {"ERROR", COLOR_RED, LOG_ERROR},
    [STATUS_SKIPPED] = {"SKIP", COLOR_YELLOW, LOG_INFO},
    [STATUS_PARTIAL] = {"PARTIAL SUCCESS", COLOR_YELLOW, LOG_ERROR},
    [STATUS_NO_OP] = {"NO-OP", COLOR_YELLOW, LOG_INFO},
    [STATUS_PASS] = {"PASS", COLOR_GREEN, LOG_INFO},
    [STATUS_WARN] = {"WARN", COLOR_YELLOW, LOG_WARN},
    [STATUS_FAIL] = {"FAIL", COLOR_RED, LOG_ERROR},
};

static bool is_test(const Node *node) { return node->kind == NODE_TEST || node->kind == NODE_UNIT_TEST; }

static Str verdict(Arena *arena, const Result *result) {
    const Outcome *outcome = &result->outcome;
    if (result->node->kind == NODE_SOURCE && outcome->status == STATUS_FAIL)
        return S("ERROR STALE");
    Str word = str_of(verdicts[outcome->status].word);
    if ((outcome->status == STATUS_FAIL || outcome->status == STATUS_WARN) && value_is_set(outcome->failures))
        return str_format(arena, "%s %.*s", word.ptr, STR_ARG(value_text(arena, outcome->failures)));
    return word;
}

static const char *deed(const Result *result) {
    Status status = result->outcome.status;
    bool succeeded = status == STATUS_SUCCESS;
    if (!succeeded && status != STATUS_ERROR)
        return "";
    switch (result->node->kind) {
    case NODE_MODEL:
        return succeeded ? "created " : "creating ";
    case NODE_SEED:
        return succeeded ? "loaded " : "loading ";
    default:
        return "";
    }
}

static Str bracket(Arena *arena, const Result *result) {
    const Outcome *outcome = &result->outcome;
    bool shows_message = outcome->message.len && !result->error.ptr && !str_contains(outcome->message, S("\n")) &&
                         (outcome->status == STATUS_SUCCESS || outcome->status == STATUS_PARTIAL);
    Buf text = {arena};
    buf_add(&text, console_paint(arena, verdicts[outcome->status].color,
                                 shows_message ? outcome->message : verdict(arena, result)));
    Cost cost = {0};
    cost_add(&cost, result);
    buf_cost(&text, cost);
    if (outcome->status != STATUS_SKIPPED)
        buf_format(&text, " in %.2fs", result_seconds(result));
    return buf_str(&text);
}

static const char *result_event_name(const Result *result) {
    static const char *const by_kind[NODE_GROUP + 1] = {
        [NODE_MODEL] = "LogModelResult",      [NODE_SEED] = "LogSeedResult",
        [NODE_TEST] = "LogTestResult",        [NODE_SNAPSHOT] = "LogSnapshotResult",
        [NODE_SOURCE] = "LogFreshnessResult", [NODE_UNIT_TEST] = "LogTestResult",
        [NODE_OPERATION] = "LogHookEndLine",  [NODE_FUNCTION] = "LogFunctionResult",
    };
    NodeKind kind = result->node->kind;
    if (result->outcome.status == STATUS_SKIPPED && kind != NODE_OPERATION)
        return "SkippingDetails";
    return by_kind[kind] ? by_kind[kind] : "LogNodeNoOpResult";
}

static Value failure_count(const Result *result) {
    return value_is_set(result->outcome.failures) ? result->outcome.failures : value_int(0);
}

static Dict *finish_data(Arena *arena, const Result *result, Str description) {
    const Node *node = result->node;
    Dict *data = line_data(arena, result, description);
    bool status_is_message = node->kind == NODE_MODEL && result->outcome.status == STATUS_SUCCESS;
    dict_set(data, "status",
             value_str(status_is_message ? result->outcome.message : str_of(result_status_name(result))));
    dict_set(data, "execution_time", value_float(result_seconds(result)));
    if (result->outcome.status == STATUS_SKIPPED) {
        dict_set(data, "node_name", value_str(node->name));
        dict_set(data, "resource_type", value_cstr(node_kind_name(node->kind)));
    }
    if (is_test(node)) {
        dict_set(data, "name", value_str(test_name(arena, node)));
        dict_set(data, "num_failures", failure_count(result));
        dict_set(data, "num_models", value_int((int64_t)result->total));
        dict_set(data, "attached_node", value_str(dict_get_str(node->fields, "attached_node")));
    } else if (node->kind == NODE_SOURCE) {
        dict_set(data, "source_name", value_str(node->source_name));
        dict_set(data, "table_name", value_str(node->name));
    } else {
        dict_set(data, "result_message", value_str(result->outcome.message));
        dict_set(data, "schema", value_str(node->schema));
        dict_set(data, "relation", value_str(node->alias));
    }
    return data;
}

static void emit_node_finished(Arena *arena, const Result *result) {
    Dict *run_result = dict_new(arena), *data = dict_new(arena);
    dict_set(run_result, "adapter_response", value_dict(result->outcome.response));
    dict_set(run_result, "execution_time", value_float(result_seconds(result)));
    dict_set(run_result, "message", value_str(result->outcome.message));
    dict_set(run_result, "num_failures", failure_count(result));
    dict_set(run_result, "status", value_cstr(result_status_name(result)));
    dict_set(run_result, "thread", value_str(worker_name(arena, result->worker)));
    dict_set(run_result, "timing_info", result_timing(arena, result));
    dict_set(data, "run_result", value_dict(run_result));
    event_emit((LogEvent){LOG_DEBUG, "NodeFinished", str_concat(arena, S("Finished "), result->node->unique_id)}, data);
}

void report_finish(Arena *arena, const Runtime *runtime, const Result *result) {
    const Node *node = result->node;
    Status status = result->outcome.status;
    report_label_events(arena, result);
    Str description = describe_node(arena, runtime, result);
    Str subject = is_test(node) && status != STATUS_SKIPPED ? test_name(arena, node) : description;
    Str text = str_format(arena, "%zu of %zu %s %s%.*s", result->number, result->total, verdict(arena, result).ptr,
                          deed(result), STR_ARG(subject));
    Str line = dotted_line(arena, runtime, text, bracket(arena, result));
    event_emit((LogEvent){verdicts[status].level, result_event_name(result), line},
               events_carry_data() ? finish_data(arena, result, description) : NULL);
    if (events_carry_data() && node->kind != NODE_OPERATION)
        emit_node_finished(arena, result);
}

static Str batch_name(Arena *arena, Window batch) {
    bool is_within_a_day = batch.end - batch.start < MICROS_PER_DAY;
    return str_take(clock_iso(arena, batch.start), is_within_a_day ? strlen("2026-01-02T03") : strlen("2026-01-02"));
}

void report_batch(Context *context, Window batch, size_t index, size_t count, double seconds, const Error *error) {
    Arena *arena = context->arena;
    Status status = error ? STATUS_ERROR : STATUS_SUCCESS;
    Str word = str_of(verdicts[status].word);
    Str description = str_format(arena, "batch %.*s of %s", STR_ARG(batch_name(arena, batch)),
                                 short_relation_name(arena, context->runtime, context->node).ptr);
    Str ending = str_format(arena, "%s in %.2fs", console_paint(arena, verdicts[status].color, word).ptr, seconds);
    Str text = str_format(arena, "Batch %zu of %zu %s %s", index + 1, count, word.ptr, description.ptr);
    Buf line = {arena};
    buf_add(&line, dotted_line(arena, context->runtime, text, ending));
    if (error)
        buf_format(&line, "\n%s\n%s", error_heading(error->kind), error_describe(arena, error).ptr);
    Dict *data = dict_new(arena);
    dict_set(data, "description", value_str(description));
    dict_set(data, "status", value_cstr(error ? "error" : "success"));
    dict_set(data, "batch_index", value_int((int64_t)index + 1));
    dict_set(data, "total_batches", value_int((int64_t)count));
    dict_set(data, "execution_time", value_float(seconds));
    event_emit((LogEvent){verdicts[status].level, "LogBatchResult", buf_str(&line)}, data);
}
