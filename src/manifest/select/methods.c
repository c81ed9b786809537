#include "manifest/select/methods.h"
#include "base/fs.h"
#include "base/suggest.h"

struct Method {
    const char *name;
    /* It searches for itself; or it tests each node of `kinds`; or it takes the qualified name of one `kind`. */
    bool (*search)(Search *search, const Criterion *criterion, NodeSet found);
    bool (*matches)(Search *search, const Criterion *criterion, const Node *node);
    unsigned kinds;
    const char *choices; /* the only values that it takes, if it is particular */
    NodeKind kind;
};

static bool matches_tag(Search *search, const Criterion *criterion, const Node *node) {
    EACH (tag, node->tags)
        if (wildcard_matches(search, *tag, criterion->text))
            return true;
    return false;
}

static bool matches_group(Search *search, const Criterion *criterion, const Node *node) {
    Str group = dict_get_str(node->config, "group");
    return group.len && wildcard_matches(search, group, criterion->text);
}

static bool matches_access(Search *search, const Criterion *criterion, const Node *node) {
    (void)search;
    return str_eq(model_access(node), criterion->text);
}

static bool matches_file(Search *search, const Criterion *criterion, const Node *node) {
    return wildcard_matches(search, path_name(node->original_file_path), criterion->text) ||
           wildcard_matches(search, path_stem(node->original_file_path), criterion->text);
}

static bool matches_package(Search *search, const Criterion *criterion, const Node *node) {
    if (str_is(criterion->text, "this"))
        return node->package == search->manifest->root;
    return wildcard_matches(search, node->package->name, criterion->text);
}

static bool setting_matches(const Criterion *criterion, Value setting) {
    if (setting.type == TYPE_BOOL)
        return str_eq_nocase(criterion->text, setting.boolean ? S("true") : S("false"));
    if (setting.type == TYPE_STR && str_is(criterion->argument, "severity"))
        return str_eq_nocase(criterion->text, setting.str);
    return value_equal(criterion->value, setting);
}

static bool matches_config(Search *search, const Criterion *criterion, const Node *node) {
    (void)search;
    Value setting = value_dict(node->config);
    for (Str rest = criterion->argument, key; rest.ptr;) {
        str_cut(rest, S("."), &key, &rest);
        setting = dict_lookup(setting.type == TYPE_DICT ? setting.dict : NULL, key);
    }
    if (setting.type != TYPE_LIST)
        return criterion->argument.ptr && setting_matches(criterion, setting);
    EACH (item, *setting.list)
        if (setting_matches(criterion, *item))
            return true;
    return false;
}

static bool matches_resource_type(Search *search, const Criterion *criterion, const Node *node) {
    (void)search;
    return str_is(criterion->text, node_kind_name(node->kind));
}

static bool matches_test_name(Search *search, const Criterion *criterion, const Node *node) {
    Str name = node->kind == NODE_UNIT_TEST ? node->name : dict_get_str(node->test_metadata, "name");
    return name.ptr && wildcard_matches(search, name, criterion->text);
}

static bool matches_test_type(Search *search, const Criterion *criterion, const Node *node) {
    (void)search;
    Str type = criterion->text;
    if (node->kind == NODE_UNIT_TEST)
        return str_is(type, "unit");
    return str_is(type, "data") ||
           (node->test_metadata ? str_is(type, "generic") || str_is(type, "schema") : str_is(type, "singular"));
}

static bool matches_version(Search *search, const Criterion *criterion, const Node *node) {
    (void)search;
    if (!value_is_set(node->version))
        return str_is(criterion->text, "none");
    int order = version_compare(node->version, node->latest_version);
    return str_is(criterion->text, order < 0 ? "old" : order > 0 ? "prerelease" : "latest");
}

enum { KINDS_OF_TEST = KIND_BIT(NODE_TEST) | KIND_BIT(NODE_UNIT_TEST) };

static const Method methods[] = {
    {"fqn", search_fqn},
    {"path", search_path},
    {"state", search_state},
    {"result", search_result},
    {"source_status", search_source_status},
    {"tag", NULL, matches_tag, KINDS_SELECTABLE},
    {"file", NULL, matches_file, KINDS_SELECTABLE},
    {"package", NULL, matches_package, KINDS_SELECTABLE},
    {"config", NULL, matches_config, KINDS_BUILT | KIND_BIT(NODE_SOURCE)},
    {"group", NULL, matches_group, KINDS_BUILT | KIND_BIT(NODE_METRIC)},
    {"access", NULL, matches_access, KIND_BIT(NODE_MODEL)},
    {"version", NULL, matches_version, KIND_BIT(NODE_MODEL), "latest prerelease old none"},
    {"test_name", NULL, matches_test_name, KINDS_OF_TEST},
    {"test_type", NULL, matches_test_type, KINDS_OF_TEST, "generic singular data unit schema"},
    {"resource_type", NULL, matches_resource_type, KINDS_SELECTABLE,
     "model seed snapshot test unit_test source analysis operation function exposure metric semantic_model saved_query "
     "group macro doc"},
    {"source", .kind = NODE_SOURCE},
    {"exposure", .kind = NODE_EXPOSURE},
    {"metric", .kind = NODE_METRIC},
    {"semantic_model", .kind = NODE_SEMANTIC_MODEL},
    {"saved_query", .kind = NODE_SAVED_QUERY},
    {"unit_test", .kind = NODE_UNIT_TEST},
};

Str model_access(const Node *model) {
    return str_or(dict_get_str(model->fields, "access"), str_or(dict_get_str(model->config, "access"), S("protected")));
}

bool method_named(Arena *arena, Str name, const Method **out, Error *err) {
    Strs names = {0};
    for (*out = methods; *out < methods + COUNT_OF(methods); ++*out) {
        if (str_is(name, (*out)->name))
            return true;
        VEC_PUSH(arena, &names, str_of((*out)->name));
    }
    return fail(err, "'%.*s' is not a selection method%.*s", STR_ARG(name),
                STR_ARG(str_or(suggestion(arena, name, names),
                               str_concat(arena, S("; the methods are "), strs_join(arena, names, S(", "))))));
}

bool criterion_choice(Search *search, const Criterion *criterion, const char *choices, size_t *out) {
    Strs words = str_split(search->arena, str_of(choices), S(" "));
    for (*out = 0; *out < words.len; ++*out)
        if (str_eq(words.items[*out], criterion->text))
            return true;
    return fail(search->err, "'%s:%.*s' is not a valid selector; the choices are %.*s", criterion->method->name,
                STR_ARG(criterion->text), STR_ARG(strs_join(search->arena, words, S(", "))));
}

bool method_search(Search *search, const Criterion *criterion, NodeSet found) {
    const Method *method = criterion->method;
    size_t choice;
    if (method->search)
        return method->search(search, criterion, found);
    if (!method->matches)
        return search_qualified(search, criterion, method->kind, found);
    if (method->choices)
        TRY(criterion_choice(search, criterion, method->choices, &choice));
    EACH (node, search->manifest->nodes)
        if (method->kinds & KIND_BIT((*node)->kind) && method->matches(search, criterion, *node))
            node_set_add(found, *node);
    return true;
}
