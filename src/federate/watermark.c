#include "federate/watermark.h"
#include "engine/sql_scan.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/volatile.h"

/* A query's one value as a constant; NO_STR when it has several. */
static bool constant_of(Workspace *workspace, Str query, Str *out) {
    Context *context = workspace->context;
    Reply reply;
    *out = NO_STR;
    TRY(run_macro(context, "drip_constant_sql", ARGS(value_str(query)), &reply));
    if (reply.row_count == 1)
        *out = value_text(context->arena, reply.cells[0]);
    return true;
}

/* Whether a subquery after this token, and any opening brackets, stands for one value. */
static bool takes_a_value(SqlToken token) {
    static const char *const words[] = {"coalesce", "ifnull", "greatest", "least", "cast", "between", NULL};
    return sql_is_one_of(token, words) || (token.kind == SQL_SIGN && strchr("<>=+-", token.text.ptr[0]));
}

/* `scanner` has just passed `open`. NO_STR unless the brackets hold a query. */
static Str subquery_at(SqlScanner scanner, SqlToken open) {
    SqlToken token = sql_next(&scanner);
    if (!sql_is_word(token, "select"))
        return NO_STR;
    while (token.kind != SQL_END && token.depth > open.depth)
        token = sql_next(&scanner);
    return token.kind == SQL_END ? NO_STR : (Str){open.text.ptr + 1, (size_t)(token.text.ptr - open.text.ptr - 1)};
}

/* One that names a CTE or a column outside it cannot run by itself, and stays. */
static bool stored_value(Workspace *workspace, Str subquery, Str *out) {
    bool stands_alone = false;
    *out = NO_STR;
    Str own_name = relation_render(workspace->context->arena, workspace->own_table->name);
    if (subquery.len && sql_mentions(subquery, own_name, NULL))
        TRY(workspace_accepts(workspace, subquery, &stands_alone));
    return !stands_alone || constant_of(workspace, subquery, out);
}

/* A `>` before the stored value of `tied_column` becomes `>=`, since the rows that tie are settled afterwards. */
static bool inline_stored_values(Workspace *workspace, Str tied_column, Str *sql) {
    Arena *arena = workspace->context->arena;
    Buf text = {arena};
    const char *copied = sql->ptr;
    SqlScanner scanner = {*sql};
    SqlToken before = {0}, last_sign = {0};
    for (SqlToken token; (token = sql_next(&scanner)).kind != SQL_END;) {
        if (!sql_is_sign(token, '(')) {
            bool is_unequal = sql_is_sign(before, '<') && sql_is_sign(token, '>');
            last_sign = is_unequal ? before : token.kind == SQL_SIGN || !takes_a_value(token) ? token : last_sign;
            before = token;
            continue;
        }
        Str subquery = takes_a_value(before) && token.text.ptr >= copied ? subquery_at(scanner, token) : NO_STR, value;
        TRY(stored_value(workspace, subquery, &value));
        if (!value.ptr)
            continue;
        if (tied_column.len && sql_is_sign(last_sign, '>') && str_find_nocase(subquery, tied_column) != NOT_FOUND) {
            buf_format(&text, "%.*s>=", (int)(last_sign.text.ptr - copied), copied);
            copied = last_sign.text.ptr + 1;
        }
        buf_format(&text, "%.*s%.*s", (int)(subquery.ptr - copied), copied, STR_ARG(value));
        copied = subquery.ptr + subquery.len;
    }
    buf_add(&text, str_skip(*sql, (size_t)(copied - sql->ptr)));
    *sql = buf_str(&text);
    return true;
}

static bool find_column(Context *context, Columns columns, Str name, const char *owner, Column **out) {
    *out = columns_find(columns, name);
    return *out || fail_as(context->err, ERROR_COMPILATION, "watermark_column '%.*s' is not a column of %s; it has %s",
                           STR_ARG(name), owner, column_names_text(context->arena, columns).ptr);
}

/* Pairs of a new column and the stored one, for those that tell whether a row is stored already. */
static List *identifying_columns(Context *context, Str sql, Columns incoming, Columns stored) {
    Columns steady = columns_without(context->arena, incoming, volatile_columns(context, sql, incoming));
    List *pairs = list_new(context->arena);
    EACH (column, steady) {
        Column *twin = columns_find(stored, (*column)->name);
        if (twin)
            list_push(pairs, value_pair(context->arena, value_column(*column), value_column(twin)));
    }
    return pairs;
}

static bool from_watermark(Workspace *workspace, Str name, bool is_keyed, Str model_sql, Str *sql) {
    Context *context = workspace->context;
    Value table = value_relation(workspace->own_table->name);
    Columns incoming, stored;
    Column *column, *stored_column;
    Str query, latest;
    TRY(catalog_query_columns(context, *sql, &incoming) && find_column(context, incoming, name, "the model", &column));
    TRY(macro_text(context, "drip_select_all", ARGS(table), &query) && catalog_query_columns(context, query, &stored));
    TRY(find_column(context, stored, name, "its table, which needs --full-refresh", &stored_column));
    TRY(macro_call(context, "drip_watermarked_rows", ARGS(table, value_column(column), value_column(stored_column)),
                   &table));
    Value quoted = value_str(dialect_quote(context->arena, context->output->dialect, column->name));
    TRY(macro_text(context, "drip_latest_sql", ARGS(table, quoted), &query) && constant_of(workspace, query, &latest));
    TRY(macro_text(context, "drip_from_watermark_sql", ARGS(value_str(*sql), quoted, value_str(latest)), sql));
    if (is_keyed)
        return true;
    Value pairs = value_list(identifying_columns(context, model_sql, incoming, stored));
    return macro_text(context, "drip_without_stored_ties_sql",
                      ARGS(value_str(*sql), table, quoted, value_str(latest), pairs), sql);
}

bool watermark_narrow(Workspace *workspace, bool is_keyed, Str *sql) {
    const Node *node = workspace->context->node;
    Str name = name_unquoted(dict_get_str(node->config, "watermark_column")), model_sql = *sql;
    /* A keyed model that chooses its own rows may be looking back past the watermark. */
    bool chooses_rows =
        is_keyed && (workspace_reads_own_table(workspace, *sql) || str_contains(node->raw_code, S("is_incremental")));
    TRY(inline_stored_values(workspace, is_keyed ? NO_STR : name, sql));
    return !name.len || chooses_rows || from_watermark(workspace, name, is_keyed, model_sql, sql);
}
