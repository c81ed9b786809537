/* Finding the columns that differ from run to run by nature: the clock, random values and the run's own id. */
#pragma once
#include "adapter/column.h"
#include "context/context.h"

/* The names of those among `columns`. `sql` is the node as `context` renders it. Names are followed through the query's
 * select lists and the models upstream, so a name that is volatile anywhere on the way counts as volatile. */
Strs volatile_columns(Context *context, Str sql, Columns columns);
/* The same, also looking into the database's own views, which takes queries. */
Strs volatile_columns_thoroughly(Context *context, Str sql, Columns columns);
/* Of a node upstream of the context's: those that hold nothing else, unlike `coalesce(ended_at, now())`. */
Strs wholly_volatile_columns(Context *context, const Node *node, Columns columns);
/* Those that are computed from a sum, or from a list or joined text with no `order by`. */
Strs order_dependent_columns(Context *context, Str sql, Columns columns);
