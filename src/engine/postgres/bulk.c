#include "engine/postgres/bulk.h"
#include "engine/insert_rows.h"
#include "engine/plain_csv.h"
#include "engine/sql_scan.h"
#include <errno.h>

enum { BLOCK_BYTES = 1 << 16 };

/* Clears the result. One of another kind is a failure, after which the connection is left ready. */
static bool expect(PgConnection *connection, PGresult *result, ExecStatusType wanted, Error *err) {
    bool ok = pq.resultStatus(result) == wanted || pg_fail(connection, result, err);
    pq.clear(result);
    Error later;
    if (!ok)
        TRY(pg_finish(connection, NULL, &later));
    return ok;
}

static bool start_copy(PgConnection *connection, Str sql, ExecStatusType wanted, Error *err) {
    return pg_send(connection, sql, err) && expect(connection, pq.getResult(connection->link), wanted, err);
}

static bool send_blocks(PGconn *link, CsvReader *reader, Error *err) {
    char *block = arena_alloc(reader->arena, BLOCK_BYTES);
    for (size_t size; (size = fread(block, 1, BLOCK_BYTES, reader->file));)
        if (pq.putCopyData(link, block, (int)size) != 1)
            break;
    return !ferror(reader->file) || fail(err, "cannot read %.*s: %s", STR_ARG(reader->path), strerror(errno));
}

/* A bare \. alone on a line would silently end the data, so the cells of a single column are all sent quoted. */
static bool send_quoted(PGconn *link, CsvReader *reader, Error *err) {
    for (Buf line = {reader->arena};; line.len = 0) {
        TRY(csv_next(reader, 1, err));
        if (!reader->cells.len)
            return true;
        if (reader->cells.items[0].ptr)
            buf_quoted(&line, reader->cells.items[0], '"');
        buf_char(&line, '\n');
        if (pq.putCopyData(link, line.ptr, (int)line.len) != 1)
            return true;
    }
}

static bool copy_in(PgConnection *connection, Arena *arena, const Load *load, int64_t *row_count, Error *err) {
    CsvReader reader;
    TRY(csv_open(arena, load->path, &reader, err));
    Buf sql = {arena};
    buf_format(&sql, "copy %.*s", STR_ARG(load->table));
    EACH (field, load->fields) {
        buf_cstr(&sql, field == load->fields.items ? " (" : ", ");
        buf_quoted(&sql, field->name, '"');
    }
    buf_cstr(&sql, ") from stdin (format csv)");
    TRY(start_copy(connection, buf_str(&sql), PGRES_COPY_IN, err));

    bool read = (load->fields.len == 1 ? send_quoted : send_blocks)(connection->link, &reader, err);
    pq.putCopyEnd(connection->link, read ? NULL : "the file could not be read");
    PGresult *result;
    Error later;
    TRY(pg_finish(connection, &result, read ? err : &later));
    if (!str_to_int(str_of(pq.cmdTuples(result)), row_count))
        *row_count = -1;
    pq.clear(result);
    return true;
}

bool pg_copy_in(Connection *base, const Load *load, int64_t *row_count, Error *err) {
    Arena *arena = arena_new();
    bool ok = copy_in((PgConnection *)base, arena, load, row_count, err);
    arena_free(arena);
    return ok;
}

static bool copy_out(PgConnection *connection, Str sql, FILE *file, Error *err) {
    sql_next_statement(&(SqlScanner){sql}, &sql);
    Str copy = str_format(connection->arena, "copy (\n%.*s\n) to stdout (format csv)", STR_ARG(sql));
    TRY(start_copy(connection, copy, PGRES_COPY_OUT, err));
    char *row;
    for (int size; (size = pq.getCopyData(connection->link, &row, false)) > 0; pq.freemem(row))
        fwrite_unlocked(row, 1, (size_t)size, file);
    return pg_finish(connection, NULL, err);
}

static bool run(PgConnection *connection, Str sql, Error *err) {
    return pg_send(connection, sql, err) && pg_finish(connection, NULL, err);
}

/* By default Redshift, and Postgres before 12, round the floats that they write. */
static bool unload_by(bool (*write)(PgConnection *, Str, FILE *, Error *), PgConnection *connection, Str sql, Str path,
                      Error *err) {
    FILE *file;
    TRY(csv_create(path, &file, err));
    bool ok = run(connection, S("set extra_float_digits = 2"), err) && write(connection, sql, file, err) &&
              run(connection, S("reset extra_float_digits"), err);
    return csv_finish(file, path, ok, err);
}

bool pg_copy_out(Connection *base, Str sql, Str path, Error *err) {
    return unload_by(copy_out, (PgConnection *)base, sql, path, err);
}

bool pg_insert_in(Connection *base, const Load *load, int64_t *row_count, Error *err) {
    return insert_rows(base, load, (InsertStyle){.quote = '"', .syntax = &redshift_syntax}, row_count, err);
}

static void write_row(PgConnection *connection, const PGresult *row, Strs *cells, FILE *file) {
    cells->len = 0;
    for (int i = 0; i < pq.nfields(row); i++) {
        Str cell = {pq.getvalue(row, 0, i), (size_t)pq.getlength(row, 0, i)};
        VEC_PUSH(connection->arena, cells, pq.getisnull(row, 0, i) ? NO_STR : cell);
    }
    csv_write_row(file, cells->items, cells->len);
}

static bool select_out(PgConnection *connection, Str sql, FILE *file, Error *err) {
    TRY(pg_send(connection, sql, err));
    pq.setSingleRowMode(connection->link);
    Strs cells = {0};
    PGresult *result;
    for (; pq.resultStatus(result = pq.getResult(connection->link)) == PGRES_SINGLE_TUPLE; pq.clear(result))
        write_row(connection, result, &cells, file);
    return expect(connection, result, PGRES_TUPLES_OK, err) && pg_finish(connection, NULL, err);
}

bool pg_select_out(Connection *base, Str sql, Str path, Error *err) {
    return unload_by(select_out, (PgConnection *)base, sql, path, err);
}
