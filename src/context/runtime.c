#include "context/runtime.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/suggest.h"
#include "context/names.h"
#include "context/shared.h"
#include <unistd.h>

static Arena *child_arena(Arena *parent) {
    Arena *child = arena_new();
    arena_attach(parent, child);
    return child;
}

static SharedValues *shared_new(Arena *arena) {
    SharedValues *shared = NEW(arena, SharedValues);
    shared->names = names_index(arena);
    pthread_mutex_init(&shared->compile_lock, NULL);
    pthread_mutex_init(&shared->output_lock, NULL);
    pthread_mutex_init(&shared->schema_lock, NULL);
    shared->compile_arena = child_arena(arena);
    shared->output_arena = child_arena(arena);
    shared->arena = child_arena(arena);
    shared->selected = shared->bypassed = shared->ephemerals = shared->schemas = shared->listed_databases =
        (Map){shared->arena};
    shared->memory = dict_new(shared->arena);
    return shared;
}

Runtime *runtime_new(Arena *arena, Flags flags) {
    Runtime *runtime = NEW(arena, Runtime);
    runtime->arena = arena;
    runtime->flags = flags;
    runtime->manifest = manifest_new(arena);
    runtime->invocation_id = random_uuid(arena);
    runtime->started_at = clock_now();
    runtime->shared = shared_new(arena);
    VEC_PUSH(arena, &runtime->natives, build_kind_macros);
    VEC_PUSH(arena, &runtime->natives, test_setting_macros);
    return runtime;
}

static bool no_such_output(Runtime *runtime, Str name, const Dict *outputs, Error *err) {
    Arena *arena = runtime->shared->output_arena;
    Strs known = {0};
    if (outputs)
        EACH (entry, *outputs)
            VEC_PUSH(arena, &known, value_text(arena, entry->key));
    return fail(err, "the profile '%.*s' has no target named '%.*s'; its outputs are: %.*s%.*s",
                STR_ARG(runtime->profile_name), STR_ARG(name), STR_ARG(strs_join(arena, known, S(", "))),
                STR_ARG(suggestion(arena, name, known)));
}

static bool add_output(Runtime *runtime, Str name, Output **out, Error *err) {
    Arena *arena = runtime->shared->output_arena;
    const Dict *outputs = dict_get_dict(runtime->profile, "outputs");
    Value unrendered = dict_lookup(outputs, name), settings;
    if (unrendered.type == TYPE_UNDEFINED)
        return no_such_output(runtime, name, outputs, err);
    if (unrendered.type != TYPE_DICT)
        return fail(err, "the output '%.*s' in profiles.yml must be a mapping with a `type`", STR_ARG(name));
    Context *context = context_new(arena, runtime, MODE_PROFILE, NULL, err);
    TRY(context_render_data(context, unrendered, S("profiles.yml"), &settings));
    if (runtime->flags.threads)
        dict_set(settings.dict, "threads", value_int(runtime->flags.threads));
    TRY(output_new(arena, runtime->profile_name, str_copy(arena, name), settings.dict, out, err));
    const Package *root = runtime->manifest->root;
    (*out)->quoting = quoting_under(root ? dict_get_dict(root->settings, "quoting") : NULL, (*out)->quoting);
    VEC_PUSH(arena, &runtime->outputs, *out);
    return true;
}

static Output *find_output(const Runtime *runtime, Str name) {
    if (runtime->output && str_eq(runtime->output->name, name))
        return runtime->output;
    EACH (output, runtime->outputs)
        if (str_eq((*output)->name, name))
            return *output;
    return NULL;
}

bool runtime_output(Runtime *runtime, Str name, Output **out, Error *err) {
    pthread_mutex_lock(&runtime->shared->output_lock);
    *out = find_output(runtime, name);
    bool ok = *out || add_output(runtime, name, out, err);
    pthread_mutex_unlock(&runtime->shared->output_lock);
    return ok;
}

static Str output_name_of(const Node *node) {
    if (node->kind == NODE_SOURCE)
        return str_or(dict_get_str(node->config, "connection"),
                      dict_get_str(dict_get_dict(node->config, "meta"), "connection"));
    return node->kind == NODE_MODEL || node->kind == NODE_SEED ? dict_get_str(node->config, "target") : NO_STR;
}

bool runtime_output_of(Runtime *runtime, const Node *node, Output **out, Error *err) {
    Str name = output_name_of(node);
    *out = runtime->output;
    return !name.len || runtime_output(runtime, name, out, err);
}

Quoting quoting_under(const Dict *setting, Quoting base) {
    return (Quoting){dict_get_bool(setting, "database", base.database), dict_get_bool(setting, "schema", base.schema),
                     dict_get_bool(setting, "identifier", base.identifier)};
}

Dict *custom_environment(Arena *arena) {
    const Str prefix = S("DBT_ENV_CUSTOM_ENV_");
    Dict *found = dict_new(arena);
    for (char **entry = environ; *entry; entry++) {
        Str name, text;
        if (str_cut(str_of(*entry), S("="), &name, &text) && str_starts_with(name, prefix))
            dict_put(found, value_str(str_skip(name, prefix.len)), value_str(text));
    }
    return found;
}
