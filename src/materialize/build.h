/* The steps that materializations share. SQL text comes from macros, so projects can override it. */
#pragma once
#include "context/catalog.h"
#include "context/macros.h"
#include "materialize/materialize.h"

/* One node being built. */
typedef struct Build {
    Context *context;
    Arena *arena;
    Error *err;
    const Dialect *dialect;
    Node *node;
    Dict *config;
    Relation *target;     /* typed as it will be */
    Relation *existing;   /* NULL on a first build */
    Str sql;              /* the compiled query; empty for a seed. A Python model has one only after build_begin */
    Buf script;           /* the statements that changed something, for target/run */
    Dict *response;       /* becomes `adapter_response` */
    Str message;          /* the bracket on the node's line; the last change's status unless set */
    Relations scratch;    /* dropped when the build ends, however it ends */
    Reply last_change;    /* fills in whatever `response` and `message` lack */
    bool is_full_refresh; /* what should_full_refresh() said */
    bool committed;
    bool hook_was_cut;                      /* see hook_guard.h */
    bool skips_pre_hooks, skips_post_hooks; /* for all but the first and the last of a model's batches */
} Build;

/* Finds the target and what is stored there. */
MUST_USE bool build_open(Context *context, RelationType type, Build *out);
/* Pre-hooks outside the transaction, BEGIN, drip_lock_relation, pre-hooks inside it, then the sql_header. Without
 * transactional DDL no transaction is left open: call session_begin after the last DDL, before changing rows. */
MUST_USE bool build_begin(Build *build);
/* The last step of build_begin, for a batch that joins a transaction already begun: gives a Python model its `sql`. */
MUST_USE bool build_run_python(Build *build);
/* Indexes when `rebuilt`, grants, persist_docs, post-hooks inside the transaction, COMMIT, then those outside it. */
MUST_USE bool build_commit(Build *build, bool rebuilt);
/* Ends every build: rolls back unless `ok`, drops the scratch relations, writes target/run, stores the "main" result
 * and gives the materialization's return value. Returns `ok`, keeping the first error. */
MUST_USE bool build_close(Build *build, bool ok, Value *out);

/* The whole life of a build round `steps`, which runs in its transaction. For a native materialization to return. */
MUST_USE bool build_run(Context *context, RelationType type, bool (*steps)(Build *build), Value *out);

/* Runs SQL that changes something, adding it to the script. Blank SQL does nothing. `reply` may be NULL. */
MUST_USE bool build_change(Build *build, Str sql, Reply *reply);
/* The same for the text of a macro. */
MUST_USE bool build_change_by(Build *build, const char *macro, Args args, Reply *reply);
/* The same, for housekeeping whose status is not the node's. */
MUST_USE bool build_tidy_by(Build *build, const char *macro, Args args);
/* Runs a macro's query and fetches its rows. */
MUST_USE bool build_ask(Build *build, const char *macro, Args args, Reply *reply);
/* A reply's cell as a whole number; 0 for NULL. */
int64_t reply_int(const Reply *reply, size_t row, size_t column);

/* Puts a query's rows in a scratch table named after the target and `purpose`: a temporary one where possible. */
MUST_USE bool build_stage(Build *build, const char *purpose, Str sql, Relation **out);
/* Only the name for such a table, free to be created. */
MUST_USE bool build_staging_name(Build *build, const char *purpose, Relation **out);
/* A real table's name beside the target, with any leftover of a killed run dropped. It is scratch until swapped in. */
MUST_USE bool build_aside(Build *build, Relation **out);
/* Replaces the target with a table of the query's rows, honouring its contract. `check` is optional: it sees the new
 * table while a failure can still bring the old one back. */
typedef bool (*TableCheck)(Build *build, Relation *table, void *data);
MUST_USE bool build_replace_table(Build *build, Str sql, TableCheck check, void *data);
/* True when the project has its own macro for creating a relation of the target's type. */
bool build_has_own_create(const Build *build);
/* Creates `table` from the query's rows, honouring the contract. */
MUST_USE bool build_create_table(Build *build, Relation *table, Str sql);
/* The same replacement for a table that takes several statements to make: `make` creates and fills `table`. */
typedef bool (*TableMaker)(Build *build, Relation *table, void *data);
MUST_USE bool build_replace_table_by(Build *build, TableMaker make, void *data);
/* Puts a view or materialized view of the query in the target's place, by the target's type. */
MUST_USE bool build_replace_view(Build *build, Str sql);
/* Fails unless the query's columns are those of the node's contract, if it enforces one. Staging does not check. */
MUST_USE bool build_check_contract(Build *build, Str sql);

/* Tells the user something about this node that is no fault. */
PRINTF_LIKE(2) void build_notice(Build *build, const char *format, ...);
