#include "engine/server.h"
#include "base/fs.h"
#include "engine/script.h"
#include "engine/sql_scan.h"
#include <math.h>

enum { TIDY_SECONDS = 5, LONGEST_WAIT_SECONDS = 30, EXCERPT_BYTES = 500 };
/* A server that names a time to come back is starting up, which takes a warehouse minutes. */
enum { INVITED_RETRIES = 60 };
static const double first_wait_seconds = 0.1;

Server *server_new(const Protocol *protocol, const Dict *settings) {
    Arena *arena = arena_new();
    Server *server = NEW(arena, Server);
    *server = (Server){.base = {&protocol->driver}, .protocol = protocol, .arena = arena, .settings = settings};
    pthread_mutex_init(&server->lock, NULL);
    return server;
}

Str server_url(Arena *arena, Str host, bool secure, int64_t port) {
    Str scheme = secure ? S("https") : S("http");
    if (str_contains(host, S("://")))
        str_cut(host, S("://"), &scheme, &host);
    host = str_take(host, str_find(host, S("/")));
    size_t colon = str_find(host, S(":"));
    if (colon != str_find_last(host, S(":")) && !str_starts_with(host, S("[")))
        host = str_format(arena, "[%.*s]", STR_ARG(host));
    Str url = str_format(arena, "%.*s://%.*s", STR_ARG(scheme), STR_ARG(host));
    bool has_port = colon != NOT_FOUND && !str_ends_with(host, S("]"));
    return has_port ? url : str_format(arena, "%s:%lld", url.ptr, (long long)port);
}

void server_note_version(Server *server, Str version) {
    pthread_mutex_lock(&server->lock);
    if (!server->base.version.ptr)
        server->base.version = str_copy(server->arena, version);
    pthread_mutex_unlock(&server->lock);
}

void server_close(Database *database) {
    Server *server = (Server *)database;
    pthread_mutex_destroy(&server->lock);
    arena_free(server->arena);
}

bool server_connect(Database *database, Connection **out, Error *err) {
    Server *server = (Server *)database;
    Http *http;
    TRY(http_open(server->endpoint.http, &http, err));
    Arena *arena = arena_new();
    Link *link = arena_zeroed(arena, server->protocol->link_size);
    *link = (Link){.base = {database}, .server = server, .arena = arena, .http = http};
    if (!server->protocol->start(link, err)) {
        link_disconnect(&link->base);
        err->kind = ERROR_DATABASE;
        return false;
    }
    *out = &link->base;
    return true;
}

void link_disconnect(Connection *connection) {
    Link *link = (Link *)connection;
    if (link->server->protocol->finish)
        link->server->protocol->finish(link);
    http_close(link->http);
    arena_free(link->arena);
}

void link_cancel(Connection *connection) { http_cancel(((Link *)connection)->http); }

static bool run_statement(Link *link, Str sql, RowSink sink, Error *err) {
    const Protocol *protocol = link->server->protocol;
    *sink.reply = (Reply){.rows_affected = -1, .status = S("OK")};
    Statement statement = {sql, sql_only_reads(sql, protocol->syntax), sink, arena_new()};
    bool ok = protocol->run(link, &statement, err);
    arena_free(statement.scratch);
    if (!ok)
        err->kind = ERROR_DATABASE;
    return ok;
}

/* Only the last statement's rows are kept. */
static bool run_script(Connection *connection, Str script, RowSink sink, Error *err) {
    Link *link = (Link *)connection;
    http_resume(link->http);
    if (link->server->protocol->takes_scripts)
        return run_statement(link, script, sink, err);
    *sink.reply = (Reply){.rows_affected = -1, .status = S("OK")};
    Strs statements = sql_split(sink.arena, script, link->server->protocol->syntax);
    for (size_t i = 0; i < statements.len; i++) {
        RowSink unwanted = {sink.arena, sink.reply};
        TRY(run_statement(link, statements.items[i], i + 1 == statements.len ? sink : unwanted, err));
    }
    return true;
}

bool link_execute(Connection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    return script_execute(run_script, connection, request, arena, out, err);
}

bool link_unload(Connection *connection, Str sql, Str path, Error *err) {
    return script_unload(run_script, connection, sql, path, err);
}

bool link_load(Connection *connection, const Load *load, int64_t *row_count, Error *err) {
    Link *link = (Link *)connection;
    Arena *scratch = arena_new();
    http_resume(link->http);
    bool ok = link->server->protocol->load(link, scratch, load, row_count, err);
    arena_free(scratch);
    if (!ok)
        err->kind = ERROR_DATABASE;
    return ok;
}

bool link_ask(Link *link, Arena *arena, Str sql, Str *out, Error *err) {
    Reply reply;
    TRY(run_statement(link, sql, (RowSink){arena, &reply, SIZE_MAX}, err));
    if (!reply.row_count || !reply.fields.len)
        return link_garbled(link, err);
    *out = value_text(arena, reply.cells[0]);
    return true;
}

bool link_ask_version(Link *link, Error *err) {
    Str version;
    TRY(link_ask(link, link->arena, S("select version()"), &version, err));
    server_note_version(link->server, version);
    return true;
}

static bool wait_to_retry(Link *link, int64_t attempt, double asked_seconds, Error *err) {
    const Endpoint *endpoint = &link->server->endpoint;
    if (link->tidying || (attempt >= endpoint->retries && (asked_seconds <= 0 || attempt >= INVITED_RETRIES)))
        return false;
    double seconds = fmin(fmax(asked_seconds, first_wait_seconds * exp2((double)attempt)), LONGEST_WAIT_SECONDS);
    return http_wait(link->http, fmax(seconds, endpoint->retry_seconds), err);
}

bool link_wait_to_retry(Link *link, int64_t attempt, Error *err) { return wait_to_retry(link, attempt, 0, err); }

static bool is_worth_retrying(const HttpRequest *request, const HttpReply *reply) {
    if (reply->outcome != HTTP_ANSWERED)
        return reply->outcome == HTTP_NEVER_SENT;
    /* A gateway may say 503 after passing a request on; with Retry-After it is a plain refusal. */
    if (reply->status == HTTP_TOO_MANY || (reply->status == HTTP_UNAVAILABLE && http_header(reply, "Retry-After").ptr))
        return true;
    return request->repeatable && reply->status >= HTTP_BAD_GATEWAY && reply->status <= HTTP_GATEWAY_LATE;
}

bool link_send(Link *link, Arena *arena, HttpRequest request, HttpReply *out, Error *err) {
    const Endpoint *endpoint = &link->server->endpoint;
    request.user = endpoint->user;
    request.password = endpoint->password;
    request.bearer = str_or(request.bearer, endpoint->bearer);
    EACH (header, endpoint->headers)
        VEC_PUSH(arena, &request.headers, *header);
    for (int64_t attempt = 0;; attempt++) {
        bool ok = http_send(link->http, arena, &request, out, err);
        int64_t asked_seconds;
        if (!str_to_int(http_header(out, "Retry-After"), &asked_seconds))
            asked_seconds = 0;
        if (!is_worth_retrying(&request, out) || !wait_to_retry(link, attempt, (double)asked_seconds, err))
            return ok;
    }
}

void link_tidy(Link *link, bool (*tidy)(Link *link, Arena *scratch, void *data, Error *err), void *data) {
    Arena *scratch = arena_new();
    Error ignored;
    bool was_cancelled = http_is_cancelled(link->http);
    double silence = http_set_silence(link->http, TIDY_SECONDS);
    if (was_cancelled)
        http_resume(link->http);
    link->tidying = true;
    tidy(link, scratch, data, &ignored);
    link->tidying = false;
    if (was_cancelled)
        http_cancel(link->http);
    http_set_silence(link->http, silence);
    arena_free(scratch);
}

bool link_refused(const Link *link, const HttpReply *reply, Error *err) {
    const char *name = link->server->protocol->name;
    Str words = str_take(str_trim(reply->body), EXCERPT_BYTES);
    words = str_take(words, utf8_first_invalid(words));
    const char *colon = words.len ? ": " : "";
    if (reply->status == HTTP_UNAUTHORIZED || reply->status == HTTP_FORBIDDEN)
        return fail(err, "%s refused the sign-in; check the user, password or token in the profile (HTTP %d%s%.*s)",
                    name, reply->status, colon, STR_ARG(words));
    return fail(err, "%s at %.*s answered with HTTP %d%s%.*s", name, STR_ARG(link->server->endpoint.url), reply->status,
                colon, STR_ARG(words));
}

bool link_garbled(const Link *link, Error *err) {
    return fail(err, "the reply from %.*s is not what %s sends; check the host and port in the profile",
                STR_ARG(link->server->endpoint.url), link->server->protocol->name);
}

bool statement_in_doubt(const Statement *statement, Error *err) {
    return !statement->only_reads &&
           fail(err, "%s\nThe statement may or may not have taken effect, so it was not sent again.", err->message);
}
