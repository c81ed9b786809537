#include "engine/clickhouse/clickhouse.h"
#include "adapter/engines/server_settings.h"

enum { HTTP_PORT = 8123, HTTPS_PORT = 8443, NATIVE_PORT = 9000, SECURE_NATIVE_PORT = 9440 };

static bool check_flags(Output *output, Error *err) {
    static const char *const off[] = {"secure", "cluster_mode", "use_lw_deletes", "allow_automatic_deduplication"};
    for (size_t i = 0; i < COUNT_OF(off); i++)
        TRY(output_check_flag(output, off[i], false, err));
    return output_check_flag(output, "verify", true, err) && output_check_flag(output, "check_exchange", true, err);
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
    TRY(check_flags(output, err));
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
