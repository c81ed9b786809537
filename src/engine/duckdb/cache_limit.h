/* DuckDB keeps every page that it reads or writes until it reaches its memory limit, so copying a table takes as much
 * memory as the table takes disk. Here the limit is lowered while such a copy runs. It holds for the whole database, so
 * a copy waits until no other statement is running on a file, and those that come later wait for it. */
#pragma once
#include "engine/duckdb/api.h"

typedef struct CacheLimit {
    Arena *arena;
    DuckLink *link; /* of its own, so that a refusal harms no transaction */
    Str restore_sql;
} CacheLimit;

/* Round each statement on a file. `thread_bytes` is what one thread of a copy needs, and 0 for any other statement.
 * The limit is left alone if it is lower already, or cannot be changed. */
CacheLimit cache_limit_enter(Arena *arena, DuckInstance *instance, int64_t thread_bytes);
void cache_limit_leave(CacheLimit *limit);
