/* Tables as text. Private to this layer; table.h declares table_layout. */
#pragma once
#include "context/table.h"

typedef struct Layout {
    size_t max_rows, max_columns, max_column_width;
} Layout;

Str table_layout_within(Arena *arena, const Reply *table, Layout limits);
Str table_csv(Arena *arena, const Reply *table);
/* One dict for each row. */
List *table_records(Arena *arena, const Reply *table);
