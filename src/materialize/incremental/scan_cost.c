#include "materialize/incremental/scan_cost.h"
#include "base/log.h"
#include "engine/sql_scan.h"
#include "materialize/incremental/state.h"

/* BigQuery bills at least this much for any query, so scanning less would save nothing. */
enum { SMALLEST_BILL = 10 << 20 };

/* What the model's WHERE clauses do. */
typedef struct Filters {
    bool has_subquery;
    bool names_partition;
} Filters;

static Filters read_filters(const Build *build, Str partition) {
    static const char *const enders[] = {"group", "having", "qualify", "window", "order", "limit", "union", NULL};
    Filters found = {0};
    SqlScanner scanner = {build->sql, build->dialect->syntax};
    int where_depth = -1;
    for (SqlToken token; (token = sql_next(&scanner)).kind != SQL_END;) {
        if (token.depth < where_depth || (token.depth == where_depth && sql_is_one_of(token, enders)))
            where_depth = -1;
        if (where_depth < 0) {
            where_depth = sql_is_word(token, "where") ? token.depth : -1;
            continue;
        }
        Str name = token.kind == SQL_QUOTED_NAME ? str_slice(token.text, 1, token.text.len - 1) : token.text;
        found.names_partition |= str_eq_nocase(name, partition) || str_eq_nocase(name, S("_table_suffix"));
        found.has_subquery |= sql_is_word(token, "select");
    }
    return found;
}

static Str likely_cause(const Build *build) {
    Str partition = dict_get_str(dict_get_dict(build->config, "partition_by"), "field");
    Filters filters = read_filters(build, partition);
    Str own_name = relation_render(build->arena, build->target);
    if (filters.has_subquery && sql_mentions(build->sql, own_name, build->dialect->syntax))
        return S(
            "Its filter takes a bound from a subquery, which prunes nothing; use {{ watermark(column, lookback) }}, "
            "which gives a constant.");
    if (!partition.len)
        return S("It has no partitioning, so each run reads the whole table; set partition_by, and filter on that "
                 "column.");
    if (!filters.names_partition)
        return str_format(build->arena,
                          "It is partitioned by %.*s but filters on another column; compare %.*s with a constant.",
                          STR_ARG(partition), STR_ARG(partition));
    return str_format(build->arena,
                      "Its inputs may not be partitioned by %.*s, or its lookback may cover most of them.",
                      STR_ARG(partition));
}

bool scan_cost_check(Build *build) {
    int64_t scanned = build->context->session->bytes_processed;
    if (scanned <= SMALLEST_BILL)
        return true;
    int64_t full = dict_get_int(state_latest(build->context, "full"), "bytes_processed", 0);
    if (!full || scanned <= full / 2)
        return true;
    return log_warning(build->err, "CostlyIncrementalRun",
                       "%.*s: this incremental run scanned %.0f%% of what the full build did. %.*s",
                       STR_ARG(build->node->name), 100 * (double)scanned / (double)full, STR_ARG(likely_cause(build)));
}
