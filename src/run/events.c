#include "run/events.h"
#include "base/clock.h"
#include "run/console.h"
#include "run/log_file.h"
#include "value/json.h"
#include "value/masked.h"
#include <unistd.h>

static const char *const level_names[] = {"debug", "info", "warn", "error"};

/* dbt's codes for the events that tools pick out of the JSON log. */
static const struct {
    const char *name, *code;
} event_codes[] = {
    {"MainReportVersion", "A001"},
    {"SQLQuery", "E016"},
    {"SQLQueryStatus", "E017"},
    {"AdapterRegistered", "E034"},
    {"FinishedRunningStats", "E047"},
    {"JinjaLogWarning", "I061"},
    {"JinjaLogInfo", "I062"},
    {"JinjaLogDebug", "I063"},
    {"LogTestResult", "Q007"},
    {"LogStartLine", "Q011"},
    {"LogModelResult", "Q012"},
    {"LogSnapshotResult", "Q015"},
    {"LogSeedResult", "Q016"},
    {"LogFreshnessResult", "Q018"},
    {"LogNodeNoOpResult", "Q019"},
    {"NodeStart", "Q024"},
    {"NodeFinished", "Q025"},
    {"ConcurrencyLine", "Q027"},
    {"LogHookStartLine", "Q032"},
    {"LogHookEndLine", "Q033"},
    {"SkippingDetails", "Q034"},
    {"NothingToDo", "Q035"},
    {"CommandCompleted", "Q039"},
    {"ShowNode", "Q041"},
    {"CompiledNode", "Q042"},
    {"LogBatchResult", "Q046"},
    {"FoundStats", "W006"},
    {"MainEncounteredError", "Z002"},
    {"Formatting", "Z017"},
    {"RunResultWarning", "Z021"},
    {"RunResultFailure", "Z022"},
    {"StatsLine", "Z023"},
    {"RunResultError", "Z024"},
    {"SQLCompiledPath", "Z026"},
    {"EndOfRunSummary", "Z030"},
    {"Note", "Z050"},
    {"PrintEvent", "Z052"},
    {"MainReportArgs", "A002"},
    {"CheckNodeTestFailure", "Z027"},
    {"RunResultWarningMessage", "Z046"},
    {"CatchableExceptionOnRun", "W002"},
    {"LogFunctionResult", "Q047"},
};

static EventSettings settings;
static _Thread_local struct {
    size_t worker;
    Dict *node_info, *data;
} origin;

Str worker_name(Arena *arena, size_t worker) {
    return worker ? str_format(arena, "Thread-%zu (worker)", worker) : S("MainThread");
}

static const char *event_code(const char *name) {
    for (size_t i = 0; i < COUNT_OF(event_codes); i++)
        if (strcmp(event_codes[i].name, name) == 0)
            return event_codes[i].code;
    return "Z050";
}

static Value event_data(Arena *arena, const LogEvent *event, Str message) {
    Dict *data = origin.data ? dict_copy(arena, origin.data) : dict_new(arena);
    for (size_t i = 0; i < COUNT_OF(event->fields) && event->fields[i].key; i++)
        dict_set(data, event->fields[i].key, value_str(event->fields[i].text));
    if (!origin.data && !data->len)
        dict_set(data, "msg", value_str(message));
    if (origin.node_info)
        dict_set(data, "node_info", value_dict(origin.node_info));
    return value_masked(arena, value_dict(data));
}

static void add_json(Buf *line, const LogEvent *event, Str message) {
    Arena *arena = line->arena;
    Dict *info = dict_new(arena), *whole = dict_new(arena);
    dict_set(info, "category", value_cstr(""));
    dict_set(info, "code", value_cstr(event_code(event->name)));
    dict_set(info, "extra", value_dict(dict_new(arena)));
    dict_set(info, "invocation_id", value_str(settings.invocation_id));
    dict_set(info, "level", value_cstr(level_names[event->level]));
    dict_set(info, "msg", value_str(message));
    dict_set(info, "name", value_cstr(event->name));
    dict_set(info, "pid", value_int(getpid()));
    dict_set(info, "thread", value_str(worker_name(arena, origin.worker)));
    dict_set(info, "ts", value_str(clock_iso(arena, clock_now())));
    dict_set(whole, "data", event_data(arena, event, message));
    dict_set(whole, "info", value_dict(info));
    buf_json(line, value_dict(whole), (JsonStyle){0});
}

static void add_stamp(Buf *line, const LogEvent *event, LogFormat format) {
    Civil now = civil_from_micros(clock_now());
    buf_format(line, "%02d:%02d:%02d", now.hour, now.minute, now.second);
    if (format == FORMAT_DEBUG)
        buf_format(line, ".%06d [%-5s] [%s]: ", now.micro, level_names[event->level],
                   worker_name(line->arena, origin.worker).ptr);
    else
        buf_cstr(line, "  ");
}

static Str format_line(Arena *arena, const LogEvent *event, LogFormat format, Str message) {
    Buf line = {arena};
    if (format == FORMAT_JSON) {
        add_json(&line, event, message);
    } else {
        if (!event->plain || format == FORMAT_DEBUG)
            add_stamp(&line, event, format);
        buf_add(&line, message);
    }
    buf_char(&line, '\n');
    return buf_str(&line);
}

static bool takes(Channel channel, const LogEvent *event) {
    return event->plain || (!channel.is_off && event->level >= channel.level);
}

static void deliver(const LogEvent *event) {
    /* `ls` answers with the same event as print(), but brings its own data. */
    if (settings.hides_print && !origin.data && strcmp(event->name, "PrintEvent") == 0)
        return;
    Arena *arena = arena_new();
    if (takes(settings.console, event))
        console_write(format_line(arena, event, settings.console.format, event->message));
    if (takes(settings.file, event))
        log_file_write(format_line(arena, event, settings.file.format, console_unpaint(arena, event->message)));
    arena_free(arena);
}

void events_configure(EventSettings wanted) {
    settings = wanted;
    log_set_sink(deliver);
}

bool events_carry_data(void) { return settings.console.format == FORMAT_JSON || settings.file.format == FORMAT_JSON; }

void event_emit(LogEvent event, Dict *data) {
    origin.data = data;
    log_emit(event);
    origin.data = NULL;
}

void event_blank_line(void) { log_emit((LogEvent){LOG_INFO, "Formatting", S("")}); }

void events_set_origin(size_t worker, Dict *node_info) {
    origin.worker = worker;
    origin.node_info = node_info;
}
