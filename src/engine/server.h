/* What drivers share when their engine is a server that libcurl reaches. Such a driver is a Protocol, and most of its
 * Driver comes from here. */
#pragma once
#include "engine/http.h"
#include "engine/row_sink.h"
#include "engine/sql_syntax.h"
#include <pthread.h>

/* Where a server is and how to sign in. */
typedef struct Endpoint {
    Str url;
    HttpOptions http;
    Str user, password, bearer;
    HttpHeaders headers;  /* for every request */
    int64_t retries;      /* of a request that certainly did nothing */
    double retry_seconds; /* the wait between them; 0 for a short one that grows */
} Endpoint;

typedef struct Protocol Protocol;

typedef struct Server {
    Database base;
    const Protocol *protocol;
    Arena *arena;
    const Dict *settings;
    Endpoint endpoint;
    void *shared;         /* optional: the protocol's own, for all its connections */
    pthread_mutex_t lock; /* over `arena` and the version */
} Server;

/* A connection: the first member of the protocol's own struct. */
typedef struct Link {
    Connection base;
    Server *server;
    Arena *arena;
    Http *http;
    bool tidying;
} Link;

/* One statement on its way. */
typedef struct Statement {
    Str sql; /* without its semicolon */
    bool only_reads;
    RowSink sink;
    Arena *scratch; /* freed when it ends */
} Statement;

struct Protocol {
    Driver driver;    /* its own `open`, then SERVER_DRIVER */
    const char *name; /* for messages */
    size_t link_size;
    const SqlSyntax *syntax;
    bool takes_scripts; /* `run` is given a script whole, not each of its statements */
    /* Signs in, and calls server_note_version. */
    bool (*start)(Link *link, Error *err);
    /* When it fails, because of `cancel` or not, it leaves nothing running that it could stop. */
    bool (*run)(Link *link, Statement *statement, Error *err);
    bool (*load)(Link *link, Arena *scratch, const Load *load, int64_t *row_count, Error *err);
    void (*finish)(Link *link); /* optional */
};

#define SERVER_DRIVER                                                                                                  \
    .connect = server_connect, .execute = link_execute, .load = link_load, .unload = link_unload,                      \
    .cancel = link_cancel, .disconnect = link_disconnect, .close = server_close, .library = &http_library

/* The caller fills in the endpoint, using the server's arena. */
Server *server_new(const Protocol *protocol, const Dict *settings);
/* "scheme://host:port". A scheme or port written in `host` wins. */
Str server_url(Arena *arena, Str host, bool secure, int64_t port);
void server_note_version(Server *server, Str version);
MUST_USE bool server_connect(Database *database, Connection **out, Error *err);
void server_close(Database *database);

MUST_USE bool link_execute(Connection *connection, Request request, Arena *arena, Reply *out, Error *err);
MUST_USE bool link_load(Connection *connection, const Load *load, int64_t *row_count, Error *err);
MUST_USE bool link_unload(Connection *connection, Str sql, Str path, Error *err);
void link_cancel(Connection *connection);
void link_disconnect(Connection *connection);
/* Runs a query of the protocol's own, and gives the text of its first cell. */
MUST_USE bool link_ask(Link *link, Arena *arena, Str sql, Str *out, Error *err);
/* Notes what `select version()` gives. */
MUST_USE bool link_ask_version(Link *link, Error *err);

/* http_send with the endpoint's credentials, unless the request has a token of its own. It tries again when nothing was
 * sent or the server said it was too busy, and for a repeatable request when a gateway failed. */
MUST_USE bool link_send(Link *link, Arena *arena, HttpRequest request, HttpReply *out, Error *err);
/* Waits before the try after `attempt`, counted from 0. False, leaving `err` be, when no tries are left. */
MUST_USE bool link_wait_to_retry(Link *link, int64_t attempt, Error *err);
/* Calls `tidy` to stop or release something on the server: even when cancelled, never for long, and its failure is
 * ignored. */
void link_tidy(Link *link, bool (*tidy)(Link *link, Arena *scratch, void *data, Error *err), void *data);

/* These give false. The first explains a status that is not a success. */
MUST_USE bool link_refused(const Link *link, const HttpReply *reply, Error *err);
MUST_USE bool link_garbled(const Link *link, Error *err);
/* Adds to `err` that the statement, if it writes, may have taken effect. */
MUST_USE bool statement_in_doubt(const Statement *statement, Error *err);
