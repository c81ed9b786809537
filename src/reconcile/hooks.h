/* What a model's post-hooks do to its own rows, as far as their text shows. They are not rendered, since that could
 * write. Holds no state. */
#pragma once
#include "adapter/dialect.h"
#include "manifest/manifest.h"

typedef struct HookEffects {
    Strs set_columns; /* by `update {{ this }}` */
    bool deletes, inserts;
} HookEffects;

HookEffects hook_effects(Arena *arena, const Node *node, const Dialect *dialect);
