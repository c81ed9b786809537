#include "federate/input.h"
#include "base/parallel.h"
#include "engine/csv_layout.h"
#include "federate/copying.h"
#include "federate/federate.h"

enum { MOST_DIGITS = 38, LEAST_WHOLE_DIGITS = 19 };

bool run_macro(Context *context, const char *macro, Args args, Reply *reply) {
    Str sql;
    Reply ignored;
    return macro_text(context, macro, args, &sql) &&
           session_execute(context->session, (Request){sql, reply != NULL}, reply ? reply : &ignored, context->err);
}

static bool blame(const Input *input) {
    error_trace(input->context->err, "while reading %.*s from the output '%.*s'", STR_ARG(input->node->name),
                STR_ARG(input->context->output->name));
    return false;
}

/* In the file of fetched rows, a column is named by this and its place. */
static Str field_prefix(const Input *input) { return str_concat(input->context->arena, input->shape, S("_c")); }

static bool refuse_twin_names(const Input *input, Columns columns) {
    Map seen = {input->context->arena};
    EACH (column, columns) {
        Str key = str_lower(seen.arena, (*column)->name);
        const Column *twin = map_get(&seen, key);
        if (twin)
            return fail(input->context->err,
                        "DuckDB cannot tell the columns '%.*s' and '%.*s' apart; rename one in a view on their output",
                        STR_ARG(twin->name), STR_ARG((*column)->name));
        map_put(&seen, key, *column);
    }
    return true;
}

static bool describe(Input *input, bool is_own_table) {
    Context *context = input->context;
    Relation *relation = context_relation_of(context, input->node);
    if (!is_own_table)
        TRY(context_input_relation(context, input->node, &relation));
    TRY(federate_locate(context, input->node, relation));
    input->from = relation;
    Str sql;
    Columns columns;
    Value arrivals;
    TRY(macro_text(context, "drip_select_all", ARGS(value_relation(relation)), &sql));
    TRY(catalog_query_columns(context, sql, &columns) && refuse_twin_names(input, columns));
    TRY(macro_call(context, "drip_arrivals",
                   ARGS(value_of_columns(context->arena, columns), value_str(field_prefix(input))), &arrivals));
    input->arrivals = arrivals.list;
    return arrivals.type == TYPE_LIST || fail(context->err, "the macro drip_arrivals must return a list");
}

bool input_describe(Input *input, bool is_own_table) { return describe(input, is_own_table) || blame(input); }

/* Copies, since a decimal's type depends on the rows fetched. */
static List *arrivals_under(const Input *input, const Demand *demand) {
    Arena *arena = input->context->arena;
    List *arrivals = list_new(arena);
    for (size_t i = 0; i < input->arrivals->len; i++) {
        Dict *arrival = dict_copy(arena, input->arrivals->items[i].dict);
        dict_set(arrival, "is_fetched", value_bool(demand->needs_column[i]));
        list_push(arrivals, value_dict(arrival));
    }
    return arrivals;
}

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/* Row `row` of `digits` has the whole digits, those after the point, and those of them that are not closing zeros. */
static bool size_decimal(Context *local, Dict *arrival, const Reply *digits, size_t row) {
    int64_t whole = reply_int(digits, row, 0), written = reply_int(digits, row, 1), needed = reply_int(digits, row, 2);
    if (whole + needed > MOST_DIGITS)
        return fail(local->err,
                    "the column '%.*s' needs %lld digits, and DuckDB's decimals hold %d; round it, or cast it to text, "
                    "in a view on its own output",
                    STR_ARG(dict_get_str(arrival, "name")), (long long)(whole + needed), MOST_DIGITS);
    int scale = (int)smaller(written, MOST_DIGITS - whole);
    int precision = (int)smaller((whole > LEAST_WHOLE_DIGITS ? whole : LEAST_WHOLE_DIGITS) + scale, MOST_DIGITS);
    dict_set(arrival, "type", value_str(str_format(local->arena, "DECIMAL(%d,%d)", precision, scale)));
    return true;
}

/* A decimal with no stated size, or one too large, gets the size that its values need. */
static bool size_decimals(Context *local, List *arrivals, Value file) {
    List *unsized = list_new(local->arena);
    EACH (arrival, *arrivals)
        if (dict_get_bool(arrival->dict, "is_fetched", false) && dict_get_bool(arrival->dict, "is_unsized", false))
            list_push(unsized, *arrival);
    if (!unsized->len)
        return true;
    Reply digits;
    TRY(run_macro(local, "drip_digits_sql", ARGS(value_list(unsized), file), &digits));
    for (size_t i = 0; i < unsized->len; i++)
        TRY(size_decimal(local, unsized->items[i].dict, &digits, i));
    return true;
}

/* Each of these two fetches the query's rows, and gives the table function that reads them in the workspace. */
static bool fetch_as_parquet(const Input *input, Str sql, Context *local, Value *file) {
    return copy_out_of_duckdb(input->context, input->from, sql, input->path) &&
           macro_call(local, "drip_arrived_parquet", ARGS(value_str(input->path)), file);
}

static bool fetch_as_csv(const Input *input, Str sql, List *arrivals, Context *local, Value *file) {
    Arena *arena = local->arena;
    TRY(session_unload(input->context->session, sql, input->path, local->err));
    CsvLayout layout;
    Strs parts;
    bool had_turn = turn_pause();
    bool ok = csv_layout_of(arena, input->path, &layout, local->err) &&
              csv_parts(arena, input->path, &layout, &parts, local->err);
    turn_resume(had_turn);
    TRY(ok);
    Value options = value_str(csv_duckdb_options(arena, &layout));
    TRY(macro_call(local, "drip_arrived_csv", ARGS(value_list(arrivals), value_of_strs(arena, parts), options), file));
    return size_decimals(local, arrivals, *file);
}

static bool fetch(Input *input, const Demand *demand, Context *local) {
    Context *context = input->context;
    Value arrivals = value_list(arrivals_under(input, demand)), file;
    Value conditions = value_of_strs(context->arena, demand->needs_every_row ? (Strs){0} : demand->conditions);
    Str sql;
    TRY(macro_text(context, "drip_fetch_sql", ARGS(value_relation(input->from), arrivals, conditions), &sql));
    if (str_eq(sql, input->fetched_by))
        return true;
    input->fetched_by = input->rows_sql = NO_STR;
    TRY(context->output->dialect->embedded ? fetch_as_parquet(input, sql, local, &file)
                                           : fetch_as_csv(input, sql, arrivals.list, local, &file));
    TRY(macro_text(local, "drip_arrived_rows_sql", ARGS(arrivals, file), &input->rows_sql));
    input->fetched_by = sql;
    return true;
}

bool input_fetch(Input *input, const Demand *demand, Context *local) {
    return fetch(input, demand, local) || blame(input);
}

/* DuckDB's own words are about a file, and a column of it, that the user has never seen. */
void input_explain_failure(const Input *input, Error *err) {
    Str message = str_of(err->message), prefix = field_prefix(input), before, rest, cause;
    size_t start = str_find(message, S("Could not convert"));
    int64_t place;
    if (!input->arrivals || start == NOT_FOUND || !str_cut(message, prefix, &before, &rest) ||
        !str_to_int(str_take(rest, strspn(rest.ptr, "0123456789")), &place) || place < 1 ||
        (size_t)place > input->arrivals->len)
        return;
    str_cut(str_skip(message, start), S("\n"), &cause, &rest);
    str_cut(cause, S(" when casting"), &cause, &rest);
    error_set(err, ERROR_DATABASE,
              "the column '%.*s' holds a value that DuckDB has no place for: %.*s\n"
              "Replace the value, or cast the column to text, in a view on its own output",
              STR_ARG(dict_get_str(input->arrivals->items[place - 1].dict, "name")), STR_ARG(cause));
    blame(input);
}
