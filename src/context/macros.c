#include "context/macros.h"
#include "context/names.h"
#include "context/shared.h"

enum { MAX_PREFIXES = 3, LONGEST_MACRO_NAME = 512 };

static MacroDef *macro_in(const Package *package, Name name) {
    return package ? map_get_hashed(&package->macros, name.text, name.hash) : NULL;
}

static Name name_of(Str text) { return (Name){text, str_hash(text)}; }

static MacroDef *defined_macro(const Context *context, Name name) {
    const Manifest *manifest = context->runtime->manifest;
    MacroDef *macro = macro_in(context->package, name);
    if (!macro && context->package != manifest->root)
        macro = macro_in(manifest->root, name);
    return macro ? macro : macro_in(manifest->builtins, name);
}

/* The engine's own name, the one that it inherits from, then "default". */
static size_t engine_prefixes(const Context *context, const char *out[MAX_PREFIXES]) {
    const Dialect *dialect = context->output->dialect;
    size_t count = 0;
    out[count++] = dialect->type;
    if (dialect->parent)
        out[count++] = dialect->parent;
    out[count++] = "default";
    return count;
}

/* Looks in `package`, or by bare name when that is NULL. The name is put together on the stack, as this is hot. */
static MacroDef *dispatch_in(const Context *context, const Package *package, Str name) {
    const char *prefixes[MAX_PREFIXES];
    size_t count = engine_prefixes(context, prefixes);
    char text[LONGEST_MACRO_NAME];
    for (size_t i = 0; i < count; i++) {
        size_t start = strlen(prefixes[i]) + 2;
        if (!name.len || start + name.len > sizeof text)
            return NULL;
        memcpy(stpcpy(stpcpy(text, prefixes[i]), "__"), name.ptr, name.len);
        Name candidate = name_of((Str){text, start + name.len});
        MacroDef *macro = package ? macro_in(package, candidate) : defined_macro(context, candidate);
        if (macro)
            return macro;
    }
    return NULL;
}

/* An engine defines only the macros in which it differs, yet projects call such names as duckdb__create_view_as. */
static MacroDef *inherited_builtin(const Context *context, Str name) {
    Str engine, bare;
    if (!str_cut(name, S("__"), &engine, &bare) || !str_is(engine, context->output->dialect->type))
        return NULL;
    return dispatch_in(context, context->runtime->manifest->builtins, bare);
}

/* The last package's macro of that name, the built-in ones aside. */
static MacroDef *macro_of_any_package(const Manifest *manifest, Name name) {
    MacroDef *found = NULL;
    EACH (package, manifest->packages) {
        MacroDef *macro = macro_in(*package, name);
        found = macro ? macro : found;
    }
    return found;
}

MacroDef *macro_named(const Context *context, Name name) {
    MacroDef *macro = defined_macro(context, name);
    /* While a generic test is parsed, dbt lets its macros call those of any package by bare name. */
    if (!macro && context->mode == MODE_PARSE && context->node && context->node->test_metadata)
        macro = macro_of_any_package(context->runtime->manifest, name);
    return macro ? macro : inherited_builtin(context, name.text);
}

MacroDef *macro_listed_for(const Context *context, Str name) {
    MacroDef *called = macro_named(context, name_of(name));
    MacroDef *other =
        called && !called->package->is_builtin ? NULL : macro_of_any_package(context->runtime->manifest, name_of(name));
    return other ? other : called;
}

MacroDef *macro_of_package(const Context *context, const Package *package, Str name) {
    MacroDef *macro = macro_in(package, name_of(name));
    return macro || !package || !package->is_builtin ? macro : inherited_builtin(context, name);
}

Package *macro_package(const Context *context, Str name) {
    const Manifest *manifest = context->runtime->manifest;
    if (str_is(name, "dbt"))
        return manifest->builtins;
    /* A package with no macros has no name in templates. */
    EACH (package, manifest->packages)
        if ((*package)->macros.len && str_eq((*package)->name, name))
            return *package;
    return NULL;
}

MacroDef *macro_find(const Context *context, Str name) {
    Str package, bare;
    if (str_cut(name, S("."), &package, &bare))
        return macro_of_package(context, macro_package(context, package), bare);
    return macro_named(context, name_of(name));
}

/* The project's `dispatch:` entry for a namespace, or NULL. */
static const List *search_order(const Context *context, Str namespace) {
    const List *entries = dict_get_list(context->runtime->manifest->root->settings, "dispatch");
    if (!entries)
        return NULL;
    EACH (entry, *entries) {
        if (entry->type == TYPE_DICT && str_eq(dict_get_str(entry->dict, "macro_namespace"), namespace))
            return dict_get_list(entry->dict, "search_order");
    }
    return NULL;
}

MacroDef *macro_dispatch(const Context *context, Str name, Str namespace) {
    const List *order = namespace.len ? search_order(context, namespace) : NULL;
    if (order && order->len) {
        EACH (entry, *order) {
            const Package *package = entry->type == TYPE_STR ? macro_package(context, entry->str) : NULL;
            MacroDef *macro = package ? dispatch_in(context, package, name) : NULL;
            if (macro)
                return macro;
        }
        return NULL;
    }
    const Package *package = namespace.len ? macro_package(context, namespace) : NULL;
    if (!package)
        return dispatch_in(context, NULL, name);
    MacroDef *macro = dispatch_in(context, context->runtime->manifest->root, name);
    return macro ? macro : dispatch_in(context, package, name);
}

bool macro_require_dispatch(Context *context, Str name, Str namespace, MacroDef **out) {
    *out = macro_dispatch(context, name, namespace);
    if (*out)
        return true;
    Str package, bare;
    if (str_cut(name, S("."), &package, &bare))
        return fail_as(context->err, ERROR_COMPILATION,
                       "adapter.dispatch takes the package apart from the name: write adapter.dispatch('%.*s', '%.*s')",
                       STR_ARG(bare), STR_ARG(package));
    return fail_as(context->err, ERROR_COMPILATION,
                   "adapter.dispatch found no macro named '%.*s'%s%.*s; define %s__%.*s or default__%.*s",
                   STR_ARG(name), namespace.len ? " for the namespace " : "", STR_ARG(namespace),
                   context->output->dialect->type, STR_ARG(name), STR_ARG(name));
}

/* The nearest engine wins, and then the root project. A package may add a materialization, but replaces a built-in
 * one only where the project's flags allow it. */
MacroDef *macro_for_materialization(const Context *context, Str materialization) {
    const Manifest *manifest = context->runtime->manifest;
    const char *prefixes[MAX_PREFIXES];
    Name names[MAX_PREFIXES];
    size_t count = engine_prefixes(context, prefixes);
    bool is_builtin = false;
    for (size_t i = 0; i < count; i++) {
        names[i] =
            name_of(str_format(context->arena, "materialization_%.*s_%s", STR_ARG(materialization), prefixes[i]));
        is_builtin |= macro_in(manifest->builtins, names[i]) != NULL;
    }
    bool guarded = is_builtin && dict_get_bool(dict_get_dict(manifest->root->settings, "flags"),
                                               "require_explicit_package_overrides_for_builtin_materializations", true);
    for (size_t i = 0; i < count; i++) {
        MacroDef *macro = macro_in(manifest->root, names[i]);
        if (!macro && !guarded)
            macro = macro_of_any_package(manifest, names[i]);
        if (!macro)
            macro = macro_in(manifest->builtins, names[i]);
        if (macro)
            return macro;
    }
    return NULL;
}

static bool is_supplied(const MacroDef *macro) { return macro && !macro->package->is_builtin; }

const MacroDef *macro_override(const Context *context, Str name) {
    const MacroDef *macro = macro_find(context, name);
    if (!is_supplied(macro))
        macro = macro_dispatch(context, name, S("dbt"));
    return is_supplied(macro) ? macro : NULL;
}

bool macro_compiled(Runtime *runtime, MacroDef *macro, const Macro **out, Error *err) {
    *out = macro->compiled;
    if (*out)
        return true;
    SharedValues *shared = runtime->shared;
    pthread_mutex_lock(&shared->compile_lock);
    *out = macro->compiled;
    bool ok = *out || macro_compile(shared->compile_arena, &macro->block, out, err);
    if (ok)
        macro->compiled = *out;
    pthread_mutex_unlock(&shared->compile_lock);
    return ok;
}

static Value unit_test_answer(Context *context, const MacroDef *macro) {
    Str qualified = str_format(context->arena, "%.*s.%.*s", STR_ARG(macro->package->name), STR_ARG(macro->name));
    bool has_bare_name = macro->package->is_builtin || macro_find(context, macro->name) == macro;
    Value bare = has_bare_name ? dict_lookup(context->overridden_macros, macro->name) : UNDEFINED;
    return bare.type != TYPE_UNDEFINED ? bare : dict_lookup(context->overridden_macros, qualified);
}

static bool give_override(Call *call, Value *out) { return value_give(out, call->self); }

/* When drip itself sets the kind of build, as to compare a table with its full query, no override may say otherwise. */
static MacroDef *unless_build_is_set(const Context *context, MacroDef *macro) {
    bool is_overruled = (context->as_full_refresh || context->as_incremental) && !macro->package->is_builtin &&
                        builtin_find(build_kind_macros, macro->name);
    return is_overruled ? macro_in(context->runtime->manifest->builtins, name_of(macro->name)) : macro;
}

bool macro_callable(Context *context, MacroDef *macro, Value *out) {
    static const Builtin overridden = {"macro", give_override, .takes_rest = true};
    Value override = context->overridden_macros ? unit_test_answer(context, macro) : UNDEFINED;
    macro = unless_build_is_set(context, macro);
    if (override.type != TYPE_UNDEFINED) {
        *out = value_builtin(context->arena, &overridden, override);
    } else if (macro->native) {
        if (context->render.on_macro && !context->render.depth)
            context->render.on_macro(&context->render, macro);
        *out = value_builtin(context->arena, macro->native, NONE);
    } else {
        const Macro *compiled;
        TRY(macro_compiled(context->runtime, macro, &compiled, context->err));
        *out = macro_value(context->arena, compiled, macro);
    }
    return true;
}

bool macro_invoke(Context *context, MacroDef *macro, Args args, Value *out) {
    Value callable, ignored;
    /* For run-operation, `model` is the macro. */
    if (context->mode == MODE_EXECUTE && !context->node && !context->model && !macro->package->is_builtin)
        context->model = macro_to_dict(context->arena, macro);
    return macro_callable(context, macro, &callable) &&
           jinja_call(&context->render, callable, args, out ? out : &ignored);
}

bool macro_call(Context *context, const char *name, Args args, Value *out) {
    MacroDef *macro = macro_find(context, str_of(name));
    if (!macro)
        TRY(macro_require_dispatch(context, str_of(name), S("dbt"), &macro));
    return macro_invoke(context, macro, args, out);
}

bool macro_text(Context *context, const char *name, Args args, Str *out) {
    Value result;
    TRY(macro_call(context, name, args, &result));
    *out = str_trim(value_is_set(result) ? value_text(context->arena, result) : S(""));
    return true;
}
