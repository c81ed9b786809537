/* lookback='auto': a fingerprint of each batch's SQL and inputs, kept in drip_state, tells which batches to rebuild.
 * It is taken before the batch is built, so an input that changes meanwhile is seen by the next run. */
#pragma once
#include "materialize/microbatch/inputs.h"
#include "materialize/microbatch/schedule.h"

typedef struct Fingerprints Fingerprints;

/* `sql` is one batch, rendered the same way in every run. */
MUST_USE bool fingerprints_take(Build *build, Schedule schedule, Str sql, Inputs inputs, Fingerprints **out);
/* Those of `batches` whose fingerprint is not the remembered one. */
Windows fingerprints_changed(Fingerprints *prints, Windows batches);
/* Forgets these batches, or all when `batches` is NULL, before they are rebuilt; false when that cannot be saved. */
bool fingerprints_forget(Fingerprints *prints, const Windows *batches);
/* True when a batch's inputs have no rows now, and are not known to have had none when it was built. */
bool fingerprints_inputs_vanished(const Fingerprints *prints, Window batch);
/* True when they are known to have fewer rows than when it was built. */
bool fingerprints_inputs_shrank(const Fingerprints *prints, Window batch);
/* True when they have shrunk, and one of them starts only after the batch. */
bool fingerprints_an_input_was_purged(const Fingerprints *prints, Window batch);
/* Remembers a batch that was built, or else kept as it was. */
void fingerprints_note(const Fingerprints *prints, Window batch, bool was_kept);
