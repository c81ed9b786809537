/* Query results as templates see them: the agate table of dbt, with its retyping. */
#pragma once
#include "engine/engine.h"
#include "value/object.h"

Value value_table(Arena *arena, const Reply *reply);
/* The retyped fields and cells of a table; NULL when `value` is none. */
const Reply *value_as_table(Value value);
static inline Value table_cell(const Reply *table, size_t row, size_t column) {
    return table->cells[row * table->fields.len + column];
}
/* The table as `show` and print_table lay it out. */
Str table_layout(Arena *arena, const Reply *table, size_t max_rows);
/* One row of a table that value_as_table gave, as a tuple that shares its cells. */
Value table_row_values(Arena *arena, const Reply *table, size_t row);
