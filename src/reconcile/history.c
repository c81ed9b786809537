/* Some models keep a history on purpose: each run adds its rows under the day or time of the run. The earlier copies
 * look like duplicates, and no full refresh could bring them back. */
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/incremental/types.h"
#include "reconcile/check.h"

static bool mentions(const Build *build, Str sql, Str name) {
    SqlTokens tokens = lineage_tokens(build->arena, build->dialect, sql);
    EACH (token, tokens)
        if (str_eq_nocase(name_unquoted(token->text), name))
            return true;
    return false;
}

static bool is_filtered(Str template) {
    return str_contains(template, S("is_incremental")) || str_contains(template, S("watermark("));
}

static bool has_filter(const Build *build) {
    bool found = is_filtered(build->node->raw_code) || dict_get_str(build->config, "watermark_column").len;
    MacroDefs macros = template_macros(build->arena, build->node);
    EACH (macro, macros)
        found |= is_filtered((*macro)->block.body.text);
    return found;
}

/* As in `where current_date > (select max(day) from {{ this }})`, which only stops a second run on one day. */
static bool runs_once_a_day(const Build *build, const Column *stamp) {
    Str filter = str_skip(build->node->raw_code, str_find(build->node->raw_code, S("is_incremental")));
    return type_kind(build->arena, stamp->type) == KIND_DATE &&
           mentions(build, str_take(filter, str_find(filter, S("endif"))), stamp->name);
}

/* The key or partition, by which a run replaces stored rows. */
static bool replacing_expressions(Check *check, Strs *out) {
    Build *build = &check->build;
    *out = check->keys;
    if (check->plan.strategy != STRATEGY_INSERT_OVERWRITE)
        return true;
    Value partitions;
    context_set(build->context, "drip_incoming_columns", value_of_columns(build->arena, check->expected_columns));
    TRY(macro_call(build->context, "drip_partition_keys", NO_ARGS, &partitions));
    *out = value_to_strs(build->arena, partitions);
    return true;
}

static bool only_appends(const Plan *plan) {
    return plan->is_stock && !plan->keys.len && plan->strategy != STRATEGY_INSERT_OVERWRITE &&
           plan->strategy != STRATEGY_MICROBATCH;
}

bool history_skip_if_kept(Check *check) {
    Build *build = &check->build;
    Strs replacing;
    if (!check->volatile_names.len || check->skip_reason.ptr)
        return true;
    TRY(replacing_expressions(check, &replacing));
    Str replaced_by = strs_join(build->arena, replacing, S(", "));
    EACH (name, check->volatile_names) {
        const Column *column = columns_find(check->expected_columns, *name);
        bool stamps_copies = column && only_appends(&check->plan) &&
                             kind_is_time(type_kind(build->arena, column->type)) &&
                             (!has_filter(build) || runs_once_a_day(build, column));
        if (stamps_copies || mentions(build, replaced_by, *name))
            check->skip_reason =
                str_format(build->arena,
                           "each run adds its rows under a new %.*s, so it keeps a history that no full refresh gives",
                           STR_ARG(*name));
    }
    return true;
}
