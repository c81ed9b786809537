/* Columns, and what hangs on them: a model's versions, constraints and contract. */
#include "base/digest.h"
#include "base/log.h"
#include "parse/definitions.h"
#include "parse/nodes.h"
#include "parse/properties.h"
#include "value/datetime.h"
#include "value/number.h"
#include <stdlib.h>

// clang-format off
#define CONSTRAINT_RULES                                                                                              \
    {"type", FORM_TEXT, .required = true, .choices = "check, not_null, unique, primary_key, foreign_key, custom"},     \
    {"name", FORM_TEXT},                                                                                               \
    {"expression", FORM_TEXT},                                                                                         \
    {"warn_unenforced", FORM_BOOL, DEFAULT_BOOL(true)},                                                                \
    {"warn_unsupported", FORM_BOOL, DEFAULT_BOOL(true)},                                                               \
    {"to", FORM_TEXT},                                                                                                 \
    {"to_columns", FORM_TEXTS}
// clang-format on

static const Rule column_constraint_shape[] = {CONSTRAINT_RULES, {0}};
static const Rule model_constraint_shape[] = {CONSTRAINT_RULES, {"columns", FORM_TEXTS}, {0}};
static const Rule column_config_shape[] = {{"meta", FORM_MAPPING}, {"tags", FORM_TEXTS}, {0}};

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

bool columns_set(const Task *task, Node *node, List written) {
    node->columns = dict_new(task->arena);
    bool is_enabled = node_is_enabled(node);
    EACH (entry, written) {
        Dict *column;
        if (entry->type != TYPE_DICT)
            return refuse(task, "Each entry under `columns` must be a mapping with a `name`");
        TRY(shape_apply(task->arena, column_shape, entry->dict, &column, task->err));
        if (dict_get_dict(entry->dict, "config") || dict_get_dict(entry->dict, "meta") ||
            value_is_set(dict_get(entry->dict, "tags")))
            share_meta_and_tags(task->arena, column);
        if (is_enabled)
            TRY(description_render_in(task, column));
        dict_put(node->columns, dict_get(column, "name"), value_dict(column));
    }
    return true;
}

static bool is_later_version(Arena *arena, Value a, Value b) {
    Str first = value_text(arena, a), second = value_text(arena, b);
    double x, y;
    return float_parse(first, &x) && float_parse(second, &y) ? x > y : str_compare(first, second) > 0;
}

bool versions_read(const Task *task, const Property *property, List *out, Value *latest) {
    *out = list_at(property->data, "versions");
    Value named = dict_get(property->data, "latest_version");
    *latest = UNDEFINED;
    Strs seen = {0};
    EACH (version, *out) {
        Value number = version->type == TYPE_DICT ? dict_get(version->dict, "v") : UNDEFINED;
        if (!value_is_set(number))
            return refuse(task, "Each entry under `versions` must be a mapping with a `v`");
        Str text = value_text(task->scratch, number);
        if (strs_contain(seen, text))
            return refuse(task, "Version %.*s is listed twice", STR_ARG(text));
        VEC_PUSH(task->scratch, &seen, text);
        if (value_is_set(named) ? str_eq(text, value_text(task->scratch, named))
                                : !value_is_set(*latest) || is_later_version(task->scratch, number, *latest))
            *latest = number;
    }
    return !value_is_set(named) || value_is_set(*latest) ||
           refuse(task, "`latest_version` is %.*s, which is not under `versions`",
                  STR_ARG(value_text(task->scratch, named)));
}

static bool is_inherited(Arena *arena, const Dict *rule, Value column) {
    Str name = column.type == TYPE_DICT ? dict_get_str(column.dict, "name") : NO_STR;
    Value include = dict_get(rule, "include");
    bool is_included = include.type != TYPE_LIST || strs_contain(value_to_strs(arena, include), name);
    return is_included && !strs_contain(value_to_strs(arena, dict_get(rule, "exclude")), name);
}

static bool is_inheritance_rule(Value column) {
    return column.type == TYPE_DICT && !value_is_set(dict_get(column.dict, "name"));
}

bool version_columns(const Task *task, const Property *property, const Dict *version, List *out) {
    Value written = dict_get(property->data, "columns");
    if (value_is_set(written) && written.type != TYPE_LIST)
        return refuse(task, "`columns` must be a list, each entry starting with `- name:`");
    *out = list_at(property->data, "columns");
    if (!version)
        return true;
    List own = list_at(version, "columns"), *columns = list_new(task->scratch);
    const Dict *rule = NULL;
    EACH (column, own)
        if (is_inheritance_rule(*column))
            rule = column->dict;
    EACH (column, *out)
        if (is_inherited(task->scratch, rule, *column))
            list_push(columns, *column);
    EACH (column, own)
        if (!is_inheritance_rule(*column))
            list_push(columns, *column);
    *out = *columns;
    return true;
}

/* Makes the targets of foreign keys inputs of the model, and counts primary keys. */
static bool follow_constraints(const Task *task, Node *node, List constraints, size_t *primary_keys) {
    EACH (constraint, constraints) {
        Str type = dict_get_str(constraint->dict, "type"), to = dict_get_str(constraint->dict, "to");
        *primary_keys += str_is(type, "primary_key");
        if (str_is(type, "foreign_key") && to.len)
            TRY(node_add_input(task, node, to));
    }
    return true;
}

static bool check_constraints(const Task *task, Node *node) {
    size_t on_model = 0, on_columns = 0;
    TRY(follow_constraints(task, node, list_at(node->fields, "constraints"), &on_model));
    EACH (column, *node->columns)
        TRY(follow_constraints(task, node, list_at(column->value.dict, "constraints"), &on_columns));
    return !on_columns || on_columns + on_model == 1 ||
           refuse(task, "A model has one primary key; for several columns, list them in one constraint on the model");
}

static int by_key(const void *a, const void *b) {
    return str_compare(((const Entry *)a)->key.str, ((const Entry *)b)->key.str);
}

static Str contract_checksum(const Task *task, const Node *node) {
    static const Record on_column = {"ColumnLevelConstraint", "type", "ConstraintType"};
    static const Record on_model = {"ModelLevelConstraint", "type", "ConstraintType"};
    Dict *sorted = dict_copy(task->scratch, node->columns);
    qsort(sorted->items, sorted->len, sizeof(Entry), by_key);
    Buf state = {task->scratch};
    EACH (column, *sorted) {
        buf_format(&state, "|%.*s", STR_ARG(column->key.str));
        buf_value_text(&state, dict_get(column->value.dict, "data_type"));
        buf_records(&state, dict_get(column->value.dict, "constraints"), &on_column);
    }
    if (node_is_table(node) || node_is_incremental(node)) {
        buf_add(&state, node_materialization(node));
        buf_records(&state, dict_get(node->fields, "constraints"), &on_model);
    }
    return sha256_hex(task->arena, buf_str(&state));
}

static bool seal_contract(const Task *task, Node *node) {
    Dict *contract = dict_get_dict(node->config, "contract");
    if (!dict_get_bool(contract, "enforced", false) || !node_is_enabled(node))
        return true;
    if (!node->columns->len)
        return refuse(task, "An enforced contract needs the model's `columns`, each with its `data_type`");
    if (node->is_python)
        return refuse(task, "A contract can be enforced only on a SQL model");
    contract = dict_copy(task->arena, contract);
    dict_set(contract, "checksum", value_str(contract_checksum(task, node)));
    node_set_field(task, node, "contract", value_dict(contract));
    return true;
}

static bool set_deprecation_date(const Task *task, Node *node, Value written) {
    int64_t micros;
    if (!value_is_set(written))
        return true;
    Value date = written;
    if ((written.type == TYPE_STR && !datetime_parse_iso(task->arena, written.str, &date)) ||
        !value_to_micros(date, &micros))
        return refuse(task, "`deprecation_date` must be a date such as 2030-01-31");
    bool has_offset = value_is_datetime(date) && !value_equal(date, value_datetime(task->arena, micros));
    node_set_field(task, node, "deprecation_date", has_offset ? date : value_datetime_utc(task->arena, micros));
    return true;
}

static const Rule granularity_shape[] = {{"name", FORM_TEXT, .required = true}, {"column_name", FORM_TEXT}, {0}};
static const Rule time_spine_shape[] = {
    {"standard_granularity_column", FORM_TEXT, .required = true},
    {"custom_granularities", FORM_LIST, .inner = granularity_shape},
    {0},
};
static const Rule model_shape[] = {
    {"constraints", FORM_LIST, .inner = model_constraint_shape},
    {"time_spine", FORM_MAPPING, DEFAULT_NONE, .inner = time_spine_shape},
    {0},
};

bool model_describe(const Task *task, const Draft *draft) {
    Node *node = draft->node;
    const Dict *entry = draft->property->data, *version = draft->version;
    Dict *fields;
    TRY(shape_apply(task->arena, model_shape, list_at(version, "constraints").len ? version : entry, &fields,
                    task->err));
    node_set_fields(task, node, fields);
    if (dict_get_str(version, "access").len && !value_is_set(dict_get(node->unrendered_config, "access")))
        node_set_field(task, node, "access", dict_get(version, "access"));
    TRY(set_deprecation_date(task, node, dict_get(version ? version : entry, "deprecation_date")));
    return check_constraints(task, node) && seal_contract(task, node);
}
