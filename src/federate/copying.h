/* Moving rows between a Parquet file and a DuckDB output, in memory that does not grow with their number. */
#pragma once
#include "materialize/build.h"

/* Writes the rows of a query on `from` to `path`, in the context's session. */
MUST_USE bool copy_out_of_duckdb(Context *context, const Relation *from, Str sql, Str path);
/* Says that the statements of the build that name the file only copy it into a new table. */
MUST_USE bool expect_copy_into_duckdb(Build *build, Str path);
