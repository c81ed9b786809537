#include "run/site.h"
#include "base/clock.h"
#include "base/embedded.h"
#include "manifest/select.h"
#include "materialize/incremental/state.h"
#include "reconcile/reconcile.h"
#include "run/events.h"
#include "run/report.h"
#include "value/json.h"
#include "value/masked.h"

#define HIDDEN_KINDS                                                                                                   \
    (KIND_BIT(NODE_OPERATION) | KIND_BIT(NODE_SQL_OPERATION) | KIND_BIT(NODE_GROUP) | KIND_BIT(NODE_TEST) |            \
     KIND_BIT(NODE_UNIT_TEST))
enum { RECORDS_SHOWN = 180 };

typedef struct Site {
    Arena *arena;
    Runtime *runtime;
    const Dict *catalog;
    bool reads_history;
    Map histories; /* by output name */
} Site;

static bool has_page(const Node *node) { return !(KIND_BIT(node->kind) & HIDDEN_KINDS); }

/* The page takes an absent fact as empty. */
static void set_if_any(Dict *facts, const char *key, Value value) {
    if (value_truthy(value))
        dict_set(facts, key, value);
}

static Dict *column_named(Dict *columns, Str name) {
    Value key = value_str(str_lower(columns->arena, name));
    if (!dict_find(columns, key)) {
        Dict *column = dict_new(columns->arena);
        dict_set(column, "name", value_str(name));
        dict_put(columns, key, value_dict(column));
    }
    return dict_find(columns, key)->dict;
}

/* The stored columns in their order, then any that are only documented. */
static Value columns_of(const Site *site, const Node *node) {
    const Dict *section = dict_get_dict(site->catalog, node->kind == NODE_SOURCE ? "sources" : "nodes");
    const Dict *stored = dict_get_dict(dict_get_dict(section, str_cstr(site->arena, node->unique_id)), "columns");
    Dict *columns = dict_new(site->arena);
    for (size_t i = 0; stored && i < stored->len; i++) {
        const Dict *found = stored->items[i].value.dict;
        Dict *column = column_named(columns, dict_get_str(found, "name"));
        set_if_any(column, "type", dict_get(found, "type"));
        set_if_any(column, "description", dict_get(found, "comment"));
    }
    for (size_t i = 0; node->columns && i < node->columns->len; i++) {
        const Dict *documented = node->columns->items[i].value.dict;
        Dict *column = column_named(columns, value_text(site->arena, node->columns->items[i].key));
        set_if_any(column, "description", dict_get(documented, "description"));
        if (!dict_get_str(column, "type").len)
            set_if_any(column, "type", dict_get(documented, "data_type"));
    }
    List *list = list_new(site->arena);
    EACH (entry, *columns)
        list_push(list, entry->value);
    return value_list(list);
}

static Value tests_of(const Site *site, const Node *node) {
    List *tests = list_new(site->arena);
    EACH (child, node->children) {
        const Node *test = *child;
        Str attached = dict_get_str(test->fields, "attached_node");
        if ((test->kind != NODE_TEST && test->kind != NODE_UNIT_TEST) ||
            (attached.len && !str_eq(attached, node->unique_id)))
            continue;
        Dict *facts = dict_new(site->arena);
        Str generic = dict_get_str(test->test_metadata, "name");
        dict_set(facts, "name", value_str(test->name));
        dict_set(facts, "kind", value_str(str_or(generic, test->kind == NODE_TEST ? S("singular") : S("unit test"))));
        set_if_any(facts, "column", dict_get(test->fields, "column_name"));
        set_if_any(facts, "severity", dict_get(test->config, "severity"));
        list_push(tests, value_dict(facts));
    }
    return value_list(tests);
}

static Value settings_of(const Site *site, const Node *node) {
    static const char *const keys[] = {"incremental_strategy", "strategy", "unique_key",   "event_time",
                                       "batch_size",           "lookback", "partition_by", "group"};
    Dict *settings = dict_new(site->arena);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(keys[i], "lookback") != 0 || node_is_microbatch(node))
            set_if_any(settings, keys[i], dict_get(node->config, keys[i]));
    return value_dict(settings);
}

static Value history_of(Site *site, Node *node) {
    Output *output;
    Error *err = NEW(site->arena, Error);
    if (!site->reads_history || !runtime_output_of(site->runtime, node, &output, err))
        return NONE;
    Dict *history = map_get(&site->histories, output->name);
    if (!history) {
        Context *context = context_new(site->arena, site->runtime, MODE_EXECUTE, node, err);
        map_put(&site->histories, output->name, history = state_history(context));
        session_release(context->session);
    }
    Value records = dict_lookup(history, node->relation_name);
    if (records.type != TYPE_LIST || records.list->len <= RECORDS_SHOWN)
        return records;
    /* However old the last check is, its verdict is shown. */
    List *recent = list_new(site->arena);
    size_t last_check = 0;
    for (size_t i = 0; i < records.list->len; i++)
        last_check = str_is(dict_get_str(records.list->items[i].dict, "kind"), "check") ? i : last_check;
    for (size_t i = 0; i < records.list->len; i++)
        if (i == last_check || i + RECORDS_SHOWN >= records.list->len)
            list_push(recent, records.list->items[i]);
    return value_list(recent);
}

static Value node_facts(Site *site, Node *node) {
    Arena *arena = site->arena;
    List *parents = list_new(arena);
    EACH (parent, node->parents)
        if (has_page(*parent))
            list_push(parents, value_str((*parent)->unique_id));
    Dict *facts = dict_new(arena);
    dict_set(facts, "id", value_str(node->unique_id));
    dict_set(facts, "name", value_str(node_full_name(arena, node)));
    dict_set(facts, "kind", value_cstr(node_kind_name(node->kind)));
    dict_set(facts, "package", value_str(node->package->name));
    dict_set(facts, "path", value_str(node->original_file_path));
    set_if_any(facts, "materialized", value_str(node->kind == NODE_MODEL ? node_materialization(node) : NO_STR));
    set_if_any(facts, "hidden", value_bool(!dict_get_bool(dict_get_dict(node->config, "docs"), "show", true)));
    set_if_any(facts, "relation", value_str(node->relation_name));
    set_if_any(facts, "description", value_str(node->description));
    set_if_any(facts, "tags", value_of_strs(arena, node->tags));
    set_if_any(facts, "parents", value_list(parents));
    set_if_any(facts, "settings", settings_of(site, node));
    set_if_any(facts, "columns", columns_of(site, node));
    set_if_any(facts, "tests", tests_of(site, node));
    set_if_any(facts, "code", value_str(node->raw_code));
    set_if_any(facts, "compiled", value_str(str_trim(node->compiled_code)));
    if (node_is_incremental(node))
        set_if_any(facts, "history", history_of(site, node));
    return value_dict(facts);
}

static Value project_facts(Site *site) {
    Arena *arena = site->arena;
    const Manifest *manifest = site->runtime->manifest;
    List *nodes = list_new(arena);
    EACH (node, manifest->nodes)
        if (has_page(*node))
            list_push(nodes, node_facts(site, *node));
    Str overview = str_format(arena, "doc.%.*s.__overview__", STR_ARG(manifest->root->name));
    Dict *facts = dict_new(arena);
    dict_set(facts, "name", value_str(manifest->root->name));
    dict_set(facts, "engine", value_cstr(site->runtime->output->dialect->type));
    dict_set(facts, "target", value_str(site->runtime->output->name));
    dict_set(facts, "generated_at", value_int(clock_now()));
    set_if_any(facts, "overview", dict_get(dict_get_dict(manifest->docs, overview.ptr), "block_contents"));
    dict_set(facts, "nodes", value_list(nodes));
    return value_masked(arena, value_dict(facts));
}

static Str joined_assets(Arena *arena, Str extension) {
    Buf text = {arena};
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (str_starts_with(str_of(file->path), S("assets/site/")) && str_ends_with(str_of(file->path), extension))
            buf_add(&text, embedded_text(file));
    return buf_str(&text);
}

Str site_render(Runtime *runtime, const Dict *catalog, bool reads_history) {
    Arena *arena = runtime->arena;
    Site site = {arena, runtime, catalog, reads_history, .histories = {arena}};
    /* With no "<" in it, no text of the project's can end its script element. */
    Str facts = str_replace(arena, json_text(arena, project_facts(&site)), S("<"), S("\\u003c"));
    Str page = embedded_find("assets/site/index.html");
    page = str_replace(arena, page, S("/* STYLES */"), joined_assets(arena, S(".css")));
    page = str_replace(arena, page, S("/* SCRIPTS */"), joined_assets(arena, S(".js")));
    return str_replace(arena, page, S("/* PROJECT */"), facts);
}
