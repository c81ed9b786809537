#include "parse/spelling.h"
#include "base/log.h"
#include "base/suggest.h"
#include "parse/config.h"
#include "parse/properties.h"

#define DESCRIBED "name, description, config, meta, docs, "
#define TESTED DESCRIBED "tests, data_tests, constraints, data_type, "
#define LOADED "quoting, freshness, loaded_at_field, loaded_at_query, tags, connection"
#define BUILT TESTED "columns, quote_columns, access, group, contract"

static const char file_keys[] = "version, anchors, models, seeds, snapshots, analyses, functions, data_tests, macros, "
                                "sources, exposures, groups, metrics, semantic_models, saved_queries, unit_tests";
static const char column_keys[] = TESTED "quote, tags, granularity, dimension, entity, include, exclude";
static const char table_keys[] = TESTED "columns, identifier, external, " LOADED;
static const char version_keys[] = BUILT ", v, defined_in, deprecation_date";

static const struct {
    const char *keys;
    bool takes_no_others;
} entry_keys[SECTION_UNIT_TESTS + 1] = {
    [SECTION_MODELS] = {BUILT ", versions, latest_version, deprecation_date, time_spine, semantic_model, "
                              "primary_entity, agg_time_dimension, metrics, derived_semantics"},
    [SECTION_SEEDS] = {BUILT},
    [SECTION_SNAPSHOTS] = {BUILT ", relation"},
    [SECTION_SOURCES] = {"name, description, config, meta, database, schema, loader, tables, overrides, " LOADED, true},
    [SECTION_EXPOSURES] = {"name, description, config, meta, type, owner, label, maturity, tags, url, depends_on",
                           true},
    [SECTION_GROUPS] = {"name, description, config, owner", true},
    [SECTION_UNIT_TESTS] = {"name, description, config, model, given, expect, overrides, versions", true},
};

/* Finding a key's line reads the file again, and one mistake is often repeated all through it. */
enum { WARNINGS_PER_FILE = 3 };

typedef struct Proofreader {
    const Task *task;
    Strs trail;
    int warnings;
} Proofreader;

/* dbt warns of these only on some engines, so --warn-error does not make them fatal. */
static void warn_of_key(Proofreader *self, Str key, Str advice) {
    static const char event[] = "CustomKeyInObjectDeprecation";
    Arena *arena = self->task->scratch;
    if (log_warning_fate(event) == WARNING_SILENCED || self->warnings++ >= WARNINGS_PER_FILE)
        return;
    VEC_PUSH(arena, &self->trail, key);
    log_say(LOG_WARN, event, "[WARNING]: %s: `%.*s` has no effect here%.*s",
            yaml_line_of(arena, self->task->path, self->trail).ptr, STR_ARG(key), STR_ARG(advice));
    self->trail.len--;
}

static Str advice_on(Arena *arena, const Dict *mapping, Str key, const char *known, const Rule *settings) {
    if (settings && shape_rule(settings, key))
        return S("; put it under `config`");
    Str meant = suggest(key, str_split(arena, str_of(known), S(", ")));
    return meant.len && !value_is_set(dict_lookup(mapping, meant))
               ? str_format(arena, "; did you mean `%.*s`?", STR_ARG(meant))
               : NO_STR;
}

/* `settings` is the shape of the config that the mapping may hold, or NULL. */
static void warn_of_keys(Proofreader *self, const Dict *mapping, const char *known, const Rule *settings) {
    EACH (entry, *mapping) {
        if (entry->key.type != TYPE_STR || is_listed(known, entry->key.str))
            continue;
        Str advice = advice_on(self->task->scratch, mapping, entry->key.str, known, settings);
        if (advice.len)
            warn_of_key(self, entry->key.str, advice);
    }
}

static void warn_within(Proofreader *self, const Dict *entry, const char *known, const Rule *settings) {
    static const struct {
        const char *key, *known;
    } parts[] = {{"columns", column_keys}, {"tables", table_keys}, {"versions", version_keys}};
    VEC_PUSH(self->task->scratch, &self->trail, dict_get_str(entry, "name"));
    warn_of_keys(self, entry, known, settings);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        List items = list_at(entry, parts[i].key);
        EACH (item, items)
            if (item->type == TYPE_DICT)
                warn_within(self, item->dict, parts[i].known, NULL);
    }
    self->trail.len--;
}

static bool refuse_other_keys(const Task *task, const Dict *entry, const char *known) {
    EACH (member, *entry) {
        Str key = value_text(task->scratch, member->key);
        if (is_listed(known, key))
            continue;
        Str advice = advice_on(task->scratch, entry, key, known, NULL);
        return refuse_key(task->err, str_cstr(task->scratch, key), "`%.*s` is no key of this entry%.*s", STR_ARG(key),
                          STR_ARG(str_or(advice, S("; your own keys go under `config: meta:`"))));
    }
    return true;
}

bool check_keys_of_file(const Task *task, const File *file, const Dict *document) {
    Proofreader self = {task};
    bool warns = task->project->package->is_root;
    if (warns)
        warn_of_keys(&self, document, file_keys, NULL);
    EACH (each, file->properties) {
        const Property *property = *each;
        const char *known = entry_keys[property->section].keys;
        const Dict *entry = config_translate(task, property->data);
        if (entry_keys[property->section].takes_no_others && !refuse_other_keys(task, entry, known))
            return blame_property(task, property);
        self.trail.len = 0;
        VEC_PUSH(task->scratch, &self.trail, str_of(section_name(property->section)));
        if (warns && known)
            warn_within(&self, entry, known, config_shape(NODE_MODEL));
    }
    return true;
}

typedef struct Speller {
    Strs known;
    Map meant; /* each unknown key met so far, to the Str that it resembles */
} Speller;

static Strs incremental_settings(Arena *arena) {
    return str_split(
        arena,
        S("materialized unique_key incremental_strategy on_schema_change full_refresh incremental_predicates "
          "predicates partition_by event_time batch_size lookback concurrent_batches merge_clauses "
          "merge_update_columns merge_exclude_columns merge_on_using_columns merge_update_condition "
          "merge_insert_condition merge_update_set_expressions merge_returning_columns null_key "
          "on_duplicate_key reconcile watermark_column"),
        S(" "));
}

/* Other engines' settings, and likely keys of a user's own, that lie close to one of ours. */
static bool is_lookalike(Str key) {
    return str_is(key, "partitioned_by") || str_is(key, "partitions") || str_is(key, "duplicate_key") ||
           str_is(key, "event_type") || str_is(key, "partition_type");
}

static Str setting_meant(Speller *speller, Str key) {
    Str *meant = map_get(&speller->meant, key);
    if (!meant) {
        meant = NEW(speller->meant.arena, Str);
        if (!strs_contain(speller->known, key) && !is_lookalike(key) && !shape_rule(config_shape(NODE_SNAPSHOT), key))
            *meant = suggest(key, speller->known);
        map_put(&speller->meant, key, meant);
    }
    return *meant;
}

static bool warn_of_misspelling(const Task *task, const Node *node, Speller *speller) {
    bool is_stateful = node->kind == NODE_SNAPSHOT || node_is_incremental(node);
    EACH (entry, *node->unrendered_config) {
        Str key = value_text(task->arena, entry->key), meant = setting_meant(speller, key);
        bool matters = is_stateful || str_is(meant, "materialized");
        if (meant.len && matters && !value_is_set(dict_lookup(node->unrendered_config, meant)))
            TRY(log_warning(task->err, "CustomKeyInConfigDeprecation",
                            "%.*s sets `%.*s`, which is no setting and has no effect; did you mean `%.*s`?",
                            STR_ARG(node->original_file_path), STR_ARG(key), STR_ARG(meant)));
    }
    return true;
}

bool check_config_keys(Parser *parser) {
    Task task = parser_task(parser, NULL, NO_STR);
    Speller speller = {incremental_settings(parser->arena), {parser->arena}};
    EACH (node, parser->manifest->nodes)
        if ((*node)->kind == NODE_MODEL || (*node)->kind == NODE_SNAPSHOT)
            TRY(warn_of_misspelling(&task, *node, &speller));
    return true;
}
