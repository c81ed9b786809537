#include "reconcile/check.h"
#include "base/clock.h"
#include "base/log.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/state.h"
#include "reconcile/report.h"

const char *const fault_names[FAULT_COUNT] = {"missing", "changed", "duplicated", "extra"};

static Fault last_fault(const Check *check) { return check->options.keep_extra ? FAULT_DUPLICATED : FAULT_EXTRA; }

/* A second row is stale only under a unique key: an append may repeat rows on purpose. */
bool check_found_drift(const Check *check) {
    Fault last = check->is_unasked && !check->key_is_unique ? FAULT_CHANGED : last_fault(check);
    for (Fault fault = 0; fault <= last; fault++)
        if (check->faults[fault])
            return true;
    return check->new_columns.len;
}

Str check_fault_condition(const Check *check) {
    Strs names = {0};
    for (Fault fault = 0; fault <= last_fault(check); fault++)
        VEC_PUSH(check->build.arena, &names, str_of(fault_names[fault]));
    return str_format(check->build.arena, "drip_verdict in ('%s')",
                      strs_join(check->build.arena, names, S("', '")).ptr);
}

static bool begin(Check *check) {
    Build *build = &check->build;
    /* A repair must see what was committed while it waited for the table's lock. */
    if (build->dialect->transactional_ddl && !check->options.repair)
        TRY(session_begin(build->context->session, build->err) &&
            build_tidy_by(build, "drip_one_snapshot_sql", NO_ARGS));
    build->skips_pre_hooks = true;
    return build_begin(build) && hooks_set_session(build);
}

static bool compare_once(Check *check) {
    memset(check->faults, 0, sizeof check->faults);
    TRY(sides_describe(check) && history_skip_if_kept(check));
    return check->skip_reason.ptr || compare_sides(check);
}

static bool compare(Check *check) {
    bool again;
    TRY(compare_once(check) && refine_volatile_columns(check, &again));
    TRY(!again || compare_once(check));
    TRY(refine_hooks(check, &again));
    TRY(!again || compare_once(check));
    TRY(!refine_row_order(check) || compare_once(check));
    TRY(refine_key(check, &again));
    TRY(!again || compare_once(check));
    TRY(refine_scope(check, &again));
    return !again || compare_once(check);
}

static bool compare_and_repair(Check *check) {
    TRY(expected_render(check));
    if (check->skip_reason.ptr)
        return true;
    TRY(begin(check) && expected_prepare(check));
    if (check->options.repair)
        TRY(repair_schema(check));
    TRY(compare(check));
    if (check->skip_reason.ptr)
        return true;
    if (check_found_drift(check))
        TRY(diagnose(check) && (!check->options.repair || repair_rows(check)));
    return session_commit(check->build.context->session, check->build.err);
}

static const char *verdict_of(const Check *check, bool ok) {
    if (!ok || check->skip_reason.ptr)
        return ok ? "skipped" : "error";
    return !check_found_drift(check) ? "equal" : check->options.repair ? "repaired" : "drifted";
}

static void remember(const Check *check) {
    const Build *build = &check->build;
    Dict *facts = dict_new(build->arena);
    dict_set(facts, "sql", value_str(template_checksum(build->arena, build->node)));
    const char *const kept[] = {"seconds", "verdict", "days", "missing", "changed", "duplicated", "extra"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (value_truthy(dict_get(check->report, kept[i])))
            dict_set(facts, kept[i], dict_get(check->report, kept[i]));
    state_note(build->context, "check", S(""), facts);
}

bool check_model(Context *context, Check *check) {
    double started = clock_seconds();
    Build *build = &check->build;
    TRY(build_open(context_for_full_query(context->arena, context), RELATION_TABLE, build));
    TRY(reconcile_settings_read(build->arena, build->node, &check->settings, build->err));
    if (!dict_get_bool(build->config, "full_refresh", true) && check->options.repair)
        check->options.keep_extra = true;
    Str built_from = dict_get_str(state_latest(context, "full"), "sql");
    check->built_from_other_sql = built_from.len && !str_eq(built_from, template_checksum(build->arena, build->node));
    check->hooks = hooks_effects(build);
    check->report = dict_new(build->arena);
    dict_set(check->report, "unique_id", value_str(build->node->unique_id));
    dict_set(check->report, "name", value_str(build->node->name));
    dict_set(check->report, "relation_name", value_str(build->node->relation_name));

    bool ok =
        (node_is_federated(build->node) ? federate_plan : plan_read)(build, &check->plan) && compare_and_repair(check);
    session_rollback(context->session);
    build->script.len = 0; /* target/run keeps the model's own SQL */
    Value ignored;
    ok = build_close(build, ok, &ignored);

    dict_set(check->report, "verdict", value_cstr(verdict_of(check, ok)));
    dict_set(check->report, "reason",
             ok ? value_str_or_none(check->skip_reason)
                : value_str(str_copy(build->arena, str_of(build->err->message))));
    dict_set(check->report, "seconds", value_float((double)(int64_t)((clock_seconds() - started) * 1000) / 1000));
    if (build->existing)
        remember(check);
    return ok;
}

bool reconcile_node(Task *task, ReconcileOptions options) {
    Context *context = task->context;
    Check check = {.options = options};
    bool ok = check_model(context, &check);
    task->outcome =
        (Outcome){STATUS_ERROR, .response = check.report ? check.report : dict_new(context->arena), .failures = NONE};
    TRY(ok);
    bool has_drift = check_found_drift(&check) && !options.repair;
    task->outcome.status = check.skip_reason.ptr ? STATUS_NO_OP : has_drift ? STATUS_FAIL : STATUS_PASS;
    task->outcome.message = report_headline(context->arena, check.report);
    if (has_drift)
        task->outcome.failures = value_int(report_fault_count(check.report));
    log_say(LOG_INFO, "ReconcileReport", "%s", report_text(context->arena, check.report, task->outcome.message).ptr);
    return true;
}
