#include "engine/trino/trino.h"
#include "engine/insert_rows.h"
#include "engine/trino/session_state.h"

/* The server answers every request within a few seconds, if only with an empty page. */
enum { SILENCE_SECONDS = 120 };

typedef struct TrinoLink {
    Link link;
    Dict *state;
} TrinoLink;

typedef struct Query {
    TrinoLink *owner;
    Statement *statement;
    HttpHeaders headers;
    Buf next_url;     /* empty once the query has ended */
    Str update;       /* "INSERT", "CREATE TABLE"; empty for a query */
    bool was_refused; /* the server said that it failed, so nothing is in doubt */
} Query;

/* Only the path is followed, so that credentials go to no host but the profile's. */
static void note_next_page(Query *query, Str uri) {
    Str scheme, rest;
    query->next_url.len = 0;
    if (!uri.len)
        return;
    buf_add(&query->next_url, query->owner->link.server->endpoint.url);
    if (!str_cut(uri, S("://"), &scheme, &rest))
        rest = uri;
    buf_add(&query->next_url, str_skip(rest, str_find(rest, S("/"))));
}

static bool read_rows(Query *query, Arena *arena, const Dict *page) {
    RowSink *sink = &query->statement->sink;
    const List *columns = dict_get_list(page, "columns"), *rows = dict_get_list(page, "data");
    if (columns && !sink_width(sink))
        EACH (column, *columns) {
            TRY(column->type == TYPE_DICT);
            sink_add_field(sink, dict_get_str(column->dict, "name"), dict_get_str(column->dict, "type"));
        }
    if (!rows)
        return !value_is_set(dict_get(page, "data"));
    EACH (row, *rows)
        TRY(sink_add_json_row(sink, arena, *row));
    return true;
}

static bool read_page(Query *query, Arena *arena, const HttpReply *reply, Error *err) {
    Link *link = &query->owner->link;
    RowSink *sink = &query->statement->sink;
    if (!http_is_success(reply))
        return link_refused(link, reply, err);
    const Dict *page = http_json(arena, reply->body);
    if (!dict_get_str(page, "id").len)
        return link_garbled(link, err);
    session_state_update(query->owner->state, reply);
    note_next_page(query, dict_get_str(page, "nextUri"));
    if (!sink->reply->query_id.ptr)
        sink->reply->query_id = str_copy(sink->arena, dict_get_str(page, "id"));
    const Dict *error = dict_get_dict(page, "error");
    query->was_refused = error != NULL;
    if (error)
        return fail(err, "%.*s (%.*s, query %.*s)", STR_ARG(dict_get_str(error, "message")),
                    STR_ARG(dict_get_str(error, "errorName")), STR_ARG(sink->reply->query_id));
    if (!query->update.len)
        query->update = str_copy(sink->arena, dict_get_str(page, "updateType"));
    sink->reply->rows_affected = dict_get_int(page, "updateCount", sink->reply->rows_affected);
    return read_rows(query, arena, page) || link_garbled(link, err);
}

/* Asking for the same page again is harmless. */
static bool fetch_page(Query *query, Arena *arena, Error *err) {
    Link *link = &query->owner->link;
    HttpRequest request = {.url = buf_str(&query->next_url), .headers = query->headers, .repeatable = true};
    HttpReply reply;
    for (int64_t attempt = 0; !link_send(link, arena, request, &reply, err); attempt++)
        TRY(reply.outcome == HTTP_UNKNOWN && link_wait_to_retry(link, attempt, err));
    return read_page(query, arena, &reply, err);
}

static bool has_all_it_wants(const Query *query) {
    const Statement *statement = query->statement;
    return statement->only_reads && statement->sink.wanted && sink_is_full(&statement->sink);
}

static bool follow_pages(Query *query, Error *err) {
    bool ok = true;
    while (ok && query->next_url.len && !has_all_it_wants(query)) {
        Arena *page = arena_new();
        ok = fetch_page(query, page, err);
        arena_free(page);
    }
    return ok;
}

static bool cancel_query(Link *link, Arena *scratch, void *data, Error *err) {
    Query *query = data;
    HttpRequest request = {"DELETE", buf_str(&query->next_url), query->headers, .repeatable = true};
    HttpReply reply;
    return link_send(link, scratch, request, &reply, err);
}

static Str status_of(const Query *query) {
    const RowSink *sink = &query->statement->sink;
    Str word = str_or(query->update, S("SUCCESS"));
    if (sink->reply->rows_affected < 0)
        return word;
    return str_format(sink->arena, "%.*s (%lld rows)", STR_ARG(word), (long long)sink->reply->rows_affected);
}

static bool run(Link *link, Statement *statement, Error *err) {
    TrinoLink *self = (TrinoLink *)link;
    Arena *scratch = statement->scratch;
    Query query = {self, statement, session_state_headers(scratch, self->state), {scratch}};
    HttpRequest request = {.url = str_concat(scratch, link->server->endpoint.url, S("/v1/statement")),
                           .headers = session_state_headers(scratch, self->state),
                           .body = statement->sql,
                           .repeatable = statement->only_reads};
    http_add_header(scratch, &request.headers, "Content-Type", S("text/plain; charset=UTF-8"));
    HttpReply reply;
    if (!link_send(link, scratch, request, &reply, err))
        return reply.outcome == HTTP_UNKNOWN && statement_in_doubt(statement, err);
    TRY(read_page(&query, scratch, &reply, err));
    bool ok = follow_pages(&query, err);
    if (query.next_url.len)
        link_tidy(link, cancel_query, &query);
    statement->sink.reply->status = status_of(&query);
    return ok || (!query.was_refused && statement_in_doubt(statement, err));
}

static bool load_file(Link *link, Arena *scratch, const Load *load, int64_t *row_count, Error *err) {
    (void)scratch;
    return insert_rows(&link->base, load, (InsertStyle){.quote = '"', .casts = true}, row_count, err);
}

static bool start(Link *link, Error *err) {
    ((TrinoLink *)link)->state = session_state_new(link->arena, link->server->settings);
    return link_ask_version(link, err);
}

static bool open_server(const Dict *settings, Database **out, Error *err) {
    (void)err;
    Server *server = server_new(&trino_protocol, settings);
    Str method = dict_get_str(settings, "method");
    Value cert = dict_get(settings, "cert");
    server->endpoint = (Endpoint){
        .url = server_url(server->arena, dict_get_str(settings, "host"),
                          str_is(dict_get_str(settings, "http_scheme"), "https"), dict_get_int(settings, "port", 0)),
        .http = {.skip_verification = cert.type == TYPE_BOOL && !cert.boolean,
                 .ca_file = dict_get_str(settings, "cert"),
                 .client_cert = dict_get_str(settings, "client_certificate"),
                 .client_key = dict_get_str(settings, "client_private_key"),
                 .silence_seconds = (double)dict_get_int(settings, "request_timeout", SILENCE_SECONDS)},
        .user = str_is(method, "ldap") ? dict_get_str(settings, "user") : NO_STR,
        .password = dict_get_str(settings, "password"),
        .bearer = str_is(method, "jwt") ? dict_get_str(settings, "jwt_token") : NO_STR,
        .retries = dict_get_int(settings, "retries", 0),
    };
    *out = &server->base;
    return true;
}

const Protocol trino_protocol = {
    .driver = {.open = open_server, SERVER_DRIVER},
    .name = "Trino",
    .link_size = sizeof(TrinoLink),
    .syntax = &trino_syntax,
    .start = start,
    .run = run,
    .load = load_file,
};
