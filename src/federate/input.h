/* One table that a workspace reads from an output, and the moving of its rows into a local file. */
#pragma once
#include "materialize/build.h"

typedef struct Input {
    const Node *node;
    Context *context; /* on the output that holds it */
    Relation *name;   /* the view that stands for it in the workspace */
    Str shape;        /* an empty table of its columns there, which plans are made on */
    Str path;         /* of its fetched rows */

    /* Set when a statement first names it. */
    Relation *from; /* the relation on its own output */
    List *arrivals; /* for each column, how it travels: see drip_arrival in macros/common/federate.sql */

    Str fetched_by; /* the query whose rows are in `path` */
    Str rows_sql;   /* reads them in the workspace */
} Input;
typedef VEC(Input *) Inputs;

/* What one statement needs of an input. */
typedef struct Demand {
    bool is_read, needs_every_row;
    bool *needs_column;
    Strs conditions; /* in the input's own dialect; a row that meets any of them is needed */
} Demand;

MUST_USE bool input_describe(Input *input, bool is_own_table);
/* Fetches what is demanded, unless `path` holds just that already, and sets `rows_sql`. */
MUST_USE bool input_fetch(Input *input, const Demand *demand, Context *local);

/* Rewords `err` if it is about one of this input's values. */
void input_explain_failure(const Input *input, Error *err);

/* Runs a macro's SQL in the context's session. `reply` may be NULL. */
MUST_USE bool run_macro(Context *context, const char *macro, Args args, Reply *reply);
