/* The functions that every kind of template has. */
#include "base/digest.h"
#include "base/log.h"
#include "base/secret.h"
#include "context/names.h"
#include "value/iterator.h"
#include "value/json.h"
#include "value/ops.h"
#include "value/yaml.h"
#include <stdlib.h>

static bool env_var(Call *call, Value *out) {
    const Context *context = context_of(call);
    Str name = call->args[0].str;
    *out = dict_lookup(context->overridden_env_vars, name);
    if (out->type != TYPE_UNDEFINED)
        return true;
    if (context->mode != MODE_PROFILE && str_starts_with(name, S(SECRET_ENV_PREFIX)))
        return fail_as(call->err, ERROR_PARSING, "%.*s is a secret, which only profiles.yml and packages.yml may read",
                       STR_ARG(name));
    const char *text = getenv(str_cstr(call->arena, name));
    if (!text && !value_is_set(call->args[1]))
        return fail_as(call->err, ERROR_PARSING,
                       "the environment variable '%.*s' is required but not set; set it, or give env_var a default",
                       STR_ARG(name));
    return value_give(out, text ? value_cstr(text) : call->args[1]);
}

static bool return_from_macro(Call *call, Value *out) {
    (void)out;
    return jinja_return(call->render, call->args[0]);
}

static bool fromjson(Call *call, Value *out) {
    return json_parse(call->arena, call->args[0].str, S("fromjson"), out, call->err) ||
           give_default(call->args[1], out);
}

static bool tojson(Call *call, Value *out) {
    Buf text = {call->arena};
    JsonStyle style = {.sort_keys = value_truthy(call->args[2]), .strict = true};
    if (buf_json(&text, call->args[0], style))
        return value_give(out, value_str(buf_str(&text)));
    style.strict = false;
    if (!buf_json(&text, call->args[0], style))
        return give_default(call->args[1], out);
    return fail_call(call, "tojson was given a %s that is or holds something JSON cannot; turn that part into text",
                     value_type_name(call->args[0]));
}

static bool fromyaml(Call *call, Value *out) {
    Value text = call->args[0];
    return (text.type == TYPE_STR && yaml_parse(call->arena, text.str, S("fromyaml"), out, call->err)) ||
           give_default(call->args[1], out);
}

static bool toyaml(Call *call, Value *out) {
    Buf text = {call->arena};
    if (!buf_yaml(&text, call->args[0], value_truthy(call->args[2])))
        return give_default(call->args[1], out);
    return value_give(out, value_str(buf_str(&text)));
}

static bool set_strict(Call *call, Value *out) { return set_from(call, call->args[0], out); }

static bool set_or_default(Call *call, Value *out) { return set_strict(call, out) || give_default(call->args[1], out); }

static bool zip_step(Call *call, void *state, Value *out, bool *done) {
    const List *iterators = state;
    List *row = list_new(call->arena);
    *done = !iterators->len;
    for (size_t i = 0; i < iterators->len && !*done; i++) {
        Value item = UNDEFINED;
        TRY(iterator_next(call, iterators->items[i], &item, done));
        list_push(row, item);
    }
    return value_give(out, value_tuple(row));
}

static bool zip_strict(Call *call, Value *out) {
    List *iterators = list_of(call->arena, call->rest.items, call->rest.len);
    EACH (item, *iterators)
        TRY(value_iterate(call, *item, item));
    return value_give(out, value_lazy_iterator(call->arena, "zip", zip_step, iterators));
}

static bool zip_or_default(Call *call, Value *out) {
    return zip_strict(call, out) || give_default(dict_get(call->rest.named, "default"), out);
}

/* A model that is rendered again only to be examined has said its piece already. */
static bool is_only_examined(Call *call) {
    const Session *session = context_of(call)->session;
    return session && session->read_only;
}

static bool log_message(Call *call, Value *out) {
    bool shown = value_truthy(call->args[1]) && !is_only_examined(call);
    log_emit((LogEvent){shown ? LOG_INFO : LOG_DEBUG, shown ? "JinjaLogInfo" : "JinjaLogDebug", text_arg(call, 0)});
    return value_give(out, BLANK);
}

static bool print_message(Call *call, Value *out) {
    if (!is_only_examined(call))
        log_emit((LogEvent){LOG_INFO, "PrintEvent", text_arg(call, 0), .plain = true});
    return value_give(out, BLANK);
}

static Strs names_under(Arena *arena, const Dict *lists, Value key) {
    Str wanted = value_text(arena, key);
    EACH (entry, *lists) {
        if (str_eq_nocase(value_text(arena, entry->key), wanted))
            return value_to_strs(arena, entry->value);
    }
    return (Strs){0};
}

/* For each key, the names that the first has and the second lacks, in any letter case. */
static bool diff_of_two_dicts(Call *call, Value *out) {
    Dict *difference = dict_new(call->arena);
    EACH (entry, *call->args[0].dict) {
        Strs ours = value_to_strs(call->arena, entry->value), missing = {0};
        Strs theirs = names_under(call->arena, call->args[1].dict, entry->key);
        EACH (name, ours)
            if (!strs_contain_nocase(theirs, *name))
                VEC_PUSH(call->arena, &missing, *name);
        if (missing.len || !theirs.len)
            dict_put(difference, entry->key, value_of_strs(call->arena, missing));
    }
    return value_give(out, value_dict(difference));
}

static bool local_md5(Call *call, Value *out) {
    return value_give(out, value_str(md5_hex(call->arena, call->args[0].str)));
}

const Builtin basic_functions[] = {
    {"diff_of_two_dicts", diff_of_two_dicts, {{"dict_a", TYPE_DICT}, {"dict_b", TYPE_DICT}}},
    {"env_var", env_var, {{"var", TYPE_STR}, OPTION("default")}},
    {"fromjson", fromjson, {{"string", TYPE_STR}, OPTION("default")}},
    {"fromyaml", fromyaml, {{"value"}, OPTION("default")}},
    {"local_md5", local_md5, {{"value", TYPE_STR}}},
    {"log", log_message, {{"msg"}, OPTION("info")}},
    {"print", print_message, {{"msg"}}},
    {"return", return_from_macro, {{"data"}}},
    {"set", set_or_default, {{"value"}, OPTION("default")}},
    {"set_strict", set_strict, {{"value"}}},
    {"tojson", tojson, {{"value"}, OPTION("default"), OPTION("sort_keys")}},
    {"toyaml", toyaml, {{"value"}, OPTION("default"), OPTION("sort_keys")}},
    {"zip", zip_or_default, .takes_rest = true},
    {"zip_strict", zip_strict, .takes_rest = true},
    {0},
};
