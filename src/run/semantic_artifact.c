#include "run/semantic_artifact.h"

static Value entries_of_kind(Arena *arena, const Manifest *manifest, NodeKind kind) {
    List *entries = list_new(arena);
    EACH (node, manifest->nodes)
        if ((*node)->kind == kind)
            list_push(entries, value_dict(node_to_dict(arena, *node)));
    return value_list(entries);
}

static Dict *time_spine_of(Arena *arena, const Node *model, const Dict *declared) {
    Dict *relation = dict_new(arena), *primary = dict_new(arena), *spine = dict_new(arena);
    dict_set(relation, "alias", value_str(model->alias));
    dict_set(relation, "schema_name", value_str(model->schema));
    dict_set(relation, "database", value_str_or_none(model->database));
    dict_set(relation, "relation_name", value_str_or_none(model->relation_name));
    Str column = dict_get_str(declared, "standard_granularity_column");
    Str granularity = dict_get_str(dict_get_dict(model->columns, str_copy(arena, column).ptr), "granularity");
    dict_set(primary, "name", value_str(column));
    dict_set(primary, "time_granularity", value_str_or_none(granularity));
    List *custom = dict_get_list(declared, "custom_granularities");
    dict_set(spine, "node_relation", value_dict(relation));
    dict_set(spine, "primary_column", value_dict(primary));
    dict_set(spine, "custom_granularities", value_list(custom ? custom : list_new(arena)));
    return spine;
}

/* Before models could declare `time_spine`, the spine was known by its name and had one fixed column. */
static Dict *named_time_spine(Arena *arena, const Node *model) {
    Dict *spine = dict_new(arena);
    dict_set(spine, "location", value_str_or_none(model->relation_name));
    dict_set(spine, "column_name", value_cstr("date_day"));
    dict_set(spine, "grain", value_cstr("day"));
    return spine;
}

static Value project_configuration(Arena *arena, const Manifest *manifest) {
    List *declared = list_new(arena), *named = list_new(arena);
    EACH (node, manifest->nodes) {
        const Dict *spine = dict_get_dict((*node)->fields, "time_spine");
        if (spine)
            list_push(declared, value_dict(time_spine_of(arena, *node, spine)));
        else if (ref_matches((Ref){.name = S("metricflow_time_spine")}, NODE_MODEL, *node))
            list_push(named, value_dict(named_time_spine(arena, *node)));
    }
    Dict *configuration = dict_new(arena);
    dict_set(configuration, "time_spines", value_list(declared));
    dict_set(configuration, "time_spine_table_configurations", value_list(named));
    return value_dict(configuration);
}

Dict *semantic_artifact_new(Arena *arena, const Manifest *manifest) {
    Dict *artifact = dict_new(arena);
    dict_set(artifact, "semantic_models", entries_of_kind(arena, manifest, NODE_SEMANTIC_MODEL));
    dict_set(artifact, "metrics", entries_of_kind(arena, manifest, NODE_METRIC));
    dict_set(artifact, "saved_queries", entries_of_kind(arena, manifest, NODE_SAVED_QUERY));
    dict_set(artifact, "project_configuration", project_configuration(arena, manifest));
    return artifact;
}
