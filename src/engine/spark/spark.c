#include "engine/spark/spark.h"
#include "base/clock.h"
#include "engine/insert_rows.h"
#include "engine/spark/channel.h"
#include "engine/spark/result_set.h"
#include <math.h>

/* Field numbers and codes, from TCLIService.thrift. Those from 0x500 up are Databricks', and Spark skips them. */
enum { HANDLE = 1, HANDLE_ID = 1, ID_PUBLIC = 1, ID_SECRET = 2, OPERATION_TYPE = 2, OPERATION_HAS_ROWS = 3 };
enum { STATUS = 1, STATUS_CODE = 1, STATUS_MESSAGE = 5, STATUS_DISPLAY_MESSAGE = 6, FIRST_FAILING_CODE = 3 };
enum { OPEN_PROTOCOL = 1, OPEN_USER = 2, OPEN_SETTINGS = 4, OPEN_NAMESPACE = 0x504, OPEN_MANY_CATALOGS = 0x505 };
enum { PROTOCOL_V10 = 9, NAMESPACE_CATALOG = 1, OPENED_SESSION = 3 };
enum { INFO_TYPE = 2, INFO_VERSION = 18, INFO_VALUE = 2, INFO_TEXT = 1 };
enum { EXECUTE_SQL = 2, EXECUTE_ASYNC = 4, EXECUTED_OPERATION = 2 };
enum { POLLED_STATE = 2, POLLED_MESSAGE = 5, POLLED_DISPLAY_MESSAGE = 0x501 };
enum { STATE_NEW = 0, STATE_RUNNING = 1, STATE_FINISHED = 2, STATE_CANCELLED = 3, STATE_PENDING = 7 };
enum {
    METADATA_SCHEMA = 2,
    FETCH_DIRECTION = 2,
    FETCH_NEXT = 0,
    FETCH_ROW_LIMIT = 3,
    FETCHED_HAS_MORE = 2,
    FETCHED_PAGE = 3
};

enum { PAGE_SIZE = 10000, SILENCE_SECONDS = 600 };

typedef struct SparkLink {
    Link link;
    Channel channel;
    Str session; /* its identifier, encoded; empty when there is none */
} SparkLink;

typedef struct Operation {
    SparkLink *owner;
    Statement *statement;
    Str handle; /* its fields, encoded */
    bool has_rows;
    bool has_ended; /* the server has said how it went */
} Operation;

/* Spark follows its reason with a Java stack trace. */
static bool refused(Str message, Error *err) {
    Str wrapper = S("Error running query: ");
    size_t wrapped = str_find(message, wrapper);
    message = str_skip(message, wrapped == NOT_FOUND ? 0 : wrapped + wrapper.len);
    message = str_trim(str_take(message, str_find(message, S("\n\tat "))));
    return fail(err, "%.*s", STR_ARG(str_or(message, S("the server ended the statement, giving no reason"))));
}

static bool exchange(SparkLink *self, ThriftCall *call, Thrift *out, Error *err) {
    if (!channel_call(&self->channel, call, out, err)) {
        if (self->channel.framing != FRAMING_HTTP)
            self->session = NO_STR;
        return false;
    }
    const Thrift *status = thrift_field(out, STATUS);
    if (thrift_field(status, STATUS_CODE)->integer < FIRST_FAILING_CODE)
        return true;
    self->channel.sent = false;
    return refused(
        str_or(thrift_field(status, STATUS_DISPLAY_MESSAGE)->text, thrift_field(status, STATUS_MESSAGE)->text), err);
}

static Buf encode_identifier(Arena *arena, const Thrift *handle) {
    const Thrift *identifier = thrift_field(handle, HANDLE_ID);
    Buf out = {arena};
    thrift_begin_struct(&out, HANDLE_ID);
    thrift_put_text_field(&out, ID_PUBLIC, thrift_field(identifier, ID_PUBLIC)->text);
    thrift_put_text_field(&out, ID_SECRET, thrift_field(identifier, ID_SECRET)->text);
    thrift_end_struct(&out);
    return out;
}

/* Every call but OpenSession starts with the handle of a session or an operation. */
static ThriftCall begin_on(Arena *arena, Str handle, const char *method, bool repeatable) {
    ThriftCall call = channel_begin(arena, method, repeatable);
    thrift_begin_struct(&call.message, HANDLE);
    buf_add(&call.message, handle);
    thrift_end_struct(&call.message);
    return call;
}

static bool ask(SparkLink *self, Arena *arena, Str handle, const char *method, Thrift *out, Error *err) {
    ThriftCall call = begin_on(arena, handle, method, true);
    return exchange(self, &call, out, err);
}

static bool open_session(SparkLink *self, Arena *scratch, Error *err) {
    const Server *server = self->link.server;
    const Dict *parameters = dict_get_dict(server->settings, "server_side_parameters");
    Str catalog = dict_get_str(server->settings, "catalog");
    ThriftCall call = channel_begin(scratch, "OpenSession", true);
    Buf *message = &call.message;
    thrift_put_integer_field(message, OPEN_PROTOCOL, THRIFT_I32, PROTOCOL_V10);
    thrift_put_text_field(message, OPEN_USER, server->endpoint.user);
    thrift_begin_text_map(message, OPEN_SETTINGS, parameters->len);
    EACH (entry, *parameters) {
        thrift_put_text(message, value_text(scratch, entry->key));
        thrift_put_text(message, value_text(scratch, entry->value));
    }
    if (catalog.len) {
        thrift_begin_struct(message, OPEN_NAMESPACE);
        thrift_put_text_field(message, NAMESPACE_CATALOG, catalog);
        thrift_end_struct(message);
        thrift_put_integer_field(message, OPEN_MANY_CATALOGS, THRIFT_BOOL, true);
    }
    Thrift reply;
    TRY(exchange(self, &call, &reply, err));
    Buf session = encode_identifier(self->link.arena, thrift_field(&reply, OPENED_SESSION));
    self->session = buf_str(&session);
    return true;
}

static bool submit(Operation *operation, Error *err) {
    SparkLink *self = operation->owner;
    Statement *statement = operation->statement;
    ThriftCall call = begin_on(statement->scratch, self->session, "ExecuteStatement", statement->only_reads);
    thrift_put_text_field(&call.message, EXECUTE_SQL, statement->sql);
    thrift_put_integer_field(&call.message, EXECUTE_ASYNC, THRIFT_BOOL, true);
    Thrift reply;
    if (!exchange(self, &call, &reply, err))
        return self->channel.sent && statement_in_doubt(statement, err);
    const Thrift *handle = thrift_field(&reply, EXECUTED_OPERATION);
    operation->has_rows = thrift_field(handle, OPERATION_HAS_ROWS)->integer != 0;
    Buf fields = encode_identifier(statement->scratch, handle);
    thrift_put_integer_field(&fields, OPERATION_TYPE, THRIFT_I32, thrift_field(handle, OPERATION_TYPE)->integer);
    thrift_put_integer_field(&fields, OPERATION_HAS_ROWS, THRIFT_BOOL, operation->has_rows);
    operation->handle = buf_str(&fields);
    return true;
}

static bool poll_once(Operation *operation, Arena *arena, Error *err) {
    Thrift reply;
    TRY(ask(operation->owner, arena, operation->handle, "GetOperationStatus", &reply, err));
    int64_t state = thrift_field(&reply, POLLED_STATE)->integer;
    operation->has_ended = state != STATE_NEW && state != STATE_RUNNING && state != STATE_PENDING;
    if (!operation->has_ended || state == STATE_FINISHED)
        return true;
    Str message =
        str_or(thrift_field(&reply, POLLED_DISPLAY_MESSAGE)->text, thrift_field(&reply, POLLED_MESSAGE)->text);
    return refused(str_or(message, state == STATE_CANCELLED ? S("the statement was cancelled on the server") : NO_STR),
                   err);
}

static bool wait_for(Operation *operation, Error *err) {
    Link *link = &operation->owner->link;
    double start = clock_seconds(), limit = (double)dict_get_int(link->server->settings, "query_timeout", 0);
    for (;;) {
        Arena *arena = arena_new();
        bool ok = poll_once(operation, arena, err);
        arena_free(arena);
        if (!ok || operation->has_ended)
            return ok;
        double elapsed = clock_seconds() - start;
        if (limit > 0 && elapsed > limit)
            return fail(err, "the statement ran past the profile's query_timeout of %g seconds and was cancelled",
                        limit);
        /* Polling adds at most a tenth to the statement's time. */
        TRY(http_wait(link->http, fmin(fmax(elapsed / 10, 0.005), 2), err));
    }
}

static bool fetch_page(Operation *operation, Arena *arena, Error *err) {
    RowSink *sink = &operation->statement->sink;
    /* Sent twice, it would skip a page. */
    ThriftCall call = begin_on(arena, operation->handle, "FetchResults", false);
    thrift_put_integer_field(&call.message, FETCH_DIRECTION, THRIFT_I32, FETCH_NEXT);
    thrift_put_integer_field(&call.message, FETCH_ROW_LIMIT, THRIFT_I64,
                             sink->wanted < PAGE_SIZE ? (int64_t)sink->wanted : PAGE_SIZE);
    Thrift reply;
    TRY(exchange(operation->owner, &call, &reply, err));
    size_t row_count;
    if (!result_set_read_rows(sink, arena, thrift_field(&reply, FETCHED_PAGE), &row_count))
        return link_garbled(&operation->owner->link, err);
    /* Spark says that there are no more even when there are. */
    operation->has_rows = row_count || thrift_field(&reply, FETCHED_HAS_MORE)->integer;
    return true;
}

static bool fetch_rows(Operation *operation, Error *err) {
    Statement *statement = operation->statement;
    if (!operation->has_rows || !(statement->sink.wanted || statement->only_reads))
        return true;
    Thrift metadata;
    TRY(ask(operation->owner, statement->scratch, operation->handle, "GetResultSetMetadata", &metadata, err));
    result_set_read_fields(&statement->sink, statement->scratch, thrift_field(&metadata, METADATA_SCHEMA));
    bool ok = true;
    while (ok && operation->has_rows && !sink_is_full(&statement->sink)) {
        Arena *page = arena_new();
        ok = fetch_page(operation, page, err);
        arena_free(page);
    }
    return ok;
}

static bool release_operation(Link *link, Arena *scratch, void *data, Error *err) {
    Operation *operation = data;
    Thrift reply;
    if (!operation->has_ended)
        TRY(ask((SparkLink *)link, scratch, operation->handle, "CancelOperation", &reply, err));
    return ask((SparkLink *)link, scratch, operation->handle, "CloseOperation", &reply, err);
}

static bool run(Link *link, Statement *statement, Error *err) {
    SparkLink *self = (SparkLink *)link;
    if (!self->session.len)
        TRY(open_session(self, statement->scratch, err));
    Operation operation = {self, statement};
    TRY(submit(&operation, err));
    bool ok = wait_for(&operation, err) && fetch_rows(&operation, err);
    link_tidy(link, release_operation, &operation);
    return ok || (!operation.has_ended && statement_in_doubt(statement, err));
}

static bool run_plainly(Link *link, Arena *scratch, Str sql, Error *err) {
    Reply reply;
    return link_execute(&link->base, (Request){sql}, scratch, &reply, err);
}

/* Outside ANSI mode, text that does not fit its column's type would be stored as NULL. */
static bool load_file(Link *link, Arena *scratch, const Load *load, int64_t *row_count, Error *err) {
    InsertStyle style = {.quote = '`', .syntax = &spark_syntax, .casts = true};
    Error other;
    bool is_lenient = run_plainly(link, scratch, S("select cast('not a number' as int)"), &other);
    if (is_lenient)
        TRY(run_plainly(link, scratch, S("set " SPARK_ANSI_MODE " = true"), err));
    bool ok = insert_rows(&link->base, load, style, row_count, err);
    return (!is_lenient || run_plainly(link, scratch, S("set " SPARK_ANSI_MODE " = false"), ok ? err : &other)) && ok;
}

static bool read_version(Link *link, Arena *scratch, void *unused, Error *err) {
    (void)unused;
    SparkLink *self = (SparkLink *)link;
    ThriftCall call = begin_on(scratch, self->session, "GetInfo", true);
    thrift_put_integer_field(&call.message, INFO_TYPE, THRIFT_I32, INFO_VERSION);
    Thrift reply = {0};
    bool ok = exchange(self, &call, &reply, err);
    server_note_version(link->server, str_or(thrift_field(thrift_field(&reply, INFO_VALUE), INFO_TEXT)->text, S("")));
    return ok;
}

static bool start(Link *link, Error *err) {
    SparkLink *self = (SparkLink *)link;
    const Dict *settings = link->server->settings;
    Framing over_socket = str_eq_nocase(dict_get_str(settings, "auth"), S("NOSASL")) ? FRAMING_NONE : FRAMING_SASL;
    self->channel = (Channel){link, dict_get_str(settings, "http_path").len ? FRAMING_HTTP : over_socket};
    TRY(open_session(self, link->arena, err));
    link_tidy(link, read_version, NULL); /* not every server tells */
    return true;
}

static bool close_session(Link *link, Arena *scratch, void *unused, Error *err) {
    (void)unused;
    SparkLink *self = (SparkLink *)link;
    Thrift reply;
    return !self->session.len || ask(self, scratch, self->session, "CloseSession", &reply, err);
}

static void finish(Link *link) {
    link_tidy(link, close_session, NULL);
    http_stream_close(link->http);
}

static bool open_server(const Dict *settings, Database **out, Error *err) {
    (void)err;
    Server *server = server_new(&spark_protocol, settings);
    Str url = server_url(server->arena, dict_get_str(settings, "host"), dict_get_bool(settings, "use_ssl", false),
                         dict_get_int(settings, "port", 0));
    Str path = dict_get_str(settings, "http_path");
    server->endpoint = (Endpoint){
        .url = str_format(server->arena, "%s/%.*s", url.ptr, STR_ARG(str_skip(path, str_starts_with(path, S("/"))))),
        .http = {.ca_file = dict_get_str(settings, "ca_cert"),
                 .silence_seconds = (double)dict_get_int(settings, "request_timeout", SILENCE_SECONDS)},
        /* A server that checks no password still refuses an empty one. */
        .user = str_or(dict_get_str(settings, "user"), S("anonymous")),
        .password = str_or(dict_get_str(settings, "password"), S("x")),
        .bearer = dict_get_str(settings, "token"),
        .retries = dict_get_int(settings, "connect_retries", 0),
        .retry_seconds = (double)dict_get_int(settings, "connect_timeout", 0),
    };
    *out = &server->base;
    return true;
}

const Protocol spark_protocol = {
    .driver = {.open = open_server, SERVER_DRIVER},
    .name = "Spark",
    .link_size = sizeof(SparkLink),
    .syntax = &spark_syntax,
    .start = start,
    .run = run,
    .load = load_file,
    .finish = finish,
};
