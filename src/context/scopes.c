/* `context`, `builtins` and each package: mappings of names that are resolved only when asked for. */
#include "context/macros.h"
#include "context/names.h"
#include "context/shared.h"
#include "value/ops.h"

typedef enum ScopeKind { SCOPE_CONTEXT, SCOPE_BUILTINS, SCOPE_PACKAGE } ScopeKind;

typedef struct Scope {
    Object object;
    ScopeKind kind;
    Package *package;
    size_t length;
} Scope;

static const Scope *scope_of(const Call *call) { return (const Scope *)call->self.object; }

static bool scope_attribute(Call *call, Str text, Value *out) {
    const Scope *scope = scope_of(call);
    Name name = {text, str_hash(text)};
    if (scope->kind == SCOPE_CONTEXT)
        return names_resolve(call->render, name, out);
    if (scope->kind == SCOPE_BUILTINS)
        return value_give(out, names_builtin(context_of(call), name));
    MacroDef *macro = macro_of_package(context_of(call), scope->package, text);
    return macro ? macro_callable(context_of(call), macro, out) : value_give(out, UNDEFINED);
}

static bool scope_item(Call *call, Value key, Value *out) {
    return key.type == TYPE_STR ? scope_attribute(call, key.str, out) : value_give(out, UNDEFINED);
}

static bool scope_contains(Call *call, Value key, bool *out) {
    Value found;
    TRY(scope_item(call, key, &found));
    *out = found.type != TYPE_UNDEFINED;
    return true;
}

static void add_macro_names(Dict *names, const Context *context, const Package *package) {
    EACH (macro, context->runtime->manifest->macros) {
        if ((*macro)->package == package)
            dict_put(names, value_str((*macro)->name), NONE);
    }
}

static void add_context_names(Dict *names, const Context *context) {
    const Manifest *manifest = context->runtime->manifest;
    if (context->names)
        dict_update(names, context->names);
    if (context->mode < MODE_NAMING)
        return;
    add_macro_names(names, context, context->package);
    add_macro_names(names, context, manifest->root);
    add_macro_names(names, context, manifest->builtins);
    EACH (package, manifest->packages)
        dict_put(names, value_str((*package)->name), NONE);
    dict_set(names, "dbt", NONE);
}

static bool scope_names(Call *call, List **out) {
    Context *context = context_of(call);
    const Scope *scope = scope_of(call);
    Dict *names = dict_new(call->arena);
    Strs builtins = scope->kind == SCOPE_PACKAGE ? (Strs){0} : names_of_builtins(context);
    EACH (name, builtins)
        dict_put(names, value_str(*name), NONE);
    if (scope->kind == SCOPE_PACKAGE)
        add_macro_names(names, context, scope->package);
    if (scope->kind == SCOPE_CONTEXT)
        add_context_names(names, context);
    return value_items(call, value_dict(names), out);
}

static bool scope_get(Call *call, Value *out) {
    TRY(scope_item(call, call->args[0], out));
    return out->type != TYPE_UNDEFINED || give_default(call->args[1], out);
}

static bool scope_keys(Call *call, Value *out) {
    *out = value_list(NULL);
    return scope_names(call, &out->list);
}

static bool scope_values(Call *call, Value *out) {
    TRY(scope_keys(call, out));
    EACH (item, *out->list)
        TRY(scope_item(call, *item, item));
    return true;
}

static bool scope_items(Call *call, Value *out) {
    TRY(scope_keys(call, out));
    EACH (item, *out->list) {
        Value found;
        TRY(scope_item(call, *item, &found));
        *item = value_pair(call->arena, *item, found);
    }
    return true;
}

static bool store(Call *call, Value key, Value value) {
    if (scope_of(call)->kind != SCOPE_CONTEXT)
        return fail_call(call,
                         "a package's macros cannot be changed while it runs; override the macro in your project");
    context_set(context_of(call), str_cstr(call->arena, value_text(call->arena, key)), value);
    return true;
}

static bool scope_update(Call *call, Value *out) {
    Dict *changes = dict_new(call->arena);
    for (size_t i = 0; i < call->rest.len; i++)
        TRY(dict_update_from(call, changes, call->rest.items[i]));
    if (call->rest.named)
        dict_update(changes, call->rest.named);
    EACH (entry, *changes)
        TRY(store(call, entry->key, entry->value));
    return value_give(out, NONE);
}

static bool scope_setdefault(Call *call, Value *out) {
    return scope_get(call, out) && store(call, call->args[0], *out);
}

static const Builtin scope_methods[] = {
    {"get", scope_get, {{"key"}, OPTION("default")}},
    {"items", scope_items},
    {"keys", scope_keys},
    {"setdefault", scope_setdefault, {{"key"}, OPTION("default")}},
    {"update", scope_update, .takes_rest = true},
    {"values", scope_values},
    {0},
};

static void scope_text(const Object *self, Buf *out) {
    const Scope *scope = (const Scope *)self;
    if (scope->kind == SCOPE_PACKAGE)
        buf_format(out, "<the macros of %.*s>", STR_ARG(scope->package->name));
    else
        buf_cstr(out, scope->kind == SCOPE_CONTEXT ? "<context>" : "<builtins>");
}

static size_t scope_length(const Object *self) { return ((const Scope *)self)->length; }

static const ObjectType scope_type = {
    "dict",
    scope_methods,
    .is_mapping = true,
    .attribute = scope_attribute,
    .item = scope_item,
    .items = scope_names,
    .contains = scope_contains,
    .length = scope_length,
    .text = scope_text,
    .repr = scope_text,
};

static Value scope_new(Context *context, ScopeKind kind, Package *package) {
    Scope *scope = NEW(context->arena, Scope);
    /* Counting the context would mean listing every macro, so its length is that of dbt's own names. */
    *scope = (Scope){{&scope_type}, kind, package, package ? package->macros.len : context->runtime->shared->names.len};
    return value_object(&scope->object);
}

Value context_scope(Context *context) { return scope_new(context, SCOPE_CONTEXT, NULL); }
Value builtins_scope(Context *context) { return scope_new(context, SCOPE_BUILTINS, NULL); }
Value package_scope(Context *context, Package *package) { return scope_new(context, SCOPE_PACKAGE, package); }
