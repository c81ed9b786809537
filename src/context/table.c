#include "context/table.h"
#include "context/names.h"
#include "context/sequence.h"
#include "context/table_methods.h"
#include "value/datetime.h"
#include "value/json.h"
#include "value/number.h"
#include "value/ops.h"

typedef struct Table {
    Object object;
    Arena *arena;
    Reply data;
    SequenceKeys *names;
    List *rows, *columns; /* made on first use */
} Table;

static const ObjectType table_type;
static Table *table_of(const Call *call) { return (Table *)call->self.object; }

/* Floats become decimals, nested values JSON text, and what agate has no type for plain text. */
static Value retyped(Arena *arena, Value cell) {
    Value decimal;
    if (cell.type == TYPE_FLOAT)
        return decimal_parse(arena, value_repr(arena, cell), &decimal) ? decimal : cell;
    if (cell.type == TYPE_DICT || value_is_sequence(cell))
        return value_str(json_text(arena, cell));
    if (cell.type == TYPE_OBJECT && !value_is_number(cell) && !value_is_date(cell) && !value_is_datetime(cell))
        return value_str(value_text(arena, cell));
    return cell;
}

/* A repeated name gains _2, _3 and so on. */
static Fields distinct_fields(Arena *arena, Fields fields, List *names) {
    Fields distinct = {0};
    Dict *uses = dict_new(arena);
    EACH (field, fields) {
        Str name = field->name;
        Value earlier = dict_lookup(uses, name);
        int64_t count = earlier.type == TYPE_INT ? earlier.integer + 1 : 1;
        dict_put(uses, value_str(name), value_int(count));
        if (count > 1)
            name = str_format(arena, "%.*s_%lld", STR_ARG(name), (long long)count);
        VEC_PUSH(arena, &distinct, (Field){name, field->type});
        list_push(names, value_str(name));
    }
    return distinct;
}

Value value_table(Arena *arena, const Reply *reply) {
    Table *table = NEW(arena, Table);
    List *names = list_new(arena);
    *table = (Table){{&table_type}, arena, *reply};
    table->data.fields = distinct_fields(arena, reply->fields, names);
    table->names = sequence_keys(arena, names);
    size_t count = reply->row_count * reply->fields.len;
    table->data.cells = NEW_ARRAY(arena, Value, count + 1);
    for (size_t i = 0; i < count; i++)
        table->data.cells[i] = retyped(arena, reply->cells[i]);
    return value_object(&table->object);
}

const Reply *value_as_table(Value value) {
    const Table *table = value_as(value, &table_type);
    return table ? &table->data : NULL;
}

Value table_row_values(Arena *arena, const Reply *table, size_t row) {
    List *cells = NEW(arena, List);
    *cells = (List){table->cells + row * table->fields.len, table->fields.len, table->fields.len, arena};
    return value_tuple(cells);
}

/* A table that another node stored in `graph` grows in the reader's arena, which must then last as long. */
static void adopt(Table *table, Arena *current) {
    if (table->arena != current)
        arena_keep(current);
    table->arena = current;
}

static List *rows_of(const Call *call) {
    Table *table = table_of(call);
    if (!table->rows) {
        adopt(table, call->arena);
        table->rows = list_new(table->arena);
        for (size_t row = 0; row < table->data.row_count; row++) {
            List *cells = table_row_values(table->arena, &table->data, row).list;
            list_push(table->rows, value_mapped_sequence(table->arena, "Row", cells, table->names, NULL));
        }
    }
    return table->rows;
}

static List *column_cells(Arena *arena, const Table *table, size_t column) {
    List *cells = list_new(arena);
    for (size_t row = 0; row < table->data.row_count; row++)
        list_push(cells, table_cell(&table->data, row, column));
    return cells;
}

typedef struct AgateType {
    const char *module, *name;
} AgateType;

static AgateType agate_type(const Reply *data, size_t column) {
    for (size_t row = 0; row < data->row_count; row++) {
        Value cell = table_cell(data, row, column);
        if (cell.type == TYPE_STR)
            return (AgateType){"agate.data_types.text", "Text"};
        if (cell.type == TYPE_BOOL)
            return (AgateType){"agate.data_types.boolean", "Boolean"};
        if (value_is_date(cell))
            return (AgateType){"agate.data_types.date", "Date"};
        if (value_is_datetime(cell))
            return (AgateType){"agate.data_types.date_time", "DateTime"};
        if (value_is_decimal(cell))
            return (AgateType){"dbt_common.clients.agate_helper", "Number"};
    }
    return (AgateType){"dbt_common.clients.agate_helper", "Integer"};
}

typedef struct DataType {
    Object object;
    AgateType type;
} DataType;

static bool jsonify(Call *call, Value *out) {
    Value cell = call->args[0];
    double number;
    if (value_is_decimal(cell) && value_to_double(cell, &number))
        return value_give(out, value_float(number));
    if (value_is_date(cell) || value_is_datetime(cell))
        return value_give(out, value_str(str_replace(call->arena, value_text(call->arena, cell), S(" "), S("T"))));
    return value_give(out, cell);
}

/* Macros tell types apart by this text. */
static void data_type_text(const Object *self, Buf *out) {
    AgateType type = ((const DataType *)self)->type;
    buf_format(out, "<%s.%s object>", type.module, type.name);
}

static Value column_type(Arena *arena, const Table *table, size_t column) {
    static const Builtin methods[] = {{"jsonify", jsonify, {{"d"}}}, {0}};
    static const ObjectType type = {"DataType", methods, .text = data_type_text, .repr = data_type_text};
    DataType *data_type = NEW(arena, DataType);
    *data_type = (DataType){{&type}, agate_type(&table->data, column)};
    return value_object(&data_type->object);
}

static List *columns_of(const Call *call) {
    Table *table = table_of(call);
    if (!table->columns) {
        adopt(table, call->arena);
        table->columns = list_new(table->arena);
        for (size_t column = 0; column < table->data.fields.len; column++) {
            List *cells = column_cells(table->arena, table, column);
            Dict *attributes = dict_new(table->arena);
            dict_set(attributes, "name", table->names->names->items[column]);
            dict_set(attributes, "index", value_int((int64_t)column));
            dict_set(attributes, "data_type", column_type(table->arena, table, column));
            list_push(table->columns, value_mapped_sequence(table->arena, "Column", cells, NULL, attributes));
        }
    }
    return table->columns;
}

static Value column_types(Arena *arena, const Table *table) {
    List *types = list_new(arena);
    for (size_t column = 0; column < table->data.fields.len; column++)
        list_push(types, column_type(arena, table, column));
    return value_tuple(types);
}

static bool table_attribute(Call *call, Str name, Value *out) {
    Table *table = table_of(call);
    if (str_is(name, "rows"))
        return value_give(out, value_mapped_sequence(call->arena, "MappedSequence", rows_of(call), NULL, NULL));
    if (str_is(name, "columns"))
        return value_give(out,
                          value_mapped_sequence(call->arena, "MappedSequence", columns_of(call), table->names, NULL));
    if (str_is(name, "column_names"))
        return value_give(out, value_tuple(table->names->names));
    if (str_is(name, "column_types"))
        return value_give(out, column_types(call->arena, table));
    return value_give(out, str_is(name, "row_names") ? NONE : UNDEFINED);
}

static bool table_item(Call *call, Value key, Value *out) {
    return key.type == TYPE_INT ? value_item(call, value_tuple(rows_of(call)), key, out) : value_give(out, UNDEFINED);
}

static bool table_items(Call *call, List **out) {
    *out = rows_of(call);
    return true;
}

static size_t table_length(const Object *self) { return ((const Table *)self)->data.row_count; }

static void table_text(const Object *self, Buf *out) {
    const Reply *data = &((const Table *)self)->data;
    Reply structure = {.cells = NEW_ARRAY(out->arena, Value, 2 * data->fields.len + 1), .row_count = data->fields.len};
    VEC_PUSH(out->arena, &structure.fields, (Field){S("column")});
    VEC_PUSH(out->arena, &structure.fields, (Field){S("data_type")});
    for (size_t i = 0; i < data->fields.len; i++) {
        structure.cells[2 * i] = value_str(data->fields.items[i].name);
        structure.cells[2 * i + 1] = value_cstr(agate_type(data, i).name);
    }
    buf_add(out, table_layout(out->arena, &structure, SIZE_MAX));
}

static const ObjectType table_type = {
    "Table",
    table_methods,
    .is_tuple = true,
    .attribute = table_attribute,
    .item = table_item,
    .items = table_items,
    .length = table_length,
    .text = table_text,
};
