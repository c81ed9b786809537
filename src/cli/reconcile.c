/* `drip reconcile`. It leaves manifest.json and run_results.json as the last build wrote them, so `retry` still works.
 */
#include "reconcile/reconcile.h"
#include "cli/choose.h"
#include "cli/node_commands.h"
#include "run/artifacts.h"
#include "run/report.h"

bool command_reconcile(Invocation *invocation, Error *err) {
    Runtime *runtime = invocation->runtime;
    Arena *arena = invocation->arena;
    invocation->owes_manifest = false;
    TRY(choose_nodes(invocation, job_reconcile.kinds, job_reconcile.kinds, err));
    keep_selected(runtime, node_is_incremental);
    Run run;
    TRY(work_on_selected(invocation, &run, err));
    report_summary(&run);
    List *reports = list_new(arena);
    EACH (result, run.results)
        list_push(reports, value_dict((*result)->outcome.response));
    return reconcile_write_reports(arena, runtime->target_path, artifact_metadata(arena, runtime), reports, err);
}
