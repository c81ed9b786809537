#include "parse/config.h"
#include "base/log.h"
#include <stdatomic.h>

/* One folder in a section of dbt_project.yml. */
struct ConfigLevel {
    Str name;
    Dict *own, *own_unrendered;       /* what is written at this level */
    Dict *merged, *merged_unrendered; /* with every level above it */
    Map by_name;
    VEC(ConfigLevel *) children;
    atomic_bool is_used;
};

static const char *const section_names[NODE_GROUP + 1] = {
    [NODE_MODEL] = "models",
    [NODE_SEED] = "seeds",
    [NODE_SNAPSHOT] = "snapshots",
    [NODE_TEST] = "data_tests",
    [NODE_ANALYSIS] = "analyses",
    [NODE_FUNCTION] = "functions",
    [NODE_SOURCE] = "sources",
    [NODE_UNIT_TEST] = "unit_tests",
    [NODE_EXPOSURE] = "exposures",
    [NODE_METRIC] = "metrics",
    [NODE_SEMANTIC_MODEL] = "semantic-models",
    [NODE_SAVED_QUERY] = "saved-queries",
};

const char *config_section_name(NodeKind kind) { return section_names[kind]; }

static Str translated_key(const Dialect *dialect, Str key) {
    if (dialect->database_word && str_is(key, dialect->database_word))
        return S("database");
    return dialect->schema_word && str_is(key, dialect->schema_word) ? S("schema") : key;
}

Dict *config_translate(const Task *task, Dict *written) {
    const Dialect *dialect = task->parser->runtime->output->dialect;
    if (!written || (!dialect->database_word && !dialect->schema_word))
        return written;
    Dict *translated = dict_new(task->arena);
    EACH (entry, *written)
        if (entry->key.type == TYPE_STR)
            dict_put(translated, value_str(translated_key(dialect, entry->key.str)), entry->value);
    return translated;
}

static Value joined(Arena *arena, Value first, Value second) {
    List *list = list_new(arena);
    const Value parts[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (value_is_sequence(parts[i]))
            EACH (item, *parts[i].list)
                list_push(list, *item);
        else if (value_is_set(parts[i]))
            list_push(list, parts[i]);
    }
    return value_list(list);
}

static Value merged_grants(Arena *arena, const Dict *weaker, const Dict *stronger) {
    Dict *grants = dict_merged(arena, weaker, NULL);
    EACH (entry, *stronger) {
        Str privilege = value_text(arena, entry->key);
        bool adds = str_starts_with(privilege, S("+"));
        privilege = str_skip(privilege, adds);
        Value earlier = adds ? dict_lookup(grants, privilege) : UNDEFINED;
        dict_put(grants, value_str(privilege), joined(arena, earlier, entry->value));
    }
    return value_dict(grants);
}

static Value merged_value(Arena *arena, Merge merge, Value weaker, Value stronger) {
    const Dict *earlier = weaker.type == TYPE_DICT ? weaker.dict : NULL;
    if (merge == MERGE_APPEND)
        return joined(arena, weaker, stronger);
    if (merge == MERGE_UPDATE && stronger.type == TYPE_DICT)
        return value_dict(dict_merged(arena, earlier, stronger.dict));
    if (merge == MERGE_GRANTS && stronger.type == TYPE_DICT)
        return merged_grants(arena, earlier, stronger.dict);
    return stronger;
}

static void apply_layer(Arena *arena, const Rule *shape, Dict *config, const Dict *layer) {
    for (size_t i = 0; layer && i < layer->len; i++) {
        const Entry *entry = &layer->items[i];
        if (entry->key.type != TYPE_STR)
            continue;
        Str key = str_trim(entry->key.str);
        key = str_is(key, "pre_hook") ? S("pre-hook") : str_is(key, "post_hook") ? S("post-hook") : key;
        const Rule *rule = shape_rule(shape, key);
        Value value = entry->value;
        if (rule && rule->merge != MERGE_REPLACE)
            value = merged_value(arena, rule->merge, dict_lookup(config, key), value);
        dict_put(config, value_str(key), value);
    }
}

static bool is_folder(const Entry *entry) {
    return entry->value.type == TYPE_DICT && !(entry->key.type == TYPE_STR && str_starts_with(entry->key.str, S("+")));
}

static Dict *settings_of_level(const Task *task, const Dict *written) {
    Dict *own = dict_new(task->arena);
    for (size_t i = 0; written && i < written->len; i++) {
        const Entry *entry = &written->items[i];
        Str key = value_text(task->arena, entry->key);
        if (!is_folder(entry))
            dict_put(own, value_str(str_starts_with(key, S("+")) ? str_trim(str_skip(key, 1)) : key), entry->value);
    }
    return config_translate(task, own);
}

static ConfigLevel *build_level(const Task *task, NodeKind kind, const ConfigLevel *parent, const Dict *written,
                                const Dict *unrendered) {
    Arena *arena = task->arena;
    ConfigLevel *level = NEW(arena, ConfigLevel);
    level->by_name.arena = arena;
    level->own = settings_of_level(task, written);
    level->own_unrendered = settings_of_level(task, unrendered);
    level->merged = dict_merged(arena, parent ? parent->merged : NULL, NULL);
    apply_layer(arena, config_shape(kind), level->merged, level->own);
    level->merged_unrendered = dict_merged(arena, parent ? parent->merged_unrendered : NULL, level->own_unrendered);
    for (size_t i = 0; written && i < written->len; i++) {
        const Entry *entry = &written->items[i];
        if (!is_folder(entry))
            continue;
        const Value *twin = unrendered ? dict_find(unrendered, entry->key) : NULL;
        ConfigLevel *child =
            build_level(task, kind, level, entry->value.dict, twin && twin->type == TYPE_DICT ? twin->dict : NULL);
        child->name = value_text(arena, entry->key);
        map_put(&level->by_name, child->name, child);
        VEC_PUSH(arena, &level->children, child);
    }
    return level;
}

static Dict *section_of(const Dict *settings, NodeKind kind) {
    Dict *section = section_names[kind] ? dict_get_dict(settings, section_names[kind]) : NULL;
    return !section && kind == NODE_TEST ? dict_get_dict(settings, "tests") : section;
}

static void prepare_project(Parser *parser, Project *project) {
    Task task = parser_task(parser, project, NO_STR);
    const Package *package = project->package;
    for (NodeKind kind = NODE_MODEL; kind <= NODE_GROUP; kind++) {
        Dict *section = section_of(package->settings, kind);
        /* As in dbt, a kind with no section of its own reads that of the models. */
        if (!section_names[kind] || (kind == NODE_ANALYSIS && !section))
            project->configs[kind] = project->configs[NODE_MODEL];
        else
            project->configs[kind] =
                build_level(&task, kind, NULL, section, section_of(package->unrendered_settings, kind));
    }
}

bool config_prepare(Parser *parser) {
    for (NodeKind kind = NODE_MODEL; kind <= NODE_GROUP; kind++)
        TRY(shape_apply(parser->arena, config_shape(kind), NULL, &parser->default_configs[kind], parser->err));
    EACH (project, parser->projects)
        prepare_project(parser, *project);
    return true;
}

static ConfigLevel *level_below(ConfigLevel *level, Strs fqn, size_t depth) {
    ConfigLevel *child = depth < fqn.len ? map_get(&level->by_name, fqn.items[depth]) : NULL;
    if (child && !atomic_load_explicit(&child->is_used, memory_order_relaxed))
        atomic_store_explicit(&child->is_used, true, memory_order_relaxed);
    return child;
}

static const ConfigLevel *own_level(const Task *task, const Node *node) {
    ConfigLevel *level = task->project->configs[node->kind];
    size_t depth = 0;
    for (ConfigLevel *child; (child = level_below(level, node->fqn, depth)); depth++)
        level = child;
    return level;
}

/* Where the root project starts to overrule a package's node; NULL for its own. */
static ConfigLevel *overruling_level(const Task *task, const Node *node) {
    return task->project->package->is_root ? NULL : task->parser->projects.items[0]->configs[node->kind];
}

Dict *config_merge(const Task *task, Arena *arena, const Node *node, const Dict *described, const List *calls) {
    const Rule *shape = config_shape(node->kind);
    /* Templates change lists that they get from config.get, so no two nodes may share one. */
    Dict *config = value_deep_copy(arena, value_dict(own_level(task, node)->merged)).dict;
    apply_layer(arena, shape, config, config_translate(task, (Dict *)described));
    for (size_t i = 0; calls && i < calls->len; i++)
        apply_layer(arena, shape, config, config_translate(task, calls->items[i].dict));
    size_t depth = 0;
    for (ConfigLevel *level = overruling_level(task, node); level; level = level_below(level, node->fqn, depth++))
        if (level->own->len)
            apply_layer(arena, shape, config, value_deep_copy(arena, value_dict(level->own)).dict);
    return config;
}

static Dict *merged_calls(const Task *task, const List *calls) {
    if (!calls || !calls->len)
        return NULL;
    Dict *merged = calls->len == 1 ? calls->items[0].dict : dict_copy(task->arena, calls->items[0].dict);
    for (size_t i = 1; i < calls->len; i++)
        apply_layer(task->arena, config_shape(NODE_MODEL), merged, calls->items[i].dict);
    return merged;
}

static Dict *unrendered_config(const Task *task, const Node *node, const Dict *described, const List *calls) {
    Dict *config =
        dict_merged(task->arena, own_level(task, node)->merged_unrendered, config_translate(task, (Dict *)described));
    Dict *called = config_translate(task, merged_calls(task, calls));
    if (called)
        dict_update(config, called);
    size_t depth = 0;
    for (ConfigLevel *level = overruling_level(task, node); level; level = level_below(level, node->fqn, depth++))
        dict_update(config, level->own_unrendered);
    return config;
}

/* Each of store_failures and store_failures_as implies the other, and the second wins. */
static void settle_stored_failures(Dict *config) {
    Value stores = dict_get(config, "store_failures");
    Str as = dict_get_str(config, "store_failures_as");
    if (as.ptr)
        dict_set(config, "store_failures", value_bool(!str_is(as, "ephemeral")));
    else if (stores.type == TYPE_BOOL)
        dict_set(config, "store_failures_as", value_cstr(stores.boolean ? "table" : "ephemeral"));
}

bool config_complete(const Task *task, Arena *arena, Node *node, const Dict *merged) {
    return shape_apply_like(arena, config_shape(node->kind), task->parser->default_configs[node->kind], merged,
                            &node->config, task->err);
}

bool config_resolve(const Task *task, Node *node, const Dict *described, const List *calls) {
    Dict *merged = config_merge(task, task->arena, node, described, calls);
    TRY(config_complete(task, task->arena, node, merged));
    if (node->kind == NODE_TEST && merged->len)
        settle_stored_failures(node->config);
    node->unrendered_config = unrendered_config(task, node, described, calls);
    strs_add_new(task->arena, &node->tags, dict_get(merged, "tags"));
    return true;
}

bool config_find_setting(Arena *arena, const Package *package, const Node *node, Str key, Strs *trail) {
    const Dict *level = section_of(package->settings, node->kind);
    Strs folders = {0};
    VEC_PUSH(
        arena, &folders,
        str_of(dict_has(package->settings, "tests") && node->kind == NODE_TEST ? "tests" : section_names[node->kind]));
    *trail = (Strs){0};
    for (size_t depth = 0; level; depth++) {
        if (dict_lookup(level, key).type != TYPE_UNDEFINED ||
            dict_lookup(level, str_concat(arena, S("+"), key)).type != TYPE_UNDEFINED)
            *trail = folders;
        if (depth == node->fqn.len)
            break;
        Value below = dict_lookup(level, node->fqn.items[depth]);
        level = below.type == TYPE_DICT ? below.dict : NULL;
        VEC_PUSH(arena, &folders, node->fqn.items[depth]);
    }
    return trail->len > 0;
}

static void find_unused(Arena *arena, const ConfigLevel *level, Str path, Strs *unused) {
    EACH (each, level->children) {
        const ConfigLevel *child = *each;
        Str child_path = str_format(arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(child->name));
        if (child->own->len && !child->is_used)
            VEC_PUSH(arena, unused, child_path);
        find_unused(arena, child, child_path, unused);
    }
}

bool config_warn_unused(Parser *parser) {
    ConfigLevel *const *configs = parser->projects.items[0]->configs;
    Strs unused = {0};
    for (NodeKind kind = NODE_MODEL; kind <= NODE_GROUP; kind++)
        if (kind == NODE_MODEL || configs[kind] != configs[NODE_MODEL])
            find_unused(parser->arena, configs[kind], str_of(section_names[kind]), &unused);
    return !unused.len ||
           log_warning(parser->err, "UnusedResourceConfigPath",
                       "These paths in dbt_project.yml configure nothing, as no node lies under them:\n- %s",
                       strs_join(parser->arena, unused, S("\n- ")).ptr);
}
