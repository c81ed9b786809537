#include "engine/bigquery/bigquery.h"
#include "engine/bigquery/jobs.h"
#include "engine/bigquery/metadata.h"
#include "engine/bigquery/rest.h"

#define GOOGLE_ENDPOINT "https://bigquery.googleapis.com"
/* No request waits on the server for more than ten seconds. Eight retries wait about 25 seconds in all. */
enum { SILENCE_SECONDS = 120, REQUEST_RETRIES = 8 };

static bool run(Link *link, Statement *statement, Error *err) {
    return metadata_is_asked_by(statement->sql) ? metadata_run(link, statement, err) : job_query(link, statement, err);
}

/* Variables, temporary functions and transactions last only for one job, so a script is not taken apart. */
static bool execute(Connection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    Link *link = (Link *)connection;
    size_t wanted = request.row_limit ? request.row_limit : SIZE_MAX;
    *out = (Reply){.rows_affected = -1, .status = S("OK")};
    Statement script = {request.sql, .sink = {arena, out, request.fetch ? wanted : 0}, .scratch = arena_new()};
    http_resume(link->http);
    bool ok = run(link, &script, err);
    arena_free(script.scratch);
    if (!ok)
        err->kind = ERROR_DATABASE;
    return ok;
}

static bool load_file(Connection *connection, const Load *load, int64_t *row_count, Error *err) {
    Link *link = (Link *)connection;
    Arena *scratch = arena_new();
    http_resume(link->http);
    bool ok = job_load(link, scratch, load, row_count, err);
    arena_free(scratch);
    if (!ok)
        err->kind = ERROR_DATABASE;
    return ok;
}

static bool start(Link *link, Error *err) {
    Str token;
    server_note_version(link->server, S("2"));
    return sign_in_token(((BigQuery *)link->server)->sign_in, link->http, NO_STR, &token, err);
}

static Str endpoint_url(Arena *arena, const Dict *settings) {
    Str url = str_or(dict_get_str(settings, "api_endpoint"), S(GOOGLE_ENDPOINT));
    url = str_take(url, url.len - str_ends_with(url, S("/")));
    return str_contains(url, S("://")) ? url : str_concat(arena, S("https://"), url);
}

static bool open_server(const Dict *settings, Database **out, Error *err) {
    Arena *arena = arena_new();
    BigQuery *self = NEW(arena, BigQuery);
    Server *server = &self->server;
    *server = (Server){{&bigquery_protocol.driver}, &bigquery_protocol, arena, settings};
    server->endpoint = (Endpoint){.url = endpoint_url(arena, settings),
                                  .http = {.silence_seconds = SILENCE_SECONDS},
                                  .retries = dict_get_int(settings, "request_retries", REQUEST_RETRIES)};
    pthread_mutex_init(&server->lock, NULL);
    if (!sign_in_new(arena, settings, &self->sign_in, err)) {
        server_close(&server->base);
        return false;
    }
    *out = &server->base;
    return true;
}

const Protocol bigquery_protocol = {
    .driver = {.open = open_server,
               .connect = server_connect,
               .execute = execute,
               .load = load_file,
               .unload = link_unload,
               .cancel = link_cancel,
               .disconnect = link_disconnect,
               .close = server_close,
               .library = &http_library},
    .name = "BigQuery",
    .link_size = sizeof(Link),
    .syntax = &bigquery_syntax,
    .start = start,
    .run = run,
};
