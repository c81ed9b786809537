/* One command from start to exit code: what it needs is made ready, it runs, and everything is closed. */
#pragma once
#include "cli/arguments.h"

typedef enum ExitCode { EXIT_OK, EXIT_NODES_FAILED, EXIT_COULD_NOT_RUN } ExitCode;

struct Invocation {
    Arena *arena;
    Arguments arguments;
    Runtime *runtime;
    Str engine_folder;   /* where the command was typed, when --project-dir named another folder; else NO_STR */
    const List *retried; /* for `retry`: the entries of the earlier run_results.json that are to run again */
    bool has_failures;   /* the command ran, and something in it failed */
    bool owes_manifest;
};

/* Runs on a thread with a deep stack. Closes the databases, and leaves the memory to the caller. */
ExitCode invoke(Arena *arena, Strs words);

/* Moves to the project and reads dbt_project.yml, with a fresh runtime under the arguments as they now are. */
MUST_USE bool invocation_load_project(Invocation *invocation, Error *err);
/* A mapping at the top of profiles.yml, unrendered; NULL when there is none, or the file cannot be read. */
const Dict *invocation_profiles_entry(const Invocation *invocation, Str key);
/* dbt stays where it was started, so that is where the relative paths in a profile or in SQL begin. Once parsing is
 * over, this goes back there if it must. */
MUST_USE bool invocation_leave_project(Invocation *invocation, Error *err);
/* Parses as much more as the command needs, and runs it. */
MUST_USE bool invocation_run_command(Invocation *invocation, Error *err);
/* manifest.json is written once: when the command ends, or sooner by this. */
MUST_USE bool invocation_write_manifest(Invocation *invocation, Error *err);

static inline const Dict *flags_of(const Invocation *invocation) { return invocation->runtime->flags.all; }
