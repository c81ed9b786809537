#include "run/artifacts.h"
#include "base/digest.h"
#include "base/fs.h"
#include "run/events.h"
#include "run/semantic_artifact.h"
#include "value/datetime.h"
#include "value/json.h"
#include "value/masked.h"
#include <unistd.h>

static bool writes_json(const Runtime *runtime) { return dict_get_bool(runtime->flags.all, "write_json", true); }

Str artifact_path(Arena *arena, const Runtime *runtime, const char *name) {
    return path_join(arena, runtime->target_path, str_of(name));
}

Dict *artifact_metadata(Arena *arena, const Runtime *runtime) {
    Dict *metadata = dict_new(arena);
    dict_set(metadata, "dbt_version", value_cstr(DBT_VERSION));
    dict_set(metadata, "generated_at", value_str(clock_iso(arena, clock_now())));
    dict_set(metadata, "invocation_id", value_str(runtime->invocation_id));
    dict_set(metadata, "invocation_started_at", value_str(clock_iso(arena, runtime->started_at)));
    dict_set(metadata, "env", value_masked(arena, value_dict(custom_environment(arena))));
    return metadata;
}

Dict *artifact_new(Arena *arena, const Runtime *runtime, const char *schema) {
    Dict *metadata = dict_new(arena), *artifact = dict_new(arena);
    dict_set(metadata, "dbt_schema_version",
             value_str(str_format(arena, "https://schemas.getdbt.com/dbt/%s.json", schema)));
    dict_update(metadata, artifact_metadata(arena, runtime));
    dict_set(artifact, "metadata", value_dict(metadata));
    return artifact;
}

bool artifact_write(const Runtime *runtime, Str path, Dict *artifact, Error *err) {
    if (!writes_json(runtime))
        return true;
    Str text = json_text(artifact->arena, value_dict(artifact));
    return fs_replace(path, &text, 1, err);
}

bool artifact_read(Arena *arena, Str path, Dict **out, Error *err) {
    *out = NULL;
    if (!fs_exists(path))
        return true;
    Str text;
    Value artifact;
    TRY(fs_read_text(arena, path, &text, err));
    TRY(json_parse(arena, text, path, &artifact, err));
    if (artifact.type != TYPE_DICT || !dict_get_list(artifact.dict, "results"))
        return fail(err, "%.*s is not an artifact of drip or dbt: it has no `results`", STR_ARG(path));
    *out = artifact.dict;
    return true;
}

static Value quoting_to_dict(Arena *arena, Quoting quoting) {
    Dict *parts = dict_new(arena);
    dict_set(parts, "database", value_bool(quoting.database));
    dict_set(parts, "schema", value_bool(quoting.schema));
    dict_set(parts, "identifier", value_bool(quoting.identifier));
    dict_set(parts, "column", NONE);
    return value_dict(parts);
}

bool artifact_write_manifest(const Runtime *runtime, Error *err) {
    if (!writes_json(runtime))
        return true;
    Arena *arena = runtime->arena;
    Str project = runtime->manifest->root->name;
    Dict *metadata = artifact_metadata(arena, runtime);
    dict_set(metadata, "project_name", value_str(project));
    dict_set(metadata, "project_id", value_str(md5_hex(arena, project)));
    dict_set(metadata, "user_id", NONE);
    dict_set(metadata, "send_anonymous_usage_stats", value_bool(false));
    dict_set(metadata, "adapter_type", value_cstr(runtime->output->dialect->type));
    dict_set(metadata, "quoting", quoting_to_dict(arena, runtime->output->quoting));
    dict_set(metadata, "run_started_at", value_datetime_utc(arena, runtime->started_at));
    TRY(manifest_write(runtime->manifest, metadata, artifact_path(arena, runtime, "manifest.json"), err));
    Value semantic = value_masked(arena, value_dict(semantic_artifact_new(arena, runtime->manifest)));
    return artifact_write(runtime, artifact_path(arena, runtime, "semantic_manifest.json"), semantic.dict, err);
}

/* Only what the user typed can hold a secret, and `retry` needs the rest as it is. */
static Value masked_arguments(Arena *arena, const Dict *flags) {
    static const char *const typed[] = {"vars", "args", "inline", "invocation_command"};
    Dict *arguments = dict_copy(arena, flags);
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        if (value_is_set(dict_get(flags, typed[i])))
            dict_set(arguments, typed[i], value_masked(arena, dict_get(flags, typed[i])));
    return value_dict(arguments);
}

bool artifact_write_run_results(const Runtime *runtime, Results results, double seconds, Error *err) {
    Arena *arena = arena_new();
    List *entries = list_new(arena);
    EACH (result, results)
        list_push(entries, value_dict(result_to_dict(arena, *result)));
    Dict *artifact = artifact_new(arena, runtime, "run-results/v6");
    dict_set(artifact, "results", value_list(entries));
    dict_set(artifact, "elapsed_time", value_float(seconds));
    dict_set(artifact, "args", masked_arguments(arena, runtime->flags.all));
    bool written = artifact_write(runtime, artifact_path(arena, runtime, "run_results.json"), artifact, err);
    arena_free(arena);
    return written;
}
