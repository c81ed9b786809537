/* The methods that give a table a new shape: join, merge, pivot and denormalize. */
#include "context/names.h"
#include "context/table_methods.h"
#include "value/number.h"
#include "value/ops.h"

#define NO_ROW SIZE_MAX

/* A table under construction, row by row. */
typedef struct Draft {
    Fields fields;
    List *cells;
    size_t row_count;
} Draft;

static bool start_row(Call *call, Draft *draft) {
    return value_check_size(call, ++draft->row_count, draft->fields.len * sizeof(Value));
}

static void add_fields(Arena *arena, Draft *draft, const Reply *table, Positions columns) {
    EACH (column, columns)
        VEC_PUSH(arena, &draft->fields, table->fields.items[*column]);
}

static void add_cells(Draft *draft, const Reply *table, size_t row, Positions columns) {
    EACH (column, columns)
        list_push(draft->cells, row == NO_ROW ? NONE : table_cell(table, row, *column));
}

static Value finished(Arena *arena, const Draft *draft) {
    return value_table(arena, &(Reply){draft->fields, draft->cells->items, draft->row_count});
}

static size_t number_of(Value number) { return (size_t)number.integer; }

static bool table_argument(Call *call, Value argument, const Reply **out) {
    *out = value_as_table(argument);
    return *out || fail_call(call, "expected a query's result, but got %s", value_type_name(argument));
}

enum { RIGHT_TABLE, LEFT_KEY, RIGHT_KEY, INNER, FULL_OUTER, REQUIRE_MATCH, KEPT_COLUMNS };

typedef struct Side {
    const Reply *table;
    List *keys;
    Dict *rows; /* by key */
    Positions kept;
} Side;

/* With no key, rows pair up by position. */
static bool read_side(Call *call, Value table, Value key, Side *out) {
    TRY(table_argument(call, table, &out->table) && table_keys(call, table, key, &out->keys));
    for (size_t row = 0; !value_is_set(key) && row < out->keys->len; row++)
        out->keys->items[row] = value_int((int64_t)row);
    out->kept = first_positions(call->arena, out->table->fields.len);
    return rows_by_key(call, out->keys, &out->rows);
}

/* The columns that were asked for, or else all but the key's. */
static bool choose_right_columns(Call *call, Value key, Side *right) {
    bool are_listed = value_is_set(call->args[KEPT_COLUMNS]);
    Positions named;
    TRY(table_columns_named(call, call->args[RIGHT_TABLE], are_listed ? call->args[KEPT_COLUMNS] : key, &named));
    bool *is_named = NEW_ARRAY(call->arena, bool, right->table->fields.len + 1);
    EACH (column, named)
        is_named[*column] = true;
    right->kept = (Positions){0};
    for (size_t column = 0; column < right->table->fields.len; column++)
        if (is_named[column] == are_listed)
            VEC_PUSH(call->arena, &right->kept, column);
    return true;
}

/* A name that the left side has gains a 2 on the right. */
static Draft join_draft(Arena *arena, const Side *left, const Side *right) {
    Draft draft = {.cells = list_new(arena)};
    Dict *taken = dict_new(arena);
    add_fields(arena, &draft, left->table, left->kept);
    add_fields(arena, &draft, right->table, right->kept);
    for (size_t i = 0; i < draft.fields.len; i++) {
        Str *name = &draft.fields.items[i].name;
        if (i < left->kept.len)
            dict_put(taken, value_str(*name), NONE);
        else if (dict_find(taken, value_str(*name)))
            *name = str_concat(arena, *name, S("2"));
    }
    return draft;
}

static bool add_pair(Call *call, Draft *draft, const Side *left, size_t left_row, const Side *right, size_t right_row) {
    TRY(start_row(call, draft));
    add_cells(draft, left->table, left_row, left->kept);
    add_cells(draft, right->table, right_row, right->kept);
    return true;
}

static bool add_matches(Call *call, Draft *draft, const Side *left, size_t row, const Side *right) {
    const Value *matches = dict_find(right->rows, left->keys->items[row]);
    if (!matches && value_truthy(call->args[REQUIRE_MATCH]))
        return fail_call(call, "the right table has no row with the key %.*s",
                         STR_ARG(value_repr(call->arena, left->keys->items[row])));
    if (!matches)
        return value_truthy(call->args[INNER]) || add_pair(call, draft, left, row, right, NO_ROW);
    EACH (match, *matches->list)
        TRY(add_pair(call, draft, left, row, right, number_of(*match)));
    return true;
}

bool table_join(Call *call, Value *out) {
    bool is_full = value_truthy(call->args[FULL_OUTER]);
    if (is_full && value_truthy(call->args[INNER]))
        return fail_call(call, "join() takes inner or full_outer, not both");
    Value left_key = call->args[LEFT_KEY];
    Value right_key = value_is_set(left_key) && value_is_set(call->args[RIGHT_KEY]) ? call->args[RIGHT_KEY] : left_key;
    Side left, right;
    TRY(read_side(call, call->self, left_key, &left) && read_side(call, call->args[RIGHT_TABLE], right_key, &right));
    TRY(is_full || choose_right_columns(call, right_key, &right));
    Draft draft = join_draft(call->arena, &left, &right);
    for (size_t row = 0; row < left.keys->len; row++)
        TRY(add_matches(call, &draft, &left, row, &right));
    for (size_t row = 0; is_full && row < right.keys->len; row++)
        if (!dict_find(left.rows, right.keys->items[row]))
            TRY(add_pair(call, &draft, &left, NO_ROW, &right, row));
    return value_give(out, finished(call->arena, &draft));
}

/* Gives the draft a column of that name unless it has one, and tells its position. */
static size_t place_field(Arena *arena, Draft *draft, Dict *positions, Field field) {
    if (!dict_find(positions, value_str(field.name))) {
        dict_put(positions, value_str(field.name), value_int((int64_t)draft->fields.len));
        VEC_PUSH(arena, &draft->fields, field);
    }
    return number_of(dict_lookup(positions, field.name));
}

/* Fills the rest of the newest row with `filler`, and gives the row's cells. */
static Value *fill_row(Draft *draft, Value filler) {
    while (draft->cells->len < draft->row_count * draft->fields.len)
        list_push(draft->cells, filler);
    return draft->fields.len ? draft->cells->items + draft->cells->len - draft->fields.len : NULL;
}

/* The rows of all the listed tables, matched by column name. The table that it is asked of plays no part. */
bool table_merge(Call *call, Value *out) {
    Draft draft = {.cells = list_new(call->arena)};
    Dict *positions = dict_new(call->arena);
    const Reply *table;
    EACH (listed, *call->args[0].list) {
        TRY(table_argument(call, *listed, &table));
        EACH (field, table->fields)
            place_field(call->arena, &draft, positions, *field);
    }
    EACH (listed, *call->args[0].list) {
        table = value_as_table(*listed);
        for (size_t row = 0; row < table->row_count; row++) {
            TRY(start_row(call, &draft));
            Value *cells = fill_row(&draft, NONE);
            for (size_t i = 0; i < table->fields.len; i++)
                cells[number_of(dict_lookup(positions, table->fields.items[i].name))] = table_cell(table, row, i);
        }
    }
    return value_give(out, finished(call->arena, &draft));
}

static Value decimal_of(Arena *arena, size_t count) {
    Value decimal = NONE;
    decimal_parse(arena, str_format(arena, "%zu", count), &decimal);
    return decimal;
}

/* The rows that agree in `columns`, in the order met. */
static bool groups_of(Call *call, Value table, Positions columns, Dict **out) {
    List *positions = list_new(call->arena), *keys;
    EACH (column, columns)
        list_push(positions, value_int((int64_t)*column));
    return table_keys(call, table, value_list(positions), &keys) && rows_by_key(call, keys, out);
}

/* One row for each key, with a column for each value of `property`. */
static bool spread(Call *call, Value table, Positions key, size_t property, size_t value, Value filler, Value *out) {
    const Reply *data = value_as_table(table);
    Draft draft = {.cells = list_new(call->arena)};
    Dict *positions = dict_new(call->arena), *groups;
    add_fields(call->arena, &draft, data, key);
    size_t *places = NEW_ARRAY(call->arena, size_t, data->row_count + 1);
    for (size_t row = 0; row < data->row_count; row++) {
        Field field = {value_text(call->arena, table_cell(data, row, property)), data->fields.items[value].type};
        places[row] = place_field(call->arena, &draft, positions, field);
    }
    TRY(groups_of(call, table, key, &groups));
    EACH (group, *groups) {
        TRY(start_row(call, &draft));
        list_extend(draft.cells, group->key.list);
        Value *cells = fill_row(&draft, filler);
        EACH (row, *group->value.list)
            cells[places[number_of(*row)]] = table_cell(data, number_of(*row), value);
    }
    return value_give(out, finished(call->arena, &draft));
}

static bool one_column(Call *call, Value name, const char *usual, size_t *out) {
    Positions found;
    TRY(table_columns_named(call, call->self, value_is_set(name) ? name : value_cstr(usual), &found));
    if (found.len != 1)
        return fail_call(call, "expected one column, but got %.*s", STR_ARG(value_repr(call->arena, name)));
    *out = found.items[0];
    return true;
}

bool table_denormalize(Call *call, Value *out) {
    const Reply *data = value_as_table(call->self);
    Positions key;
    size_t property, value;
    TRY(table_columns_named(call, call->self, call->args[0], &key));
    TRY(one_column(call, call->args[1], "property", &property) && one_column(call, call->args[2], "value", &value));
    bool holds_decimals = false;
    for (size_t row = 0; row < data->row_count; row++)
        holds_decimals |= value_is_decimal(table_cell(data, row, value));
    Value usual = holds_decimals ? decimal_of(call->arena, 0) : NONE;
    return spread(call, call->self, key, property, value, call->args[3].type == TYPE_UNDEFINED ? usual : call->args[3],
                  out);
}

/* Groups nest: those that share their first columns stay together. */
static bool nested_groups(Call *call, Positions columns, Dict **out) {
    Value table = call->self;
    Positions all = first_positions(call->arena, value_as_table(table)->fields.len);
    for (size_t depth = 1; depth < columns.len; depth++) {
        TRY(groups_of(call, table, (Positions){columns.items, depth}, out));
        List *order = list_new(call->arena);
        EACH (group, **out)
            list_extend(order, group->value.list);
        table = table_part(call->arena, value_as_table(table), order, all);
    }
    return groups_of(call, table, columns, out);
}

/* It counts rows: a template cannot make agate's other aggregations. */
bool table_pivot(Call *call, Value *out) {
    bool is_spread = value_is_set(call->args[1]);
    Positions columns;
    TRY(table_columns_named(call, call->self, call->args[0], &columns));
    size_t key_count = columns.len, pivot;
    if (is_spread) {
        TRY(one_column(call, call->args[1], "", &pivot));
        VEC_PUSH(call->arena, &columns, pivot);
    }
    if (!columns.len)
        return fail_call(call, "pivot() needs a column to count by");
    Dict *groups;
    TRY(nested_groups(call, columns, &groups));
    Draft counts = {.cells = list_new(call->arena), .row_count = groups->len};
    add_fields(call->arena, &counts, value_as_table(call->self), columns);
    VEC_PUSH(call->arena, &counts.fields, (Field){S("Count")});
    EACH (group, *groups) {
        list_extend(counts.cells, group->key.list);
        list_push(counts.cells, decimal_of(call->arena, group->value.list->len));
    }
    *out = finished(call->arena, &counts);
    return !is_spread || spread(call, *out, first_positions(call->arena, key_count), key_count, key_count + 1,
                                decimal_of(call->arena, 0), out);
}
