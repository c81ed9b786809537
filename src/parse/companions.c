/* What is built along with a node: a function's overloads, and the view that stands for a model's latest version. */
#include "base/fs.h"
#include "parse/graph.h"
#include "parse/nodes.h"
#include "parse/shape.h"

static Node *add_companion(const Task *task, Node *owner, Str file_name, Str code) {
    Node *companion = NEW(task->arena, Node);
    *companion = *owner;
    companion->path = str_concat(task->arena, file_name, S(".sql"));
    companion->original_file_path = path_join(task->arena, path_folder(owner->original_file_path), companion->path);
    companion->raw_code = code;
    companion->first_line = 0;
    companion->template = NULL;
    companion->companions = (Nodes){0};
    VEC_PUSH(task->arena, &owner->companions, companion);
    return companion;
}

static void add_overloads(const Task *task, Node *function) {
    List overloads = list_at(function->fields, "overloads");
    EACH (each, overloads) {
        const Dict *overload = each->dict;
        Node *companion =
            add_companion(task, function, dict_get_str(overload, "defined_in"), dict_get_str(overload, "raw_body"));
        companion->fields = dict_copy(task->arena, function->fields);
        dict_set(companion->fields, "arguments", dict_get(overload, "arguments"));
        if (dict_get_dict(overload, "returns"))
            dict_set(companion->fields, "returns", dict_get(overload, "returns"));
    }
}

static Value expand_switch(Arena *arena, Value written) {
    return written.type == TYPE_BOOL ? value_dict(dict_of(arena, "enabled", written)) : written;
}

static bool add_version_pointer(const Task *task, Node *model) {
    static const Rule pointer_shape[] = {{"enabled", FORM_BOOL}, {"alias", FORM_TEXT}, {0}};
    static const Rule rule = {"latest_version_pointer", FORM_MAPPING, .inner = pointer_shape, .expand = expand_switch};
    static const char *const inherited[] = {"grants", "target", "quoting", "meta"};
    Value settings;
    TRY(rule_apply(task->arena, &rule, dict_get(model->config, rule.key), &settings, task->err));
    Value enabled = dict_get(settings.dict, "enabled");
    if (!(value_is_set(enabled) ? enabled.boolean
                                : parser_flag(task->parser, "latest_version_pointer_enabled_by_default", false)))
        return true;
    Node *view = add_companion(task, model, str_concat(task->arena, model->name, S("__latest_version_pointer")),
                               str_concat(task->arena, S("select * from "), model->relation_name));
    view->is_python = false;
    view->config = dict_copy(task->arena, task->parser->default_configs[NODE_MODEL]);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (dict_has(model->config, inherited[i]))
            dict_set(view->config, inherited[i], dict_get(model->config, inherited[i]));
    return naming_apply_to_pointer(task, model, dict_get_str(settings.dict, "alias"), view);
}

bool companions_add(Parser *parser) {
    EACH (draft, parser->drafts) {
        Task task = parser_task(parser, (*draft)->project, NO_STR);
        Node *node = (*draft)->node;
        if (node->kind == NODE_FUNCTION)
            add_overloads(&task, node);
        bool is_latest = value_is_set(node->version) && value_equal(node->version, node->latest_version);
        if (is_latest && node->relation_name.ptr && !add_version_pointer(&task, node))
            return blame_node(parser->err, parser->manifest, node, NO_STR);
    }
    return true;
}
