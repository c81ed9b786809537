#include "engine/duckdb/cache_limit.h"
#include "base/log.h"
#include "engine/duckdb/reply.h"
#include <pthread.h>
#include <stdlib.h>

enum { SPARE_BYTES = 64 << 20 };

/* Shared by ordinary statements. A copy that is waiting holds none of them up. */
static pthread_rwlock_t running = PTHREAD_RWLOCK_INITIALIZER;

static bool ask(DuckLink *link, Arena *arena, Str sql, Reply *out) {
    Error err;
    if (duck_execute(link, (Request){sql, .fetch = true}, arena, out, &err))
        return true;
    log_say(LOG_DEBUG, "Note", "DuckDB's memory limit was not changed: %s", err.message);
    return false;
}

/* DuckDB shows its limit cut to one decimal, as "18.7 GiB". The middle of that tenth shows the same again. */
static double bytes_shown_as(const char *text) {
    static const char units[] = "KMGTP";
    char *unit;
    double bytes = strtod(text, &unit) + 0.05;
    for (const char *each = units, *last = strchr(units, unit[1]); last && each <= last; each++)
        bytes *= 1024;
    return bytes;
}

static Str limit_sql(Arena *arena, double bytes) { return str_format(arena, "set memory_limit = '%.0f bytes'", bytes); }

static void lower_limit(CacheLimit *limit, Arena *arena, int64_t thread_bytes) {
    Reply now, ignored;
    if (!ask(limit->link, arena,
             S("select current_setting('memory_limit'), current_setting('threads'), sum(memory_usage_bytes)::bigint "
               "from duckdb_memory() where tag not in ('BASE_TABLE', 'EXTERNAL_FILE_CACHE')"),
             &now))
        return;
    double usual = bytes_shown_as(str_cstr(arena, now.cells[0].str));
    double needed = (double)now.cells[1].integer * (double)thread_bytes + (double)now.cells[2].integer + SPARE_BYTES;
    if (needed < usual && ask(limit->link, arena, limit_sql(arena, needed), &ignored))
        limit->restore_sql = limit_sql(arena, usual < (double)(INT64_MAX / 2) ? usual : (double)(INT64_MAX / 2));
}

CacheLimit cache_limit_enter(Arena *arena, DuckInstance *instance, int64_t thread_bytes) {
    CacheLimit limit = {arena};
    (thread_bytes ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&running);
    if (thread_bytes && duck.connect(instance, &limit.link) == DUCK_SUCCESS)
        lower_limit(&limit, arena, thread_bytes);
    return limit;
}

void cache_limit_leave(CacheLimit *limit) {
    Reply ignored;
    if (limit->restore_sql.len)
        ask(limit->link, limit->arena, limit->restore_sql, &ignored);
    if (limit->link)
        duck.disconnect(&limit->link);
    pthread_rwlock_unlock(&running);
}
