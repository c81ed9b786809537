/* dbt's materializations take steps that the built-in ones do without. A project that overrides one is told so. */
#include "base/log.h"
#include "context/macros.h"
#include "context/shared.h"

#define REPLACING                                                                                                      \
    "statement make_intermediate_relation make_backup_relation rename_relation drop_relation "                         \
    "drop_relation_if_exists"
#define CREATING "create_table_options resolve_model_name py_script_postfix py_write_table"

static const struct {
    const char *materialization, *steps;
} bypassed[] = {
    {"view", REPLACING},
    {"table", REPLACING " " CREATING},
    {"incremental", REPLACING " " CREATING " make_temp_relation incremental_validate_on_schema_change "
                              "process_schema_changes check_for_schema_changes sync_column_schemas diff_columns "
                              "diff_column_data_types get_merge_unique_key_match"},
    {"snapshot",
     "statement get_or_create_relation make_temp_relation build_snapshot_staging_table create_columns post_snapshot "
     "check_time_data_types get_dbt_valid_to_current snapshot_check_all_get_existing_columns "
     "snapshot_check_column_exists "
     "unique_key_fields unique_key_join_on unique_key_is_null unique_key_is_not_null"},
    {"materialized_view", "materialized_view_setup materialized_view_get_build_sql "
                          "materialized_view_execute_build_sql materialized_view_teardown"},
    {"external", REPLACING " render_write_options write_to_file"},
    {"unit", "get_columns_for_unit_tests get_expected_sql format_row validate_fixture_rows"},
};

static void warn_if_overridden(const Context *context, const char *materialization, Str step) {
    const MacroDef *own = macro_override(context, step);
    Map *warned = &context->runtime->shared->bypassed;
    if (!own || map_get(warned, own->unique_id))
        return;
    map_put(warned, own->unique_id, warned);
    log_say(LOG_WARN, "MacroOverrideUnused",
            "the built-in %s materialization does not call %.*s, so %.*s:%d has no effect on it; if that matters, move "
            "the work into a hook or a materialization of the project's own",
            materialization, STR_ARG(step), STR_ARG(own->block.whole.path), own->block.whole.first_line);
}

void macros_warn_of_bypassed(const Context *context, Str materialization) {
    for (size_t i = 0; i < COUNT_OF(bypassed); i++) {
        Str steps = str_is(materialization, bypassed[i].materialization) ? str_of(bypassed[i].steps) : NO_STR, step;
        while (steps.len) {
            str_cut(steps, S(" "), &step, &steps);
            warn_if_overridden(context, bypassed[i].materialization, step);
        }
    }
}
