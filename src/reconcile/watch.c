/* The check that follows an incremental run unasked. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/state.h"
#include "reconcile/check.h"
#include "reconcile/report.h"
#include "value/number.h"

enum { CHEAP_SECONDS = 1, SMALL_TABLE_ROWS = 1000000 };
#define DEFAULT_INTERVAL (7 * MICROS_PER_DAY)

static const Dict *latest_proof(Context *context) {
    const Dict *built = state_latest(context, "full"), *checked = state_latest(context, "check");
    return dict_get_int(checked, "at", 0) > dict_get_int(built, "at", 0) ? checked : built;
}

/* A large table that drip has no record of is not checked at once, but its week starts now. */
static bool is_due_without_record(Context *context) {
    Build build;
    int64_t rows;
    if (!build_open(context, RELATION_TABLE, &build) ||
        !count_rows(&build, value_relation(build.target), no_items(build.arena), &rows))
        return false;
    if (rows < SMALL_TABLE_ROWS)
        return true;
    Dict *facts = dict_new(build.arena);
    dict_set(facts, "sql", value_str(template_checksum(build.arena, build.node)));
    dict_set(facts, "seconds", value_int(CHEAP_SECONDS));
    dict_set(facts, "verdict", value_cstr("unchecked"));
    state_note(context, "check", S(""), facts);
    return false;
}

static bool is_due(Context *context, const ReconcileSettings *settings) {
    if (settings->cadence == CHECK_NEVER || (context->output->dialect->bills_by_use && !settings->is_configured))
        return false;
    if (settings->cadence == CHECK_EVERY_RUN)
        return true;
    const Dict *proof = latest_proof(context);
    if (!proof)
        return settings->cadence == CHECK_BY_INTERVAL || is_due_without_record(context);
    if (!str_eq(dict_get_str(proof, "sql"), template_checksum(context->arena, context->node)))
        return true;
    int64_t age = clock_now() - dict_get_int(proof, "at", 0);
    if (settings->cadence == CHECK_BY_INTERVAL)
        return age >= settings->interval;
    double seconds = 0;
    value_to_double(dict_get(proof, "seconds"), &seconds);
    return seconds < CHEAP_SECONDS || age >= DEFAULT_INTERVAL;
}

bool reconcile_after_run(Task *task) {
    Context *context = task->context;
    if (!node_is_incremental(context->node))
        return true;
    ReconcileSettings settings;
    TRY(reconcile_settings_read(context->arena, context->node, &settings, context->err));
    if (task->outcome.status != STATUS_SUCCESS || !state_ran_incrementally(context) || reads_part(context) ||
        interrupt_requested() || !is_due(context, &settings))
        return true;

    Check check = {.options = {settings.on_drift == DRIFT_REPAIR, .keep_extra = true}, .is_unasked = true};
    if (!check_model(context, &check)) {
        log_say(LOG_INFO, "Note", "%.*s: could not be checked against its full refresh; logs/dbt.log says why",
                STR_ARG(context->node->name));
        log_say(LOG_DEBUG, "Note", "%s", context->err->message);
        return true;
    }
    if (!check_found_drift(&check))
        return true;
    Str text = report_text(context->arena, check.report, report_counts(context->arena, check.report));
    dict_set(task->outcome.response, "drift", value_str(report_headline(context->arena, check.report)));
    if (settings.on_drift == DRIFT_REPAIR) {
        log_say(LOG_INFO, "DriftRepaired", "Repaired drift in %s", text.ptr);
        return true;
    }
    dict_set(task->outcome.response, "repair_command", dict_get(check.report, "repair_command"));
    if (settings.on_drift == DRIFT_FAIL)
        return fail(context->err, "Found drift in %s", text.ptr);
    return log_warning(context->err, "DriftFound", "Found drift in %s", text.ptr);
}
