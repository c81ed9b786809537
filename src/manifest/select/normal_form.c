/* selectors.yml as manifest.json has it, where orchestrators read it: every shorthand is spelt out. */
#include "manifest/select/spec.h"

static void add_operator(Arena *arena, Dict *criterion, const char *name, const char *limit, size_t depth) {
    if (depth)
        dict_set(criterion, name, value_bool(true));
    if (depth && depth != ANY_DEPTH)
        dict_set(criterion, limit, value_str(str_format(arena, "%zu", depth)));
}

static Dict *criterion_of(Arena *arena, Value method, Value value) {
    Dict *criterion = dict_new(arena);
    dict_set(criterion, "method", method);
    dict_set(criterion, "value", value);
    return criterion;
}

static Value spelt_out(Arena *arena, Str text) {
    Spec spec = {0};
    Str method, value;
    spec_split(arena, text, &spec, &method, &value);
    Dict *criterion = criterion_of(arena, value_str(method), value_str(value));
    if (spec.with_childrens_parents)
        dict_set(criterion, "childrens_parents", value_bool(true));
    add_operator(arena, criterion, "parents", "parents_depth", spec.parents_depth);
    add_operator(arena, criterion, "children", "children_depth", spec.children_depth);
    return value_dict(criterion);
}

static Value normal_form(Arena *arena, const Dict *earlier, Value definition) {
    if (definition.type == TYPE_STR)
        return spelt_out(arena, definition.str);
    if (definition.type != TYPE_DICT)
        return definition;
    const Dict *keys = definition.dict;
    Value named =
        str_is(dict_get_str(keys, "method"), "selector") ? dict_lookup(earlier, dict_get_str(keys, "value")) : NONE;
    if (named.type == TYPE_DICT)
        return dict_get(named.dict, "definition");
    if (keys->len != 1)
        return definition;
    Entry only = keys->items[0];
    if (only.value.type != TYPE_LIST)
        return value_dict(criterion_of(arena, only.key, only.value));
    List *parts = list_new(arena);
    EACH (part, *only.value.list)
        list_push(parts, normal_form(arena, earlier, *part));
    Dict *group = dict_new(arena);
    dict_put(group, only.key, value_list(parts));
    return value_dict(group);
}

Dict *selectors_in_normal_form(Arena *arena, const Dict *selectors) {
    Dict *result = dict_new(arena);
    EACH (selector, *selectors) {
        Dict *entry = dict_copy(arena, selector->value.dict);
        dict_set(entry, "definition", normal_form(arena, result, dict_get(entry, "definition")));
        dict_put(result, selector->key, value_dict(entry));
    }
    return result;
}
