/* What differs can show that the comparison itself was set up wrongly, and must be made again. */
#include "materialize/incremental/keys.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/types.h"
#include "materialize/incremental/volatile.h"
#include "reconcile/check.h"

/* No text shows a clock that is inside a database's function. But the clock stands still in a transaction, so its
 * column equals it to the microsecond. */
static bool add_columns_that_are_now(Check *check) {
    Build *build = &check->build;
    Strs names = {0}, conditions = {0};
    EACH (column, check->compared) {
        if (type_kind(build->arena, (*column)->type) != KIND_TIMESTAMP || type_size(build->arena, (*column)->type) < 6)
            continue;
        Str is_now;
        TRY(macro_text(build->context, "drip_is_now", ARGS(value_column(*column)), &is_now));
        VEC_PUSH(build->arena, &names, (*column)->name);
        VEC_PUSH(build->arena, &conditions, is_now);
    }
    if (!names.len)
        return true;
    int64_t *counts = NEW_ARRAY(build->arena, int64_t, names.len);
    TRY(count_each(build, value_relation(check->verdicts), conditions, counts));
    for (size_t i = 0; i < names.len; i++)
        if (counts[i])
            VEC_PUSH(build->arena, &check->volatile_names, names.items[i]);
    return true;
}

/* Names are followed loosely, so only a column that could be the cause is looked into. */
static Columns differing_columns(const Check *check) {
    const Dict *changed = dict_get_dict(check->report, "changed_columns");
    bool pairs_none = check->faults[FAULT_MISSING] == dict_get_int(check->report, "rows_expected", 0);
    Columns found = {0};
    EACH (column, check->compared)
        if (!check->keys.len || pairs_none || value_is_set(dict_lookup(changed, (*column)->name)))
            VEC_PUSH(check->build.arena, &found, *column);
    return found;
}

bool refine_volatile_columns(Check *check, bool *found) {
    Build *build = &check->build;
    size_t known = check->volatile_names.len;
    *found = false;
    if (!(check->faults[FAULT_MISSING] + check->faults[FAULT_CHANGED]))
        return true;
    if (build->dialect->transactional_ddl)
        TRY(add_columns_that_are_now(check));
    Columns steady = columns_without(build->arena, differing_columns(check), check->volatile_names);
    Strs hidden = {0};
    if (steady.len && !check->workspace)
        hidden = volatile_columns_thoroughly(build->context, build->sql, steady);
    EACH (name, hidden)
        VEC_PUSH(build->arena, &check->volatile_names, *name);
    *found = check->volatile_names.len > known;
    return true;
}

bool refine_hooks(Check *check, bool *found) {
    *found = false;
    if (check->skip_reason.ptr || !(check->faults[FAULT_MISSING] + check->faults[FAULT_CHANGED]))
        return true;
    HookEffects hidden = hooks_hidden_effects(&check->build), *known = &check->hooks;
    *found = hidden.purges.len > known->purges.len || hidden.set_columns.len > known->set_columns.len;
    EACH (name, hidden.set_columns)
        VEC_PUSH(check->build.arena, &known->set_columns, *name);
    known->inserts |= hidden.inserts;
    known->deletes |= hidden.deletes;
    return !*found || hooks_add_scope(&check->build, &hidden, &check->scope);
}

bool refine_row_order(Check *check) {
    Build *build = &check->build;
    if (check->skip_reason.ptr || check->workspace || !(check->faults[FAULT_MISSING] + check->faults[FAULT_CHANGED]))
        return false;
    Columns loose = {0}, differing = differing_columns(check);
    EACH (column, differing) {
        TypeKind kind = type_kind(build->arena, (*column)->type);
        if (kind == KIND_FLOAT || kind == KIND_TEXT || kind == KIND_OTHER || kind >= KIND_STRUCT)
            VEC_PUSH(build->arena, &loose, *column);
    }
    if (loose.len)
        check->order_dependent = order_dependent_columns(build->context, build->sql, loose);
    return check->order_dependent.len;
}

static bool names_each_row(Check *check, Value rows, Strs keys, bool *out) {
    KeySurvey survey;
    TRY(key_survey(&check->build, rows, keys, (Columns){0}, &survey));
    *out = survey.rows == survey.distinct_keys && !survey.null_keys.len;
    return true;
}

static bool is_identifier(Arena *arena, Str name) {
    name = str_lower(arena, name);
    return str_is(name, "id") || str_ends_with(name, S("_id")) || str_ends_with(name, S("_key"));
}

/* Rows with the same ids and the same times are one row, even in a table that logs each version of a thing. A batch
 * is replaced whole, so there only its event_time has to agree. */
static Strs evident_key(const Check *check) {
    Arena *arena = check->build.arena;
    Str event_time = check->plan.strategy == STRATEGY_MICROBATCH
                         ? name_unquoted(dict_get_str(check->build.config, "event_time"))
                         : NO_STR;
    Strs names = {0};
    size_t times = 0;
    EACH (column, check->compared) {
        Str name = (*column)->name;
        bool is_time =
            event_time.len ? str_eq_nocase(name, event_time) : kind_is_time(type_kind(arena, (*column)->type));
        times += is_time;
        if (is_time || is_identifier(arena, name))
            VEC_PUSH(arena, &names, dialect_quote(arena, check->build.dialect, name));
    }
    return times && names.len > times ? names : (Strs){0};
}

/* Without a key a changed row is one missing and one extra, and --keep-extra would keep both of its versions. */
bool refine_key(Check *check, bool *found) {
    Build *build = &check->build;
    Strs declared = value_to_strs(build->arena, dict_get(build->node->fields, "primary_key"));
    if (!declared.len && check->options.keep_extra)
        declared = evident_key(check);
    *found = !check->keys.len && declared.len && check->faults[FAULT_MISSING] && check->faults[FAULT_EXTRA];
    EACH (name, declared)
        *found &= columns_find(check->compared, name_unquoted(*name)) != NULL;
    Strs keys = key_resolve(build, declared, check->compared);
    TRY(!*found || names_each_row(check, value_relation(build->target), keys, found));
    TRY(!*found || names_each_row(check, check->expected, keys, found));
    if (*found)
        check->declared_key = declared;
    return true;
}

/* A row that has moved into or out of `where` looks missing or extra, and a repair would double or lose it. */
bool refine_scope(Check *check, bool *widened) {
    Build *build = &check->build;
    *widened = false;
    if (!check->settings.where.len || !check->keys.len || !(check->faults[FAULT_MISSING] + check->faults[FAULT_EXTRA]))
        return true;
    bool in_query, in_table;
    TRY(compare_has_groups(check, check->expected, &in_query) &&
        compare_has_groups(check, value_relation(build->target), &in_table));
    if (in_query || in_table)
        return true;
    Relation *unpaired;
    Str is_unpaired;
    TRY(stage_where(build, "unpaired", value_relation(check->verdicts), S("drip_verdict in ('missing', 'extra')"),
                    &unpaired));
    key_match_nulls(build, check->keys);
    TRY(macro_text(build->context, "drip_key_is_in",
                   ARGS(value_of_strs(build->arena, check->keys), value_relation(unpaired)), &is_unpaired));
    check->scope.items[0] =
        str_format(build->arena, "(%.*s\n) or %.*s", STR_ARG(check->settings.where), STR_ARG(is_unpaired));
    return *widened = true;
}
