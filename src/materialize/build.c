/* The life of a build: its hooks, its transaction and the record of what it ran. */
#include "base/log.h"
#include "context/results.h"
#include "engine/sql_scan.h"
#include "materialize/hook_guard.h"
#include "materialize/natives.h"
#include "materialize/python.h"
#include "materialize/scratch.h"
#include "value/number.h"

bool build_open(Context *context, RelationType type, Build *out) {
    Arena *arena = context->arena;
    if (!context->node || !context->session)
        return fail_as(context->err, ERROR_COMPILATION, "a materialization can run only while its node is being built");
    *out = (Build){
        .context = context,
        .arena = arena,
        .err = context->err,
        .dialect = context->output->dialect,
        .node = context->node,
        .config = context->node->config,
        .target = relation_copy(arena, context_relation_of(context, context->node)),
        .script = {arena},
        .response = dict_new(arena),
        .last_change = {.rows_affected = -1, .status = S("OK")},
    };
    out->target->type = type;
    TRY(relation_check_name(out->target, context->err));
    TRY(read_sql(context, &out->sql) && context_is_full_refresh(context, &out->is_full_refresh));
    return catalog_find(context, out->target, &out->existing);
}

static void record(Build *build, Str sql) {
    sql = str_trim(sql);
    if (build->script.len)
        buf_char(&build->script, '\n');
    buf_add(&build->script, sql);
    buf_cstr(&build->script, str_ends_with(sql, S(";")) ? "\n" : ";\n");
}

static bool run_recorded(Build *build, Str sql, Reply *reply) {
    record(build, sql);
    return session_execute(build->context->session, (Request){sql}, reply, build->err);
}

bool build_change(Build *build, Str sql, Reply *reply) {
    Reply done = {0};
    if (!sql_is_blank(sql)) {
        TRY(run_recorded(build, sql, &done));
        build->last_change = done;
    }
    if (reply)
        *reply = done;
    return true;
}

bool build_change_by(Build *build, const char *macro, Args args, Reply *reply) {
    Str sql;
    return macro_text(build->context, macro, args, &sql) && build_change(build, sql, reply);
}

static bool build_tidy(Build *build, Str sql) {
    Reply ignored;
    return sql_is_blank(sql) || run_recorded(build, sql, &ignored);
}

bool build_tidy_by(Build *build, const char *macro, Args args) {
    Str sql;
    return macro_text(build->context, macro, args, &sql) && build_tidy(build, sql);
}

bool build_ask(Build *build, const char *macro, Args args, Reply *reply) {
    Str sql;
    TRY(macro_text(build->context, macro, args, &sql));
    return session_execute(build->context->session, (Request){sql, .fetch = true}, reply, build->err);
}

int64_t reply_int(const Reply *reply, size_t row, size_t column) {
    Value cell = reply->cells[row * reply->fields.len + column];
    if (cell.type == TYPE_INT)
        return cell.integer;
    double number;
    return value_to_double(cell, &number) && number > -0x1p63 && number < 0x1p63 ? (int64_t)number : 0;
}

static bool run_hooks(Build *build, const char *which, bool inside_transaction) {
    Value hooks;
    TRY(read_global(build->context, which, &hooks));
    if (!value_is_sequence(hooks))
        return true;
    hook_guard_begin(build);
    bool ok = macro_call(build->context, "run_hooks", ARGS(hooks, value_bool(inside_transaction)), NULL);
    hook_guard_end(build);
    return ok;
}

/* A project's own create_table_as or create_view_as prints the header itself. */
static bool send_sql_header(Build *build) {
    Context *context = build->context;
    if (!build->dialect->temporary_tables || !dict_get_str(build->config, "sql_header").len ||
        build_has_own_create(build))
        return true;
    return build_tidy(build, take_sql_header(context));
}

bool build_run_python(Build *build) {
    /* A clone is not compiled, and neither is a microbatch model outside its batches. */
    bool is_compiled = dict_get_str(build->context->names, "compiled_code").ptr;
    return !build->node->is_python || build->node->kind != NODE_MODEL || !is_compiled ||
           python_run(build->context, &build->sql);
}

bool build_begin(Build *build) {
    Session *session = build->context->session;
    if (!build->skips_pre_hooks)
        TRY(run_hooks(build, "pre_hooks", false));
    if (build->dialect->transactional_ddl)
        TRY(session_begin(session, build->err));
    TRY(build_tidy_by(build, "drip_lock_relation", ARGS(value_relation(build->target))));
    if (!build->skips_pre_hooks)
        TRY(run_hooks(build, "pre_hooks", true));
    if (!build->dialect->transactional_ddl)
        TRY(session_commit(session, build->err));
    return send_sql_header(build) && build_run_python(build);
}

static bool apply_grants(Build *build, bool rebuilt) {
    Value existing = build->existing ? value_relation(build->existing) : NONE,
          grants = dict_get(build->config, "grants");
    Value revokes;
    TRY(macro_call(build->context, "should_revoke", ARGS(existing, value_bool(rebuilt)), &revokes));
    return macro_call(build->context, "apply_grants",
                      ARGS(value_relation(build->target), value_is_set(grants) ? grants : NONE, revokes), NULL);
}

static bool persist_docs(Build *build) {
    if (!value_truthy(dict_get(build->config, "persist_docs")) && !macro_is_overridden(build->context, "persist_docs"))
        return true;
    Value model;
    TRY(read_global(build->context, "model", &model));
    return macro_call(build->context, "persist_docs", ARGS(value_relation(build->target), model), NULL);
}

static void set_default(Dict *dict, const char *key, Value value) {
    if (dict_get(dict, key).type == TYPE_UNDEFINED)
        dict_set(dict, key, value);
}

/* "INSERT 0 3" gives "INSERT". */
static Str status_code(Str status) {
    while (status.len && strchr("0123456789 ", status.ptr[status.len - 1]))
        status.len--;
    return status;
}

/* Post-hooks read it too, so it is stored before them and again at the end. */
static void store_main_result(Build *build) {
    Dict *response = dict_copy(build->arena, build->response);
    const Reply *last = &build->last_change;
    Str status = str_or(last->status, S("OK"));
    dict_set(response, "_message", value_str(str_or(build->message, status)));
    if (!str_is(status, "OK"))
        set_default(response, "code", value_str(status_code(status)));
    if (last->rows_affected >= 0)
        set_default(response, "rows_affected", value_int(last->rows_affected));
    if (last->query_id.len)
        set_default(response, "query_id", value_str(last->query_id));
    context_store_result(build->context, S("main"), value_response(build->arena, response), NONE);
}

bool build_commit(Build *build, bool rebuilt) {
    RelationType type = build->target->type;
    /* Hooks must find the relation. If the build fails after all, materialize() has the schema listed afresh. */
    if (type != RELATION_FUNCTION)
        catalog_note_added(build->context, build->target);
    if (rebuilt && (type == RELATION_TABLE || type == RELATION_MATERIALIZED_VIEW))
        TRY(macro_call(build->context, "create_indexes", ARGS(value_relation(build->target)), NULL));
    TRY(apply_grants(build, rebuilt));
    TRY(persist_docs(build));
    store_main_result(build);
    if (!build->skips_post_hooks)
        TRY(run_hooks(build, "post_hooks", true));
    TRY(session_commit(build->context->session, build->err));
    build->committed = true;
    return build->skips_post_hooks || run_hooks(build, "post_hooks", false);
}

bool build_close(Build *build, bool ok, Value *out) {
    Error *first = ok ? NULL : memcpy(NEW(build->arena, Error), build->err, sizeof(Error));
    if (!ok)
        session_rollback(build->context->session);
    bool written = !build->script.len || context_write_run_file(build->context, buf_str(&build->script));
    if (ok && !written)
        first = memcpy(NEW(build->arena, Error), build->err, sizeof(Error));
    scratch_drop_all(build);
    if (first) {
        *build->err = *first;
        return false;
    }
    store_main_result(build);
    *out = materialization_result(build->arena, build->target->type == RELATION_FUNCTION ? NULL : build->target);
    return true;
}

bool build_run(Context *context, RelationType type, bool (*steps)(Build *build), Value *out) {
    Build build;
    TRY(build_open(context, type, &build));
    return build_close(&build, build_begin(&build) && steps(&build) && build_commit(&build, true), out);
}

void build_notice(Build *build, const char *format, ...) {
    Buf text = {build->arena};
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&text, format, arguments);
    va_end(arguments);
    log_say(LOG_INFO, "Note", "%.*s: %s", STR_ARG(build->node->name), buf_str(&text).ptr);
}
