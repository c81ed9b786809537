/* The built-in macros that tell a template what kind of build it is part of. */
#include "context/catalog.h"
#include "context/macros.h"
#include "context/names.h"

bool context_is_full_refresh(Context *context, bool *out) {
    Value answer;
    TRY(macro_call(context, "should_full_refresh", NO_ARGS, &answer));
    *out = value_truthy(answer);
    return true;
}

static bool asks_for_full_refresh(const Context *context) {
    if (context->as_incremental || context->as_full_refresh)
        return !context->as_incremental;
    return dict_get_bool(config_of(context), "full_refresh", context->runtime->flags.full_refresh);
}

static bool should_full_refresh(Call *call, Value *out) {
    const Context *context = context_of(call);
    return value_give(out, value_bool(context->mode != MODE_PARSE && asks_for_full_refresh(context)));
}

static bool should_store_failures(Call *call, Value *out) {
    const Context *context = context_of(call);
    bool stored = dict_get_bool(config_of(context), "store_failures", context->runtime->flags.store_failures);
    return value_give(out, value_bool(context->mode != MODE_PARSE && stored));
}

static bool is_incremental(Call *call, Value *out) {
    Context *context = context_of(call);
    *out = value_bool(context->as_incremental);
    if (context->mode != MODE_EXECUTE || !context->node || context->as_full_refresh || context->as_incremental)
        return true;
    if (!node_is_incremental(context->node))
        return true;
    Relation *stored;
    /* A post-hook of a first build must still hear no. */
    TRY(catalog_find_as_was(context, context_relation_of(context, context->node), &stored));
    if (!stored || stored->type != RELATION_TABLE)
        return true;
    bool is_full;
    return context_is_full_refresh(context, &is_full) && value_give(out, value_bool(!is_full));
}

const Builtin build_kind_macros[] = {
    {"is_incremental", is_incremental},
    {"should_full_refresh", should_full_refresh},
    {0},
};
const Builtin test_setting_macros[] = {{"should_store_failures", should_store_failures}, {0}};
