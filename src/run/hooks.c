#include "run/hooks.h"
#include "engine/sql_scan.h"
#include "run/events.h"
#include "run/report.h"
#include "value/json.h"
#include <stdlib.h>

/* Packages' hooks come first, by package name, and the root project's last. */
static int compare_hooks(const void *left, const void *right) {
    const Node *a = *(Node *const *)left, *b = *(Node *const *)right;
    if (a->package->is_root != b->package->is_root)
        return a->package->is_root ? 1 : -1;
    int by_package = str_compare(a->package->name, b->package->name);
    return by_package ? by_package : (int)(dict_get_int(a->fields, "index", 0) - dict_get_int(b->fields, "index", 0));
}

static Nodes find_hooks(Arena *arena, const Manifest *manifest, Str moment) {
    Nodes hooks = {0};
    EACH (node, manifest->nodes)
        if ((*node)->kind == NODE_OPERATION && strs_contain((*node)->tags, moment))
            VEC_PUSH(arena, &hooks, *node);
    if (hooks.len)
        qsort(hooks.items, hooks.len, sizeof(Node *), compare_hooks);
    return hooks;
}

/* before_begin() and its kin wrap the SQL in JSON. */
static Str hook_sql(Context *context) {
    Str code = context->node->compiled_code;
    Value wrapped;
    Error ignored;
    if (str_starts_with(str_trim(code), S("{")) && json_parse(context->arena, code, S("hook"), &wrapped, &ignored))
        return dict_get_str(wrapped.dict, "sql");
    return code;
}

static bool execute_hook(Context *context, bool is_last) {
    TRY(context_compile(context));
    Str sql = hook_sql(context);
    Reply reply;
    if (!sql_is_blank(sql))
        TRY(session_execute(context->session, (Request){sql}, &reply, context->err));
    return !is_last || session_commit(context->session, context->err);
}

/* The hooks of one moment share a session, so that one may begin a transaction and another commit it. */
static bool run_hooks(Run *run, Arena *arena, Nodes hooks, const Dict *names) {
    Runtime *runtime = run->runtime;
    Session *session = NULL;
    bool ok = true;
    for (size_t i = 0; i < hooks.len; i++) {
        Result *result = result_start(runtime->arena, hooks.items[i], 0);
        result->number = i + 1;
        result->total = hooks.len;
        Outcome outcome = {STATUS_SKIPPED, .failures = value_int(1)};
        Error err;
        const Error *failure = NULL;
        if (ok) {
            report_start(arena, runtime, result);
            Context *context = context_new(arena, runtime, MODE_EXECUTE, result->node, &err);
            session = context->session = session ? session : context->session;
            EACH (entry, *names)
                context_set(context, entry->key.str.ptr, entry->value);
            ok = execute_hook(context, i + 1 == hooks.len);
            outcome = (Outcome){STATUS_SUCCESS, S("OK"), .failures = value_int(!ok)};
            failure = ok ? NULL : &err;
        }
        result_finish(runtime->arena, result, outcome, failure);
        report_finish(arena, runtime, result);
        VEC_PUSH(runtime->arena, &run->results, result);
    }
    events_set_origin(0, NULL);
    return ok;
}

bool hooks_run_start(Run *run) {
    Arena *arena = arena_new();
    Nodes hooks = find_hooks(arena, run->runtime->manifest, S("on-run-start"));
    bool ok = run_hooks(run, arena, hooks, dict_new(arena));
    if (hooks.len)
        event_blank_line();
    arena_free(arena);
    return ok;
}

static Dict *closing_names(Arena *arena, Results results) {
    List *shown = list_new(arena);
    Dict *schemas = dict_new(arena), *database_schemas = dict_new(arena), *names = dict_new(arena);
    EACH (item, results) {
        const Result *result = *item;
        const Node *node = result->node;
        Status status = result->outcome.status;
        if (node->kind != NODE_OPERATION || status == STATUS_ERROR)
            list_push(shown, value_result(arena, result));
        if (!node->relation_name.ptr || node->kind == NODE_SOURCE || status == STATUS_ERROR || status == STATUS_FAIL ||
            status == STATUS_SKIPPED)
            continue;
        Value place[] = {value_str_or_none(node->database), value_str(node->schema)};
        dict_put(schemas, place[1], NONE);
        dict_put(database_schemas, value_tuple(list_of(arena, place, COUNT_OF(place))), NONE);
    }
    dict_set(names, "results", value_list(shown));
    dict_set(names, "schemas", value_list(dict_keys(arena, schemas)));
    dict_set(names, "database_schemas", value_list(dict_keys(arena, database_schemas)));
    return names;
}

void hooks_run_end(Run *run) {
    Arena *arena = arena_new();
    Nodes hooks = find_hooks(arena, run->runtime->manifest, S("on-run-end"));
    if (hooks.len) {
        event_blank_line();
        run_hooks(run, arena, hooks, closing_names(arena, run->results));
    }
    arena_free(arena);
}
