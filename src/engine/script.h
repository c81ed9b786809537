/* A Driver's `execute` and `unload`, for one that can run a script into a RowSink. */
#pragma once
#include "engine/row_sink.h"

typedef bool ScriptRunner(Connection *connection, Str script, RowSink sink, Error *err);

MUST_USE bool script_execute(ScriptRunner *run, Connection *connection, Request request, Arena *arena, Reply *out,
                             Error *err);
MUST_USE bool script_unload(ScriptRunner *run, Connection *connection, Str sql, Str path, Error *err);
