/* Finding the rows that differ. Sums of row hashes clear most of the table in one pass and little memory; only what
 * they leave in doubt is compared by value. */
#include "materialize/incremental/keys.h"
#include "materialize/incremental/query.h"
#include "reconcile/check.h"

#define EVERY_ROW "1 = 1"
enum { BUCKETS = 65536, MOST_BUCKETS_LISTED = 10000, MOST_ROWS_BY_VALUE = 100000 };

static void report_sizes(Check *check, int64_t expected, int64_t stored) {
    dict_set(check->report, "rows_expected", value_int(expected));
    dict_set(check->report, "rows_stored", value_int(stored));
}

static bool compare_totals(Check *check, bool *are_equal) {
    Reply reply;
    TRY(build_ask(&check->build, "drip_totals_sql", ARGS(value_dict(check->comparison)), &reply));
    int64_t rows = reply_int(&reply, 0, 0);
    *are_equal = reply.row_count == 2 && rows == reply_int(&reply, 1, 0) && value_equal(reply.cells[1], reply.cells[3]);
    report_sizes(check, rows, rows);
    return true;
}

/* `suspects` picks out the rows of the buckets that differ; NO_STR when none does. */
static bool compare_buckets(Check *check, Str identity_hash, Str *suspects, int64_t *suspect_rows) {
    Build *build = &check->build;
    Str bucket = str_format(build->arena, "mod(%.*s, %d)", STR_ARG(identity_hash), BUCKETS);
    Reply reply;
    TRY(build_ask(build, "drip_differing_buckets_sql", ARGS(value_dict(check->comparison), value_str(bucket)), &reply));
    int64_t expected = 0, stored = 0;
    Buf list = {build->arena};
    for (size_t row = 0; row < reply.row_count; row++) {
        expected += reply_int(&reply, row, 1);
        stored += reply_int(&reply, row, 2);
        if (!value_is_set(reply.cells[row * reply.fields.len]))
            continue;
        buf_format(&list, "%s%lld", list.len ? ", " : "", (long long)reply_int(&reply, row, 0));
        *suspect_rows += reply_int(&reply, row, 1) + reply_int(&reply, row, 2);
    }
    report_sizes(check, expected, stored);
    *suspects = list.len ? str_format(build->arena, "%s in (%s)", bucket.ptr, buf_str(&list).ptr) : NO_STR;
    if (reply.row_count > MOST_BUCKETS_LISTED) {
        *suspects = S(EVERY_ROW);
        *suspect_rows = expected + stored;
    }
    return true;
}

static bool narrow_to_identities(Check *check, Str identity_hash, Str *suspects) {
    Build *build = &check->build;
    Relation *identities;
    TRY(stage_by(build, "suspects", "drip_differing_identities_sql",
                 ARGS(value_dict(check->comparison), value_str(identity_hash), value_str(*suspects)), &identities));
    *suspects = str_format(build->arena, "%.*s in (select drip_bucket from %.*s)", STR_ARG(identity_hash),
                           STR_ARG(relation_render(build->arena, identities)));
    return true;
}

static bool count_verdicts(Check *check) {
    Arena *arena = check->build.arena;
    Strs conditions = {0};
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        VEC_PUSH(arena, &conditions, str_format(arena, "drip_verdict = '%s'", fault_names[fault]));
    VEC_PUSH(arena, &conditions, S("drip_collides = 1"));
    for (size_t i = 1; i <= check->compared.len; i++)
        VEC_PUSH(arena, &conditions, str_format(arena, "drip_differs_%zu = 1", i));
    int64_t *counts = NEW_ARRAY(arena, int64_t, conditions.len);
    if (check->verdicts)
        TRY(count_each(&check->build, value_relation(check->verdicts), conditions, counts));

    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        dict_set(check->report, fault_names[fault], value_int(check->faults[fault] = *counts++));
    dict_set(check->report, "key_collisions", value_int(*counts++ + check->repeated_keys));
    Dict *by_column = dict_new(arena);
    for (size_t i = 0; i < check->compared.len; i++)
        if (counts[i])
            dict_put(by_column, value_str(check->compared.items[i]->name), value_int(counts[i]));
    dict_set(check->report, "changed_columns", value_dict(by_column));
    return true;
}

/* A delete+insert whose table repeats keys as well is replacing groups, as it may. */
static bool count_repeated_keys(Check *check) {
    Build *build = &check->build;
    Reply reply;
    TRY(build_ask(build, "drip_repeated_keys_sql",
                  ARGS(value_relation(check->verdicts), value_of_strs(build->arena, check->keys)), &reply));
    if (check->plan.strategy == STRATEGY_MERGE || !reply_int(&reply, 0, 1))
        check->repeated_keys = reply_int(&reply, 0, 0);
    return true;
}

static bool judge_rows(Check *check, Str suspects) {
    dict_set(check->comparison, "key_is_unique", value_bool(check->key_is_unique));
    if (suspects.ptr)
        TRY(stage_by(&check->build, "verdicts", "drip_verdicts_sql",
                     ARGS(value_dict(check->comparison), value_str(suspects)), &check->verdicts));
    if (suspects.ptr && check->keys.len)
        TRY(count_repeated_keys(check));
    return count_verdicts(check);
}

bool compare_has_groups(Check *check, Value rows, bool *out) {
    KeySurvey survey = {0};
    if (check->plan.strategy != STRATEGY_MERGE)
        TRY(key_survey(&check->build, rows, check->keys, (Columns){0}, &survey));
    *out = survey.rows - survey.null_rows > survey.distinct_keys - (survey.null_rows > 0);
    return true;
}

/* Asked only once a row has been judged a duplicate on the presumption that the key is unique. */
static bool key_names_groups(Check *check, bool *out) {
    *out = false;
    return !check->faults[FAULT_DUPLICATED] || !check->key_is_unique || compare_has_groups(check, check->expected, out);
}

/* After a run the sides are nearly always equal, and their totals show that at a third of the cost of the buckets. */
static bool find_suspects(Check *check, Str *suspects) {
    Str identity_hash;
    int64_t suspect_rows = 0;
    bool are_equal = false;
    *suspects = NO_STR;
    if (check->is_unasked)
        TRY(compare_totals(check, &are_equal));
    if (are_equal)
        return true;
    TRY(macro_text(check->build.context, "drip_row_hash", ARGS(dict_get(check->comparison, "identity")),
                   &identity_hash));
    TRY(compare_buckets(check, identity_hash, suspects, &suspect_rows));
    return suspect_rows <= MOST_ROWS_BY_VALUE || narrow_to_identities(check, identity_hash, suspects);
}

/* A query whose rows are named by a random value puts them in other buckets each time it runs. The stored ones then
 * look extra with nothing missing in their place, and a repair would only delete. */
static bool lost_track_of_rows(const Check *check) {
    int64_t surplus = dict_get_int(check->report, "rows_stored", 0) - dict_get_int(check->report, "rows_expected", 0);
    const int64_t *faults = check->faults;
    return faults[FAULT_EXTRA] && faults[FAULT_EXTRA] + faults[FAULT_DUPLICATED] - faults[FAULT_MISSING] != surplus;
}

bool compare_sides(Check *check) {
    Build *build = &check->build;
    Str suspects;
    check->verdicts = NULL;
    check->repeated_keys = 0;
    TRY(find_suspects(check, &suspects));
    List *names = list_new(build->arena);
    EACH (column, check->new_columns)
        list_push(names, value_str((*column)->name));
    dict_set(check->report, "missing_columns", value_list(names));
    TRY(judge_rows(check, suspects));
    if (lost_track_of_rows(check)) {
        suspects = S(EVERY_ROW);
        TRY(judge_rows(check, suspects));
    }
    bool names_groups;
    TRY(key_names_groups(check, &names_groups));
    if (!names_groups)
        return true;
    check->key_is_unique = false;
    return judge_rows(check, suspects);
}
