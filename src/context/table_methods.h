/* The methods of a table, and what they share. Private to this layer. */
#pragma once
#include "context/table.h"

extern const Builtin table_methods[];

typedef VEC(size_t) Positions;

/* table_keys.c. A column is given by its name or its position. */
Positions first_positions(Arena *arena, size_t count);
/* `key` is one column or a list of them; none and a macro name no column. */
MUST_USE bool table_columns_named(Call *call, Value table, Value key, Positions *out);
/* Each row's key: a column's cell, a tuple for a list of columns, what a macro returns for the row, or with none the
 * whole row. */
MUST_USE bool table_keys(Call *call, Value table, Value key, List **out);
/* Each distinct key, in the order met, to the list of its rows' numbers. */
MUST_USE bool rows_by_key(Call *call, const List *keys, Dict **out);
/* A new table of those rows, by their numbers, and those columns. */
Value table_part(Arena *arena, const Reply *table, const List *rows, Positions columns);

/* table_combine.c */
MUST_USE bool table_join(Call *call, Value *out);
MUST_USE bool table_merge(Call *call, Value *out);
MUST_USE bool table_pivot(Call *call, Value *out);
MUST_USE bool table_denormalize(Call *call, Value *out);
