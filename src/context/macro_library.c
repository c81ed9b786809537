/* The built-in package, and what each macro depends on. */
#include "base/embedded.h"
#include "context/macros.h"

/* A later macro takes the place of an earlier one of the same name. */
static MacroDef *define_builtin(Runtime *runtime, Str name, Str path) {
    Manifest *manifest = runtime->manifest;
    MacroDef *macro = map_get(&manifest->builtins->macros, name);
    if (!macro) {
        macro = NEW(runtime->arena, MacroDef);
        map_put(&manifest->builtins->macros, name, macro);
        VEC_PUSH(runtime->arena, &manifest->macros, macro);
    }
    *macro = (MacroDef){name, str_concat(runtime->arena, S("macro.dbt."), name), manifest->builtins, path};
    return macro;
}

static bool load_folder(Runtime *runtime, const char *name, Error *err) {
    Arena *arena = runtime->arena;
    Str folder = str_format(arena, "macros/%s/", name);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Str path = str_of(file->path);
        if (!str_starts_with(path, folder) || !str_ends_with(path, S(".sql")))
            continue;
        Blocks blocks = {0};
        Source source = {path, embedded_text(file), .is_hidden = !dict_get_bool(runtime->flags.all, "debug", false)};
        TRY(jinja_blocks(arena, source, &blocks, err));
        EACH (block, blocks)
            define_builtin(runtime, block_macro_name(arena, block), path)->block = *block;
    }
    return true;
}

static void add_engine(Arena *arena, Strs *folders, const Dialect *dialect) {
    if (dialect->parent && !strs_contain(*folders, str_of(dialect->parent)))
        VEC_PUSH(arena, folders, str_of(dialect->parent));
    if (!strs_contain(*folders, str_of(dialect->type)))
        VEC_PUSH(arena, folders, str_of(dialect->type));
}

/* Any output of the profile may be in use. The chosen target comes last, so its unprefixed macros win. */
static Strs macro_folders(const Runtime *runtime) {
    Arena *arena = runtime->arena;
    Strs own = {0}, others = {0}, folders = {0};
    VEC_PUSH(arena, &own, S("common"));
    add_engine(arena, &own, runtime->output->dialect);
    add_engine(arena, &others, &dialect_duckdb); /* where federated models run */
    const Dict *outputs = dict_get_dict(runtime->profile, "outputs");
    for (size_t i = 0; outputs && i < outputs->len; i++) {
        Value settings = outputs->items[i].value;
        const Dialect *dialect = settings.type == TYPE_DICT ? dialect_find(dict_get_str(settings.dict, "type")) : NULL;
        if (dialect)
            add_engine(arena, &others, dialect);
    }
    EACH (folder, others)
        if (!strs_contain(own, *folder))
            VEC_PUSH(arena, &folders, *folder);
    EACH (folder, own)
        VEC_PUSH(arena, &folders, *folder);
    return folders;
}

bool macros_load_builtins(Runtime *runtime, Error *err) {
    Arena *arena = runtime->arena;
    Manifest *manifest = runtime->manifest;
    if (!manifest->builtins) {
        manifest->builtins = NEW(arena, Package);
        *manifest->builtins = (Package){.name = S("dbt"), .macros = {arena}, .is_builtin = true};
    }
    EACH (table, runtime->natives) {
        for (const Builtin *native = *table; native->name; native++)
            define_builtin(runtime, str_of(native->name), S("macros/native.sql"))->native = native;
    }
    Strs folders = macro_folders(runtime);
    EACH (folder, folders)
        TRY(load_folder(runtime, folder->ptr, err));
    return true;
}

static void add_dependency(Arena *arena, MacroDef *macro, MacroDef *used) {
    if (!used)
        return;
    EACH (known, macro->depends_on)
        if (*known == used)
            return;
    VEC_PUSH(arena, &macro->depends_on, used);
}

/* UNDEFINED for an argument that is computed, and none for one that is absent. */
static Value literal_argument(Args args, size_t position, const char *name) {
    const Value *named = args.named ? dict_find(args.named, value_cstr(name)) : NULL;
    return named ? *named : position < args.len ? args.items[position] : NONE;
}

static bool link_dispatch(Context *context, MacroDef *macro, Args args) {
    Value name = literal_argument(args, 0, "macro_name"), namespace = literal_argument(args, 1, "macro_namespace");
    if (name.type != TYPE_STR)
        return true;
    Str within = namespace.type == TYPE_STR ? namespace.str : NO_STR;
    MacroDef *chosen = macro_dispatch(context, name.str, within);
    if (!chosen && !within.len)
        chosen = macro_dispatch(context, name.str, macro->package->name);
    if (!chosen && namespace.type != TYPE_UNDEFINED)
        TRY(macro_require_dispatch(context, name.str, within, &chosen));
    if (!str_eq(name.str, macro->name))
        add_dependency(context->arena, macro, macro_listed_for(context, name.str));
    add_dependency(context->arena, macro, chosen);
    return true;
}

/* An owner that is no package may be a variable that holds one, so its name is then looked for everywhere. */
static MacroDef *called_macro(const Context *context, const CallSite *site) {
    const Package *package = site->owner.len ? macro_package(context, site->owner) : NULL;
    MacroDef *macro = package ? map_get(&package->macros, site->name) : NULL;
    return macro || str_is(site->owner, "adapter") ? macro : macro_listed_for(context, site->name);
}

static bool link_macro(Context *context, MacroDef *macro) {
    const Macro *compiled;
    TRY(macro_compiled(context->runtime, macro, &compiled, context->err));
    context->package = macro->package;
    CallSites sites = macro_call_sites(context->arena, compiled);
    EACH (site, sites) {
        if (str_is(site->owner, "adapter") && str_is(site->name, "dispatch"))
            TRY(link_dispatch(context, macro, site->args));
        else if (site->owner.len || !str_eq(site->name, macro->name))
            add_dependency(context->arena, macro, called_macro(context, site));
    }
    return true;
}

bool macros_link(Runtime *runtime, Error *err) {
    Context *context = context_new(runtime->arena, runtime, MODE_NAMING, NULL, err);
    EACH (entry, runtime->manifest->macros) {
        MacroDef *macro = *entry;
        if (macro->package->is_builtin || link_macro(context, macro))
            continue;
        error_locate(err, (Place){macro->block.whole.path, macro->block.whole.first_line});
        error_trace(err, "in macro %.*s", STR_ARG(macro->name));
        return false;
    }
    return true;
}
