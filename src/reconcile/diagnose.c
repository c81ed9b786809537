/* Telling the user where a table differs, why it probably does, and what to do. */
#include "engine/sql_scan.h"
#include "materialize/incremental/keys.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/types.h"
#include "materialize/microbatch/schedule.h"
#include "reconcile/check.h"
#include "value/datetime.h"
#include "value/number.h"

enum { COLUMNS_IN_A_SAMPLE = 4 };

static bool is_time(const Check *check, const Column *column) {
    return kind_is_time(type_kind(check->build.arena, column->type));
}

static Value quoted(const Check *check, const Column *column) {
    return value_str(dialect_quote(check->build.arena, check->build.dialect, column->name));
}

/* A keyless row is shown by its first plain columns. */
static bool add_samples(Check *check) {
    Build *build = &check->build;
    Strs shown = check->keys;
    EACH (column, check->compared) {
        TypeKind kind = type_kind(build->arena, (*column)->type);
        if (!check->keys.len && shown.len < COLUMNS_IN_A_SAMPLE && kind > KIND_NULL && kind < KIND_STRUCT)
            VEC_PUSH(build->arena, &shown, quoted(check, *column).str);
    }
    Dict *samples = dict_new(build->arena);
    for (Fault fault = 0; fault < FAULT_COUNT && shown.len; fault++) {
        if (!check->faults[fault])
            continue;
        Reply reply;
        TRY(build_ask(
            build, "drip_sample_sql",
            ARGS(value_relation(check->verdicts), value_cstr(fault_names[fault]), value_of_strs(build->arena, shown)),
            &reply));
        List *texts = list_new(build->arena);
        for (size_t row = 0; row < reply.row_count; row++)
            list_push(texts, value_str(key_values_text(build->arena, &reply.cells[row * shown.len], shown.len)));
        dict_set(samples, fault_names[fault], value_list(texts));
    }
    dict_set(check->report, "key", value_str(key_text(build->arena, shown)));
    dict_set(check->report, "sample_keys", value_dict(samples));
    return true;
}

/* The column in a `max(column)` or `watermark('column')` of the part that only incremental runs have. */
static Column *watermark_in(const Check *check, Str template) {
    SqlScanner scanner = {str_skip(template, str_find(template, S("is_incremental")))};
    Column *found = NULL;
    bool in_call = false;
    for (SqlToken token; !found && (token = sql_next(&scanner)).kind != SQL_END;) {
        Str name = token.kind == SQL_STRING ? str_slice(token.text, 1, token.text.len - 1) : name_unquoted(token.text);
        if (in_call)
            found = columns_find(check->compared, name);
        in_call = sql_is_word(token, "max") || sql_is_word(token, "watermark") || (in_call && !str_is(token.text, ")"));
    }
    return found;
}

static Column *watermark_column(const Check *check) {
    const Node *node = check->build.node;
    Column *found = columns_find(check->compared, dict_get_str(node->config, "watermark_column"));
    if (!found && check->plan.strategy != STRATEGY_MICROBATCH) {
        found = watermark_in(check, node->raw_code);
        MacroDefs macros = template_macros(check->build.arena, node);
        for (size_t i = 0; i < macros.len && !found; i++)
            found = watermark_in(check, macros.items[i]->block.body.text);
    }
    return found ? found : columns_find(check->compared, name_unquoted(dict_get_str(node->config, "event_time")));
}

static bool add_days(Check *check, Column *watermark) {
    Build *build = &check->build;
    Column *time = watermark && is_time(check, watermark) ? watermark : NULL;
    EACH (column, check->compared)
        time = !time && is_time(check, *column) ? *column : time;
    if (!time)
        return true;
    Reply reply;
    TRY(build_ask(build, "drip_days_sql",
                  ARGS(value_relation(check->verdicts), value_str(check_fault_condition(check)), quoted(check, time),
                       value_column(time)),
                  &reply));
    Dict *days = dict_new(build->arena);
    for (size_t row = 0; row < reply.row_count; row++) {
        int64_t micros;
        if (value_to_micros(reply.cells[row * 2], &micros))
            dict_put(days, value_str(str_take(clock_iso(build->arena, micros), 10)),
                     value_int(reply_int(&reply, row, 1)));
    }
    dict_set(check->report, "time_column", value_str(time->name));
    dict_set(check->report, "days", value_dict(days));
    return true;
}

static Str counted(Arena *arena, int64_t count, const char *unit) {
    return str_format(arena, "%lld %s%s", (long long)count, unit, count == 1 ? "" : "s");
}

/* In the largest unit that leaves a number of at least two. */
static Str span_text(Arena *arena, int64_t micros, bool round_up) {
    static const struct {
        const char *name;
        int64_t size;
    } units[] = {{"day", MICROS_PER_DAY},
                 {"hour", MICROS_PER_HOUR},
                 {"minute", 60 * MICROS_PER_SECOND},
                 {"second", MICROS_PER_SECOND}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && micros < 2 * units[unit].size && (!micros || micros % units[unit].size))
        unit++;
    return counted(arena, micros / units[unit].size + round_up, units[unit].name);
}

static Str batches_to_look_back(const Check *check, int64_t earliest) {
    Window since = {true, earliest, check->build.context->runtime->started_at};
    size_t batches = schedule_batches(check->build.arena, schedule_of(check->build.node), since).len;
    return str_format(check->build.arena, "%zu batches", batches ? batches - 1 : 0);
}

static void measure_lateness(const Check *check, Value latest, Value earliest, Dict *late) {
    Arena *arena = check->build.arena;
    int64_t end, start;
    double high, low;
    if (value_to_micros(latest, &end) && value_to_micros(earliest, &start)) {
        dict_set(late, "behind", value_str(span_text(arena, end - start, false)));
        dict_set(late, "behind_seconds", value_int((end - start) / MICROS_PER_SECOND));
        dict_set(late, "lookback",
                 value_str(check->plan.strategy == STRATEGY_MICROBATCH ? batches_to_look_back(check, start)
                                                                       : span_text(arena, end - start, true)));
    } else if (value_to_double(latest, &high) && value_to_double(earliest, &low)) {
        dict_set(late, "behind", value_str(str_format(arena, "%.15g", high - low)));
        dict_set(late, "lookback", value_str(str_format(arena, "%.15g", high - low + 1)));
    }
}

static bool add_lateness(Check *check, Column *watermark) {
    Build *build = &check->build;
    if (!watermark || !(check->faults[FAULT_MISSING] + check->faults[FAULT_CHANGED]))
        return true;
    Reply reply;
    Value stored = rows_of_query(build->arena, dict_get_str(check->comparison, "stored"));
    TRY(build_ask(build, "drip_lateness_sql", ARGS(value_relation(check->verdicts), stored, quoted(check, watermark)),
                  &reply));
    Dict *late = dict_new(build->arena);
    dict_set(late, "column", value_str(watermark->name));
    dict_set(late, "watermark", value_str(value_text(build->arena, reply.cells[0])));
    dict_set(late, "rows", value_int(reply_int(&reply, 0, 1)));
    measure_lateness(check, reply.cells[0], reply.cells[2], late);
    dict_set(check->report, "late", value_dict(late));
    return true;
}

static PRINTF_LIKE(2) void add_cause(Check *check, const char *format, ...) {
    Buf text = {check->build.arena};
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&text, format, arguments);
    va_end(arguments);
    list_push(dict_get_list(check->report, "causes"), value_str(buf_str(&text)));
}

static void explain_late_rows(Check *check, const Dict *late) {
    Str rows = counted(check->build.arena, dict_get_int(late, "rows", 0), "row"), behind = dict_get_str(late, "behind");
    Str where = str_is(behind, "0") || str_is(behind, "0 seconds")
                    ? S("at")
                    : str_format(check->build.arena, "up to %s behind", behind.ptr);
    add_cause(check, "%s arrived late or changed, %s the watermark (%.*s = %.*s). A lookback of %s covers that%s.",
              rows.ptr, where.ptr, STR_ARG(dict_get_str(late, "column")), STR_ARG(dict_get_str(late, "watermark")),
              dict_get_str(late, "lookback").ptr,
              check->plan.strategy == STRATEGY_MICROBATCH ? ", and lookback='auto' needs no guess" : "");
}

static void explain_stale_rows(Check *check) {
    const Dict *late = dict_get_dict(check->report, "late");
    int64_t stale = check->faults[FAULT_MISSING] + check->faults[FAULT_CHANGED], behind = dict_get_int(late, "rows", 0);
    if (stale && !dict_get_int(check->report, "rows_stored", 0)) {
        add_cause(check, "The table is empty, so a filter on its max() is NULL and lets no row in. Give that a default "
                         "with coalesce(), or use watermark().");
        return;
    }
    if (stale && check->plan.strategy == STRATEGY_MICROBATCH && schedule_of(check->build.node).is_auto) {
        add_cause(check, "Its inputs have changed since it last ran, or the table was changed by hand.");
        return;
    }
    if (behind && dict_get_str(late, "lookback").len)
        explain_late_rows(check, late);
    else if (behind || (stale && !late))
        add_cause(check,
                  "Rows arrived late, or changed after they were loaded, and the incremental filter passes them over.");
    if (late && stale > behind)
        add_cause(check, "Rows are newer than the watermark, or have none: %s",
                  check->is_unasked ? "the incremental filter passes them over, or they came during the run."
                                    : "the model may only need to run.");
}

static void explain(Check *check) {
    Build *build = &check->build;
    dict_set(check->report, "causes", no_items(build->arena));
    if (check->new_columns.len)
        add_cause(check, "The model has columns that its table lacks.");
    if (check->built_from_other_sql && (check->faults[FAULT_CHANGED] || check->faults[FAULT_MISSING]))
        add_cause(check, "The model's SQL has changed since its last full build, and older rows follow the old SQL.");
    if ((check->hooks.deletes && check->faults[FAULT_MISSING]) ||
        (check->hooks.inserts && check->faults[FAULT_EXTRA] && !check->options.keep_extra))
        add_cause(check,
                  "A post-hook deletes or adds rows of this table, and a repair would undo that. Leave such rows "
                  "out with the reconcile config's `where`.");
    if (check->repeated_keys && check->faults[FAULT_MISSING])
        add_cause(check, "The full query has several rows for some keys, and runs replace one with another. If a key "
                         "should have one row, pick it in the model; if not, add columns to the key. A repair would "
                         "store them all.");
    explain_stale_rows(check);
    if (check->faults[FAULT_DUPLICATED])
        add_cause(check, check->keys.len
                             ? "Rows are stored twice under one key: a predicate hid the old row, or they were loaded "
                               "before there was a key."
                             : "Rows are stored twice: the model reads them again, and has no key to match them on.");
    if (check->faults[FAULT_EXTRA] && !check->options.keep_extra)
        add_cause(check, "The source no longer has some rows, and an incremental run does not see deletions. If the "
                         "table is their only copy, keep them with --keep-extra.");
    if (check->faults[FAULT_EXTRA] && check->faults[FAULT_MISSING] && check->options.keep_extra && !check->keys.len)
        add_cause(check, "With no key, a row that changed is one missing and one extra, and --keep-extra keeps its old "
                         "version too. Give the column that names a row a `unique` test, or if the source has dropped "
                         "nothing, repair without that flag.");
}

static Str repair_command(const Check *check) {
    const Node *node = check->build.node;
    Str target = check->build.context->runtime->flags.target;
    Buf command = {check->build.arena};
    buf_format(&command, "drip reconcile --select %.*s", STR_ARG(node->name));
    if (value_is_set(node->version))
        buf_format(&command, ".v%.*s", STR_ARG(value_text(command.arena, node->version)));
    buf_cstr(&command, check->options.keep_extra ? " --repair --keep-extra" : " --repair");
    if (target.len)
        buf_format(&command, " --target %.*s", STR_ARG(target));
    return buf_str(&command);
}

bool diagnose(Check *check) {
    Column *watermark = watermark_column(check);
    if (check->verdicts)
        TRY(add_samples(check) && add_days(check, watermark) && add_lateness(check, watermark));
    explain(check);
    dict_set(check->report, "repair_command", value_str(repair_command(check)));
    return true;
}
