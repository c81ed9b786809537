#include "base/suggest.h"
#include "context/results.h"
#include "context/table.h"
#include "materialize/microbatch/microbatch.h"
#include "materialize/natives.h"
#include "materialize/scratch.h"
#include "materialize/verdict.h"
#include "materialize/work_folder.h"

void materialize_register(Runtime *runtime) {
    const Builtin *tables[] = {model_natives,       helper_natives,   data_test_natives,
                               unit_test_natives,   seed_natives,     external_natives,
                               incremental_natives, strategy_natives, snapshot_natives};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        VEC_PUSH(runtime->arena, &runtime->natives, tables[i]);
}

static bool is_test(const Node *node) { return node->kind == NODE_TEST || node->kind == NODE_UNIT_TEST; }

static bool unknown_materialization(Context *context, Str name) {
    Strs known = str_split(context->arena, S("view table incremental ephemeral external materialized_view"), S(" "));
    return fail_as(context->err, ERROR_COMPILATION, "there is no materialization named '%.*s' for %s%.*s",
                   STR_ARG(name), context->output->dialect->type, STR_ARG(suggestion(context->arena, name, known)));
}

static bool note_relations(Context *context, Str name, Value result) {
    const List *relations = result.type == TYPE_DICT ? dict_get_list(result.dict, "relations") : NULL;
    if (!relations)
        return is_test(context->node) ||
               fail_as(context->err, ERROR_COMPILATION,
                       "the materialization '%.*s' must end with {{ return({'relations': [...]}) }}", STR_ARG(name));
    EACH (item, *relations) {
        const Relation *relation = value_as_relation(*item);
        if (!relation)
            return fail_as(context->err, ERROR_COMPILATION, "the materialization '%.*s' returned a %s as a relation",
                           STR_ARG(name), value_type_name(*item));
        catalog_note_added(context, relation);
    }
    return true;
}

/* A view over a Python model's rows would outlive the file that holds them. */
static bool takes_python(const MacroDef *macro, Str name) {
    if (macro->native)
        return !str_ends_with(name, S("view")) && !str_is(name, "table_function");
    return !macro->compiled || strs_contain(macro_languages(macro->compiled), S("python"));
}

bool materialization_invoke(Context *context, Str name) {
    MacroDef *macro = macro_for_materialization(context, name);
    if (!macro)
        return unknown_materialization(context, name);
    if (context->node->is_python && !takes_python(macro, name))
        return fail_as(context->err, ERROR_COMPILATION,
                       "the materialization '%.*s' cannot run Python; use 'table' or 'incremental'", STR_ARG(name));
    if (macro->native)
        macros_warn_of_bypassed(context, name);
    Value result;
    return macro_invoke(context, macro, NO_ARGS, &result) && note_relations(context, name, result);
}

static bool claim(Context *context) {
    return is_test(context->node) || context->node->kind == NODE_FUNCTION ||
           macro_call(context, "drip_claim_relation", ARGS(value_relation(context_relation_of(context, context->node))),
                      NULL);
}

static bool compile(Context *context) {
    if (context->node->kind == NODE_UNIT_TEST)
        return unit_test_compile(context);
    return context->node->kind == NODE_SEED || context_compile(context);
}

static bool judge_test(Task *task) {
    Context *context = task->context;
    Value result = dict_get(context->stored_results, "main");
    const Reply *rows = result.type == TYPE_DICT ? value_as_table(dict_get(result.dict, "table")) : NULL;
    if (!rows)
        return fail(context->err, "a test's materialization must run statement('main', fetch_result=true)");
    return (context->node->kind == NODE_TEST ? data_test_judge : unit_test_judge)(context, rows, &task->outcome);
}

static bool read_outcome(Task *task, Str name) {
    Dict *response = context_main_response(task->context);
    if (!response)
        return fail(task->context->err, "the materialization '%.*s' never ran statement('main')", STR_ARG(name));
    task->outcome.response = response;
    task->outcome.message = dict_get_str(response, "_message");
    return !is_test(task->context->node) || judge_test(task);
}

static bool makes_relation(const Context *context) {
    const Node *node = context->node;
    return node->kind == NODE_TEST
               ? dict_get_bool(node->config, "store_failures", context->runtime->flags.store_failures)
               : node->kind != NODE_UNIT_TEST;
}

static bool prepare(Context *context) {
    TRY(macro_call(context, "drip_start_node", NO_ARGS, NULL));
    work_folders_sweep(context->arena, context->runtime);
    return !makes_relation(context) ||
           (catalog_ensure_schema(context, context_relation_of(context, context->node)) && scratch_recover(context));
}

static Str materialization_of(const Node *node) {
    if (node->kind == NODE_UNIT_TEST)
        return S("unit");
    return node->kind == NODE_FUNCTION ? S("function") : node_materialization(node);
}

static bool build_companion(const Context *owner, Node *companion) {
    Context *context = context_fork(owner->arena, owner);
    context->node = companion;
    return claim(context) && scratch_recover(context) && compile(context) &&
           materialization_invoke(context, materialization_of(companion));
}

static bool build_alone(Task *task) {
    Context *context = task->context;
    if (node_is_microbatch(context->node))
        return microbatch_run(task);
    Str name = str_or(task->built_by, materialization_of(context->node));
    return claim(context) && (task->built_by.len || compile(context)) && materialization_invoke(context, name) &&
           read_outcome(task, name);
}

static bool build_node(Task *task) {
    Context *context = task->context;
    const Node *node = context->node;
    if (node_is_ephemeral(node))
        return context_compile(context);
    if (node->kind == NODE_FUNCTION && node->companions.len && !context->output->dialect->overloads_functions)
        return fail(context->err, "on %s each of these `overloads` would replace the last; give each its own name",
                    context->output->dialect->title);
    TRY(prepare(context) && build_alone(task));
    for (size_t i = 0; i < node->companions.len && task->outcome.status == STATUS_SUCCESS; i++)
        TRY(build_companion(context, node->companions.items[i]));
    return true;
}

static bool clone_node(Task *task) {
    TRY(prepare(task->context));
    TRY(materialization_invoke(task->context, S("clone")));
    task->outcome.message = S("No-op");
    return !context_main_response(task->context) || read_outcome(task, S("clone"));
}

static void clear_up_failure(Context *context) {
    session_rollback(context->session);
    if (!makes_relation(context))
        return;
    catalog_forget(context, context_relation_of(context, context->node));
    Error *first = memcpy(NEW(context->arena, Error), context->err, sizeof(Error));
    if (!scratch_recover(context))
        *context->err = *first;
}

static void add_cost(Dict *response, const Session *session) {
    if (!session->bytes_processed && !session->bytes_billed && !session->slot_ms)
        return;
    dict_set(response, "bytes_processed", value_int(session->bytes_processed));
    dict_set(response, "bytes_billed", value_int(session->bytes_billed));
    dict_set(response, "slot_ms", value_int(session->slot_ms));
}

static bool perform(Task *task, bool (*work)(Task *task)) {
    Context *context = task->context;
    task->outcome = (Outcome){STATUS_SUCCESS, .response = dict_new(context->arena), .failures = NONE};
    bool ok = work(task);
    if (!ok) {
        task->outcome.status = STATUS_ERROR;
        clear_up_failure(context);
    }
    work_folder_remove(context);
    add_cost(task->outcome.response, context->session);
    return ok;
}

bool materialize(Task *task) { return perform(task, build_node); }

bool materialize_clone(Task *task) { return perform(task, clone_node); }
