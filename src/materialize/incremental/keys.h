/* A model's key: its parts, and what the incoming rows hold in it. */
#pragma once
#include "materialize/build.h"

/* The SQL expressions in a `unique_key`: a list's items, or one text cut at its outer commas. */
Strs key_parts(Arena *arena, const Dialect *dialect, Value unique_key);
/* The parts, with each that names one of `columns` replaced by that column's quoted name. */
Strs key_resolve(Build *build, Strs parts, Columns columns);
/* `expression` with `alias.` before each of `columns` that it names. */
Str key_qualified(Arena *arena, const Dialect *dialect, Str expression, Str alias, Columns columns);

typedef struct KeySurvey {
    Strs keys;
    int64_t rows, distinct_keys;
    int64_t null_rows; /* whose key is NULL in every part */
    Strs null_keys;    /* the parts that hold a NULL in some row */
} KeySurvey;

/* Fails, naming the key, when it does not bind against `rows` alone. `columns` are those of `rows`, or none;
 * knowing them can make it faster. */
MUST_USE bool key_survey(Build *build, Value rows, Strs keys, Columns columns, KeySurvey *out);
/* Fails, with sample values, when rows share a key, unless on_duplicate_key allows it. */
MUST_USE bool key_refuse_collisions(Build *build, Value rows, const KeySurvey *survey);
/* Fails on a part such as 'id', which is the same text in every row, and so matches them all. */
MUST_USE bool key_refuse_quoted_as_text(Build *build, Strs keys, Columns columns);
/* Fails when the key reads one of `added`, in which the target's rows would all be NULL and so never match. */
MUST_USE bool key_refuse_new_columns(Build *build, Strs keys, Columns added);
/* From here on, macros match NULL with NULL in these parts. */
void key_match_nulls(Build *build, Strs null_keys);
/* "(a, b)" for people: the key's parts, or one row's values of them. */
Str key_text(Arena *arena, Strs keys);
Str key_values_text(Arena *arena, const Value *cells, size_t count);
