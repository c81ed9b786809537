#include "engine/snowflake/snowflake.h"
#include "engine/insert_rows.h"
#include "engine/script.h"
#include "engine/snowflake/arrow_rows.h"
#include "engine/snowflake/options.h"
#include "engine/sql_scan.h"
#include <pthread.h>

typedef struct Account {
    Database base;
    Arena *arena;
    const Dict *settings;
} Account;

/* Each has a database handle of its own, so that it signs in with a token that is fresh. */
typedef struct Login {
    Connection base;
    Arena *arena;
    AdbcHandle database, connection;
    pthread_mutex_t lock; /* over `running` and `is_cancelled` */
    AdbcHandle *running;
    bool is_cancelled;
    bool in_transaction;
    bool is_unsafe; /* a failed transaction is still open, and any DDL would commit it */
} Login;

/* For cancelling and releasing, whose failure leaves nothing to do. */
static void call_quietly(AdbcStatus (*function)(AdbcHandle *, AdbcError *), AdbcHandle *handle) {
    AdbcError fault = {0};
    if (handle && handle->private_data && function(handle, &fault) && fault.release)
        fault.release(&fault);
}

/* False when the login has been cancelled. */
static bool set_running(Login *login, AdbcHandle *statement) {
    pthread_mutex_lock(&login->lock);
    login->running = statement;
    bool may_run = !login->is_cancelled;
    pthread_mutex_unlock(&login->lock);
    return may_run;
}

static void resume(Login *login) {
    pthread_mutex_lock(&login->lock);
    login->is_cancelled = false;
    pthread_mutex_unlock(&login->lock);
}

static void cancel(Connection *connection) {
    Login *login = (Login *)connection;
    pthread_mutex_lock(&login->lock);
    login->is_cancelled = true;
    call_quietly(adbc.StatementCancel, login->running);
    pthread_mutex_unlock(&login->lock);
}

static bool run_prepared(AdbcHandle *statement, RowSink *sink, Error *err) {
    AdbcError fault = {0};
    if (!sink->wanted)
        return adbc_check(adbc.StatementExecuteQuery(statement, NULL, &sink->reply->rows_affected, &fault), &fault,
                          err);
    ArrowStream rows = {0};
    TRY(adbc_check(adbc.StatementExecuteQuery(statement, &rows, NULL, &fault), &fault, err));
    bool ok = arrow_read_rows(&rows, sink, err);
    rows.release(&rows);
    return ok;
}

static bool run_statement(Login *login, Str sql, RowSink sink, Error *err) {
    AdbcHandle statement = {0};
    AdbcError fault = {0};
    *sink.reply = (Reply){.rows_affected = -1, .status = S("SUCCESS")};
    bool ok = adbc_check(adbc.StatementNew(&login->connection, &statement, &fault), &fault, err) &&
              adbc_check(adbc.StatementSetSqlQuery(&statement, str_cstr(sink.arena, sql), &fault), &fault, err) &&
              (set_running(login, &statement) || fail(err, "the statement was cancelled")) &&
              run_prepared(&statement, &sink, err);
    set_running(login, NULL);
    call_quietly(adbc.StatementRelease, &statement);
    return ok;
}

static bool run_plain(Login *login, Arena *arena, Str sql) {
    Reply reply;
    Error ignored;
    return run_statement(login, sql, (RowSink){arena, &reply}, &ignored);
}

/* Tells whether the statement begins or ends a transaction. */
static bool follow_transaction(Login *login, Str statement) {
    static const char *const openers[] = {"begin", "start", NULL};
    static const char *const closers[] = {"commit", "rollback", NULL};
    SqlToken first = sql_next(&(SqlScanner){statement, &snowflake_syntax});
    bool opens = sql_is_one_of(first, openers), closes = sql_is_one_of(first, closers);
    login->in_transaction = (login->in_transaction || opens) && !closes;
    return opens || closes;
}

/* A failed statement leaves its transaction open, and the next DDL would commit the half that was done. */
static bool give_up(Login *login, Arena *arena, Error *err) {
    resume(login);
    login->is_unsafe = login->in_transaction && !run_plain(login, arena, S("rollback"));
    login->in_transaction = false;
    err->kind = ERROR_DATABASE;
    return false;
}

/* The reply is that of the last statement, BEGIN and COMMIT aside. */
static bool run_script(Connection *connection, Str script, RowSink sink, Error *err) {
    Login *login = (Login *)connection;
    if (login->is_unsafe)
        return fail_as(err, ERROR_DATABASE, "the connection to Snowflake failed in the middle of a transaction");
    resume(login);
    *sink.reply = (Reply){.rows_affected = -1, .status = S("SUCCESS")};
    Strs statements = sql_split(sink.arena, script, &snowflake_syntax);
    for (size_t i = 0; i < statements.len; i++) {
        Reply unwanted;
        bool was_open = login->in_transaction, controls = follow_transaction(login, statements.items[i]);
        RowSink own = {sink.arena, controls ? &unwanted : sink.reply};
        if (!run_statement(login, statements.items[i], !controls && i + 1 == statements.len ? sink : own, err)) {
            login->in_transaction |= was_open;
            return give_up(login, sink.arena, err);
        }
    }
    return true;
}

static bool execute(Connection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    return script_execute(run_script, connection, request, arena, out, err);
}

static bool unload(Connection *connection, Str sql, Str path, Error *err) {
    return script_unload(run_script, connection, sql, path, err);
}

static bool load_file(Connection *connection, const Load *load, int64_t *row_count, Error *err) {
    return insert_rows(connection, load, (InsertStyle){.quote = '"', .syntax = &snowflake_syntax}, row_count, err);
}

static bool sign_in(Login *login, const Dict *settings, Error *err) {
    Arena *arena = login->arena;
    AdbcError fault = {0};
    Dict *options;
    TRY(snowflake_options(arena, settings, &options, err));
    TRY(adbc_check(adbc.DatabaseNew(&login->database, &fault), &fault, err));
    EACH (option, *options) {
        const char *name = str_cstr(arena, option->key.str), *value = str_cstr(arena, option->value.str);
        TRY(adbc_check(adbc.DatabaseSetOption(&login->database, name, value, &fault), &fault, err));
    }
    TRY(adbc_check(adbc.DatabaseInit(&login->database, &fault), &fault, err));
    TRY(adbc_check(adbc.ConnectionNew(&login->connection, &fault), &fault, err));
    TRY(adbc_check(adbc.ConnectionInit(&login->connection, &login->database, &fault), &fault, err));
    /* This fails until the schema has been made, and only names without a schema need it. */
    run_plain(login, arena, str_concat(arena, S("use schema "), dict_get_str(settings, "schema")));
    return true;
}

static void disconnect(Connection *connection) {
    Login *login = (Login *)connection;
    call_quietly(adbc.ConnectionRelease, &login->connection);
    call_quietly(adbc.DatabaseRelease, &login->database);
    pthread_mutex_destroy(&login->lock);
    arena_free(login->arena);
}

static bool connect_login(Database *database, Connection **out, Error *err) {
    Arena *arena = arena_new();
    Login *login = NEW(arena, Login);
    *login = (Login){{database}, arena};
    pthread_mutex_init(&login->lock, NULL);
    if (!sign_in(login, ((Account *)database)->settings, err)) {
        disconnect(&login->base);
        err->kind = ERROR_DATABASE;
        return false;
    }
    *out = &login->base;
    return true;
}

static bool open_account(const Dict *settings, Database **out, Error *err) {
    TRY(library_load(&adbc_library, err));
    Arena *arena = arena_new();
    Account *account = NEW(arena, Account);
    *account = (Account){{&snowflake_driver}, arena, settings};
    *out = &account->base;
    return true;
}

static void close_account(Database *database) { arena_free(((Account *)database)->arena); }

const Driver snowflake_driver = {
    .open = open_account,
    .connect = connect_login,
    .execute = execute,
    .load = load_file,
    .unload = unload,
    .cancel = cancel,
    .disconnect = disconnect,
    .close = close_account,
    .library = &adbc_library,
};
