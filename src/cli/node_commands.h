/* What the commands that work on nodes share. */
#pragma once
#include "cli/invocation.h"

/* Runs the command's job on the selected nodes, and writes run_results.json if `retry` could use it. */
MUST_USE bool work_on_selected(Invocation *invocation, Run *out, Error *err);
/* Prints the first rows of each seed that was loaded. */
MUST_USE bool preview_seeds(const Invocation *invocation, Results results, Error *err);
