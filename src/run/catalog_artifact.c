#include "run/catalog_artifact.h"
#include "context/macros.h"
#include "context/table.h"
#include "run/artifacts.h"
#include "run/events.h"
#include "value/masked.h"
#include "value/number.h"

/* The nodes in one database of one output, which one query describes. */
typedef struct Group {
    Nodes nodes;
    Strs schemas;
} Group;
typedef VEC(Group *) Groups;

typedef struct Row {
    const Reply *table;
    size_t index;
} Row;

static Groups group_by_database(Runtime *runtime, Nodes nodes, List *errors) {
    Arena *arena = runtime->arena;
    Groups groups = {0};
    Map by_key = {arena};
    EACH (item, nodes) {
        Node *node = *item;
        Output *output;
        Error err;
        if (!node->relation_name.ptr || node_is_ephemeral(node))
            continue;
        if (!runtime_output_of(runtime, node, &output, &err)) {
            list_push(errors, value_str(str_copy(arena, str_of(err.message))));
            continue;
        }
        Str key = str_format(arena, "%.*s\n%.*s", STR_ARG(output->name), STR_ARG(node->database));
        Group *group = map_get(&by_key, key);
        if (!group) {
            group = NEW(arena, Group);
            map_put(&by_key, key, group);
            VEC_PUSH(arena, &groups, group);
        }
        VEC_PUSH(arena, &group->nodes, node);
        if (!strs_contain(group->schemas, node->schema))
            VEC_PUSH(arena, &group->schemas, node->schema);
    }
    return groups;
}

static Value cell(Row row, const char *name) {
    for (size_t i = 0; i < row.table->fields.len; i++)
        if (str_eq_nocase(row.table->fields.items[i].name, str_of(name)))
            return row.table->cells[row.index * row.table->fields.len + i];
    return NONE;
}

static Value text_cell(Arena *arena, Row row, const char *name) {
    Value value = cell(row, name);
    return value_is_set(value) ? value_str(str_copy(arena, value_text(arena, value))) : NONE;
}

static Str relation_key(Arena *arena, Str schema, Str name) {
    return str_lower(arena, str_format(arena, "%.*s\n%.*s", STR_ARG(schema), STR_ARG(name)));
}

static void add_statistic(Dict *statistics, Str id, Value label, Value value, Value description, bool is_shown) {
    Dict *statistic = dict_new(statistics->arena);
    dict_set(statistic, "id", value_str(id));
    dict_set(statistic, "label", label);
    dict_set(statistic, "value", value);
    dict_set(statistic, "include", value_bool(is_shown));
    dict_set(statistic, "description", description);
    dict_put(statistics, value_str(id), value_dict(statistic));
}

static const char *statistic_column(Arena *arena, Str id, const char *part) {
    return str_format(arena, "stats:%.*s:%s", STR_ARG(id), part).ptr;
}

static Value statistic_value(Arena *arena, Row row, const char *name) {
    Value value = cell(row, name);
    if (value.type == TYPE_BOOL || value.type == TYPE_INT)
        return value;
    double number;
    return value.type != TYPE_STR && value_to_double(value, &number) ? value_float(number)
                                                                     : text_cell(arena, row, name);
}

/* get_catalog gives a statistic as four columns: stats:ID:label, :value, :description and :include. */
static Dict *statistics_of(Arena *arena, Row row) {
    Dict *statistics = dict_new(arena);
    EACH (field, row.table->fields) {
        Str rest, id, part;
        if (!str_cut(field->name, S(":"), &id, &rest) || !str_cut(rest, S(":"), &id, &part) ||
            !str_is(part, "include") || !value_truthy(cell(row, statistic_column(arena, id, "include"))))
            continue;
        add_statistic(statistics, str_copy(arena, id), text_cell(arena, row, statistic_column(arena, id, "label")),
                      statistic_value(arena, row, statistic_column(arena, id, "value")),
                      text_cell(arena, row, statistic_column(arena, id, "description")), true);
    }
    add_statistic(statistics, S("has_stats"), value_cstr("Has Stats?"), value_bool(statistics->len > 0),
                  value_cstr("Whether the engine gave statistics for this relation"), false);
    return statistics;
}

static Dict *new_entry(Arena *arena, Row row) {
    Dict *metadata = dict_new(arena), *entry = dict_new(arena);
    dict_set(metadata, "type", text_cell(arena, row, "table_type"));
    dict_set(metadata, "schema", text_cell(arena, row, "table_schema"));
    dict_set(metadata, "name", text_cell(arena, row, "table_name"));
    dict_set(metadata, "database", text_cell(arena, row, "table_database"));
    dict_set(metadata, "comment", value_masked(arena, text_cell(arena, row, "table_comment")));
    dict_set(metadata, "owner", text_cell(arena, row, "table_owner"));
    dict_set(entry, "metadata", value_dict(metadata));
    dict_set(entry, "columns", value_dict(dict_new(arena)));
    dict_set(entry, "stats", value_dict(statistics_of(arena, row)));
    return entry;
}

static void add_column(Dict *columns, Row row) {
    Arena *arena = columns->arena;
    double index = (double)columns->len + 1;
    value_to_double(cell(row, "column_index"), &index);
    Dict *column = dict_new(arena);
    dict_set(column, "type", text_cell(arena, row, "column_type"));
    dict_set(column, "index", value_int((int64_t)index));
    dict_set(column, "name", text_cell(arena, row, "column_name"));
    dict_set(column, "comment", value_masked(arena, text_cell(arena, row, "column_comment")));
    dict_put(columns, dict_get(column, "name"), value_dict(column));
}

/* The entries go in `lasting`, by relation_key. */
static Map entries_of(Arena *scratch, Arena *lasting, const Reply *table) {
    Map entries = {scratch};
    for (Row row = {table, 0}; row.index < table->row_count; row.index++) {
        Str key = relation_key(scratch, value_text(scratch, cell(row, "table_schema")),
                               value_text(scratch, cell(row, "table_name")));
        Dict *entry = map_get(&entries, key);
        if (!entry)
            map_put(&entries, key, entry = new_entry(lasting, row));
        add_column(dict_get_dict(entry, "columns"), row);
    }
    return entries;
}

static bool describe_group(Context *context, const Group *group, Dict *artifact) {
    Arena *arena = context->arena;
    Relation *database =
        relation_new(arena, context->output, context->node->database, NO_STR, NO_STR, RELATION_UNTYPED);
    Value answer;
    TRY(macro_call(context, "get_catalog", ARGS(value_relation(database), value_of_strs(arena, group->schemas)),
                   &answer));
    const Reply *table = value_as_table(answer);
    if (!table)
        return fail(context->err, "the macro get_catalog must return a table");
    Map entries = entries_of(arena, artifact->arena, table);
    EACH (node, group->nodes) {
        const Dict *found = map_get(&entries, relation_key(arena, (*node)->schema, (*node)->alias));
        if (!found)
            continue;
        Dict *entry = dict_copy(artifact->arena, found);
        dict_set(entry, "unique_id", value_str((*node)->unique_id));
        dict_put(dict_get_dict(artifact, (*node)->kind == NODE_SOURCE ? "sources" : "nodes"),
                 value_str((*node)->unique_id), value_dict(entry));
    }
    return true;
}

Dict *catalog_artifact_new(Runtime *runtime, Nodes nodes) {
    Arena *lasting = runtime->arena;
    Dict *artifact = artifact_new(lasting, runtime, "catalog/v1");
    dict_set(artifact, "nodes", value_dict(dict_new(lasting)));
    dict_set(artifact, "sources", value_dict(dict_new(lasting)));
    List *errors = list_new(lasting);
    Groups groups = group_by_database(runtime, nodes, errors);
    EACH (group, groups) {
        Arena *arena = arena_new();
        Error err;
        Context *context = context_new(arena, runtime, MODE_EXECUTE, (*group)->nodes.items[0], &err);
        if (!describe_group(context, *group, artifact))
            list_push(errors, value_str(str_copy(lasting, str_of(err.message))));
        arena_free(arena);
    }
    dict_set(artifact, "errors", errors->len ? value_masked(lasting, value_list(errors)) : NONE);
    return artifact;
}
