#include "engine/clickhouse/clickhouse.h"
#include "base/digest.h"
#include "engine/clickhouse/answer.h"
#include "engine/sql_scan.h"
#include <math.h>

typedef struct ClickHouseLink {
    Link link;
    Dict *parameters; /* sent with every statement */
    bool has_schema;  /* the profile's schema exists, so it can be the default database */
} ClickHouseLink;

typedef struct Setting {
    const char *name, *value;
} Setting;

/* The profile's custom_settings may change these. Statements must have finished when they are answered. */
static const Setting usual_settings[] = {
    {"mutations_sync", "2"},
    {"alter_sync", "2"},
    {"insert_distributed_sync", "1"},
    {"allow_nondeterministic_mutations", "1"},
    {"session_timeout", "3600"},
    {"send_progress_in_http_headers", "1"}, /* so that a long statement is not taken for a dead server */
    {0},
};
/* Reading replies depends on these. */
static const Setting fixed_settings[] = {
    {"default_format", ANSWER_FORMAT},          {"http_write_exception_in_output_format", "0"},
    {"output_format_json_quote_decimals", "1"}, {"output_format_json_quote_denormals", "1"},
    {"output_format_json_validate_utf8", "1"},  {0},
};
/* An asynchronous insert would count no rows. */
static const Setting plain_csv_settings[] = {
    {"format_csv_null_representation", ""},
    {"format_csv_allow_single_quotes", "0"},
    {"input_format_csv_trim_whitespaces", "0"},
    {"input_format_csv_detect_header", "0"},
    {"date_time_input_format", "best_effort"},
    {"async_insert", "0"},
    {0},
};

static void put_settings(Dict *parameters, const Setting *settings) {
    for (; settings->name; settings++)
        dict_set(parameters, settings->name, value_cstr(settings->value));
}

static Str address(const ClickHouseLink *self, Arena *arena, const Dict *parameters) {
    Buf url = {arena};
    buf_format(&url, "%.*s/", STR_ARG(self->link.server->endpoint.url));
    EACH (entry, *parameters) {
        Value value = entry->value.type == TYPE_BOOL ? value_int(entry->value.boolean) : entry->value;
        http_add_parameter(&url, value_text(arena, entry->key), value_text(arena, value));
    }
    return buf_str(&url);
}

static void begin_session(ClickHouseLink *self) {
    dict_set(self->parameters, "session_id", value_str(random_uuid(self->link.arena)));
}

/* Outside the session, which the query still holds. */
static bool kill_query(Link *link, Arena *scratch, void *query_id, Error *err) {
    HttpRequest request = {.url = link->server->endpoint.url, .repeatable = true};
    request.body = str_format(scratch, "kill query where query_id = '%.*s' async", STR_ARG(*(Str *)query_id));
    HttpReply reply;
    return link_send(link, scratch, request, &reply, err);
}

static int64_t rows_written(Arena *scratch, const HttpReply *reply) {
    return dict_get_int(http_json(scratch, http_header(reply, "X-ClickHouse-Summary")), "written_rows", -1);
}

/* `request` has only its body. Adds to `parameters`. */
static bool post(ClickHouseLink *self, Statement *statement, Dict *parameters, HttpRequest request, Error *err) {
    Arena *scratch = statement->scratch;
    Reply *result = statement->sink.reply;
    result->query_id = random_uuid(statement->sink.arena);
    dict_set(parameters, "query_id", value_str(result->query_id));
    if (self->has_schema)
        dict_set(parameters, "database", dict_get(self->link.server->settings, "schema"));
    Answer answer = answer_new(scratch, &statement->sink);
    request.url = address(self, scratch, parameters);
    request.consume = answer_consume;
    request.consumer = &answer;
    request.repeatable = statement->only_reads;
    http_add_header(scratch, &request.headers, "Content-Type", S("text/plain; charset=UTF-8"));

    HttpReply reply;
    bool answered = link_send(&self->link, scratch, request, &reply, err);
    Str exception = answer_finish(&answer, &reply);
    if (exception.len)
        return fail(err, "%.*s", STR_ARG(exception));
    if (answered && http_is_success(&reply)) {
        if (answer_is_garbled(&answer) && statement->sink.wanted)
            return fail(err, "the rows from %.*s could not be read; if the query has a FORMAT clause, remove it",
                        STR_ARG(self->link.server->endpoint.url));
        result->rows_affected = statement->only_reads ? -1 : rows_written(scratch, &reply);
        return true;
    }
    if (reply.outcome == HTTP_NEVER_SENT ||
        (answered && !link_refused(&self->link, &reply, err) && reply.status < HTTP_SERVER_FAULT))
        return false;
    link_tidy(&self->link, kill_query, &result->query_id);
    begin_session(self);
    return statement_in_doubt(statement, err);
}

static bool look_for_schema(ClickHouseLink *self, Arena *scratch, Error *err) {
    Str schema = dict_get_str(self->link.server->settings, "schema"), found;
    Buf sql = {scratch};
    buf_cstr(&sql, "exists database ");
    buf_sql_quoted(&sql, &clickhouse_syntax, schema, '`');
    self->has_schema = false;
    TRY(link_ask(&self->link, scratch, buf_str(&sql), &found, err));
    self->has_schema = str_is(found, "1");
    return true;
}

static bool starts_with_words(Str sql, const char *first, const char *second) {
    SqlScanner scanner = {sql, &clickhouse_syntax};
    return sql_is_word(sql_next(&scanner), first) && sql_is_word(sql_next(&scanner), second);
}

static bool run(Link *link, Statement *statement, Error *err) {
    ClickHouseLink *self = (ClickHouseLink *)link;
    /* The schema may have been made since this connection last looked. */
    if (!self->has_schema && !starts_with_words(statement->sql, "exists", "database"))
        TRY(look_for_schema(self, statement->scratch, err));
    Dict *parameters = dict_copy(statement->scratch, self->parameters);
    if (statement->sink.csv)
        dict_set(parameters, "date_time_output_format", value_cstr("iso"));
    TRY(post(self, statement, parameters, (HttpRequest){.body = statement->sql}, err));
    if (starts_with_words(statement->sql, "drop", "database"))
        self->has_schema = false;
    return true;
}

static bool load_file(Link *link, Arena *scratch, const Load *load, int64_t *row_count, Error *err) {
    ClickHouseLink *self = (ClickHouseLink *)link;
    Buf sql = {scratch};
    buf_format(&sql, "insert into %.*s ", STR_ARG(load->table));
    EACH (field, load->fields) {
        buf_char(&sql, field == load->fields.items ? '(' : ',');
        buf_sql_quoted(&sql, &clickhouse_syntax, field->name, '`');
    }
    buf_cstr(&sql, ") format CSV");
    Dict *parameters = dict_copy(scratch, self->parameters);
    put_settings(parameters, plain_csv_settings);
    dict_set(parameters, "query", value_str(buf_str(&sql)));
    Reply reply = {0};
    Statement statement = {.sink = {scratch, &reply}, .scratch = scratch};
    TRY(post(self, &statement, parameters, (HttpRequest){.body_path = load->path}, err));
    *row_count = reply.rows_affected;
    return true;
}

static bool start(Link *link, Error *err) {
    enum { PROGRESS_SECONDS = 100 };
    ClickHouseLink *self = (ClickHouseLink *)link;
    const Dict *settings = link->server->settings;
    Dict *parameters = self->parameters = dict_new(link->arena);
    put_settings(parameters, usual_settings);
    double progress_seconds = fmin(fmax(link->server->endpoint.http.silence_seconds, 1) / 3, PROGRESS_SECONDS);
    dict_set(parameters, "http_headers_progress_interval_ms", value_int((int64_t)(progress_seconds * 1000)));
    Str database_engine = dict_get_str(settings, "database_engine");
    if (dict_get_bool(settings, "cluster_mode", false) || str_is(database_engine, "Replicated")) {
        dict_set(parameters, "database_replicated_enforce_synchronous_settings", value_int(1));
        dict_set(parameters, "insert_quorum", value_cstr("auto"));
    }
    if (str_is(database_engine, "Shared"))
        dict_set(parameters, "select_sequential_consistency", value_int(1));
    if (dict_get_dict(settings, "custom_settings"))
        dict_update(parameters, dict_get_dict(settings, "custom_settings"));
    put_settings(parameters, fixed_settings);
    begin_session(self);
    return link_ask_version(link, err);
}

static bool open_server(const Dict *settings, Database **out, Error *err) {
    (void)err;
    Server *server = server_new(&clickhouse_protocol, settings);
    server->endpoint = (Endpoint){
        .url = server_url(server->arena, dict_get_str(settings, "host"), dict_get_bool(settings, "secure", false),
                          dict_get_int(settings, "port", 0)),
        .http = {.skip_verification = !dict_get_bool(settings, "verify", true),
                 .ca_file = dict_get_str(settings, "ca_cert"),
                 .client_cert = dict_get_str(settings, "client_cert"),
                 .client_key = dict_get_str(settings, "client_cert_key"),
                 .connect_seconds = (double)dict_get_int(settings, "connect_timeout", 0),
                 .silence_seconds = (double)dict_get_int(settings, "send_receive_timeout", 0)},
        .user = dict_get_str(settings, "user"),
        .password = dict_get_str(settings, "password"),
        .retries = dict_get_int(settings, "retries", 0),
    };
    Endpoint *endpoint = &server->endpoint;
    if (endpoint->http.client_cert.len && !endpoint->password.len) {
        http_add_header(server->arena, &endpoint->headers, "X-ClickHouse-SSL-Certificate-Auth", S("on"));
        http_add_header(server->arena, &endpoint->headers, "X-ClickHouse-User", endpoint->user);
        endpoint->user = NO_STR;
    }
    *out = &server->base;
    return true;
}

const Protocol clickhouse_protocol = {
    .driver = {.open = open_server, SERVER_DRIVER},
    .name = "ClickHouse",
    .link_size = sizeof(ClickHouseLink),
    .syntax = &clickhouse_syntax,
    .start = start,
    .run = run,
    .load = load_file,
};
