/* Models that read from several outputs of the profile, or write to another than they read. */
#pragma once
#include "materialize/incremental/plan.h"

/* Adds the materializations f_table and f_incremental. Call before the project is parsed. */
void federate_register(Runtime *runtime);

/* Readies a task for materialize(): a test moves to where its inputs can be read, and an ordinary model that would
 * read across outputs fails. */
MUST_USE bool federate_route(Task *task);
/* The context in which the SQL of `home`'s node is rendered and run, which is `home` for most. */
MUST_USE bool federate_context(Context *home, Context **out);
/* The relation that an output's own session reads a node as: for an output of files, a reader of them. */
MUST_USE bool federate_locate(Context *context, const Node *node, Relation *relation);

/* For reconcile, on an f_incremental model. */
typedef struct Workspace Workspace;
MUST_USE bool federate_plan(Build *build, Plan *out);
MUST_USE bool workspace_open(Context *home, Workspace **out);
/* Renders in DuckDB's dialect. Whatever a statement on its session reads is fetched first. */
Context *workspace_context(Workspace *workspace);
/* True when `sql`, or a statement so far, reads the model's own table. */
bool workspace_reads_own_table(const Workspace *workspace, Str sql);
bool workspace_reads_billed_output(const Workspace *workspace);
/* Runs `sql` in the workspace and brings its rows to the build's output, where `build->sql` then gives them.
 * The workspace can run nothing afterwards. */
MUST_USE bool deliver_rows(Workspace *workspace, Build *build, Str sql);
