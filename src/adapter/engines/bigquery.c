#include "engine/bigquery/bigquery.h"
#include "adapter/engines/server_settings.h"
#include "value/json.h"

static const SignInMethod methods[] = {
    {"oauth", {NULL}},
    {"oauth-secrets", {"token"}},
    {"service-account", {"keyfile"}},
    {"service-account-json", {"keyfile_json"}},
    {0},
};

/* An environment variable can give the key only as text. */
static bool check_inline_key(Arena *arena, Output *output, Error *err) {
    Value key = dict_get(output->settings, "keyfile_json");
    if (key.type == TYPE_STR && json_parse(arena, key.str, S("keyfile_json"), &key, &(Error){0}))
        dict_set(output->settings, "keyfile_json", key);
    return !value_is_set(key) || key.type == TYPE_DICT ||
           output_refuse(output, err, "'keyfile_json' must be the fields of a service account's key, or its JSON");
}

static bool check_method(Arena *arena, Output *output, Error *err) {
    static const char *const for_refreshing[] = {"client_id", "client_secret", NULL};
    Str method = dict_get_str(output->settings, "method");
    if (str_is(method, "oauth-secrets") && dict_get_str(output->settings, "refresh_token").len)
        return output_require(output, for_refreshing, err);
    return output_check_method(arena, output, methods, err);
}

/* A limit that could not be read must not pass for no limit. */
static bool check_limits(const Output *output, Error *err) {
    static const char *const limits[] = {"maximum_bytes_billed", "job_execution_timeout_seconds", "job_retries"};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (value_is_set(dict_get(output->settings, limits[i])) && dict_get_int(output->settings, limits[i], -1) < 0)
            return output_refuse(output, err, "'%s' must be a whole number", limits[i]);
    return true;
}

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"method", "project", "dataset", NULL};
    static const char *const exposed[] = {"method",
                                          "project",
                                          "dataset",
                                          "execution_project",
                                          "location",
                                          "priority",
                                          "maximum_bytes_billed",
                                          "impersonate_service_account",
                                          "job_retries",
                                          "retries",
                                          "job_execution_timeout_seconds",
                                          "timeout_seconds",
                                          "client_id",
                                          "token_uri",
                                          NULL};
    output_alias(output, "project", "database");
    output_alias(output, "dataset", "schema");
    output_alias(output, "retries", "job_retries");
    output_alias(output, "timeout_seconds", "job_execution_timeout_seconds");
    output_default(output, "job_retries", value_int(3));
    output_default(output, "execution_project", dict_get(output->settings, "project"));
    TRY(output_require(output, required, err) && check_method(arena, output, err) &&
        check_inline_key(arena, output, err) && check_limits(output, err));
    output_expose(output, exposed);
    return true;
}

static const TypeLabel labels[] = {{"TEXT", "STRING"}, {"FLOAT", "FLOAT64"}, {"INTEGER", "INT64"}, {0}};

const Dialect dialect_bigquery = {
    .type = "bigquery",
    .instant_operand = "cast(%s as timestamp)",
    .information_per_schema = true,
    .title = "BigQuery",
    .driver = &bigquery_protocol.driver,
    .configure = configure,
    .database_word = "project",
    .schema_word = "dataset",
    .quote = '`',
    .quoting = {true, true, true},
    .exact_names = true,
    .name_limit = 1024,
    .syntax = &bigquery_syntax,
    .columns = {.labels = labels, .string_type = "string", .exact_data_type = true},
    .deletes_rows = true,
    .merges = true,
    .bills_by_use = true,
    .replacement = REPLACE_IN_PLACE,
    .default_strategy = "merge",
};
