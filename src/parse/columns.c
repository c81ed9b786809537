/* The columns of a model, seed, snapshot or source. */
#include "parse/config.h"
#include "parse/definitions.h"
#include "parse/nodes.h"
#include "parse/properties.h"

static const Rule column_config_shape[] = {{"meta", FORM_MAPPING}, {"tags", FORM_TEXTS, .takes_constants = true}, {0}};

static const Rule column_shape[] = {
    {"name", FORM_TEXT, .required = true},
    {"description", FORM_TEXT, DEFAULT_TEXT("")},
    {"meta", FORM_MAPPING},
    {"data_type", FORM_TEXT},
    {"constraints", FORM_LIST, .inner = column_constraint_shape},
    {"quote", FORM_BOOL},
    {"config", FORM_MAPPING, .inner = column_config_shape},
    {"tags", FORM_TEXTS},
    {"granularity", FORM_TEXT},
    {"doc_blocks", FORM_LIST},
    {"tests", FORM_DROPPED},
    {"data_tests", FORM_DROPPED},
    {"docs", FORM_DROPPED},
    KEEP_OTHER_KEYS,
};

Strs tags_of(Arena *arena, const Dict *entry) {
    Strs tags = {0};
    strs_add_new(arena, &tags, dict_get(entry, "tags"));
    strs_add_new(arena, &tags, dict_get(dict_get_dict(entry, "config"), "tags"));
    return tags;
}

/* Meta and tags may stand beside the name or under `config`; both places get both. */
static void share_meta_and_tags(Arena *arena, Dict *column) {
    Dict *config = dict_get_dict(column, "config");
    Value meta = value_dict(dict_merged(arena, dict_get_dict(column, "meta"), dict_get_dict(config, "meta")));
    Value tags = value_of_strs(arena, tags_of(arena, column));
    dict_set(column, "meta", meta);
    dict_set(config, "meta", meta);
    dict_set(column, "tags", tags);
    dict_set(config, "tags", tags);
}

static bool add_column(const Task *task, Node *node, const Dict *written, bool is_enabled) {
    Dict *column;
    TRY(shape_apply(task->arena, column_shape, written, &column, task->err));
    if (dict_get_dict(written, "config") || dict_get_dict(written, "meta") || value_is_set(dict_get(written, "tags")))
        share_meta_and_tags(task->arena, column);
    dict_put(node->columns, dict_get(column, "name"), value_dict(column));
    return !is_enabled || description_render_in(task, column);
}

bool columns_set(const Task *task, Node *node, List written) {
    node->columns = dict_new(task->arena);
    bool is_enabled = node_is_enabled(node);
    EACH (entry, written) {
        if (!add_column(task, node, entry->dict, is_enabled)) {
            blame_key(task->err, dict_get_str(entry->dict, "name"));
            return blame_key(task->err, S("columns"));
        }
    }
    return true;
}
