/* `show`: the first --limit rows of a query. A preview has "text", laid out as a table, and "rows", a dict each. */
#pragma once
#include "run/run.h"

/* Each result's `details` is its preview. */
extern const Job job_show;

/* Sends `sql` as it is, to the output of `node`, or with NULL to the target. */
MUST_USE bool show_sql(Runtime *runtime, Node *node, Str sql, Dict **preview, Error *err);
