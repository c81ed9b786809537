#include "engine/insert_rows.h"
#include "base/interrupt.h"
#include "engine/cell.h"
#include "engine/plain_csv.h"

/* Trino's default limit on a statement is 1,000,000 characters, the lowest of any engine. */
enum { STATEMENT_BYTES = 500 * 1000 };

typedef struct Inserter {
    Arena *arena;
    const Load *load;
    InsertStyle style;
    CellKind *kinds;
    Buf sql;
} Inserter;

/* A cast to a bounded text type would cut a long value short, where the insert refuses it. */
static bool is_text_type(Str type) {
    return str_starts_with_nocase(type, S("varchar")) || str_starts_with_nocase(type, S("char")) ||
           str_eq_nocase(type, S("string"));
}

static void add_names(Inserter *inserter, bool as_casts) {
    Buf *sql = &inserter->sql;
    EACH (field, inserter->load->fields) {
        bool cast = as_casts && !is_text_type(field->type);
        buf_cstr(sql, field == inserter->load->fields.items ? "" : ", ");
        buf_cstr(sql, cast ? "cast(" : "");
        buf_quoted(sql, field->name, inserter->style.quote);
        if (cast)
            buf_format(sql, " as %.*s)", STR_ARG(field->type));
    }
}

static void begin_statement(Inserter *inserter) {
    Buf *sql = &inserter->sql;
    buf_format(sql, "insert into %.*s (", STR_ARG(inserter->load->table));
    add_names(inserter, false);
    buf_cstr(sql, ")\n");
    if (inserter->style.casts) {
        buf_cstr(sql, "select ");
        add_names(inserter, true);
        buf_cstr(sql, "\nfrom (");
    }
    buf_cstr(sql, "values\n");
}

/* Not every engine reads the "T" between an ISO date and time. */
static void add_literal(Inserter *inserter, Str cell, CellKind kind) {
    Buf *sql = &inserter->sql;
    size_t after_date = sql->len + strlen("'2000-01-01");
    buf_sql_quoted(sql, inserter->style.syntax, cell, '\'');
    if (kind == CELL_TIMESTAMP && after_date < sql->len && sql->ptr[after_date] == 'T')
        sql->ptr[after_date] = ' ';
}

static void add_row(Inserter *inserter, Strs cells) {
    if (inserter->sql.len)
        buf_cstr(&inserter->sql, ",\n");
    else
        begin_statement(inserter);
    for (size_t column = 0; column < cells.len; column++) {
        buf_char(&inserter->sql, column ? ',' : '(');
        if (cells.items[column].ptr)
            add_literal(inserter, cells.items[column], inserter->kinds[column]);
        else
            buf_cstr(&inserter->sql, "null");
    }
    buf_char(&inserter->sql, ')');
}

static bool send_statement(Inserter *inserter, Connection *connection, Error *err) {
    if (interrupt_requested())
        return fail(err, "the load was cancelled");
    if (inserter->style.casts) {
        buf_cstr(&inserter->sql, "\n) as loaded (");
        add_names(inserter, false);
        buf_char(&inserter->sql, ')');
    }
    Arena *scratch = arena_new();
    Reply reply;
    bool ok =
        connection->database->driver->execute(connection, (Request){buf_str(&inserter->sql)}, scratch, &reply, err);
    arena_free(scratch);
    inserter->sql.len = 0;
    return ok;
}

static bool insert_file(Inserter *inserter, Connection *connection, int64_t *row_count, Error *err) {
    Fields fields = inserter->load->fields;
    inserter->kinds = NEW_ARRAY(inserter->arena, CellKind, fields.len);
    for (size_t column = 0; column < fields.len; column++)
        inserter->kinds[column] = cell_kind(fields.items[column].type);
    CsvReader reader;
    TRY(csv_open(inserter->arena, inserter->load->path, &reader, err));
    for (*row_count = 0;; ++*row_count) {
        TRY(csv_next(&reader, fields.len, err));
        if (!reader.cells.len)
            return !inserter->sql.len || send_statement(inserter, connection, err);
        add_row(inserter, reader.cells);
        if (inserter->sql.len >= STATEMENT_BYTES)
            TRY(send_statement(inserter, connection, err));
    }
}

bool insert_rows(Connection *connection, const Load *load, InsertStyle style, int64_t *row_count, Error *err) {
    Arena *scratch = arena_new();
    Inserter inserter = {.arena = scratch, .load = load, .style = style, .sql = {scratch}};
    bool ok = insert_file(&inserter, connection, row_count, err);
    arena_free(scratch);
    return ok;
}
