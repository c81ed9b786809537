/* Choosing where a node's SQL runs. */
#include "base/log.h"
#include "federate/files.h"
#include "federate/models.h"

/* Where a node's inputs are. */
typedef struct Spread {
    const Node *stranger; /* one that is not on the node's own output, and */
    Output *strangers_output;
    bool is_on_one_database;
} Spread;

static bool spread_of(Context *home, Spread *out) {
    *out = (Spread){.is_on_one_database = true};
    Nodes inputs = stored_inputs(home->arena, home->node);
    const Output *first = NULL;
    EACH (input, inputs) {
        Output *output;
        TRY(runtime_output_of(home->runtime, *input, &output, home->err));
        first = first ? first : output;
        out->is_on_one_database &= output == first && !output_holds_files(output);
        if (output != home->output || output_holds_files(output)) {
            out->stranger = *input;
            out->strangers_output = output;
        }
    }
    return true;
}

static bool refuse_crossing(Context *home, const Spread *spread) {
    const Node *node = home->node;
    const char *advice = node->kind != NODE_MODEL ? "bring it here with an f_table model first"
                         : node_is_incremental(node)
                             ? "use materialized='f_incremental' or 'f_table' to read across outputs"
                             : "use materialized='f_table' to read across outputs";
    return fail_at(home->err, ERROR_COMPILATION, ((Place){node->original_file_path}),
                   "%.*s is built on the output '%.*s', but reads %.*s, which is on '%.*s'; %s", STR_ARG(node->name),
                   STR_ARG(home->output->name), STR_ARG(spread->stranger->name),
                   STR_ARG(spread->strangers_output->name), advice);
}

static bool builds_a_relation(const Node *node) {
    return node->kind == NODE_MODEL || node->kind == NODE_SNAPSHOT || node->kind == NODE_SEED;
}

static bool is_in_duckdb_sql(const Node *node) {
    return node_is_federated(node->kind == NODE_UNIT_TEST && node->parents.len ? node->parents.items[0] : node);
}

bool federate_context(Context *home, Context **out) {
    const Node *node = home->node;
    Workspace *workspace;
    Spread spread = {0};
    *out = home;
    if (node->is_python && (node_is_table(node) || node_is_incremental(node)) && !node_is_microbatch(node))
        return true;
    if (!is_in_duckdb_sql(node)) {
        if ((home->runtime->outputs.len == 1 && !output_holds_files(home->output)) || node_is_ephemeral(node) ||
            node->kind == NODE_OPERATION)
            return true;
        if (builds_a_relation(node) && output_holds_files(home->output))
            return fail_at(home->err, ERROR_COMPILATION, ((Place){node->original_file_path}),
                           "the output '%.*s' holds files, which only a model with materialized='f_table' can write",
                           STR_ARG(home->output->name));
        TRY(spread_of(home, &spread));
        if (!spread.stranger)
            return true;
        if (builds_a_relation(node))
            return refuse_crossing(home, &spread);
    }
    if (spread.is_on_one_database) {
        *out = context_on(home, spread.strangers_output);
        return true;
    }
    TRY(model_workspace(home, &workspace));
    *out = workspace->context;
    return true;
}

/* Its table of failures is named for the default target, where the test does not run. */
static void store_no_failures(Context *context) {
    Node *test = context->node;
    if (!dict_get_bool(test->config, "store_failures", context->runtime->flags.store_failures))
        return;
    log_say(LOG_INFO, "Note", "%.*s: reads another output than the target, so its failures are counted but not stored",
            STR_ARG(test->name));
    context->node = memcpy(NEW(context->arena, Node), test, sizeof(Node));
    context->node->config = dict_copy(context->arena, test->config);
    dict_set(context->node->config, "store_failures", value_bool(false));
}

/* Python runs on this machine wherever its rows are, but a warehouse's are not fetched unasked. */
static bool python_needs_workspace(Context *home, bool *out) {
    const Node *node = home->node;
    const Dialect *dialect = home->output->dialect;
    *out = false;
    if (!node->is_python || !(node_is_table(node) || node_is_incremental(node)) || node_is_microbatch(node) ||
        dialect->bills_by_use)
        return true;
    Spread spread;
    TRY(spread_of(home, &spread));
    *out = spread.stranger || !dialect->embedded || output_holds_files(home->output);
    return true;
}

bool federate_route(Task *task) {
    Context *home = task->context;
    bool moves_python;
    TRY(python_needs_workspace(home, &moves_python));
    if (moves_python || node_is_federated(home->node)) {
        task->built_by = node_is_table(home->node) ? S("f_table") : S("f_incremental");
        return true;
    }
    TRY(federate_context(home, &task->context));
    if (task->context != home && home->node->kind == NODE_TEST)
        store_no_failures(task->context);
    return true;
}
