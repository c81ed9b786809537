#include "engine/oauth.h"
#include "base/clock.h"
#include "base/secret.h"

enum { TRIES = 3, USUAL_LIFETIME_SECONDS = 3600, RENEWAL_MARGIN_SECONDS = 120, LONGEST_REPLY = 1 << 20 };
static const double retry_seconds = 0.3;

bool token_is_fresh(AccessToken token) {
    return token.text.len && clock_seconds() < token.expires_at - RENEWAL_MARGIN_SECONDS;
}

Dict *oauth_refresh_form(Arena *arena, Str refresh_token) {
    Dict *form = dict_new(arena);
    dict_set(form, "grant_type", value_cstr("refresh_token"));
    dict_set(form, "refresh_token", value_str(refresh_token));
    return form;
}

static Str encoded(Arena *arena, const Dict *form) {
    Strs fields = {0};
    EACH (field, *form) {
        Str value = http_escape(arena, value_text(arena, field->value));
        VEC_PUSH(arena, &fields, str_format(arena, "%.*s=%.*s", STR_ARG(field->key.str), STR_ARG(value)));
    }
    return strs_join(arena, fields, S("&"));
}

static bool send_patiently(Http *http, Arena *arena, const HttpRequest *request, HttpReply *reply, Error *err) {
    for (int tries = 1;; tries++) {
        bool answered = http_send(http, arena, request, reply, err);
        if ((answered && reply->status < HTTP_SERVER_FAULT) || tries == TRIES)
            return answered;
        TRY(http_wait(http, retry_seconds * tries, err));
    }
}

bool oauth_exchange(Http *http, Arena *arena, HttpRequest request, const Dict *form, AccessToken *out, Error *err) {
    request.body = encoded(arena, form);
    request.repeatable = true;
    request.size_limit = LONGEST_REPLY;
    http_add_header(arena, &request.headers, "Content-Type", S("application/x-www-form-urlencoded"));
    HttpReply reply;
    TRY(send_patiently(http, arena, &request, &reply, err));
    const Dict *answer = http_json(arena, reply.body);
    out->text = dict_get_str(answer, "access_token");
    if (!http_is_success(&reply) || !out->text.len) {
        Str reason = str_or(dict_get_str(answer, "error_description"), dict_get_str(answer, "error"));
        return fail(err, "the sign-in was refused (HTTP %d: %.*s); check the credentials in the profile", reply.status,
                    STR_ARG(str_or(reason, S("no token came back"))));
    }
    secret_add(out->text);
    out->expires_at = clock_seconds() + (double)dict_get_int(answer, "expires_in", USUAL_LIFETIME_SECONDS);
    return true;
}
