/* What each engine can do and how it spells names. Shared code asks here, never for an engine's name. */
#pragma once
#include "engine/engine.h"
#include "engine/sql_syntax.h"

typedef struct Quoting {
    bool database, schema, identifier;
} Quoting;

typedef enum NameCase { CASE_KEPT, CASE_LOWER, CASE_UPPER } NameCase;

/* How a finished table takes the place of the old one. */
typedef enum Replacement {
    REPLACE_IN_PLACE, /* create_table_as says "create or replace" */
    REPLACE_BY_SWAP,  /* build aside, then the macro drip_swap_tables */
} Replacement;

typedef struct TypeLabel {
    const char *label, *type;
} TypeLabel;

/* Where an engine's Column differs from dbt's plain one. */
typedef struct ColumnStyle {
    const TypeLabel *labels; /* for translate_type; ends with an empty row. By default STRING is TEXT */
    const char *string_type; /* what string_type(size) gives, "%d" being the size; by default character varying(%d) */
    const char *double_name; /* optional: what `dtype` says for DOUBLE */
    bool whole_dtype;        /* `dtype` keeps its length or precision */
    bool unsized_text;       /* text with no length has none in `data_type` either, in place of 256 */
    bool exact_data_type;    /* `data_type` is the type as it stands */
} ColumnStyle;

typedef struct Output Output;

typedef struct Dialect {
    const char *type;   /* the profile's `type`, the macro prefix, and the folder under macros/ */
    const char *parent; /* optional: whose macros it inherits, as Redshift does Postgres's */
    const char *title;  /* starts the names of its Python classes: "DuckDB" for DuckDBRelation */
    const Driver *driver;
    /* Checks the output's settings, applies aliases and defaults, and fills its database, schema and `target`. It may
     * point the output at a variant of this row, as MotherDuck and DuckLake do. */
    bool (*configure)(Arena *arena, Output *output, Error *err);

    /* Optional: what configs and sources may say for these, such as "project" and "dataset". */
    const char *database_word, *schema_word;
    char quote;
    Quoting quoting;     /* dbt's default */
    NameCase bare_names; /* what becomes of an unquoted name */
    bool exact_names;    /* table names that differ in letter case are different tables */
    bool two_part_names; /* there is no database level */
    size_t name_limit;   /* 0 for none */
    const SqlSyntax *syntax;
    bool subqueries_need_alias;
    /* Optional: a literal for an instant, "%s" being its time in UTC as 2026-01-02 03:04:05. By default '%s+00:00'. */
    const char *instant_literal;
    const char *instant_operand; /* optional: a column, "%s", as it must be written to compare with such a literal */
    bool information_per_schema; /* each schema has an INFORMATION_SCHEMA of its own */
    ColumnStyle columns;

    bool transactions;         /* several row changes can commit as one */
    bool transactional_ddl;    /* and so can creating, altering and dropping */
    bool temporary_tables;     /* else rows are staged in a real table */
    bool deletes_rows;         /* DELETE works */
    bool merges;               /* MERGE works */
    const char *merges_from;   /* optional: the first server version that has MERGE */
    bool overloads_functions;  /* several functions can share a name */
    bool embedded;             /* runs in this process, so it can read and write local files */
    bool bills_by_use;         /* so drip runs no check unasked */
    bool connections_go_stale; /* each remembers the files of tables that it has read, so none serves two nodes */
    Replacement replacement;
    const char *default_strategy; /* of an incremental model */
} Dialect;

/* NULL when the type is unknown. */
const Dialect *dialect_find(Str type);
Strs dialect_types(Arena *arena);
/* A quoted name, and a string literal, that hold exactly `text`. */
Str dialect_quote(Arena *arena, const Dialect *dialect, Str text);
Str dialect_literal(Arena *arena, const Dialect *dialect, Str text);
Str dialect_instant(Arena *arena, const Dialect *dialect, int64_t micros);

/* Each row is defined in its own file under engines/. */
#define X(type) extern const Dialect dialect_##type;
#include "adapter/engines/list.h"
#undef X
