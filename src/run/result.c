#include "run/result.h"
#include "context/record.h"
#include "run/events.h"
#include "value/datetime.h"
#include "value/masked.h"

Result *result_start(Arena *arena, Node *node, size_t worker) {
    Result *result = NEW(arena, Result);
    *result = (Result){node, .worker = worker, .started_at = clock_now()};
    return result;
}

static Windows copy_windows(Arena *arena, Windows windows) {
    Windows copy = {0};
    EACH (window, windows)
        VEC_PUSH(arena, &copy, *window);
    return copy;
}

static Str describe_failure(Arena *arena, const Node *node, const Error *failure) {
    return str_format(arena, "%s in %s %.*s (%.*s)\n%s", error_heading(failure->kind), node_kind_name(node->kind),
                      STR_ARG(node->name), STR_ARG(node->original_file_path), error_describe(arena, failure).ptr);
}

void result_finish(Arena *arena, Result *result, Outcome outcome, const Error *failure) {
    result->finished_at = clock_now();
    result->outcome = (Outcome){
        .status = outcome.status,
        .message = str_copy(arena, outcome.message),
        .response = outcome.response ? value_deep_copy(arena, value_dict(outcome.response)).dict : dict_new(arena),
        .failures = value_is_set(outcome.failures) ? value_deep_copy(arena, outcome.failures) : NONE,
        .batches_done = copy_windows(arena, outcome.batches_done),
        .batches_failed = copy_windows(arena, outcome.batches_failed),
    };
    if (failure) {
        result->outcome.status = outcome.status == STATUS_PARTIAL ? STATUS_PARTIAL : STATUS_ERROR;
        result->outcome.message = result->error = describe_failure(arena, result->node, failure);
    }
}

double result_seconds(const Result *result) {
    return result->started_at ? (double)(result->finished_at - result->started_at) / MICROS_PER_SECOND : 0;
}

bool result_failed(const Result *result) {
    Status status = result->outcome.status;
    return status == STATUS_ERROR || status == STATUS_FAIL || status == STATUS_PARTIAL;
}

const char *result_status_name(const Result *result) {
    static const char *const names[] = {
        [STATUS_SUCCESS] = "success", [STATUS_ERROR] = "error",
        [STATUS_SKIPPED] = "skipped", [STATUS_PARTIAL] = "partial success",
        [STATUS_NO_OP] = "no-op",     [STATUS_PASS] = "pass",
        [STATUS_WARN] = "warn",       [STATUS_FAIL] = "fail",
    };
    Status status = result->outcome.status;
    if (result->node->kind == NODE_SOURCE && result_failed(result))
        return status == STATUS_FAIL ? "error" : "runtime error";
    return names[status];
}

void cost_add(Cost *total, const Result *result) {
    total->bytes_processed += dict_get_int(result->outcome.response, "bytes_processed", 0);
    total->bytes_billed += dict_get_int(result->outcome.response, "bytes_billed", 0);
}

static Value iso_text(Arena *arena, int64_t micros) { return value_str(clock_iso(arena, micros)); }

/* Compiling takes too little time to measure apart, so all of it counts as "execute". */
static Value timing(Arena *arena, const Result *result, Value (*moment)(Arena *, int64_t)) {
    List *phases = list_new(arena);
    for (int executing = 0; result->started_at && executing <= 1; executing++) {
        Dict *phase = dict_new(arena);
        dict_set(phase, "name", value_cstr(executing ? "execute" : "compile"));
        dict_set(phase, "started_at", moment(arena, result->started_at));
        dict_set(phase, "completed_at", moment(arena, executing ? result->finished_at : result->started_at));
        list_push(phases, value_dict(phase));
    }
    return value_list(phases);
}

Value result_timing(Arena *arena, const Result *result) { return timing(arena, result, iso_text); }

static Value windows_to_list(Arena *arena, Windows windows) {
    List *list = list_new(arena);
    EACH (window, windows) {
        Value bounds[] = {value_datetime_utc(arena, window->start), value_datetime_utc(arena, window->end)};
        list_push(list, value_list(list_of(arena, bounds, COUNT_OF(bounds))));
    }
    return value_list(list);
}

static Value batch_results(Arena *arena, const Outcome *outcome) {
    if (!outcome->batches_done.len && !outcome->batches_failed.len)
        return NONE;
    Dict *batches = dict_new(arena);
    dict_set(batches, "successful", windows_to_list(arena, outcome->batches_done));
    dict_set(batches, "failed", windows_to_list(arena, outcome->batches_failed));
    return value_dict(batches);
}

static bool read_moment(Arena *arena, Value text, int64_t *micros) {
    Value moment;
    return text.type == TYPE_STR && datetime_parse_iso(arena, text.str, &moment) && value_to_micros(moment, micros);
}

Windows result_entry_batches(Arena *arena, const Dict *entry, const char *which) {
    Windows windows = {0};
    const List *pairs = dict_get_list(dict_get_dict(entry, "batch_results"), which);
    for (size_t i = 0; pairs && i < pairs->len; i++) {
        Value pair = pairs->items[i];
        Window window = {.is_set = true};
        if (pair.type == TYPE_LIST && pair.list->len == 2 && read_moment(arena, pair.list->items[0], &window.start) &&
            read_moment(arena, pair.list->items[1], &window.end))
            VEC_PUSH(arena, &windows, window);
    }
    return windows;
}

static Dict *common_fields(Arena *arena, const Result *result) {
    const Outcome *outcome = &result->outcome;
    Dict *fields = dict_new(arena);
    dict_set(fields, "status", value_cstr(result_status_name(result)));
    dict_set(fields, "timing", result_timing(arena, result));
    dict_set(fields, "thread_id", value_str(result->worker ? worker_name(arena, result->worker) : S("main")));
    dict_set(fields, "execution_time", value_float(result_seconds(result)));
    dict_set(fields, "adapter_response", value_masked(arena, value_dict(outcome->response)));
    dict_set(fields, "message", value_masked(arena, value_str_or_none(outcome->message)));
    dict_set(fields, "failures", outcome->failures);
    dict_set(fields, "batch_results", batch_results(arena, outcome));
    return fields;
}

Dict *result_to_dict(Arena *arena, const Result *result) {
    const Node *node = result->node;
    Dict *entry = common_fields(arena, result);
    dict_set(entry, "unique_id", value_str(node->unique_id));
    dict_set(entry, "compiled", node->raw_code.len ? value_bool(node->compiled_code.ptr != NULL) : NONE);
    dict_set(entry, "compiled_code", value_masked(arena, value_str_or_none(node->compiled_code)));
    dict_set(entry, "relation_name", value_masked(arena, value_str_or_none(node->relation_name)));
    return entry;
}

typedef struct ResultObject {
    Object object;
    const Result *result;
    Arena *arena;
    Dict *fields; /* built on first use, since most hooks read no result */
} ResultObject;

static Dict *fields_of(ResultObject *self) {
    if (!self->fields) {
        self->fields = common_fields(self->arena, self->result);
        Value steps = timing(self->arena, self->result, value_datetime);
        EACH (step, *steps.list)
            *step = value_record(self->arena, step->dict);
        dict_set(self->fields, "timing", steps);
        dict_set(self->fields, "status", jinja_enum_member(str_of(result_status_name(self->result))));
        dict_set(self->fields, "agate_table", NONE);
        dict_set(self->fields, "node", value_node_record(self->arena, self->result->node));
    }
    return self->fields;
}

static bool result_attribute(Call *call, Str name, Value *out) {
    *out = dict_lookup(fields_of((ResultObject *)call->self.object), name);
    return true;
}

static Value result_data(const Object *object, Arena *arena) {
    ResultObject *self = (ResultObject *)object;
    Dict *data = dict_copy(arena, fields_of(self));
    dict_set(data, "status", value_cstr(result_status_name(self->result)));
    dict_set(data, "timing", result_timing(arena, self->result));
    dict_set(data, "node", value_with_iso_times(arena, node_to_dict(arena, self->result->node)));
    return value_dict(data);
}

static bool result_method_to_dict(Call *call, Value *out) {
    *out = result_data(call->self.object, call->arena);
    return true;
}

static void result_repr(const Object *object, Buf *out) {
    const Result *result = ((const ResultObject *)object)->result;
    buf_format(out, "RunResult(%.*s, %s)", STR_ARG(result->node->unique_id), result_status_name(result));
}

static const Builtin result_methods[] = {{"to_dict", result_method_to_dict, .takes_rest = true}, {0}};
static const ObjectType result_type = {"RunResult",         result_methods,      .attribute = result_attribute,
                                       .text = result_repr, .repr = result_repr, .to_data = result_data};

Value value_result(Arena *arena, const Result *result) {
    ResultObject *self = NEW(arena, ResultObject);
    *self = (ResultObject){{&result_type}, result, arena};
    return value_object(&self->object);
}
