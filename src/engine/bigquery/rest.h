/* One call of the REST API: signed, and sent again while the fault is a passing one. Every call that drip makes is safe
 * to repeat, since a job carries an id of drip's own. The server's `shared` is its SignIn. */
#pragma once
#include "engine/bigquery/sign_in.h"
#include "engine/server.h"

typedef struct Answer {
    HttpReply reply; /* its status is 0 when none came */
    Dict *json;      /* NULL when the body is not a JSON object */
    bool in_doubt;   /* some try may have been acted on without our hearing of it */
} Answer;

/* The address of a project, ready for more of the path. */
Buf rest_project_url(const Link *link, Arena *arena, Str project);
void rest_add_path(Buf *url, const char *collection, Str name);
/* Fails, in BigQuery's words, unless the status is a success. `out` is filled either way. */
MUST_USE bool rest_send(Link *link, Arena *arena, HttpRequest request, Answer *out, Error *err);
/* The same, for a reply that must be a JSON object. */
MUST_USE bool rest_call(Link *link, Arena *arena, HttpRequest request, Answer *out, Error *err);
/* Sends it once, and tells only whether it succeeded. */
bool rest_try(Link *link, Arena *arena, HttpRequest request);
/* Whether the same thing may well succeed a little later. */
bool rest_is_passing_fault(Str reason);
