/* Building one node in the database. The scheduler's whole view of this layer. */
#pragma once
#include "context/context.h"

typedef enum Status {
    STATUS_SUCCESS,
    STATUS_ERROR,
    STATUS_SKIPPED,
    STATUS_PARTIAL, /* some batches failed */
    STATUS_NO_OP,
    STATUS_PASS,
    STATUS_WARN,
    STATUS_FAIL,
} Status;

typedef VEC(Window) Windows;

/* Lives in the context's arena. */
typedef struct Outcome {
    Status status;
    Str message;    /* run_results.json's, and the bracket on the node's line: "OK", "INSERT 3" */
    Dict *response; /* `adapter_response`; the rows_* counts and bytes billed are here */
    Value failures; /* a test's count, or none */
    Windows batches_done, batches_failed;
} Outcome;

typedef struct Task {
    Context *context; /* MODE_EXECUTE, on the node */
    /* From `retry`: what an earlier run did with this microbatch model. Only the failed batches run again. */
    Windows earlier_done, earlier_failed;
    /* Optional: told how many batches will run, before the first starts. */
    void (*on_batches_chosen)(struct Task *task, size_t count);
    /* Optional: told as each batch ends. `error` is NULL when it succeeded. */
    void (*on_batch)(struct Task *task, Window batch, size_t index, size_t count, double seconds, const Error *error);
    void *owner;
    /* Optional: the materialization to use instead of the node's own. It compiles the node, in a context of its own. */
    Str built_by;
    Outcome outcome;
} Task;

/* Adds the C materializations to `runtime->natives`, under dbt's names. */
void materialize_register(Runtime *runtime);
/* Compiles and builds a model, seed or snapshot, or runs a data test or unit test. False, with the context's error
 * set, when it could not; whatever it had begun is then rolled back. */
MUST_USE bool materialize(Task *task);
/* `clone`: makes the node's relation from its deferred twin. */
MUST_USE bool materialize_clone(Task *task);
