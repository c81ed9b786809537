#include "manifest/select/changes.h"
#include "value/json.h"

/* Equal once written as JSON, where a key that is absent is the same as one that is null. */
static bool same_data(Arena *arena, Value a, Value b);

/* JSON has only text for keys. */
static Dict *with_text_keys(Arena *arena, const Dict *dict) {
    Dict *copy = dict_new(arena);
    for (size_t i = 0; dict && i < dict->len; i++) {
        Value key = dict->items[i].key;
        if (value_is_set(dict->items[i].value))
            dict_put(copy, key.type == TYPE_STR ? key : value_str(json_text(arena, key)), dict->items[i].value);
    }
    return copy;
}

static bool same_dicts(Arena *arena, const Dict *a, const Dict *b, Strs ignored) {
    Dict *first = with_text_keys(arena, a), *second = with_text_keys(arena, b);
    EACH (key, ignored) {
        dict_remove(first, value_str(*key));
        dict_remove(second, value_str(*key));
    }
    EACH (entry, *first)
        TRY(same_data(arena, entry->value, dict_lookup(second, entry->key.str)));
    return first->len == second->len;
}

static bool same_data(Arena *arena, Value a, Value b) {
    if (!value_is_set(a) || !value_is_set(b))
        return value_is_set(a) == value_is_set(b);
    /* An edit to such an argument shows in the node's code. */
    if (a.type == TYPE_STR && str_starts_with(a.str, S(UNRENDERED_ARGUMENT)))
        return true;
    /* dbt's before_begin() and its kin leave blank lines round a hook. */
    if (a.type == TYPE_STR && b.type == TYPE_STR && str_starts_with(b.str, S("{\"sql\"")))
        return str_eq(str_trim(a.str), str_trim(b.str));
    if (a.type == TYPE_DICT && b.type == TYPE_DICT)
        return same_dicts(arena, a.dict, b.dict, (Strs){0});
    if (!value_is_sequence(a) || !value_is_sequence(b))
        return value_equal(a, b) || (a.type != b.type && str_eq(json_text(arena, a), json_text(arena, b)));
    TRY(a.list->len == b.list->len);
    for (size_t i = 0; i < a.list->len; i++)
        TRY(same_data(arena, a.list->items[i], b.list->items[i]));
    return true;
}

bool same_fields(Arena *arena, const Dict *old, const Dict *now, const char *keys) {
    for (Str rest = str_of(keys), key; rest.ptr;) {
        str_cut(rest, S(" "), &key, &rest);
        Value a = dict_lookup(old, key), b = dict_lookup(now, key);
        TRY((!value_truthy(a) && !value_truthy(b)) || same_data(arena, a, b));
    }
    return true;
}

static bool same_strs(Strs a, Strs b) {
    TRY(a.len == b.len);
    for (size_t i = 0; i < a.len; i++)
        TRY(str_eq(a.items[i], b.items[i]));
    return true;
}

bool same_code(Arena *arena, Str saved, Str now) {
    return str_eq(str_trim(str_as_plain_text(arena, saved)), str_trim(now));
}

bool same_body(const Search *search, const Node *old, const Node *node) {
    return node->kind == NODE_SEED ? str_eq(old->checksum, node->checksum)
                                   : same_code(search->arena, old->raw_code, node->raw_code);
}

bool same_config(const Search *search, const Node *old, const Node *node) {
    Str ignored[] = {S("group"), S("tags"), S("alias"), S("schema"), S("database")};
    if (node->kind == NODE_SEMANTIC_MODEL || node->kind == NODE_SAVED_QUERY)
        return same_dicts(search->arena, old->config, node->config, (Strs){0});
    size_t count = KIND_BIT(node->kind) & KINDS_BUILT ? COUNT_OF(ignored) : node->kind == NODE_METRIC;
    return same_dicts(search->arena, old->unrendered_config, node->unrendered_config, (Strs){ignored, count});
}

bool same_relation(const Search *search, const Node *old, const Node *node) {
    if (node->kind != NODE_SOURCE)
        return same_fields(search->arena, old->unrendered_config, node->unrendered_config, "database schema alias");
    TRY(str_eq(old->alias, node->alias));
    if (search->manifest->compares_unrendered)
        return same_fields(search->arena, old->fields, node->fields, "unrendered_database unrendered_schema");
    return str_eq(old->database, node->database) && str_eq(old->schema, node->schema);
}

bool same_persisted_descriptions(const Search *search, const Node *old, const Node *node) {
    const Dict *persisted = dict_get_dict(node->config, "persist_docs");
    TRY(!dict_get_bool(persisted, "relation", false) || str_eq(old->description, node->description));
    if (!dict_get_bool(persisted, "columns", false))
        return true;
    size_t count = node->columns ? node->columns->len : 0;
    TRY(count == old->columns->len);
    for (size_t i = 0; i < count; i++) {
        const Entry *column = &node->columns->items[i];
        Value before = dict_lookup(old->columns, column->key.str);
        TRY(before.type == TYPE_DICT && same_fields(search->arena, before.dict, column->value.dict, "description"));
    }
    return true;
}

static bool same_parents(Arena *arena, const Node *old, const Node *node) {
    Map ids = {arena};
    EACH (parent, old->parents)
        map_put(&ids, (*parent)->unique_id, *parent);
    EACH (parent, node->parents)
        TRY(map_get(&ids, (*parent)->unique_id));
    return old->parents.len == node->parents.len;
}

static bool same_model_interface(Arena *arena, const Node *old, const Node *node) {
    return same_data(arena, old->latest_version, node->latest_version) &&
           str_eq(model_access(old), model_access(node)) &&
           same_fields(arena, old->fields, node->fields, "deprecation_date");
}

static const char *const defining_fields[NODE_GROUP] = {
    [NODE_SOURCE] = "quoting freshness loaded_at_field external",
    [NODE_UNIT_TEST] = "model versions given expect overrides",
    [NODE_EXPOSURE] = "type owner maturity url label",
    [NODE_METRIC] = "type label",
    [NODE_SEMANTIC_MODEL] = "model defaults entities dimensions measures primary_entity group",
    [NODE_SAVED_QUERY] = "query_params label group exports",
    [NODE_FUNCTION] = "arguments returns overloads",
};

bool same_contents(const Search *search, const Node *old, const Node *node) {
    NodeKind kind = node->kind;
    TRY(!defining_fields[kind] || same_fields(search->arena, old->fields, node->fields, defining_fields[kind]));
    if (kind == NODE_UNIT_TEST)
        return true;
    TRY(same_config(search, old, node));
    if (kind == NODE_METRIC || kind == NODE_SEMANTIC_MODEL || kind == NODE_SAVED_QUERY)
        return str_eq(old->description, node->description) &&
               (kind != NODE_SAVED_QUERY || same_strs(old->tags, node->tags));
    TRY(same_strs(old->fqn, node->fqn));
    if (kind == NODE_EXPOSURE)
        return str_eq(old->description, node->description) && same_parents(search->arena, old, node);
    if (node->test_metadata)
        return true;
    TRY(same_relation(search, old, node));
    return kind == NODE_SOURCE || (same_body(search, old, node) && same_persisted_descriptions(search, old, node) &&
                                   (kind != NODE_MODEL || same_model_interface(search->arena, old, node)));
}
