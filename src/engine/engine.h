/* Transports: how SQL and rows reach each engine. Knows nothing of models. A Database may be shared by threads; a
 * Connection belongs to one, except for `cancel`. */
#pragma once
#include "engine/library.h"
#include "value/value.h"

typedef struct Field {
    Str name;
    Str type; /* as the engine's DDL spells it, with length, precision and nested fields */
} Field;
typedef VEC(Field) Fields;

/* What a statement gave back. */
typedef struct Reply {
    Fields fields;
    /* Row by row, `fields.len` to a row: none, bool, integer, float, decimal, text, date, time, datetime, timedelta,
     * and list or dict for nested values. */
    Value *cells;
    size_t row_count;
    int64_t rows_affected; /* -1 when the engine does not say */
    Str status;            /* as dbt's adapter words it: "OK", "INSERT 0 3" */
    Str query_id;
    int64_t bytes_processed, bytes_billed, slot_ms;
} Reply;

typedef struct Request {
    Str sql;          /* may hold several statements; the reply is the last one's */
    bool fetch;       /* without it the rows are not read, but `fields` is still filled where that is free */
    size_t row_limit; /* 0 for all */
} Request;

/* Rows in bulk travel as a file of plain CSV: UTF-8, commas, "\n", double quotes, no header. A bare empty cell is
 * NULL and "" is empty text. Dates and times are ISO, booleans true and false. */
typedef struct Load {
    Str table;                  /* exists already; rendered and quoted */
    Str database, schema, name; /* the same table in parts, unquoted */
    Fields fields;              /* the file's columns in order, names unquoted */
    Str path;
} Load;

typedef struct Driver Driver;
/* Each is the first member of the driver's own struct. */
typedef struct Database {
    const Driver *driver;
    Str version; /* the server's, known once a connection has been made */
} Database;
/* A statement that names `file` only copies rows to or from it, so an embedded engine need not cache them. */
typedef struct Copy {
    Str file;
    int64_t thread_bytes; /* the most that one thread holds at once; 0 if that is not known */
} Copy;
typedef struct Connection {
    Database *database;
    Copy copy; /* optional */
} Connection;

/* An engine's refusal is an ERROR_DATABASE in the engine's words. No write is ever sent twice. */
struct Driver {
    /* `settings` is the profile output, rendered; it outlives the database. */
    bool (*open)(const Dict *settings, Database **out, Error *err);
    bool (*connect)(Database *database, Connection **out, Error *err);
    bool (*execute)(Connection *connection, Request request, Arena *arena, Reply *out, Error *err);
    bool (*load)(Connection *connection, const Load *load, int64_t *row_count, Error *err);
    /* Writes a query's rows to `path` in the form that `load` reads, in bounded memory. */
    bool (*unload)(Connection *connection, Str sql, Str path, Error *err);
    void (*cancel)(Connection *connection); /* from another thread */
    /* Optional: makes the connection as good as new for the next node; false when it must be replaced. Without it,
     * one is reused unless it has failed or run SET, USE or the like. */
    bool (*reset)(Connection *connection);
    void (*disconnect)(Connection *connection);
    void (*close)(Database *database);

    Library *library; /* optional: the client library that `open` loads */
    /* Optional: installs whatever else these settings need, and says what it did. The library is loaded. */
    bool (*sync)(const Dict *settings, Error *err);
};
