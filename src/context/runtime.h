/* What one invocation shares among all its renders. */
#pragma once
#include "adapter/output.h"
#include "manifest/flags.h"
#include "manifest/manifest.h"

#define DBT_VERSION "1.11.7" /* what `dbt_version` reads, and require-dbt-version is checked against */

typedef struct Runtime {
    Arena *arena;
    Flags flags;
    Manifest *manifest;
    Output *output;  /* the chosen target */
    Outputs outputs; /* those in use, `output` first */
    Dict *profile;   /* this project's entry in profiles.yml, unrendered */
    Str profile_name;
    Str target_path; /* the folder for artifacts, relative to the project, which is the working folder, or absolute */
    Str invocation_id;
    int64_t started_at;
    /* Built-in macros written in C by the layers above, such as materialization_table_default. Each table ends with
     * an empty row; set before the project is parsed. */
    VEC(const Builtin *) natives;
    Nodes selected;              /* `selected_resources` */
    struct SharedValues *shared; /* `graph` and the like, built on first use */
    struct State *state;         /* what drip_state remembers: see materialize/incremental/state.h */
} Runtime;

/* Lives in `arena`, with an empty manifest and no output yet. */
Runtime *runtime_new(Arena *arena, Flags flags);
/* Another output of the profile, rendered on first use. */
MUST_USE bool runtime_output(Runtime *runtime, Str name, Output **out, Error *err);
/* Where a node's relation lives: its `target` or `connection`, else the chosen target. */
MUST_USE bool runtime_output_of(Runtime *runtime, const Node *node, Output **out, Error *err);
/* `base` with what a `quoting:` setting says; `setting` may be NULL. */
Quoting quoting_under(const Dict *setting, Quoting base);
/* The DBT_ENV_CUSTOM_ENV_* variables, without that prefix. */
Dict *custom_environment(Arena *arena);
