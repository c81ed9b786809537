/* Bulk loading for engines that have nothing faster than INSERT statements of many rows. */
#pragma once
#include "engine/engine.h"
#include "engine/sql_syntax.h"

typedef struct InsertStyle {
    char quote; /* of names */
    const SqlSyntax *syntax;
    bool casts; /* the engine will not read text as another type unless told to */
} InsertStyle;

/* Runs each statement through the connection's own `execute`. Those that ran before a failure stay done. */
MUST_USE bool insert_rows(Connection *connection, const Load *load, InsertStyle style, int64_t *row_count, Error *err);
