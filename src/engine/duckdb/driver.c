#include "engine/csv_layout.h"
#include "engine/duckdb/cache_limit.h"
#include "engine/duckdb/instance.h"
#include "engine/duckdb/profile.h"
#include "engine/duckdb/reply.h"
#include "engine/sql_scan.h"
#include <stdatomic.h>

typedef struct DuckDatabase {
    Database base;
    Arena *arena;
    const Dict *settings;
    DuckInstance *instance;
} DuckDatabase;

typedef struct DuckConnection {
    Connection base;
    Arena *arena;
    DuckLink *link;
    atomic_bool cancelled; /* DuckDB forgets an interrupt when the script's next statement starts */
} DuckConnection;

static bool open_database(const Dict *settings, Database **out, Error *err) {
    DuckInstance *instance;
    TRY(duck_open(settings, &instance, err));
    Arena *arena = arena_new();
    DuckDatabase *database = NEW(arena, DuckDatabase);
    *database =
        (DuckDatabase){{&duckdb_driver, str_skip(str_of(duck.library_version()), 1)}, arena, settings, instance};
    *out = &database->base;
    return true;
}

static void close_database(Database *base) {
    DuckDatabase *database = (DuckDatabase *)base;
    duck.close(&database->instance);
    arena_free(database->arena);
}

static bool connect_to(Database *base, Connection **out, Error *err) {
    DuckDatabase *database = (DuckDatabase *)base;
    DuckLink *link;
    TRY(duck_connect(database->instance, database->settings, &link, err));
    Arena *arena = arena_new();
    DuckConnection *connection = NEW(arena, DuckConnection);
    *connection = (DuckConnection){{base}, arena, link};
    *out = &connection->base;
    return true;
}

/* A new connection costs less than clearing an old one's temporary tables and settings. */
static bool reset(Connection *base) {
    (void)base;
    return false;
}

static void disconnect(Connection *base) {
    DuckConnection *connection = (DuckConnection *)base;
    duck.disconnect(&connection->link);
    arena_free(connection->arena);
}

static void cancel(Connection *base) {
    DuckConnection *connection = (DuckConnection *)base;
    connection->cancelled = true;
    duck.interrupt(connection->link);
}

static bool execute_one(DuckConnection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    if (connection->cancelled)
        return fail_as(err, ERROR_DATABASE, "the statement was cancelled");
    return duck_execute(connection->link, request, arena, out, err);
}

static bool execute_on_file(DuckConnection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    const DuckDatabase *database = (DuckDatabase *)connection->base.database;
    Copy copy = connection->base.copy;
    bool copies = copy.thread_bytes && str_contains(request.sql, duck_literal(arena, value_str(copy.file)));
    CacheLimit limit = cache_limit_enter(arena, database->instance, copies ? copy.thread_bytes : 0);
    bool ok = execute_one(connection, request, arena, out, err);
    cache_limit_leave(&limit);
    return ok;
}

/* Given a whole script, DuckDB would answer with its first query's rows, not the last statement's. */
static bool execute(Connection *base, Request request, Arena *arena, Reply *out, Error *err) {
    DuckConnection *connection = (DuckConnection *)base;
    Str path = dict_get_str(((DuckDatabase *)base->database)->settings, "path");
    bool is_file = !str_starts_with(path, S(DUCKDB_IN_MEMORY)) && !duckdb_is_motherduck(path);
    Strs statements = sql_split(arena, request.sql, NULL);
    connection->cancelled = false;
    for (size_t i = 0; i < statements.len; i++) {
        Request one = {statements.items[i], request.fetch && i + 1 == statements.len, request.row_limit};
        TRY((is_file ? execute_on_file : execute_one)(connection, one, arena, out, err));
    }
    return true;
}

static bool load(Connection *base, const Load *rows, int64_t *row_count, Error *err) {
    Arena *arena = ((DuckConnection *)base)->arena;
    CsvLayout layout;
    TRY(csv_layout_of(arena, rows->path, &layout, err));
    Buf sql = {arena};
    buf_format(&sql, "copy %.*s (", STR_ARG(rows->table));
    EACH (field, rows->fields) {
        buf_cstr(&sql, field == rows->fields.items ? "" : ", ");
        buf_quoted(&sql, field->name, '"');
    }
    buf_format(&sql, ") from %s (format csv, %s)", duck_literal(arena, value_str(rows->path)).ptr,
               str_replace(arena, csv_duckdb_options(arena, &layout), S(" = "), S(" ")).ptr);
    Reply reply = {0};
    TRY(execute(base, (Request){buf_str(&sql)}, arena, &reply, err));
    *row_count = reply.rows_affected;
    return true;
}

static bool unload(Connection *base, Str sql, Str path, Error *err) {
    Arena *arena = ((DuckConnection *)base)->arena;
    sql_next_statement(&(SqlScanner){sql}, &sql);
    Str copy =
        str_format(arena, "copy (\n%.*s\n) to %s (format csv, header false, compression 'none', use_tmp_file false)",
                   STR_ARG(sql), duck_literal(arena, value_str(path)).ptr);
    Reply reply;
    return execute(base, (Request){copy}, arena, &reply, err);
}

const Driver duckdb_driver = {
    .open = open_database,
    .connect = connect_to,
    .execute = execute,
    .load = load,
    .unload = unload,
    .cancel = cancel,
    .reset = reset,
    .disconnect = disconnect,
    .close = close_database,
    .library = &duckdb_library,
    .sync = duck_sync,
};
