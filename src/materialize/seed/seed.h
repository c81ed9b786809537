/* Seeds: CSV text read into typed columns, the same way for every engine. Touches no file and holds no state. */
#pragma once
#include "engine/engine.h"
#include "materialize/seed/typing.h"

typedef struct SeedOptions {
    Str path;                        /* for messages */
    Str delimiter;                   /* NO_STR to find it */
    const Dict *column_types;        /* may be NULL */
    bool day_first, blanks_are_null; /* see SeedHabits */
} SeedOptions;

/* Where a stretch of rows starts, so that the stretches can be converted side by side. */
typedef struct SeedStretch {
    Splitter start;
    size_t first_row;
} SeedStretch;

/* Points into the text that it was read from. */
typedef struct Seed {
    SeedColumns columns;
    size_t row_count;
    Strs notices;  /* each way in which this reading may not be dbt's, or not what was meant */
    Splitter body; /* at the first row */
    VEC(SeedStretch) stretches;
    bool is_wide; /* its header has more than one cell */
} Seed;

/* `text` is UTF-8 with "\n" line ends. A failure names the file, the line and the cause. */
MUST_USE bool seed_read(Arena *arena, Str text, SeedOptions options, Seed *out, Error *err);
/* The rows as the plain CSV of engine/engine.h, in parts. */
Strs seed_plain_csv(Arena *arena, const Seed *seed);
/* The rows as template values, `columns.len` to a row. */
Value *seed_values(Arena *arena, const Seed *seed);
