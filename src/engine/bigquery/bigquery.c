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

static bool start(Link *link, Error *err) {
    Str token;
    server_note_version(link->server, S("2"));
    return sign_in_token(link->server->shared, link->http, NO_STR, &token, err);
}

static Str endpoint_url(Arena *arena, const Dict *settings) {
    Str url = str_or(dict_get_str(settings, "api_endpoint"), S(GOOGLE_ENDPOINT));
    url = str_take(url, url.len - str_ends_with(url, S("/")));
    return str_contains(url, S("://")) ? url : str_concat(arena, S("https://"), url);
}

static bool open_server(const Dict *settings, Database **out, Error *err) {
    Server *server = server_new(&bigquery_protocol, settings);
    server->endpoint = (Endpoint){.url = endpoint_url(server->arena, settings),
                                  .http = {.silence_seconds = SILENCE_SECONDS},
                                  .retries = dict_get_int(settings, "request_retries", REQUEST_RETRIES)};
    SignIn *sign_in;
    if (!sign_in_new(server->arena, settings, &sign_in, err)) {
        server_close(&server->base);
        return false;
    }
    server->shared = sign_in;
    *out = &server->base;
    return true;
}

const Protocol bigquery_protocol = {
    .driver = {.open = open_server, SERVER_DRIVER},
    .name = "BigQuery",
    .link_size = sizeof(Link),
    .syntax = &bigquery_syntax,
    .takes_scripts = true, /* variables, temporary functions and transactions last only for one job */
    .start = start,
    .run = run,
    .load = job_load,
};
