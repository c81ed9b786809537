/* dbt's Jinja names for one node. A Context is cheap to make, resolves names lazily and belongs to one thread. Its
 * functions allocate in `arena` and fail into `err`. */
#pragma once
#include "adapter/relation.h"
#include "adapter/session.h"
#include "context/runtime.h"

typedef enum Mode {
    MODE_PROFILE,  /* profiles.yml and packages.yml: var, env_var with secrets, no macros */
    MODE_SETTINGS, /* dbt_project.yml and properties files: adds `target`; a missing var fails */
    MODE_DOCS,     /* descriptions: adds doc() */
    MODE_NAMING,   /* generate_schema_name and its kin, and query-comment: macros, but no ref or database */
    MODE_PARSE,    /* the first pass, on any thread: `execute` is false; ref, source and config are recorded */
    MODE_EXECUTE,
} Mode;

typedef struct Context {
    Render render; /* `host` points back here */
    Arena *arena;
    Error *err;
    Runtime *runtime;
    Mode mode;
    Node *node;       /* NULL for YAML and run-operation */
    Package *package; /* whose macros and vars come first */
    Output *output;
    Dict *names; /* extra names, which hide all others: `sql`, `results`, a unit test's overrides */

    /* MODE_PARSE adds to the node's refs, sources, functions, metrics and macros, and to these, in `arena`. */
    List *config_calls; /* one dict for each config() call */
    Strs doc_blocks;    /* MODE_DOCS: the ids that doc() was asked for */

    /* MODE_EXECUTE */
    Session *session;
    Window batch; /* cuts each input that has an event_time, and fills `model.batch` */
    Str batch_id;
    bool as_full_refresh;  /* is_incremental() is false and should_full_refresh() true, whatever the config says */
    bool as_incremental;   /* the reverse, as for the later batches of a full refresh */
    Dict *replaced_inputs; /* unique id to the relation that ref(), source() or `this` gives instead */
    Dict *overridden_vars, *overridden_env_vars, *overridden_macros; /* a unit test's */
    Value invocation_id, run_started_at;                             /* when defined, stand in for the real ones */
    Dict *stored_results;                                            /* store_result and load_result */

    /* This layer's own. */
    Nodes ctes; /* the ephemeral models that ref() has named */
    Dict *model, *target;
    struct CatalogChanges *catalog_changes;
} Context;

/* `node` may be NULL, which means the root package. In MODE_EXECUTE it gets a session on the node's output. */
Context *context_new(Arena *arena, Runtime *runtime, Mode mode, Node *node, Error *err);
/* The same node, session, settings and names in a shorter-lived arena, for another render of it. */
Context *context_fork(Arena *arena, const Context *context);
static inline Context *context_of(const Call *call) { return call->render->host; }
void context_set(Context *context, const char *name, Value value);
/* What should_full_refresh() says, which a project may override: else --full-refresh, under the node's config. */
MUST_USE bool context_is_full_refresh(Context *context, bool *out);

/* Compiles and renders `text`, which errors call `path`. */
MUST_USE bool context_render(Context *context, Str text, Str path, Str *out);
MUST_USE bool context_render_native(Context *context, Str text, Str path, Value *out);
/* A copy of `value` with each string at any depth rendered natively. */
MUST_USE bool context_render_data(Context *context, Value value, Str path, Value *out);
/* Renders the node's own code in the context's mode; a generic test gets its arguments. Ephemeral models are not
 * spliced in. */
MUST_USE bool context_render_node(Context *context, Str *out);
/* The context in which `reader` renders one of its ephemeral inputs. */
Context *ephemeral_context(const Context *reader, Node *node);
/* The node's SQL, ready to run: rendered, with its ephemeral inputs spliced in. Changes neither node nor files. */
MUST_USE bool context_node_sql(Context *context, Str *out);
/* context_node_sql, then records the result on the node, as `sql` and `compiled_code`, and under target/compiled. */
MUST_USE bool context_compile(Context *context);
/* Writes the node's file under target/run: what `write()` and statement('main') do. */
MUST_USE bool context_write_run_file(Context *context, Str sql);

/* The relation that a node is built as, with no filter and no deferral. */
Relation *context_relation_of(Context *context, const Node *node);
/* What ref() or source() gives for one of the node's inputs: deferred, located and filtered. */
MUST_USE bool context_input_relation(Context *context, const Node *input, Relation **out);
