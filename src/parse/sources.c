/* Sources: one node for each table, which inherits from its source's entry. */
#include "parse/config.h"
#include "parse/definitions.h"
#include "parse/nodes.h"
#include "parse/properties.h"

/* A source's entry and one of its tables', with any override applied. */
typedef struct Table {
    const Dict *source, *source_config, *table, *table_config;
} Table;

/* Only checks: the values are read from the entries as written. */
static const Rule entry_shape[] = {
    {"name", FORM_TEXT},    {"database", FORM_TEXT},   {"schema", FORM_TEXT}, {"identifier", FORM_TEXT},
    {"meta", FORM_MAPPING}, {"quoting", FORM_MAPPING}, {"tags", FORM_TEXTS},  {0},
};

static const Rule external_shape[] = {{"location"},       {"file_format"}, {"row_format"},
                                      {"tbl_properties"}, {"partitions"},  KEEP_OTHER_KEYS};

static const Rule freshness_rule = {"freshness", FORM_MAPPING, .inner = freshness_shape, .nullable = true};
static const Rule external_rule = {"external", FORM_MAPPING, DEFAULT_NONE, .inner = external_shape};

/* The entries of `stronger` that hold something, over those of `weaker`. */
static Dict *overlaid(Arena *arena, const Dict *weaker, const Dict *stronger) {
    Dict *result = dict_merged(arena, weaker, NULL);
    for (size_t i = 0; stronger && i < stronger->len; i++)
        if (value_is_set(stronger->items[i].value))
            dict_put(result, stronger->items[i].key, stronger->items[i].value);
    return result;
}

static bool is_age(Value age) {
    return age.type == TYPE_DICT && value_is_set(dict_get(age.dict, "count")) &&
           value_is_set(dict_get(age.dict, "period"));
}

static bool has_threshold(Value freshness) {
    return freshness.type == TYPE_DICT &&
           (is_age(dict_get(freshness.dict, "warn_after")) || is_age(dict_get(freshness.dict, "error_after")));
}

/* An explicit null switches off what was inherited, of the whole or of one threshold. */
static Value merged_freshness(Value inherited, Value own) {
    static const char *const thresholds[] = {"warn_after", "error_after"};
    if (inherited.type != TYPE_DICT || own.type != TYPE_DICT)
        return has_threshold(own) ? own : NONE;
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        Value age = dict_get(own.dict, thresholds[i]);
        if (age.type == TYPE_NONE || is_age(age))
            dict_set(inherited.dict, thresholds[i], age);
    }
    if (value_is_set(dict_get(own.dict, "filter")))
        dict_set(inherited.dict, "filter", dict_get(own.dict, "filter"));
    return inherited;
}

static bool set_freshness(const Task *task, const Table *table, Dict *config) {
    const Dict *layers[] = {table->source, table->source_config, table->table, table->table_config};
    Value freshness = UNDEFINED;
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        Value own = dict_get(layers[i], "freshness");
        if (own.type == TYPE_UNDEFINED)
            continue;
        TRY(rule_apply(task->arena, &freshness_rule, own, &own, task->err));
        freshness = freshness.type == TYPE_UNDEFINED ? own : merged_freshness(freshness, own);
    }
    if (freshness.type == TYPE_NONE || has_threshold(freshness))
        dict_set(config, "freshness", freshness);
    else
        dict_remove(config, value_cstr("freshness"));
    return true;
}

/* A setting that may stand beside the name or under `config`. */
static Value setting(const Dict *entry, const Dict *config, const char *key) {
    Value beside = dict_get(entry, key), under = dict_get(config, key);
    return value_truthy(beside) || !value_is_set(under) ? beside : under;
}

static bool set_loaded_at(const Task *task, const Table *table, Dict *config) {
    Value field = setting(table->table, table->table_config, "loaded_at_field");
    Value query = setting(table->table, table->table_config, "loaded_at_query");
    Value source_field = setting(table->source, table->source_config, "loaded_at_field");
    Value source_query = setting(table->source, table->source_config, "loaded_at_query");
    if ((value_truthy(field) && value_truthy(query)) || (value_truthy(source_field) && value_truthy(source_query)))
        return refuse(task, "`loaded_at_field` and `loaded_at_query` do the same job; set only one");
    if (field.type == TYPE_UNDEFINED) {
        field = source_field;
        query = value_is_set(query) ? query : source_query;
    }
    dict_set(config, "loaded_at_field", value_is_set(field) ? field : NONE);
    dict_set(config, "loaded_at_query", value_is_set(query) ? query : NONE);
    return true;
}

static Dict *meta_of(Arena *arena, const Dict *entry, const Dict *config) {
    return dict_merged(arena, dict_get_dict(entry, "meta"), dict_get_dict(config, "meta"));
}

static bool configure(const Task *task, const Table *table, Node *node) {
    Arena *arena = task->arena;
    Dict *config = dict_merged(task->scratch, table->source_config, table->table_config);
    TRY(set_freshness(task, table, config));
    TRY(set_loaded_at(task, table, config));
    Dict *source_meta = meta_of(arena, table->source, table->source_config);
    node_set_field(task, node, "source_meta", value_dict(source_meta));
    Dict *table_meta = meta_of(task->scratch, table->table, table->table_config);
    dict_set(config, "meta", value_dict(dict_merged(arena, source_meta, table_meta)));
    Strs tags = tags_of(arena, table->source);
    strs_add_new(arena, &tags, value_of_strs(task->scratch, tags_of(task->scratch, table->table)));
    strs_sort(tags);
    dict_set(config, "tags", value_of_strs(arena, tags));
    const Dict *owners[] = {table->source, table->table};
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (value_is_set(dict_get(owners[i], "connection")))
            dict_set(config, "connection", dict_get(owners[i], "connection"));
    return config_resolve(task, node, config, NULL);
}

static Str text_at(Arena *arena, const Dict *entry, const char *key) {
    Value value = dict_get(entry, key);
    return value_is_set(value) ? value_text(arena, value) : NO_STR;
}

static bool set_fields(const Task *task, const Property *property, const Table *table, Node *node) {
    static const char *const from_config[] = {"loaded_at_field", "loaded_at_query", "freshness", "meta"};
    Arena *arena = task->arena;
    for (size_t i = 0; i < COUNT_OF(from_config); i++)
        node_set_field(task, node, from_config[i], dict_get(node->config, from_config[i]));
    Dict *quoting =
        overlaid(task->scratch, dict_get_dict(table->source, "quoting"), dict_get_dict(table->table, "quoting"));
    TRY(shape_apply(arena, quoting_shape, quoting, &quoting, task->err));
    node_set_field(task, node, "quoting", value_dict(quoting));
    Value external;
    TRY(rule_apply(arena, &external_rule, dict_get(table->table, "external"), &external, task->err));
    node_set_field(task, node, "external", external);
    node_set_field(task, node, "loader", value_str(text_at(arena, table->source, "loader")));
    Str description = text_at(arena, table->source, "description");
    if (node_is_enabled(node))
        TRY(description_render(task, description, &description, NULL));
    node_set_field(task, node, "source_description", value_str(description));
    node_set_field(task, node, "unrendered_database",
                   value_str_or_none(text_at(arena, property->unrendered, "database")));
    node_set_field(task, node, "unrendered_schema", value_str_or_none(text_at(arena, property->unrendered, "schema")));
    return true;
}

static bool set_names(const Task *task, const Table *table, Node *node) {
    Output *output;
    TRY(runtime_output_of(task->parser->runtime, node, &output, task->err));
    node->database = str_or(text_at(task->arena, table->source, "database"), output->database);
    node->schema = str_or(text_at(task->arena, table->source, "schema"), node->source_name);
    node->alias = str_or(text_at(task->arena, table->table, "identifier"), node->name);
    naming_set_relation(task, node, output);
    return true;
}

static bool define_tests(const Task *task, Property *property, const Table *table, const Node *node, List columns) {
    Str name[] = {node->source_name, node->name};
    Subject subject = {strs_join(task->scratch, (Strs){name, 2}, S("_")),
                       {node->source_name, node->name},
                       .is_source = true,
                       .quotes_columns = dict_get_bool(dict_get_dict(node->fields, "quoting"), "column", false)};
    strs_add_new(task->scratch, &subject.tags, dict_get(table->source, "tags"));
    strs_add_new(task->scratch, &subject.tags, dict_get(table->table, "tags"));
    return generic_tests_define(task, property, &subject, columns, table->table);
}

static bool define_table(const Task *task, Property *property, const Table *table) {
    Dict *checked;
    List columns;
    TRY(shape_apply(task->scratch, entry_shape, table->table, &checked, task->err));
    TRY(entries_under(task, table->table, "columns", "name", &columns));
    Str name = text_at(task->arena, table->table, "name");
    Node *node = node_new(task, NODE_SOURCE, property->file, property->name);
    node->source_name = property->name;
    node->name = name;
    node->unique_id = strs_join(task->arena, (Strs){(Str[]){node->unique_id, name}, 2}, S("."));
    node->path = node->original_file_path;
    VEC_PUSH(task->arena, &node->fqn, name);
    VEC_PUSH(task->arena, &property->nodes, node);
    return configure(task, table, node) && set_fields(task, property, table, node) && set_names(task, table, node) &&
           description_set(task, node, dict_get(table->table, "description")) && columns_set(task, node, columns) &&
           define_tests(task, property, table, node, columns);
}

static const Dict *overridden_table(const Task *task, const Property *property, const Dict *table) {
    List overrides = property->override ? list_at(property->override->data, "tables") : (List){0};
    EACH (override, overrides)
        if (override->type == TYPE_DICT && value_equal(dict_get(override->dict, "name"), dict_get(table, "name")))
            return dict_merged(task->scratch, table, override->dict);
    return table;
}

bool source_define(const Task *task, Property *property) {
    if (dict_get_str(property->data, "overrides").ptr)
        return true;
    Dict *source = config_translate(task, property->data), *source_config, *table_config, *checked;
    if (property->override)
        source = dict_merged(task->scratch, source, config_translate(task, property->override->data));
    TRY(property_config(task, source, &source_config));
    TRY(shape_apply(task->scratch, entry_shape, source, &checked, task->err));
    List entries;
    TRY(entries_under(task, property->data, "tables", "name", &entries));
    EACH (entry, entries) {
        const Dict *table = overridden_table(task, property, entry->dict);
        if (!property_config(task, table, &table_config) ||
            !define_table(task, property, &(Table){source, source_config, table, table_config}))
            return blame_key(task->err, dict_get_str(table, "name"));
    }
    return true;
}
