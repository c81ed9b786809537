/* What became of one node, and how templates, events and run_results.json see it. */
#pragma once
#include "materialize/materialize.h"

typedef struct Result {
    Node *node;
    Outcome outcome;
    Str error;                       /* in full, under its heading; NO_STR unless the node could not run */
    size_t number, total;            /* the "3 of 7" on its lines */
    size_t worker;                   /* from 1; 0 for the main thread */
    int64_t started_at, finished_at; /* 0 when it never started */
    bool was_cancelled;              /* it was running when a signal or --fail-fast stopped the run */
    Dict *details; /* the command's own findings, such as a source's age or the rows of `show`; may be NULL */
} Result;
typedef VEC(Result *) Results;

/* Starts the clock. */
Result *result_start(Arena *arena, Node *node, size_t worker);
/* Stops it, and copies `outcome` into `arena`. A `failure` that is not NULL makes the result an error. */
void result_finish(Arena *arena, Result *result, Outcome outcome, const Error *failure);

double result_seconds(const Result *result);
/* Error, fail or partial success. */
bool result_failed(const Result *result);
const char *result_status_name(const Result *result);
typedef struct Cost {
    int64_t bytes_processed, bytes_billed;
} Cost;
void cost_add(Cost *total, const Result *result);

/* Its phases with their times, as artifacts have them. */
Value result_timing(Arena *arena, const Result *result);
/* Its entry in run_results.json. */
Dict *result_to_dict(Arena *arena, const Result *result);
/* An item of `results` in an on-run-end hook. */
Value value_result(Arena *arena, const Result *result);
/* The "successful" or "failed" batches of an entry in run_results.json. */
Windows result_entry_batches(Arena *arena, const Dict *entry, const char *which);
