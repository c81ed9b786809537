#include "federate/models.h"
#include "base/log.h"
#include "engine/sql_scan.h"
#include "federate/deliver.h"
#include "federate/files.h"
#include "federate/watermark.h"
#include "materialize/incremental/incremental.h"
#include "materialize/natives.h"
#include "materialize/python.h"

static bool has_key(const Node *node) { return value_truthy(dict_get(node->config, "unique_key")); }

static Str strategy_asked_for(const Node *node) {
    Str name = dict_get_str(node->config, "incremental_strategy");
    return str_is(name, "default") ? NO_STR : name;
}

static bool only_appends(const Node *node) {
    Str name = strategy_asked_for(node);
    return name.len ? str_is(name, "append") : !has_key(node);
}

/* The setting without which new rows cannot be told from stored ones, or NULL. */
static const char *missing_setting(const Node *node) {
    if (!node_is_federated(node))
        return NULL;
    if (!only_appends(node))
        return has_key(node) ? NULL : "unique_key";
    if (dict_get_str(node->config, "watermark_column").len)
        return NULL;
    return strategy_asked_for(node).len ? "watermark_column" : "unique_key or watermark_column";
}

bool federate_plan(Build *build, Plan *out) {
    const Dialect *dialect = build->dialect;
    Str asked = strategy_asked_for(build->node);
    if (!node_is_federated(build->node))
        return plan_read(build, out);
    if (only_appends(build->node))
        return plan_read_as(build, S("append"), out);
    if (asked.len && !str_is(asked, "merge") && !str_is(asked, "delete+insert"))
        return fail_as(build->err, ERROR_COMPILATION,
                       "an f_incremental model cannot use the strategy '%.*s'; use append, merge or delete+insert",
                       STR_ARG(asked));
    bool merges = dialect->merges && str_is(str_or(asked, str_of(dialect->default_strategy)), "merge");
    if (merges && dialect->merges_from)
        TRY(session_version_at_least(build->context->session, dialect->merges_from, &merges, build->err));
    return plan_read_as(build, merges ? S("merge") : S("delete+insert"), out);
}

bool model_workspace(Context *home, Workspace **out) {
    TRY(workspace_open(home, out));
    if (!node_is_incremental(home->node))
        return true;
    Relation *stored;
    TRY(catalog_find(home, context_relation_of(home, home->node), &stored));
    bool is_full;
    TRY(context_is_full_refresh(home, &is_full));
    Context *context = (*out)->context;
    context->as_incremental = stored && stored->type == RELATION_TABLE && !is_full && !missing_setting(home->node);
    context->as_full_refresh = !context->as_incremental;
    return true;
}

typedef struct Model {
    Workspace *workspace;
    Str sql; /* in DuckDB's dialect */
} Model;

static bool compile(Context *home, Model *out) {
    TRY(model_workspace(home, &out->workspace));
    Context *context = out->workspace->context;
    TRY(context_compile(context) && session_commit(context->session, context->err));
    if (home->node->is_python)
        return true;
    context_set(home, "compiled_code", value_str(home->node->compiled_code));
    Strs statements = sql_split(home->arena, home->node->compiled_code, NULL);
    if (statements.len != 1)
        return fail_as(home->err, ERROR_COMPILATION, "a federated model must be one query, but this has %zu statements",
                       statements.len);
    out->sql = statements.items[0];
    return true;
}

static bool run_any_python(Model *model) {
    Context *context = model->workspace->context;
    return !context->node->is_python || python_run(context, &model->sql);
}

static bool f_table(Call *call, Value *out) {
    Context *home = context_of(call);
    Model model;
    Build build;
    TRY(compile(home, &model) && build_open(home, RELATION_TABLE, &build));
    if (output_holds_files(home->output)) {
        *out = materialization_result(call->arena, NULL);
        return run_any_python(&model) && deliver_rows(model.workspace, &build, model.sql) &&
               files_write(home, build.sql);
    }
    bool ok = build_begin(&build) && run_any_python(&model) && deliver_table(model.workspace, &build, model.sql) &&
              build_commit(&build, true);
    return build_close(&build, ok, out);
}

static bool bring_rows(Build *build, void *data) {
    Model *model = data;
    TRY(run_any_python(model));
    if (model->workspace->context->as_incremental && node_is_federated(build->node))
        TRY(watermark_narrow(model->workspace, !only_appends(build->node), &model->sql));
    return deliver_rows_to_copy(model->workspace, build, model->sql);
}

static bool allow_rebuild(Build *build) {
    const char *missing = missing_setting(build->node);
    if (!missing)
        return true;
    if (build->existing && !dict_get_bool(build->config, "full_refresh", true))
        return fail_as(build->err, ERROR_COMPILATION,
                       "with no %s this model can only be refreshed in full, which full_refresh=false forbids; set one",
                       missing);
    return log_warning(build->err, "FederatedFullRefresh", "%.*s: has no %s, so it is refreshed in full",
                       STR_ARG(build->node->name), missing);
}

static bool f_incremental(Call *call, Value *out) {
    Context *home = context_of(call);
    if (output_holds_files(home->output))
        return fail_as(call->err, ERROR_COMPILATION, "rows cannot be added to a file of the output '%.*s'; use f_table",
                       STR_ARG(home->output->name));
    Model model;
    Build build;
    Plan plan;
    TRY(build_open(home, RELATION_TABLE, &build) && federate_plan(&build, &plan) && allow_rebuild(&build));
    TRY(compile(home, &model));
    if (!missing_setting(build.node))
        plan_announce(&build, &plan);
    bool is_full = !model.workspace->context->as_incremental;
    return build_close(&build, incremental_build(&build, &plan, is_full, bring_rows, &model), out);
}

void federate_register(Runtime *runtime) {
    static const Builtin natives[] = {
        {"materialization_f_table_default", f_table},
        {"materialization_f_incremental_default", f_incremental},
        {0},
    };
    VEC_PUSH(runtime->arena, &runtime->natives, natives);
}
