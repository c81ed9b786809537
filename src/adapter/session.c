#include "adapter/session.h"
#include "adapter/pool.h"
#include "base/fs.h"
#include "base/log.h"
#include "base/parallel.h"
#include "engine/sql_scan.h"
#include <stdlib.h>

/* What a statement does to the connection itself. */
typedef enum Effect { EFFECT_NONE = 0, EFFECT_BEGINS = 1, EFFECT_ENDS = 2, EFFECT_SETS = 4 } Effect;

static const Driver *driver_of(const Session *session) { return session->output->dialect->driver; }

static void release(void *session) { session_release(session); }

Session *session_new(Arena *arena, Output *output, Str label) {
    Session *session = NEW(arena, Session);
    *session = (Session){.output = output, .label = label, .arena = arena};
    arena_defer(arena, release, session);
    return session;
}

static void give_back_connection(Session *session) {
    session_rollback(session);
    bool held = turn_pause();
    bool pristine = !session->failed && !session->left_settings && !session->output->dialect->connections_go_stale;
    pool_return(session->output->pool, session->connection, pristine);
    turn_resume(held);
    session->connection = NULL;
    session->failed = session->left_settings = session->header_sent = false;
}

void session_release(Session *session) {
    if (session->connection)
        give_back_connection(session);
    if (session->holder)
        session_release(session->holder);
}

bool session_connect(Session *session, Error *err) {
    if (session->connection)
        return true;
    bool held = turn_pause();
    bool ok = pool_borrow(session->output->pool, &session->connection, err);
    turn_resume(held);
    return ok;
}

static void log_statement(const Session *session, Str sql) {
    Arena *arena = arena_new();
    log_emit((LogEvent){LOG_DEBUG, "SQLQuery",
                        str_format(arena, "On %.*s: %.*s", STR_ARG(session->label), STR_ARG(sql)),
                        .fields = {{"conn_name", session->label}, {"sql", sql}}});
    arena_free(arena);
}

static void log_outcome(const Reply *reply, const Error *failure) {
    if (!failure) {
        log_emit((LogEvent){LOG_DEBUG, "SQLQueryStatus", reply->status, .fields = {{"status", reply->status}}});
        return;
    }
    Str cause = str_of(failure->message);
    log_emit((LogEvent){LOG_DEBUG, "CatchableExceptionOnRun", cause, .fields = {{"exc", cause}, {"exc_info", S("")}}});
}

/* What a session holds, or has given up, while the engine works. */
typedef struct Errand {
    bool had_turn, commits_alone;
} Errand;

static Errand set_out(Session *session, bool commits_alone) {
    Errand errand = {turn_pause(), commits_alone};
    if (errand.commits_alone)
        pthread_mutex_lock(&session->output->committing);
    return errand;
}

static bool come_back(Session *session, Errand errand, bool ok) {
    if (errand.commits_alone)
        pthread_mutex_unlock(&session->output->committing);
    turn_resume(errand.had_turn);
    session->failed |= !ok;
    return ok;
}

/* Outside a transaction, every write commits; so does COMMIT, which is sent once `in_transaction` is cleared. */
static bool would_commit_alone(const Session *session) {
    return session->output->commits_take_turns && !session->in_transaction;
}

static bool send(Session *session, Request request, Reply *out, Error *err) {
    log_statement(session, request.sql);
    *out = (Reply){.rows_affected = -1, .status = S("OK")};
    TRY(session_connect(session, err));
    Errand errand = set_out(session, would_commit_alone(session) && !sql_only_reads(request.sql, NULL));
    bool ok =
        come_back(session, errand, driver_of(session)->execute(session->connection, request, session->arena, out, err));
    log_outcome(out, ok ? NULL : err);
    session->bytes_processed += out->bytes_processed;
    session->bytes_billed += out->bytes_billed;
    session->slot_ms += out->slot_ms;
    return ok;
}

static bool send_plain(Session *session, Str sql, Error *err) {
    Reply reply;
    return send(session, (Request){sql}, &reply, err);
}

static Str commented(const Session *session, Str sql) {
    if (!session->comment.len)
        return sql;
    if (!session->append_comment)
        return str_format(session->arena, "%.*s\n%.*s", STR_ARG(session->comment), STR_ARG(sql));
    sql = str_trim(sql);
    bool closed = str_ends_with(sql, S(";"));
    return str_format(session->arena, "%.*s\n%.*s%s", STR_ARG(str_take(sql, sql.len - closed)),
                      STR_ARG(session->comment), closed ? ";" : "");
}

static Effect statement_effect(const Dialect *dialect, Str statement) {
    static const char *const modes[] = {"transaction", "work", "isolation", "read", "name", NULL};
    static const char *const enders[] = {"commit", "rollback", "abort", NULL};
    static const char *const setters[] = {"set", "use", "reset", "unset", "prepare", NULL};
    SqlScanner scanner = {statement, dialect->syntax};
    SqlToken first = sql_next(&scanner), second = sql_next(&scanner);
    if (sql_is_one_of(first, setters) || (sql_is_word(first, "alter") && sql_is_word(second, "session")))
        return EFFECT_SETS;
    if (!dialect->transactions || !(second.kind == SQL_END || sql_is_one_of(second, modes)))
        return EFFECT_NONE;
    if (sql_is_word(first, "begin") || sql_is_word(first, "start"))
        return EFFECT_BEGINS;
    bool ends = sql_is_one_of(first, enders) || (dialect->transactional_ddl && sql_is_word(first, "end"));
    return ends && !sql_is_word(sql_next(&scanner), "to") ? EFFECT_ENDS : EFFECT_NONE;
}

/* The effects of all its statements together. `*last` is the last BEGIN or COMMIT among them. */
static unsigned script_effects(const Dialect *dialect, Str script, Effect *last) {
    unsigned effects = EFFECT_NONE;
    SqlScanner scanner = {script, dialect->syntax};
    for (Str statement; sql_next_statement(&scanner, &statement);) {
        Effect effect = statement_effect(dialect, statement);
        effects |= effect;
        if (effect & (EFFECT_BEGINS | EFFECT_ENDS))
            *last = effect;
    }
    /* This END closes a function's BEGIN ATOMIC body. */
    if ((effects & EFFECT_ENDS) && str_find_nocase(script, S("begin atomic")) != NOT_FOUND)
        return effects & EFFECT_SETS;
    return effects;
}

static bool open_transaction(Session *session, Str statement, Error *err) {
    if (session->in_transaction)
        return true;
    TRY(send_plain(session, statement, err));
    session->in_transaction = true;
    session->failed = false;
    return true;
}

static bool close_transaction(Session *session, Str statement, Error *err) {
    if (!session->in_transaction)
        return true;
    session->in_transaction = false;
    return send_plain(session, statement, err);
}

/* Hooks say BEGIN and COMMIT without knowing whether a transaction is open, so those that would be errors are dropped.
 */
static bool send_each(Session *session, Request request, Reply *out, Error *err) {
    const Dialect *dialect = session->output->dialect;
    SqlScanner scanner = {request.sql, dialect->syntax};
    for (Str statement; sql_next_statement(&scanner, &statement);) {
        Effect effect = statement_effect(dialect, statement);
        request.sql = commented(session, statement);
        if (effect == EFFECT_BEGINS)
            TRY(open_transaction(session, statement, err));
        else if (effect == EFFECT_ENDS)
            TRY(close_transaction(session, statement, err));
        else
            TRY(send(session, request, out, err));
    }
    return true;
}

static bool refuse_write(Session *session, Error *err) {
    session->refused_write = true;
    return fail(err, "%.*s tried to change the database while it was only being read", STR_ARG(session->label));
}

static void watch(Session *session, Str sql) {
    const SqlSyntax *syntax = session->output->dialect->syntax;
    if (session->watched_name.len && sql_mentions(sql, session->watched_name, syntax) &&
        !sql_mentions(sql, S("describe"), syntax))
        session->saw_watched_name = true;
}

bool session_execute(Session *session, Request request, Reply *out, Error *err) {
    const Dialect *dialect = session->output->dialect;
    *out = (Reply){.rows_affected = -1, .status = S("OK")};
    if (session->edit_script)
        request.sql = session->edit_script(session->editor, request.sql);
    if (sql_is_blank(request.sql))
        return true;
    if (session->read_only && !sql_only_reads(request.sql, dialect->syntax))
        return refuse_write(session, err);
    if (memchr(request.sql.ptr, 0, request.sql.len))
        return fail(err, "the SQL holds a NUL character, where an engine would cut it short; remove it");
    if (utf8_first_invalid(request.sql) != NOT_FOUND)
        return fail(err, "the SQL holds bytes that are not UTF-8; look in file names and environment variables");
    watch(session, request.sql);
    if (session->before_statement)
        TRY(session->before_statement(session->owner, request.sql));

    Effect last = EFFECT_NONE;
    unsigned effects = script_effects(dialect, request.sql, &last);
    session->left_settings |= (effects & EFFECT_SETS) != 0;
    bool controls = effects & (EFFECT_BEGINS | EFFECT_ENDS);
    if (controls && dialect->transactional_ddl)
        return send_each(session, request, out, err);
    request.sql = commented(session, request.sql);
    bool ok = send(session, request, out, err);
    if (controls)
        session->in_transaction = ok ? last == EFFECT_BEGINS : true;
    return ok;
}

bool session_load(Session *session, const Load *load, int64_t *row_count, Error *err) {
    if (session->read_only)
        return refuse_write(session, err);
    log_statement(session, str_format(session->arena, "-- bulk load into %.*s", STR_ARG(load->table)));
    TRY(session_connect(session, err));
    Errand errand = set_out(session, would_commit_alone(session));
    return come_back(session, errand, driver_of(session)->load(session->connection, load, row_count, err));
}

bool session_unload(Session *session, Str sql, Str path, Error *err) {
    log_statement(session, sql);
    TRY(session_connect(session, err));
    Errand errand = set_out(session, false);
    return come_back(session, errand, driver_of(session)->unload(session->connection, sql, path, err));
}

bool session_begin(Session *session, Error *err) {
    return !session->output->dialect->transactions || open_transaction(session, S("begin"), err);
}

bool session_commit(Session *session, Error *err) {
    /* Engines answer the COMMIT of an aborted transaction by rolling back, without an error. A query gives one. */
    if (session->in_transaction && session->failed)
        TRY(send_plain(session, S("select 1"), err));
    return close_transaction(session, S("commit"), err);
}

void session_rollback(Session *session) {
    Error err;
    if (!close_transaction(session, S("rollback"), &err))
        log_say(LOG_DEBUG, "RollbackFailed", "On %.*s: %s", STR_ARG(session->label), err.message);
}

bool session_hold(Session *session, Str sql, Error *err) {
    if (!session->holder)
        session->holder = session_new(session->arena, session->output, session->label);
    return session_begin(session->holder, err) && send_plain(session->holder, sql, err);
}

/* Reads the next run of digits; 0 at the end. */
static long next_number(const char **text) {
    *text += strcspn(*text, "0123456789");
    char *end;
    long number = strtol(*text, &end, 10);
    *text = end;
    return number;
}

bool session_version_at_least(Session *session, const char *version, bool *out, Error *err) {
    TRY(session_connect(session, err));
    const char *actual = str_cstr(session->arena, str_or(session->connection->database->version, S("0")));
    long difference = 0;
    while (*version && !difference)
        difference = next_number(&actual) - next_number(&version);
    *out = difference >= 0;
    return true;
}
