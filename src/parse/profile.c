/* profiles.yml: finding the project's entry and choosing its output. */
#include "base/fs.h"
#include "base/suggest.h"
#include "parse/blame.h"
#include "parse/parse.h"
#include "parse/project.h"
#include "parse/yaml_files.h"

static Str profiles_path(const Runtime *runtime) {
    Arena *arena = runtime->arena;
    Str name = S("profiles.yml");
    if (runtime->flags.profiles_dir.len)
        return path_join(arena, runtime->flags.profiles_dir, name);
    return fs_exists(name) ? name : path_absolute(arena, S("~/.dbt/profiles.yml"));
}

static bool find_profile(Runtime *runtime, Str path, Error *err) {
    Str name = str_or(runtime->flags.profile, dict_get_str(runtime->manifest->root->settings, "profile"));
    if (!name.len)
        return fail(err, "No profile is chosen; set `profile` in dbt_project.yml, or pass --profile");
    if (!fs_exists(path))
        return fail(
            err,
            "There is no %.*s to hold the profile '%.*s'; run `drip init` for one on DuckDB, or pass --profiles-dir",
            STR_ARG(path), STR_ARG(name));
    Dict *profiles;
    Str text;
    TRY(fs_read_text(runtime->arena, path, &text, err));
    TRY(yaml_mapping(runtime->arena, text, path, REPEATS_IGNORED, &profiles, err));
    Value profile = dict_lookup(profiles, name);
    if (profile.type != TYPE_DICT) {
        Strs known = {0};
        EACH (entry, *profiles)
            VEC_PUSH(runtime->arena, &known, value_text(runtime->arena, entry->key));
        return fail_at(err, ERROR_RUNTIME, (Place){path}, "There is no profile named '%.*s'%.*s", STR_ARG(name),
                       STR_ARG(suggestion(runtime->arena, name, known)));
    }
    runtime->profile_name = name;
    runtime->profile = profile.dict;
    return true;
}

static bool choose_target(Runtime *runtime, Str *out, Error *err) {
    Value written = dict_get(runtime->profile, "target");
    if (runtime->flags.target.len || !value_is_set(written)) {
        *out = str_or(runtime->flags.target, S("default"));
        return true;
    }
    Context *context = context_new(runtime->arena, runtime, MODE_PROFILE, NULL, err);
    if (context_render(context, value_text(runtime->arena, written), NO_STR, out))
        return true;
    forget_place(err);
    return blame_key(err, S("target"));
}

static bool choose_output(Runtime *runtime, Error *err) {
    Str target;
    Output *output;
    if (!dict_get_dict(runtime->profile, "outputs"))
        return fail(err, "The profile '%.*s' needs `outputs`", STR_ARG(runtime->profile_name));
    TRY(choose_target(runtime, &target, err));
    if (!runtime_output(runtime, target, &output, err))
        return blame_key(err, target);
    runtime->output = output;
    return true;
}

bool parse_profile(Runtime *runtime, Error *err) {
    Str path = profiles_path(runtime);
    TRY(find_profile(runtime, path, err));
    if (choose_output(runtime, err))
        return project_render(runtime, err);
    blame_key(err, runtime->profile_name);
    return blame_yaml(err, path);
}
