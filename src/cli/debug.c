/* `drip debug`: tries each thing that a run needs, and says which one is at fault. */
#include "adapter/engines/files.h"
#include "base/fs.h"
#include "base/log.h"
#include "cli/invocation.h"
#include "parse/parse.h"
#include "run/console.h"

typedef struct Checks {
    Invocation *invocation;
    size_t failed;
    Error err;
} Checks;

static bool note(Checks *checks, const char *subject, bool ok, const char *verdict) {
    Arena *arena = checks->invocation->arena;
    if (ok) {
        log_say(LOG_INFO, "DebugCmdOut", "%s [%.*s]", subject,
                STR_ARG(console_paint(arena, COLOR_GREEN, str_format(arena, "OK %s", verdict))));
        return true;
    }
    log_say(LOG_ERROR, "DebugCmdOut", "%s [%.*s]\n%s\n%s", subject,
            STR_ARG(console_paint(arena, COLOR_RED, S("ERROR"))), error_heading(checks->err.kind),
            error_describe(arena, &checks->err).ptr);
    checks->failed++;
    return false;
}

static void describe_database(Arena *arena, const Output *output) {
    EACH (entry, *output->target)
        if (value_truthy(entry->value) && !str_is(entry->key.str, "name") && !str_is(entry->key.str, "target_name"))
            log_say(LOG_INFO, "DebugCmdOut", "  %.*s: %.*s", STR_ARG(entry->key.str),
                    STR_ARG(value_text(arena, entry->value)));
}

/* The output is closed again, since two may name the same file. */
static void check_query(Checks *checks, Output *output, Str sql) {
    Arena *arena = arena_new();
    Reply reply;
    bool ok = session_execute(session_new(arena, output, S("debug")), (Request){sql}, &reply, &checks->err);
    note(checks, "  Connection test:", ok, "connection ok");
    arena_free(arena);
    output_close(output);
}

static void check_files(Checks *checks, Output *output, Str root) {
    log_say(LOG_INFO, "DebugCmdOut", "  files under: %.*s", STR_ARG(root));
    if (!str_contains(root, S("://"))) {
        bool exists = fs_exists(root);
        bool ok = !exists || fs_is_dir(root) || fail(&checks->err, "%.*s is a file, not a folder", STR_ARG(root));
        note(checks, "  Folder test:", ok, exists ? "found" : "it does not exist yet");
        return;
    }
    Buf sql = {checks->invocation->arena};
    buf_cstr(&sql, "select 1 from glob(");
    buf_quoted(&sql, path_join(sql.arena, root, S("*")), '\'');
    buf_cstr(&sql, ") limit 1");
    check_query(checks, output, buf_str(&sql));
}

static void check_connection(Checks *checks, Output *output) {
    log_say(LOG_INFO, "DebugCmdOut", "Output '%.*s':", STR_ARG(output->name));
    Str root = dict_get_str(output->settings, FILES_ROOT);
    if (root.ptr) {
        check_files(checks, output, root);
    } else {
        describe_database(checks->invocation->arena, output);
        check_query(checks, output, S("select 1 as id"));
    }
}

static void check_every_output(Checks *checks, Runtime *runtime) {
    const Dict *outputs = dict_get_dict(runtime->profile, "outputs");
    for (size_t i = 0; outputs && i < outputs->len; i++) {
        Str name = value_text(runtime->arena, outputs->items[i].key);
        Output *output;
        if (runtime_output(runtime, name, &output, &checks->err))
            check_connection(checks, output);
        else
            note(checks, str_format(runtime->arena, "Output '%.*s':", STR_ARG(name)).ptr, false, NULL);
    }
}

static void run_checks(Checks *checks) {
    Invocation *invocation = checks->invocation;
    Arena *arena = invocation->arena;
    bool has_project = invocation_load_project(invocation, &checks->err);
    Runtime *runtime = invocation->runtime;
    log_say(LOG_INFO, "DebugCmdOut", "drip " DRIP_VERSION " (dbt " DBT_VERSION ") at %.*s",
            STR_ARG(path_of_program(arena)));
    Str project_file = path_join(arena, runtime->flags.project_dir, S("dbt_project.yml"));
    Str profiles_file = path_join(arena, runtime->flags.profiles_dir, S("profiles.yml"));
    if (!note(checks, str_cstr(arena, project_file), has_project, "found and valid"))
        return;
    bool has_output = note(checks, str_cstr(arena, profiles_file),
                           parse_profile(runtime, &checks->err) && invocation_leave_project(invocation, &checks->err),
                           "found and valid");
    if (dict_get_bool(runtime->flags.all, "all", false))
        check_every_output(checks, runtime);
    else if (has_output)
        check_connection(checks, runtime->output);
}

bool command_debug(Invocation *invocation, Error *err) {
    (void)err;
    if (dict_get_bool(flags_of(invocation), "config_dir", false)) {
        log_emit((LogEvent){LOG_INFO, "OpenCommand", invocation->runtime->flags.profiles_dir, .plain = true});
        return true;
    }
    Checks checks = {invocation};
    run_checks(&checks);
    invocation->has_failures = checks.failed > 0;
    if (checks.failed)
        log_say(LOG_ERROR, "DebugCmdResult", "%zu check%s failed", checks.failed, checks.failed == 1 ? "" : "s");
    else
        log_say(LOG_INFO, "DebugCmdResult", "All checks passed!");
    return true;
}
