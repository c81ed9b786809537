/* The one path by which rows enter a stored incremental table:
 * stage -> compare schemas -> check keys -> alter -> drop unchanged rows -> apply the strategy. */
#pragma once
#include "materialize/incremental/counts.h"
#include "materialize/incremental/keys.h"
#include "materialize/incremental/plan.h"

typedef struct Update {
    Build *build;
    const Plan *plan;
    Relation *rows;  /* staged, and by the time a strategy sees them, in the table's own types */
    Columns columns; /* of `rows` */
    SchemaChange schema;
    KeySurvey survey; /* of the key, or of insert_overwrite's partitions */
    /* A batch that would lose rows, or all of them, is left as it is, and `was_held_back` is set. */
    bool must_not_shrink, must_not_empty, was_held_back;
    int64_t rows_outside_batch;
    RowCounts counts;
} Update;

/* Brings `build->sql`'s rows into `build->target`, inside the build's transaction. Set `build` and `plan` first. */
MUST_USE bool update_table(Update *update);
/* Checks a table that has just been built in full, as a TableCheck whose data is an Update, and counts its rows. */
MUST_USE bool update_check_first_build(Build *build, Relation *table, void *data);

/* Runs the plan's strategy on some rows. */
MUST_USE bool update_apply(Update *update, Relation *rows, Strs keys, Strs predicates, Reply *reply);
/* The same, for a strategy whose effect is unknown: the counts come from the table's size before and after. */
MUST_USE bool update_apply_unforeseen(Update *update);
/* Leaves out the staged rows whose key is stored already. */
MUST_USE bool update_spare_stored_groups(Update *update);

/* merge and delete+insert with a key. */
MUST_USE bool upsert(Update *update);
/* Settles the rows whose key is wholly NULL. If they are unrelated rows, it stores them and takes them out of
 * `update->rows`. */
MUST_USE bool upsert_null_keys(Update *update);
