/* The type of a seed's column, judged on every cell: dbt's, unless that would lose or misread something. */
#pragma once
#include "base/splitter.h"
#include "materialize/seed/evidence.h"
#include "value/value.h"

typedef enum SeedKind {
    SEED_TEXT,
    SEED_INTEGER,
    SEED_BIGINT,
    SEED_DECIMAL,
    SEED_FLOAT,
    SEED_BOOLEAN,
    SEED_DATE,
    SEED_TIMESTAMP,
    SEED_TIMESTAMPTZ,
    SEED_AS_WRITTEN, /* trimmed, and left for the engine to read as the declared type */
} SeedKind;

/* Zero it, set the first four fields, then settle it. */
typedef struct SeedColumn {
    Str name;
    size_t position; /* in the file's rows */
    Str declared;    /* its entry in column_types, or NO_STR */
    CellEvidence seen;

    SeedKind kind;
    int precision, scale; /* of a decimal */
    char point;
    DateOrder order;
    bool blanks_are_null;
    Str notice; /* what the user should know of this reading, or NO_STR */
} SeedColumn;
typedef VEC(SeedColumn) SeedColumns;

typedef struct SeedHabits {
    bool has_semicolons;  /* which suggests decimal commas */
    bool day_first;       /* for a date that reads both ways in a column declared to hold dates */
    bool blanks_are_null; /* in text: a cell of only spaces, or of null between spaces */
} SeedHabits;

/* Together, since one column's decimal commas say how to read another's 1,234. */
void seed_columns_settle(Arena *arena, SeedColumns columns, SeedHabits habits);
const char *seed_kind_name(SeedKind kind);

/* A settled column's cell as plain CSV (engine/engine.h), and as a template value. */
void buf_seed_cell(Buf *out, const SeedColumn *column, SplitCell cell);
Value seed_cell_value(Arena *arena, const SeedColumn *column, SplitCell cell);
