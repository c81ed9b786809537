#include "base/fs.h"
#include "engine/insert_rows.h"
#include "engine/plain_csv.h"
#include "testing.h"

static Str file_of(Arena *arena, Str content) {
    Error err;
    Str path = path_join(arena, scratch_folder(arena), S("rows.csv"));
    assert_true(fs_write(path, content, &err));
    return path;
}

static void written_cells_read_back_the_same(void **state) {
    const Str cells[] = {NO_STR, S(""), S("\""), S("\"\"a\""), S("a,b\n\r"), S(" \\N "), NO_STR};
    Error err;
    FILE *file;
    CsvReader reader;
    Str path = file_of(*state, S(""));
    assert_true(csv_create(path, &file, &err));
    csv_write_row(file, cells, COUNT_OF(cells));
    assert_true(csv_finish(file, path, true, &err));
    assert_true(csv_open(*state, path, &reader, &err) && csv_next(&reader, COUNT_OF(cells), &err));
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_true(str_eq(reader.cells.items[i], cells[i]) && !reader.cells.items[i].ptr == !cells[i].ptr);
    assert_true(csv_next(&reader, COUNT_OF(cells), &err));
    assert_int_equal(reader.cells.len, 0);
}

static void a_ragged_row_is_named(void **state) {
    Error err;
    CsvReader reader;
    assert_true(csv_open(*state, file_of(*state, S("a,b\nc\n")), &reader, &err) && csv_next(&reader, 2, &err));
    assert_false(csv_next(&reader, 2, &err));
    assert_contains(err.message, "row 2");
}

typedef struct Recorder {
    Connection connection;
    Arena *arena;
    Strs statements;
} Recorder;

static bool record(Connection *connection, Request request, Arena *arena, Reply *out, Error *err) {
    (void)arena, (void)out, (void)err;
    Recorder *recorder = (Recorder *)connection;
    VEC_PUSH(recorder->arena, &recorder->statements, str_copy(recorder->arena, request.sql));
    return true;
}

static Strs inserts(Arena *arena, Str content, InsertStyle style, int64_t expected_rows) {
    Driver driver = {.execute = record};
    Database database = {&driver};
    Recorder recorder = {{&database}, arena};
    Field fields[] = {{S("name"), S("varchar(9)")}, {S("at"), S("timestamp")}};
    Load load = {.table = S("t"), .fields = {fields, 2}, .path = file_of(arena, content)};
    Error err;
    int64_t row_count;
    assert_true(insert_rows(&recorder.connection, &load, style, &row_count, &err));
    assert_int_equal(row_count, expected_rows);
    return recorder.statements;
}

static void values_stay_text_in_an_insert(void **state) {
    Str rows = S("it's \\ ${x},2026-01-02T03:04:05\n\"\",\n");
    assert_str(inserts(*state, rows, (InsertStyle){'"'}, 2).items[0],
               "insert into t (\"name\", \"at\")\nvalues\n('it''s \\ ${x}','2026-01-02 03:04:05'),\n('',null)");
    assert_str(inserts(*state, rows, (InsertStyle){'`', &spark_syntax, true}, 2).items[0],
               "insert into t (`name`, `at`)\nselect `name`, cast(`at` as timestamp)\nfrom (values\n"
               "('it\\'s \\\\ $\\{x}','2026-01-02 03:04:05'),\n('',null)\n) as loaded (`name`, `at`)");
}

static void a_large_file_takes_several_statements_and_an_empty_one_none(void **state) {
    Buf rows = {*state};
    for (int i = 0; i < 100000; i++)
        buf_cstr(&rows, "a,\n");
    assert_int_equal(inserts(*state, buf_str(&rows), (InsertStyle){'"'}, 100000).len, 3);
    assert_int_equal(inserts(*state, S(""), (InsertStyle){'"'}, 0).len, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(written_cells_read_back_the_same),
        TEST(a_ragged_row_is_named),
        TEST(values_stay_text_in_an_insert),
        TEST(a_large_file_takes_several_statements_and_an_empty_one_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
