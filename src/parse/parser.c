#include "parse/parser.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include <stdatomic.h>

typedef struct Batch {
    Parser *parser;
    void *const *items;
    bool (*work)(Task *task, void *item);
    atomic_size_t first_failure;
} Batch;

static void run_item(void *data, size_t index, Arena *arena) {
    Batch *batch = data;
    if (index > atomic_load(&batch->first_failure))
        return;
    Error err;
    Task task = {batch->parser, .arena = arena, .scratch = arena_new(), .err = &err};
    bool ok = interrupt_requested() ? fail(&err, "Parsing was interrupted") : batch->work(&task, batch->items[index]);
    arena_free(task.scratch);
    if (ok)
        return;
    pthread_mutex_lock(&batch->parser->lock);
    if (index < atomic_load(&batch->first_failure)) {
        atomic_store(&batch->first_failure, index);
        *batch->parser->err = err;
    }
    pthread_mutex_unlock(&batch->parser->lock);
}

bool parser_for_all(Parser *parser, void *const *items, size_t count, bool (*work)(Task *task, void *item)) {
    Batch batch = {parser, items, work, SIZE_MAX};
    parallel_for(parser->arena, count, run_item, &batch);
    return atomic_load(&batch.first_failure) == SIZE_MAX;
}

Task parser_task(Parser *parser, Project *project, Str path) {
    return (Task){parser, project, parser->arena, parser->arena, parser->err, path};
}

bool parser_flag(const Parser *parser, const char *name, bool fallback) {
    bool in_project = dict_get_bool(dict_get_dict(parser->manifest->root->settings, "flags"), name, fallback);
    return dict_get_bool(parser->runtime->flags.all, name, in_project);
}

Context *task_context(const Task *task, Mode mode, Node *node) {
    Context *context = context_new(task->scratch, task->parser->runtime, mode, node, task->err);
    context->package = task->project->package;
    return context;
}
