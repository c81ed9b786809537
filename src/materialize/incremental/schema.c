#include "materialize/incremental/schema.h"
#include "base/suggest.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/types.h"

bool schema_policy_named(Build *build, Value name, SchemaPolicy *out) {
    static Str names[] = {[SCHEMA_IGNORE] = {"ignore", 6},
                          [SCHEMA_FAIL] = {"fail", 4},
                          [SCHEMA_APPEND] = {"append_new_columns", 18},
                          [SCHEMA_SYNC] = {"sync_all_columns", 16}};
    Str text = value_text(build->arena, name);
    for (*out = SCHEMA_IGNORE; *out < COUNT_OF(names); (*out)++)
        if (str_eq(text, names[*out]))
            return true;
    return fail_as(build->err, ERROR_COMPILATION,
                   "on_schema_change is '%.*s', which is not ignore, fail, append_new_columns or sync_all_columns%s",
                   STR_ARG(text), suggestion(build->arena, text, (Strs){names + 1, COUNT_OF(names) - 1}).ptr);
}

static void add_written(Build *build, SchemaChange *change, Column *column, Column *source) {
    VEC_PUSH(build->arena, &change->written, column);
    if (!source)
        VEC_PUSH(build->arena, &change->only_null, column);
    bool is_text = source && !str_eq(source->type, column->type) &&
                   type_kind(build->arena, source->type) == KIND_TEXT &&
                   type_kind(build->arena, column->type) == KIND_TEXT;
    change->needs_conforming |=
        !source || !str_eq(source->name, column->name) || (!str_eq(source->type, column->type) && !is_text);
}

static bool compare_column(Build *build, Value rows, Column *stored, Column *incoming, SchemaChange *change) {
    Retype retype;
    TRY(retype_choose(build, rows, stored, incoming, &retype));
    if (!str_eq(retype.type, stored->type))
        VEC_PUSH(build->arena, &change->retyped, retype);
    add_written(build, change, column_new(build->arena, build->dialect, stored->name, retype.type),
                retype.gets_only_nulls ? NULL : incoming);
    return true;
}

/* Text that is merely shorter than the column is no change of type. */
static bool has_changed_type(Arena *arena, const Column *stored, const Column *incoming) {
    return !str_eq(stored->type, incoming->type) &&
           (type_kind(arena, stored->type) != KIND_TEXT || type_kind(arena, incoming->type) != KIND_TEXT);
}

static bool require_same_columns(Build *build, Columns stored, Columns incoming, const SchemaChange *change) {
    Buf faults = {build->arena};
    if (change->added.len)
        buf_format(&faults, "\n  new in the model: %s", column_names_text(build->arena, change->added).ptr);
    if (change->lost.len)
        buf_format(&faults, "\n  only in the table: %s", column_names_text(build->arena, change->lost).ptr);
    EACH (old, stored) {
        const Column *new = columns_find(incoming, (*old)->name);
        if (new &&has_changed_type(build->arena, *old, new))
            buf_format(&faults, "\n  %.*s was %.*s and is now %.*s", STR_ARG(new->name), STR_ARG((*old)->type),
                       STR_ARG(new->type));
    }
    return !faults.len ||
           fail(build->err,
                "The model and its table are out of sync, and on_schema_change is 'fail':%s\nRebuild it with "
                "--full-refresh, or set on_schema_change to append_new_columns or sync_all_columns.",
                buf_str(&faults).ptr);
}

bool schema_refuse_lost_columns(Build *build, const SchemaChange *change) {
    return !change->lost.len ||
           fail(build->err,
                "The table has columns that the model no longer selects: %s.\nSelect them again, or set "
                "on_schema_change to 'append_new_columns' to keep them or 'sync_all_columns' to drop them, or rebuild "
                "it with --full-refresh.",
                column_names_text(build->arena, change->lost).ptr);
}

static Columns columns_not_in(Arena *arena, Columns columns, Columns others) {
    Columns missing = {0};
    EACH (column, columns)
        if (!columns_find(others, (*column)->name))
            VEC_PUSH(arena, &missing, *column);
    return missing;
}

bool schema_compare(Build *build, SchemaPolicy policy, Value rows, Columns incoming, SchemaChange *out) {
    Columns stored;
    TRY(catalog_columns(build->context, build->target, &stored));
    *out = (SchemaChange){.lost = columns_not_in(build->arena, stored, incoming)};
    if (policy != SCHEMA_IGNORE)
        out->added = columns_not_in(build->arena, incoming, stored);
    if (policy == SCHEMA_FAIL)
        TRY(require_same_columns(build, stored, incoming, out));
    if (policy == SCHEMA_SAFE)
        TRY(schema_refuse_lost_columns(build, out));
    /* A model whose columns come from its data, as a pivot's do, has fewer when it reads only part of it. */
    if (policy == SCHEMA_SYNC && !reads_part(build->context)) {
        out->dropped = out->lost;
        out->lost = (Columns){0};
    }

    EACH (old, stored) {
        Column *new = columns_find(incoming, (*old)->name);
        if (new)
            TRY(compare_column(build, rows, *old, new, out));
    }
    EACH (new, out->added)
        add_written(build, out, *new, *new);
    return true;
}

static bool alter_columns(Build *build, const SchemaChange *change) {
    Value target = value_relation(build->target);
    EACH (retype, change->retyped) {
        const Column *column = retype->column;
        TRY(macro_call(build->context, retype->is_empty ? "drip_retype_empty_column" : "alter_column_type",
                       ARGS(target, value_str(column->name), value_str(retype->type)), NULL));
        build_notice(build, "widens the column %.*s from %.*s to %.*s", STR_ARG(column->name), STR_ARG(column->type),
                     STR_ARG(retype->type));
    }
    if (!change->added.len && !change->dropped.len)
        return true;
    Args args =
        ARGS(target, value_of_columns(build->arena, change->added), value_of_columns(build->arena, change->dropped));
    TRY(macro_call(build->context, "alter_relation_add_remove_columns", args, NULL));
    if (change->added.len)
        build_notice(build, "adds to the table, NULL in older rows: %s",
                     column_names_text(build->arena, change->added).ptr);
    if (change->dropped.len)
        build_notice(build, "drops from the table: %s", column_names_text(build->arena, change->dropped).ptr);
    return true;
}

bool schema_alter(Build *build, const SchemaChange *change) {
    if (!change->added.len && !change->retyped.len && !change->dropped.len)
        return true;
    Str restore;
    Args args = ARGS(value_relation(build->target), value_of_columns(build->arena, change->dropped));
    TRY(macro_text(build->context, "drip_before_alter", args, &restore));
    return alter_columns(build, change) && build_change(build, restore, NULL);
}

bool schema_conformed_sql(Build *build, const SchemaChange *change, Value rows, Columns incoming, Str *out) {
    List *columns = list_new(build->arena), *sources = list_new(build->arena);
    EACH (column, incoming) {
        Column *written = columns_find(change->written, (*column)->name);
        list_push(columns, value_column(written ? written : *column));
        list_push(sources, columns_find(change->only_null, (*column)->name) ? NONE : value_column(*column));
    }
    return macro_text(build->context, "drip_conformed_rows_sql", ARGS(rows, value_list(columns), value_list(sources)),
                      out);
}
