/* `drip init`: copies the starter project out of assets/starter, or only its profile. It never replaces a file. */
#include "base/embedded.h"
#include "base/fs.h"
#include "base/log.h"
#include "cli/invocation.h"
#include "value/json.h"
#include <ctype.h>

#define STARTER S("assets/starter/")
#define STARTER_NAME S("starter_project")

/* What is left of `text` as a name that dbt allows for a project. */
static Str as_project_name(Arena *arena, Str text) {
    Buf name = {arena};
    if (!text.len || isdigit((unsigned char)text.ptr[0]))
        buf_cstr(&name, "project_");
    for (size_t i = 0; i < text.len; i++)
        buf_char(&name, isalnum((unsigned char)text.ptr[i]) ? text.ptr[i] : '_');
    return buf_str(&name);
}

static bool copy_starter(const Invocation *invocation, Str folder, Str name, Error *err) {
    Arena *arena = invocation->arena;
    bool skips_profile = dict_get_bool(flags_of(invocation), "skip_profile_setup", false);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!str_starts_with(str_of(file->path), STARTER))
            continue;
        Str relative = str_skip(str_of(file->path), STARTER.len), path = path_join(arena, folder, relative);
        if (fs_exists(path))
            log_say(LOG_INFO, "Note", "Keeping the %.*s that is already there", STR_ARG(relative));
        else if (!skips_profile || !str_is(relative, "profiles.yml"))
            TRY(fs_write(path, str_replace(arena, embedded_text(file), STARTER_NAME, name), err));
    }
    return true;
}

/* In a project that has no profile yet, as after cloning one. */
static bool add_profile(Invocation *invocation, Error *err) {
    Arena *arena = invocation->arena;
    TRY(invocation_load_project(invocation, err));
    const Runtime *runtime = invocation->runtime;
    Str name = str_or(runtime->flags.profile, dict_get_str(runtime->manifest->root->settings, "profile"));
    if (!name.len)
        return fail(err, "this is a project already, and names no profile; set `profile` in dbt_project.yml");
    if (fs_exists(S("profiles.yml")) || invocation_profiles_entry(invocation, name) ||
        dict_get_bool(flags_of(invocation), "skip_profile_setup", false))
        return fail(err,
                    "this is a project already, and drip replaces no profile; give `drip init` a new folder's name");
    Str starter = embedded_find("assets/starter/profiles.yml");
    TRY(fs_write(S("profiles.yml"), str_replace(arena, starter, STARTER_NAME, json_text(arena, value_str(name))), err));
    log_say(LOG_INFO, "ProjectCreated", "Wrote profiles.yml, with the profile '%.*s' on DuckDB. Next: drip build",
            STR_ARG(name));
    return true;
}

bool command_init(Invocation *invocation, Error *err) {
    Arena *arena = invocation->arena;
    Str typed = dict_get_str(flags_of(invocation), "project_name");
    Str folder = path_absolute(arena, str_or(typed, S(".")));
    Str name = as_project_name(arena, path_name(folder));
    if (!typed.len && fs_exists(S("dbt_project.yml")))
        return add_profile(invocation, err);
    if (fs_exists(path_join(arena, folder, S("dbt_project.yml"))))
        return fail(err, "%.*s is a project already; give `drip init` the name of a new folder", STR_ARG(folder));
    TRY(copy_starter(invocation, folder, name, err));
    Buf message = {arena};
    buf_format(&message, "Started the project '%s' in %.*s. Next:\n\n", name.ptr, STR_ARG(folder));
    const char *quote = str_contains(typed, S(" ")) ? "'" : "";
    if (!str_eq(folder, path_absolute(arena, S("."))))
        buf_format(&message, "  cd %s%.*s%s\n", quote, STR_ARG(typed), quote);
    buf_cstr(&message, "  drip build\n  drip reconcile\n");
    log_emit((LogEvent){LOG_INFO, "ProjectCreated", buf_str(&message)});
    return true;
}
