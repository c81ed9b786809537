#include "materialize/incremental/incremental.h"
#include "base/clock.h"
#include "materialize/incremental/scan_cost.h"
#include "materialize/incremental/state.h"
#include "materialize/incremental/update.h"
#include "materialize/natives.h"

bool incremental_build(Build *build, const Plan *plan, bool is_full, RowSource source, void *data) {
    double started = clock_seconds();
    Update update = {build, plan};
    TRY(build_begin(build) && (!source || source(build, data)));
    if (is_full)
        TRY(build_replace_table(build, build->sql, update_check_first_build, &update));
    else
        TRY(update_table(&update));
    TRY(build_commit(build, is_full));
    counts_report(build, update.counts);
    state_note_build(build->context, is_full, started, update.counts);
    return is_full || scan_cost_check(build);
}

static bool materialize_incremental(Call *call, Value *out) {
    Build build;
    Plan plan;
    TRY(build_open(context_of(call), RELATION_TABLE, &build) && plan_read(&build, &plan));
    plan_announce(&build, &plan);
    bool is_full = !build.existing || build.existing->type != RELATION_TABLE || build.is_full_refresh;
    return build_close(&build, incremental_build(&build, &plan, is_full, NULL, NULL), out);
}

const Builtin incremental_natives[] = {
    {"materialization_incremental_default", materialize_incremental},
    {0},
};
