/* `drip clean`. Every path is checked before any is deleted. */
#include "base/fs.h"
#include "base/log.h"
#include "cli/invocation.h"

/* A setting that names folders of sources, and what it names by default. A row with no setting is a fixed name. */
static const struct {
    const char *setting, *fallback;
} protected_paths[] = {
    {"model-paths", "models"},
    {"seed-paths", "seeds"},
    {"macro-paths", "macros"},
    {"test-paths", "tests"},
    {"analysis-paths", "analyses"},
    {"snapshot-paths", "snapshots"},
    {"function-paths", "functions"},
    {"docs-paths", "models"},
    {"", "dbt_project.yml"},
    {"", "profiles.yml"},
    {"", "packages.yml"},
    {"", ".git"},
};

/* The path with the links among its folders followed. If it is itself a link, only that link would go. */
static Str located(Arena *arena, Str path) {
    path = path_absolute(arena, path);
    Str folder = path_real(arena, str_or(path_folder(path), S("/")));
    return folder.ptr ? path_join(arena, folder, path_name(path)) : path;
}

static bool check_spares_sources(Arena *arena, const Dict *settings, Str listed, Str doomed, Error *err) {
    for (size_t i = 0; i < COUNT_OF(protected_paths); i++) {
        Value setting = dict_get(settings, protected_paths[i].setting);
        Strs paths = value_to_strs(arena, value_is_set(setting) ? setting : value_cstr(protected_paths[i].fallback));
        EACH (path, paths) {
            Str real = path_real(arena, *path);
            if (path_is_within(located(arena, *path), doomed) || (real.ptr && path_is_within(real, doomed)))
                return fail(err, "cleaning '%.*s' would delete the project's own '%.*s'; take it out of clean-targets",
                            STR_ARG(listed), STR_ARG(*path));
        }
    }
    return true;
}

bool command_clean(Invocation *invocation, Error *err) {
    Arena *arena = invocation->arena;
    const Dict *settings = invocation->runtime->manifest->root->settings;
    Value setting = dict_get(settings, "clean-targets");
    Strs listed = value_to_strs(arena, value_is_set(setting) ? setting : value_str(invocation->runtime->target_path));
    Str project = path_real(arena, S("."));
    EACH (path, listed) {
        Str doomed = located(arena, *path);
        if (!path_is_within(doomed, project) && dict_get_bool(flags_of(invocation), "clean_project_files_only", true))
            return fail(err,
                        "'%.*s' in clean-targets is %.*s, outside the project; to delete it all the same, pass "
                        "--no-clean-project-files-only",
                        STR_ARG(*path), STR_ARG(doomed));
        TRY(check_spares_sources(arena, settings, *path, doomed, err));
    }
    EACH (path, listed) {
        TRY(fs_remove(located(arena, *path), err));
        log_say(LOG_INFO, "ConfirmCleanPath", "Cleaned %.*s", STR_ARG(*path));
    }
    return true;
}
