#include "engine/script.h"
#include "engine/plain_csv.h"

bool script_execute(ScriptRunner *run, Connection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    size_t wanted = request.row_limit ? request.row_limit : SIZE_MAX;
    return run(connection, request.sql, (RowSink){arena, out, request.fetch ? wanted : 0}, err);
}

bool script_unload(ScriptRunner *run, Connection *connection, Str sql, Str path, Error *err) {
    FILE *file;
    TRY(csv_create(path, &file, err));
    Arena *scratch = arena_new();
    Reply reply;
    bool ok = run(connection, sql, (RowSink){scratch, &reply, SIZE_MAX, file}, err);
    arena_free(scratch);
    return csv_finish(file, path, ok, err);
}
