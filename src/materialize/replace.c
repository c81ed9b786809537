/* Putting a new table or view in the target's place, so that a failure leaves the old one. */
#include "materialize/scratch.h"

static bool before_replace(Build *build, Value *kept) {
    return !build->existing ||
           macro_call(build->context, "drip_before_replace", ARGS(value_relation(build->existing)), kept);
}

static bool after_replace(Build *build, Value kept) {
    TRY(!build->existing || build_tidy_by(build, "drip_after_replace", ARGS(value_relation(build->target), kept)));
    Relation *old = kept.type == TYPE_DICT ? value_as_relation(dict_get(kept.dict, "dropped_after_commit")) : NULL;
    if (old)
        VEC_PUSH(build->arena, &build->scratch, old);
    return true;
}

static bool drop(Build *build, Relation *relation) {
    return build_tidy_by(build, "get_drop_sql", ARGS(value_relation(relation)));
}

static bool swap_tables(Build *build, Relation *aside) {
    Relation *backup = build->dialect->transactional_ddl ? NULL : scratch_backup_name(build);
    TRY(build_tidy_by(
        build, "drip_swap_tables",
        ARGS(value_relation(build->target), value_relation(aside), backup ? value_relation(backup) : NONE)));
    if (backup)
        VEC_PUSH(build->arena, &build->scratch, backup);
    return true;
}

/* Puts a table built aside in the target's place, whatever was there. */
static bool build_swap_in(Build *build, Relation *aside) {
    Value kept = NONE;
    TRY(before_replace(build, &kept));
    if (build->existing && build->existing->type == RELATION_TABLE) {
        TRY(swap_tables(build, aside));
    } else {
        if (build->existing)
            TRY(drop(build, build->existing));
        TRY(build_tidy_by(build, "get_rename_sql", ARGS(value_relation(aside), value_str(build->target->identifier))));
    }
    return after_replace(build, kept);
}

bool build_has_own_create(const Build *build) {
    bool is_view = build->target->type == RELATION_VIEW;
    return macro_is_overridden(build->context, is_view ? "create_view_as" : "create_table_as") ||
           macro_is_overridden(build->context, is_view ? "get_create_view_as_sql" : "get_create_table_as_sql");
}

/* Whether the table can be made under its own name. `in_steps`: something may still fail once it exists. */
static bool can_make_in_place(Build *build, bool in_steps, bool *out) {
    const Dialect *dialect = build->dialect;
    *out = !build->existing && dialect->transactional_ddl;
    if (*out || dialect->replacement != REPLACE_IN_PLACE || (in_steps && !dialect->transactional_ddl) ||
        (build->existing && build->existing->type != RELATION_TABLE) || build_has_own_create(build))
        return true;
    Value answer;
    TRY(macro_call(build->context, "drip_can_replace", ARGS(build->existing ? value_relation(build->existing) : NONE),
                   &answer));
    *out = value_truthy(answer);
    return true;
}

static bool replace_table(Build *build, bool in_steps, TableMaker make, void *data) {
    bool in_place;
    TRY(can_make_in_place(build, in_steps, &in_place));
    if (in_place) {
        Value kept = NONE;
        return before_replace(build, &kept) && make(build, build->target, data) && after_replace(build, kept);
    }
    Relation *aside;
    return build_aside(build, &aside) && make(build, aside, data) && build_swap_in(build, aside);
}

bool build_replace_table_by(Build *build, TableMaker make, void *data) {
    return replace_table(build, true, make, data);
}

bool build_create_table(Build *build, Relation *table, Str sql) {
    return build_change_by(build, "get_create_table_as_sql",
                           ARGS(value_bool(false), value_relation(table), value_str(sql)), NULL);
}

typedef struct CheckedQuery {
    Str sql;
    TableCheck check;
    void *data;
} CheckedQuery;

static bool create_and_check(Build *build, Relation *table, void *data) {
    const CheckedQuery *query = data;
    return build_create_table(build, table, query->sql) && (!query->check || query->check(build, table, query->data));
}

bool build_replace_table(Build *build, Str sql, TableCheck check, void *data) {
    return replace_table(build, check != NULL, create_and_check, &(CheckedQuery){sql, check, data});
}

static bool view_replaces_itself(Build *build) {
    const Dialect *dialect = build->dialect;
    return build->existing->type == RELATION_VIEW && build->target->type == RELATION_VIEW &&
           (dialect->replacement == REPLACE_IN_PLACE || !dialect->transactional_ddl) && !build_has_own_create(build);
}

/* Where the drop cannot be undone, the engine first shows that it accepts the query. */
static bool make_way_for_view(Build *build, Str sql) {
    Columns columns;
    if (!build->dialect->transactional_ddl)
        TRY(catalog_query_columns(build->context, sql, &columns));
    return drop(build, build->existing);
}

bool build_replace_view(Build *build, Str sql) {
    Str create;
    TRY(macro_text(build->context, "get_create_sql", ARGS(value_relation(build->target), value_str(sql)), &create));
    Value kept = NONE;
    TRY(before_replace(build, &kept));
    if (build->existing && !view_replaces_itself(build))
        TRY(make_way_for_view(build, sql));
    return build_change(build, create, NULL) && after_replace(build, kept);
}

bool build_check_contract(Build *build, Str sql) {
    return !dict_get_bool(dict_get_dict(build->config, "contract"), "enforced", false) ||
           macro_call(build->context, "get_assert_columns_equivalent", ARGS(value_str(sql)), NULL);
}
