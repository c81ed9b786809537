#include "parse/semantic.h"
#include "parse/definitions.h"
#include "parse/nodes.h"
#include "parse/properties.h"

static Value expand_name(Arena *arena, Value written) {
    return written.type == TYPE_STR ? value_dict(dict_of(arena, "name", written)) : written;
}

static Value expand_filter(Arena *arena, Value written) {
    List *filters = list_new(arena);
    Strs texts = value_to_strs(arena, written);
    EACH (text, texts)
        list_push(filters, value_dict(dict_of(arena, "where_sql_template", value_str(*text))));
    return value_dict(dict_of(arena, "where_filters", value_list(filters)));
}

/* "7 days" */
static Value expand_window(Arena *arena, Value written) {
    Str count, unit;
    if (written.type != TYPE_STR || !str_cut(str_lower(arena, str_trim(written.str)), S(" "), &count, &unit))
        return written;
    Dict *window = dict_of(arena, "count", value_str(count));
    dict_set(window, "granularity", value_str(str_take(unit, unit.len - str_ends_with(unit, S("s")))));
    return value_dict(window);
}

static Value lower_case(Arena *arena, Value written) {
    return written.type == TYPE_STR ? value_str(str_lower(arena, written.str)) : written;
}

// clang-format off
#define NAME {"name", FORM_TEXT, .required = true}
#define NAMED NAME, {"description", FORM_TEXT}, {"label", FORM_TEXT}
#define FILTER(key) {key, .expand = expand_filter}
#define WINDOW(key) {key, FORM_MAPPING, DEFAULT_NONE, .inner = window_shape, .expand = expand_window}
#define PART(key, shape) {key, FORM_MAPPING, DEFAULT_NONE, .inner = shape, .expand = expand_name}
#define EXPRESSION {"expr", FORM_TEXT, .takes_constants = true}
#define KIND(key) {key, FORM_TEXT, .required = true, .expand = lower_case}
#define ELEMENT_CONFIG {"config", FORM_MAPPING, .inner = element_config_shape}
// clang-format on

static const Rule window_shape[] = {{"count", FORM_INT}, {"granularity", FORM_TEXT}, {0}};
static const Rule element_config_shape[] = {{"meta", FORM_MAPPING}, {0}};

static const Rule aggregation_shape[] = {
    {"percentile"},
    {"use_discrete_percentile", FORM_BOOL, DEFAULT_BOOL(false)},
    {"use_approximate_percentile", FORM_BOOL, DEFAULT_BOOL(false)},
    {0},
};
static const Rule non_additive_shape[] = {NAME,
                                          {"window_choice", FORM_TEXT, DEFAULT_TEXT("min"), .expand = lower_case},
                                          {"window_groupings", FORM_TEXTS},
                                          {0}};

// clang-format off
#define AGGREGATION_RULES                                                                                             \
    KIND("agg"), EXPRESSION, PART("agg_params", aggregation_shape), {"agg_time_dimension", FORM_TEXT},        \
    PART("non_additive_dimension", non_additive_shape)
// clang-format on

static const Rule input_measure_shape[] = {
    NAME,
    FILTER("filter"),
    {"alias", FORM_TEXT},
    {"join_to_timespine", FORM_BOOL, DEFAULT_BOOL(false)},
    {"fill_nulls_with", FORM_INT},
    {0},
};
static const Rule input_metric_shape[] = {
    NAME, FILTER("filter"), {"alias", FORM_TEXT}, WINDOW("offset_window"), {"offset_to_grain", FORM_TEXT}, {0}};

static const Rule conversion_shape[] = {
    PART("base_measure", input_measure_shape),
    PART("conversion_measure", input_measure_shape),
    {"entity", FORM_TEXT, .required = true},
    {"calculation", FORM_TEXT, DEFAULT_TEXT("conversion_rate"), .expand = lower_case},
    WINDOW("window"),
    {"constant_properties"},
    {0},
};
static const Rule cumulative_shape[] = {
    WINDOW("window"),
    {"grain_to_date", FORM_TEXT},
    {"period_agg", FORM_TEXT, DEFAULT_TEXT("first"), .expand = lower_case},
    PART("metric", input_metric_shape),
    {0},
};
static const Rule metric_aggregation_shape[] = {{"semantic_model", FORM_TEXT}, AGGREGATION_RULES, {0}};

static const Rule type_params_shape[] = {
    PART("measure", input_measure_shape),
    {"input_measures", FORM_LIST},
    PART("numerator", input_metric_shape),
    PART("denominator", input_metric_shape),
    EXPRESSION,
    WINDOW("window"),
    {"grain_to_date", FORM_TEXT},
    {"metrics", FORM_LIST, .inner = input_metric_shape, .expand = expand_name},
    PART("conversion_type_params", conversion_shape),
    PART("cumulative_type_params", cumulative_shape),
    PART("metric_aggregation_params", metric_aggregation_shape),
    {0},
};

static const Rule metric_shape[] = {
    {"label", FORM_TEXT, DEFAULT_TEXT("")},
    {"type", FORM_TEXT, .required = true, .expand = lower_case,
     .choices = "simple, ratio, cumulative, derived, conversion"},
    {"type_params", FORM_MAPPING, .inner = type_params_shape},
    FILTER("filter"),
    {"metadata"},
    {"time_granularity", FORM_TEXT},
    {"meta", FORM_MAPPING},
    {0},
};

static const Rule validity_shape[] = {
    {"is_start", FORM_BOOL, DEFAULT_BOOL(false)}, {"is_end", FORM_BOOL, DEFAULT_BOOL(false)}, {0}};
static const Rule time_params_shape[] = {KIND("time_granularity"), PART("validity_params", validity_shape), {0}};
static const Rule dimension_shape[] = {
    NAMED,
    KIND("type"),
    {"is_partition", FORM_BOOL, DEFAULT_BOOL(false)},
    PART("type_params", time_params_shape),
    EXPRESSION,
    {"metadata"},
    ELEMENT_CONFIG,
    {0},
};
static const Rule entity_shape[] = {NAMED, KIND("type"), {"role", FORM_TEXT}, EXPRESSION, ELEMENT_CONFIG, {0}};
static const Rule measure_shape[] = {
    NAMED, AGGREGATION_RULES, {"create_metric", FORM_BOOL, DEFAULT_BOOL(false)}, ELEMENT_CONFIG, {0}};
static const Rule defaults_shape[] = {{"agg_time_dimension", FORM_TEXT}, {0}};

static const Rule semantic_model_shape[] = {
    {"model", FORM_TEXT, .required = true},
    {"node_relation"},
    {"label", FORM_TEXT},
    PART("defaults", defaults_shape),
    {"entities", FORM_LIST, .inner = entity_shape},
    {"measures", FORM_LIST, .inner = measure_shape},
    {"dimensions", FORM_LIST, .inner = dimension_shape},
    {"metadata"},
    {"primary_entity", FORM_TEXT},
    {0},
};

static const Rule query_shape[] = {{"metrics", FORM_TEXTS},  {"group_by", FORM_TEXTS}, FILTER("where"),
                                   {"order_by", FORM_TEXTS}, {"limit", FORM_INT},      {0}};
static const Rule export_shape[] = {NAME, {"config", FORM_MAPPING}, {0}};
static const Rule saved_query_shape[] = {
    {"label", FORM_TEXT},
    {"query_params", FORM_MAPPING, .inner = query_shape, .required = true},
    {"exports", FORM_LIST, .inner = export_shape},
    {"metadata"},
    {0},
};

static bool add_node(const Task *task, Property *property, NodeKind kind, const Dict *entry, const Rule *shape,
                     Node **out) {
    TRY(property_add_node(task, property, kind, entry, out));
    TRY(shape_apply(task->arena, shape, entry, &(*out)->fields, task->err));
    node_set_field(task, *out, "group", dict_get((*out)->config, "group"));
    return true;
}

static void copy_as(Dict *into, const char *new_key, const Dict *from, const char *key) {
    if (value_is_set(dict_get(from, key)) && !value_is_set(dict_get(into, new_key)))
        dict_set(into, new_key, dict_get(from, key));
}

/* The newer form has no `type_params`: its settings stand beside the name, and it reads metrics, not measures. */
static Dict *type_params_of(Arena *arena, const Dict *entry) {
    Dict *written = dict_get_dict(entry, "type_params");
    Dict *params = dict_copy(arena, written ? written : entry);
    Str type = dict_get_str(entry, "type");
    if (str_eq_nocase(type, S("cumulative"))) {
        Dict *cumulative = dict_merged(arena, written ? dict_get_dict(written, "cumulative_type_params") : entry, NULL);
        copy_as(cumulative, "window", params, "window");
        copy_as(cumulative, "grain_to_date", params, "grain_to_date");
        copy_as(cumulative, "metric", entry, "input_metric");
        dict_set(params, "cumulative_type_params", value_dict(cumulative));
    }
    if (written)
        return params;
    copy_as(params, "metrics", entry, "input_metrics");
    if (value_is_set(dict_get(entry, "agg")))
        dict_set(params, "metric_aggregation_params", value_dict(dict_copy(arena, entry)));
    if (str_eq_nocase(type, S("conversion"))) {
        Dict *conversion = dict_copy(arena, entry);
        copy_as(conversion, "base_measure", entry, "base_metric");
        copy_as(conversion, "conversion_measure", entry, "conversion_metric");
        dict_set(params, "conversion_type_params", value_dict(conversion));
    }
    return params;
}

bool metric_define(const Task *task, Property *property, const Dict *written) {
    Dict *entry = dict_copy(task->scratch, written);
    dict_set(entry, "type_params", value_dict(type_params_of(task->scratch, written)));
    copy_as(entry, "label", written, "name");
    Node *node;
    TRY(add_node(task, property, NODE_METRIC, entry, metric_shape, &node));
    node->tags = value_to_strs(task->arena, dict_get(entry, "tags"));
    if (value_truthy(dict_get(node->config, "meta")))
        node_set_field(task, node, "meta", dict_get(node->config, "meta"));
    return true;
}

static bool define_metric_of_measure(const Task *task, Property *property, const Node *owner, const Dict *measure) {
    Arena *arena = task->arena;
    Value name = dict_get(measure, "name");
    Dict *params = dict_of(arena, "measure", name), *entry = dict_of(arena, "name", name);
    copy_as(params, "expr", measure, "expr");
    copy_as(params, "expr", measure, "name");
    copy_as(entry, "label", measure, "label");
    copy_as(entry, "description", measure, "description");
    if (!value_truthy(dict_get(entry, "description")))
        dict_set(entry, "description", value_str(str_concat(arena, S("Metric created from measure "), name.str)));
    Dict *config = dict_of(arena, "enabled", dict_get(owner->config, "enabled"));
    copy_as(config, "meta", owner->config, "meta");
    dict_set(entry, "config", value_dict(config));
    dict_set(entry, "type", value_cstr("simple"));
    dict_set(entry, "type_params", value_dict(params));
    return metric_define(task, property, entry);
}

bool semantic_model_define(const Task *task, Property *property, const Dict *entry) {
    static const char *const element_keys[] = {"dimensions", "entities", "measures"};
    Node *node;
    TRY(add_node(task, property, NODE_SEMANTIC_MODEL, entry, semantic_model_shape, &node));
    TRY(node_add_input(task, node, dict_get_str(node->fields, "model")));
    for (size_t i = 0; i < COUNT_OF(element_keys); i++) {
        List elements = list_at(node->fields, element_keys[i]);
        EACH (element, elements) {
            Dict *config = dict_get_dict(element->dict, "config");
            dict_set(config, "meta",
                     value_dict(
                         dict_merged(task->arena, dict_get_dict(node->config, "meta"), dict_get_dict(config, "meta"))));
            if (node_is_enabled(node))
                TRY(description_render_in(task, element->dict));
            if (!dict_get_bool(element->dict, "create_metric", false))
                continue;
            dict_set(element->dict, "create_metric", value_bool(false));
            TRY(define_metric_of_measure(task, property, node, element->dict));
        }
    }
    return true;
}

/* A column's `entity` or `dimension`, or one under `derived_semantics`, in the older form. */
static Value element_of(Arena *arena, const Dict *column, Value written) {
    Dict *element = written.type == TYPE_DICT ? dict_copy(arena, written.dict) : dict_of(arena, "type", written);
    if (value_is_set(dict_get(element, "name")))
        copy_as(element, "expr", column, "name");
    copy_as(element, "name", column, "name");
    copy_as(element, "description", column, "description");
    copy_as(element, "granularity", column, "granularity");
    if (value_is_set(dict_get(element, "granularity"))) {
        Dict *params = dict_of(arena, "time_granularity", dict_get(element, "granularity"));
        copy_as(params, "validity_params", element, "validity_params");
        dict_set(element, "type_params", value_dict(params));
    }
    return value_dict(element);
}

static Value elements_of(Arena *arena, const Dict *model, const char *one, const char *many) {
    List *elements = list_new(arena);
    List columns = list_at(model, "columns"), derived = list_at(dict_get_dict(model, "derived_semantics"), many);
    EACH (column, columns)
        if (column->type == TYPE_DICT && value_truthy(dict_get(column->dict, one)))
            list_push(elements, element_of(arena, column->dict, dict_get(column->dict, one)));
    EACH (element, derived)
        list_push(elements, element_of(arena, NULL, *element));
    return value_list(elements);
}

bool semantics_define_in_model(const Task *task, Property *property) {
    Arena *arena = task->arena;
    const Dict *model = property->data, *settings = dict_get_dict(model, "semantic_model");
    if (!dict_get_bool(model, "semantic_model", false) || !dict_get_bool(settings, "enabled", true))
        return true;
    Dict *entry = dict_merged(arena, dict_of(arena, "name", value_str(property->name)), settings);
    copy_as(entry, "description", model, "description");
    copy_as(entry, "primary_entity", model, "primary_entity");
    dict_set(entry, "model", value_str(str_format(arena, "ref('%.*s')", STR_ARG(property->name))));
    dict_set(entry, "defaults", value_dict(property->data));
    dict_set(entry, "entities", elements_of(arena, model, "entity", "entities"));
    dict_set(entry, "dimensions", elements_of(arena, model, "dimension", "dimensions"));
    TRY(semantic_model_define(task, property, entry));
    List metrics;
    TRY(entries_under(task, model, "metrics", "name", &metrics));
    EACH (metric, metrics) {
        Dict *inherited = dict_of(arena, "semantic_model", dict_get(entry, "name"));
        dict_set(inherited, "type", value_cstr("simple"));
        TRY(metric_define(task, property, dict_merged(arena, inherited, metric->dict)));
    }
    return true;
}

/* An export goes where a model with its config would. */
static bool place_export(const Task *task, const Node *query, Dict *export) {
    Arena *arena = task->arena;
    Dict *written = dict_get_dict(export, "config"), *settings = dict_merged(task->scratch, query->config, written);
    Node table = *query;
    table.name = table.alias = dict_get_str(export, "name");
    table.config = written;
    TRY(naming_apply(task, &table, task->parser->runtime->output));
    Dict *config = dict_of(arena, "export_as", dict_get(settings, "export_as"));
    if (!dict_get_str(config, "export_as").len)
        return refuse(task, "The export '%.*s' needs `export_as` in its config", STR_ARG(table.name));
    Str schema = str_or(dict_get_str(settings, "schema_name"), dict_get_str(settings, "schema"));
    dict_set(config, "schema_name", value_str_or_none(str_or(schema, table.schema)));
    dict_set(config, "alias", value_str_or_none(str_or(dict_get_str(written, "alias"), table.alias)));
    dict_set(config, "database", value_str_or_none(table.database));
    dict_set(export, "config", value_dict(config));
    dict_set(export, "unrendered_config", value_dict(written));
    return true;
}

bool saved_query_define(const Task *task, Property *property) {
    Node *node;
    TRY(add_node(task, property, NODE_SAVED_QUERY, property->data, saved_query_shape, &node));
    strs_add_new(task->arena, &node->tags, dict_get(property->data, "tags"));
    strs_sort(node->tags);
    List metrics = list_at(dict_get_dict(node->fields, "query_params"), "metrics");
    EACH (metric, metrics)
        VEC_PUSH(task->arena, &node->metrics, (Ref){NO_STR, metric->str});
    List exports = list_at(node->fields, "exports");
    EACH (export, exports)
        TRY(place_export(task, node, export->dict));
    return true;
}
