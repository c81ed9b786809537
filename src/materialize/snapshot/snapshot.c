/* Snapshots: a table of each row's versions over time. */
#include "base/clock.h"
#include "materialize/incremental/counts.h"
#include "materialize/incremental/keys.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/schema.h"
#include "materialize/natives.h"
#include "value/datetime.h"

typedef struct Snapshot {
    Build *build;
    Value strategy;   /* dbt's dict of SQL fragments */
    Str source;       /* the query, in the table's own types once there is a table */
    Columns selected; /* by the query as it was written */
    Dict *meta;       /* the bookkeeping columns' names, by role */
    KeySurvey survey;
    RowCounts counts;
} Snapshot;

static bool check_keys(Snapshot *snapshot, Value rows, Columns columns) {
    Build *build = snapshot->build;
    Strs keys = key_parts(build->arena, build->dialect, dict_get(snapshot->strategy.dict, "unique_key"));
    if (!keys.len)
        return fail_as(build->err, ERROR_COMPILATION, "A snapshot needs a unique_key");
    TRY(key_survey(build, rows, keys, columns, &snapshot->survey));
    key_match_nulls(build, snapshot->survey.null_keys);
    return key_refuse_collisions(build, rows, &snapshot->survey);
}

static bool check_first_build(Build *build, Relation *table, void *data) {
    Snapshot *snapshot = data;
    (void)build;
    TRY(check_keys(snapshot, value_relation(table), snapshot->selected));
    snapshot->counts.inserted = snapshot->survey.rows;
    return true;
}

static bool first_build_sql(const Snapshot *snapshot, Str *out) {
    Args args = ARGS(snapshot->strategy, value_str(snapshot->source));
    return macro_text(snapshot->build->context, "build_snapshot_table", args, out);
}

static Strs meta_names(const Snapshot *snapshot) {
    Strs names = {0};
    EACH (entry, *snapshot->meta)
        VEC_PUSH(snapshot->build->arena, &names, entry->value.str);
    return names;
}

static Column *meta_column(const Snapshot *snapshot, Columns columns, const char *role) {
    return columns_find(columns, name_unquoted(dict_get_str(snapshot->meta, role)));
}

/* The source's column would be taken for the snapshot's own. The timestamp strategy can do without dbt_updated_at. */
static bool check_source_columns(Snapshot *snapshot) {
    Build *build = snapshot->build;
    TRY(catalog_query_columns(build->context, snapshot->source, &snapshot->selected));
    context_set(build->context, "drip_source_columns", value_of_columns(build->arena, snapshot->selected));
    const char *const roles[] = {"dbt_scd_id", "dbt_valid_from", "dbt_valid_to"};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const Column *column = meta_column(snapshot, snapshot->selected, roles[i]);
        if (column)
            return fail(build->err,
                        "The query selects %.*s, which is one of the snapshot's own columns. Leave it out or rename "
                        "it, or give the snapshot's another name in snapshot_meta_column_names.",
                        STR_ARG(column->name));
    }
    return true;
}

/* 0 when it is no time. */
static int64_t instant_of(Value cell) {
    int64_t micros = 0;
    if (cell.type == TYPE_STR && str_is(cell.str, "infinity"))
        return INT64_MAX;
    return value_to_micros(cell, &micros) ? micros : 0;
}

/* A version ends when the next starts or its row is deleted. A later end is an earlier dbt_valid_to_current, and every
 * row that has it would be opened again, at that time. */
static bool refuse_forgotten_open_end(const Snapshot *snapshot) {
    Build *build = snapshot->build;
    Reply reply;
    TRY(build_ask(build, "drip_snapshot_extremes_sql", ARGS(value_relation(build->target)), &reply));
    int64_t last_start = instant_of(reply.cells[0]), last_end = instant_of(reply.cells[1]);
    if (last_end <= last_start || last_end <= clock_now() + 2 * MICROS_PER_DAY)
        return true;
    return fail(build->err,
                "Some versions have %.*s in %.*s, as if dbt_valid_to_current had been that. Set it so again, or update "
                "those rows to its present value, which is %.*s.",
                STR_ARG(value_text(build->arena, reply.cells[1])),
                STR_ARG(dict_get_str(snapshot->meta, "dbt_valid_to")),
                STR_ARG(str_or(dict_get_str(build->config, "dbt_valid_to_current"), S("NULL"))));
}

static bool require_meta_columns(const Snapshot *snapshot, const SchemaChange *change) {
    EACH (entry, *snapshot->meta) {
        Str name = name_unquoted(entry->value.str);
        if (!str_is(entry->key.str, "dbt_is_deleted") && columns_find(change->added, name))
            return fail(snapshot->build->err,
                        "%.*s has no column %.*s, so it is not this snapshot's table. Move it out of the way, or name "
                        "its columns in snapshot_meta_column_names.",
                        STR_ARG(snapshot->build->node->relation_name), STR_ARG(name));
    }
    return true;
}

/* The table must be able to hold what a first build would put in it. A column that has left the source keeps its
 * history, since a snapshot cannot be rebuilt. */
static bool compare_schemas(Snapshot *snapshot, SchemaChange *change) {
    Build *build = snapshot->build;
    Str sql;
    Columns columns;
    TRY(first_build_sql(snapshot, &sql));
    TRY(catalog_query_columns(build->context, sql, &columns));
    TRY(schema_compare(build, SCHEMA_APPEND, rows_of_query(build->arena, sql), columns, change));
    TRY(require_meta_columns(snapshot, change));
    Columns lost = columns_without(build->arena, change->lost, meta_names(snapshot));
    if (lost.len)
        build_notice(build, "no longer selects %s, which will be NULL in new versions",
                     column_names_text(build->arena, lost).ptr);
    return !change->needs_conforming ||
           schema_conformed_sql(build, change, rows_of_query(build->arena, snapshot->source),
                                columns_without(build->arena, columns, meta_names(snapshot)), &snapshot->source);
}

/* A changed row counts as updated, though it both closes a version and opens one. */
static bool count_changes(Snapshot *snapshot, Relation *changes) {
    Build *build = snapshot->build;
    Str kinds[] = {S("dbt_change_type = 'insert'"), S("dbt_change_type = 'update'"), S("dbt_change_type = 'delete'")};
    int64_t counts[COUNT_OF(kinds)];
    TRY(count_each(build, value_relation(changes), (Strs){kinds, COUNT_OF(kinds)}, counts));
    bool marks_deletes = str_is(dict_get_str(snapshot->strategy.dict, "hard_deletes"), "new_record");
    int64_t opened = counts[0] - (marks_deletes ? counts[2] : 0), updated = counts[1] < opened ? counts[1] : opened;
    snapshot->counts = (RowCounts){opened - updated, updated, counts[2], snapshot->survey.rows - opened};
    return true;
}

/* dbt's ids run a key's parts together and write NULL as nothing, so two keys can share one. A project's own staging
 * query may leave the key out of the rows that close a version. */
static bool match_versions_by_key(const Snapshot *snapshot, Columns columns) {
    Build *build = snapshot->build;
    const KeySurvey *survey = &snapshot->survey;
    if ((survey->keys.len == 1 && !survey->null_keys.len) ||
        macro_is_overridden(build->context, "snapshot_staging_table"))
        return true;
    Value conditions;
    TRY(macro_call(build->context, "drip_snapshot_key_conditions",
                   ARGS(value_of_strs(build->arena, survey->keys), value_of_columns(build->arena, columns)),
                   &conditions));
    context_set(build->context, "drip_version_keys", conditions);
    return true;
}

static bool closes_deleted_rows(const Snapshot *snapshot) {
    Str behavior = dict_get_str(snapshot->strategy.dict, "hard_deletes");
    return str_is(behavior, "invalidate") || str_is(behavior, "new_record");
}

/* hard_deletes may have become new_record, or stopped being that, since the last run. */
static bool follow_marker_column(const Snapshot *snapshot, const SchemaChange *change) {
    Build *build = snapshot->build;
    context_set(build->context, "drip_has_markers", value_bool(meta_column(snapshot, change->lost, "dbt_is_deleted")));
    return !meta_column(snapshot, change->added, "dbt_is_deleted") || !build->dialect->transactional_ddl ||
           build_tidy_by(build, "drip_snapshot_unmark_sql", ARGS(value_relation(build->target)));
}

static bool add_versions(Snapshot *snapshot) {
    Build *build = snapshot->build;
    SchemaChange change;
    TRY(compare_schemas(snapshot, &change));
    TRY(check_keys(snapshot, rows_of_query(build->arena, snapshot->source), change.written));
    if (!closes_deleted_rows(snapshot))
        TRY(key_refuse_new_columns(build, snapshot->survey.keys, change.added));
    TRY(refuse_forgotten_open_end(snapshot));
    TRY(schema_alter(build, &change) && follow_marker_column(snapshot, &change));
    if (build->context->runtime->flags.empty)
        return true;

    Relation *changes;
    Value target = value_relation(build->target);
    TRY(stage_by(build, "tmp", "snapshot_staging_table", ARGS(snapshot->strategy, value_str(snapshot->source), target),
                 &changes));
    TRY(count_changes(snapshot, changes));
    Strs names = {0};
    EACH (column, change.written)
        VEC_PUSH(build->arena, &names, dialect_quote(build->arena, build->dialect, (*column)->name));
    TRY(match_versions_by_key(snapshot, change.written));
    TRY(session_begin(build->context->session, build->err));
    return build_change_by(build, "snapshot_merge_sql",
                           ARGS(target, value_relation(changes), value_of_strs(build->arena, names)), NULL);
}

static bool read_strategy(Snapshot *snapshot) {
    Build *build = snapshot->build;
    Value meta;
    TRY(macro_call(build->context, "drip_snapshot_columns", NO_ARGS, &meta));
    if (meta.type != TYPE_DICT)
        return fail_as(build->err, ERROR_COMPILATION, "get_snapshot_table_column_names must return a dict");
    snapshot->meta = meta.dict;
    TRY(check_source_columns(snapshot));
    TRY(macro_call(build->context, "drip_snapshot_strategy", ARGS(value_bool(build->existing)), &snapshot->strategy));
    return snapshot->strategy.type == TYPE_DICT ||
           fail_as(build->err, ERROR_COMPILATION, "A snapshot strategy must return a dict");
}

static bool build_snapshot(Build *build) {
    if (build->existing && build->existing->type != RELATION_TABLE)
        return fail(build->err, "%.*s is a %s, and a snapshot needs a table there; drop it or choose another alias",
                    STR_ARG(build->node->relation_name), relation_type_name(build->existing->type));
    TRY(build_begin(build));
    Snapshot snapshot = {build, .source = build->sql};
    TRY(read_strategy(&snapshot));
    Str sql;
    if (build->existing)
        TRY(add_versions(&snapshot));
    else
        TRY(first_build_sql(&snapshot, &sql) && build_replace_table(build, sql, check_first_build, &snapshot));
    TRY(build_commit(build, !build->existing));
    counts_report(build, snapshot.counts);
    return true;
}

static bool materialize_snapshot(Call *call, Value *out) {
    Build build;
    TRY(build_open(context_of(call), RELATION_TABLE, &build));
    return build_close(&build, build_snapshot(&build), out);
}

const Builtin snapshot_natives[] = {
    {"materialization_snapshot_default", materialize_snapshot},
    {0},
};
