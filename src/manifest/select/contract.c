/* Changes to enforced contracts. */
#include "base/log.h"
#include "manifest/select/changes.h"
#include "value/datetime.h"

typedef struct Comparison {
    Arena *arena;
    const Node *old, *node;
    bool changed;
    Buf breaks; /* a line for each breaking change */
} Comparison;

static bool has_contract(const Node *node) {
    return node->kind == NODE_MODEL && dict_get_bool(dict_get_dict(node->config, "contract"), "enforced", false);
}

static bool enforces_constraints(const Node *node) { return node_is_table(node) || node_is_incremental(node); }

static bool report_breaks(Search *search, const Node *model, Str breaks) {
    if (value_is_set(model->version))
        return fail(search->err,
                    "Breaking change to the contract of %.*s; make it in a new version of the model instead:%.*s",
                    STR_ARG(model->unique_id), STR_ARG(breaks));
    return log_warning(search->err, "UnversionedBreakingChange", "Breaking change to the contract of %.*s (%.*s):%.*s",
                       STR_ARG(model->name), STR_ARG(model->original_file_path), STR_ARG(breaks));
}

/* A change of size, as from varchar(10) to varchar(20), breaks nobody. */
static Str base_type(Str type) { return str_trim(str_take(type, str_find(type, S("(")))); }

static bool same_constraint(Arena *arena, Value a, Value b) {
    return a.type == TYPE_DICT && b.type == TYPE_DICT &&
           same_fields(arena, a.dict, b.dict, "type name expression columns to to_columns");
}

static bool lists_constraint(Arena *arena, const List *constraints, Value wanted) {
    for (size_t i = 0; constraints && i < constraints->len; i++)
        if (same_constraint(arena, constraints->items[i], wanted))
            return true;
    return false;
}

/* `before` and `after` describe a column, or the model. */
static void compare_constraints(Comparison *comparison, const Dict *before, const Dict *after, Str owner) {
    const List *old = dict_get_list(before, "constraints"), *now = dict_get_list(after, "constraints");
    size_t count = old ? old->len : 0;
    comparison->changed |= count != (now ? now->len : 0);
    for (size_t i = 0; i < count; i++) {
        bool is_kept = lists_constraint(comparison->arena, now, old->items[i]);
        comparison->changed |= !is_kept;
        if (old->items[i].type != TYPE_DICT || !enforces_constraints(comparison->old) ||
            (is_kept && enforces_constraints(comparison->node)))
            continue;
        buf_format(&comparison->breaks, "\n- the %.*s constraint on %.*s is no longer enforced",
                   STR_ARG(dict_get_str(old->items[i].dict, "type")), STR_ARG(owner));
    }
}

static void compare_column(Comparison *comparison, Str name, const Dict *before) {
    Value after = dict_lookup(comparison->node->columns, name);
    if (after.type != TYPE_DICT) {
        buf_format(&comparison->breaks, "\n- the column %.*s was removed", STR_ARG(name));
        return;
    }
    Str old_type = dict_get_str(before, "data_type"), type = dict_get_str(after.dict, "data_type");
    comparison->changed |= !str_eq(old_type, type);
    if (!str_eq_nocase(base_type(old_type), base_type(type)))
        buf_format(&comparison->breaks, "\n- the column %.*s went from %.*s to %.*s", STR_ARG(name), STR_ARG(old_type),
                   STR_ARG(type));
    compare_constraints(comparison, before, after.dict, name);
}

bool compare_contracts(Search *search, const Node *old, const Node *node, bool *changed) {
    *changed = has_contract(old) != has_contract(node);
    if (!has_contract(old))
        return true;
    Comparison comparison = {search->arena, old, node, .breaks = {search->arena}};
    if (!has_contract(node))
        buf_cstr(&comparison.breaks, "\n- the contract is no longer enforced");
    EACH (column, *old->columns)
        if (column->value.type == TYPE_DICT)
            compare_column(&comparison, column->key.str, column->value.dict);
    if (enforces_constraints(old) || enforces_constraints(node)) {
        compare_constraints(&comparison, old->fields, node->fields, node->name);
        comparison.changed |= !str_eq(node_materialization(old), node_materialization(node));
    }
    *changed =
        comparison.changed || comparison.breaks.len || old->columns->len != (node->columns ? node->columns->len : 0);
    return !comparison.breaks.len || report_breaks(search, node, buf_str(&comparison.breaks));
}

static bool is_past_deprecation(Arena *arena, const Node *model) {
    Value date;
    int64_t instant;
    return datetime_parse_iso(arena, dict_get_str(model->fields, "deprecation_date"), &date) &&
           value_to_micros(date, &instant) && instant < clock_now();
}

bool check_removed_contracts(Search *search) {
    EACH (old, search->state.manifest->nodes)
        if (has_contract(*old) && !manifest_node(search->manifest, (*old)->unique_id) &&
            !is_past_deprecation(search->arena, *old))
            TRY(report_breaks(search, *old, S("\n- the model was deleted, renamed or disabled")));
    return true;
}
