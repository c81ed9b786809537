/* Naming a table and its columns as an engine's bulk loader needs them. */
#pragma once
#include "materialize/build.h"

/* The name that the engine stores for one that was written bare or quoted. */
Str stored_name(const Build *build, Str name, bool is_quoted);
/* Loads a file of plain CSV into `table`, and says so in the script. `*row_count` is -1 if the engine does not tell. */
MUST_USE bool build_load(Build *build, const Relation *table, Fields fields, Str path, int64_t *row_count);
