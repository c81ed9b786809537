/* What only a model's entry says: its constraints, contract, deprecation date and time spine. */
#include "base/digest.h"
#include "base/log.h"
#include "parse/config.h"
#include "parse/nodes.h"
#include "parse/properties.h"
#include "value/datetime.h"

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

static Str contract_checksum(const Task *task, const Node *node) {
    static const Record on_column = {"ColumnLevelConstraint", "type", "ConstraintType"};
    static const Record on_model = {"ModelLevelConstraint", "type", "ConstraintType"};
    Dict sorted = sorted_entries(task->scratch, node->columns);
    Buf state = {task->scratch};
    EACH (column, sorted) {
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

static bool asks_for_warning(List constraints) {
    EACH (constraint, constraints)
        if (dict_get_bool(constraint->dict, "warn_unsupported", true))
            return true;
    return false;
}

static bool warn_of_idle_constraints(const Task *task, const Node *node) {
    bool asks = asks_for_warning(list_at(node->fields, "constraints"));
    EACH (column, *node->columns)
        asks = asks || asks_for_warning(list_at(column->value.dict, "constraints"));
    return !asks || node_is_table(node) || node_is_incremental(node) ||
           log_warning(task->err, "UnsupportedConstraintMaterialization",
                       "'%.*s' is built as a %.*s, so its constraints are not applied; make it a table, or give them "
                       "`warn_unsupported: false`",
                       STR_ARG(node->name), STR_ARG(node_materialization(node)));
}

static bool seal_contract(const Task *task, Node *node) {
    Dict *contract = dict_get_dict(node->config, "contract");
    if (!dict_get_bool(contract, "enforced", false) || !node_is_enabled(node))
        return true;
    if (!node->columns->len)
        return refuse(task, "An enforced contract needs the model's `columns`, each with its `data_type`");
    if (node->is_python)
        return refuse(task, "A contract can be enforced only on a SQL model");
    TRY(warn_of_idle_constraints(task, node));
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
        return refuse_key(task->err, "deprecation_date", "`deprecation_date` must be a date such as 2030-01-31");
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
