#include "parse/project.h"
#include "base/fs.h"
#include "base/log.h"
#include "base/suggest.h"
#include "manifest/select.h"
#include "manifest/semver.h"
#include "parse/config.h"
#include "parse/parse.h"
#include "parse/yaml_files.h"
#include <ctype.h>

#define PROJECT_FILE S("dbt_project.yml")

static const struct {
    const char *key, *older_key, *fallback;
} folder_settings[] = {
    {"model-paths", "source-paths", "models"}, {"seed-paths", "data-paths", "seeds"},
    {"macro-paths", NULL, "macros"},           {"test-paths", NULL, "tests"},
    {"analysis-paths", NULL, "analyses"},      {"snapshot-paths", NULL, "snapshots"},
    {"function-paths", NULL, "functions"},
};

Strs project_folders(Arena *arena, const Package *package, const char *key) {
    return value_to_strs(arena, dict_get(package->settings, key));
}

static void fill_default(Dict *settings, const char *key, Value fallback) {
    if (!value_is_set(dict_get(settings, key)))
        dict_set(settings, key, fallback);
}

static void fill_defaults(Arena *arena, Dict *settings) {
    Strs all = {0};
    for (size_t i = 0; i < COUNT_OF(folder_settings); i++) {
        const char *key = folder_settings[i].key, *older_key = folder_settings[i].older_key;
        if (older_key && value_is_set(dict_get(settings, older_key)))
            fill_default(settings, key, dict_get(settings, older_key));
        fill_default(settings, key, value_list(list_of(arena, (Value[]){value_cstr(folder_settings[i].fallback)}, 1)));
        strs_add_new(arena, &all, dict_get(settings, key));
    }
    dict_set(settings, "all-source-paths", value_of_strs(arena, all));
    fill_default(settings, "docs-paths", value_of_strs(arena, all));
    fill_default(settings, "target-path", value_cstr("target"));
    fill_default(settings, "packages-install-path", value_cstr("dbt_packages"));
}

static bool waits_in_project(Strs keys) {
    Str key = keys.items[keys.len - 1];
    if (keys.len > 1)
        return is_hook_key(key);
    return str_is(key, "on-run-start") || str_is(key, "on-run-end") || str_is(key, "query-comment") ||
           str_is(key, "vars");
}

/* The vars of vars.yml, which unlike those of dbt_project.yml can be used in dbt_project.yml itself. */
static bool read_vars_file(Arena *arena, Dict **out, Error *err) {
    Dict *file = NULL;
    if (fs_exists(S("vars.yml")))
        TRY(yaml_read_mapping(arena, S("vars.yml"), REPEATS_IGNORED, &file, err));
    *out = dict_get_dict(file, "vars");
    return true;
}

static bool settings_context(Runtime *runtime, Context **out, Error *err) {
    Package *outside = NEW(runtime->arena, Package);
    *out = context_new(runtime->arena, runtime, MODE_SETTINGS, NULL, err);
    (*out)->package = outside;
    outside->name = runtime->manifest->root->name;
    return read_vars_file(runtime->arena, &outside->vars, err);
}

static bool is_identifier(Str name) {
    for (size_t i = 0; i < name.len; i++) {
        unsigned char byte = name.ptr[i];
        if (!(isalpha(byte) || byte == '_' || byte >= 0x80 || (i && isdigit(byte))))
            return false;
    }
    return name.len > 0;
}

static const Rule dispatch_shape[] = {
    {"macro_namespace", FORM_TEXT, .required = true}, {"search_order", FORM_LIST, .required = true}, {0}};

// clang-format off
static const Rule settings_shape[] = {
    {"name"}, {"version"}, {"config-version"}, {"require-dbt-version"}, {"profile", FORM_TEXT},
    {"model-paths", FORM_TEXTS}, {"seed-paths", FORM_TEXTS}, {"macro-paths", FORM_TEXTS}, {"test-paths", FORM_TEXTS},
    {"analysis-paths", FORM_TEXTS}, {"snapshot-paths", FORM_TEXTS}, {"function-paths", FORM_TEXTS},
    {"docs-paths", FORM_TEXTS}, {"asset-paths", FORM_TEXTS}, {"osi-paths", FORM_TEXTS}, {"source-paths", FORM_TEXTS},
    {"data-paths", FORM_TEXTS}, {"clean-targets", FORM_TEXTS},
    {"target-path", FORM_TEXT}, {"log-path", FORM_TEXT}, {"packages-install-path", FORM_TEXT}, {"project-root"},
    {"on-run-start", FORM_TEXTS}, {"on-run-end", FORM_TEXTS}, {"query-comment"}, {"restrict-access", FORM_BOOL},
    {"dispatch", FORM_LIST, .inner = dispatch_shape}, {"quoting", FORM_MAPPING, .inner = quoting_shape},
    {"vars", FORM_MAPPING}, {"flags", FORM_MAPPING}, {"dbt-cloud", FORM_MAPPING}, {"packages"},
    {"models", FORM_MAPPING}, {"seeds", FORM_MAPPING}, {"snapshots", FORM_MAPPING}, {"analyses", FORM_MAPPING},
    {"sources", FORM_MAPPING}, {"data_tests", FORM_MAPPING}, {"tests", FORM_MAPPING}, {"unit_tests", FORM_MAPPING},
    {"functions", FORM_MAPPING}, {"exposures", FORM_MAPPING}, {"metrics", FORM_MAPPING},
    {"semantic-models", FORM_MAPPING}, {"saved-queries", FORM_MAPPING},
    {0},
};
// clang-format on

static bool refuse_unknown_setting(Arena *arena, Str key, Error *err) {
    Strs known = {0};
    for (const Rule *rule = settings_shape; rule->key; rule++)
        VEC_PUSH(arena, &known, str_of(rule->key));
    Str advice = suggestion(arena, key, known);
    return refuse_key(err, str_cstr(arena, key), "`%.*s` is no setting of a project%.*s", STR_ARG(key),
                      STR_ARG(advice.len ? advice : S("; indent it under its section, or remove it")));
}

static bool check_settings(Arena *arena, const Dict *settings, Error *err) {
    Str name = dict_get_str(settings, "name");
    if (!is_identifier(name) || str_is(name, "dbt"))
        return refuse_key(err, "name",
                          "The project needs a `name` of letters, digits and underscores that starts with no digit, "
                          "and is not 'dbt'");
    EACH (entry, *settings) {
        Str key = value_text(arena, entry->key);
        const Rule *rule = shape_rule(settings_shape, key);
        Value checked;
        TRY(rule ? rule_apply(arena, rule, entry->value, &checked, err) : refuse_unknown_setting(arena, key, err));
    }
    return !dict_get_dict(settings, "tests") || !dict_get_dict(settings, "data_tests") ||
           refuse_key(err, "tests", "`tests` is the older name of `data_tests`; keep only one");
}

/* Before there is a target, a setting that cannot be rendered is left for later. */
static bool render_settings(Context *context, Package *package, Str path) {
    Arena *arena = context->arena;
    package->settings = dict_new(arena);
    EACH (entry, *package->unrendered_settings) {
        Value one = value_dict(dict_new(arena)), rendered;
        dict_put(one.dict, entry->key, entry->value);
        bool is_needed = context->runtime->output || value_equal(entry->key, value_cstr("profile"));
        if (yaml_render(context, arena, one, waits_in_project, &rendered))
            dict_update(package->settings, rendered.dict);
        else if (is_needed)
            return blame_yaml(context->err, path);
    }
    if (!check_settings(arena, package->settings, context->err))
        return blame_yaml(context->err, path);
    fill_defaults(arena, package->settings);
    package->name = dict_get_str(package->settings, "name");
    return true;
}

static bool check_dbt_version(const Runtime *runtime, const Package *package, Str path, Error *err) {
    Strs wanted = value_to_strs(runtime->arena, dict_get(package->settings, "require-dbt-version"));
    if (!wanted.len || !dict_get_bool(runtime->flags.all, "version_check", true))
        return true;
    bool accepted;
    if (semver_satisfies(S(DBT_VERSION), wanted, &accepted, err)) {
        if (accepted)
            return true;
        error_set(err, ERROR_RUNTIME,
                  "'%.*s' asks for dbt %s, and drip follows dbt " DBT_VERSION
                  "; change its require-dbt-version, or pass --no-version-check",
                  STR_ARG(package->name), strs_join(runtime->arena, wanted, S(", ")).ptr);
    }
    blame_key(err, S("require-dbt-version"));
    return blame_yaml(err, path);
}

static Package *package_new(Arena *arena, Str folder) {
    Package *package = NEW(arena, Package);
    *package = (Package){.root = path_absolute(arena, folder), .vars = dict_new(arena), .macros = {arena}};
    return package;
}

static bool render_root(Runtime *runtime, Context **context, Error *err) {
    Package *root = runtime->manifest->root;
    TRY(settings_context(runtime, context, err));
    TRY(render_settings(*context, root, PROJECT_FILE));
    runtime->target_path = str_or(runtime->flags.target_path, dict_get_str(root->settings, "target-path"));
    return true;
}

bool parse_project_file(Runtime *runtime, Error *err) {
    Manifest *manifest = runtime->manifest;
    Package *root = package_new(runtime->arena, S("."));
    if (!fs_exists(PROJECT_FILE))
        return fail(err, "There is no dbt_project.yml in %.*s; go to a project's folder, or pass --project-dir",
                    STR_ARG(root->root));
    root->is_root = true;
    manifest->root = root;
    VEC_PUSH(runtime->arena, &manifest->packages, root);
    TRY(yaml_read_mapping(runtime->arena, PROJECT_FILE, REPEATS_WARNED, &root->unrendered_settings, err));
    Context *context;
    return render_root(runtime, &context, err);
}

static bool read_selectors(Context *context, Str path) {
    static const Rule selector_shape[] = {
        {"name", FORM_TEXT, .required = true}, {"definition", .required = true}, KEEP_OTHER_KEYS};
    static const Rule rule = {"selectors", FORM_LIST, .inner = selector_shape, .required = true};
    Dict *file, *selectors = context->runtime->manifest->selectors;
    Value rendered, entries;
    TRY(yaml_read_mapping(context->arena, path, REPEATS_WARNED, &file, context->err));
    if (!file->len)
        return true;
    TRY(yaml_render(context, context->arena, value_dict(file), NULL, &rendered));
    TRY(rule_apply(context->arena, &rule, dict_get(rendered.dict, rule.key), &entries, context->err));
    EACH (entry, *entries.list)
        dict_put(selectors, dict_get(entry->dict, "name"), *entry);
    Str at_fault;
    return selectors_check(context->arena, selectors, &at_fault, context->err) || blame_key(context->err, at_fault);
}

bool project_render(Runtime *runtime, Error *err) {
    Context *context;
    Str selectors = S("selectors.yml");
    TRY(render_root(runtime, &context, err));
    TRY(check_dbt_version(runtime, runtime->manifest->root, PROJECT_FILE, err));
    return !fs_exists(selectors) || read_selectors(context, selectors) || blame_yaml(err, selectors);
}

static bool load_package(Context *context, Str folder) {
    Arena *arena = context->arena;
    Manifest *manifest = context->runtime->manifest;
    Package *package = package_new(arena, folder);
    Str path = path_join(arena, folder, PROJECT_FILE);
    if (!fs_exists(path))
        return fail(context->err, "%.*s has no dbt_project.yml, so it is no package; run `drip deps`, or remove it",
                    STR_ARG(folder));
    TRY(yaml_read_mapping(arena, path, REPEATS_IGNORED, &package->unrendered_settings, context->err));
    TRY(render_settings(context, package, path));
    TRY(check_dbt_version(context->runtime, package, path, context->err));
    const Package *twin = manifest_package(manifest, package->name);
    if (twin)
        return fail(context->err, "Two projects are named '%.*s': %.*s and %.*s; rename or remove one",
                    STR_ARG(package->name), STR_ARG(twin->root), STR_ARG(package->root));
    VEC_PUSH(arena, &manifest->packages, package);
    return true;
}

static bool check_installed(Runtime *runtime, Str folder, Error *err) {
    static const char *const lists[] = {"packages.yml", "dependencies.yml"};
    size_t installed = runtime->manifest->packages.len - 1;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Dict *file = NULL;
        if (fs_exists(str_of(lists[i])))
            TRY(yaml_read_mapping(runtime->arena, str_of(lists[i]), REPEATS_IGNORED, &file, err));
        size_t wanted = list_at(file, "packages").len;
        if (wanted > installed)
            return fail_as(err, ERROR_COMPILATION, "%s lists %zu package%s, but %.*s holds %zu; run `drip deps`",
                           lists[i], wanted, wanted == 1 ? "" : "s", STR_ARG(folder), installed);
    }
    return true;
}

/* A project's own vars, then those in its section for the package. */
static void add_vars(Package *package, const Dict *vars) {
    if (!vars)
        return;
    dict_update(package->vars, vars);
    Value section = dict_lookup(vars, package->name);
    if (section.type == TYPE_DICT)
        dict_update(package->vars, section.dict);
}

bool project_load_packages(Runtime *runtime, Error *err) {
    Manifest *manifest = runtime->manifest;
    Context *context;
    TRY(settings_context(runtime, &context, err));
    Str folder = dict_get_str(manifest->root->settings, "packages-install-path");
    Strs names = fs_list(runtime->arena, folder);
    EACH (name, names) {
        Str package_folder = path_join(runtime->arena, folder, *name);
        if (!str_starts_with(*name, S("__")) && !str_starts_with(*name, S(".")) && fs_is_dir(package_folder))
            TRY(load_package(context, package_folder));
    }
    TRY(check_installed(runtime, folder, err));
    if (fs_exists(S("catalogs.yml")))
        TRY(log_warning(err, "Note", "catalogs.yml is not supported, so no model is written to its catalogs"));
    EACH (package, manifest->packages) {
        if (!(*package)->is_root)
            add_vars(*package, dict_get_dict((*package)->settings, "vars"));
        add_vars(*package, dict_get_dict(manifest->root->settings, "vars"));
        add_vars(*package, context->package->vars);
    }
    return true;
}
