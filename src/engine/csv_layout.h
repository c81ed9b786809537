/* What DuckDB must be told of a file of plain CSV to read it rightly. It drops a last row that is longer than its
 * buffer without a word, and its threads can take a line inside a cell for the start of a row. */
#pragma once
#include "base/error.h"

typedef struct CsvLayout {
    int64_t size;
    int64_t row_bound;        /* no row is longer */
    bool has_line_breaks;     /* inside cells */
    VEC(int64_t) part_starts; /* of rows, some tens of megabytes apart; the first is 0 */
} CsvLayout;

MUST_USE bool csv_layout_of(Arena *arena, Str path, CsvLayout *out, Error *err);
/* The options of read_csv for such a file, or for its parts. COPY takes the same, without the equals signs. */
Str csv_duckdb_options(Arena *arena, const CsvLayout *layout);
/* Where one thread must read a whole file, cuts it into files that can be read side by side, and dropped from memory
 * one by one. The first keeps `path`. */
MUST_USE bool csv_parts(Arena *arena, Str path, const CsvLayout *layout, Strs *out, Error *err);
