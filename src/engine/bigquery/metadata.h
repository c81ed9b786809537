/* Datasets and tables, read from the REST API at no charge, where INFORMATION_SCHEMA bills every query. Macros ask by
 * statements that GoogleSQL does not have, with every name in backticks:
 *
 *   show datasets PROJECT            a row for each: name
 *   show tables PROJECT.DATASET      a row for each: project, name, dataset, type
 *   describe TABLE                   a row for each column: name, type
 *   show table TABLE                 one row: the table's resource, as JSON
 *   patch table TABLE {...}          changes that resource; given an `etag`, only if nobody else has
 *   show dataset, patch dataset      the same for PROJECT.DATASET
 *
 * What does not exist has no rows. */
#pragma once
#include "engine/server.h"

typedef struct TableName {
    Str project, dataset, table;
} TableName;

bool metadata_is_asked_by(Str sql);
MUST_USE bool metadata_run(Link *link, Statement *statement, Error *err);
/* `*out` is NULL when there is no such table or dataset. */
MUST_USE bool metadata_resource(Link *link, Arena *arena, TableName name, const Dict **out, Error *err);
