#include "engine/bigquery/sign_in.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/secret.h"
#include "engine/bigquery/jwt.h"
#include "value/json.h"
#include <math.h>
#include <stdlib.h>

#define GOOGLE_TOKEN_URI "https://oauth2.googleapis.com/token"
#define SCOPE_PREFIX "https://www.googleapis.com/auth/"
#define CLOUD_SCOPE SCOPE_PREFIX "cloud-platform"
enum { LIFETIME_SECONDS = 3600 };

static Str default_credentials_path(Arena *arena) {
    Str folder = str_or(str_of(getenv("CLOUDSDK_CONFIG")), S("~/.config/gcloud"));
    return str_or(str_of(getenv("GOOGLE_APPLICATION_CREDENTIALS")),
                  path_join(arena, folder, S("application_default_credentials.json")));
}

/* A parser's complaint could quote the key, so it is not passed on. */
static bool read_credentials_file(Arena *arena, Str path, Dict **out, Error *err) {
    Str text;
    if (!fs_read(arena, path_absolute(arena, path), &text, err))
        return fail(err, "%s\nName a key file in the profile, or run `gcloud auth application-default login`.",
                    err->message);
    *out = http_json(arena, text);
    return *out || fail(err, "%.*s is not one of Google's JSON credential files", STR_ARG(path));
}

static bool find_credentials(SignIn *self, Error *err) {
    Str method = dict_get_str(self->settings, "method");
    if (str_is(method, "oauth"))
        return read_credentials_file(self->arena, default_credentials_path(self->arena), &self->credentials, err);
    if (str_is(method, "service-account"))
        return read_credentials_file(self->arena, dict_get_str(self->settings, "keyfile"), &self->credentials, err);
    if (str_is(method, "service-account-json")) {
        self->credentials = dict_get_dict(self->settings, "keyfile_json");
        return true;
    }
    if (dict_get_str(self->settings, "refresh_token").len)
        self->credentials = dict_copy(self->arena, self->settings);
    self->token = (AccessToken){dict_get_str(self->settings, "token"), INFINITY};
    return true;
}

static void destroy_lock(void *lock) { pthread_mutex_destroy(lock); }

bool sign_in_new(Arena *owner, const Dict *settings, SignIn **out, Error *err) {
    Arena *arena = arena_new();
    arena_attach(owner, arena);
    SignIn *self = *out = NEW(arena, SignIn);
    *self = (SignIn){arena, settings};
    pthread_mutex_init(&self->lock, NULL);
    arena_defer(arena, destroy_lock, &self->lock);
    TRY(find_credentials(self, err));
    if (self->credentials && !dict_get_str(self->credentials, "private_key").len &&
        !dict_get_str(self->credentials, "refresh_token").len)
        return fail(err, "Google credentials of type '%.*s' are not supported; use a service account's key or a user's",
                    STR_ARG(dict_get_str(self->credentials, "type")));
    return true;
}

static Strs scopes_of(const SignIn *self) {
    Strs scopes = value_to_strs(self->arena, dict_get(self->settings, "scopes"));
    Str usual = S(SCOPE_PREFIX "bigquery " CLOUD_SCOPE " " SCOPE_PREFIX "drive " SCOPE_PREFIX "userinfo.email");
    return scopes.len ? scopes : str_split(self->arena, usual, S(" "));
}

static bool assertion_form(const SignIn *self, Str token_uri, Dict **out, Error *err) {
    Arena *arena = self->arena;
    int64_t now = clock_now() / MICROS_PER_SECOND;
    Dict *claims = dict_new(arena);
    dict_set(claims, "iss", value_str(dict_get_str(self->credentials, "client_email")));
    dict_set(claims, "scope", value_str(strs_join(arena, scopes_of(self), S(" "))));
    dict_set(claims, "aud", value_str(token_uri));
    dict_set(claims, "iat", value_int(now));
    dict_set(claims, "exp", value_int(now + LIFETIME_SECONDS));
    /* A key that came through an environment variable often has its line breaks escaped. */
    Str key = str_replace(arena, dict_get_str(self->credentials, "private_key"), S("\\n"), S("\n")), assertion;
    TRY(jwt_sign(arena, claims, key, &assertion, err));
    *out = dict_new(arena);
    dict_set(*out, "grant_type", value_cstr("urn:ietf:params:oauth:grant-type:jwt-bearer"));
    dict_set(*out, "assertion", value_str(assertion));
    return true;
}

static Dict *refresh_form(const SignIn *self) {
    Dict *form = oauth_refresh_form(self->arena, dict_get_str(self->credentials, "refresh_token"));
    dict_set(form, "client_id", dict_get(self->credentials, "client_id"));
    dict_set(form, "client_secret", dict_get(self->credentials, "client_secret"));
    return form;
}

static bool own_token(const SignIn *self, Http *http, AccessToken *out, Error *err) {
    *out = (AccessToken){dict_get_str(self->settings, "token"), INFINITY};
    if (!self->credentials)
        return true;
    Str uri = str_or(dict_get_str(self->credentials, "token_uri"),
                     str_or(dict_get_str(self->settings, "token_uri"), S(GOOGLE_TOKEN_URI)));
    Dict *form;
    if (dict_get_str(self->credentials, "private_key").len)
        TRY(assertion_form(self, uri, &form, err));
    else
        form = refresh_form(self);
    return oauth_exchange(http, self->arena, (HttpRequest){.url = uri}, form, out, err);
}

/* Trades `token` for one of the service account's. */
static bool impersonate(const SignIn *self, Http *http, Str account, AccessToken *token, Error *err) {
    Arena *arena = self->arena;
    Str usual_url =
        str_format(arena, "https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/%s:generateAccessToken",
                   http_escape(arena, account).ptr);
    Dict *body = dict_new(arena);
    dict_set(body, "scope", value_of_strs(arena, scopes_of(self)));
    HttpRequest request = {.url = str_or(dict_get_str(self->settings, "service_account_impersonation_url"), usual_url),
                           .bearer = token->text,
                           .body = json_text(arena, value_dict(body)),
                           .repeatable = true};
    http_add_header(arena, &request.headers, "Content-Type", S("application/json"));
    HttpReply reply;
    TRY(http_send(http, arena, &request, &reply, err));
    const Dict *answer = http_json(arena, reply.body);
    *token = (AccessToken){dict_get_str(answer, "accessToken"), clock_seconds() + LIFETIME_SECONDS};
    if (!token->text.len)
        return fail(err, "cannot act as %.*s (HTTP %d): %.*s", STR_ARG(account), reply.status,
                    STR_ARG(dict_get_str(dict_get_dict(answer, "error"), "message")));
    secret_add(token->text);
    return true;
}

static bool renew_if_due(SignIn *self, Http *http, Str rejected, Error *err) {
    Str account = dict_get_str(self->settings, "impersonate_service_account");
    bool is_own = isinf(self->token.expires_at);
    if (token_is_fresh(self->token) && !str_eq(self->token.text, rejected) && !(account.len && is_own))
        return true;
    AccessToken token;
    TRY(own_token(self, http, &token, err));
    if (account.len)
        TRY(impersonate(self, http, account, &token, err));
    self->token = token;
    return true;
}

bool sign_in_token(SignIn *sign_in, Http *http, Str rejected, Str *out, Error *err) {
    pthread_mutex_lock(&sign_in->lock);
    bool ok = renew_if_due(sign_in, http, rejected, err);
    *out = sign_in->token.text;
    pthread_mutex_unlock(&sign_in->lock);
    return ok;
}
