#include "engine/duckdb/instance.h"
#include "base/log.h"
#include "engine/duckdb/file_lock.h"
#include "engine/duckdb/profile.h"
#include <pthread.h>

typedef struct Setup {
    Arena *arena;
    const Dict *settings;
    DuckLink *link;
    Error *err;
} Setup;

/* File locks belong to the process, so only this cache stops two outputs from opening one file twice. */
static DuckCache *cache;
static void make_cache(void) { cache = duck.create_instance_cache(); }

static List entries(const Setup *setup, const char *name) {
    const List *list = dict_get_list(setup->settings, name);
    return list ? *list : (List){0};
}

/* The error leaves out DuckDB's excerpt of the statement, which may show part of a password. */
static bool run(const Setup *setup, const char *setting, Str sql) {
    DuckResult result;
    if (duck_query(setup->link, sql.ptr, &result, setup->err)) {
        duck.destroy_result(&result);
        return true;
    }
    Str reason, excerpt;
    str_cut(str_of(setup->err->message), S("\nLINE "), &reason, &excerpt);
    return fail_as(setup->err, ERROR_DATABASE, "the profile's `%s` failed: %.*s", setting, STR_ARG(str_trim(reason)));
}

static bool load_extension(const Setup *setup, Value extension, LogLevel level) {
    Str load = duck_load_sql(setup->arena, extension);
    bool present = run(setup, "extensions", load);
    if (!present)
        TRY(run(setup, "extensions", duck_install_sql(setup->arena, extension)) && run(setup, "extensions", load));
    log_say(level, "Note", "%s DuckDB extension %.*s", present ? "Found" : "Installed",
            STR_ARG(duck_extension_name(setup->arena, extension)));
    return true;
}

/* Made before any model starts, since two transactions that both create it would conflict. A share that turns out to be
 * read-only needs none. */
static void make_staging_schemas(const Setup *setup) {
    List databases = entries(setup, DUCKDB_STAGING_DATABASES);
    EACH (database, databases) {
        Buf sql = {setup->arena};
        buf_cstr(&sql, "create schema if not exists ");
        buf_quoted(&sql, database->str, '"');
        buf_cstr(&sql, ".dbt_temp");
        if (!run(setup, "path", buf_str(&sql)))
            log_say(LOG_DEBUG, "Note", "%s", setup->err->message);
    }
}

static bool attach(const Setup *setup, const Dict *attachment) {
    Str sql = duck_attach_sql(setup->arena, attachment);
    for (LockWait wait = {setup->settings}; !run(setup, "attach", sql);)
        TRY(lock_wait(&wait, setup->err));
    return true;
}

static bool furnish(const Setup *setup) {
    List extensions = entries(setup, "extensions"), secrets = entries(setup, "secrets"),
         others = entries(setup, "attach");
    EACH (extension, extensions) {
        TRY(load_extension(setup, *extension, LOG_DEBUG));
    }
    for (size_t i = 0; i < secrets.len; i++)
        TRY(run(setup, "secrets", duck_secret_sql(setup->arena, secrets.items[i].dict, i)));
    EACH (attachment, others) {
        TRY(attach(setup, attachment->dict));
    }
    make_staging_schemas(setup);
    return true;
}

/* Before 1.5.5, DuckLake skips every file for a filter on a boolean's value, and a join makes such filters by itself.
 */
static bool joins_miss_rows(const Setup *setup) {
    const List *extensions = duck_needed_extensions(setup->arena, setup->settings);
    EACH (extension, *extensions)
        if (str_is(duck_extension_name(setup->arena, *extension), "ducklake"))
            return strverscmp(duck.library_version(), "v1.5.5") < 0;
    return false;
}

static bool fill_config(const Setup *setup, Str path, DuckConfig *config) {
    /* DuckDB's own builds, and so dbt's, install and load an extension when a query needs it. conda-forge's does not.
     */
    duck.set_config(config, "autoinstall_known_extensions", "true");
    duck.set_config(config, "autoload_known_extensions", "true");
    if (duckdb_is_ducklake(path) && strverscmp(duck.library_version(), "v1.5") >= 0)
        duck.set_config(config, "ducklake_default_" DUCK_INLINING, "0");
    if (joins_miss_rows(setup))
        duck.set_config(config, "disabled_optimizers", "join_filter_pushdown");
    const Dict *options = dict_get_dict(setup->settings, "config_options");
    for (size_t i = 0; options && i < options->len; i++) {
        const char *name = str_cstr(setup->arena, value_text(setup->arena, options->items[i].key));
        const char *value = str_cstr(setup->arena, value_text(setup->arena, options->items[i].value));
        if (duck.set_config(config, name, value) != DUCK_SUCCESS)
            return fail(setup->err, "DuckDB refused the value of '%s' in the profile's `config_options`", name);
    }
    return true;
}

static bool try_open(const Setup *setup, Str path, DuckConfig *config, DuckInstance **out) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_cache);
    char *reason = NULL;
    DuckState state = str_is(path, DUCKDB_IN_MEMORY)
                          ? duck.open_ext(path.ptr, out, config, &reason)
                          : duck.get_or_create_from_cache(cache, path.ptr, out, config, &reason);
    Str message = duck_take(setup->arena, reason);
    return state == DUCK_SUCCESS || fail_as(setup->err, ERROR_DATABASE, "%.*s", STR_ARG(message));
}

static bool open_file(const Setup *setup, Str path, DuckInstance **out) {
    LockWait wait = {setup->settings};
    bool opened;
    do {
        DuckConfig *config;
        if (duck.create_config(&config) != DUCK_SUCCESS)
            return fail(setup->err, "DuckDB could not start");
        opened = fill_config(setup, path, config) && try_open(setup, path, config, out);
        duck.destroy_config(&config);
    } while (!opened && lock_wait(&wait, setup->err));
    return opened;
}

static bool link_to(DuckInstance *instance, Setup *setup) {
    return duck.connect(instance, &setup->link) == DUCK_SUCCESS ||
           fail_as(setup->err, ERROR_DATABASE, "DuckDB refused a new connection");
}

static bool open_for(const Dict *settings, Str path, bool (*prepare)(const Setup *), DuckInstance **out, Error *err) {
    TRY(library_load(&duckdb_library, err));
    Setup setup = {arena_new(), settings, NULL, err};
    *out = NULL;
    bool ok = open_file(&setup, duck_path(setup.arena, path), out) && link_to(*out, &setup) && prepare(&setup);
    duck.disconnect(&setup.link);
    if (!ok)
        duck.close(out);
    arena_free(setup.arena);
    return ok;
}

bool duck_open(const Dict *settings, DuckInstance **out, Error *err) {
    return open_for(settings, dict_get_str(settings, "path"), furnish, out, err);
}

static bool install_extensions(const Setup *setup) {
    const List *extensions = duck_needed_extensions(setup->arena, setup->settings);
    EACH (extension, *extensions)
        TRY(load_extension(setup, *extension, LOG_INFO));
    return true;
}

bool duck_sync(const Dict *settings, Error *err) {
    DuckInstance *instance;
    TRY(open_for(settings, S(DUCKDB_IN_MEMORY), install_extensions, &instance, err));
    duck.close(&instance);
    return true;
}

bool duck_connect(DuckInstance *instance, const Dict *settings, DuckLink **out, Error *err) {
    Setup setup = {arena_new(), settings, NULL, err};
    const Dict *options = dict_get_dict(settings, "settings");
    bool ok = link_to(instance, &setup);
    for (size_t i = 0; ok && options && i < options->len; i++)
        ok = run(&setup, "settings", duck_setting_sql(setup.arena, &options->items[i]));
    if (!ok)
        duck.disconnect(&setup.link);
    *out = setup.link;
    arena_free(setup.arena);
    return ok;
}
