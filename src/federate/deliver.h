/* Bringing the rows of a workspace's query to the output that is being built. See also deliver_rows. */
#pragma once
#include "federate/workspace.h"

/* deliver_rows, for a build that does nothing with `build->sql` but copy it into a new table. */
MUST_USE bool deliver_rows_to_copy(Workspace *workspace, Build *build, Str sql);
/* Replaces the build's target with a table of the query's rows. */
MUST_USE bool deliver_table(Workspace *workspace, Build *build, Str sql);
