/* `adapter`: what templates may ask of the database. Before MODE_EXECUTE each method gives a stand-in. A method that
 * is not here is the macro ENGINE__adapter_NAME or default__adapter_NAME. */
#include "base/interrupt.h"
#include "context/catalog.h"
#include "context/macros.h"
#include "context/names.h"
#include "context/results.h"
#include "context/table.h"
#include "engine/sql_scan.h"

static bool is_live(const Call *call) { return context_of(call)->mode == MODE_EXECUTE; }
static const Dialect *dialect_of(const Call *call) { return context_of(call)->output->dialect; }
static Str name_arg(Call *call, int index) { return value_is_set(call->args[index]) ? text_arg(call, index) : NO_STR; }

static bool relation_arg(Call *call, int index, Relation **out) {
    *out = value_as_relation(call->args[index]);
    return *out || fail_call(call, "expected a relation, such as ref() or api.Relation.create() gives, but got %s",
                             value_type_name(call->args[index]));
}

static bool dispatch(Call *call, Value *out) {
    Context *context = context_of(call);
    if (value_is_set(call->args[2]))
        return fail_call(call, "adapter.dispatch no longer takes `packages`; pass macro_namespace instead");
    MacroDef *macro;
    return macro_require_dispatch(context, call->args[0].str, name_arg(call, 1), &macro) &&
           macro_callable(context, macro, out);
}

static bool engine_type(Call *call, Value *out) { return value_give(out, value_cstr(dialect_of(call)->type)); }

static bool quote(Call *call, Value *out) {
    return value_give(out, value_str(dialect_quote(call->arena, dialect_of(call), text_arg(call, 0))));
}

static bool literal(Call *call, Value *out) {
    return value_give(out, value_str(dialect_literal(call->arena, dialect_of(call), text_arg(call, 0))));
}

static bool run_statement(Context *context, Request request, bool begins, Reply *out) {
    *out = (Reply){.rows_affected = -1};
    if (context->mode != MODE_EXECUTE || sql_is_blank(request.sql))
        return true;
    if (begins)
        TRY(session_begin(context->session, context->err));
    return session_execute(context->session, request, out, context->err);
}

static bool execute(Call *call, Value *out) {
    Value limit = call->args[3];
    Request request = {text_arg(call, 0), value_truthy(call->args[2]),
                       limit.type == TYPE_INT && limit.integer > 0 ? (size_t)limit.integer : 0};
    Reply reply;
    TRY(run_statement(context_of(call), request, value_truthy(call->args[1]), &reply));
    Value table = value_table(call->arena, request.fetch ? &reply : &(Reply){0});
    return value_give(out, value_pair(call->arena, value_response_to(call->arena, &reply), table));
}

/* The query's rows, or none when the engine refuses it; with `reason`, only when its words include that. */
static bool attempt(Call *call, Value *out) {
    Reply reply;
    if (run_statement(context_of(call), (Request){text_arg(call, 0), .fetch = true}, false, &reply))
        return value_give(out, value_table(call->arena, &reply));
    bool is_expected = !value_is_set(call->args[1]) || str_contains(str_of(call->err->message), call->args[1].str);
    return call->err->kind == ERROR_DATABASE && is_expected && !interrupt_requested() && value_give(out, NONE);
}

static Str binding_literal(Call *call, Value value) {
    if (!value_is_set(value))
        return S("null");
    Str text = value_text(call->arena, value);
    bool is_bare = value.type == TYPE_BOOL || value.type == TYPE_INT;
    return is_bare ? str_format(call->arena, "(%.*s)", STR_ARG(text))
                   : dialect_literal(call->arena, dialect_of(call), text);
}

/* Puts a literal in the place of each `?` or `%s`. */
static Str with_bindings(Call *call, Str sql, const List *bindings) {
    Buf out = {call->arena};
    SqlScanner scanner = {sql, dialect_of(call)->syntax};
    size_t copied = 0, used = 0;
    for (SqlToken token = sql_next(&scanner); token.kind != SQL_END && used < bindings->len;
         token = sql_next(&scanner)) {
        size_t start = (size_t)(token.text.ptr - sql.ptr);
        bool is_percent = str_starts_with(str_skip(sql, start), S("%s"));
        if (!is_percent && !str_is(token.text, "?"))
            continue;
        buf_add(&out, str_slice(sql, copied, start));
        buf_add(&out, binding_literal(call, bindings->items[used++]));
        copied = start + (is_percent ? 2 : 1);
    }
    buf_add(&out, str_skip(sql, copied));
    return buf_str(&out);
}

static bool add_query(Call *call, Value *out) {
    Request request = {text_arg(call, 0)};
    if (value_is_sequence(call->args[2]))
        request.sql = with_bindings(call, request.sql, call->args[2].list);
    bool begins = call->args[1].type == TYPE_UNDEFINED || value_truthy(call->args[1]);
    Reply reply;
    return run_statement(context_of(call), request, begins, &reply) &&
           value_give(out, value_pair(call->arena, NONE, NONE));
}

static bool commit(Call *call, Value *out) {
    return (!is_live(call) || session_commit(context_of(call)->session, call->err)) && value_give(out, NONE);
}

static bool begin(Call *call, Value *out) {
    return (!is_live(call) || session_begin(context_of(call)->session, call->err)) && value_give(out, NONE);
}

/* Runs a statement on a second connection, whose locks last until the node ends, whatever it commits meanwhile. */
static bool hold(Call *call, Value *out) {
    return (!is_live(call) || session_hold(context_of(call)->session, text_arg(call, 0), call->err)) &&
           value_give(out, NONE);
}

static bool get_relation(Call *call, Value *out) {
    Context *context = context_of(call);
    Relation *found = NULL;
    Relation *wanted = relation_new(call->arena, context->output, name_arg(call, 0), name_arg(call, 1),
                                    name_arg(call, 2), RELATION_UNTYPED);
    if (is_live(call))
        TRY(catalog_find(context, wanted, &found));
    return value_give(out, found ? value_relation(found) : NONE);
}

static bool list_relations(Call *call, Value *out) {
    Relations found = {0};
    if (is_live(call))
        TRY(catalog_list(context_of(call), name_arg(call, 0), name_arg(call, 1), &found));
    *out = value_list(list_new(call->arena));
    EACH (relation, found)
        list_push(out->list, value_relation(*relation));
    return true;
}

static bool get_columns_in_relation(Call *call, Value *out) {
    if (!is_live(call))
        return value_give(out, value_list(list_new(call->arena)));
    return macro_call(context_of(call), "get_columns_in_relation", ARGS(call->args[0]), out);
}

static bool describe_query(Call *call, Value *out) {
    Columns columns = {0};
    if (is_live(call))
        TRY(catalog_query_columns(context_of(call), text_arg(call, 0), &columns));
    return value_give(out, value_of_columns(call->arena, columns));
}

static bool drop_relation(Call *call, Value *out) {
    *out = NONE;
    if (!is_live(call))
        return true;
    Relation *relation;
    TRY(relation_arg(call, 0, &relation));
    if (relation->type == RELATION_UNTYPED)
        return fail_call(call, "%.*s cannot be dropped without its type; get it from adapter.get_relation()",
                         STR_ARG(relation_render(call->arena, relation)));
    TRY(catalog_drop(context_of(call), relation));
    catalog_accept(context_of(call), relation);
    return true;
}

static bool rename_relation(Call *call, Value *out) {
    Relation *from, *to;
    *out = NONE;
    return !is_live(call) ||
           (relation_arg(call, 0, &from) && relation_arg(call, 1, &to) && catalog_rename(context_of(call), from, to));
}

static bool change_schema(Call *call, bool (*change)(Context *, const Relation *), Value *out) {
    Relation *relation;
    *out = NONE;
    return !is_live(call) || (relation_arg(call, 0, &relation) && change(context_of(call), relation));
}

static bool create_schema(Call *call, Value *out) { return change_schema(call, catalog_create_schema, out); }
static bool drop_schema(Call *call, Value *out) { return change_schema(call, catalog_drop_schema, out); }

static bool note_in_cache(Call *call, void (*note)(Context *, const Relation *), Value *out) {
    Relation *relation;
    TRY(relation_arg(call, 0, &relation));
    if (is_live(call)) {
        note(context_of(call), relation);
        catalog_accept(context_of(call), relation);
    }
    return value_give(out, BLANK);
}

static bool cache_added(Call *call, Value *out) { return note_in_cache(call, catalog_note_added, out); }
static bool cache_dropped(Call *call, Value *out) { return note_in_cache(call, catalog_note_dropped, out); }

static bool cache_renamed(Call *call, Value *out) {
    Relation *from, *to;
    TRY(relation_arg(call, 0, &from) && relation_arg(call, 1, &to));
    if (is_live(call))
        catalog_note_renamed(context_of(call), from, to);
    return value_give(out, BLANK);
}

static bool convert_type(Call *call, Value *out) {
    const Reply *table = value_as_table(call->args[0]);
    int64_t column = call->args[1].type == TYPE_INT ? call->args[1].integer : -1;
    if (!table || column < 0 || (size_t)column >= table->fields.len)
        return fail_call(call, "adapter.convert_type takes a table and the position of one of its columns");
    return value_give(out, value_str(table->fields.items[column].type));
}

/* For an engine whose catalog cannot be read by one query. */
static bool make_table(Call *call, Value *out) {
    const List *names = call->args[0].list, *rows = call->args[1].list;
    Reply reply = {.row_count = rows->len};
    EACH (name, *names)
        VEC_PUSH(call->arena, &reply.fields, (Field){value_text(call->arena, *name)});
    List *cells = list_new(call->arena);
    EACH (row, *rows) {
        if (!value_is_sequence(*row) || row->list->len != names->len)
            return fail_call(call, "each row of adapter.make_table must be a list of %zu values", names->len);
        list_extend(cells, row->list);
    }
    reply.cells = cells->items;
    return value_give(out, value_table(call->arena, &reply));
}

static const Builtin adapter_methods[] = {
    {"dispatch", dispatch, {{"macro_name", TYPE_STR}, OPTION("macro_namespace"), OPTION("packages")}},
    {"quote", quote, {{"identifier"}}},
    {"literal", literal, {{"text"}}},
    {"execute", execute, {{"sql"}, OPTION("auto_begin"), OPTION("fetch"), OPTION("limit")}},
    {"type", engine_type},
    {"add_query", add_query, {{"sql"}, OPTION("auto_begin"), OPTION("bindings"), OPTION("abridge_sql_log")}},
    {"attempt", attempt, {{"sql"}, {"reason", TYPE_STR, OPTIONAL}}},
    {"cache_added", cache_added, {{"relation"}}},
    {"cache_dropped", cache_dropped, {{"relation"}}},
    {"cache_renamed", cache_renamed, {{"from_relation"}, {"to_relation"}}},
    {"commit", commit},
    {"convert_type", convert_type, {{"agate_table"}, {"col_idx", TYPE_INT}}},
    {"create_schema", create_schema, {{"relation"}}},
    {"describe_query", describe_query, {{"sql"}}},
    {"drop_relation", drop_relation, {{"relation"}}},
    {"drop_schema", drop_schema, {{"relation"}}},
    {"ensure_transaction", begin},
    {"get_columns_in_relation", get_columns_in_relation, {{"relation"}}},
    {"get_relation", get_relation, {{"database"}, {"schema"}, {"identifier"}}},
    {"hold", hold, {{"sql"}}},
    {"list_relations", list_relations, {{"database"}, {"schema"}}},
    {"make_table", make_table, {{"column_names", TYPE_LIST}, {"rows", TYPE_LIST}}},
    {"rename_relation", rename_relation, {{"from_relation"}, {"to_relation"}}},
    {0},
};

static bool adapter_attribute(Call *call, Str name, Value *out) {
    Context *context = context_of(call);
    if (str_is(name, "Relation"))
        return value_give(out, relation_class(call->arena, context->output));
    if (str_is(name, "Column"))
        return value_give(out, column_class(call->arena, dialect_of(call)));
    if (str_is(name, "config"))
        return value_give(out, settings_value(context));
    if (str_is(name, "behavior"))
        return value_give(out, value_object(&behaviors_object));
    MacroDef *macro = macro_dispatch(context, str_concat(call->arena, S("adapter_"), name), S("dbt"));
    return macro ? macro_callable(context, macro, out) : value_give(out, UNDEFINED);
}

static const ObjectType adapter_type = {"adapter", adapter_methods, .attribute = adapter_attribute};
Object adapter_object = {&adapter_type};
