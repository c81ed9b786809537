#include "engine/http_client.h"
#include "value/json.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    REDIRECT_LIMIT = 10,
    /* Servers close idle connections after as little as 3 seconds, and a write that met that could not be resent. */
    WRITE_IDLE_SECONDS = 2,
};

/* One request on its way. */
typedef struct Transfer {
    Http *http;
    Arena *arena;
    const HttpRequest *request;
    HttpReply *reply;
    FILE *source, *sink;
    Buf body;
    size_t received;
    int write_error; /* an errno from `sink` */
} Transfer;

Str http_header(const HttpReply *reply, const char *name) {
    EACH (header, reply->headers)
        if (str_eq_nocase(header->name, str_of(name)))
            return header->value;
    return NO_STR;
}

Dict *http_json(Arena *arena, Str text) {
    Value parsed;
    Error ignored;
    bool is_json = text.len && json_parse(arena, text, S("the reply"), &parsed, &ignored);
    return is_json && parsed.type == TYPE_DICT ? parsed.dict : NULL;
}

static bool is_alphanumeric_or(char byte, const char *signs) {
    return byte > 0 && (isalnum((unsigned char)byte) || strchr(signs, byte));
}

Str http_escape(Arena *arena, Str text) {
    Buf out = {arena};
    for (size_t at = 0; at < text.len; at++) {
        if (is_alphanumeric_or(text.ptr[at], "-._~"))
            buf_char(&out, text.ptr[at]);
        else
            buf_format(&out, "%%%02X", (unsigned char)text.ptr[at]);
    }
    return buf_str(&out);
}

void http_add_parameter(Buf *url, Str name, Str value) {
    buf_char(url, str_contains(buf_str(url), S("?")) ? '&' : '?');
    buf_add(url, http_escape(url->arena, name));
    buf_char(url, '=');
    buf_add(url, http_escape(url->arena, value));
}

static bool stays_one_header(HttpHeader header) {
    for (size_t at = 0; at < header.name.len; at++)
        TRY(is_alphanumeric_or(header.name.ptr[at], "!#$%&'*+-.^_`|~"));
    for (size_t at = 0; at < header.value.len; at++)
        TRY(header.value.ptr[at] == '\t' || !iscntrl((unsigned char)header.value.ptr[at]));
    return header.name.len > 0;
}

static bool append_header(Arena *arena, struct curl_slist ***end, HttpHeader header, Error *err) {
    if (!stays_one_header(header))
        return fail(err,
                    "the HTTP header '%.*s' holds a line break or another character that a header cannot; remove it",
                    STR_ARG(header.name));
    Buf line = {arena};
    /* libcurl drops "Name:", and sends "Name;" as an empty header. */
    buf_format(&line, "%.*s%s%.*s", STR_ARG(header.name), header.value.len ? ": " : ";", STR_ARG(header.value));
    struct curl_slist *link = NEW(arena, struct curl_slist);
    link->data = (char *)buf_str(&line).ptr;
    **end = link;
    *end = &link->next;
    return true;
}

static bool set_headers(Transfer *transfer, Error *err) {
    const HttpRequest *request = transfer->request;
    Arena *arena = transfer->arena;
    CURL *easy = transfer->http->easy;
    static char no_expect[] = "Expect:";
    struct curl_slist *first = NEW(arena, struct curl_slist), **end = &first->next;
    first->data = no_expect;
    EACH (header, request->headers)
        TRY(append_header(arena, &end, *header, err));
    if (request->bearer.len) {
        HttpHeader token = {S("Authorization"), str_concat(arena, S("Bearer "), request->bearer)};
        TRY(append_header(arena, &end, token, err));
    } else if (request->user.len) {
        curl.easy_setopt(easy, CURLOPT_USERNAME, str_cstr(arena, request->user));
        curl.easy_setopt(easy, CURLOPT_PASSWORD, str_cstr(arena, str_or(request->password, S(""))));
    }
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, first);
    curl.easy_setopt(easy, CURLOPT_USERAGENT, "drip/" DRIP_VERSION);
    curl.easy_setopt(easy, CURLOPT_COOKIEFILE, ""); /* kept in memory: gateways route by cookie */
    return true;
}

static bool has_body(const HttpRequest *request) { return request->body.ptr || request->body_path.len; }

static bool is_repeatable(const HttpRequest *request) {
    return request->repeatable || (request->method ? strcmp(request->method, "GET") == 0 : !has_body(request));
}

/* libcurl calls this before each attempt, and of its own accord makes a second when a reused connection dies. */
static int before_sending(void *data, char *server, char *local, int server_port, int local_port) {
    (void)server, (void)local, (void)server_port, (void)local_port;
    Transfer *transfer = data;
    bool redirected = transfer->reply->status / 100 == 3;
    if (transfer->reply->outcome != HTTP_NEVER_SENT && !redirected && !is_repeatable(transfer->request))
        return CURL_PREREQFUNC_ABORT;
    transfer->reply->outcome = HTTP_UNKNOWN;
    transfer->reply->status = 0;
    return CURL_PREREQFUNC_OK;
}

static size_t take_header(char *bytes, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    HttpReply *reply = transfer->reply;
    Str line = str_copy(transfer->arena, (Str){bytes, size * count}), name, value;
    if (str_starts_with(line, S("HTTP/"))) {
        long status = 0;
        curl.easy_getinfo(transfer->http->easy, CURLINFO_RESPONSE_CODE, &status);
        reply->status = (int)status;
        reply->headers.len = 0;
    } else if (str_cut(line, S(":"), &name, &value)) {
        VEC_PUSH(transfer->arena, &reply->headers, (HttpHeader){name, str_trim(value)});
    }
    return line.len;
}

static bool is_past_limit(const Transfer *transfer) {
    return transfer->request->size_limit && transfer->received > transfer->request->size_limit;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    Str part = {bytes, size * count};
    transfer->received += part.len;
    if (is_past_limit(transfer))
        return 0;
    const HttpRequest *request = transfer->request;
    if (!http_is_success(transfer->reply) || (!transfer->sink && !request->consume)) {
        buf_add(&transfer->body, part);
    } else if (request->consume) {
        request->consume(request->consumer, part);
    } else if (fwrite(part.ptr, 1, part.len, transfer->sink) != part.len) {
        transfer->write_error = errno;
        return 0;
    }
    return part.len;
}

static int rewind_source(void *file, curl_off_t offset, int origin) {
    return fseeko(file, offset, origin) == 0 ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
}

static bool open_file(Arena *arena, Str path, const char *mode, FILE **out, Error *err) {
    *out = fopen(str_cstr(arena, path), mode);
    return *out || fail(err, "could not open %.*s: %s", STR_ARG(path), strerror(errno));
}

static bool set_body(Transfer *transfer, Error *err) {
    const HttpRequest *request = transfer->request;
    CURL *easy = transfer->http->easy;
    if (request->body_path.len) {
        struct stat file = {0};
        TRY(open_file(transfer->arena, request->body_path, "rbe", &transfer->source, err));
        fstat(fileno(transfer->source), &file);
        curl.easy_setopt(easy, CURLOPT_POST, 1L);
        curl.easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)file.st_size);
        curl.easy_setopt(easy, CURLOPT_READDATA, transfer->source);
        curl.easy_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_source);
        curl.easy_setopt(easy, CURLOPT_SEEKDATA, transfer->source);
    } else if (request->body.ptr) {
        curl.easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        curl.easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.ptr);
    }
    return true;
}

static bool run_transfer(Transfer *transfer, Error *err) {
    const HttpRequest *request = transfer->request;
    CURL *easy = transfer->http->easy;
    http_prepare(transfer->http, transfer->arena, request->url);
    TRY(set_headers(transfer, err) && set_body(transfer, err));
    if (request->save_path.len)
        TRY(open_file(transfer->arena, request->save_path, "wbe", &transfer->sink, err));
    if (!is_repeatable(request))
        curl.easy_setopt(easy, CURLOPT_MAXAGE_CONN, (long)WRITE_IDLE_SECONDS);
    curl.easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl.easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    curl.easy_setopt(easy, CURLOPT_MAXREDIRS, (long)REDIRECT_LIMIT);
    if (str_starts_with_nocase(request->url, S("https:")))
        curl.easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR, "https");
    curl.easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_sending);
    curl.easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    curl.easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    curl.easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    return http_perform(transfer->http, err);
}

bool http_send(Http *http, Arena *arena, const HttpRequest *request, HttpReply *out, Error *err) {
    *out = (HttpReply){.outcome = HTTP_NEVER_SENT};
    Transfer transfer = {.http = http, .arena = arena, .request = request, .reply = out, .body = {arena}};
    bool ok = run_transfer(&transfer, err);
    curl.multi_remove_handle(http->multi, http->easy);
    out->body = buf_str(&transfer.body);
    if (transfer.source)
        fclose(transfer.source);
    if (transfer.sink && fclose(transfer.sink) != 0)
        transfer.write_error = errno;
    if (transfer.write_error)
        return fail(err, "could not write %.*s: %s", STR_ARG(request->save_path), strerror(transfer.write_error));
    if (is_past_limit(&transfer))
        return fail(err, "the reply from %s is over the limit of %zu bytes", http->host, request->size_limit);
    if (ok)
        out->outcome = HTTP_ANSWERED;
    return ok;
}
