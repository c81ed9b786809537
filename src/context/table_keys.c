/* How a table's methods name columns and tell rows apart. */
#include "context/names.h"
#include "context/table_methods.h"
#include "value/ops.h"

static bool is_callable(Value value) { return value.type == TYPE_OBJECT && value.object->type->call; }

Positions first_positions(Arena *arena, size_t count) {
    Positions positions = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &positions, i);
    return positions;
}

static bool add_column(Call *call, Value columns, Value name, Positions *positions) {
    Value column, position;
    TRY(value_item(call, columns, name, &column));
    if (column.type == TYPE_UNDEFINED)
        return fail_call(call, "the result has no column %.*s", STR_ARG(value_repr(call->arena, name)));
    TRY(jinja_attribute(call->render, column, S("index"), &position));
    VEC_PUSH(call->arena, positions, (size_t)position.integer);
    return true;
}

bool table_columns_named(Call *call, Value table, Value key, Positions *out) {
    *out = (Positions){0};
    if (!value_is_set(key) || is_callable(key))
        return true;
    Value columns;
    TRY(jinja_attribute(call->render, table, S("columns"), &columns));
    if (key.type == TYPE_STR || key.type == TYPE_INT)
        return add_column(call, columns, key, out);
    List *names;
    TRY(value_items(call, key, &names));
    EACH (name, *names)
        TRY(add_column(call, columns, *name, out));
    return true;
}

static bool computed_keys(Call *call, Value table, Value macro, List *keys) {
    List *rows;
    TRY(value_items(call, table, &rows));
    EACH (row, *rows) {
        Value key;
        TRY(jinja_call(call->render, macro, ARGS(*row), &key));
        list_push(keys, key);
    }
    return true;
}

bool table_keys(Call *call, Value table, Value key, List **out) {
    *out = list_new(call->arena);
    if (is_callable(key))
        return computed_keys(call, table, key, *out);
    const Reply *data = value_as_table(table);
    Positions columns = first_positions(call->arena, data->fields.len);
    if (value_is_set(key))
        TRY(table_columns_named(call, table, key, &columns));
    for (size_t row = 0; row < data->row_count; row++) {
        List *cells = list_new(call->arena);
        EACH (column, columns)
            list_push(cells, table_cell(data, row, *column));
        list_push(*out, key.type == TYPE_STR || key.type == TYPE_INT ? cells->items[0] : value_tuple(cells));
    }
    return true;
}

bool rows_by_key(Call *call, const List *keys, Dict **out) {
    *out = dict_new(call->arena);
    for (size_t row = 0; row < keys->len; row++) {
        Value key = keys->items[row];
        TRY(value_check_hashable(call, key));
        if (!dict_find(*out, key))
            dict_put(*out, key, value_list(list_new(call->arena)));
        list_push(dict_find(*out, key)->list, value_int((int64_t)row));
    }
    return true;
}

Value table_part(Arena *arena, const Reply *table, const List *rows, Positions columns) {
    Reply part = {.cells = NEW_ARRAY(arena, Value, rows->len * columns.len + 1), .row_count = rows->len};
    EACH (column, columns)
        VEC_PUSH(arena, &part.fields, table->fields.items[*column]);
    Value *next = part.cells;
    EACH (row, *rows)
        EACH (column, columns)
            *next++ = table_cell(table, (size_t)row->integer, *column);
    return value_table(arena, &part);
}
