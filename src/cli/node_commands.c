/* build, run, test, seed, snapshot, clone, source freshness and run-operation. */
#include "cli/node_commands.h"
#include "cli/choose.h"
#include "run/artifacts.h"
#include "run/events.h"
#include "run/freshness.h"
#include "run/operation.h"
#include "run/report.h"

static Run new_run(const Invocation *invocation, const Job *job) {
    Run run = {invocation->runtime, job, .earlier = {invocation->arena}};
    for (size_t i = 0; invocation->retried && i < invocation->retried->len; i++) {
        Dict *entry = invocation->retried->items[i].dict;
        map_put(&run.earlier, dict_get_str(entry, "unique_id"), entry);
    }
    return run;
}

bool work_on_selected(Invocation *invocation, Run *out, Error *err) {
    *out = new_run(invocation, invocation->arguments.command->job);
    /* Tools that follow the JSON log look its nodes up while the run goes on. */
    if (events_carry_data() && invocation->owes_manifest)
        TRY(artifact_write_manifest(out->runtime, err));
    TRY(run_nodes(out, err));
    invocation->has_failures = !run_succeeded(out);
    return out->job->is_unrepeatable || artifact_write_run_results(out->runtime, out->results, out->seconds, err);
}

bool command_build(Invocation *invocation, Error *err) {
    unsigned kinds = invocation->arguments.command->job->kinds;
    TRY(choose_nodes(invocation, kinds, kinds, err));
    Run run;
    bool ok = work_on_selected(invocation, &run, err);
    if (ok && dict_get_bool(flags_of(invocation), "show", false))
        ok = preview_seeds(invocation, run.results, err);
    report_summary(&run);
    return ok;
}

bool command_clone(Invocation *invocation, Error *err) {
    invocation->runtime->flags.defer = true;
    return command_build(invocation, err);
}

bool command_freshness(Invocation *invocation, Error *err) {
    Runtime *runtime = invocation->runtime;
    Job job = job_freshness;
    job.runs_hooks = dict_get_bool(flags_of(invocation), "source_freshness_run_project_hooks", true);
    TRY(choose_nodes(invocation, job.kinds, job.kinds, err));
    keep_selected(runtime, source_has_freshness);
    Run run = new_run(invocation, &job);
    TRY(run_nodes(&run, err));
    invocation->has_failures = !run_succeeded(&run);
    report_summary(&run);
    Str path = dict_get_str(flags_of(invocation), "output");
    return freshness_write(&run, str_or(path, artifact_path(runtime->arena, runtime, "sources.json")), err);
}

bool command_operation(Invocation *invocation, Error *err) {
    Runtime *runtime = invocation->runtime;
    Str macro = dict_get_str(flags_of(invocation), "macro");
    if (!macro.len)
        return fail_as(err, ERROR_USAGE, "name the macro to call");
    TRY(choose_deferred(invocation, err));
    Result *result;
    TRY(operation_run(runtime, macro, dict_get_dict(flags_of(invocation), "args"), &result, err));
    invocation->has_failures = result_failed(result);
    return artifact_write_run_results(runtime, (Results){&result, 1}, result_seconds(result), err);
}
