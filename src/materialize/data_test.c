/* Data tests: a query of failing rows, counted against thresholds and perhaps stored. */
#include "base/log.h"
#include "context/results.h"
#include "context/table.h"
#include "materialize/natives.h"
#include "materialize/verdict.h"
#include "value/number.h"

bool test_fetch_main(Context *context, Str sql) {
    TRY(context_write_run_file(context, sql));
    Reply reply;
    TRY(session_execute(context->session, (Request){sql, .fetch = true}, &reply, context->err));
    Dict *response = dict_new(context->arena);
    dict_set(response, "_message", value_str(str_or(reply.status, S("OK"))));
    context_store_result(context, S("main"), value_response(context->arena, response),
                         value_table(context->arena, &reply));
    return true;
}

/* Stores the rows of `*sql`, which then reads them back. */
static bool store_failures(Context *context, Str *sql, Value *out) {
    Str kind = str_or(dict_get_str(context->node->config, "store_failures_as"), S("table"));
    RelationType type = relation_type_named(kind);
    if (type != RELATION_TABLE && type != RELATION_VIEW)
        return fail_as(context->err, ERROR_COMPILATION,
                       "store_failures_as is '%.*s'; it must be 'table', 'view' or 'ephemeral'", STR_ARG(kind));
    Build build;
    TRY(build_open(context, type, &build));
    TRY(catalog_ensure_schema(context, build.target));
    bool ok =
        build_begin(&build) &&
        (type == RELATION_VIEW ? build_replace_view(&build, *sql) : build_replace_table(&build, *sql, NULL, NULL)) &&
        build_commit(&build, true);
    TRY(build_close(&build, ok, out));
    /* The parser names it only when the test's own config asks for storing. */
    context->node->relation_name = str_copy(context->runtime->arena, relation_render(context->arena, build.target));
    return macro_text(context, "drip_select_all", ARGS(value_relation(build.target)), sql);
}

static Value setting(const Context *context, const char *name, const char *fallback) {
    Value value = dict_get(context->node->config, name);
    return value_is_set(value) ? value : value_cstr(fallback);
}

static bool data_test(Call *call, Value *out) {
    Context *context = context_of(call);
    Str sql;
    TRY(read_sql(context, &sql));
    if (!context->node || !sql.len)
        return fail_as(call->err, ERROR_COMPILATION, "this test has no query");
    Value limit = dict_get(context->node->config, "limit"), stores;
    if (value_is_set(limit))
        TRY(macro_text(context, "get_limit_subquery_sql", ARGS(value_str(sql), limit), &sql));
    *out = materialization_result(call->arena, NULL);
    TRY(macro_call(context, "should_store_failures", NO_ARGS, &stores));
    if (value_truthy(stores))
        TRY(store_failures(context, &sql, out));
    TRY(macro_text(context, "get_test_sql",
                   ARGS(value_str(sql), setting(context, "fail_calc", "count(*)"), setting(context, "warn_if", "!= 0"),
                        setting(context, "error_if", "!= 0"), NONE),
                   &sql));
    return test_fetch_main(context, sql);
}

static Value cell_named(const Reply *rows, const char *name) {
    for (size_t i = 0; i < rows->fields.len; i++)
        if (str_eq_nocase(rows->fields.items[i].name, str_of(name)))
            return rows->cells[i];
    return UNDEFINED;
}

/* An engine with no boolean type answers with a number or a word. */
static bool is_true(Value cell) {
    return cell.type == TYPE_STR ? str_eq_nocase(cell.str, S("true")) || str_is(cell.str, "1") : value_truthy(cell);
}

bool data_test_judge(Context *context, const Reply *rows, Outcome *outcome) {
    if (rows->row_count != 1 || rows->fields.len != 3)
        return fail(context->err,
                    "a test's verdict must be one row of three columns, not %zu of %zu; check that its "
                    "fail_calc is an aggregate",
                    rows->row_count, rows->fields.len);
    Value failures;
    if (!number_truncate(context->arena, cell_named(rows, "failures"), &failures))
        return fail(context->err, "fail_calc gave %.*s instead of a number; a sum over no rows needs coalesce(..., 0)",
                    STR_ARG(value_repr(context->arena, cell_named(rows, "failures"))));
    bool may_fail = !str_eq_nocase(dict_get_str(context->node->config, "severity"), S("warn"));
    bool fails = may_fail && is_true(cell_named(rows, "should_error"));
    if (!fails && !is_true(cell_named(rows, "should_warn"))) {
        *outcome = (Outcome){STATUS_PASS, .response = outcome->response, .failures = value_int(0)};
        return true;
    }
    outcome->status = fails || log_warning_fate("LogTestResult") == WARNING_FATAL ? STATUS_FAIL : STATUS_WARN;
    outcome->failures = failures;
    Str threshold = value_text(context->arena, setting(context, fails ? "error_if" : "warn_if", "!= 0"));
    outcome->message =
        str_format(context->arena, "Got %.*s result%s, configured to %s if %.*s",
                   STR_ARG(value_text(context->arena, failures)), value_equal(failures, value_int(1)) ? "" : "s",
                   outcome->status == STATUS_FAIL ? "fail" : "warn", STR_ARG(threshold));
    return true;
}

const Builtin data_test_natives[] = {
    {"materialization_test_default", data_test},
    {0},
};
