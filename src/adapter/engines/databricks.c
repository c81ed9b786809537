#include "adapter/engines/server_settings.h"
#include "engine/spark/spark.h"

static bool check_sign_in(Output *output, Error *err) {
    Dict *settings = output->settings;
    if (dict_get_str(settings, "token").len) {
        dict_remove(settings, value_cstr("client_secret"));
        return true;
    }
    return (dict_get_str(settings, "client_id").len && dict_get_str(settings, "client_secret").len) ||
           output_refuse(output, err,
                         "'token' is missing; give one, or a service principal's client_id and client_secret");
}

static void settle_catalog(Output *output, Dict *parameters) {
    output_alias(output, "catalog", "database");
    output_default(output, "catalog", dict_get(parameters, "databricks.catalog"));
    output_default(output, "catalog", value_cstr("hive_metastore"));
    output_alias(output, "catalog", "database");
    dict_remove(parameters, value_cstr("databricks.catalog"));
}

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"host", "http_path", "schema", NULL};
    static const char *const exposed[] = {"host", "http_path", "catalog", "session_properties", NULL};
    Dict *settings = output->settings;
    const Dict *properties = dict_get_dict(settings, "session_properties");
    Dict *parameters = properties ? dict_copy(arena, properties) : dict_new(arena);
    settle_catalog(output, parameters);
    output_default(output, "port", value_int(443));
    output_default(output, "connect_retries", value_int(1));
    TRY(output_require(output, required, err) && output_check_endpoint(arena, output, err) &&
        check_sign_in(output, err));
    output_expose(output, exposed);
    dict_set(settings, "server_side_parameters", value_dict(parameters));
    dict_set(settings, "use_ssl", value_bool(true));
    dict_remove(settings, value_cstr("connect_timeout"));
    return true;
}

static const TypeLabel labels[] = {{"LONG", "bigint"}, {0}};

const Dialect dialect_databricks = {
    .type = "databricks",
    .parent = "spark",
    .title = "Databricks",
    .driver = &spark_protocol.driver,
    .configure = configure,
    .quote = '`',
    .quoting = {true, true, true},
    .name_limit = 255,
    .syntax = &spark_syntax,
    .instant_literal = "timestamp '%s+00:00'",
    .columns = {.labels = labels, .string_type = "string", .whole_dtype = true, .exact_data_type = true},
    .deletes_rows = true,
    .merges = true,
    .bills_by_use = true,
    .replacement = REPLACE_IN_PLACE,
    .default_strategy = "merge",
};
