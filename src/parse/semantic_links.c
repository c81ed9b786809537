#include "parse/nodes.h"
#include "parse/semantic.h"
#include "parse/shape.h"

typedef struct Linker {
    Task task;
    Map measures; /* a measure's name to its semantic model */
    bool *is_visited;
} Linker;

static void place_semantic_model(Linker *linker, Node *node) {
    List measures = list_at(node->fields, "measures");
    EACH (measure, measures)
        map_put(&linker->measures, dict_get_str(measure->dict, "name"), node);
    if (!node->parents.len)
        return;
    const Node *model = node->parents.items[0];
    Dict *relation = dict_of(linker->task.arena, "alias", value_str(model->alias));
    dict_set(relation, "schema_name", value_str(model->schema));
    dict_set(relation, "database", value_str_or_none(model->database));
    dict_set(relation, "relation_name", value_str_or_none(model->relation_name));
    node_set_field(&linker->task, node, "node_relation", value_dict(relation));
}

static List *input_measures_of(const Node *metric) {
    return dict_get_list(dict_get_dict(metric->fields, "type_params"), "input_measures");
}

static void add_input_measure(const Node *metric, Value measure) {
    List *measures = input_measures_of(metric);
    EACH (known, *measures)
        if (value_equal(*known, measure))
            return;
    list_push(measures, measure);
}

static bool link_metric(Linker *linker, Node *metric);

static bool find_metric(Linker *linker, Node *metric, Value input, Nodes *parents) {
    if (input.type != TYPE_DICT)
        return true;
    Str name = dict_get_str(input.dict, "name");
    Node *parent = manifest_find(linker->task.parser->manifest, metric->package, NODE_METRIC, (Ref){NO_STR, name});
    if (!parent) {
        error_set(linker->task.err, ERROR_PARSING,
                  "This metric reads '%.*s', but no enabled measure or metric has that name", STR_ARG(name));
        return blame_node(linker->task.err, linker->task.parser->manifest, metric, NO_STR);
    }
    TRY(link_metric(linker, parent));
    for (size_t i = 0; i < input_measures_of(parent)->len; i++)
        add_input_measure(metric, input_measures_of(parent)->items[i]);
    VEC_PUSH(linker->task.arena, parents, parent);
    return true;
}

static bool find_measure(Linker *linker, Node *metric, Value input, Nodes *parents) {
    Node *parent = input.type == TYPE_DICT ? map_get(&linker->measures, dict_get_str(input.dict, "name")) : NULL;
    if (!parent)
        return find_metric(linker, metric, input, parents);
    add_input_measure(metric, input);
    VEC_PUSH(linker->task.arena, parents, parent);
    return true;
}

static bool link_metric(Linker *linker, Node *metric) {
    Manifest *manifest = linker->task.parser->manifest;
    if (linker->is_visited[metric->index])
        return true;
    linker->is_visited[metric->index] = true;
    const Dict *params = dict_get_dict(metric->fields, "type_params");
    const Dict *conversion = dict_get_dict(params, "conversion_type_params");
    Nodes parents = {0};
    TRY(find_measure(linker, metric, dict_get(params, "measure"), &parents));
    TRY(find_measure(linker, metric, dict_get(conversion, "base_measure"), &parents));
    TRY(find_measure(linker, metric, dict_get(conversion, "conversion_measure"), &parents));
    TRY(find_metric(linker, metric, dict_get(params, "numerator"), &parents));
    TRY(find_metric(linker, metric, dict_get(params, "denominator"), &parents));
    TRY(find_metric(linker, metric, dict_get(dict_get_dict(params, "cumulative_type_params"), "metric"), &parents));
    List inputs = list_at(params, "metrics");
    EACH (input, inputs)
        TRY(find_metric(linker, metric, *input, &parents));
    Ref owner = {NO_STR, dict_get_str(dict_get_dict(params, "metric_aggregation_params"), "semantic_model")};
    Node *semantic_model = owner.name.len ? manifest_find(manifest, metric->package, NODE_SEMANTIC_MODEL, owner) : NULL;
    if (semantic_model)
        VEC_PUSH(linker->task.arena, &parents, semantic_model);
    EACH (parent, parents)
        manifest_link(manifest, *parent, metric);
    return true;
}

bool semantics_link(Parser *parser) {
    Nodes nodes = parser->manifest->nodes;
    Linker linker = {parser_task(parser, NULL, NO_STR), {parser->arena}, NEW_ARRAY(parser->arena, bool, nodes.len + 1)};
    EACH (node, nodes)
        if ((*node)->kind == NODE_SEMANTIC_MODEL)
            place_semantic_model(&linker, *node);
    EACH (node, nodes)
        if ((*node)->kind == NODE_METRIC)
            TRY(link_metric(&linker, *node));
    return true;
}
