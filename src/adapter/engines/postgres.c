/* Postgres and Redshift, whose profiles are much alike. */
#include "engine/postgres/postgres.h"
#include "adapter/engines/server_settings.h"

static bool configure_server(Output *output, int port, Error *err) {
    static const char *const required[] = {"host", "user", "dbname", "schema", NULL};
    static const char *const exposed[] = {"host",
                                          "port",
                                          "user",
                                          "database",
                                          "dbname",
                                          "schema",
                                          "connect_timeout",
                                          "role",
                                          "sslmode",
                                          "sslcert",
                                          "sslkey",
                                          "sslrootcert",
                                          "application_name",
                                          "autocommit",
                                          "keepalives_idle",
                                          "retries",
                                          "search_path",
                                          NULL};
    output_alias(output, "dbname", "database");
    output_alias(output, "pass", "password");
    TRY(output_require(output, required, err));
    output_default(output, "port", value_int(port));
    output_default(output, "connect_timeout", value_int(10));
    output_default(output, "keepalives_idle", value_int(0));
    output_default(output, "application_name", value_cstr("dbt"));
    output_default(output, "autocommit", value_bool(false));
    output_default(output, "retries", value_int(1));
    output_expose(output, exposed);
    return true;
}

static bool configure_postgres(Arena *arena, Output *output, Error *err) {
    (void)arena;
    return configure_server(output, 5432, err);
}

static bool configure_redshift(Arena *arena, Output *output, Error *err) {
    static const char *const exposed[] = {"method",      "cluster_id",           "region", "ra3_node", "query_group",
                                          "datasharing", "drop_without_cascade", NULL};
    output_default(output, "method", value_cstr("database"));
    output_alias(output, "tcp_keepalive_idle", "keepalives_idle");
    TRY(output_check_flag(output, "ra3_node", false, err) && output_check_flag(output, "datasharing", false, err) &&
        output_check_flag(output, "drop_without_cascade", false, err));
    output_default(output, "autocommit", value_bool(true));
    Str method = value_text(arena, dict_get(output->settings, "method"));
    if (!str_is(method, "database"))
        return output_refuse(output, err,
                             "method '%.*s' is not supported; use method 'database', with the temporary user and "
                             "password that `aws redshift get-cluster-credentials` gives",
                             STR_ARG(method));
    output_expose(output, exposed);
    return configure_server(output, 5439, err);
}

#define SHARED_TRAITS                                                                                                  \
    .database_word = "dbname", .quote = '"', .quoting = {true, true, true}, .bare_names = CASE_LOWER,                  \
    .transactions = true, .transactional_ddl = true, .temporary_tables = true, .deletes_rows = true, .merges = true,   \
    .overloads_functions = true, .replacement = REPLACE_BY_SWAP, .default_strategy = "delete+insert"

const Dialect dialect_postgres = {
    SHARED_TRAITS,
    .type = "postgres",
    .title = "Postgres",
    .driver = &postgres_driver,
    .configure = configure_postgres,
    .exact_names = true,
    .name_limit = 63,
    .subqueries_need_alias = true,
    .columns = {.unsized_text = true},
    .merges_from = "15",
};

const Dialect dialect_redshift = {
    SHARED_TRAITS,       .type = "redshift",         .parent = "postgres",
    .title = "Redshift", .driver = &redshift_driver, .configure = configure_redshift,
    .name_limit = 127,   .syntax = &redshift_syntax,
};
