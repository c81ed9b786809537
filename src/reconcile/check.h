/* One comparison of one model, as it passes through this layer's steps. */
#pragma once
#include "federate/federate.h"
#include "materialize/incremental/counts.h"
#include "materialize/incremental/plan.h"
#include "reconcile/hooks.h"
#include "reconcile/reconcile.h"
#include "reconcile/settings.h"

typedef enum Fault { FAULT_MISSING, FAULT_CHANGED, FAULT_DUPLICATED, FAULT_EXTRA, FAULT_COUNT } Fault;
extern const char *const fault_names[FAULT_COUNT];

typedef struct Check {
    Build build;
    Plan plan;
    ReconcileSettings settings;
    ReconcileOptions options;
    bool is_unasked; /* it follows a run, so only missing and stale rows are faults */

    bool built_from_other_sql;
    HookEffects hooks;

    /* expected.c */
    Str skip_reason;
    Strs queries;         /* together they are the full refresh: one, or one for each batch */
    Workspace *workspace; /* where a federated model's query runs */
    Strs volatile_names;
    Value expected; /* its rows, as they can follow FROM */
    Columns expected_columns;
    Strs scope; /* conditions that choose the rows to compare */

    /* sides.c */
    Dict *comparison; /* see macros/common/reconcile */
    Columns columns, compared, new_columns;
    Strs keys, identity;
    bool key_is_unique; /* it is taken to name one row, not a group */
    Strs aggregates;    /* of a model with no key: the columns that do not say which row is which */

    /* compare.c */
    Relation *verdicts; /* NULL when every bucket agrees */
    int64_t faults[FAULT_COUNT];
    int64_t repeated_keys; /* that are stored at most once, and that the full query has several rows for */

    /* refine.c */
    Strs declared_key;    /* from the tests, constraints or column names of a model whose strategy has none */
    Strs order_dependent; /* columns that differ, and whose aggregates may have met their rows in another order */

    Dict *report; /* as reconcile.json has it */
} Check;

/* Does all of the steps below, and remembers the verdict. Set `options` and `is_unasked` first. */
MUST_USE bool check_model(Context *context, Check *check);
/* True when the table differs in a way that counts for this check. */
bool check_found_drift(const Check *check);
/* The condition on drip_verdict that picks out the rows to report and repair. */
Str check_fault_condition(const Check *check);

/* Renders the full refresh, or sets `skip_reason`. Writes nothing. */
MUST_USE bool expected_render(Check *check);
MUST_USE bool expected_prepare(Check *check);
/* Decides what is compared and how, or sets `skip_reason`. */
MUST_USE bool sides_describe(Check *check);
/* Sets `skip_reason` for a model that keeps the rows of each run apart. */
MUST_USE bool history_skip_if_kept(Check *check);
MUST_USE bool compare_sides(Check *check);
/* Whether some key that is not NULL has several of `rows`. Never so for a merge. */
MUST_USE bool compare_has_groups(Check *check, Value rows, bool *out);
/* Adds to `volatile_names` the columns that a closer look shows to be so. */
MUST_USE bool refine_volatile_columns(Check *check, bool *found);
/* Leaves out what the post-hooks turn out to change once they are rendered. */
MUST_USE bool refine_hooks(Check *check, bool *found);
/* Sets `order_dependent`; true if there are any. */
bool refine_row_order(Check *check);
/* Sets `declared_key`, if it would pair rows and is unique on both sides. */
MUST_USE bool refine_key(Check *check, bool *found);
/* Takes into `scope` the twins that lie outside `where`. */
MUST_USE bool refine_scope(Check *check, bool *widened);
/* Adds sample keys, the days affected, lateness and the likely causes to the report. */
MUST_USE bool diagnose(Check *check);
MUST_USE bool repair_schema(Check *check);
MUST_USE bool repair_rows(Check *check);
