/* `config`: records calls in the first pass, and answers questions in the second. */
#include "context/macros.h"
#include "context/names.h"

static bool is_parsing(const Call *call) { return context_of(call)->mode == MODE_PARSE; }

static const Dict *node_config(const Call *call) { return config_of(context_of(call)); }

static Value manifest_key(Value key) {
    if (key.type == TYPE_STR && str_is(key.str, "pre_hook"))
        return value_cstr("pre-hook");
    return key.type == TYPE_STR && str_is(key.str, "post_hook") ? value_cstr("post-hook") : key;
}

static bool record(Call *call, const Dict *settings) {
    Dict *renamed = dict_new(call->arena);
    EACH (entry, *settings) {
        Value key = manifest_key(entry->key);
        if (dict_find(renamed, key))
            return fail_call(call, "config() was given '%.*s' in both spellings; keep one", STR_ARG(key.str));
        dict_put(renamed, key, entry->value);
    }
    list_push(context_of(call)->config_calls, value_dict(renamed));
    return true;
}

static bool call_config(Call *call, Args args, Value *out) {
    *out = BLANK;
    if (!is_parsing(call))
        return true;
    bool has_named = args.named && args.named->len;
    if (!args.len && has_named)
        return record(call, args.named);
    if (args.len == 1 && !has_named && args.items[0].type == TYPE_DICT)
        return record(call, args.items[0].dict);
    return fail_call(call, "config() takes settings by name, as in config(materialized='table'), or one dict of them");
}

static bool config_set(Call *call, Value *out) {
    Dict *setting = dict_new(call->arena);
    dict_put(setting, call->args[0], call->args[1]);
    return call_config(call, ARGS(value_dict(setting)), out);
}

static bool validate(Call *call, Value validator, Value value) {
    Value ignored;
    return !value_is_set(validator) || jinja_call(call->render, validator, ARGS(value), &ignored);
}

static bool get_from(Call *call, const Dict *settings, Value *out) {
    if (is_parsing(call))
        return value_give(out, BLANK);
    Value fallback = call->args[1].type == TYPE_UNDEFINED ? NONE : call->args[1];
    Value key = manifest_key(call->args[0]);
    *out = key.type == TYPE_STR ? dict_lookup(settings, key.str) : UNDEFINED;
    if (out->type == TYPE_UNDEFINED)
        *out = fallback;
    return fallback.type == TYPE_NONE || validate(call, call->args[2], *out);
}

static bool require_from(Call *call, const Dict *settings, Value *out) {
    if (is_parsing(call))
        return value_give(out, BLANK);
    *out = dict_lookup(settings, manifest_key(call->args[0]).str);
    if (out->type == TYPE_UNDEFINED)
        return fail_call(call, "the config '%.*s' is required here but not set", STR_ARG(call->args[0].str));
    return validate(call, call->args[1], *out);
}

static const Dict *node_meta(const Call *call) { return dict_get_dict(node_config(call), "meta"); }

/* A unit test's `expect` is either rows or a query. */
static Value expectation(Arena *arena, const Node *test, bool as_query) {
    Value rows = dict_get(dict_get_dict(test->fields, "expect"), "rows");
    if (as_query)
        return rows.type == TYPE_STR ? rows : NONE;
    return rows.type == TYPE_LIST ? value_deep_copy(arena, rows) : value_list(list_new(arena));
}

/* Some names are no settings, but what dbt works out for its materializations. */
static bool config_get(Call *call, Value *out) {
    Context *context = context_of(call);
    const Node *node = context->mode == MODE_EXECUTE ? context->node : NULL;
    Str name = text_arg(call, 0);
    if (node && node->kind == NODE_SNAPSHOT && str_is(name, "snapshot_table_column_names"))
        return macro_call(context, "drip_snapshot_columns", NO_ARGS, out);
    if (node && node->kind == NODE_UNIT_TEST && (str_is(name, "expected_rows") || str_is(name, "expected_sql")))
        return value_give(out, expectation(call->arena, node, str_is(name, "expected_sql")));
    return get_from(call, node_config(call), out);
}

static bool config_meta_get(Call *call, Value *out) { return get_from(call, node_meta(call), out); }
static bool config_require(Call *call, Value *out) { return require_from(call, node_config(call), out); }
static bool config_meta_require(Call *call, Value *out) { return require_from(call, node_meta(call), out); }

static bool persists(const Call *call, const char *part, Value *out) {
    const Dict *setting = dict_get_dict(node_config(call), "persist_docs");
    return value_give(out, value_bool(!is_parsing(call) && dict_get_bool(setting, part, false)));
}

static bool persist_relation_docs(Call *call, Value *out) { return persists(call, "relation", out); }
static bool persist_column_docs(Call *call, Value *out) { return persists(call, "columns", out); }

static bool config_attribute(Call *call, Str name, Value *out) {
    return value_give(out, str_is(name, "model") ? model_value(context_of(call)) : UNDEFINED);
}

static const Builtin config_methods[] = {
    {"get", config_get, {{"name"}, OPTION("default"), OPTION("validator")}},
    {"meta_get", config_meta_get, {{"name"}, OPTION("default"), OPTION("validator")}},
    {"require", config_require, {{"name", TYPE_STR}, OPTION("validator")}},
    {"meta_require", config_meta_require, {{"name", TYPE_STR}, OPTION("validator")}},
    {"set", config_set, {{"name", TYPE_STR}, {"value"}}},
    {"persist_relation_docs", persist_relation_docs},
    {"persist_column_docs", persist_column_docs},
    {0},
};

static const ObjectType config_type = {"config", config_methods, .attribute = config_attribute, .call = call_config};
Object config_object = {&config_type};
