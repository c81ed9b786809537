/* What must hold of the whole graph, and of each node's settings taken together. */
#include "base/log.h"
#include "base/suggest.h"
#include "parse/config.h"
#include "parse/graph.h"
#include "parse/nodes.h"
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
    return fail_as(parser->err, ERROR_COMPILATION, "Found a cycle: %s%.*s; remove one of these refs",
                   buf_str(&cycle).ptr, STR_ARG(node->unique_id));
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
    return !owner ||
           fail_as(task->err, ERROR_COMPILATION,
                   "%.*s (%.*s) and %.*s (%.*s) would both be built as %.*s; give one another alias or schema",
                   STR_ARG(owner->unique_id), STR_ARG(owner->original_file_path), STR_ARG(node->unique_id),
                   STR_ARG(node->original_file_path), STR_ARG(node->relation_name));
}

static bool check_own_name(const Task *task, const Node *node) {
    if (str_contains(node->name, S(" ")) && parser_flag(task->parser, "require_resource_names_without_spaces", true))
        return refuse(task,
                      "The name '%.*s' holds a space; rename it, or set the flag "
                      "require_resource_names_without_spaces to false",
                      STR_ARG(node->name));
    if (!value_is_set(node->version))
        return true;
    Nodes namesakes = manifest_named(task->parser->manifest, node->name);
    EACH (other, namesakes)
        if ((*other)->kind == NODE_MODEL && (*other)->package == node->package && !value_is_set((*other)->version))
            return refuse(task, "%.*s has this model's name but is none of its versions; rename it",
                          STR_ARG((*other)->original_file_path));
    return true;
}

static bool check_group(const Task *task, const Node *node) {
    Str group = node_group(node);
    return !group.len || manifest_find(task->parser->manifest, node->package, NODE_GROUP, (Ref){NO_STR, group}) ||
           refuse(task, "There is no group named '%.*s'; define it under `groups`", STR_ARG(group));
}

static bool check_snapshot(const Task *task, const Node *node) {
    const Dict *config = node->config;
    Str strategy = dict_get_str(config, "strategy");
    Value check_cols = dict_get(config, "check_cols");
    if (!strategy.len || !value_truthy(dict_get(config, "unique_key")))
        return refuse(task, "A snapshot needs a `strategy` and a `unique_key`");
    if (str_is(strategy, "check") &&
        !(value_truthy(check_cols) && (check_cols.type != TYPE_STR || str_is(check_cols.str, "all"))))
        return refuse(task, "The check strategy needs `check_cols`: a list of columns, or 'all'");
    if (str_is(strategy, "timestamp") && (!dict_get_str(config, "updated_at").len || value_truthy(check_cols)))
        return refuse(task, "The timestamp strategy needs `updated_at`, and takes no `check_cols`");
    return str_is(node_materialization(node), "snapshot") ||
           refuse(task, "A snapshot's `materialized` cannot be changed");
}

static bool check_begin(const Task *task, const Node *node) {
    Value begin = dict_get(node->config, "begin");
    int64_t micros;
    if ((begin.type == TYPE_STR && !datetime_parse_iso(task->arena, begin.str, &begin)) ||
        !value_to_micros(begin, &micros))
        return refuse(task,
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
        return refuse(task, "`lookback` must be a number of batches, or 'auto'");
    EACH (parent, node->parents)
        if (value_is_set(dict_get((*parent)->config, "event_time")))
            return true;
    return log_warning(task->err, "MicrobatchModelNoEventTimeInputs",
                       "No input of the microbatch model '%.*s' has an `event_time`, so each batch reads all of them",
                       STR_ARG(node->name));
}

typedef struct Speller {
    Strs known;
    Map meant; /* each unknown key met so far, to the Str that it resembles */
} Speller;

static Strs incremental_settings(Arena *arena) {
    return str_split(
        arena,
        S("materialized unique_key incremental_strategy on_schema_change full_refresh incremental_predicates "
          "predicates partition_by event_time batch_size lookback concurrent_batches merge_clauses "
          "merge_update_columns merge_exclude_columns merge_on_using_columns merge_update_condition "
          "merge_insert_condition merge_update_set_expressions merge_returning_columns null_key "
          "on_duplicate_key reconcile watermark_column"),
        S(" "));
}

/* Other engines' settings, and likely keys of a user's own, that lie close to one of ours. */
static bool is_lookalike(Str key) {
    return str_is(key, "partitioned_by") || str_is(key, "partitions") || str_is(key, "duplicate_key") ||
           str_is(key, "event_type") || str_is(key, "partition_type");
}

static Str setting_meant(Speller *speller, Str key) {
    Str *meant = map_get(&speller->meant, key);
    if (!meant) {
        meant = NEW(speller->meant.arena, Str);
        if (!strs_contain(speller->known, key) && !is_lookalike(key) && !shape_rule(config_shape(NODE_SNAPSHOT), key))
            *meant = suggest(key, speller->known);
        map_put(&speller->meant, key, meant);
    }
    return *meant;
}

static bool warn_of_misspelling(const Task *task, const Node *node, Speller *speller) {
    bool is_stateful = node->kind == NODE_SNAPSHOT || node_is_incremental(node);
    EACH (entry, *node->unrendered_config) {
        Str key = value_text(task->arena, entry->key), meant = setting_meant(speller, key);
        bool matters = is_stateful || str_is(meant, "materialized");
        if (meant.len && matters && !value_is_set(dict_lookup(node->unrendered_config, meant)))
            TRY(log_warning(task->err, "CustomKeyInConfigDeprecation",
                            "%.*s sets `%.*s`, which is no setting and has no effect; did you mean `%.*s`?",
                            STR_ARG(node->original_file_path), STR_ARG(key), STR_ARG(meant)));
    }
    return true;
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
        return refuse(task, "An ephemeral model has no relation, so its `access` cannot be public");
    Str on_change = dict_get_str(node->config, "on_schema_change");
    if (dict_get_bool(dict_get_dict(node->config, "contract"), "enforced", false) && node_is_incremental(node) &&
        !str_is(on_change, "append_new_columns") && !str_is(on_change, "fail") &&
        value_is_set(dict_get(node->unrendered_config, "on_schema_change")))
        return refuse(task, "Under an enforced contract, `on_schema_change` must be append_new_columns or fail");
    return (!node_is_microbatch(node) || check_microbatch(task, node)) && warn_of_deprecation(task, node);
}

static bool check_node(const Task *task, const Node *node, Speller *speller) {
    TRY(check_group(task, node));
    if (node->kind <= NODE_SNAPSHOT)
        TRY(check_own_name(task, node));
    if (node->kind == NODE_SEED && !str_is(node_materialization(node), "seed"))
        return refuse(task, "A seed's `materialized` cannot be changed");
    if (node->kind == NODE_MODEL || node->kind == NODE_SNAPSHOT)
        TRY(warn_of_misspelling(task, node, speller));
    if (node->kind == NODE_SNAPSHOT)
        return check_snapshot(task, node);
    return node->kind != NODE_MODEL || check_model(task, node);
}

bool graph_check(Parser *parser) {
    Task task = parser_task(parser, NULL, NO_STR);
    Speller speller = {incremental_settings(parser->arena), {parser->arena}};
    Map owners = {parser->arena};
    EACH (node, parser->manifest->nodes) {
        TRY(check_own_relation(&task, &owners, *node));
        EACH (companion, (*node)->companions)
            TRY(check_own_relation(&task, &owners, *companion));
        if (!check_node(&task, *node, &speller))
            return blame_node(&task, *node, NO_STR);
    }
    return check_acyclic(parser) && config_warn_unused(parser);
}
