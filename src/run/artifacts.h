/* The JSON files under target/ that dbt's ecosystem reads. Each is replaced atomically, and none is written under
 * --no-write-json. */
#pragma once
#include "run/result.h"

Str artifact_path(Arena *arena, const Runtime *runtime, const char *name);
/* The version, times and invocation id that head every artifact. */
Dict *artifact_metadata(Arena *arena, const Runtime *runtime);
/* An artifact with only its `metadata`. `schema` is such as "run-results/v6". */
Dict *artifact_new(Arena *arena, const Runtime *runtime, const char *schema);
/* The caller has masked the secrets. */
MUST_USE bool artifact_write(const Runtime *runtime, Str path, Dict *artifact, Error *err);
/* `out` is NULL when there is no such file. */
MUST_USE bool artifact_read(Arena *arena, Str path, Dict **out, Error *err);

/* semantic_manifest.json too. */
MUST_USE bool artifact_write_manifest(const Runtime *runtime, Error *err);
MUST_USE bool artifact_write_run_results(const Runtime *runtime, Results results, double seconds, Error *err);
