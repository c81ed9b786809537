/* What must hold of the whole graph, and of each node's settings taken together. */
#include "base/log.h"
#include "parse/config.h"
#include "parse/graph.h"
#include "parse/nodes.h"
#include "parse/spelling.h"
#include "value/datetime.h"

static bool refuse_cycle(Parser *parser, const size_t *waiting) {
    Nodes nodes = parser->manifest->nodes, trail = {0};
    size_t *place_on_trail = NEW_ARRAY(parser->arena, size_t, nodes.len), start = 0;
    while (!waiting[start])
        start++;
    Node *node = nodes.items[start];
    while (!place_on_trail[node->index]) {
        VEC_PUSH(parser->arena, &trail, node);
        place_on_trail[node->index] = trail.len;
        Node **parent = node->parents.items;
        while (!waiting[(*parent)->index])
            parent++;
        node = *parent;
    }
    Buf cycle = {parser->arena};
    for (size_t i = place_on_trail[node->index] - 1; i < trail.len; i++)
        buf_format(&cycle, "%.*s reads ", STR_ARG(trail.items[i]->unique_id));
    error_set(parser->err, ERROR_COMPILATION, "Found a cycle: %s%.*s; remove one of these refs", buf_str(&cycle).ptr,
              STR_ARG(node->unique_id));
    return blame_node(parser->err, parser->manifest, trail.items[trail.len - 1], node->name);
}

static bool check_acyclic(Parser *parser) {
    Nodes nodes = parser->manifest->nodes;
    size_t *waiting = NEW_ARRAY(parser->arena, size_t, nodes.len + 1), ready_count = 0;
    Node **ready = NEW_ARRAY(parser->arena, Node *, nodes.len + 1);
    EACH (node, nodes) {
        waiting[(*node)->index] = (*node)->parents.len;
        if (!(*node)->parents.len)
            ready[ready_count++] = *node;
    }
    for (size_t i = 0; i < ready_count; i++)
        EACH (child, ready[i]->children)
            if (--waiting[(*child)->index] == 0)
                ready[ready_count++] = *child;
    return ready_count == nodes.len || refuse_cycle(parser, waiting);
}

static bool check_own_relation(const Task *task, Map *owners, Node *node) {
    if (!node->relation_name.ptr || node->kind == NODE_SOURCE)
        return true;
    Output *output;
    TRY(runtime_output_of(task->parser->runtime, node, &output, task->err));
    Str key = str_concat(task->arena, output->name, node->relation_name);
    key = output->dialect->exact_names ? key : str_lower(task->arena, key);
    const Node *owner = map_get(owners, key);
    map_put(owners, key, node);
    if (owner)
        return fail_as(task->err, ERROR_COMPILATION,
                       "%.*s (%.*s) and %.*s (%.*s) would both be built as %.*s; give one another alias or schema",
                       STR_ARG(owner->unique_id), STR_ARG(owner->original_file_path), STR_ARG(node->unique_id),
                       STR_ARG(node->original_file_path), STR_ARG(node->relation_name));
    EACH (companion, node->companions)
        TRY(check_own_relation(task, owners, *companion));
    return true;
}

static bool check_namesake(const Task *task, const Node *node, const Node *other) {
    if (value_is_set(node->version) && other->kind == NODE_MODEL && !value_is_set(other->version))
        return refuse(task, "%.*s has this model's name but is none of its versions; rename it",
                      STR_ARG(other->original_file_path));
    if (other->kind >= node->kind)
        return true;
    Str message =
        str_format(task->arena, "%.*s and %.*s have the same name, so ref() reaches only one; rename the other",
                   STR_ARG(other->unique_id), STR_ARG(node->unique_id));
    return parser_flag(task->parser, "require_unique_project_resource_names", false)
               ? refuse(task, "%s", message.ptr)
               : log_warning(task->err, "DuplicateNameDistinctNodeTypesDeprecation", "%s", message.ptr);
}

static bool check_own_name(const Task *task, const Node *node) {
    if (str_contains(node->name, S(" ")) && parser_flag(task->parser, "require_resource_names_without_spaces", true))
        return refuse(task,
                      "The name '%.*s' holds a space; rename it, or set the flag "
                      "require_resource_names_without_spaces to false",
                      STR_ARG(node->name));
    Nodes namesakes = manifest_named(task->parser->manifest, node->name);
    EACH (other, namesakes)
        if (*other != node && (*other)->package == node->package)
            TRY(check_namesake(task, node, *other));
    return true;
}

static bool check_group(const Task *task, const Node *node) {
    Str group = node_group(node);
    return !group.len || manifest_find(task->parser->manifest, node->package, NODE_GROUP, (Ref){NO_STR, group}) ||
           refuse_key(task->err, "group", "There is no group named '%.*s'; define it under `groups`", STR_ARG(group));
}

static bool check_seed(const Task *task, const Node *node) {
    if (node->parents.len)
        return refuse(task, "A seed cannot depend on another node, but one of its hooks reads %.*s",
                      STR_ARG(node->parents.items[0]->unique_id));
    return str_is(node_materialization(node), "seed") ||
           refuse_key(task->err, "materialized", "A seed's `materialized` cannot be changed");
}

static bool check_snapshot(const Task *task, const Node *node) {
    const Dict *config = node->config;
    Str strategy = dict_get_str(config, "strategy");
    Value check_cols = dict_get(config, "check_cols");
    if (!strategy.len || !value_truthy(dict_get(config, "unique_key")))
        return refuse(task, "A snapshot needs a `strategy` and a `unique_key`");
    if (str_is(strategy, "check") &&
        !(value_truthy(check_cols) && (check_cols.type != TYPE_STR || str_is(check_cols.str, "all"))))
        return refuse_key(task->err, "check_cols",
                          "The check strategy needs `check_cols`: a list of columns, or 'all'");
    if (str_is(strategy, "timestamp") && (!dict_get_str(config, "updated_at").len || value_truthy(check_cols)))
        return refuse_key(task->err, "strategy",
                          "The timestamp strategy needs `updated_at`, and takes no `check_cols`");
    return str_is(node_materialization(node), "snapshot") ||
           refuse_key(task->err, "materialized", "A snapshot's `materialized` cannot be changed");
}

static bool check_begin(const Task *task, const Node *node) {
    Value begin = dict_get(node->config, "begin");
    int64_t micros;
    if ((begin.type == TYPE_STR && !datetime_parse_iso(task->arena, begin.str, &begin)) ||
        !value_to_micros(begin, &micros))
        return refuse_key(
            task->err, "begin",
            "A microbatch model needs `begin`: the date or time of its first batch, such as '2024-01-01'");
    dict_set(node->config, "begin", value_is_date(begin) ? value_datetime(task->arena, micros) : begin);
    return true;
}

static bool check_microbatch(const Task *task, const Node *node) {
    static const Rule batch_size = {"batch_size", FORM_TEXT, .required = true,
                                    .choices = "hour, day, week, month, year"};
    static const Rule concurrent_batches = {"concurrent_batches", FORM_BOOL};
    const Dict *config = node->config;
    Value checked, lookback = dict_get(config, "lookback");
    if (!dict_get_str(config, "event_time").len)
        return refuse(task, "A microbatch model needs `event_time`: the column that places a row in a batch");
    TRY(check_begin(task, node));
    TRY(rule_apply(task->arena, &batch_size, dict_get(config, batch_size.key), &checked, task->err));
    TRY(rule_apply(task->arena, &concurrent_batches, dict_get(config, concurrent_batches.key), &checked, task->err));
    bool is_auto = lookback.type == TYPE_STR && str_is(lookback.str, "auto");
    if (value_is_set(lookback) && !is_auto && (lookback.type != TYPE_INT || lookback.integer < 0))
        return refuse_key(task->err, "lookback", "`lookback` must be a number of batches, or 'auto'");
    EACH (parent, node->parents)
        if (value_is_set(dict_get((*parent)->config, "event_time")))
            return true;
    return log_warning(task->err, "MicrobatchModelNoEventTimeInputs",
                       "No input of the microbatch model '%.*s' has an `event_time`, so each batch reads all of them",
                       STR_ARG(node->name));
}

static bool warn_of_deprecation(const Task *task, const Node *model) {
    int64_t date;
    if (!value_to_micros(dict_get(model->fields, "deprecation_date"), &date))
        return true;
    Str day = str_take(clock_iso(task->arena, date), strlen("2000-01-01"));
    bool has_passed = date < task->parser->runtime->started_at;
    if (has_passed)
        TRY(log_warning(task->err, "DeprecatedModel", "%.*s has been deprecated since %.*s; disable or remove it",
                        STR_ARG(model->unique_id), STR_ARG(day)));
    EACH (child, model->children)
        if ((*child)->kind == NODE_MODEL)
            TRY(log_warning(task->err, has_passed ? "DeprecatedReference" : "UpcomingReferenceDeprecation",
                            "'%.*s' reads %.*s, whose deprecation date is %.*s", STR_ARG((*child)->name),
                            STR_ARG(model->unique_id), STR_ARG(day)));
    return true;
}

static bool check_model(const Task *task, const Node *node) {
    static const Rule on_error = {"on_error", FORM_TEXT, .choices = "skip_children, continue"};
    Value checked;
    TRY(rule_apply(task->arena, &on_error, dict_get(node->config, on_error.key), &checked, task->err));
    if (node_is_ephemeral(node) && str_is(dict_get_str(node->fields, "access"), "public"))
        return refuse_key(task->err, "access", "An ephemeral model has no relation, so its `access` cannot be public");
    Str on_change = dict_get_str(node->config, "on_schema_change");
    if (dict_get_bool(dict_get_dict(node->config, "contract"), "enforced", false) && node_is_incremental(node) &&
        !str_is(on_change, "append_new_columns") && !str_is(on_change, "fail") &&
        value_is_set(dict_get(node->unrendered_config, "on_schema_change")))
        return refuse_key(task->err, "on_schema_change",
                          "Under an enforced contract, `on_schema_change` must be append_new_columns or fail");
    return (!node_is_microbatch(node) || check_microbatch(task, node)) && warn_of_deprecation(task, node);
}

static bool check_node(const Task *task, const Node *node) {
    TRY(check_group(task, node));
    if (node->kind <= NODE_SNAPSHOT)
        TRY(check_own_name(task, node));
    if (node->kind == NODE_SEED)
        return check_seed(task, node);
    if (node->kind == NODE_SNAPSHOT)
        return check_snapshot(task, node);
    return node->kind != NODE_MODEL || check_model(task, node);
}

bool graph_check(Parser *parser) {
    Task task = parser_task(parser, NULL, NO_STR);
    Map owners = {parser->arena};
    EACH (node, parser->manifest->nodes) {
        if (!check_own_relation(&task, &owners, *node) || !check_node(&task, *node))
            return blame_node(parser->err, parser->manifest, *node, NO_STR);
    }
    return check_acyclic(parser) && check_config_keys(parser) && config_warn_unused(parser);
}
