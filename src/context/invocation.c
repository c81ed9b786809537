/* How this invocation was set up, as templates see it. */
#include "base/fs.h"
#include "context/names.h"

static bool flags_attribute(Call *call, Str name, Value *out) {
    const Context *context = context_of(call);
    const Flags *flags = &context->runtime->flags;
    Str key = str_lower(call->arena, name);
    if (str_is(key, "which"))
        return value_give(out, value_str_or_none(flags->which));
    if (str_is(key, "full_refresh") && (flags->full_refresh || context->as_full_refresh))
        return value_give(out, value_bool(true));
    *out = value_deep_copy(call->arena, dict_lookup(flags->all, key));
    /* dbt shows these under every command, set or not. */
    static const char *const always_shown[] = {"empty", "full_refresh", "log_path", "store_failures", "target_path"};
    for (size_t i = 0; i < COUNT_OF(always_shown) && out->type == TYPE_UNDEFINED; i++)
        if (str_is(key, always_shown[i]))
            *out = NONE;
    return true;
}

static const ObjectType flags_type = {"Namespace", .attribute = flags_attribute};
Object flags_object = {&flags_type};

/* A behaviour flag is true or false, and so is its `no_warn`. */
typedef struct Behavior {
    Object object;
    bool is_on;
} Behavior;

static bool behavior_truthy(const Object *self) { return ((const Behavior *)self)->is_on; }

static bool behavior_attribute(Call *call, Str name, Value *out) {
    bool known = str_is(name, "no_warn") || str_is(name, "setting");
    return value_give(out, known ? value_bool(behavior_truthy(call->self.object)) : UNDEFINED);
}

static bool behaviors_attribute(Call *call, Str name, Value *out) {
    static const ObjectType type = {"BehaviorFlag", .attribute = behavior_attribute, .truthy = behavior_truthy};
    const Dict *chosen = dict_get_dict(context_of(call)->runtime->manifest->root->settings, "flags");
    Behavior *behavior = NEW(call->arena, Behavior);
    *behavior = (Behavior){{&type}, value_truthy(dict_lookup(chosen, name))};
    return value_give(out, value_object(&behavior->object));
}

static const ObjectType behaviors_type = {"Behavior", .attribute = behaviors_attribute};
Object behaviors_object = {&behaviors_type};

static Value quoting_value(Arena *arena, Quoting quoting) {
    Dict *parts = dict_new(arena);
    dict_set(parts, "database", value_bool(quoting.database));
    dict_set(parts, "schema", value_bool(quoting.schema));
    dict_set(parts, "identifier", value_bool(quoting.identifier));
    return value_dict(parts);
}

static Value copy_or_empty(Arena *arena, Dict *dict) {
    return dict ? value_deep_copy(arena, value_dict(dict)) : value_dict(dict_new(arena));
}

static bool give_self(Call *call, Value *out) { return value_give(out, call->self); }

static Value vars_value(Arena *arena, const Package *package) {
    static const Builtin to_dict = {"to_dict", give_self};
    Value vars = copy_or_empty(arena, dict_get_dict(package->settings, "vars"));
    Dict *provider = dict_new(arena);
    dict_set(provider, "vars", vars);
    dict_set(provider, "to_dict", value_builtin(arena, &to_dict, vars));
    return value_dict(provider);
}

typedef struct Settings {
    Object object;
    const Package *package;
} Settings;

static Value package_settings(Arena *arena, const Package *package);

static Value dependencies_value(Arena *arena, const Manifest *manifest) {
    Dict *all = dict_new(arena);
    EACH (package, manifest->packages)
        dict_put(all, value_str((*package)->name), package_settings(arena, *package));
    return value_dict(all);
}

static Value invocation_setting(Context *context, Str name) {
    Arena *arena = context->arena;
    const Runtime *runtime = context->runtime;
    if (str_is(name, "args"))
        return value_object(&flags_object);
    if (str_is(name, "cli_vars"))
        return copy_or_empty(arena, runtime->flags.vars);
    if (str_is(name, "credentials"))
        return copy_or_empty(arena, context->output->target);
    if (str_is(name, "dependencies"))
        return dependencies_value(arena, runtime->manifest);
    if (str_is(name, "quoting"))
        return quoting_value(arena, context->output->quoting);
    if (str_is(name, "selectors"))
        return copy_or_empty(arena, runtime->manifest->selectors);
    if (str_is(name, "target_path"))
        return value_str(runtime->target_path);
    if (str_is(name, "project_target_path"))
        return value_str(path_absolute(arena, runtime->target_path));
    bool from_target = str_is(name, "profile_name") || str_is(name, "target_name") || str_is(name, "threads");
    return from_target ? dict_lookup(context->output->target, name) : UNDEFINED;
}

static bool settings_attribute(Call *call, Str name, Value *out) {
    const Package *package = ((const Settings *)call->self.object)->package;
    if (str_is(name, "project_name"))
        return value_give(out, value_str(package->name));
    if (str_is(name, "project_root"))
        return value_give(out, value_str(package->root));
    if (str_is(name, "vars"))
        return value_give(out, vars_value(call->arena, package));
    *out = invocation_setting(context_of(call), name);
    if (out->type == TYPE_UNDEFINED) {
        Str key = str_replace(call->arena, name, S("_"), S("-"));
        *out = value_deep_copy(call->arena, dict_lookup(package->settings, key));
    }
    return true;
}

static Value package_settings(Arena *arena, const Package *package) {
    static const ObjectType type = {"RuntimeConfig", .attribute = settings_attribute};
    Settings *settings = NEW(arena, Settings);
    *settings = (Settings){{&type}, package};
    return value_object(&settings->object);
}

Value settings_value(Context *context) { return package_settings(context->arena, context->runtime->manifest->root); }
