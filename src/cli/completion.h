/* Shell completion. The scripts under assets/completion ask `drip __complete WORD...` what may come next. */
#pragma once
#include "cli/invocation.h"

/* Prints a line, "word:meaning" or "word", for each. With none, the shell offers files. */
ExitCode completion_offer(Arena *arena, Strs words);
