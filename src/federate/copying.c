#include "federate/copying.h"
#include "federate/input.h"

enum { FIRST_ALLOWANCE = 24 << 20, GREATEST_ALLOWANCE = 2000 << 20 };

static bool announce_copy(Context *context, Str path, int64_t thread_bytes) {
    TRY(session_connect(context->session, context->err));
    context->session->connection->copy = (Copy){path, thread_bytes};
    return true;
}

/* A view may join or sort, which a low limit would slow. A transaction could not go on after running out. */
static bool can_try_in_little_memory(Context *context, const Relation *from, bool *out) {
    Relation *stored = NULL;
    if (!from->external.len && !context->session->in_transaction)
        TRY(catalog_find(context, from, &stored));
    *out = stored && stored->type == RELATION_TABLE;
    return true;
}

/* The width of the rows is not known beforehand, so the allowance is raised until it is enough. */
bool copy_out_of_duckdb(Context *context, const Relation *from, Str sql, Str path) {
    bool is_limited;
    TRY(can_try_in_little_memory(context, from, &is_limited));
    for (int64_t allowance = FIRST_ALLOWANCE;; allowance *= 4) {
        is_limited &= allowance <= GREATEST_ALLOWANCE;
        TRY(announce_copy(context, path, is_limited ? allowance : 0));
        if (run_macro(context, "drip_parquet_fetch_sql", ARGS(value_str(sql), value_str(path)), NULL))
            return true;
        if (!is_limited || !strstr(context->err->message, "Out of Memory"))
            return false;
    }
}

/* A contract's keys are indexes, which cannot leave memory. */
bool expect_copy_into_duckdb(Build *build, Str path) {
    if (dict_get_bool(dict_get_dict(build->config, "contract"), "enforced", false))
        return true;
    Reply needs;
    TRY(build_ask(build, "drip_parquet_needs_sql", ARGS(value_str(path)), &needs));
    return announce_copy(build->context, path, reply_int(&needs, 0, 0));
}
