/* Exposures and groups: the nodes that have an owner. */
#include "base/log.h"
#include "parse/nodes.h"
#include "parse/properties.h"

static const Rule owner_shape[] = {{"email"}, {"name", FORM_TEXT}, KEEP_OTHER_KEYS};

static const Rule exposure_shape[] = {
    {"type", FORM_TEXT, .required = true, .choices = "dashboard, notebook, analysis, ml, application"},
    {"owner", FORM_MAPPING, .inner = owner_shape, .required = true},
    {"label", FORM_TEXT},
    {"maturity", FORM_TEXT, .choices = "low, medium, high"},
    {"url", FORM_TEXT},
    {0},
};

static const Rule group_shape[] = {{"owner", FORM_MAPPING, .inner = owner_shape, .required = true}, {0}};

bool exposure_define(const Task *task, Property *property) {
    Arena *arena = task->arena;
    const Dict *entry = property->data;
    Node *node;
    TRY(property_add_node(task, property, NODE_EXPOSURE, entry, &node));
    TRY(shape_apply(arena, exposure_shape, entry, &node->fields, task->err));
    strs_add_new(arena, &node->tags, dict_get(entry, "tags"));
    strs_sort(node->tags);
    dict_set(node->config, "tags", value_of_strs(arena, node->tags));
    Value meta = value_dict(dict_merged(arena, dict_get_dict(entry, "meta"), dict_get_dict(node->config, "meta")));
    dict_set(node->config, "meta", meta);
    node_set_field(task, node, "meta", meta);
    Strs calls = value_to_strs(task->scratch, dict_get(entry, "depends_on"));
    EACH (call, calls) {
        size_t count;
        TRY(node_add_inputs(task, node, *call, &count));
        if (!count)
            log_say(LOG_WARN, "Note",
                    "[WARNING]: The exposure '%.*s' depends on `%.*s`, which is no ref() or source() and has no effect",
                    STR_ARG(node->name), STR_ARG(*call));
    }
    return true;
}

bool group_define(const Task *task, Property *property) {
    Node *node;
    TRY(property_add_node(task, property, NODE_GROUP, property->data, &node));
    /* A group reads the models' section of dbt_project.yml, but cannot be switched off by it. */
    dict_remove(node->config, value_cstr("enabled"));
    return shape_apply(task->arena, group_shape, property->data, &node->fields, task->err);
}
