/* Embedded DuckDB, through libduckdb's C API. */
#pragma once
#include "engine/engine.h"
#include "engine/library.h"

extern const Driver duckdb_driver;
extern Library duckdb_library;

#define DUCKDB_IN_MEMORY ":memory:"
/* A setting that the dialect adds: the databases whose rows are staged in real tables, in the schema dbt_temp. */
#define DUCKDB_STAGING_DATABASES "staging_databases"

bool duckdb_is_motherduck(Str path);
bool duckdb_is_ducklake(Str path);
/* The name under which DuckDB attaches this path. */
Str duckdb_database_name(Arena *arena, Str path);
/* A decimal that DuckDB holds as the two halves of a 128-bit integer. */
Str duckdb_decimal_text(Arena *arena, int64_t upper, uint64_t lower, int scale);
