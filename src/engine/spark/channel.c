#include "engine/spark/channel.h"

enum { SASL_START = 1, SASL_OK = 2, SASL_BAD = 3, SASL_ERROR = 4, SASL_COMPLETE = 5 };
enum { SASL_TEXT_LIMIT = 1 << 16, FRAME_LIMIT = 1 << 30 };

ThriftCall channel_begin(Arena *arena, const char *method, bool repeatable) {
    ThriftCall call = {method, {arena}, repeatable};
    thrift_begin_call(&call.message, method);
    return call;
}

static bool read_frame(Link *link, Arena *arena, int64_t limit, Str *out, Error *err) {
    char header[4];
    TRY(http_stream_read(link->http, header, sizeof header, err));
    int64_t size = thrift_number((Str){header, sizeof header});
    if (size < 0 || size > limit)
        return link_garbled(link, err);
    char *bytes = arena_alloc(arena, (size_t)size + 1);
    *out = (Str){bytes, (size_t)size};
    return http_stream_read(link->http, bytes, (size_t)size, err);
}

/* SASL's PLAIN mechanism, which servers ask for even when they check no password. */
static bool sign_in(Link *link, Arena *arena, Error *err) {
    const Endpoint *endpoint = &link->server->endpoint;
    Buf greeting = {arena};
    buf_char(&greeting, SASL_START);
    thrift_put_text(&greeting, S("PLAIN"));
    buf_char(&greeting, SASL_OK);
    thrift_put_text(&greeting,
                    str_format(arena, "%c%.*s%c%.*s", 0, STR_ARG(endpoint->user), 0, STR_ARG(endpoint->password)));
    char status;
    Str words;
    TRY(http_stream_write(link->http, buf_str(&greeting), err) && http_stream_read(link->http, &status, 1, err));
    if (status != SASL_COMPLETE && status != SASL_BAD && status != SASL_ERROR)
        return link_garbled(link, err);
    TRY(read_frame(link, arena, SASL_TEXT_LIMIT, &words, err));
    return status == SASL_COMPLETE ||
           fail(err, "the server refused the sign-in; check user, password and auth in the profile (%.*s)",
                STR_ARG(words));
}

static bool open_socket(Channel *channel, Arena *arena, Error *err) {
    Link *link = channel->link;
    for (int64_t attempt = 0; !http_stream_open(link->http, link->server->endpoint.url, err); attempt++)
        TRY(link_wait_to_retry(link, attempt, err));
    return channel->framing == FRAMING_NONE || sign_in(link, arena, err);
}

static bool read_socket(void *http, char *into, size_t size, Error *err) {
    return http_stream_read(http, into, size, err);
}

static bool call_over_socket(Channel *channel, ThriftCall *call, ThriftReader *reader, Error *err) {
    Http *http = channel->link->http;
    if (!channel->is_open)
        TRY(open_socket(channel, reader->arena, err));
    channel->sent = true;
    if (channel->framing == FRAMING_NONE) {
        *reader = (ThriftReader){reader->arena, .read = read_socket, .source = http};
        return http_stream_write(http, buf_str(&call->message), err);
    }
    Buf frame = {reader->arena};
    thrift_put_text(&frame, buf_str(&call->message));
    return http_stream_write(http, buf_str(&frame), err) &&
           read_frame(channel->link, reader->arena, FRAME_LIMIT, &reader->bytes, err);
}

static bool renew_token(Channel *channel, Error *err) {
    Link *link = channel->link;
    const Dict *settings = link->server->settings;
    if (!dict_get_str(settings, "client_secret").len || token_is_fresh(channel->token))
        return true;
    Str server = server_url(link->arena, dict_get_str(settings, "host"), true, dict_get_int(settings, "port", 0));
    HttpRequest request = {.url = str_concat(link->arena, server, S("/oidc/v1/token")),
                           .user = dict_get_str(settings, "client_id"),
                           .password = dict_get_str(settings, "client_secret")};
    Dict *form = dict_new(link->arena);
    dict_set(form, "grant_type", value_cstr("client_credentials"));
    dict_set(form, "scope", value_cstr("all-apis"));
    return oauth_exchange(link->http, link->arena, request, form, &channel->token, err);
}

static bool call_over_http(Channel *channel, ThriftCall *call, ThriftReader *reader, Error *err) {
    Link *link = channel->link;
    TRY(renew_token(channel, err));
    HttpRequest request = {.url = link->server->endpoint.url,
                           .bearer = channel->token.text,
                           .body = buf_str(&call->message),
                           .repeatable = call->repeatable};
    http_add_header(reader->arena, &request.headers, "Content-Type", S("application/x-thrift"));
    http_add_header(reader->arena, &request.headers, "Accept", S("application/x-thrift"));
    HttpReply reply;
    bool answered = link_send(link, reader->arena, request, &reply, err);
    channel->sent = reply.outcome != HTTP_NEVER_SENT && reply.status / 100 != 4;
    TRY(answered);
    reader->bytes = reply.body;
    reply.body = str_or(http_header(&reply, "X-Thriftserver-Error-Message"), reply.body);
    return http_is_success(&reply) || link_refused(link, &reply, err);
}

bool channel_call(Channel *channel, ThriftCall *call, Thrift *out, Error *err) {
    ThriftReader reader = {call->message.arena};
    thrift_end_call(&call->message);
    channel->sent = false;
    if (channel->framing == FRAMING_HTTP)
        return call_over_http(channel, call, &reader, err) && thrift_read_reply(&reader, call->method, out, err);
    channel->is_open =
        call_over_socket(channel, call, &reader, err) && thrift_read_reply(&reader, call->method, out, err);
    if (!channel->is_open)
        http_stream_close(channel->link->http);
    return channel->is_open;
}
