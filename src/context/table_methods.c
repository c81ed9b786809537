/* The methods that pick from one table or write it out, and the list of them all. */
#include "context/table_methods.h"
#include "base/fs.h"
#include "base/log.h"
#include "context/names.h"
#include "context/sequence.h"
#include "context/table_text.h"
#include "value/json.h"
#include "value/ops.h"

static const Reply *data_of(const Call *call) { return value_as_table(call->self); }

static List *row_numbers(Call *call) {
    List *numbers = list_new(call->arena);
    for (size_t row = 0; row < data_of(call)->row_count; row++)
        list_push(numbers, value_int((int64_t)row));
    return numbers;
}

static Value with_rows(Call *call, const List *numbers) {
    return table_part(call->arena, data_of(call), numbers, first_positions(call->arena, data_of(call)->fields.len));
}

static bool select_columns(Call *call, Value *out) {
    Positions columns;
    return table_columns_named(call, call->self, call->args[0], &columns) &&
           value_give(out, table_part(call->arena, data_of(call), row_numbers(call), columns));
}

static bool exclude_columns(Call *call, Value *out) {
    const Fields fields = data_of(call)->fields;
    Strs excluded = value_to_strs(call->arena, call->args[0]);
    Positions columns = {0};
    for (size_t i = 0; i < fields.len; i++)
        if (!strs_contain(excluded, fields.items[i].name))
            VEC_PUSH(call->arena, &columns, i);
    return value_give(out, table_part(call->arena, data_of(call), row_numbers(call), columns));
}

static bool rename_columns(Call *call, Value *out) {
    Reply renamed = *data_of(call);
    const Fields old = renamed.fields;
    Value names = call->args[0];
    renamed.fields = (Fields){0};
    for (size_t i = 0; i < old.len; i++) {
        Value name = UNDEFINED;
        if (value_is_set(names))
            TRY(value_item(call, names, names.type == TYPE_DICT ? value_str(old.items[i].name) : value_int((int64_t)i),
                           &name));
        VEC_PUSH(call->arena, &renamed.fields,
                 (Field){value_is_set(name) ? value_text(call->arena, name) : old.items[i].name, old.items[i].type});
    }
    return value_give(out, value_table(call->arena, &renamed));
}

static Value or_none(Value value) { return value.type == TYPE_UNDEFINED ? NONE : value; }

static bool limit_rows(Call *call, Value *out) {
    bool has_stop = value_is_set(call->args[1]);
    Value kept;
    TRY(value_slice(call, value_list(row_numbers(call)), has_stop ? or_none(call->args[0]) : NONE,
                    or_none(call->args[has_stop]), or_none(call->args[2]), &kept));
    return value_give(out, with_rows(call, kept.list));
}

/* The numbers of the first `most` rows that pass the test. */
static bool passing_rows(Call *call, size_t most, List **out) {
    List *rows;
    TRY(value_items(call, call->self, &rows));
    *out = list_new(call->arena);
    for (size_t row = 0; row < rows->len && (*out)->len < most; row++) {
        Value verdict;
        TRY(jinja_call(call->render, call->args[0], ARGS(rows->items[row]), &verdict));
        if (value_truthy(verdict))
            list_push(*out, value_int((int64_t)row));
    }
    return true;
}

static bool where(Call *call, Value *out) {
    List *numbers;
    return passing_rows(call, SIZE_MAX, &numbers) && value_give(out, with_rows(call, numbers));
}

static bool find_row(Call *call, Value *out) {
    List *numbers;
    TRY(passing_rows(call, 1, &numbers));
    return numbers->len ? value_item(call, call->self, numbers->items[0], out) : value_give(out, NONE);
}

/* Sorts as `key` does, with nulls last in each of its parts. */
static Value nulls_last(Arena *arena, Value key) {
    List *parts = key.type == TYPE_TUPLE ? list_of(arena, key.list->items, key.list->len) : list_of(arena, &key, 1);
    EACH (part, *parts)
        *part = value_pair(arena, value_bool(!value_is_set(*part)), value_is_set(*part) ? *part : value_int(0));
    return value_tuple(parts);
}

static bool order_by(Call *call, Value *out) {
    List *keys, *numbers = row_numbers(call);
    TRY(table_keys(call, call->self, call->args[0], &keys));
    EACH (key, *keys)
        *key = nulls_last(call->arena, *key);
    return list_sort(call, numbers, keys, value_truthy(call->args[1])) && value_give(out, with_rows(call, numbers));
}

static bool group_rows(Call *call, Dict **out) {
    List *keys;
    return table_keys(call, call->self, call->args[0], &keys) && rows_by_key(call, keys, out);
}

static bool distinct_rows(Call *call, Value *out) {
    Dict *groups;
    TRY(group_rows(call, &groups));
    List *numbers = list_new(call->arena);
    EACH (group, *groups)
        list_push(numbers, group->value.list->items[0]);
    return value_give(out, with_rows(call, numbers));
}

static bool group_by(Call *call, Value *out) {
    Dict *groups;
    TRY(group_rows(call, &groups));
    bool is_computed = call->args[0].type == TYPE_OBJECT; /* agate takes such keys as text */
    List *names = list_new(call->arena), *tables = list_new(call->arena);
    EACH (group, *groups) {
        Value key = group->key;
        list_push(names, is_computed && value_is_set(key) ? value_str(value_text(call->arena, key)) : key);
        list_push(tables, with_rows(call, group->value.list));
    }
    return value_give(out,
                      value_mapped_sequence(call->arena, "TableSet", tables, sequence_keys(call->arena, names), NULL));
}

static bool print_text(Str text, Value *out) {
    text = str_ends_with(text, S("\n")) ? str_take(text, text.len - 1) : text;
    log_emit((LogEvent){LOG_INFO, "PrintEvent", text, .plain = true});
    return value_give(out, NONE);
}

/* None lifts a limit. */
static size_t limit_arg(const Call *call, int index, size_t usual) {
    Value given = call->args[index];
    if (given.type == TYPE_UNDEFINED)
        return usual;
    return given.type == TYPE_INT && given.integer >= 0 ? (size_t)given.integer : SIZE_MAX;
}

static bool print_table(Call *call, Value *out) {
    enum { ROWS = 20, COLUMNS = 6, WIDTH = 20 };
    Layout limits = {limit_arg(call, 0, ROWS), limit_arg(call, 1, COLUMNS), limit_arg(call, 3, WIDTH)};
    return print_text(table_layout_within(call->arena, data_of(call), limits), out);
}

static bool print_structure(Call *call, Value *out) { return print_text(value_text(call->arena, call->self), out); }

static bool records_by_key(Call *call, Value key, Value *records) {
    List *keys;
    TRY(table_keys(call, call->self, key, &keys));
    Dict *keyed = dict_new(call->arena);
    for (size_t row = 0; row < keys->len; row++) {
        Str name = value_text(call->arena, keys->items[row]);
        if (dict_find(keyed, value_str(name)))
            return fail_call(call, "two rows have the key '%.*s'; choose a key that is unique", STR_ARG(name));
        dict_put(keyed, value_str(name), records->list->items[row]);
    }
    return value_give(records, value_dict(keyed));
}

/* An array of objects; with `key` an object of them, and with `newline` one to a line. */
static bool json_of(Call *call, Str *out) {
    const Dict *options = call->rest.named;
    Value records = value_list(table_records(call->arena, data_of(call)));
    Buf text = {call->arena};
    if (dict_get_bool(options, "newline", false)) {
        EACH (record, *records.list)
            buf_format(&text, "%.*s\n", STR_ARG(json_text(call->arena, *record)));
    } else {
        if (value_is_set(dict_get(options, "key")))
            TRY(records_by_key(call, dict_get(options, "key"), &records));
        buf_json(&text, records, (JsonStyle){.indent = (int)dict_get_int(options, "indent", 0)});
    }
    *out = buf_str(&text);
    return true;
}

static bool save(Call *call, Str text, Value *out) {
    return fs_write(call->args[0].str, text, call->err) && value_give(out, NONE);
}

static bool print_csv(Call *call, Value *out) { return print_text(table_csv(call->arena, data_of(call)), out); }
static bool to_csv(Call *call, Value *out) { return save(call, table_csv(call->arena, data_of(call)), out); }

static bool print_json(Call *call, Value *out) {
    Str text;
    return json_of(call, &text) && print_text(text, out);
}

static bool to_json(Call *call, Value *out) {
    Str text;
    return json_of(call, &text) && save(call, text, out);
}

const Builtin table_methods[] = {
    {"denormalize",
     table_denormalize,
     {OPTION("key"), OPTION("property_column"), OPTION("value_column"), OPTION("default_value")}},
    {"distinct", distinct_rows, {OPTION("key")}},
    {"exclude", exclude_columns, {{"key"}}},
    {"find", find_row, {{"test"}}},
    {"group_by", group_by, {{"key"}, OPTION("key_name")}},
    {"join",
     table_join,
     {{"right_table"},
      OPTION("left_key"),
      OPTION("right_key"),
      OPTION("inner"),
      OPTION("full_outer"),
      OPTION("require_match"),
      OPTION("columns")}},
    {"limit", limit_rows, {OPTION("start_or_stop"), OPTION("stop"), OPTION("step")}},
    {"merge", table_merge, {{"tables", TYPE_LIST}}},
    {"order_by", order_by, {{"key"}, OPTION("reverse")}},
    {"pivot", table_pivot, {OPTION("key"), OPTION("pivot")}},
    {"print_csv", print_csv, .takes_rest = true},
    {"print_json", print_json, .takes_rest = true},
    {"print_structure", print_structure, .takes_rest = true},
    {"print_table",
     print_table,
     {OPTION("max_rows"), OPTION("max_columns"), OPTION("output"), OPTION("max_column_width")},
     .takes_rest = true},
    {"rename", rename_columns, {OPTION("column_names")}},
    {"select", select_columns, {{"key"}}},
    {"to_csv", to_csv, {{"path", TYPE_STR}}, .takes_rest = true},
    {"to_json", to_json, {{"path", TYPE_STR}}, .takes_rest = true},
    {"where", where, {{"test"}}},
    {0},
};
