/* What a query's text shows of where its columns and rows come from. Names are followed without regard to scope, so
 * an answer may hold too much. Holds no state. */
#pragma once
#include "adapter/column.h"
#include "base/map.h"
#include "engine/sql_scan.h"

typedef VEC(SqlToken) SqlTokens;
typedef VEC(Strs) TableNames;
/* How much of a value comes from the names being followed: some of it, or all, so that it reads no other column. */
typedef enum Share { SHARE_PARTLY, SHARE_WHOLLY } Share;

/* Ends with the SQL_END token. */
SqlTokens lineage_tokens(Arena *arena, const Dialect *dialect, Str sql);
/* The text from one token to another, both included. */
Str lineage_text_between(const SqlToken *first, const SqlToken *last);
/* Adds to `names`, in lower case, each name that a select list computes from a marked token or from one of `names`. */
void lineage_follow(Map *names, SqlTokens tokens, const bool *is_marked, Share share);
/* The names of those among `columns` that are in `names`. */
Strs lineage_columns_in(Arena *arena, const Map *names, Columns columns);

/* The names of those among `columns` that are computed from an aggregate function. */
Strs lineage_aggregates(Arena *arena, const Dialect *dialect, Str sql, Columns columns);
/* The unquoted parts of each name in a FROM clause. One with a single part may also be a CTE. */
TableNames lineage_tables(Arena *arena, const Dialect *dialect, Str sql);
/* The entries of FROM clauses that read files, as written: 'rates.csv', read_parquet('rates.parquet'). */
Strs lineage_files(Arena *arena, const Dialect *dialect, Str sql);
