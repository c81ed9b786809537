#include "engine/trino/trino.h"
#include "adapter/engines/server_settings.h"

static const SignInMethod methods[] = {
    {"none", {"user"}},
    {"ldap", {"user", "password"}},
    {"jwt", {"jwt_token"}},
    {"certificate", {"client_certificate", "client_private_key"}},
    {0},
};

static bool configure(Arena *arena, Output *output, Error *err) {
    static const char *const required[] = {"host", "port", "database", "schema", NULL};
    static const char *const exposed[] = {"method", "host", "port", "user", "catalog", "cert", NULL};
    output_alias(output, "catalog", "database");
    output_default(output, "method", value_cstr("none"));
    output_default(output, "retries", value_int(3));
    output_default(output, "timezone", value_cstr("UTC"));
    TRY(output_require(output, required, err) && output_check_endpoint(arena, output, err) &&
        output_check_method(arena, output, methods, err));
    if (!str_is(dict_get_str(output->settings, "method"), "none"))
        dict_set(output->settings, "http_scheme", value_cstr("https"));
    Str cert = dict_get_str(output->settings, "cert");
    if (str_eq_nocase(cert, S("true")) || str_eq_nocase(cert, S("false")))
        TRY(output_check_flag(output, "cert", true, err));
    output_expose(output, exposed);
    return true;
}

static const TypeLabel labels[] = {{"STRING", "VARCHAR"}, {"FLOAT", "DOUBLE"}, {0}};

const Dialect dialect_trino = {
    .type = "trino",
    .title = "Trino",
    .driver = &trino_protocol.driver,
    .configure = configure,
    .quote = '"',
    .quoting = {true, true, true},
    .bare_names = CASE_LOWER,
    .name_limit = 128,
    .syntax = &trino_syntax,
    .instant_literal = "timestamp '%s UTC'",
    .columns = {.labels = labels, .string_type = "varchar(%d)", .unsized_text = true},
    .deletes_rows = true,
    .merges = true,
    .replacement = REPLACE_IN_PLACE,
    .default_strategy = "append",
};
