#include "engine/spark/spark.h"
#include "adapter/engines/server_settings.h"

static bool configure_socket(Output *output, Error *err) {
    Str auth = str_or(dict_get_str(output->settings, "auth"), S("NONE"));
    dict_remove(output->settings, value_cstr("http_path"));
    return !str_eq_nocase(auth, S("KERBEROS")) ||
           output_refuse(output, err, "drip cannot sign in by Kerberos; 'auth' can be NONE, NOSASL, LDAP or CUSTOM");
}

/* A Databricks warehouse or cluster that dbt reaches by ODBC answers the same calls over HTTPS. */
static bool configure_http(Arena *arena, Output *output, Error *err) {
    const Dict *settings = output->settings;
    Value endpoint = dict_get(settings, "endpoint"), cluster = dict_get(settings, "cluster");
    if (value_is_set(endpoint))
        output_default(output, "http_path",
                       value_str(str_concat(arena, S("/sql/1.0/endpoints/"), value_text(arena, endpoint))));
    if (value_is_set(cluster))
        output_default(output, "http_path",
                       value_str(str_format(arena, "/sql/protocolv1/o/%.*s/%.*s",
                                            STR_ARG(value_text(arena, dict_get(settings, "organization"))),
                                            STR_ARG(value_text(arena, cluster)))));
    dict_set(output->settings, "use_ssl", value_bool(true));
    return dict_get_str(settings, "http_path").len ||
           output_refuse(output, err, "this method needs a 'cluster', an 'endpoint' or an 'http_path'");
}

static Dict *session_parameters(Arena *arena, const Dict *settings) {
    const Dict *given = dict_get_dict(settings, "server_side_parameters");
    Dict *parameters = given ? dict_copy(arena, given) : dict_new(arena);
    dict_set(parameters, SPARK_ANSI_MODE, value_cstr("false")); /* as dbt asks */
    /* Otherwise DESCRIBE names only a struct's first 25 fields. Spark's own server applies only prefixed settings. */
    dict_set(parameters, "set:hiveconf:spark.sql.debug.maxToStringFields", value_int(INT32_MAX));
    return parameters;
}

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"method", "host", "schema", NULL};
    static const char *const exposed[] = {"host", "port", "cluster", "endpoint", "organization", NULL};
    output_default(output, "port", value_int(443));
    output_default(output, "organization", value_cstr("0"));
    output_default(output, "connect_timeout", value_int(10));
    TRY(output_require(output, required, err) && output_check_endpoint(arena, output, err));
    TRY(output_check_two_part_names(output, err) && output_check_flag(output, "use_ssl", false, err));
    dict_remove(output->settings, value_cstr("catalog"));
    output_expose(output, exposed);

    dict_set(output->settings, "server_side_parameters", value_dict(session_parameters(arena, output->settings)));

    Str method = dict_get_str(output->settings, "method");
    if (str_is(method, "thrift"))
        return configure_socket(output, err);
    if (str_is(method, "http") || str_is(method, "odbc"))
        return configure_http(arena, output, err);
    return output_refuse(output, err,
                         "drip cannot connect by method '%.*s'; start Spark's Thrift server and use thrift or http",
                         STR_ARG(method));
}

static const TypeLabel labels[] = {{"LONG", "BIGINT"}, {0}};

const Dialect dialect_spark = {
    .type = "spark",
    .title = "Spark",
    .driver = &spark_protocol.driver,
    .configure = configure,
    .quote = '`',
    .two_part_names = true,
    .name_limit = 128,
    .syntax = &spark_syntax,
    .instant_literal = "timestamp '%s+00:00'",
    .columns = {.labels = labels, .string_type = "string", .whole_dtype = true, .exact_data_type = true},
    .merges = true,
    .connections_go_stale = true,
    .replacement = REPLACE_IN_PLACE,
    .default_strategy = "append",
};
