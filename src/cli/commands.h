/* The table of commands, which drives parsing, --help and completion. */
#pragma once
#include "run/run.h"

typedef enum CommandId {
    COMMAND_BUILD,
    COMMAND_RUN,
    COMMAND_TEST,
    COMMAND_SEED,
    COMMAND_SNAPSHOT,
    COMMAND_RECONCILE,
    COMMAND_RETRY,
    COMMAND_COMPILE,
    COMMAND_SHOW,
    COMMAND_PARSE,
    COMMAND_LIST,
    COMMAND_FRESHNESS,
    COMMAND_OPERATION,
    COMMAND_CLONE,
    COMMAND_GENERATE,
    COMMAND_SERVE,
    COMMAND_INIT,
    COMMAND_DEPS,
    COMMAND_SYNC,
    COMMAND_DEBUG,
    COMMAND_CLEAN,
    COMMAND_COMPLETION,
    COMMAND_COUNT,
} CommandId;

/* How much is made ready before a command starts. Each includes those above it. */
typedef enum Needs { NEEDS_NOTHING, NEEDS_PROJECT_FILE, NEEDS_MANIFEST, NEEDS_DATABASE } Needs;

typedef struct Invocation Invocation;

typedef struct Subcommand {
    const char *words; /* "docs generate" */
    const char *alias; /* optional: other words for it */
    const char *which; /* dbt's `flags.WHICH` */
    Needs needs;
    bool (*run)(Invocation *invocation, Error *err);
    const Job *job; /* for a command that works on nodes */
    const char *summary, *example;
    const char *operand; /* optional: the key in `flags.all` of its one positional argument */
} Subcommand;

/* Indexed by CommandId. */
extern const Subcommand subcommands[COMMAND_COUNT];
static inline CommandId command_id(const Subcommand *command) { return (CommandId)(command - subcommands); }

MUST_USE bool command_reconcile(Invocation *invocation, Error *err);
MUST_USE bool command_build(Invocation *invocation, Error *err);
MUST_USE bool command_clone(Invocation *invocation, Error *err);
MUST_USE bool command_compile(Invocation *invocation, Error *err);
MUST_USE bool command_show(Invocation *invocation, Error *err);
MUST_USE bool command_freshness(Invocation *invocation, Error *err);
MUST_USE bool command_operation(Invocation *invocation, Error *err);
MUST_USE bool command_retry(Invocation *invocation, Error *err);
MUST_USE bool command_list(Invocation *invocation, Error *err);
MUST_USE bool command_generate(Invocation *invocation, Error *err);
MUST_USE bool command_serve(Invocation *invocation, Error *err);
MUST_USE bool command_init(Invocation *invocation, Error *err);
MUST_USE bool command_sync(Invocation *invocation, Error *err);
MUST_USE bool command_debug(Invocation *invocation, Error *err);
MUST_USE bool command_clean(Invocation *invocation, Error *err);
MUST_USE bool command_completion(Invocation *invocation, Error *err);
