/* merge and delete+insert with a key. They are handed only the rows that would change the table. */
#include "base/clock.h"
#include "materialize/incremental/merge_settings.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/types.h"
#include "materialize/incremental/update.h"
#include "materialize/incremental/volatile.h"
#include "value/datetime.h"

enum { MOST_BOUNDS = 3 };

/* The stored rows that the incoming ones match. */
typedef struct Matches {
    int64_t rows;
    /* The plan's predicates, and conditions that every match meets and that let the engine skip the rest of the table.
     */
    Strs predicates;
} Matches;

static Columns time_columns(const Update *update) {
    Columns times = {0};
    EACH (column, update->schema.written)
        if (times.len < MOST_BOUNDS && kind_is_time(type_kind(update->build->arena, (*column)->type)))
            VEC_PUSH(update->build->arena, &times, *column);
    return times;
}

/* The bound is a date two days early, so that no time zone can move it past a match. */
static bool add_bound(const Update *update, Column *column, Value earliest, Matches *matches) {
    Build *build = update->build;
    int64_t micros;
    if (!value_to_micros(earliest, &micros) || micros < 3 * MICROS_PER_DAY)
        return true;
    Value day = value_date(build->arena, micros / MICROS_PER_DAY - 2);
    Str bound;
    TRY(macro_text(build->context, "drip_not_before", ARGS(value_column(column), day), &bound));
    VEC_PUSH(build->arena, &matches->predicates, bound);
    return true;
}

static bool survey_matches(const Update *update, Matches *out) {
    Build *build = update->build;
    Columns times = time_columns(update);
    Reply reply;
    Args args = ARGS(value_relation(build->target), value_relation(update->rows),
                     value_of_strs(build->arena, update->survey.keys),
                     value_of_strs(build->arena, update->plan->predicates), value_of_columns(build->arena, times));
    TRY(build_ask(build, "drip_match_survey_sql", args, &reply));
    *out = (Matches){reply_int(&reply, 0, 0)};
    EACH (predicate, update->plan->predicates)
        VEC_PUSH(build->arena, &out->predicates, *predicate);
    for (size_t i = 0; i < times.len; i++)
        if (!reply_int(&reply, 0, 2 + 2 * i))
            TRY(add_bound(update, times.items[i], reply.cells[1 + 2 * i], out));
    return true;
}

/* The columns in which a row must equal its stored twin for writing it to change nothing; none when that cannot be
 * known, or would cost more than it saves. */
static Columns columns_to_compare(const Update *update) {
    Build *build = update->build;
    bool is_merge = update->plan->strategy == STRATEGY_MERGE;
    bool always_changes =
        is_merge ? dict_get_bool(build->config, "merge_update_set_expressions", false) : update->schema.lost.len > 0;
    if (always_changes || build->dialect->bills_by_use)
        return (Columns){0};
    Columns compared = is_merge ? merge_copied_columns(build, update->schema.written) : update->schema.written;
    return volatile_columns(build->context, build->sql, compared).len ? (Columns){0} : compared;
}

/* For incoming rows with distinct keys. Learns how many of them are new. */
static bool drop_unchanged_rows(Update *update, const Matches *matches, RowCounts *counts) {
    Build *build = update->build;
    Columns compared = columns_to_compare(update);
    if (!compared.len)
        return true;
    Args args = ARGS(value_relation(build->target), value_relation(update->rows),
                     value_of_strs(build->arena, update->survey.keys), value_of_strs(build->arena, matches->predicates),
                     value_of_columns(build->arena, update->columns), value_of_columns(build->arena, compared));
    Relation *changed;
    int64_t by_twin[2];
    TRY(stage_by(build, "changed", "drip_changed_rows_sql", args, &changed));
    TRY(count_each(build, value_relation(changed), (Strs){(Str[]){S("drip_has_twin = 0"), S("drip_has_twin = 1")}, 2},
                   by_twin));
    counts->inserted = by_twin[0];
    /* A key that is stored twice is rewritten even if its row is the same. */
    if (matches->rows == update->survey.rows - counts->inserted) {
        counts->unchanged = matches->rows - by_twin[1];
        update->rows = changed;
    }
    return true;
}

/* In a merge, a bare column name could be either side's. */
static Strs predicates_for_strategy(const Update *update, const Matches *matches) {
    Build *build = update->build;
    Strs predicates = matches->predicates;
    for (size_t i = update->plan->predicates.len; i < predicates.len && update->plan->strategy == STRATEGY_MERGE; i++)
        predicates.items[i] = str_concat(build->arena, S("DBT_INTERNAL_DEST."), predicates.items[i]);
    return predicates;
}

static bool has_foreseeable_effect(const Update *update) {
    EACH (predicate, update->plan->predicates)
        TRY(str_find_nocase(*predicate, S("DBT_INTERNAL_SOURCE")) == NOT_FOUND);
    return update->plan->strategy != STRATEGY_MERGE ||
           (merge_is_foreseeable(update->build->config) && update->survey.rows == update->survey.distinct_keys);
}

static void count_matches(const Update *update, int64_t matches, int64_t rows_affected, RowCounts *counts) {
    int64_t incoming = update->survey.rows;
    if (update->plan->strategy == STRATEGY_DELETE_INSERT) {
        if (incoming != update->survey.distinct_keys)
            counts->inserted = incoming;
        counts->updated = incoming - counts->inserted - counts->unchanged;
        counts->deleted = matches - counts->updated - counts->unchanged;
        return;
    }
    if (dict_get_bool(update->build->config, "merge_update_condition", false) && rows_affected >= counts->inserted)
        counts->unchanged = matches - (rows_affected - counts->inserted);
    counts->updated = matches - counts->unchanged;
}

/* Only where each key has one row on both sides is it known that the stored row was read. */
static bool spare_unread_rows(Update *update, Matches *matches) {
    Build *build = update->build;
    Str is_incoming, matched;
    Args args = ARGS(value_of_strs(build->arena, update->survey.keys), value_relation(update->rows));
    KeySurvey stored;
    TRY(macro_text(build->context, "drip_key_is_in", args, &is_incoming));
    TRY(macro_text(build->context, "drip_filtered_rows_sql",
                   ARGS(value_relation(build->target), one_text(build->arena, is_incoming)), &matched));
    TRY(key_survey(build, rows_of_query(build->arena, matched), update->survey.keys, (Columns){0}, &stored));
    if (update->survey.rows == update->survey.distinct_keys && stored.rows == stored.distinct_keys)
        return true;
    matches->rows = 0;
    return update_spare_stored_groups(update);
}

bool upsert(Update *update) {
    if (update->survey.null_rows)
        TRY(upsert_null_keys(update));
    if (!has_foreseeable_effect(update))
        return update_apply_unforeseen(update);
    Matches matches;
    TRY(survey_matches(update, &matches));
    if (matches.rows && update->plan->strategy == STRATEGY_DELETE_INSERT && reads_part(update->build->context))
        TRY(spare_unread_rows(update, &matches));

    int64_t incoming = update->survey.rows;
    RowCounts counts = {.inserted = incoming > matches.rows ? incoming - matches.rows : 0};
    if (matches.rows && incoming == update->survey.distinct_keys)
        TRY(drop_unchanged_rows(update, &matches, &counts));
    Reply reply = {.rows_affected = -1};
    if (incoming > counts.unchanged)
        TRY(update_apply(update, update->rows, update->survey.keys, predicates_for_strategy(update, &matches), &reply));
    count_matches(update, matches.rows, reply.rows_affected, &counts);
    counts_add(&update->counts, counts);
    return true;
}
