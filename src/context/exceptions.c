/* `exceptions`: how a template fails or warns. */
#include "base/log.h"
#include "context/names.h"

static bool raise_as(Call *call, ErrorKind kind, Value *out) {
    *out = NONE;
    return fail_as(call->err, kind, "%.*s", STR_ARG(text_arg(call, 0)));
}

static bool raise_compiler_error(Call *call, Value *out) { return raise_as(call, ERROR_COMPILATION, out); }
static bool raise_database_error(Call *call, Value *out) { return raise_as(call, ERROR_DATABASE, out); }
static bool raise_runtime_error(Call *call, Value *out) { return raise_as(call, ERROR_RUNTIME, out); }

static bool warn(Call *call, Value *out) {
    return log_warning(call->err, "JinjaLogWarning", "%.*s", STR_ARG(text_arg(call, 0))) && value_give(out, BLANK);
}

static bool warn_snapshot_types(Call *call, Value *out) {
    return log_warning(call->err, "SnapshotTimestampWarning",
                       "the snapshot keeps its times as %.*s, but `updated_at` is %.*s; cast it in the query",
                       STR_ARG(text_arg(call, 0)), STR_ARG(text_arg(call, 1))) &&
           value_give(out, BLANK);
}

static bool missing_config(Call *call, Value *out) {
    (void)out;
    return fail_call(call, "the config '%.*s' is required here but not set", STR_ARG(text_arg(call, 1)));
}

static bool missing_materialization(Call *call, Value *out) {
    (void)out;
    return fail_call(call, "this node's materialization does not exist for %.*s", STR_ARG(text_arg(call, 1)));
}

static bool missing_relation(Call *call, Value *out) {
    (void)out;
    return fail_call(call, "the relation %.*s does not exist", STR_ARG(text_arg(call, 0)));
}

static bool relation_wrong_type(Call *call, Value *out) {
    (void)out;
    return fail_call(call, "%.*s exists but is not a %.*s; drop it, or run with --full-refresh",
                     STR_ARG(text_arg(call, 0)), STR_ARG(text_arg(call, 1)));
}

static bool column_type_missing(Call *call, Value *out) {
    (void)out;
    return fail_call(call, "an enforced contract needs a data_type on every column; add one to %.*s",
                     STR_ARG(text_arg(call, 0)));
}

static bool raise_contract_error(Call *call, Value *out) {
    (void)out;
    return fail_call(call,
                     "the model's columns do not match its contract.\nThe contract has: %.*s\nThe query has: %.*s",
                     STR_ARG(text_arg(call, 0)), STR_ARG(text_arg(call, 1)));
}

static const Builtin exception_methods[] = {
    {"raise_compiler_error", raise_compiler_error, {{"msg"}, OPTION("node")}},
    {"warn", warn, {{"msg"}, OPTION("node")}},
    {"column_type_missing", column_type_missing, {{"column_names"}}},
    {"missing_config", missing_config, {{"model"}, {"name"}}},
    {"missing_materialization", missing_materialization, {{"model"}, {"adapter_type"}}},
    {"missing_relation", missing_relation, {{"relation"}, OPTION("model")}},
    {"raise_cache_inconsistent", raise_runtime_error, {{"message"}}},
    {"raise_contract_error", raise_contract_error, {{"yaml_columns"}, {"sql_columns"}}},
    {"raise_database_error", raise_database_error, {{"msg"}, OPTION("node")}},
    {"raise_dependency_error", raise_runtime_error, {{"msg"}}},
    {"raise_fail_fast_error", raise_runtime_error, {{"msg"}, OPTION("node")}},
    {"raise_not_implemented", raise_runtime_error, {{"msg"}}},
    {"relation_wrong_type", relation_wrong_type, {{"relation"}, {"expected_type"}, OPTION("model")}},
    {"warn_snapshot_timestamp_data_types",
     warn_snapshot_types,
     {{"snapshot_time_data_type"}, {"updated_at_data_type"}}},
    {0},
};

static const ObjectType exceptions_type = {"exceptions", exception_methods};
Object exceptions_object = {&exceptions_type};
