/* Trading a grant for an OAuth 2.0 access token. Holds no state. */
#pragma once
#include "engine/http.h"
#include "value/value.h"

typedef struct AccessToken {
    Str text;          /* registered as a secret */
    double expires_at; /* in clock_seconds */
} AccessToken;

/* False when there is none, or it is about to expire. */
bool token_is_fresh(AccessToken token);
/* Posts `form`, a dict of texts, to the token endpoint that `request` names. */
MUST_USE bool oauth_exchange(Http *http, Arena *arena, HttpRequest request, const Dict *form, AccessToken *out,
                             Error *err);
/* The form that presents a refresh token. */
Dict *oauth_refresh_form(Arena *arena, Str refresh_token);
