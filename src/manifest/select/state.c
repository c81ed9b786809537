/* Selecting by what an earlier run left behind: state, result and source_status. */
#include "base/log.h"
#include "manifest/select/changes.h"
#include "value/datetime.h"

typedef enum Question {
    STATE_NEW,
    STATE_OLD,
    STATE_MODIFIED,
    STATE_UNMODIFIED,
    STATE_MACROS,
    STATE_CONTRACT,
    STATE_BODY,
    STATE_CONFIGS,
    STATE_DESCRIPTIONS,
    STATE_RELATION,
} Question;

static const char questions[] = "new old modified unmodified modified.macros modified.contract modified.body "
                                "modified.configs modified.persisted_descriptions modified.relation";

static const struct {
    bool (*is_same)(const Search *search, const Node *old, const Node *node);
    unsigned kinds;
} aspects[] = {
    [STATE_BODY] = {same_body, KINDS_BUILT},
    [STATE_CONFIGS] = {same_config, KINDS_SELECTABLE & ~KIND_BIT(NODE_UNIT_TEST)},
    [STATE_DESCRIPTIONS] = {same_persisted_descriptions, KINDS_BUILT},
    [STATE_RELATION] = {same_relation, KINDS_BUILT | KIND_BIT(NODE_SOURCE)},
};

static Map callers_by_callee(Search *search) {
    Map callers = {search->arena};
    EACH (macro, search->manifest->macros) {
        EACH (callee, (*macro)->depends_on) {
            MacroDefs *known = map_get(&callers, (*callee)->unique_id);
            if (!known)
                map_put(&callers, (*callee)->unique_id, known = NEW(search->arena, MacroDefs));
            VEC_PUSH(search->arena, known, *macro);
        }
    }
    return callers;
}

/* Built-in macros are left out: dbt's differ from drip's in every word, and that changes no project. */
static MacroDefs edited_macros(Search *search) {
    Map saved = {search->arena};
    MacroDefs edited = {0};
    EACH (macro, search->state.manifest->macros)
        map_put(&saved, (*macro)->unique_id, *macro);
    EACH (macro, search->manifest->macros) {
        const MacroDef *old = map_get(&saved, (*macro)->unique_id);
        if (!(*macro)->package->is_builtin &&
            (!old || !same_code(search->arena, old->block.whole.text, (*macro)->block.whole.text)))
            VEC_PUSH(search->arena, &edited, *macro);
    }
    return edited;
}

static void find_changed_macros(Search *search) {
    Map callers = callers_by_callee(search);
    search->changed_macros.arena = search->arena;
    for (MacroDefs pending = edited_macros(search); pending.len;) {
        MacroDef *macro = pending.items[--pending.len];
        if (map_get(&search->changed_macros, macro->unique_id))
            continue;
        map_put(&search->changed_macros, macro->unique_id, macro);
        const MacroDefs *affected = map_get(&callers, macro->unique_id);
        for (size_t i = 0; affected && i < affected->len; i++)
            VEC_PUSH(search->arena, &pending, affected->items[i]);
    }
}

static bool uses_changed_macro(Search *search, const Node *node) {
    if (!search->changed_macros.arena)
        find_changed_macros(search);
    EACH (macro, node->macros)
        if (map_get(&search->changed_macros, (*macro)->unique_id))
            return true;
    return false;
}

static bool warn_of_unread_seed(Search *search, const Node *old, const Node *node) {
    if (!old || node->kind != NODE_SEED || !str_eq(node->checksum, node->original_file_path))
        return true;
    return log_warning(search->err, "SeedExceedsLimitSamePath",
                       "The seed %.*s is too large to be compared with the saved state, so only its path was",
                       STR_ARG(node->name));
}

static bool is_modified(Search *search, const Node *old, const Node *node, bool *out) {
    /* To dbt, a new source, exposure or part of the semantic layer is new but not modified. */
    *out = KIND_BIT(node->kind) & (KINDS_BUILT | KIND_BIT(NODE_UNIT_TEST));
    if (!old)
        return true;
    TRY(warn_of_unread_seed(search, old, node) && compare_contracts(search, old, node, out));
    *out = *out || !same_contents(search, old, node) || uses_changed_macro(search, node);
    return true;
}

static bool answer(Search *search, Question question, const Node *node, bool *out) {
    const Node *old = manifest_node(search->state.manifest, node->unique_id);
    switch (question) {
    case STATE_NEW:
    case STATE_OLD:
        *out = !old == (question == STATE_NEW);
        return true;
    case STATE_MODIFIED:
    case STATE_UNMODIFIED:
        TRY(is_modified(search, old, node, out));
        *out = *out == (question == STATE_MODIFIED);
        return true;
    case STATE_MACROS:
        *out = uses_changed_macro(search, node);
        return true;
    case STATE_CONTRACT:
        *out = KIND_BIT(node->kind) & KINDS_BUILT;
        return !old || compare_contracts(search, old, node, out);
    default:
        *out =
            aspects[question].kinds & KIND_BIT(node->kind) && (!old || !aspects[question].is_same(search, old, node));
        return true;
    }
}

static bool fail_without(Search *search, const char *method, const char *file) {
    return fail(search->err, "'%s:' compares with an earlier run; pass --state with the folder that holds its %s",
                method, file);
}

bool search_state(Search *search, const Criterion *criterion, NodeSet found) {
    size_t question;
    TRY(criterion_choice(search, criterion, questions, &question));
    if (!search->state.manifest)
        return fail_without(search, "state", "manifest.json");
    EACH (node, search->manifest->nodes) {
        bool matches = false;
        if ((*node)->kind != NODE_GROUP)
            TRY(answer(search, (Question)question, *node, &matches));
        if (matches)
            node_set_add(found, *node);
    }
    bool concerns_contracts = question == STATE_MODIFIED || question == STATE_UNMODIFIED || question == STATE_CONTRACT;
    return !concerns_contracts || check_removed_contracts(search);
}

/* An artifact's results by unique id. */
static Map results_of(Arena *arena, const Dict *artifact) {
    Map results = {arena};
    const List *list = dict_get_list(artifact, "results");
    for (size_t i = 0; list && i < list->len; i++)
        if (list->items[i].type == TYPE_DICT)
            map_put(&results, str_or(dict_get_str(list->items[i].dict, "unique_id"), S("")), list->items[i].dict);
    return results;
}

bool search_result(Search *search, const Criterion *criterion, NodeSet found) {
    if (!search->state.run_results)
        return fail_without(search, "result", "run_results.json");
    Map results = results_of(search->arena, search->state.run_results);
    EACH (node, search->manifest->nodes) {
        const Dict *result = map_get(&results, (*node)->unique_id);
        if (result && str_eq(dict_get_str(result, "status"), criterion->text))
            node_set_add(found, *node);
    }
    return true;
}

/* The earliest time there is, when the source was not measured. */
static int64_t loaded_at(Arena *arena, const Map *results, const Node *source) {
    Str text = dict_get_str(map_get(results, source->unique_id), "max_loaded_at");
    Value time;
    int64_t instant;
    return text.len && datetime_parse_iso(arena, text, &time) && value_to_micros(time, &instant) ? instant : INT64_MIN;
}

bool search_source_status(Search *search, const Criterion *criterion, NodeSet found) {
    if (!search->state.sources)
        return fail_without(search, "source_status", "sources.json");
    if (!search->state.current_sources)
        return fail(search->err, "'source_status:' needs today's sources.json too; run `drip source freshness` first");
    Map before = results_of(search->arena, search->state.sources);
    Map now = results_of(search->arena, search->state.current_sources);
    EACH (node, search->manifest->nodes)
        if (str_is(criterion->text, "fresher") &&
            loaded_at(search->arena, &now, *node) > loaded_at(search->arena, &before, *node))
            node_set_add(found, *node);
    return true;
}
