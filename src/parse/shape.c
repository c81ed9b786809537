#include "parse/shape.h"
#include "parse/blame.h"
#include <stdlib.h>

static const char *describe(Value value) {
    switch (value.type) {
    case TYPE_UNDEFINED:
    case TYPE_NONE:
        return "empty";
    case TYPE_STR:
        return "text";
    case TYPE_DICT:
        return "a mapping";
    case TYPE_LIST:
    case TYPE_TUPLE:
        return "a list";
    case TYPE_BOOL:
        return "true or false";
    case TYPE_INT:
    case TYPE_FLOAT:
        return "a number";
    default:
        return value_type_name(value);
    }
}

static bool refuse_form(const Rule *rule, const char *wanted, Value value, Error *err) {
    return refuse_key(err, rule->key, "'%s' must be %s, but it is %s", rule->key, wanted, describe(value));
}

bool is_listed(const char *words, Str word) {
    for (Str rest = str_of(words), listed; rest.ptr;) {
        str_cut(rest, S(", "), &listed, &rest);
        if (str_eq(listed, word))
            return true;
    }
    return false;
}

static bool to_text(Arena *arena, const Rule *rule, Value value, Value *out, Error *err) {
    if (value.type == TYPE_DICT || value_is_sequence(value))
        return refuse_form(rule, "text", value, err);
    *out = value_str(value_text(arena, value));
    /* YAML reads `no` as false and `010` as 8, so what was written is lost. */
    if (!rule->takes_constants && (value.type == TYPE_BOOL || value.type == TYPE_INT || value.type == TYPE_FLOAT))
        return refuse_key(err, rule->key, "'%s' must be text, but it reads as %.*s; put it in quotes", rule->key,
                          STR_ARG(out->str));
    if (rule->choices && !is_listed(rule->choices, rule->any_case ? str_lower(arena, out->str) : out->str))
        return refuse_key(err, rule->key, "'%s' cannot be '%.*s'; use one of: %s", rule->key, STR_ARG(out->str),
                          rule->choices);
    return true;
}

static bool to_bool(const Rule *rule, Value value, Value *out, Error *err) {
    *out = value;
    if (value.type == TYPE_STR)
        return refuse_key(err, rule->key,
                          "'%s' must be true or false, but it is the text '%.*s'; drop the quotes, or convert a "
                          "template's result with `| as_bool`",
                          rule->key, STR_ARG(value.str));
    return value.type == TYPE_BOOL || refuse_form(rule, "true or false", value, err);
}

static bool to_int(const Rule *rule, Value value, Value *out, Error *err) {
    int64_t number;
    if (value.type == TYPE_STR && str_to_int(str_trim(value.str), &number))
        value = value_int(number);
    *out = value;
    return value.type == TYPE_INT || value.type == TYPE_FLOAT || refuse_form(rule, "a whole number", value, err);
}

static bool to_mapping(Arena *arena, const Rule *rule, Value value, Value *out, Error *err) {
    if (value.type != TYPE_DICT)
        return refuse_form(rule, rule->form == FORM_LIST ? "a list of mappings" : "a mapping", value, err);
    *out = value;
    if (!rule->inner || shape_apply(arena, rule->inner, value.dict, &out->dict, err))
        return true;
    blame_key(err, dict_get_str(value.dict, "name"));
    return blame_key(err, str_of(rule->key));
}

static Value expanded(Arena *arena, const Rule *rule, Value value) {
    return rule->expand && value_is_set(value) ? rule->expand(arena, value) : value;
}

static bool to_list(Arena *arena, const Rule *rule, Value value, Value *out, Error *err) {
    bool takes_one = rule->form == FORM_TEXTS || rule->expand;
    if (!value_is_sequence(value) && !takes_one)
        return refuse_form(rule, "a list", value, err);
    List items = value_is_sequence(value) ? *value.list : (List){&value, 1};
    *out = value_list(list_new(arena));
    EACH (written, items) {
        Value item = expanded(arena, rule, *written);
        if (!value_is_set(item) && takes_one)
            continue;
        if (rule->form == FORM_TEXTS)
            TRY(to_text(arena, rule, item, &item, err));
        else if (rule->inner)
            TRY(to_mapping(arena, rule, item, &item, err));
        list_push(out->list, item);
    }
    return true;
}

static bool to_default(Arena *arena, const Rule *rule, Value *out, Error *err) {
    if (rule->required)
        return fail_as(err, ERROR_PARSING, "'%s' is missing; add it", rule->key);
    if (rule->fallback.type != TYPE_UNDEFINED)
        *out = rule->fallback;
    else if (rule->form == FORM_TEXTS || rule->form == FORM_LIST)
        *out = value_list(list_new(arena));
    else if (rule->form == FORM_MAPPING)
        *out = value_dict(rule->inner ? NULL : dict_new(arena));
    else
        *out = NONE;
    return out->type != TYPE_DICT || out->dict || shape_apply(arena, rule->inner, NULL, &out->dict, err);
}

bool rule_apply(Arena *arena, const Rule *rule, Value written, Value *out, Error *err) {
    bool is_list = rule->form == FORM_TEXTS || rule->form == FORM_LIST;
    Value value = is_list ? written : expanded(arena, rule, written);
    if (value.type == TYPE_NONE && rule->nullable) {
        *out = NONE;
        return true;
    }
    /* A switch or a choice set to nothing is a mistake, such as a missing var; its default would be a guess. */
    if (value.type == TYPE_NONE && rule->fallback.type == TYPE_BOOL)
        return to_bool(rule, value, out, err);
    if (value.type == TYPE_NONE && rule->fallback.type == TYPE_STR && rule->fallback.str.len)
        return refuse_form(rule, "text", value, err);
    if (!value_is_set(value))
        return to_default(arena, rule, out, err);
    switch (rule->form) {
    case FORM_TEXT:
        return to_text(arena, rule, value, out, err);
    case FORM_BOOL:
        return to_bool(rule, value, out, err);
    case FORM_INT:
        return to_int(rule, value, out, err);
    case FORM_MAPPING:
        return to_mapping(arena, rule, value, out, err);
    case FORM_TEXTS:
    case FORM_LIST:
        return to_list(arena, rule, value, out, err);
    default:
        *out = value;
        return true;
    }
}

const Rule *shape_rule(const Rule *shape, Str key) {
    for (const Rule *rule = shape; rule->key && key.len; rule++)
        if (rule->key[0] == key.ptr[0] && str_is(key, rule->key))
            return rule;
    return NULL;
}

enum { MAX_RULES = 48 };

/* Far fewer keys are written than a shape has, so each written key looks for its rule. Gives how many found none. */
static size_t match_keys(const Rule *shape, const Dict *written, const Value *given[MAX_RULES]) {
    size_t other_count = 0;
    for (size_t i = 0; written && i < written->len; i++) {
        const Entry *entry = &written->items[i];
        const Rule *rule = entry->key.type == TYPE_STR ? shape_rule(shape, entry->key.str) : NULL;
        if (rule)
            given[rule - shape] = &entry->value;
        else
            other_count++;
    }
    return other_count;
}

static Dict *result_for(Arena *arena, const Rule *shape, const Dict *model, size_t other_count) {
    if (model && !other_count)
        return dict_copy(arena, model);
    Dict *result = dict_new(arena);
    size_t count = other_count;
    for (const Rule *rule = shape; rule->key; rule++)
        count += rule->form != FORM_DROPPED;
    dict_reserve(result, count);
    return result;
}

bool shape_apply_like(Arena *arena, const Rule *shape, const Dict *model, const Dict *written, Dict **out, Error *err) {
    const Value *given[MAX_RULES] = {0};
    size_t other_count = match_keys(shape, written, given), position = 0;
    Dict *result = result_for(arena, shape, model, other_count);
    const Rule *rule = shape;
    for (; rule->key; rule++) {
        if (rule->form == FORM_DROPPED)
            continue;
        Value value;
        TRY(given[rule - shape] ? rule_apply(arena, rule, *given[rule - shape], &value, err)
                                : to_default(arena, rule, &value, err));
        if (position < result->len)
            result->items[position].value = value;
        else
            dict_set(result, rule->key, value);
        position++;
    }
    if (rule->keeps_other_keys && other_count)
        EACH (entry, *written)
            if (entry->key.type == TYPE_STR && !shape_rule(shape, entry->key.str))
                dict_put(result, entry->key, entry->value.type == TYPE_UNDEFINED ? NONE : entry->value);
    *out = result;
    return true;
}

bool shape_apply(Arena *arena, const Rule *shape, const Dict *written, Dict **out, Error *err) {
    return shape_apply_like(arena, shape, NULL, written, out, err);
}

List list_at(const Dict *dict, const char *key) {
    Value value = dict_get(dict, key);
    return value_is_sequence(value) ? *value.list : (List){0};
}

Dict *dict_merged(Arena *arena, const Dict *weaker, const Dict *stronger) {
    Dict *merged = weaker ? dict_copy(arena, weaker) : dict_new(arena);
    if (stronger)
        dict_update(merged, stronger);
    return merged;
}

Dict *dict_of(Arena *arena, const char *key, Value value) {
    Dict *dict = dict_new(arena);
    dict_set(dict, key, value);
    return dict;
}

void strs_add_new(Arena *arena, Strs *texts, Value value) {
    List items = value_is_sequence(value) ? *value.list : (List){&value, 1};
    EACH (item, items)
        if (item->type == TYPE_STR && !strs_contain(*texts, item->str))
            VEC_PUSH(arena, texts, str_copy(arena, item->str));
}

static int by_key(const void *a, const void *b) {
    return str_compare(((const Entry *)a)->key.str, ((const Entry *)b)->key.str);
}

Dict sorted_entries(Arena *arena, const Dict *dict) {
    Dict sorted = {NEW_ARRAY(arena, Entry, dict->len + 1), dict->len};
    for (size_t i = 0; i < dict->len; i++)
        sorted.items[i] = (Entry){value_str(value_text(arena, dict->items[i].key)), dict->items[i].value, i};
    qsort(sorted.items, sorted.len, sizeof(Entry), by_key);
    return sorted;
}

static void buf_record(Buf *out, const Dict *dict, const Record *record) {
    buf_format(out, "%s(", record->name);
    EACH (entry, *dict) {
        buf_format(out, "%s%.*s=", entry == dict->items ? "" : ", ", STR_ARG(entry->key.str));
        if (record->enum_key && str_is(entry->key.str, record->enum_key)) {
            Str value = entry->value.str, member = record->member_name ? record->member_name(value) : value;
            buf_format(out, "<%s.%.*s: '%.*s'>", record->enum_name, STR_ARG(member), STR_ARG(value));
        } else {
            buf_value_repr(out, entry->value);
        }
    }
    buf_char(out, ')');
}

void buf_records(Buf *out, Value value, const Record *record) {
    if (value.type == TYPE_DICT) {
        buf_record(out, value.dict, record);
    } else if (value.type == TYPE_LIST) {
        buf_char(out, '[');
        EACH (item, *value.list) {
            buf_add(out, item == value.list->items ? S("") : S(", "));
            buf_records(out, *item, record);
        }
        buf_char(out, ']');
    } else {
        buf_add(out, S("None"));
    }
}
