#include "cli/commands.h"
#include "cli/invocation.h"
#include "deps/deps.h"
#include "run/freshness.h"
#include "run/show.h"

static bool command_parse(Invocation *invocation, Error *err) { return invocation_write_manifest(invocation, err); }
static bool command_deps(Invocation *invocation, Error *err) { return deps_install(invocation->runtime, err); }

/* clang-format off */
const Subcommand subcommands[COMMAND_COUNT] = {
    [COMMAND_BUILD] = {"build", NULL, "build", NEEDS_DATABASE, command_build, &job_build,
        "Build and test seeds, models and snapshots, in dependency order", "drip build --select +orders"},
    [COMMAND_RUN] = {"run", NULL, "run", NEEDS_DATABASE, command_build, &job_run,
        "Build models", "drip run --select orders --full-refresh"},
    [COMMAND_TEST] = {"test", NULL, "test", NEEDS_DATABASE, command_build, &job_test,
        "Run data tests and unit tests", "drip test --select orders --store-failures"},
    [COMMAND_SEED] = {"seed", NULL, "seed", NEEDS_DATABASE, command_build, &job_seed,
        "Load CSV files into tables", "drip seed --select countries"},
    [COMMAND_SNAPSHOT] = {"snapshot", NULL, "snapshot", NEEDS_DATABASE, command_build, &job_snapshot,
        "Record how rows have changed", "drip snapshot --select customers_history"},
    [COMMAND_RECONCILE] = {"reconcile", NULL, "reconcile", NEEDS_DATABASE, command_reconcile, &job_reconcile,
        "Compare incremental models with their full refresh", "drip reconcile --select orders --repair"},
    [COMMAND_RETRY] = {"retry", NULL, "retry", NEEDS_PROJECT_FILE, command_retry, NULL,
        "Run what failed or was skipped last time, with the same flags", "drip retry --threads 1"},
    [COMMAND_COMPILE] = {"compile", NULL, "compile", NEEDS_DATABASE, command_compile, &job_compile,
        "Write each node's SQL under target/compiled", "drip compile --inline \"select * from {{ ref('orders') }}\""},
    [COMMAND_SHOW] = {"show", NULL, "show", NEEDS_DATABASE, command_show, &job_show,
        "Print the first rows of a model or a query", "drip show --select orders --limit 10"},
    [COMMAND_PARSE] = {"parse", NULL, "parse", NEEDS_MANIFEST, command_parse, NULL,
        "Check the project and write manifest.json", "drip parse --target prod"},
    [COMMAND_LIST] = {"ls", "list", "list", NEEDS_MANIFEST, command_list, NULL,
        "List the selected nodes", "drip ls --select config.materialized:incremental --output path"},
    [COMMAND_FRESHNESS] = {"source freshness", "source snapshot-freshness", "freshness", NEEDS_DATABASE,
        command_freshness, &job_freshness,
        "Check how old each source's newest row is", "drip source freshness --select source:shop"},
    [COMMAND_OPERATION] = {"run-operation", NULL, "run-operation", NEEDS_DATABASE, command_operation, NULL,
        "Call a macro", "drip run-operation grant_access --args '{role: analyst}'", "macro"},
    [COMMAND_CLONE] = {"clone", NULL, "clone", NEEDS_DATABASE, command_clone, &job_clone,
        "Copy relations from a saved state's environment", "drip clone --state prod-artifacts"},
    [COMMAND_GENERATE] = {"docs generate", NULL, "generate", NEEDS_DATABASE, command_generate, &job_compile,
        "Write catalog.json and the project's page, index.html", "drip docs generate --no-compile"},
    [COMMAND_SERVE] = {"docs serve", NULL, "serve", NEEDS_PROJECT_FILE, command_serve, NULL,
        "Serve the project's page on this machine", "drip docs serve --port 8001"},
    [COMMAND_INIT] = {"init", NULL, "init", NEEDS_NOTHING, command_init, NULL,
        "Start a project, or give this one a DuckDB profile", "drip init shop", "project_name"},
    [COMMAND_DEPS] = {"deps", NULL, "deps", NEEDS_PROJECT_FILE, command_deps, NULL,
        "Install the project's packages", "drip deps --upgrade"},
    [COMMAND_SYNC] = {"sync", NULL, "sync", NEEDS_PROJECT_FILE, command_sync, NULL,
        "Install the engine libraries and extensions that the profile needs", "drip sync --target prod"},
    [COMMAND_DEBUG] = {"debug", NULL, "debug", NEEDS_NOTHING, command_debug, NULL,
        "Check the project file, the profile and the connection", "drip debug --all"},
    [COMMAND_CLEAN] = {"clean", NULL, "clean", NEEDS_PROJECT_FILE, command_clean, NULL,
        "Delete the folders in clean-targets", "drip clean"},
    [COMMAND_COMPLETION] = {"completion", NULL, "completion", NEEDS_NOTHING, command_completion, NULL,
        "Print the completion script for bash or zsh", "source <(drip completion bash)", "shell"},
};
/* clang-format on */
