#include "run/show.h"
#include "context/macros.h"
#include "context/table.h"
#include "engine/sql_scan.h"
#include "federate/federate.h"
#include "manifest/select.h"

enum { SEED_ROWS_SHOWN = 10 };

static Dict *preview_of(Arena *arena, const Reply *table) {
    List *rows = list_new(arena);
    for (size_t row = 0; row < table->row_count; row++) {
        Dict *cells = dict_new(arena);
        for (size_t column = 0; column < table->fields.len; column++)
            dict_put(cells, value_str(table->fields.items[column].name),
                     table->cells[row * table->fields.len + column]);
        list_push(rows, value_dict(cells));
    }
    Dict *preview = dict_new(arena);
    dict_set(preview, "text", value_str(table_layout(arena, table, table->row_count)));
    dict_set(preview, "rows", value_list(rows));
    return preview;
}

/* `seed --show` has no --limit. */
static int64_t row_limit(const Runtime *runtime) { return dict_get_int(runtime->flags.all, "limit", SEED_ROWS_SHOWN); }

/* The preview points into the context's arena, which is therefore kept. */
static bool fetch_preview(Context *context, Str sql, Dict **out) {
    int64_t limit = row_limit(context->runtime);
    Reply reply;
    TRY(session_execute(context->session, (Request){sql, true, limit > 0 ? (size_t)limit : 0}, &reply, context->err));
    reply.row_count = limit ? reply.row_count : 0;
    *out = preview_of(context->arena, value_as_table(value_table(context->arena, &reply)));
    arena_keep(context->arena);
    return true;
}

static bool query_of(Task *task, Str *out) {
    Context *context = task->context;
    if (context->node->kind != NODE_SEED) {
        TRY(context_compile(context));
        *out = context->node->compiled_code;
        return true;
    }
    /* As in dbt, a seed is loaded first: only the database knows its types. */
    const Relation *relation = context_relation_of(context, context->node);
    TRY(materialize(task));
    *out = str_concat(context->arena, S("select * from "), relation_render(context->arena, relation));
    return true;
}

/* Any other query is sent as it is, and cut short as its rows are read. */
static bool takes_a_limit(const Context *context, Str sql) {
    SqlScanner scanner = {sql, context->output->dialect->syntax};
    SqlToken token = sql_next(&scanner);
    if (!sql_is_word(token, "select") && !sql_is_word(token, "with") && !sql_is_word(token, "from"))
        return false;
    for (; token.kind != SQL_END; token = sql_next(&scanner))
        if (!token.depth && (sql_is_word(token, "limit") || sql_is_word(token, "fetch") || str_is(token.text, ";")))
            return false;
    return true;
}

static bool show_node(Task *task, Result *result) {
    TRY(federate_context(task->context, &task->context));
    Context *context = task->context;
    Str sql;
    TRY(query_of(task, &sql));
    int64_t limit = takes_a_limit(context, sql) ? row_limit(context->runtime) : -1;
    Value header = value_str_or_none(dict_get_str(result->node->config, "sql_header"));
    TRY(macro_text(context, "get_show_sql", ARGS(value_str(sql), header, limit < 0 ? NONE : value_int(limit)), &sql));
    return fetch_preview(context, sql, &result->details);
}

const Job job_show = {KIND_BIT(NODE_MODEL) | KIND_BIT(NODE_SEED) | KIND_BIT(NODE_SNAPSHOT) | KIND_BIT(NODE_TEST) |
                          KIND_BIT(NODE_ANALYSIS),
                      .perform = show_node, .only_compiles = true, .is_unrepeatable = true};

bool show_sql(Runtime *runtime, Node *node, Str sql, Dict **preview, Error *err) {
    Arena *arena = arena_new();
    Context *context = context_new(arena, runtime, MODE_EXECUTE, node, err);
    bool ok = fetch_preview(context, sql, preview);
    arena_free(arena);
    return ok;
}
