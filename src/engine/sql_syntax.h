/* Where engines' comments, strings and names depart from standard SQL, and text written so that each reads it back. */
#pragma once
#include "base/buf.h"

/* NULL stands for the standard, which DuckDB and Postgres follow. */
typedef struct SqlSyntax {
    char escaping_quotes[4]; /* those between which a backslash escapes */
    bool triple_quotes;
    bool flat_comments;  /* block comments do not nest */
    bool slash_comments; /* two slashes start one */
    bool hash_comments;
    bool variables; /* "${name}" is filled in, even inside a string */
} SqlSyntax;

extern const SqlSyntax bigquery_syntax, clickhouse_syntax, redshift_syntax, snowflake_syntax, spark_syntax,
    trino_syntax;

static inline bool sql_escapes_in(const SqlSyntax *syntax, char quote) {
    return syntax && strchr(syntax->escaping_quotes, quote);
}

/* A string or a name, by its `quote`, that holds exactly `text`. */
void buf_sql_quoted(Buf *out, const SqlSyntax *syntax, Str text, char quote);
