/* What a model's hooks mean for comparing it, as far as their text shows. Running them could write. */
#pragma once
#include "materialize/build.h"

/* What the post-hooks do to the model's own rows. */
typedef struct HookEffects {
    Strs set_columns; /* by `update {{ this }}` */
    bool deletes, inserts;
} HookEffects;

HookEffects hooks_effects(const Build *build);
/* Runs the SET statements among the pre-hooks, and no others: the query's rows may depend on a time zone. */
MUST_USE bool hooks_set_session(Build *build);
