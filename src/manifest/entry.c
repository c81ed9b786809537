/* What stands for a node or a macro in manifest.json. One description serves both the dict and the JSON text. */
#include "manifest/manifest.h"
#include "value/json.h"

typedef struct Sink {
    Arena *arena;
    const Node *node;
    Dict *dict; /* filled, or else */
    Buf *json;  /* appended to */
    size_t count;
} Sink;

/* The keys of an entry are plain words, so they need no escaping. */
static void put_entry(Sink *sink, Str key, Value value) {
    if (sink->dict) {
        dict_put(sink->dict, value_str(key), value);
        return;
    }
    buf_add(sink->json, sink->count++ ? S(", \"") : S("{\""));
    buf_add(sink->json, key);
    buf_add(sink->json, S("\": "));
    if (value.type == TYPE_STR)
        buf_json_str(sink->json, value.str);
    else if (!buf_json(sink->json, value, (JsonStyle){0}))
        buf_add(sink->json, S("null"));
}

static void put(Sink *sink, const char *key, Value value) { put_entry(sink, str_of(key), value); }
static void put_text(Sink *sink, const char *key, Str text) { put(sink, key, value_str(text)); }
static void put_optional(Sink *sink, const char *key, Str text) { put(sink, key, value_str_or_none(text)); }

static Value empty_list(Arena *arena) { return value_list(list_new(arena)); }
static Value dict_or_empty(Arena *arena, Dict *dict) { return value_dict(dict ? dict : dict_new(arena)); }
static Value or_none(Value value) { return value_is_set(value) ? value : NONE; }

/* For a key that Node.fields may hold. */
static void put_default(Sink *sink, const char *key, Value value) {
    if (!dict_has(sink->node->fields, key))
        put(sink, key, value);
}

static Value default_docs(Arena *arena) {
    Dict *docs = dict_new(arena);
    dict_set(docs, "show", value_bool(true));
    dict_set(docs, "node_color", NONE);
    return value_dict(docs);
}

static Value checksum_of(Arena *arena, const Node *node) {
    Dict *checksum = dict_new(arena);
    const char *kind = !node->checksum.len                                ? "none"
                       : str_eq(node->checksum, node->original_file_path) ? "path"
                                                                          : "sha256";
    dict_set(checksum, "name", value_cstr(kind));
    dict_set(checksum, "checksum", value_str(node->checksum));
    return value_dict(checksum);
}

static Value contract_of(Arena *arena, const Node *node) {
    Dict *configured = dict_get_dict(node->config, "contract"), *contract = dict_new(arena);
    dict_set(contract, "enforced", value_bool(dict_get_bool(configured, "enforced", false)));
    dict_set(contract, "alias_types", value_bool(dict_get_bool(configured, "alias_types", true)));
    dict_set(contract, "checksum", NONE);
    return value_dict(contract);
}

static Value refs_as_dicts(Arena *arena, Refs refs) {
    List *list = list_new(arena);
    EACH (ref, refs) {
        Dict *entry = dict_new(arena);
        dict_set(entry, "name", value_str(ref->name));
        dict_set(entry, "package", value_str_or_none(ref->package));
        dict_set(entry, "version", or_none(ref->version));
        list_push(list, value_dict(entry));
    }
    return value_list(list);
}

static Value refs_as_lists(Arena *arena, Refs refs) {
    List *list = list_new(arena);
    EACH (ref, refs) {
        Value parts[] = {value_str(ref->package), value_str(ref->name)};
        list_push(list, value_list(ref->package.len ? list_of(arena, parts, 2) : list_of(arena, parts + 1, 1)));
    }
    return value_list(list);
}

static Dict *macro_dependencies(Arena *arena, MacroDefs macros) {
    List *ids = list_new(arena);
    EACH (macro, macros)
        list_push(ids, value_str((*macro)->unique_id));
    Dict *depends_on = dict_new(arena);
    dict_set(depends_on, "macros", value_list(ids));
    return depends_on;
}

static void put_dependencies(Sink *sink) {
    Dict *depends_on = macro_dependencies(sink->arena, sink->node->macros);
    List *ids = list_new(sink->arena);
    EACH (parent, sink->node->parents)
        list_push(ids, value_str((*parent)->unique_id));
    if (sink->node->kind != NODE_SEED)
        dict_set(depends_on, "nodes", value_list(ids));
    put(sink, "depends_on", value_dict(depends_on));
}

static void put_calls(Sink *sink) {
    const Node *node = sink->node;
    put(sink, "refs", refs_as_dicts(sink->arena, node->refs));
    put(sink, "sources", refs_as_lists(sink->arena, node->sources));
    put(sink, "metrics", refs_as_lists(sink->arena, node->metrics));
}

static void put_compiled(Sink *sink) {
    const Node *node = sink->node;
    List *ctes = list_new(sink->arena);
    EACH (cte, node->ctes) {
        Dict *entry = dict_new(sink->arena);
        dict_set(entry, "id", value_str((*cte)->unique_id));
        dict_set(entry, "sql",
                 value_str(str_format(sink->arena, " __dbt__cte__%.*s as (\n%.*s\n)", STR_ARG((*cte)->alias),
                                      STR_ARG((*cte)->own_sql))));
        list_push(ctes, value_dict(entry));
    }
    put(sink, "compiled", value_bool(true));
    put_text(sink, "compiled_code", node->compiled_code);
    put(sink, "extra_ctes_injected", value_bool(true));
    put(sink, "extra_ctes", value_list(ctes));
}

static void put_code(Sink *sink) {
    const Node *node = sink->node;
    put_default(sink, "language", value_cstr(node->is_python ? "python" : "sql"));
    put_calls(sink);
    put(sink, "functions", refs_as_lists(sink->arena, node->functions));
    put_optional(sink, "compiled_path", node->compiled_path);
    if (node->compiled_code.ptr)
        put_compiled(sink);
    put_default(sink, "contract", contract_of(sink->arena, node));
}

static void put_model(Sink *sink) {
    put_default(sink, "constraints", empty_list(sink->arena));
    put(sink, "version", or_none(sink->node->version));
    put(sink, "latest_version", or_none(sink->node->latest_version));
    put_default(sink, "deprecation_date", NONE);
    put_default(sink, "primary_key", empty_list(sink->arena));
    put_default(sink, "time_spine", NONE);
}

/* What sources share with the nodes that are built. */
static void put_relation(Sink *sink) {
    const Node *node = sink->node;
    put_optional(sink, "database", node->database);
    put_optional(sink, "schema", node->schema);
    put_text(sink, node->kind == NODE_SOURCE ? "identifier" : "alias", node->alias);
    put_optional(sink, "relation_name", node->relation_name);
    put(sink, "columns", dict_or_empty(sink->arena, node->columns));
    put_default(sink, "meta", dict_or_empty(sink->arena, dict_get_dict(node->config, "meta")));
    put_optional(sink, "patch_path", node->patch_path);
    put_default(sink, "doc_blocks", empty_list(sink->arena));
}

static void put_built(Sink *sink) {
    const Node *node = sink->node;
    put_relation(sink);
    put(sink, "checksum", checksum_of(sink->arena, node));
    put_default(sink, "group", or_none(dict_get(node->config, "group")));
    Dict *docs = node->kind == NODE_TEST ? NULL : dict_get_dict(node->config, "docs");
    put_default(sink, "docs", docs ? value_dict(docs) : default_docs(sink->arena));
    put_optional(sink, "build_path", node->build_path);
    put_text(sink, "raw_code", node->raw_code);
    put_dependencies(sink);
    if (node->kind != NODE_SEED)
        put_code(sink);
    if (node->kind == NODE_MODEL)
        put_model(sink);
    if (node->test_metadata)
        put(sink, "test_metadata", value_dict(node->test_metadata));
}

static void put_by_kind(Sink *sink) {
    const Node *node = sink->node;
    switch (node->kind) {
    case NODE_SOURCE:
        put_text(sink, "source_name", node->source_name);
        put_relation(sink);
        break;
    case NODE_UNIT_TEST:
        put_dependencies(sink);
        put_optional(sink, "checksum", node->checksum);
        put_optional(sink, "schema", node->schema);
        put(sink, "version", or_none(node->version));
        break;
    case NODE_EXPOSURE:
    case NODE_METRIC:
        put_dependencies(sink);
        put_calls(sink);
        break;
    case NODE_SEMANTIC_MODEL:
    case NODE_SAVED_QUERY:
        put_dependencies(sink);
        put(sink, "refs", refs_as_dicts(sink->arena, node->refs));
        break;
    case NODE_GROUP:
        break;
    default:
        put_built(sink);
    }
}

static void put_node(Sink *sink) {
    const Node *node = sink->node;
    NodeKind kind = node->kind;
    put_text(sink, "name", node->name);
    put(sink, "resource_type", value_cstr(node_kind_name(kind)));
    put_text(sink, "package_name", node->package->name);
    put_text(sink, "path", node->path);
    put_text(sink, "original_file_path", node->original_file_path);
    put_text(sink, "unique_id", node->unique_id);
    bool description_is_optional = kind == NODE_GROUP || kind == NODE_SEMANTIC_MODEL || kind == NODE_SAVED_QUERY;
    (description_is_optional ? put_optional : put_text)(sink, "description", node->description);
    put(sink, "config", dict_or_empty(sink->arena, node->config));
    if (kind != NODE_GROUP) {
        put(sink, "fqn", value_of_strs(sink->arena, node->fqn));
        put_default(sink, "created_at", value_int(0));
    }
    if (kind != NODE_GROUP && kind != NODE_UNIT_TEST)
        put(sink, "unrendered_config", dict_or_empty(sink->arena, node->unrendered_config));
    if (kind != NODE_GROUP && kind != NODE_UNIT_TEST && kind != NODE_SEMANTIC_MODEL)
        put(sink, "tags", value_of_strs(sink->arena, node->tags));
    put_by_kind(sink);
    if (node->fields)
        EACH (field, *node->fields)
            put_entry(sink, field->key.str, field->value);
}

Dict *node_to_dict(Arena *arena, const Node *node) {
    enum { USUAL_KEY_COUNT = 48 };
    Sink sink = {arena, node, .dict = dict_new(arena)};
    dict_reserve(sink.dict, USUAL_KEY_COUNT);
    put_node(&sink);
    return sink.dict;
}

void buf_node_json(Buf *out, Arena *arena, const Node *node) {
    put_node(&(Sink){arena, node, .json = out});
    buf_char(out, '}');
}

Dict *macro_to_dict(Arena *arena, const MacroDef *macro) {
    Sink sink = {arena, .dict = dict_new(arena)};
    put_text(&sink, "name", macro->name);
    put_text(&sink, "resource_type", S("macro"));
    put_text(&sink, "package_name", macro->package->name);
    put_text(&sink, "path", macro->path);
    put_text(&sink, "original_file_path", macro->path);
    put_text(&sink, "unique_id", macro->unique_id);
    put_text(&sink, "macro_sql", macro->block.whole.text);
    put(&sink, "depends_on", value_dict(macro_dependencies(arena, macro->depends_on)));
    put_text(&sink, "description", S(""));
    put(&sink, "meta", dict_or_empty(arena, NULL));
    put(&sink, "docs", default_docs(arena));
    put(&sink, "patch_path", NONE);
    put(&sink, "arguments", empty_list(arena));
    put(&sink, "created_at", value_int(0));
    put(&sink, "supported_languages", NONE);
    if (macro->patch)
        dict_update(sink.dict, macro->patch);
    return sink.dict;
}
