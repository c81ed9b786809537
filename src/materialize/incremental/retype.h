/* The type that a stored column must have to take incoming values, where the values may have to decide. */
#pragma once
#include "materialize/build.h"

typedef struct Retype {
    Column *column; /* as stored */
    Str type;
    bool is_empty;        /* it holds only NULLs */
    bool gets_only_nulls; /* of a type that may have no cast to it */
} Retype;

/* `incoming` is a column of `rows`. Fails, showing a value, when no type would keep every one. */
MUST_USE bool retype_choose(Build *build, Value rows, Column *stored, Column *incoming, Retype *out);
/* `out` is a value of the column that would not come back from `type` as it went in, or NO_STR. */
MUST_USE bool retype_find_lossy_value(Build *build, Value rows, Column *column, Str type, Str *out);
