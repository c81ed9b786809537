#include "engine/bigquery/rest.h"

Buf rest_project_url(const Link *link, Arena *arena, Str project) {
    Buf url = {arena};
    buf_format(&url, "%.*s/bigquery/v2", STR_ARG(link->server->endpoint.url));
    rest_add_path(&url, "projects", project);
    return url;
}

void rest_add_path(Buf *url, const char *collection, Str name) {
    buf_format(url, "/%s/%.*s", collection, STR_ARG(http_escape(url->arena, name)));
}

bool rest_is_passing_fault(Str reason) {
    static const char *const reasons[] = {"rateLimitExceeded", "jobRateLimitExceeded", "backendError",
                                          "jobBackendError",   "internalError",        "jobInternalError"};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (str_is(reason, reasons[i]))
            return true;
    return false;
}

static Str reason_of(const Answer *answer) {
    const List *errors = dict_get_list(dict_get_dict(answer->json, "error"), "errors");
    bool has_one = errors && errors->len && errors->items[0].type == TYPE_DICT;
    return has_one ? dict_get_str(errors->items[0].dict, "reason") : NO_STR;
}

static bool explain(const Link *link, const Answer *answer, Error *err) {
    Str message = dict_get_str(dict_get_dict(answer->json, "error"), "message");
    if (answer->reply.status == HTTP_UNAUTHORIZED)
        return fail(err, "BigQuery refused the access token, which may have expired; sign in again (%.*s)",
                    STR_ARG(message));
    return message.len ? fail(err, "%.*s", STR_ARG(message)) : link_refused(link, &answer->reply, err);
}

static bool send_once(Link *link, Arena *arena, const HttpRequest *request, Answer *out, Error *err) {
    bool answered = http_send(link->http, arena, request, &out->reply, err);
    out->json = NULL;
    out->reply.status = answered ? out->reply.status : 0;
    out->in_doubt |= out->reply.outcome == HTTP_UNKNOWN || out->reply.status >= HTTP_SERVER_FAULT;
    TRY(answered);
    out->json = http_json(arena, out->reply.body);
    return http_is_success(&out->reply) || explain(link, out, err);
}

static bool is_worth_retrying(const Answer *answer) {
    int status = answer->reply.status;
    return !status || status == HTTP_TOO_MANY || (status >= HTTP_SERVER_FAULT && status != HTTP_NOT_IMPLEMENTED) ||
           rest_is_passing_fault(reason_of(answer));
}

static bool send_signed(Link *link, Arena *arena, HttpRequest request, bool retries, Answer *out, Error *err) {
    SignIn *sign_in = link->server->shared;
    Str quota_project = str_or(dict_get_str(link->server->settings, "quota_project"),
                               dict_get_str(sign_in->credentials, "quota_project_id"));
    if (quota_project.len)
        http_add_header(arena, &request.headers, "X-Goog-User-Project", quota_project);
    http_add_header(arena, &request.headers, "Content-Type",
                    request.body_path.len ? S("application/octet-stream") : S("application/json"));
    *out = (Answer){0};
    Str rejected = NO_STR;
    for (int64_t attempt = 0;; attempt++) {
        TRY(sign_in_token(sign_in, link->http, rejected, &request.bearer, err));
        if (send_once(link, arena, &request, out, err))
            return true;
        if (out->reply.status == HTTP_UNAUTHORIZED && !rejected.ptr)
            rejected = request.bearer;
        else
            TRY(retries && is_worth_retrying(out) && link_wait_to_retry(link, attempt, err));
    }
}

bool rest_send(Link *link, Arena *arena, HttpRequest request, Answer *out, Error *err) {
    return send_signed(link, arena, request, true, out, err);
}

bool rest_try(Link *link, Arena *arena, HttpRequest request) {
    Answer answer;
    Error ignored;
    return send_signed(link, arena, request, false, &answer, &ignored);
}

bool rest_call(Link *link, Arena *arena, HttpRequest request, Answer *out, Error *err) {
    return rest_send(link, arena, request, out, err) && (out->json || link_garbled(link, err));
}
