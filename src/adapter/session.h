/* One node's conversation with one output. It borrows a connection on first use, logs each statement, and gives up the
 * turn (base/parallel.h) while the engine works. */
#pragma once
#include "adapter/output.h"

typedef struct Session {
    Output *output;
    Str label;           /* names the node in the log */
    Str comment;         /* the query-comment, with its delimiters; may be empty */
    bool append_comment; /* after the statement instead of before it */
    bool read_only;      /* a statement that writes fails, and sets `refused_write` */
    bool refused_write;
    Str watched_name; /* optional: a statement that reads this rendered relation sets `saw_watched_name` */
    bool saw_watched_name;
    bool header_sent; /* the node's sql_header has run on this connection */
    bool in_transaction;
    bool failed;                                    /* a statement has, since the last BEGIN */
    bool left_settings;                             /* in the connection, which the next node must not inherit */
    int64_t bytes_processed, bytes_billed, slot_ms; /* summed over every statement */
    /* Optional: sees each statement before it is sent, and may use the session itself. */
    bool (*before_statement)(void *owner, Str sql);
    void *owner;
    /* Optional: gives the script to run in the place of each one, which may be blank. */
    Str (*edit_script)(void *editor, Str sql);
    void *editor;
    Connection *connection;
    struct Session *holder; /* see session_hold */
    Arena *arena;
} Session;

/* When `arena` is freed, or at session_release, an open transaction rolls back and the connection is given back. */
Session *session_new(Arena *arena, Output *output, Str label);
void session_release(Session *session);

/* Borrows the connection now, so that a failure to connect is not blamed on the first statement. */
MUST_USE bool session_connect(Session *session, Error *err);

/* The reply lives as long as the session's arena. */
MUST_USE bool session_execute(Session *session, Request request, Reply *out, Error *err);
MUST_USE bool session_load(Session *session, const Load *load, int64_t *row_count, Error *err);
MUST_USE bool session_unload(Session *session, Str sql, Str path, Error *err);

/* Each does nothing when there is nothing to do, or the engine has no transactions. A script's own BEGIN, COMMIT
 * and ROLLBACK are followed too. */
MUST_USE bool session_begin(Session *session, Error *err);
MUST_USE bool session_commit(Session *session, Error *err);
void session_rollback(Session *session);

/* Runs `sql` in a transaction on a second connection, so that its locks outlast this one's commits. They end when the
 * session is released. */
MUST_USE bool session_hold(Session *session, Str sql, Error *err);

/* Asks the live connection whether its version is at least `version`, such as "1.4". */
MUST_USE bool session_version_at_least(Session *session, const char *version, bool *out, Error *err);
