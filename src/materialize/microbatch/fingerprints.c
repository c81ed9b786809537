#include "materialize/microbatch/fingerprints.h"
#include "base/clock.h"
#include "base/digest.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/state.h"
#include "materialize/incremental/types.h"
#include "materialize/incremental/volatile.h"
#include "value/datetime.h"

enum { UNKNOWN_ROWS = -1 };

/* What the inputs that have an event_time hold for one batch. */
typedef struct BatchInputs {
    Buf text;
    int64_t rows;
} BatchInputs;

struct Fingerprints {
    Build *build;
    Schedule schedule;
    Buf shared;   /* what every batch depends on */
    Map by_batch; /* batch id to its BatchInputs; absent where they have no rows */
    bool has_timed_input;
    int64_t all_present_from; /* the latest of the timed inputs' first periods */
    Dict *remembered;         /* batch id to its record */
};

static Str id_of(const Fingerprints *prints, int64_t instant) {
    return schedule_batch_id(prints->build->arena, prints->schedule, schedule_start(prints->schedule, instant, 0));
}

static BatchInputs *inputs_of(Fingerprints *prints, Str id) {
    BatchInputs *inputs = map_get(&prints->by_batch, id);
    if (!inputs) {
        inputs = NEW(prints->build->arena, BatchInputs);
        inputs->text.arena = prints->build->arena;
        map_put(&prints->by_batch, id, inputs);
    }
    return inputs;
}

/* A date counts for every hour of its day, since engines differ on which of them reads it. */
static void add_period(Fingerprints *prints, Value period, bool is_date, Str text, int64_t rows) {
    int64_t start;
    if (!value_to_micros(period, &start))
        return;
    Window span = {true, start, start + (is_date ? MICROS_PER_DAY : 1)};
    Windows batches = schedule_batches(prints->build->arena, prints->schedule, span);
    EACH (batch, batches) {
        BatchInputs *inputs = inputs_of(prints, id_of(prints, batch->start));
        buf_add(&inputs->text, text);
        inputs->rows += rows;
    }
}

static bool add_input(Fingerprints *prints, const Input *input) {
    Build *build = prints->build;
    Arena *arena = build->arena;
    Columns columns;
    TRY(catalog_query_columns(build->context, str_concat(arena, S("select * from "), value_text(arena, input->rows)),
                              &columns));
    EACH (column, columns)
        buf_format(&prints->shared, "%.*s %.*s,", STR_ARG((*column)->name), STR_ARG((*column)->type));
    Column *time = columns_find(columns, name_unquoted(input->event_time));
    if (input->node)
        columns = columns_without(arena, columns, wholly_volatile_columns(build->context, input->node, columns));

    Reply reply;
    Args args =
        ARGS(input->rows, value_of_columns(arena, columns), value_str_or_none(input->event_time),
             time ? value_column(time) : NONE, value_cstr(prints->schedule.size == BATCH_HOUR ? "hour" : "day"));
    TRY(build_ask(build, "drip_fingerprint_sql", args, &reply));
    prints->has_timed_input |= input->event_time.ptr != NULL;
    int64_t first; /* the periods are in order */
    if (reply.row_count && value_to_micros(reply.cells[0], &first) && first > prints->all_present_from)
        prints->all_present_from = first;
    bool is_date = time && type_kind(arena, time->type) == KIND_DATE;
    for (size_t row = 0; row < reply.row_count; row++) {
        const Value *cells = &reply.cells[row * reply.fields.len];
        Str text = str_format(arena, "%.*s %.*s %.*s;", STR_ARG(input->name), STR_ARG(value_text(arena, cells[1])),
                              STR_ARG(value_text(arena, cells[2])));
        if (input->event_time.ptr)
            add_period(prints, cells[0], is_date, text, reply_int(&reply, row, 1));
        else
            buf_add(&prints->shared, text);
    }
    return true;
}

bool fingerprints_take(Build *build, Schedule schedule, Str sql, Inputs inputs, Fingerprints **out) {
    Arena *arena = build->arena;
    Fingerprints *prints = *out = NEW(arena, Fingerprints);
    *prints = (Fingerprints){build, schedule, {arena}, {arena}, .remembered = state_batches(build->context)};
    buf_format(&prints->shared, "%d %.*s %.*s;", schedule.size, STR_ARG(dict_get_str(build->config, "event_time")),
               STR_ARG(sql));
    EACH (input, inputs)
        TRY(add_input(prints, input));
    Str digest = md5_hex(arena, buf_str(&prints->shared));
    prints->shared.len = 0;
    buf_add(&prints->shared, digest);
    return true;
}

static Str fingerprint_of(const Fingerprints *prints, Str id) {
    Arena *arena = prints->build->arena;
    BatchInputs *own = map_get(&prints->by_batch, id);
    return md5_hex(
        arena, str_concat(arena, (Str){prints->shared.ptr, prints->shared.len}, own ? buf_str(&own->text) : NO_STR));
}

/* A full build that recorded no fingerprints, as under another lookback, outdates those before it. */
static const Dict *remembered(const Fingerprints *prints, Str id) {
    Value record = dict_lookup(prints->remembered, id);
    int64_t built_at = dict_get_int(state_latest(prints->build->context, "full"), "at", 0);
    return record.type == TYPE_DICT && dict_get_int(record.dict, "at", 0) > built_at ? record.dict : NULL;
}

Windows fingerprints_changed(Fingerprints *prints, Windows batches) {
    Windows changed = {0};
    EACH (batch, batches) {
        Str id = id_of(prints, batch->start);
        if (!str_eq(dict_get_str(remembered(prints, id), "fingerprint"), fingerprint_of(prints, id)))
            VEC_PUSH(prints->build->arena, &changed, *batch);
    }
    return changed;
}

static int64_t input_rows(const Fingerprints *prints, Str id) {
    const BatchInputs *inputs = map_get(&prints->by_batch, id);
    return inputs ? inputs->rows : 0;
}

/* The rows that the stored batch was built from. */
static int64_t remembered_rows(const Fingerprints *prints, Str id) {
    return dict_get_int(remembered(prints, id), "input_rows", UNKNOWN_ROWS);
}

static void note(const Fingerprints *prints, Str id, Str fingerprint, int64_t rows) {
    Dict *facts = dict_new(prints->build->arena);
    dict_set(facts, "fingerprint", value_str(fingerprint));
    dict_set(facts, "input_rows", value_int(rows));
    state_note(prints->build->context, "batch", id, facts);
}

static void forget(const Fingerprints *prints, Str id) {
    int64_t rows = remembered_rows(prints, id);
    if (dict_get_str(remembered(prints, id), "fingerprint").len)
        note(prints, id, S(""), rows ? rows : UNKNOWN_ROWS);
}

bool fingerprints_forget(Fingerprints *prints, const Windows *batches) {
    if (batches)
        EACH (batch, *batches)
            forget(prints, id_of(prints, batch->start));
    else
        EACH (entry, *prints->remembered)
            forget(prints, entry->key.str);
    return state_save(prints->build->context);
}

bool fingerprints_inputs_vanished(const Fingerprints *prints, Window batch) {
    Str id = id_of(prints, batch.start);
    return prints->has_timed_input && !input_rows(prints, id) && remembered_rows(prints, id);
}

bool fingerprints_inputs_shrank(const Fingerprints *prints, Window batch) {
    Str id = id_of(prints, batch.start);
    return prints->has_timed_input && input_rows(prints, id) < remembered_rows(prints, id);
}

bool fingerprints_an_input_was_purged(const Fingerprints *prints, Window batch) {
    return batch.end <= prints->all_present_from && fingerprints_inputs_shrank(prints, batch);
}

void fingerprints_note(const Fingerprints *prints, Window batch, bool was_kept) {
    Str id = id_of(prints, batch.start);
    note(prints, id, fingerprint_of(prints, id), was_kept ? remembered_rows(prints, id) : input_rows(prints, id));
}
