#include "adapter/engines/server_settings.h"
#include "engine/spark/spark.h"

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"host", "http_path", "schema", NULL};
    static const char *const exposed[] = {"host", "http_path", "catalog", "session_properties", NULL};
    Dict *settings = output->settings;
    output_alias(output, "catalog", "database");
    output_default(output, "catalog", value_cstr("hive_metastore"));
    output_default(output, "database", value_cstr("hive_metastore"));
    output_default(output, "port", value_int(443));
    output_default(output, "connect_retries", value_int(1));
    TRY(output_require(output, required, err) && output_check_endpoint(arena, output, err));
    if (!dict_get_str(settings, "token").len)
        return output_refuse(output, err, "'token' is missing; drip signs in to Databricks with an access token only");
    output_expose(output, exposed);
    Dict *properties = dict_get_dict(settings, "session_properties");
    dict_set(settings, "server_side_parameters", value_dict(properties ? properties : dict_new(arena)));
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
