/* Small questions and pieces of SQL that incremental models, snapshots and reconcile all need. `rows` is a relation,
 * or any text that can follow FROM. */
#pragma once
#include "materialize/build.h"

/* A query as `rows`. */
Value rows_of_query(Arena *arena, Str sql);
Value no_items(Arena *arena);
Value one_text(Arena *arena, Str text);

/* The rows that meet all of `filters`, a list of conditions. */
MUST_USE bool count_rows(Build *build, Value rows, Value filters, int64_t *out);
/* The same, counted once for each of `conditions`. */
MUST_USE bool count_each(Build *build, Value rows, Strs conditions, int64_t *out);
/* Stages the text of a macro. */
MUST_USE bool stage_by(Build *build, const char *purpose, const char *macro, Args args, Relation **out);
/* Stages the rows that meet `condition`. */
MUST_USE bool stage_where(Build *build, const char *purpose, Value rows, Str condition, Relation **out);
/* The condition that a row's event_time lies in `window`. */
MUST_USE bool window_condition(Build *build, Window window, Str *out);
/* The column's value in a form that can be compared, grouped and hashed. */
MUST_USE bool comparable_column(Build *build, Column *column, Str *out);

/* True under --empty and --sample, when a row's absence from the input says nothing. */
bool reads_part(const Context *context);

/* The relation that one to three unquoted parts of a name stand for, in the output's database and schema by default. */
Relation *relation_of_parts(Arena *arena, const Output *output, Strs parts);
/* "a, b, c" */
Str column_names_text(Arena *arena, Columns columns);
Columns columns_without(Arena *arena, Columns columns, Strs names);
/* A name as written in SQL or config, less its quotes. */
Str name_unquoted(Str name);
