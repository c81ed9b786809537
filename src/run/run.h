/* One command's work on its selected nodes: schemas, hooks, then the nodes on `threads` workers. The caller holds the
 * turn, and has started the watch. */
#pragma once
#include "run/result.h"
#include "run/schedule.h"

typedef struct Run Run;

/* What a command does with each node. */
typedef struct Job {
    unsigned kinds; /* KIND_BITs of the nodes that it takes */
    Ordering ordering;
    /* Fills the task's outcome, and perhaps the result's details, which go in the runtime's arena. */
    bool (*perform)(Task *task, Result *result);
    bool creates_schemas, runs_hooks;
    bool never_skips;     /* a failure does not hold back descendants */
    bool only_compiles;   /* nodes get no lines, and the first failure fails the command */
    bool is_unrepeatable; /* it writes no run_results.json, so `retry` cannot take it up */
} Job;

struct Run {
    Runtime *runtime;
    const Job *job;
    Map earlier;     /* for `retry`: unique id to its entry in the last run_results.json */
    Results results; /* hooks too, in the order in which they ended */
    double seconds;
};

extern const Job job_build, job_run, job_seed, job_snapshot, job_test, job_clone, job_compile, job_reconcile;

/* Works on `runtime->selected`, which then all have results. False when the run as a whole could not go on; a node's
 * failure is only in its result. */
MUST_USE bool run_nodes(Run *run, Error *err);
bool run_succeeded(const Run *run);
