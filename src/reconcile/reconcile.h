/* Proving an incremental model equal to its full refresh, and repairing it. */
#pragma once
#include "materialize/materialize.h"

typedef struct ReconcileOptions {
    bool repair;
    bool keep_extra; /* rows that the source no longer has are no fault */
} ReconcileOptions;

/* `drip reconcile` for one model. The outcome is a pass when the table is equal or repaired, a fail when it is not, and
 * a no-op when the model is skipped. Its response is the model's report. */
MUST_USE bool reconcile_node(Task *task, ReconcileOptions options);
/* Writes reconcile.json and reconcile.md from a list of reports. */
MUST_USE bool reconcile_write_reports(Arena *arena, Str folder, Dict *metadata, const List *reports, Error *err);

/* Follows every node that was built without error, and checks an incremental model when a check is due. False when
 * on_drift or --warn-error turns what it found into a failure. */
MUST_USE bool reconcile_after_run(Task *task);
