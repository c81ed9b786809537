/* Node selection: --select, --exclude and selectors.yml, with dbt's methods and operators. Holds no state. */
#pragma once
#include "manifest/manifest.h"

/* Which tests come along with the nodes that they test. */
typedef enum Indirect { INDIRECT_EAGER, INDIRECT_CAUTIOUS, INDIRECT_BUILDABLE, INDIRECT_EMPTY } Indirect;

/* What earlier runs left behind. Each part is NULL when absent; a method that needs it then fails. */
typedef struct SavedState {
    const Manifest *manifest;    /* --state's manifest.json, for state: */
    const Dict *run_results;     /* --state's run_results.json, for result: */
    const Dict *sources;         /* --state's sources.json, for source_status: */
    const Dict *current_sources; /* the target folder's sources.json, for source_status: */
} SavedState;

#define KIND_BIT(kind) (1u << (kind))

typedef struct Selection {
    Strs select, exclude; /* each argument as typed; it may hold spaces */
    Str selector;         /* --selector; with none of these three, the default selector applies, else everything */
    unsigned kinds;       /* KIND_BITs of what the command acts on; 0 for every kind */
    Indirect indirect;
    bool keep_empty; /* keeps nodes whose file holds no code, which `ls` shows and other commands pass over */
    SavedState state;
} Selection;

/* Reads "eager", "cautious", "buildable" or "empty". */
MUST_USE bool indirect_parse(Str name, Indirect *out, Error *err);
/* Reads every definition of selectors.yml, as in `Manifest.selectors`. On a failure, `at_fault` names the selector. */
MUST_USE bool selectors_check(Arena *arena, const Dict *selectors, Str *at_fault, Error *err);
/* The same selectors, as manifest.json has them. */
Dict *selectors_in_normal_form(Arena *arena, const Dict *selectors);
/* The chosen nodes, in manifest order. Warns of each criterion that matches nothing; choosing nothing is no error. */
MUST_USE bool select_nodes(Arena *arena, const Manifest *manifest, const Selection *selection, Nodes *out, Error *err);
