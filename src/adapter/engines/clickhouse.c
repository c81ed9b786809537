#include "engine/clickhouse/clickhouse.h"
#include "adapter/engines/server_settings.h"

enum { HTTP_PORT = 8123, HTTPS_PORT = 8443, NATIVE_PORT = 9000, SECURE_NATIVE_PORT = 9440 };

/* Text from env_var becomes a real boolean, so that macros can test it. */
static void settle_flag(Output *output, const char *name, bool fallback) {
    Str text = dict_get_str(output->settings, name);
    bool flag =
        dict_get_bool(output->settings, name, fallback) && !str_eq_nocase(text, S("false")) && !str_is(text, "0");
    dict_set(output->settings, name, value_bool(flag));
}

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const exposed[] = {"driver",
                                          "host",
                                          "port",
                                          "user",
                                          "retries",
                                          "cluster",
                                          "database_engine",
                                          "cluster_mode",
                                          "secure",
                                          "verify",
                                          "connect_timeout",
                                          "send_receive_timeout",
                                          "check_exchange",
                                          "custom_settings",
                                          "use_lw_deletes",
                                          "allow_automatic_deduplication",
                                          NULL};
    Dict *settings = output->settings;
    settle_flag(output, "secure", false);
    settle_flag(output, "verify", true);
    settle_flag(output, "cluster_mode", false);
    settle_flag(output, "check_exchange", true);
    settle_flag(output, "use_lw_deletes", false);
    settle_flag(output, "allow_automatic_deduplication", false);
    int64_t usual_port = dict_get_bool(settings, "secure", false) ? HTTPS_PORT : HTTP_PORT;
    output_default(output, "host", value_cstr("localhost"));
    output_default(output, "port", value_int(usual_port));
    output_default(output, "user", value_cstr("default"));
    output_default(output, "schema", value_cstr("default"));
    output_default(output, "retries", value_int(1));
    output_default(output, "connect_timeout", value_int(10));
    output_default(output, "send_receive_timeout", value_int(300));
    TRY(output_check_endpoint(arena, output, err));

    int64_t port = dict_get_int(settings, "port", 0);
    bool is_native_port = port == NATIVE_PORT || port == SECURE_NATIVE_PORT;
    Str driver = dict_get_str(settings, "driver");
    if (!str_is(driver, "http") && (is_native_port || (driver.len && port != usual_port)))
        return output_refuse(output, err,
                             "port %d is for ClickHouse's native protocol, and drip uses its HTTP interface; remove "
                             "'driver' and set 'port' to that one's, usually %d, or %d with 'secure'",
                             (int)port, HTTP_PORT, HTTPS_PORT);
    TRY(output_check_two_part_names(output, err));
    output_expose(output, exposed);
    dict_set(output->target, "database", value_cstr(""));
    return true;
}

static const TypeLabel labels[] = {
    {"STRING", "String"}, {"TIMESTAMP", "DateTime"}, {"FLOAT", "Float32"}, {"INTEGER", "Int32"}, {0},
};

const Dialect dialect_clickhouse = {
    .type = "clickhouse",
    .title = "ClickHouse",
    .driver = &clickhouse_protocol.driver,
    .configure = configure,
    .quote = '`',
    .quoting = {true, true, true},
    .exact_names = true,
    .two_part_names = true,
    .syntax = &clickhouse_syntax,
    .instant_literal = "toDateTime64('%s', 6, 'UTC')",
    .columns = {.labels = labels, .string_type = "String", .exact_data_type = true},
    .deletes_rows = true,
    .replacement = REPLACE_BY_SWAP,
    .default_strategy = "delete+insert",
};
