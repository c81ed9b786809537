#include "manifest/select/spec.h"
#include "base/log.h"
#include "base/suggest.h"
#include <ctype.h>

typedef struct Reader {
    Arena *arena;
    Error *err;
    Indirect indirect;
    Map selectors; /* those read so far, by name */
    Str default_selector;
} Reader;

bool indirect_parse(Str name, Indirect *out, Error *err) {
    static const char *const names[] = {"eager", "cautious", "buildable", "empty"};
    for (*out = 0; *out < COUNT_OF(names); ++*out)
        if (str_eq_nocase(name, str_of(names[*out])))
            return true;
    return fail_as(err, ERROR_USAGE, "indirect selection is eager, cautious, buildable or empty, not '%.*s'",
                   STR_ARG(name));
}

static Spec *spec_new(Reader *reader, SetOperator operation, Indirect indirect) {
    Spec *spec = NEW(reader->arena, Spec);
    *spec = (Spec){.operation = operation, .indirect = indirect};
    return spec;
}

static Spec *spec_without(Reader *reader, Spec *included, Spec *excluded) {
    Spec *spec = spec_new(reader, SET_DIFFERENCE, INDIRECT_EAGER);
    VEC_PUSH(reader->arena, &spec->parts, included);
    VEC_PUSH(reader->arena, &spec->parts, excluded);
    return spec;
}

static Str implied_method(Arena *arena, Str value) {
    Str lower = str_lower(arena, value);
    if (str_contains(value, S("/")))
        return S("path");
    bool is_file = str_ends_with(lower, S(".sql")) || str_ends_with(lower, S(".py")) || str_ends_with(lower, S(".csv"));
    return is_file ? S("file") : S("fqn");
}

static bool use_selector(Reader *reader, Spec **leaf) {
    Spec *spec = *leaf;
    spec->named = map_get(&reader->selectors, spec->criterion.text);
    if (!spec->named)
        return fail(reader->err, "the selector '%.*s' must be defined in selectors.yml before it is used",
                    STR_ARG(spec->criterion.text));
    /* Taken as it stands, it does not get back the tests that it excluded. */
    if (!spec->with_childrens_parents && !spec->parents_depth && !spec->children_depth)
        *leaf = spec->named;
    return true;
}

static bool finish_leaf(Reader *reader, Spec **leaf, Str method, Value value) {
    Spec *spec = *leaf;
    Criterion *criterion = &spec->criterion;
    criterion->value = value;
    criterion->text = value_text(reader->arena, value);
    if (spec->with_childrens_parents && spec->children_depth)
        return fail(reader->err, "'%.*s' has both @ before it and + after it; @ already takes the children",
                    STR_ARG(criterion->text));
    if (str_is(method, "selector"))
        return use_selector(reader, leaf);
    str_cut(method, S("."), &method, &criterion->argument);
    return method_named(reader->arena, method, &criterion->method, reader->err);
}

/* Digits that are missing, or too many to read, set no limit. */
static size_t depth_of(Str digits) {
    int64_t depth;
    return str_to_int(digits, &depth) && depth >= 0 ? (size_t)depth : ANY_DEPTH;
}

static bool is_method_name(Str text) {
    for (size_t i = 0; i < text.len; i++)
        TRY(isalnum((unsigned char)text.ptr[i]) || text.ptr[i] == '_' || text.ptr[i] == '.' || text.ptr[i] & 0x80);
    return text.len > 0;
}

void spec_split(Arena *arena, Str text, Spec *spec, Str *method, Str *value) {
    spec->with_childrens_parents = str_starts_with(text, S("@"));
    text = str_skip(text, spec->with_childrens_parents);
    size_t start = 0;
    while (start < text.len && isdigit((unsigned char)text.ptr[start]))
        start++;
    if (start < text.len && text.ptr[start] == '+') {
        spec->parents_depth = depth_of(str_take(text, start));
        text = str_skip(text, start + 1);
    }
    size_t end = text.len;
    while (end && isdigit((unsigned char)text.ptr[end - 1]))
        end--;
    if (end && text.ptr[end - 1] == '+') {
        spec->children_depth = depth_of(str_skip(text, end));
        text = str_take(text, end - 1);
    }
    if (!str_cut(text, S(":"), method, value) || !is_method_name(*method)) {
        *method = implied_method(arena, text);
        *value = text;
    }
}

static bool parse_criterion(Reader *reader, Str text, Spec **out) {
    *out = spec_new(reader, SET_UNION, reader->indirect);
    Str method, value;
    spec_split(reader->arena, text, *out, &method, &value);
    return finish_leaf(reader, out, method, value_str(value));
}

static bool parse_intersection(Reader *reader, Str text, Spec **out) {
    *out = spec_new(reader, SET_INTERSECTION, reader->indirect);
    Strs criteria = str_split(reader->arena, text, S(","));
    EACH (criterion, criteria) {
        Spec *part;
        TRY(parse_criterion(reader, *criterion, &part));
        VEC_PUSH(reader->arena, &(*out)->parts, part);
    }
    return true;
}

static bool parse_arguments(Reader *reader, Strs arguments, bool must_match, Spec **out) {
    *out = spec_new(reader, SET_UNION, reader->indirect);
    Strs words = str_split(reader->arena, strs_join(reader->arena, arguments, S(" ")), S(" "));
    EACH (word, words) {
        Spec *part;
        if (!word->len)
            continue;
        TRY(parse_intersection(reader, *word, &part));
        part->expected = must_match ? *word : NO_STR;
        VEC_PUSH(reader->arena, &(*out)->parts, part);
    }
    return true;
}

static bool parse_definition(Reader *reader, Value definition, Spec **out);

static bool list_under(Reader *reader, const Dict *definition, const char *key, List **out) {
    *out = dict_get_list(definition, key);
    return *out || fail(reader->err, "'%s' must be a list", key);
}

static bool add_part(Reader *reader, Spec *spec, Value definition) {
    Spec *part;
    TRY(parse_definition(reader, definition, &part));
    VEC_PUSH(reader->arena, &spec->parts, part);
    return true;
}

static bool has_key(Value definition, const char *key) {
    return definition.type == TYPE_DICT && dict_has(definition.dict, key);
}

static bool apply_exclusions(Reader *reader, const Dict *definition, Spec **spec) {
    Spec *excluded = spec_new(reader, SET_UNION, INDIRECT_EAGER);
    List *definitions;
    TRY(list_under(reader, definition, "exclude", &definitions));
    EACH (part, *definitions)
        TRY(add_part(reader, excluded, *part));
    *spec = spec_without(reader, *spec, excluded);
    return true;
}

static bool parse_group(Reader *reader, const Dict *definition, const char *key, SetOperator operation, Spec **out) {
    Spec *group = *out = spec_new(reader, operation, INDIRECT_EAGER);
    List *definitions;
    TRY(list_under(reader, definition, key, &definitions));
    EACH (part, *definitions) {
        if (!has_key(*part, "exclude"))
            TRY(add_part(reader, group, *part));
        else if (*out != group)
            return fail(reader->err, "'%s' has more than one 'exclude'; list everything under one", key);
        else
            TRY(apply_exclusions(reader, part->dict, out));
    }
    return true;
}

static bool read_depth(Reader *reader, const Dict *definition, const char *flag, const char *limit, size_t *out) {
    Value written = dict_get(definition, limit);
    *out = value_truthy(written) ? depth_of(value_text(reader->arena, written)) : ANY_DEPTH;
    if (value_truthy(written) && *out == ANY_DEPTH)
        return fail(reader->err, "'%s' must be a whole number", limit);
    *out = dict_get_bool(definition, flag, false) ? *out : 0;
    return true;
}

static bool parse_full_criterion(Reader *reader, Value definition, Spec **out) {
    const Dict *keys = definition.dict;
    Str method = dict_get_str(keys, "method"), indirect = dict_get_str(keys, "indirect_selection");
    Value value = dict_get(keys, "value");
    if (!method.ptr || value.type == TYPE_UNDEFINED)
        return fail(reader->err, "%.*s needs a 'method' and a 'value'", STR_ARG(value_repr(reader->arena, definition)));
    Spec *spec = *out = spec_new(reader, SET_UNION, reader->indirect);
    spec->with_childrens_parents = dict_get_bool(keys, "childrens_parents", false);
    TRY(read_depth(reader, keys, "parents", "parents_depth", &spec->parents_depth));
    TRY(read_depth(reader, keys, "children", "children_depth", &spec->children_depth));
    if (indirect.ptr)
        TRY(indirect_parse(indirect, &spec->indirect, reader->err));
    TRY(finish_leaf(reader, out, method, value));
    return !has_key(definition, "exclude") || apply_exclusions(reader, keys, out);
}

static bool parse_definition(Reader *reader, Value definition, Spec **out) {
    if (definition.type == TYPE_STR)
        return parse_criterion(reader, definition.str, out);
    if (definition.type != TYPE_DICT)
        return fail(reader->err, "a definition is text or a mapping, not '%s'", value_type_name(definition));
    if (has_key(definition, "union"))
        return parse_group(reader, definition.dict, "union", SET_UNION, out);
    if (has_key(definition, "intersection"))
        return parse_group(reader, definition.dict, "intersection", SET_INTERSECTION, out);
    if (definition.dict->len != 1)
        return parse_full_criterion(reader, definition, out);
    const Entry *only = definition.dict->items;
    *out = spec_new(reader, SET_UNION, reader->indirect);
    return finish_leaf(reader, out, value_text(reader->arena, only->key), only->value);
}

static Dict *entry_of(const Entry *selector) { return selector->value.type == TYPE_DICT ? selector->value.dict : NULL; }

static bool parse_root(Reader *reader, Value definition, Spec **out) {
    if ((has_key(definition, "union") || has_key(definition, "intersection")) && definition.dict->len > 1)
        return fail(reader->err,
                    "'union' or 'intersection' must be the definition's only key; put 'exclude' in its list");
    return parse_definition(reader, definition, out);
}

/* Fills `reader->selectors`. On a failure, `last` names the selector at fault. */
static bool read_selectors(Reader *reader, const Dict *selectors, Str *last) {
    EACH (selector, *selectors) {
        Spec *spec;
        *last = value_text(reader->arena, selector->key);
        TRY(parse_root(reader, dict_get(entry_of(selector), "definition"), &spec));
        map_put(&reader->selectors, *last, spec);
        if (!dict_get_bool(entry_of(selector), "default", false))
            continue;
        if (reader->default_selector.len)
            return fail(reader->err, "'%.*s' is the default already; keep one", STR_ARG(reader->default_selector));
        reader->default_selector = *last;
    }
    return true;
}

bool selectors_check(Arena *arena, const Dict *selectors, Str *at_fault, Error *err) {
    return read_selectors(&(Reader){arena, err, .selectors = {arena}}, selectors, at_fault) ||
           fail(err, "in the selector '%.*s': %s", STR_ARG(*at_fault), err->message);
}

static bool find_selector(Reader *reader, const Dict *selectors, Str wanted, Spec **out) {
    *out = map_get(&reader->selectors, wanted);
    Strs names = value_to_strs(reader->arena, value_list(dict_keys(reader->arena, selectors)));
    return *out || fail(reader->err, "selectors.yml has no selector named '%.*s'%.*s", STR_ARG(wanted),
                        STR_ARG(suggestion(reader->arena, wanted, names)));
}

bool spec_parse(Arena *arena, const Manifest *manifest, const Selection *selection, Spec **out, Error *err) {
    Reader reader = {arena, err, selection->indirect, {arena}};
    Str selector = selection->selector, everything = S("package:*"), last;
    TRY(read_selectors(&reader, manifest->selectors, &last));
    if (!selector.len && !selection->select.len && !selection->exclude.len && reader.default_selector.len) {
        selector = reader.default_selector;
        log_say(LOG_INFO, "DefaultSelector", "Selecting with '%.*s', the default in selectors.yml", STR_ARG(selector));
    }
    if (selector.len)
        return find_selector(&reader, manifest->selectors, selector, out);
    Spec *included, *excluded;
    bool is_given = selection->select.len > 0;
    TRY(parse_arguments(&reader, is_given ? selection->select : (Strs){&everything, 1}, is_given, &included));
    TRY(parse_arguments(&reader, selection->exclude, true, &excluded));
    *out = spec_without(&reader, included, excluded);
    return true;
}
