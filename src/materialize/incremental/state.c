#include "materialize/incremental/state.h"
#include "base/clock.h"
#include "base/log.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "value/json.h"

enum { RECORDS_PER_INSERT = 1000 };
#define HISTORY_KEPT (45 * MICROS_PER_DAY)

/* The cells of a record, as the table has them. */
enum { FORMAT, RELATION, KIND, ITEM, RECORDED_AT, FACTS, CELL_COUNT };

/* One output's records. */
typedef struct State {
    struct State *next;
    Output *output;
    Relation *table;
    bool is_loaded, table_exists;
    Dict *latest;      /* "KIND RELATION" to a record */
    List *unsaved;     /* lists of cells */
    int64_t newest_at; /* times only rise, even where the runners' clocks disagree */
} State;

static State *state_of(Context *context) {
    Runtime *runtime = context->runtime;
    for (State *state = runtime->state; state; state = state->next)
        if (state->output == context->output)
            return state;
    Arena *arena = runtime->arena;
    State *state = NEW(arena, State);
    *state = (State){runtime->state, context->output, .latest = dict_new(arena), .unsaved = list_new(arena)};
    state->table =
        relation_new(arena, state->output, state->output->database, S("drip_state"), S("records"), RELATION_TABLE);
    return runtime->state = state;
}

/* A context whose failures leave the node's own error alone. */
static Context *aside(Context *context) {
    Context *own = context_fork(context->arena, context);
    own->err = own->render.err = NEW(context->arena, Error);
    return own;
}

static bool ask(Context *own, const char *macro, Args args, Reply *reply) {
    Str sql;
    if (macro_text(own, macro, args, &sql) && session_execute(own->session, (Request){sql, true}, reply, own->err))
        return true;
    log_say(LOG_DEBUG, "StateUnavailable", "drip_state is not available: %s", own->err->message);
    return false;
}

/* Calls `take` with each record that this version can read. */
static void read_records(Context *context, const char *kinds, Str relation, bool newest_only,
                         void (*take)(Dict *into, const Value *cells, Dict *record), Dict *into) {
    State *state = state_of(context);
    Context *own = aside(context);
    Reply reply;
    Value wanted = value_of_strs(own->arena, str_split(own->arena, str_of(kinds), S(" ")));
    if (!ask(own, "drip_state_select_sql",
             ARGS(value_relation(state->table), wanted, value_str_or_none(relation), value_bool(newest_only)), &reply))
        return;
    state->table_exists = true;
    for (size_t row = 0; row < reply.row_count; row++) {
        const Value *cells = &reply.cells[row * CELL_COUNT];
        int64_t at = reply_int(&reply, row, RECORDED_AT);
        state->newest_at = at > state->newest_at ? at : state->newest_at;
        Value record;
        if (reply_int(&reply, row, FORMAT) == STATE_FORMAT_VERSION && cells[FACTS].type == TYPE_STR &&
            json_parse(into->arena, str_copy(into->arena, cells[FACTS].str), S("drip_state"), &record, own->err) &&
            record.type == TYPE_DICT) {
            dict_set(record.dict, "at", value_int(at));
            take(into, cells, record.dict);
        }
    }
}

static Value latest_key(Arena *arena, Str kind, Str relation) {
    return value_str(str_format(arena, "%.*s %.*s", STR_ARG(kind), STR_ARG(relation)));
}

static void keep_if_newer(Dict *latest, const Value *cells, Dict *record) {
    Arena *arena = latest->arena;
    Value key = latest_key(arena, value_text(arena, cells[KIND]), value_text(arena, cells[RELATION]));
    const Value *known = dict_find(latest, key);
    if (!known || dict_get_int(known->dict, "at", 0) < dict_get_int(record, "at", 0))
        dict_put(latest, key, value_dict(record));
}

static const Dict *find_latest(Context *context, const char *kind, Str relation) {
    const Value *found = dict_find(state_of(context)->latest, latest_key(context->arena, str_of(kind), relation));
    return found ? found->dict : NULL;
}

const Dict *state_latest(Context *context, const char *kind) {
    State *state = state_of(context);
    if (!state->is_loaded)
        read_records(context, "full check pruned", NO_STR, true, keep_if_newer, state->latest);
    state->is_loaded = true;
    return find_latest(context, kind, context->node->relation_name);
}

bool state_ran_incrementally(Context *context) { return find_latest(context, "run", context->node->relation_name); }

static void keep_by_item(Dict *batches, const Value *cells, Dict *record) {
    dict_put(batches, value_deep_copy(batches->arena, cells[ITEM]), value_dict(record));
}

Dict *state_batches(Context *context) {
    Dict *batches = dict_new(context->arena);
    read_records(context, "batch run", context->node->relation_name, true, keep_by_item, batches);
    const Dict *run = dict_get_dict(batches, "");
    return run && !dict_get_bool(run, "fingerprinted", false) ? dict_new(context->arena) : batches;
}

static void keep_by_relation(Dict *history, const Value *cells, Dict *record) {
    if (!dict_find(history, cells[RELATION]))
        dict_put(history, cells[RELATION], no_items(history->arena));
    dict_set(record, "kind", cells[KIND]);
    list_push(dict_find(history, cells[RELATION])->list, value_dict(record));
}

Dict *state_history(Context *context) {
    Dict *history = dict_new(context->arena);
    read_records(context, "full run check", NO_STR, false, keep_by_relation, history);
    return history;
}

static void note(Context *context, Str relation, const char *kind, Str item, Dict *facts) {
    State *state = state_of(context);
    Arena *arena = context->runtime->arena;
    int64_t now = clock_now();
    state->newest_at = now > state->newest_at ? now : state->newest_at + 1;
    Value cells[CELL_COUNT] = {
        value_int(STATE_FORMAT_VERSION),  value_str(relation),         value_cstr(kind),
        value_str(str_copy(arena, item)), value_int(state->newest_at), value_str(json_text(arena, value_dict(facts)))};
    list_push(state->unsaved, value_list(list_of(arena, cells, CELL_COUNT)));
    if (item.len)
        return;
    Dict *record = value_deep_copy(arena, value_dict(facts)).dict;
    dict_set(record, "at", cells[RECORDED_AT]);
    keep_if_newer(state->latest, cells, record);
}

void state_note(Context *context, const char *kind, Str item, Dict *facts) {
    note(context, context->node->relation_name, kind, item, facts);
}

void state_note_build(Context *context, bool is_full, double started, RowCounts counts) {
    Dict *facts = dict_new(context->arena);
    /* A table built from part of its input says nothing of what a full build costs, and is due a check. */
    dict_set(facts, "sql", value_str(reads_part(context) ? S("") : template_checksum(context->arena, context->node)));
    dict_set(facts, "seconds", value_float((double)(int64_t)((clock_seconds() - started) * 1000) / 1000));
    counts_store(counts, facts);
    if (node_is_microbatch(context->node) && str_is(dict_get_str(context->node->config, "lookback"), "auto"))
        dict_set(facts, "fingerprinted", value_bool(true));
    if (context->session->bytes_processed) {
        dict_set(facts, "bytes_processed", value_int(context->session->bytes_processed));
        dict_set(facts, "bytes_billed", value_int(context->session->bytes_billed));
    }
    state_note(context, is_full ? "full" : "run", S(""), facts);
}

/* Pruning waits for a run that has read the table anyway, and then happens about once in HISTORY_KEPT. */
static void prune_if_due(Context *own, State *state) {
    const Dict *pruned = find_latest(own, "pruned", S(""));
    int64_t before = clock_now() - HISTORY_KEPT;
    if (!state->is_loaded || !state->table_exists || !state->output->dialect->deletes_rows ||
        dict_get_int(pruned, "at", 0) > before)
        return;
    note(own, S(""), "pruned", S(""), dict_new(own->arena));
    Reply reply;
    if (pruned)
        ask(own, "drip_state_prune_sql", ARGS(value_relation(state->table), value_int(before)), &reply);
}

static bool make_table(Context *own, State *state) {
    Reply reply;
    state->table_exists =
        state->table_exists || (catalog_ensure_schema(own, state->table) &&
                                ask(own, "drip_state_create_sql", ARGS(value_relation(state->table)), &reply));
    return state->table_exists;
}

bool state_save(Context *context) {
    State *state = state_of(context);
    if (!state->unsaved->len)
        return true;
    Context *own = aside(context);
    prune_if_due(own, state);
    List *records = state->unsaved;
    state->unsaved = list_new(context->runtime->arena);
    /* Two nodes may race to make the table; the loser finds it there. */
    TRY(make_table(own, state) || make_table(own, state));
    for (size_t first = 0; first < records->len; first += RECORDS_PER_INSERT) {
        size_t count = records->len - first < RECORDS_PER_INSERT ? records->len - first : RECORDS_PER_INSERT;
        Reply reply;
        Value some = value_list(list_of(own->arena, records->items + first, count));
        TRY(ask(own, "drip_state_insert_sql", ARGS(value_relation(state->table), some), &reply));
    }
    return true;
}

void state_save_all(Runtime *runtime) {
    for (State *state = runtime->state; state; state = state->next) {
        Arena *arena = arena_new();
        Context *context = context_new(arena, runtime, MODE_EXECUTE, NULL, NEW(arena, Error));
        context->output = state->output;
        context->session = session_new(arena, state->output, S("drip_state"));
        state_save(context);
        arena_free(arena);
    }
}
