/* What a model's hooks mean for comparing it, as far as their text shows. Running them could write. */
#pragma once
#include "materialize/build.h"

/* What the post-hooks do to the model's own rows. */
typedef struct HookEffects {
    Strs set_columns; /* by `update {{ this }}` */
    Strs purges;      /* the unrendered conditions of plain `delete from {{ this }} where ...` statements */
    bool deletes;     /* in some other way */
    bool inserts;
} HookEffects;

HookEffects hooks_effects(const Build *build);
/* Runs the SET statements among the pre-hooks, and no others: the query's rows may depend on a time zone. */
MUST_USE bool hooks_set_session(Build *build);
/* Adds a condition for each of the purges, met by the rows that it leaves. */
MUST_USE bool hooks_add_scope(Build *build, const HookEffects *effects, Strs *scope);
/* The same effects, found by rendering the hooks, which shows those inside macros and blocks too. */
HookEffects hooks_hidden_effects(Build *build);
