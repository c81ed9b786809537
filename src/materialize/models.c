/* The materializations that replace their target whole. */
#include "base/log.h"
#include "materialize/natives.h"

static bool make_view(Build *build) { return build_replace_view(build, build->sql); }

static bool make_table(Build *build) { return build_replace_table(build, build->sql, NULL, NULL); }

static bool make_table_function(Build *build) {
    return build_change_by(build, "drip_table_function_sql", ARGS(value_relation(build->target), value_str(build->sql)),
                           NULL);
}

static bool make_function(Build *build) {
    Str kind = str_or(dict_get_str(build->config, "type"), S("scalar"));
    const char *language = build->node->is_python ? "python" : "sql";
    Str macro = str_format(build->arena, "%.*s_function_%s", STR_ARG(kind), language);
    if (!macro_dispatch(build->context, macro, S("dbt")))
        return fail_as(build->err, ERROR_COMPILATION, "%.*s functions in %s cannot be created on %s", STR_ARG(kind),
                       language, build->dialect->type);
    return build_change_by(build, macro.ptr, ARGS(value_relation(build->target)), NULL);
}

static bool view(Call *call, Value *out) { return build_run(context_of(call), RELATION_VIEW, make_view, out); }

static bool table(Call *call, Value *out) { return build_run(context_of(call), RELATION_TABLE, make_table, out); }

static bool table_function(Call *call, Value *out) {
    return build_run(context_of(call), RELATION_FUNCTION, make_table_function, out);
}

static bool function(Call *call, Value *out) {
    return build_run(context_of(call), RELATION_FUNCTION, make_function, out);
}

static bool alter_materialized_view(Build *build, Value changes) {
    Str policy = str_or(dict_get_str(build->config, "on_configuration_change"), S("apply"));
    if (str_is(policy, "fail"))
        return fail(build->err, "the settings of this materialized view have changed, and on_configuration_change is "
                                "'fail'; run it with --full-refresh, or set 'apply'");
    if (str_is(policy, "continue")) {
        build->message = S("SKIP");
        return log_warning(build->err, "JinjaLogWarning",
                           "%.*s: its settings have changed, but on_configuration_change is 'continue', so it is left "
                           "as it is",
                           STR_ARG(build->node->name));
    }
    Value target = value_relation(build->target), backup, aside;
    TRY(macro_call(build->context, "make_backup_relation", ARGS(target, value_cstr("materialized_view")), &backup));
    TRY(macro_call(build->context, "make_intermediate_relation", ARGS(target), &aside));
    return build_change_by(build, "get_alter_materialized_view_as_sql",
                           ARGS(target, changes, value_str(build->sql), value_relation(build->existing), backup, aside),
                           NULL);
}

static bool update_materialized_view(Build *build) {
    Value config, changes;
    TRY(read_global(build->context, "config", &config));
    TRY(macro_call(build->context, "get_materialized_view_configuration_changes",
                   ARGS(value_relation(build->existing), config), &changes));
    if (value_is_set(changes))
        return alter_materialized_view(build, changes);
    return build_change_by(build, "refresh_materialized_view", ARGS(value_relation(build->target)), NULL);
}

static bool materialized_view(Call *call, Value *out) {
    Build build;
    TRY(build_open(context_of(call), RELATION_MATERIALIZED_VIEW, &build));
    bool rebuilds = !build.existing || build.existing->type != build.target->type || build.is_full_refresh;
    bool ok = build_begin(&build) && (rebuilds ? make_view(&build) : update_materialized_view(&build)) &&
              build_commit(&build, rebuilds);
    return build_close(&build, ok, out);
}

static Relation *twin_of(Context *context) { return context_relation_of(context, context->node->deferred); }

static bool make_cloned_table(Build *build) {
    if (build->existing && build->existing->type != RELATION_TABLE)
        TRY(build_tidy_by(build, "get_drop_sql", ARGS(value_relation(build->existing))));
    return build_change_by(build, "create_or_replace_clone",
                           ARGS(value_relation(build->target), value_relation(twin_of(build->context))), NULL);
}

static bool make_view_of_twin(Build *build) {
    Str sql;
    TRY(macro_text(build->context, "drip_select_all", ARGS(value_relation(twin_of(build->context))), &sql));
    return build_replace_view(build, sql);
}

static bool clones_table(Context *context, bool *out) {
    Value can_clone;
    TRY(macro_call(context, "can_clone_table", NO_ARGS, &can_clone));
    Relation *twin = NULL;
    if (value_truthy(can_clone))
        TRY(catalog_find(context, twin_of(context), &twin));
    *out = twin && twin->type == RELATION_TABLE;
    return true;
}

static const char *reason_not_to_clone(const Build *build) {
    if (!build->node->deferred)
        return "the saved state has no such relation";
    if (str_eq_nocase(relation_render(build->arena, build->target),
                      relation_render(build->arena, twin_of(build->context))))
        return "the saved state names this same relation";
    if (build->existing && !build->context->runtime->flags.full_refresh)
        return "it exists already; --full-refresh replaces it";
    return NULL;
}

static bool clone_node(Call *call, Value *out) {
    Build build;
    TRY(build_open(context_of(call), RELATION_VIEW, &build));
    const char *reason = reason_not_to_clone(&build);
    if (reason) {
        build_notice(&build, "not cloned: %s", reason);
        *out = materialization_result(build.arena, NULL);
        return true;
    }
    bool as_table;
    TRY(clones_table(build.context, &as_table));
    build.target->type = as_table ? RELATION_TABLE : RELATION_VIEW;
    build.skips_pre_hooks = build.skips_post_hooks = as_table;
    bool ok = build_begin(&build) && (as_table ? make_cloned_table(&build) : make_view_of_twin(&build)) &&
              build_commit(&build, true);
    return build_close(&build, ok, out);
}

const Builtin model_natives[] = {
    {"materialization_view_default", view},
    {"materialization_table_default", table},
    {"materialization_materialized_view_default", materialized_view},
    {"materialization_table_function_default", table_function},
    {"materialization_function_default", function},
    {"materialization_clone_default", clone_node},
    {0},
};
