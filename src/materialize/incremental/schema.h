/* Making a stored table's columns fit the incoming rows, without losing or changing a value. */
#pragma once
#include "materialize/incremental/retype.h"

typedef enum SchemaPolicy {
    SCHEMA_SAFE, /* on_schema_change unset: add new columns, stop on a lost one */
    SCHEMA_IGNORE,
    SCHEMA_FAIL,
    SCHEMA_APPEND,
    SCHEMA_SYNC,
} SchemaPolicy;

/* Fails on a value that is none of dbt's four. */
MUST_USE bool schema_policy_named(Build *build, Value name, SchemaPolicy *out);

typedef struct SchemaChange {
    Columns added, lost, dropped;
    VEC(Retype) retyped;
    Columns written;   /* the columns to fill, as they will be stored, in the table's order */
    Columns only_null; /* those of them that get nothing but NULLs, of a type that may have no cast */
    bool needs_conforming;
} SchemaChange;

/* Works out what must change for `rows`, whose columns are `incoming`, or says why the model must stop. */
MUST_USE bool schema_compare(Build *build, SchemaPolicy policy, Value rows, Columns incoming, SchemaChange *out);
MUST_USE bool schema_refuse_lost_columns(Build *build, const SchemaChange *change);
/* Alters `build->target`, and names each change in the output. */
MUST_USE bool schema_alter(Build *build, const SchemaChange *change);
/* A query of `rows` in which each column that will be written has the table's name and type for it. */
MUST_USE bool schema_conformed_sql(Build *build, const SchemaChange *change, Value rows, Columns incoming, Str *out);
