#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "engine/postgres/api.h"
#include "engine/sql_syntax.h"
#include <stdlib.h>

typedef struct Parameters {
    Arena *arena;
    VEC(const char *) names, values;
} Parameters;

static void add(Parameters *parameters, const char *name, const char *value) {
    VEC_PUSH(parameters->arena, &parameters->names, name);
    VEC_PUSH(parameters->arena, &parameters->values, value);
}

/* Empty when it is not set, which libpq takes as "use the default". */
static Str setting(Arena *arena, const Dict *settings, const char *name) {
    Value value = dict_get(settings, name);
    return value_is_set(value) ? str_copy(arena, value_text(arena, value)) : S("");
}

static bool is_on_this_machine(Str host) {
    bool loopback = str_starts_with(host, S("127.")) && strspn(host.ptr, "0123456789.") == host.len;
    return loopback || !host.len || strchr("/@", host.ptr[0]) || str_is(host, "localhost") || str_is(host, "::1");
}

static bool is_redshift(const Dict *settings) { return str_is(dict_get_str(settings, "type"), "redshift"); }

/* libpq's own default checks no certificate, and falls back on plain text. dbt-redshift checks one in every mode that
 * has TLS. */
static bool verifies_by_default(Arena *arena, const Dict *settings) {
    Str mode = setting(arena, settings, "sslmode");
    bool is_lax = str_is(mode, "allow") || str_is(mode, "prefer") || str_is(mode, "require");
    if (mode.len ? !(is_lax && is_redshift(settings)) : getenv("PGSSLMODE") != NULL)
        return false;
    return setting(arena, settings, "sslrootcert").len || !is_on_this_machine(setting(arena, settings, "host"));
}

static void add_tls(Parameters *parameters, const Dict *settings) {
    Arena *arena = parameters->arena;
    Str mode = verifies_by_default(arena, settings) ? S("verify-full") : setting(arena, settings, "sslmode");
    Str roots = setting(arena, settings, "sslrootcert");
    bool has_roots =
        roots.len || getenv("PGSSLROOTCERT") || fs_exists(path_absolute(arena, S("~/.postgresql/root.crt")));
    if (!has_roots && str_starts_with(mode, S("verify"))) {
        mode = S("verify-full"); /* anyone can get a certificate from a public authority, so the name must match */
        roots = S("system");
    }
    add(parameters, "sslmode", mode.ptr);
    add(parameters, "sslrootcert", roots.ptr);
}

static PGconn *attempt(Arena *arena, const Dict *settings) {
    static const char *const passed_on[] = {"host",    "port",   "user",        "password",        "dbname",
                                            "sslcert", "sslkey", "sslpassword", "connect_timeout", "application_name"};
    Parameters parameters = {arena};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        add(&parameters, passed_on[i], setting(arena, settings, passed_on[i]).ptr);
    if (dict_get_int(settings, "keepalives_idle", 0))
        add(&parameters, "keepalives_idle", setting(arena, settings, "keepalives_idle").ptr);
    add_tls(&parameters, settings);
    add(&parameters, "client_encoding", "UTF8");
    add(&parameters, NULL, NULL);
    return pq.connectdbParams(parameters.names.items, parameters.values.items, false);
}

static bool is_about_tls(Str reason) {
    return str_contains(reason, S("SSL")) || str_contains(reason, S("certificate"));
}

/* A wrong password, database or certificate will be just as wrong in a second. */
static bool is_lasting(Str reason) {
    return is_about_tls(reason) || str_contains(reason, S("password")) || str_contains(reason, S("does not exist")) ||
           str_contains(reason, S("invalid"));
}

static bool refuse(Arena *arena, const Dict *settings, Str reason, Error *err) {
    if (!is_about_tls(reason) || !verifies_by_default(arena, settings))
        return fail_as(err, ERROR_DATABASE, "%.*s", STR_ARG(reason));
    return fail_as(err, ERROR_DATABASE,
                   "%.*s\nThe server's certificate is verified by default. Set sslrootcert in the profile to its "
                   "authority's file, or set sslmode to %s`disable` (no TLS).",
                   STR_ARG(reason), is_redshift(settings) ? "" : "`require` (no check) or ");
}

static bool reach(Arena *arena, const Dict *settings, PGconn **out, Error *err) {
    for (int64_t tries = 0;; tries++) {
        *out = attempt(arena, settings);
        if (pq.status(*out) == CONNECTION_OK)
            return true;
        Str reason = str_copy(arena, str_trim(str_of(pq.errorMessage(*out))));
        pq.finish(*out);
        if (tries >= dict_get_int(settings, "retries", 0) || is_lasting(reason) || interrupt_requested())
            return refuse(arena, settings, reason, err);
        for (int64_t tenths = (tries + 1) * (tries + 1) * 10; tenths && !interrupt_requested(); tenths--)
            clock_sleep(0.1);
    }
}

static bool reports(PGconn *link, const char *name, Str start) {
    const char *value = pq.parameterStatus(link, name);
    return !value || str_starts_with(str_of(value), start);
}

static Str preamble(PgConnection *connection) {
    Arena *arena = connection->arena;
    Str role = setting(arena, connection->settings, "role"), path = setting(arena, connection->settings, "search_path");
    Str group = setting(arena, connection->settings, "query_group");
    Buf sql = {arena};
    if (!reports(connection->link, "DateStyle", S("ISO")))
        buf_cstr(&sql, "set datestyle = 'ISO';");
    if (is_redshift(connection->settings) && group.len) {
        buf_cstr(&sql, "set query_group to ");
        buf_sql_quoted(&sql, &redshift_syntax, group, '\'');
        buf_char(&sql, ';');
    }
    if (!is_redshift(connection->settings) && !reports(connection->link, "standard_conforming_strings", S("on")))
        buf_cstr(&sql, "set standard_conforming_strings = on;");
    if (role.len) {
        /* As in SQL, a bare name goes to lower case. */
        bool quoted = role.len > 1 && role.ptr[0] == '"';
        buf_cstr(&sql, "set role ");
        buf_quoted(&sql, quoted ? str_slice(role, 1, role.len - 1) : str_lower(arena, role), '"');
        buf_char(&sql, ';');
    }
    if (path.len) {
        buf_cstr(&sql, "select set_config('search_path', ");
        buf_quoted(&sql, path, '\'');
        buf_cstr(&sql, ", false);");
    }
    return buf_str(&sql);
}

static void log_notice(void *data, const char *message) {
    (void)data;
    log_say(LOG_DEBUG, "AdapterEventDebug", "%.*s", STR_ARG(str_trim(str_of(message))));
}

static void set_canceller(PgConnection *connection, PGcancel *canceller) {
    pthread_mutex_lock(&connection->cancelling);
    pq.freeCancel(connection->canceller);
    connection->canceller = canceller;
    pthread_mutex_unlock(&connection->cancelling);
}

void pg_hang_up(PgConnection *connection) {
    set_canceller(connection, NULL);
    pq.finish(connection->link);
    connection->link = NULL;
}

bool pg_dial(PgConnection *connection, Error *err) {
    PGconn *link;
    TRY(reach(connection->arena, connection->settings, &link, err));
    pg_hang_up(connection);
    connection->link = link;
    set_canceller(connection, pq.getCancel(link));
    pq.setNoticeProcessor(link, log_notice, NULL);
    connection->preamble = preamble(connection);
    return !connection->preamble.len ||
           (pg_send(connection, connection->preamble, err) && pg_finish(connection, NULL, err));
}
