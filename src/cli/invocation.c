#include "cli/invocation.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/secret.h"
#include "cli/help.h"
#include "cli/logging.h"
#include "federate/federate.h"
#include "parse/parse.h"
#include "run/artifacts.h"
#include "run/events.h"
#include "run/log_file.h"
#include "run/report.h"
#include "run/watch.h"
#include "value/yaml.h"
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool start_runtime(Invocation *invocation, Error *err) {
    Flags flags;
    TRY(arguments_resolve(&invocation->arguments, NULL, &flags, err));
    invocation->runtime = runtime_new(invocation->arena, flags);
    return logging_configure(invocation, err);
}

const Dict *invocation_profiles_entry(const Invocation *invocation, Str key) {
    Arena *arena = invocation->arena;
    Str path = path_join(arena, invocation->runtime->flags.profiles_dir, S("profiles.yml")), text;
    Value profiles;
    Error ignored; /* parse_profile reports it */
    if (!fs_read_text(arena, path, &text, &ignored) || !yaml_parse(arena, text, path, &profiles, &ignored) ||
        profiles.type != TYPE_DICT)
        return NULL;
    return dict_get_dict(profiles.dict, str_cstr(arena, key));
}

/* Older projects keep them under `config` in profiles.yml. A profile of that name holds passwords, not flags. */
static const Dict *find_project_flags(const Invocation *invocation) {
    const Dict *flags = dict_get_dict(invocation->runtime->manifest->root->settings, "flags");
    if (flags)
        return flags;
    flags = invocation_profiles_entry(invocation, S("config"));
    return dict_has(flags, "outputs") ? NULL : flags;
}

bool invocation_load_project(Invocation *invocation, Error *err) {
    TRY(start_runtime(invocation, err));
    Runtime *runtime = invocation->runtime;
    Str folder = runtime->flags.project_dir;
    if (!fs_exists(path_join(runtime->arena, folder, S("dbt_project.yml"))) || chdir(str_cstr(runtime->arena, folder)))
        return fail(err,
                    "there is no dbt_project.yml in %.*s; move to a project, name one with --project-dir, or "
                    "start one with `drip init`",
                    STR_ARG(folder));
    TRY(parse_project_file(runtime, err));
    const Dict *project_flags = find_project_flags(invocation);
    if (project_flags) {
        TRY(arguments_resolve(&invocation->arguments, project_flags, &runtime->flags, err));
        TRY(logging_configure(invocation, err));
    }
    logging_open_file(runtime);
    return true;
}

bool invocation_leave_project(Invocation *invocation, Error *err) {
    Runtime *runtime = invocation->runtime;
    if (!invocation->engine_folder.ptr)
        return true;
    runtime->target_path = path_absolute(runtime->arena, runtime->target_path);
    return chdir(invocation->engine_folder.ptr) == 0 ||
           fail(err, "cannot return to %s: %s", invocation->engine_folder.ptr, strerror(errno));
}

bool invocation_write_manifest(Invocation *invocation, Error *err) {
    bool is_owed = invocation->owes_manifest;
    invocation->owes_manifest = false;
    return !is_owed || artifact_write_manifest(invocation->runtime, err);
}

static void report_adapter(const Runtime *runtime) {
    Str type = str_of(runtime->output->dialect->type);
    log_emit((LogEvent){LOG_INFO, "AdapterRegistered", str_concat(runtime->arena, S("Registered adapter: "), type),
                        .fields = {{"adapter_name", type}, {"adapter_version", S("=" DRIP_VERSION)}}});
}

static bool load_manifest(Invocation *invocation, Needs needs, Error *err) {
    Runtime *runtime = invocation->runtime;
    materialize_register(runtime);
    federate_register(runtime);
    TRY(parse_profile(runtime, err));
    if (events_carry_data())
        report_adapter(runtime);
    if (needs == NEEDS_DATABASE && !invocation->engine_folder.ptr)
        output_open_early(runtime->output);
    TRY(parse_manifest(runtime, err) && invocation_leave_project(invocation, err));
    invocation->owes_manifest = true;
    report_found(runtime);
    return true;
}

bool invocation_run_command(Invocation *invocation, Error *err) {
    const Subcommand *command = invocation->arguments.command;
    if (command->needs < NEEDS_MANIFEST)
        return command->run(invocation, err);
    TRY(load_manifest(invocation, command->needs, err));
    turn_take();
    if (command->needs == NEEDS_DATABASE)
        watch_start(invocation->runtime);
    bool ok = command->run(invocation, err);
    if (command->needs == NEEDS_DATABASE)
        watch_stop();
    turn_give();
    return ok;
}

static void announce(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Dict *data = dict_new(arena);
    dict_set(data, "log_version", value_int(3));
    dict_set(data, "version", value_cstr("=" DBT_VERSION));
    event_emit((LogEvent){LOG_INFO, "MainReportVersion", S("Running with drip=" DRIP_VERSION " (dbt=" DBT_VERSION ")")},
               data);
    log_say(LOG_DEBUG, "MainReportArgs", "%.*s, at %s, invocation %.*s",
            STR_ARG(dict_get_str(flags_of(invocation), "invocation_command")),
            clock_iso(arena, invocation->runtime->started_at).ptr, STR_ARG(invocation->runtime->invocation_id));
}

static Str find_engine_folder(Arena *arena, const Arguments *arguments) {
    Str named =
        str_or(dict_get_str(arguments->typed, "project_dir"), dict_get_str(arguments->inherited, "project_dir"));
    Str here = path_real(arena, S("."));
    return named.len && !str_eq(path_real(arena, named), here) ? here : NO_STR;
}

static bool start_and_run(Invocation *invocation, Error *err) {
    TRY(arguments_read_environment(&invocation->arguments, err));
    invocation->engine_folder = find_engine_folder(invocation->arena, &invocation->arguments);
    if (invocation->arguments.command->needs == NEEDS_NOTHING) {
        TRY(start_runtime(invocation, err));
    } else {
        TRY(invocation_load_project(invocation, err));
        announce(invocation);
    }
    return invocation_run_command(invocation, err);
}

static void report_error(const Invocation *invocation, const Error *err) {
    Arena *arena = invocation->arena;
    const Subcommand *command = invocation->arguments.command;
    Str description = error_describe(arena, err);
    if (err->kind == ERROR_USAGE || !invocation->runtime) {
        fprintf(stderr, "Error: %.*s\nSee `drip %s%s--help`.\n", STR_ARG(secret_mask(arena, str_trim(description))),
                command ? command->words : "", command ? " " : "");
        return;
    }
    Str text = str_format(arena, "%s\n%.*s", error_heading(err->kind), STR_ARG(description));
    Dict *data = dict_new(arena);
    dict_set(data, "exc", value_str(text));
    event_emit((LogEvent){LOG_ERROR, "MainEncounteredError", str_concat(arena, S("Encountered an error:\n"), text)},
               data);
}

static void *close_outputs(void *runtime) {
    EACH (output, ((Runtime *)runtime)->outputs)
        output_close(*output);
    return NULL;
}

/* Closing a database checkpoints it, which takes about as long as writing the manifest. */
static bool finish(Invocation *invocation, Error *err) {
    interrupt_request(); /* a database that was never used may still be waiting for its lock */
    pthread_t closer = thread_start(close_outputs, invocation->runtime);
    bool ok = invocation_write_manifest(invocation, err);
    pthread_join(closer, NULL);
    return ok;
}

static void report_completion(const Invocation *invocation, bool succeeded) {
    Arena *arena = invocation->arena;
    int64_t now = clock_now();
    double seconds = (double)(now - invocation->runtime->started_at) / MICROS_PER_SECOND;
    Str command = str_format(arena, "drip %s", invocation->arguments.command->words);
    Dict *data = dict_new(arena);
    dict_set(data, "command", value_str(command));
    dict_set(data, "completed_at", value_str(clock_iso(arena, now)));
    dict_set(data, "elapsed", value_float(seconds));
    dict_set(data, "success", value_bool(succeeded));
    Str message = str_format(arena, "`%s` %s after %.3fs", command.ptr, succeeded ? "succeeded" : "failed", seconds);
    event_emit((LogEvent){LOG_DEBUG, "CommandCompleted", message}, data);
}

static ExitCode execute(Invocation *invocation) {
    Error err;
    bool ok = start_and_run(invocation, &err);
    if (!ok)
        report_error(invocation, &err);
    if (!invocation->runtime)
        return EXIT_COULD_NOT_RUN;
    if (!finish(invocation, &err)) {
        report_error(invocation, &err);
        ok = false;
    }
    ExitCode code = !ok || watch_was_signalled() ? EXIT_COULD_NOT_RUN
                    : invocation->has_failures   ? EXIT_NODES_FAILED
                                                 : EXIT_OK;
    report_completion(invocation, code == EXIT_OK);
    log_file_close();
    log_set_sink(NULL);
    return code;
}

ExitCode invoke(Arena *arena, Strs words) {
    secret_add_environment();
    Invocation invocation = {arena};
    Arguments *arguments = &invocation.arguments;
    Error err;
    if (!arguments_parse(arena, words, arguments, &err)) {
        report_error(&invocation, &err);
        return EXIT_COULD_NOT_RUN;
    }
    if (dict_get_bool(arguments->typed, "version", false))
        fputs(help_version(arena).ptr, stdout);
    else if (dict_get_bool(arguments->typed, "help", false) || !arguments->command)
        fputs((arguments->command ? help_for(arena, arguments->command) : help_overview(arena, arguments->group)).ptr,
              stdout);
    else
        return execute(&invocation);
    bool lacks_a_word = arguments->group.len && !arguments->command && !dict_has(arguments->typed, "help");
    return lacks_a_word ? EXIT_COULD_NOT_RUN : EXIT_OK;
}
