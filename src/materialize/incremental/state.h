/* What drip remembers of incremental models, in the table drip_state.records of the target database. Losing it, or
 * lacking the right to write it, costs only time, so nothing here can fail a node. Call these outside a transaction.
 *
 * A record is a dict of facts about one relation, with its time in microseconds under "at". Its kind is one of:
 *   "full"   a full build: sql (a checksum), seconds, the rows_* counts, bytes_processed, bytes_billed
 *   "run"    an incremental run: the same
 *   "check"  a comparison with the full query: sql, seconds, verdict, the counts of each difference, and `days`, a
 *            dict from date to differing rows
 *   "batch"  one batch of a lookback='auto' model: fingerprint, input_rows */
#pragma once
#include "materialize/incremental/counts.h"

enum { STATE_FORMAT_VERSION = 1 };

/* Remembers a record about the context's node, to be written by the next state_save. */
void state_note(Context *context, const char *kind, Str item, Dict *facts);
/* A "full" or "run" record of a build that began at `started`, in clock_seconds. */
void state_note_build(Context *context, bool is_full, double started, RowCounts counts);
/* Writes what has been noted for the context's output; false when it could not. */
bool state_save(Context *context);
/* The same for every output, at the end of a run. */
void state_save_all(Runtime *runtime);

/* The node's newest "full" or "check" record, or NULL. */
const Dict *state_latest(Context *context, const char *kind);
/* True when this invocation has added to the node's table rather than built it anew. */
bool state_ran_incrementally(Context *context);
/* The newest "batch" record of each of the node's batches, by batch id. None if the last run took no fingerprints. */
Dict *state_batches(Context *context);
/* For the docs page: every relation's name to the list of its other records, oldest first, each with its "kind". */
Dict *state_history(Context *context);
