#include "federate/workspace.h"
#include "base/fs.h"
#include "engine/sql_scan.h"
#include "federate/demand.h"
#include "materialize/work_folder.h"
#include "value/json.h"

#define DEFAULT_MEMORY_LIMIT "2GB"

static void gather_inputs(Arena *arena, const Node *node, Map *seen, Nodes *out) {
    EACH (parent, node->parents) {
        if (map_get(seen, (*parent)->unique_id) || (*parent)->kind == NODE_FUNCTION || (*parent)->kind > NODE_SOURCE)
            continue;
        map_put(seen, (*parent)->unique_id, *parent);
        if (node_is_ephemeral(*parent) || node->kind == NODE_UNIT_TEST)
            gather_inputs(arena, *parent, seen, out);
        if (!node_is_ephemeral(*parent))
            VEC_PUSH(arena, out, *parent);
    }
}

Nodes stored_inputs(Arena *arena, const Node *node) {
    Nodes inputs = {0};
    gather_inputs(arena, node, &(Map){arena}, &inputs);
    return inputs;
}

Context *context_on(Context *context, Output *output) {
    Context *moved = context_fork(context->arena, context);
    moved->output = output;
    moved->session = session_new(context->arena, output, context->session->label);
    moved->session->comment = context->session->comment;
    moved->session->append_comment = context->session->append_comment;
    return moved;
}

static bool names(const Input *input, Str sql) {
    return sql_mentions(sql, dialect_quote(input->context->arena, input->name->dialect, input->name->schema), NULL);
}

static bool point(Workspace *workspace, const Input *input, Str rows_sql) {
    return run_macro(workspace->context, "drip_input_view_sql",
                     ARGS(value_relation(input->name), value_str(input->shape), value_str_or_none(rows_sql)), NULL);
}

/* Points the inputs that the statement names at their empty tables. */
static bool empty_inputs(Workspace *workspace, Str sql, Inputs *out) {
    *out = (Inputs){0};
    EACH (item, workspace->inputs) {
        Input *input = *item;
        if (!names(input, sql))
            continue;
        if (!input->arrivals) {
            TRY(input_describe(input, input == workspace->own_table));
            TRY(run_macro(workspace->context, "drip_input_shape_sql",
                          ARGS(value_relation(input->name), value_str(input->shape), value_list(input->arrivals)),
                          NULL));
        }
        TRY(point(workspace, input, NO_STR));
        VEC_PUSH(workspace->context->arena, out, input);
    }
    return true;
}

/* The columns of a pivot depend on its rows, so nothing can be learned from empty tables. */
static bool pivots(Str sql) { return sql_mentions(sql, S("pivot"), NULL) || sql_mentions(sql, S("pivot_wider"), NULL); }

/* NULL when DuckDB gives none. */
static bool plan_of(Workspace *workspace, Str sql, Dict **out) {
    Context *context = workspace->context;
    *out = NULL;
    if (pivots(sql))
        return true;
    Reply reply;
    Value plan;
    TRY(run_macro(context, "drip_plan_sql", ARGS(value_str(sql)), &reply));
    TRY(run_macro(context, "drip_plan_done_sql", NO_ARGS, NULL));
    Error too_deep;
    if (json_parse(context->arena, value_text(context->arena, reply.cells[0]), S("the plan"), &plan, &too_deep) &&
        plan.type == TYPE_DICT && !dict_get_bool(plan.dict, "error", true))
        *out = plan.dict;
    return true;
}

/* A mistake in the query should not wait for whole tables to arrive. */
static bool refuse_if_unsound(Workspace *workspace, Str sql) {
    SqlScanner scanner = {sql};
    SqlToken first = sql_next(&scanner);
    bool is_query = sql_is_word(first, "select") || sql_is_word(first, "with") || sql_is_word(first, "from");
    Columns columns;
    return !is_query || sql_mentions(sql, S(";"), NULL) || pivots(sql) ||
           catalog_query_columns(workspace->context, sql, &columns);
}

static bool supply(Workspace *workspace, Str sql) {
    Inputs named;
    Dict *plan;
    TRY(empty_inputs(workspace, sql, &named));
    if (!named.len)
        return true;
    TRY(plan_of(workspace, sql, &plan) && (plan || refuse_if_unsound(workspace, sql)));
    EACH (input, named) {
        Demand demand;
        TRY(demand_of(*input, plan, &demand));
        if (demand.is_read)
            TRY(input_fetch(*input, &demand, workspace->context));
        TRY(point(workspace, *input, (*input)->rows_sql));
    }
    return true;
}

static bool before_statement(void *owner, Str sql) {
    Workspace *workspace = owner;
    if (workspace->is_supplying)
        return true;
    workspace->is_supplying = true;
    bool ok = supply(workspace, sql);
    workspace->is_supplying = false;
    return ok;
}

bool workspace_accepts(Workspace *workspace, Str sql, bool *out) {
    Inputs named;
    Dict *plan = NULL;
    workspace->is_supplying = true;
    bool ok = empty_inputs(workspace, sql, &named) && plan_of(workspace, sql, &plan);
    workspace->is_supplying = false;
    *out = plan != NULL;
    return ok;
}

static bool explain_failure(const Workspace *workspace) {
    EACH (input, workspace->inputs)
        input_explain_failure(*input, workspace->context->err);
    return false;
}

bool workspace_prepare(Workspace *workspace, Str sql, Columns *out) {
    workspace->is_supplying = true;
    bool ok = supply(workspace, sql) && catalog_query_columns(workspace->context, sql, out);
    workspace->is_supplying = false;
    return ok || explain_failure(workspace);
}

bool workspace_run_prepared(Workspace *workspace, const char *macro, Args args) {
    workspace->is_supplying = true;
    bool ok = run_macro(workspace->context, macro, args, NULL);
    workspace->is_supplying = false;
    return ok || explain_failure(workspace);
}

bool workspace_unload_prepared(Workspace *workspace, Str sql, Str path) {
    return session_unload(workspace->context->session, sql, path, workspace->context->err) ||
           explain_failure(workspace);
}

Context *workspace_context(Workspace *workspace) { return workspace->context; }

bool workspace_reads_own_table(const Workspace *workspace, Str sql) {
    return workspace->own_table->fetched_by.ptr || names(workspace->own_table, sql);
}

bool workspace_reads_billed_output(const Workspace *workspace) {
    EACH (input, workspace->inputs)
        if (*input != workspace->own_table && (*input)->context->output->dialect->bills_by_use)
            return true;
    return false;
}

static Dict *engine_settings(const Workspace *workspace) {
    Arena *arena = workspace->home->arena;
    Str limit = dict_get_str(workspace->home->node->config, "federation_memory_limit");
    Dict *settings = dict_new(arena), *options = dict_new(arena), *each_connection = dict_new(arena);
    dict_set(options, "memory_limit", value_str(str_or(limit, S(DEFAULT_MEMORY_LIMIT))));
    dict_set(options, "temp_directory", value_str(path_join(arena, workspace->folder, S("spill"))));
    dict_set(options, "preserve_insertion_order", value_cstr("false"));
    dict_set(options, "enable_external_file_cache", value_cstr("false"));
    dict_set(each_connection, "TimeZone", value_cstr("UTC"));
    dict_set(settings, "type", value_cstr(dialect_duckdb.type));
    dict_set(settings, "config_options", value_dict(options));
    dict_set(settings, "settings", value_dict(each_connection));
    return settings;
}

static void leave_runtime(void *handle) {
    const Context *context = handle;
    Outputs *outputs = &context->runtime->outputs;
    for (size_t i = 0; i < outputs->len; i++)
        if (outputs->items[i] == context->output)
            outputs->items[i] = outputs->items[--outputs->len];
}

/* It is among the runtime's outputs while it lives, so that Ctrl-C reaches it. */
static bool start_engine(Workspace *workspace) {
    Context *home = workspace->home;
    Runtime *runtime = home->runtime;
    Output *output;
    TRY(output_new(home->arena, runtime->profile_name, path_name(workspace->folder), engine_settings(workspace),
                   &output, home->err));
    const char *const kept[] = {"name", "target_name", "schema"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        dict_set(output->target, kept[i], dict_get(runtime->output->target, kept[i]));
    workspace->context = context_on(home, output);
    workspace->context->session->before_statement = before_statement;
    workspace->context->session->owner = workspace;
    workspace->context->replaced_inputs = dict_new(home->arena);
    VEC_PUSH(runtime->arena, &runtime->outputs, output);
    arena_defer(home->arena, leave_runtime, workspace->context);
    return true;
}

/* The node's own output is read in the node's own session, which sees what its hooks have done. */
static Context *context_for(const Workspace *workspace, Output *output) {
    if (output == workspace->home->output)
        return workspace->home;
    EACH (input, workspace->inputs)
        if ((*input)->context->output == output)
            return (*input)->context;
    return context_on(workspace->home, output);
}

static bool add_input(Workspace *workspace, const Node *node) {
    Context *context = workspace->context;
    Arena *arena = context->arena;
    Output *output;
    TRY(runtime_output_of(context->runtime, node, &output, context->err));
    Input *input = NEW(arena, Input);
    input->node = node;
    input->context = context_for(workspace, output);
    input->name = relation_new(arena, context->output, context->output->database, node->unique_id,
                               str_or(node->alias, node->name), RELATION_UNTYPED);
    input->shape = str_format(arena, "drip_input_%zu", workspace->inputs.len);
    input->path = path_join(arena, workspace->folder, input->shape);
    dict_put(context->replaced_inputs, value_str(node->unique_id), value_relation(input->name));
    VEC_PUSH(arena, &workspace->inputs, input);
    return true;
}

static void remove_folder(void *home) { work_folder_remove(home); }

void workspace_close(Workspace *workspace) {
    session_release(workspace->context->session);
    output_close(workspace->context->output);
}

bool workspace_open(Context *home, Workspace **out) {
    Workspace *workspace = *out = NEW(home->arena, Workspace);
    workspace->home = home;
    TRY(work_folder(home, &workspace->folder));
    arena_defer(home->arena, remove_folder, home);
    TRY(start_engine(workspace));
    Nodes inputs = stored_inputs(home->arena, home->node);
    EACH (input, inputs)
        TRY(add_input(workspace, *input));
    if (home->node->kind != NODE_MODEL)
        return true;
    TRY(add_input(workspace, home->node));
    workspace->own_table = workspace->inputs.items[workspace->inputs.len - 1];
    return true;
}
