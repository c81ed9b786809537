/* HTTP and HTTPS, on libcurl, which is loaded on first use. A client keeps its connections alive between requests and
 * belongs to one thread, except for http_cancel. Proxies are taken from the usual environment variables. */
#pragma once
#include "base/buf.h"
#include "base/error.h"
#include "engine/library.h"
#include "value/value.h"

extern Library http_library;

typedef struct Http Http;

typedef struct HttpOptions {
    bool skip_verification;      /* accept any TLS certificate */
    Str ca_file;                 /* trusted instead of the system's authorities */
    Str client_cert, client_key; /* PEM files */
    double connect_seconds;      /* 0 for 30 */
    double silence_seconds;      /* give up when no byte moves for this long; 0 for never */
} HttpOptions;

typedef struct HttpHeader {
    Str name, value;
} HttpHeader;
typedef VEC(HttpHeader) HttpHeaders;

typedef struct HttpRequest {
    const char *method; /* NULL for GET, or for POST when there is a body */
    Str url;
    HttpHeaders headers; /* one that holds a line break is refused */
    Str user, password;  /* basic authentication, when `user` is not empty */
    Str bearer;          /* a token, when not empty */
    Str body;            /* NO_STR for none */
    Str body_path;       /* or the bytes of this file */
    Str save_path;       /* a 2xx reply's body goes to this file instead of memory */
    /* Or it is handed over piece by piece as it comes. */
    void (*consume)(void *consumer, Str piece);
    void *consumer;
    size_t size_limit; /* of the reply's body; 0 for none */
    bool follow_redirects;
    /* Sending it twice is harmless, as it is for every GET. Any other request goes out at most once. */
    bool repeatable;
} HttpRequest;

typedef enum HttpOutcome {
    HTTP_NEVER_SENT, /* the server has seen none of it */
    HTTP_UNKNOWN,    /* the server may have acted on it; the reply holds whatever did arrive */
    HTTP_ANSWERED,
} HttpOutcome;

enum {
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_MANY = 429,
    HTTP_SERVER_FAULT = 500, /* and all above it */
    HTTP_NOT_IMPLEMENTED = 501,
    HTTP_BAD_GATEWAY = 502,
    HTTP_UNAVAILABLE = 503,
    HTTP_GATEWAY_LATE = 504,
};

typedef struct HttpReply {
    HttpOutcome outcome;
    int status;
    HttpHeaders headers;
    Str body;
} HttpReply;

/* Copies the options. Connects to nothing. */
MUST_USE bool http_open(HttpOptions options, Http **out, Error *err);
void http_close(Http *http);

/* True once a whole reply has come, whatever its status. `out` is filled either way and lives in `arena`. Errors name
 * the host, never the rest of the address, which may hold a secret. */
MUST_USE bool http_send(Http *http, Arena *arena, const HttpRequest *request, HttpReply *out, Error *err);
/* Waits, as between retries. Fails as soon as the client is cancelled. */
MUST_USE bool http_wait(Http *http, double seconds, Error *err);

/* From any thread: the request or wait under way fails at once, and so do later ones until http_resume. */
void http_cancel(Http *http);
bool http_is_cancelled(const Http *http);
void http_resume(Http *http);
/* Changes `silence_seconds` for later requests, and gives the earlier value. */
double http_set_silence(Http *http, double seconds);

static inline bool http_is_success(const HttpReply *reply) { return reply->status / 100 == 2; }
static inline void http_add_header(Arena *arena, HttpHeaders *headers, const char *name, Str value) {
    VEC_PUSH(arena, headers, (HttpHeader){str_of(name), value});
}
/* The first header of that name, in any letter case; NO_STR when absent. */
Str http_header(const HttpReply *reply, const char *name);
/* A body or a header as a JSON object; NULL when it is anything else. */
Dict *http_json(Arena *arena, Str text);
/* Percent-encodes all but letters, digits and "-._~", for a path segment, a query value or a form field. */
Str http_escape(Arena *arena, Str text);
/* Adds "?name=value" to an address, or "&name=value" when it has a query already. */
void http_add_parameter(Buf *url, Str name, Str value);

/* A bare byte stream, for protocols that are not HTTP, under the client's options. With an "https" address it speaks
 * TLS. A client holds one stream at a time, and then sends no requests. */
MUST_USE bool http_stream_open(Http *http, Str url, Error *err);
MUST_USE bool http_stream_write(Http *http, Str bytes, Error *err);
/* Reads exactly `size` bytes. */
MUST_USE bool http_stream_read(Http *http, char *into, size_t size, Error *err);
void http_stream_close(Http *http);
