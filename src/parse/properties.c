#include "parse/properties.h"
#include "base/fs.h"
#include "parse/config.h"
#include "parse/definitions.h"
#include "parse/nodes.h"
#include "parse/semantic.h"
#include "parse/spelling.h"
#include "parse/yaml_files.h"

static const char *const section_names[] = {
    [SECTION_MODELS] = "models",
    [SECTION_SEEDS] = "seeds",
    [SECTION_SNAPSHOTS] = "snapshots",
    [SECTION_ANALYSES] = "analyses",
    [SECTION_FUNCTIONS] = "functions",
    [SECTION_DATA_TESTS] = "data_tests",
    [SECTION_MACROS] = "macros",
    [SECTION_SOURCES] = "sources",
    [SECTION_EXPOSURES] = "exposures",
    [SECTION_GROUPS] = "groups",
    [SECTION_METRICS] = "metrics",
    [SECTION_SEMANTIC_MODELS] = "semantic_models",
    [SECTION_SAVED_QUERIES] = "saved_queries",
    [SECTION_UNIT_TESTS] = "unit_tests",
};

const char *section_name(Section section) { return section_names[section]; }

bool blame_property(const Task *task, const Property *property) {
    const File *file = property->file;
    Str path = shown_path(task->scratch, task->parser->manifest, file->project->package, file->path);
    blame_key(task->err, property->name);
    blame_key(task->err, str_of(section_name(property->section)));
    blame_yaml(task->err, path);
    error_trace(task->err, "in the entry '%.*s' (%.*s)", STR_ARG(property->name), STR_ARG(path));
    return false;
}

/* Descriptions wait for doc(), tests and hooks for their node. The same words in a user's own data mean nothing. */
static bool waits_in_entry(Strs keys) {
    Str key = keys.items[keys.len - 1];
    bool is_query = str_is(key, "loaded_at_query"), is_description = str_is(key, "description");
    if (keys.len > 1 && str_is(keys.items[keys.len - 2], "config") && (is_query || is_hook_key(key)))
        return true;
    if (!is_query && !is_description && !str_is(key, "tests") && !str_is(key, "data_tests"))
        return false;
    bool is_users_own =
        strs_contain(keys, S("config")) || strs_contain(keys, S("meta")) || strs_contain(keys, S("rows"));
    /* dbt goes by depth alone at these two, whatever the keys above. */
    size_t depth = keys.len - (str_is(keys.items[0], "tables") ? 2 : 0);
    return !is_users_own || depth == 2 || (depth == 5 && is_description);
}

/* The filters of metrics and saved queries are templates for the semantic layer, not for us. */
static bool waits_in_semantic_entry(Strs keys) {
    Str key = keys.items[keys.len - 1];
    return waits_in_entry(keys) || str_is(key, "filter") || str_is(key, "where");
}

static bool waits_in_model(Strs keys) {
    return str_is(keys.items[0], "metrics") ? waits_in_semantic_entry(keys) : waits_in_entry(keys);
}

static Waits *waits_of(Section section) {
    if (section == SECTION_METRICS || section == SECTION_SAVED_QUERIES)
        return waits_in_semantic_entry;
    return section == SECTION_MODELS ? waits_in_model : waits_in_entry;
}

bool entries_under(const Task *task, const Dict *owner, const char *key, const char *label, List *out) {
    Value written = dict_get(owner, key);
    *out = list_at(owner, key);
    if (value_is_set(written) && written.type != TYPE_LIST)
        return refuse_key(task->err, key, "`%s` must be a list, each entry starting with `- %s:`", key, label);
    EACH (entry, *out)
        if (entry->type != TYPE_DICT || !value_is_set(dict_get(entry->dict, label)))
            return refuse_key(task->err, key,
                              "Each entry under `%s` must be a mapping with a `%s`, but number %zu is not", key, label,
                              (size_t)(entry - out->items) + 1);
    return true;
}

static bool read_entry(const Task *task, Context *context, File *file, Section section, Value entry) {
    Value name = dict_get(entry.dict, "name");
    Property *property = NEW(task->arena, Property);
    *property = (Property){file, section, value_text(task->arena, name), .unrendered = entry.dict};
    if (!yaml_render(context, task->arena, entry, waits_of(section), &entry))
        return blame_property(task, property);
    property->data = entry.dict;
    property->name = value_text(task->arena, dict_get(entry.dict, "name"));
    VEC_PUSH(task->arena, &file->properties, property);
    bool is_snapshot = section == SECTION_SNAPSHOTS && value_is_set(dict_get(entry.dict, "relation"));
    return !is_snapshot || draft_yaml_snapshot(task, property) || blame_property(task, property);
}

bool properties_read(const Task *task, File *file) {
    Dict *document;
    /* One that lies in a searched folder has mappings under the sections' names. */
    if (str_is(path_name(file->path), "dbt_project.yml"))
        return true;
    Repeats repeats = task->project->package->is_root ? REPEATS_WARNED : REPEATS_IGNORED;
    TRY(yaml_mapping(task->arena, yaml_trimmed(task->arena, file->text), task->path, repeats, &document, task->err));
    Context *context = task_context(task, MODE_SETTINGS, NULL);
    for (Section section = 0; section < COUNT_OF(section_names); section++) {
        List entries;
        TRY(entries_under(task, document, section_names[section], "name", &entries));
        EACH (entry, entries)
            TRY(read_entry(task, context, file, section, *entry));
    }
    return check_keys_of_file(task, file, document);
}

bool property_config(const Task *task, const Dict *entry, Dict **out) {
    Value config = dict_get(entry, "config");
    *out = config.type == TYPE_DICT ? config.dict : NULL;
    return *out || !value_is_set(config) || refuse_key(task->err, "config", "`config` must hold `key: value` pairs");
}

/* A version's config over its model's: mappings merge at every depth, and the version's list items come first. */
static Value deep_merged(Arena *arena, Value weaker, Value stronger) {
    if (weaker.type == TYPE_LIST && stronger.type == TYPE_LIST) {
        List *items = list_of(arena, stronger.list->items, stronger.list->len);
        EACH (item, *weaker.list)
            list_push(items, *item);
        return value_list(items);
    }
    if (weaker.type != TYPE_DICT || stronger.type != TYPE_DICT)
        return stronger;
    Dict *merged = dict_copy(arena, weaker.dict);
    EACH (entry, *stronger.dict) {
        const Value *earlier = dict_find(merged, entry->key);
        dict_put(merged, entry->key, deep_merged(arena, earlier ? *earlier : UNDEFINED, entry->value));
    }
    return value_dict(merged);
}

static bool described_config(const Task *task, const Draft *draft, Dict **out) {
    static const char *const older_keys[] = {"meta", "docs", "group", "contract", "access"};
    const Dict *entry = draft->property->data;
    TRY(property_config(task, entry, out));
    for (size_t i = 0; i < COUNT_OF(older_keys); i++) {
        Value value = dict_get(entry, older_keys[i]);
        if (value.type == TYPE_UNDEFINED)
            continue;
        if (dict_has(*out, older_keys[i]))
            return refuse_key(task->err, older_keys[i],
                              "`%s` is set both beside the name and under `config`; keep the second", older_keys[i]);
        *out = dict_merged(task->arena, *out, dict_of(task->scratch, older_keys[i], value));
    }
    Dict *of_version;
    TRY(property_config(task, draft->version, &of_version));
    if (of_version)
        *out = *out ? deep_merged(task->arena, value_dict(*out), value_dict(of_version)).dict : of_version;
    if (*out)
        *out = value_deep_copy(task->arena, value_dict(*out)).dict;
    return true;
}

static bool describe(const Task *task, const Draft *draft) {
    Node *node = draft->node;
    const Dict *entry = draft->property->data;
    Value description = dict_get(draft->version, "description");
    TRY(description_set(task, node, value_truthy(description) ? description : dict_get(entry, "description")));
    List columns;
    TRY(version_columns(task, draft->property, draft->version, &columns));
    TRY(columns_set(task, node, columns));
    if (node->kind == NODE_FUNCTION)
        return function_describe(task, draft);
    return node->kind != NODE_MODEL || model_describe(task, draft);
}

bool draft_finish(Task *task, Draft *draft) {
    const Property *property = draft->property;
    Node *node = draft->node;
    Dict *config = NULL;
    if (property && !described_config(task, draft, &config))
        return blame_property(task, property);
    node->patch_path = property ? patch_path_of(task->arena, property) : NO_STR;
    if (!draft_configure(task, draft, config) ||
        (task->parser->manifest->compares_unrendered && !unrendered_restore(task, draft)))
        return blame_node(task->err, task->parser->manifest, node, NO_STR);
    if (!property && node->kind == NODE_FUNCTION && node_is_enabled(node)) {
        error_set(task->err, ERROR_PARSING, "A function needs an entry under `functions` that says what it `returns`");
        return blame_node(task->err, task->parser->manifest, node, NO_STR);
    }
    if (!property)
        return true;
    task->path = property->file->path;
    return describe(task, draft) || blame_property(task, property);
}

static const Node *described_node(const Property *property, const Dict *version) {
    EACH (draft, property->described)
        if ((*draft)->version == version)
            return (*draft)->node;
    return NULL;
}

static bool define_tests_of(const Task *task, Property *property, const Dict *version) {
    Subject subject = {property->name,
                       {NO_STR, property->name},
                       .node = described_node(property, version),
                       .quotes_columns = dict_get_bool(property->data, "quote_columns", false)};
    const Dict *owner = property->data;
    if (version) {
        subject.ref.version = dict_get(version, "v");
        subject.name = str_format(task->arena, "%.*s_v%.*s", STR_ARG(property->name),
                                  STR_ARG(value_text(task->scratch, subject.ref.version)));
        if (value_is_set(dict_get(version, "data_tests")) || value_truthy(dict_get(version, "tests")))
            owner = version;
    }
    List columns;
    TRY(version_columns(task, property, version, &columns));
    return generic_tests_define(task, property, &subject, columns, owner);
}

static bool define_tests(const Task *task, Property *property) {
    List versions = property->section == SECTION_MODELS ? list_at(property->data, "versions") : (List){0};
    EACH (version, versions)
        TRY(define_tests_of(task, property, version->dict));
    return versions.len || define_tests_of(task, property, NULL);
}

bool property_add_node(const Task *task, Property *property, NodeKind kind, const Dict *entry, Node **out) {
    Node *node = node_new(task, kind, property->file, value_text(task->arena, dict_get(entry, "name")));
    Dict *config;
    TRY(property_config(task, entry, &config));
    TRY(config_resolve(task, node, config, NULL));
    VEC_PUSH(task->arena, &property->nodes, node);
    *out = node;
    return description_set(task, node, dict_get(entry, "description"));
}

bool property_define(const Task *task, Property *property) {
    switch (property->section) {
    case SECTION_MODELS:
        return define_tests(task, property) && semantics_define_in_model(task, property);
    case SECTION_SEEDS:
    case SECTION_SNAPSHOTS:
        return define_tests(task, property);
    case SECTION_SOURCES:
        return source_define(task, property);
    case SECTION_EXPOSURES:
        return exposure_define(task, property);
    case SECTION_GROUPS:
        return group_define(task, property);
    case SECTION_METRICS:
        return metric_define(task, property, property->data);
    case SECTION_SEMANTIC_MODELS:
        return semantic_model_define(task, property, property->data);
    case SECTION_SAVED_QUERIES:
        return saved_query_define(task, property);
    case SECTION_UNIT_TESTS:
        return unit_test_define(task, property);
    default:
        return true;
    }
}
