/* Deciding which columns are compared, in which types and within what tolerance, and what makes a row the same row. */
#include "materialize/incremental/keys.h"
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/types.h"
#include "reconcile/check.h"
#include "value/number.h"

/* Adding floats in another order moves the last few digits, or leaves a speck where the sum should be zero. */
static const struct { double absolute, relative; } double_noise = {1e-9, 1e-12}, float_noise = {1e-6, 1e-5};
/* Five million prices, added by one thread and by six, differ by half of this. */
#define LONG_SUM_NOISE 1e-10

static Str why_left_out(const Check *check, const Column *stored, Columns copied) {
    if (!columns_find(check->expected_columns, stored->name))
        return S("the model no longer selects it");
    Columns just_it = {(Column **)&stored, 1};
    if (!columns_without(check->build.arena, just_it, check->settings.ignore_columns).len)
        return S("it is in ignore_columns");
    if (!columns_find(copied, stored->name))
        return S("the merge keeps or computes it on purpose");
    if (strs_contain_nocase(check->hooks.set_columns, stored->name))
        return S("a post-hook sets it");
    return strs_contain_nocase(check->volatile_names, stored->name) ? S("it differs from run to run by nature")
                                                                    : NO_STR;
}

static bool is_key_column(const Check *check, const Column *column) {
    EACH (key, check->keys)
        if (str_eq_nocase(name_unquoted(*key), column->name))
            return true;
    return false;
}

/* A repair has already widened the table, and works in its types. So does a run, where no value changes by it. */
static bool common_type(Check *check, const Column *stored, Column *expected, Str *out) {
    Build *build = &check->build;
    *out = check->options.repair || !expected ? stored->type : type_widen(build->arena, stored->type, expected->type);
    if (out->ptr)
        return true;
    TypeKind old = type_kind(build->arena, stored->type), new = type_kind(build->arena, expected->type);
    bool keeps_stored = old == KIND_TIMESTAMP && new == KIND_TIMESTAMP;
    if (old == KIND_OTHER || new == KIND_OTHER || (old == new &&old >= KIND_STRUCT)) {
        Str lossy;
        TRY(retype_find_lossy_value(build, check->expected, expected, stored->type, &lossy));
        keeps_stored = !lossy.ptr;
    }
    *out = stored->type;
    return keeps_stored ||
           macro_text(build->context, kind_is_number(old) && kind_is_number(new) ? "drip_double_type" : "type_string",
                      NO_ARGS, out);
}

static Value tolerance_for(const Check *check, const Column *column, TypeKind kind) {
    Value given = check->settings.tolerance;
    if (given.type != TYPE_DICT)
        return kind == KIND_FLOAT || kind == KIND_DECIMAL ? given : NONE;
    EACH (entry, *given.dict)
        if (entry->key.type == TYPE_STR && str_eq_nocase(entry->key.str, column->name) && kind_is_number(kind))
            return entry->value;
    return NONE;
}

static Dict *describe_compared(const Check *check, Column *column) {
    Arena *arena = check->build.arena;
    TypeKind kind = is_key_column(check, column) ? KIND_OTHER : type_kind(arena, column->type);
    Value absolute = tolerance_for(check, column, kind);
    bool is_single = kind == KIND_FLOAT && type_size(arena, column->type) == 32;
    if (!value_is_set(absolute) && kind == KIND_FLOAT)
        absolute = value_float(is_single ? float_noise.absolute : double_noise.absolute);
    Dict *entry = dict_new(arena);
    dict_set(entry, "column", value_column(column));
    dict_set(entry, "position", value_int((int64_t)check->columns.len));
    dict_set(entry, "absolute", value_is_set(absolute) ? absolute : NONE);
    bool follows_order = !is_key_column(check, column) && strs_contain_nocase(check->order_dependent, column->name);
    double relative = is_single ? float_noise.relative : follows_order ? LONG_SUM_NOISE : double_noise.relative;
    dict_set(entry, "relative", value_float(relative));
    dict_set(entry, "is_unordered", value_bool(follows_order && kind != KIND_FLOAT));
    return entry;
}

static bool add_identity(Check *check, Column *column) {
    Str part;
    TRY(comparable_column(&check->build, column, &part));
    VEC_PUSH(check->build.arena, &check->identity, part);
    return true;
}

static bool add_column(Check *check, const Column *stored, Columns copied) {
    Build *build = &check->build;
    Str type, reason = is_key_column(check, stored) ? NO_STR : why_left_out(check, stored, copied);
    TRY(common_type(check, stored, columns_find(check->expected_columns, stored->name), &type));
    Column *column = column_new(build->arena, build->dialect, stored->name, type);
    VEC_PUSH(build->arena, &check->columns, column);
    if (reason.ptr) {
        dict_put(dict_get_dict(check->report, "left_out"), value_str(column->name), value_str(reason));
        if (!strs_contain_nocase(check->volatile_names, column->name) || !columns_find(copied, column->name))
            list_push(dict_get_list(check->comparison, "kept"), value_str(column->name));
        return true;
    }
    Dict *entry = describe_compared(check, column);
    VEC_PUSH(build->arena, &check->compared, column);
    list_push(dict_get_list(check->comparison, "compared"), value_dict(entry));
    bool is_measure = value_is_set(dict_get(entry, "absolute")) || dict_get_bool(entry, "is_unordered", false) ||
                      strs_contain_nocase(check->aggregates, column->name);
    bool identifies = check->keys.len ? is_key_column(check, column) : !is_measure;
    return !identifies || add_identity(check, column);
}

static bool describe_side(Check *check, const char *name, Value rows, Columns own) {
    Build *build = &check->build;
    Str sql;
    if (check->scope.len) {
        TRY(macro_text(build->context, "drip_filtered_rows_sql", ARGS(rows, value_of_strs(build->arena, check->scope)),
                       &sql));
        rows = rows_of_query(build->arena, sql);
    }
    List *sources = list_new(build->arena);
    EACH (column, check->columns) {
        Column *source = columns_find(own, (*column)->name);
        list_push(sources, source ? value_column(source) : NONE);
    }
    TRY(macro_text(build->context, "drip_conformed_rows_sql",
                   ARGS(rows, value_of_columns(build->arena, check->columns), value_list(sources)), &sql));
    dict_set(check->comparison, name, value_str(sql));
    return true;
}

static void note_new_columns(Check *check, Columns stored) {
    EACH (column, check->expected_columns) {
        if (columns_find(stored, (*column)->name))
            continue;
        if (check->plan.on_schema_change == SCHEMA_IGNORE)
            dict_put(dict_get_dict(check->report, "left_out"), value_str((*column)->name),
                     value_cstr("on_schema_change ignores it"));
        else
            VEC_PUSH(check->build.arena, &check->new_columns, *column);
    }
}

/* Nothing has checked such a key, so it counts only if it is plainly made of the table's columns. */
static Strs key_of_custom_strategy(const Check *check, Columns stored) {
    Strs parts = key_parts(check->build.arena, check->build.dialect, check->plan.unique_key);
    EACH (part, parts)
        if (!columns_find(stored, name_unquoted(*part)))
            return (Strs){0};
    return parts;
}

static void choose_keys(Check *check, Columns stored) {
    Build *build = &check->build;
    Strs parts = check->plan.keys;
    if (check->plan.strategy == STRATEGY_MICROBATCH)
        parts = (Strs){0};
    if (check->plan.strategy == STRATEGY_CUSTOM)
        parts = key_of_custom_strategy(check, stored);
    if (check->declared_key.len)
        parts = check->declared_key;
    EACH (part, parts) {
        Str name = name_unquoted(*part);
        if (strs_contain_nocase(check->volatile_names, name))
            check->skip_reason =
                str_format(build->arena, "its key %.*s differs from run to run by nature", STR_ARG(name));
        /* A key that only one side has, as after a rename, cannot pair rows. */
        if (!columns_find(stored, name) != !columns_find(check->expected_columns, name))
            return;
    }
    check->keys = key_resolve(build, parts, stored);
    EACH (part, parts)
        if (!columns_find(stored, name_unquoted(*part)))
            VEC_PUSH(build->arena, &check->identity, *part);
}

/* A stale total and its new value are one row that has changed, and --keep-extra must not keep both. */
static void choose_aggregates(Check *check) {
    Build *build = &check->build;
    Strs aggregates = lineage_aggregates(build->arena, build->dialect, build->sql, check->expected_columns);
    if (aggregates.len + check->volatile_names.len < check->expected_columns.len)
        check->aggregates = aggregates;
}

/* Under delete+insert a key may name a group, and a second stored row be one that the source has dropped. Only a
 * predicate can make a run leave a stale one, so without any, a check that must keep extra rows takes it for that. */
static bool presumes_unique_key(const Check *check) {
    return check->keys.len &&
           (check->plan.strategy == STRATEGY_MERGE || check->plan.predicates.len || !check->options.keep_extra);
}

bool sides_describe(Check *check) {
    Build *build = &check->build;
    Arena *arena = build->arena;
    Columns stored;
    TRY(catalog_columns(build->context, build->target, &stored));
    check->columns = check->compared = check->new_columns = (Columns){0};
    check->identity = check->aggregates = (Strs){0};
    check->comparison = dict_new(arena);
    dict_set(check->comparison, "compared", no_items(arena));
    dict_set(check->comparison, "kept", no_items(arena));
    dict_set(check->report, "left_out", value_dict(dict_new(arena)));

    choose_keys(check, stored);
    if (!check->keys.len)
        choose_aggregates(check);
    Columns copied = check->plan.strategy == STRATEGY_MERGE ? merge_copied_columns(build, stored) : stored;
    EACH (column, stored)
        TRY(add_column(check, *column, copied));
    note_new_columns(check, stored);
    if (!check->identity.len)
        VEC_PUSH(arena, &check->identity, S("cast(1 as integer)"));

    dict_set(check->comparison, "columns", value_of_columns(arena, check->columns));
    dict_set(check->comparison, "identity", value_of_strs(arena, check->identity));
    dict_set(check->comparison, "is_keyed", value_bool(check->keys.len));
    check->key_is_unique = presumes_unique_key(check);
    return describe_side(check, "stored", value_relation(build->target), stored) &&
           describe_side(check, "expected", check->expected, check->expected_columns);
}
