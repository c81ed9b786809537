#include "materialize/incremental/query.h"
#include "value/datetime.h"

Value rows_of_query(Arena *arena, Str sql) {
    return value_str(str_format(arena, "(\n%.*s\n) as drip_source", STR_ARG(sql)));
}

Value no_items(Arena *arena) { return value_list(list_new(arena)); }

Value one_text(Arena *arena, Str text) { return value_list(list_of(arena, (Value[]){value_str(text)}, 1)); }

bool count_rows(Build *build, Value rows, Value filters, int64_t *out) {
    Reply reply;
    TRY(build_ask(build, "drip_count_sql", ARGS(rows, filters, no_items(build->arena)), &reply));
    *out = reply_int(&reply, 0, 0);
    return true;
}

bool count_each(Build *build, Value rows, Strs conditions, int64_t *out) {
    Reply reply;
    Args args = ARGS(rows, no_items(build->arena), value_of_strs(build->arena, conditions));
    TRY(build_ask(build, "drip_count_sql", args, &reply));
    for (size_t i = 0; i < conditions.len; i++)
        out[i] = reply_int(&reply, 0, i);
    return true;
}

bool stage_by(Build *build, const char *purpose, const char *macro, Args args, Relation **out) {
    Str sql;
    return macro_text(build->context, macro, args, &sql) && build_stage(build, purpose, sql, out);
}

bool stage_where(Build *build, const char *purpose, Value rows, Str condition, Relation **out) {
    return stage_by(build, purpose, "drip_filtered_rows_sql", ARGS(rows, one_text(build->arena, condition)), out);
}

bool window_condition(Build *build, Window window, Str *out) {
    Args args = ARGS(dict_get(build->config, "event_time"), value_datetime_utc(build->arena, window.start),
                     value_datetime_utc(build->arena, window.end));
    return macro_text(build->context, "drip_in_window", args, out);
}

bool comparable_column(Build *build, Column *column, Str *out) {
    Args args = ARGS(value_str(dialect_quote(build->arena, build->dialect, column->name)), value_column(column));
    return macro_text(build->context, "drip_comparable", args, out);
}

bool reads_part(const Context *context) {
    const Flags *flags = &context->runtime->flags;
    return flags->empty || flags->sample.is_set;
}

Relation *relation_of_parts(Arena *arena, const Output *output, Strs parts) {
    const Str *last = &parts.items[parts.len - 1];
    return relation_new(arena, output, parts.len > 2 ? last[-2] : output->database,
                        parts.len > 1 ? last[-1] : output->schema, *last, RELATION_UNTYPED);
}

Str column_names_text(Arena *arena, Columns columns) {
    Strs names = {0};
    EACH (column, columns)
        VEC_PUSH(arena, &names, (*column)->name);
    return strs_join(arena, names, S(", "));
}

Columns columns_without(Arena *arena, Columns columns, Strs names) {
    Columns kept = {0};
    EACH (column, columns) {
        bool is_named = false;
        EACH (name, names)
            is_named |= str_eq_nocase(name_unquoted(*name), (*column)->name);
        if (!is_named)
            VEC_PUSH(arena, &kept, *column);
    }
    return kept;
}

Str name_unquoted(Str name) {
    name = str_trim(name);
    bool is_quoted = name.len > 1 && strchr("\"`", name.ptr[0]) && name.ptr[name.len - 1] == name.ptr[0];
    return is_quoted ? str_slice(name, 1, name.len - 1) : name;
}
