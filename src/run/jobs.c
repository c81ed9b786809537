/* The jobs of the commands that build, compile or reconcile nodes. */
#include "context/catalog.h"
#include "federate/federate.h"
#include "manifest/select.h"
#include "reconcile/reconcile.h"
#include "run/run.h"

#define RELATION_KINDS (KIND_BIT(NODE_MODEL) | KIND_BIT(NODE_SEED) | KIND_BIT(NODE_SNAPSHOT))
#define TEST_KINDS (KIND_BIT(NODE_TEST) | KIND_BIT(NODE_UNIT_TEST))
#define UNBUILT_KINDS (KIND_BIT(NODE_EXPOSURE) | KIND_BIT(NODE_SAVED_QUERY))
#define BUILDS .perform = build_node, .creates_schemas = true, .runs_hooks = true

static bool build_node(Task *task, Result *result) {
    if (!(KIND_BIT(result->node->kind) & UNBUILT_KINDS))
        return federate_route(task) && materialize(task) &&
               (task->outcome.status != STATUS_SUCCESS || reconcile_after_run(task));
    task->outcome = (Outcome){STATUS_NO_OP, S("NO-OP"), .failures = value_int(0)};
    return true;
}

static bool clone_node(Task *task, Result *result) {
    (void)result;
    return materialize_clone(task);
}

static bool refuse_statement(void *err, Str sql) {
    (void)sql;
    return fail(err, "this template queries the database, which --no-introspect forbids");
}

/* As in dbt, is_incremental() is still answered, from the relation cache. */
static bool forbid_queries(Context *context) {
    Relation *stored;
    if (str_is(node_materialization(context->node), "incremental"))
        TRY(catalog_find(context, context_relation_of(context, context->node), &stored));
    context->session->before_statement = refuse_statement;
    context->session->owner = context->err;
    return true;
}

static bool compile_node(Task *task, Result *result) {
    if (result->node->kind == NODE_SEED)
        return true;
    TRY(federate_context(task->context, &task->context));
    if (!dict_get_bool(task->context->runtime->flags.all, "introspect", true))
        TRY(forbid_queries(task->context));
    return context_compile(task->context);
}

static bool reconcile_model(Task *task, Result *result) {
    (void)result;
    const Dict *flags = task->context->runtime->flags.all;
    return reconcile_node(task, (ReconcileOptions){.repair = dict_get_bool(flags, "repair", false),
                                                   .keep_extra = dict_get_bool(flags, "keep_extra", false)});
}

const Job job_build = {RELATION_KINDS | TEST_KINDS | UNBUILT_KINDS | KIND_BIT(NODE_FUNCTION),
                       ORDER_BY_PARENTS_AND_TESTS, BUILDS};
const Job job_run = {KIND_BIT(NODE_MODEL), BUILDS};
const Job job_seed = {KIND_BIT(NODE_SEED), BUILDS};
const Job job_snapshot = {KIND_BIT(NODE_SNAPSHOT), BUILDS};
const Job job_test = {TEST_KINDS, ORDER_NONE, BUILDS};
const Job job_clone = {RELATION_KINDS, ORDER_NONE, clone_node, .creates_schemas = true};
const Job job_compile = {RELATION_KINDS | KIND_BIT(NODE_TEST) | KIND_BIT(NODE_ANALYSIS) | KIND_BIT(NODE_OPERATION) |
                             KIND_BIT(NODE_FUNCTION),
                         .perform = compile_node, .only_compiles = true};
/* Each model is compared with what its parents hold now, so repairs go from the top down. */
const Job job_reconcile = {KIND_BIT(NODE_MODEL), ORDER_BY_PARENTS, reconcile_model, .never_skips = true,
                           .is_unrepeatable = true};
