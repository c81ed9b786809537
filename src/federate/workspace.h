/* A private DuckDB, which spills to disk, in which one node's SQL runs. Each input is a view there. Before a statement
 * runs, it is planned over empty tables, and the views are pointed at files of just the rows and columns that it needs.
 */
#pragma once
#include "federate/federate.h"
#include "federate/input.h"

struct Workspace {
    Context *home; /* on the node's own output */
    Context *context;
    Str folder;
    Inputs inputs;
    Input *own_table; /* `this` of a model, which is among `inputs` */
    bool is_supplying;
};

/* The nodes whose tables this node's SQL may read: its parents, and those of its ephemeral parents or of the model
 * that it unit-tests. */
Nodes stored_inputs(Arena *arena, const Node *node);
/* `context` on another output, with a session of its own. */
Context *context_on(Context *context, Output *output);

/* Frees its memory now. Otherwise that, and its folder, go with the arena of `home`. */
void workspace_close(Workspace *workspace);

/* Whether the query can run by itself. Fetches nothing. */
MUST_USE bool workspace_accepts(Workspace *workspace, Str sql, bool *out);
/* Fetches what the query needs, and gives its columns, whose types can depend on the rows. */
MUST_USE bool workspace_prepare(Workspace *workspace, Str sql, Columns *out);
/* Each runs a statement on the rows that workspace_prepare has fetched. */
MUST_USE bool workspace_run_prepared(Workspace *workspace, const char *macro, Args args);
MUST_USE bool workspace_unload_prepared(Workspace *workspace, Str sql, Str path);
