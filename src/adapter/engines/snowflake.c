#include "engine/snowflake/snowflake.h"
#include "adapter/engines/server_settings.h"

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"account", "database", "schema", NULL};
    static const char *const exposed[] = {"account",
                                          "user",
                                          "warehouse",
                                          "role",
                                          "authenticator",
                                          "oauth_client_id",
                                          "query_tag",
                                          "client_session_keep_alive",
                                          "host",
                                          "port",
                                          "protocol",
                                          "connect_timeout",
                                          NULL};
    Dict *settings = output->settings;
    TRY(output_require(output, required, err) && output_check_flag(output, "client_session_keep_alive", false, err));
    if (value_truthy(dict_get(settings, "proxy_host")))
        return output_refuse(output, err, "'proxy_host' is not supported; remove it and set HTTPS_PROXY");
    if (dict_get_str(settings, "private_key").len && dict_get_str(settings, "private_key_path").len)
        return output_refuse(output, err, "set 'private_key' or 'private_key_path', not both");
    /* The account is part of a host name, which cannot hold an underscore. */
    Str account = str_replace(arena, value_text(arena, dict_get(settings, "account")), S("_"), S("-"));
    dict_set(settings, "account", value_str(account));
    output_expose(output, exposed);
    return true;
}

/* DDL commits here, so a transaction is opened only round the statements that change rows, by the macros. */
const Dialect dialect_snowflake = {
    .type = "snowflake",
    .columns = {.double_name = "FLOAT"},
    .title = "Snowflake",
    .driver = &snowflake_driver,
    .configure = configure,
    .quote = '"',
    .bare_names = CASE_UPPER,
    .exact_names = true,
    .name_limit = 255,
    .syntax = &snowflake_syntax,
    .instant_literal = "to_timestamp_tz('%s+00:00')",
    .temporary_tables = true,
    .deletes_rows = true,
    .merges = true,
    .overloads_functions = true,
    .bills_by_use = true,
    .replacement = REPLACE_IN_PLACE,
    .default_strategy = "merge",
};
