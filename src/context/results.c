#include "context/results.h"
#include "context/names.h"
#include "context/table.h"

typedef struct Response {
    Object object;
    Dict *fields;
} Response;

static Dict *fields_of(const Object *response) { return ((const Response *)response)->fields; }

static bool response_attribute(Call *call, Str name, Value *out) {
    *out = dict_lookup(fields_of(call->self.object), name);
    if (out->type == TYPE_UNDEFINED &&
        (str_is(name, "code") || str_is(name, "rows_affected") || str_is(name, "query_id")))
        *out = NONE;
    return true;
}

static void response_text(const Object *self, Buf *out) { buf_value_text(out, dict_get(fields_of(self), "_message")); }
static Value response_data(const Object *self, Arena *arena) { return value_dict(dict_copy(arena, fields_of(self))); }
static bool response_to_dict(Call *call, Value *out) {
    return value_give(out, response_data(call->self.object, call->arena));
}

static const Builtin response_methods[] = {{"to_dict", response_to_dict, .takes_rest = true}, {0}};
static const ObjectType response_type = {"AdapterResponse", response_methods, .attribute = response_attribute,
                                         .text = response_text, .to_data = response_data};

Value value_response(Arena *arena, Dict *fields) {
    Response *response = NEW(arena, Response);
    *response = (Response){{&response_type}, fields};
    return value_object(&response->object);
}

Value value_response_to(Arena *arena, const Reply *reply) {
    Dict *fields = dict_new(arena);
    dict_set(fields, "_message", value_str(str_or(reply->status, S("OK"))));
    if (reply->rows_affected >= 0)
        dict_set(fields, "rows_affected", value_int(reply->rows_affected));
    if (reply->query_id.len)
        dict_set(fields, "query_id", value_str(reply->query_id));
    return value_response(arena, fields);
}

static Value rows_as_tuples(Arena *arena, const Reply *table) {
    List *rows = list_new(arena);
    for (size_t row = 0; row < table->row_count; row++)
        list_push(rows, table_row_values(arena, table, row));
    return value_list(rows);
}

void context_store_result(Context *context, Str name, Value response, Value table) {
    Arena *arena = context->arena;
    if (!value_as_table(table))
        table = value_table(arena, &(Reply){0});
    Dict *result = dict_new(arena);
    dict_set(result, "response", response);
    dict_set(result, "data", rows_as_tuples(arena, value_as_table(table)));
    dict_set(result, "table", table);
    if (!context->stored_results)
        context->stored_results = dict_new(arena);
    dict_put(context->stored_results, value_str(name), value_dict(result));
}

Dict *context_main_response(Context *context) {
    Value response = dict_get(dict_get_dict(context->stored_results, "main"), "response");
    if (value_as(response, &response_type))
        return fields_of(response.object);
    if (response.type == TYPE_UNDEFINED)
        return NULL;
    Dict *fields = dict_new(context->arena);
    dict_set(fields, "_message", value_str(value_text(context->arena, response)));
    return fields;
}

static bool store_result(Call *call, Value *out) {
    context_store_result(context_of(call), text_arg(call, 0), call->args[1], call->args[2]);
    return value_give(out, BLANK);
}

static bool store_raw_result(Call *call, Value *out) {
    Dict *fields = dict_new(call->arena);
    dict_set(fields, "_message", value_str(text_arg(call, 1)));
    if (value_is_set(call->args[2]))
        dict_set(fields, "code", call->args[2]);
    if (value_is_set(call->args[3]))
        dict_set(fields, "rows_affected", call->args[3]);
    context_store_result(context_of(call), text_arg(call, 0), value_response(call->arena, fields), call->args[4]);
    return value_give(out, BLANK);
}

static bool load_result(Call *call, Value *out) {
    Value result = dict_lookup(context_of(call)->stored_results, text_arg(call, 0));
    return value_give(out, result.type == TYPE_UNDEFINED ? NONE : result);
}

static bool write_run_file(Call *call, Value *out) {
    Context *context = context_of(call);
    *out = BLANK;
    return context->mode != MODE_EXECUTE || context_write_run_file(context, text_arg(call, 0));
}

static bool render_text(Call *call, Value *out) {
    Context *context = context_of(call);
    *out = value_str(text_arg(call, 0));
    return context_render(context, out->str, S("render()"), &out->str);
}

static bool try_or_compiler_error(Call *call, Value *out) {
    if (jinja_call(call->render, call->args[1], call->rest, out))
        return true;
    return fail_call(call, "%.*s", STR_ARG(text_arg(call, 0)));
}

const Builtin result_functions[] = {
    {"load_result", load_result, {{"name"}}},
    {"render", render_text, {{"string"}}},
    {"store_raw_result",
     store_raw_result,
     {{"name"}, OPTION("message"), OPTION("code"), OPTION("rows_affected"), OPTION("agate_table")}},
    {"store_result", store_result, {{"name"}, {"response"}, OPTION("agate_table")}},
    {"try_or_compiler_error", try_or_compiler_error, {{"message_if_exception"}, {"func"}}, .takes_rest = true},
    {"write", write_run_file, {{"payload"}}},
    {0},
};
