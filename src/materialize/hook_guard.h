/* Under --empty and --sample a hook's inputs are cut short too, so one that deletes the rows that they lack, or the
 * rows that the model is about to read again, would lose data. */
#pragma once
#include "materialize/build.h"

/* Until hook_guard_end, such statements are left out of what the build's session runs, if its table's rows are to stay.
 */
void hook_guard_begin(Build *build);
void hook_guard_end(Build *build);
