#include "run/operation.h"
#include "base/log.h"
#include "base/suggest.h"
#include "context/macros.h"

/* A bare name that the root project lacks may mean any package's macro. */
static bool find_macro(Context *context, Str name, MacroDef **out) {
    *out = macro_find(context, name);
    Strs known = {0};
    EACH (macro, context->runtime->manifest->macros) {
        if (!*out && str_eq((*macro)->name, name))
            *out = *macro;
        VEC_PUSH(context->arena, &known, (*macro)->name);
    }
    return *out || fail_as(context->err, ERROR_COMPILATION, "no package has a macro named '%.*s'%.*s", STR_ARG(name),
                           STR_ARG(suggestion(context->arena, name, known)));
}

/* The node that stands for the macro in run_results.json. */
static Node *stand_in(Arena *arena, const MacroDef *macro) {
    Node *node = NEW(arena, Node);
    *node = (Node){NODE_OPERATION, .unique_id = macro->unique_id, .name = macro->name, .package = macro->package,
                   .original_file_path = macro->path};
    return node;
}

static Result *call_macro(Context *context, MacroDef *macro, const Dict *arguments) {
    Arena *lasting = context->runtime->arena;
    Result *result = result_start(lasting, stand_in(lasting, macro), 0);
    if (!macro->package->is_builtin)
        context->package = macro->package;
    Dict *named = arguments ? value_deep_copy(context->arena, value_dict((Dict *)arguments)).dict : NULL;
    Value ignored;
    bool ok = macro_invoke(context, macro, (Args){.named = named}, &ignored) &&
              session_commit(context->session, context->err);
    result_finish(lasting, result, (Outcome){.failures = value_int(!ok)}, ok ? NULL : context->err);
    if (!ok)
        log_emit((LogEvent){LOG_ERROR, "RunningOperationCaughtError", result->error});
    return result;
}

bool operation_run(Runtime *runtime, Str name, const Dict *arguments, Result **out, Error *err) {
    Arena *arena = arena_new();
    Context *context = context_new(arena, runtime, MODE_EXECUTE, NULL, err);
    MacroDef *macro;
    bool found = find_macro(context, name, &macro);
    if (found)
        *out = call_macro(context, macro, arguments);
    arena_free(arena);
    return found;
}
