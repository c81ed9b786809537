#include "materialize/seed/seed.h"
#include "testing.h"

static Seed read_with(Arena *arena, const char *text, SeedOptions options) {
    Seed seed;
    Error err = {0};
    options.path = S("seeds/a.csv");
    if (!seed_read(arena, str_of(text), options, &seed, &err))
        fail_msg("%s", err.message);
    return seed;
}

static Str heading(Arena *arena, const Seed *seed) {
    Strs parts = {0};
    EACH (column, seed->columns)
        VEC_PUSH(arena, &parts, str_format(arena, "%.*s %s", STR_ARG(column->name), seed_kind_name(column->kind)));
    return strs_join(arena, parts, S(", "));
}

static void expect_file(Arena *arena, const char *text, const char *columns, const char *rows) {
    Seed seed = read_with(arena, text, (SeedOptions){0});
    assert_str(heading(arena, &seed), columns);
    assert_str(strs_join(arena, seed_plain_csv(arena, &seed), S("")), rows);
}

/* `cells` and `loaded` hold one column, with " | " between rows. `notice` is NULL when there must be none. */
static void expect_declared(Arena *arena, const char *declared, const char *cells, const char *kind, const char *loaded,
                            const char *notice) {
    Dict *types = dict_new(arena);
    if (declared)
        dict_set(types, "x", value_cstr(declared));
    Str text = str_concat(arena, S("x\n"), str_replace(arena, str_of(cells), S(" | "), S("\n")));
    Seed seed = read_with(arena, text.ptr, (SeedOptions){.delimiter = S("\t"), .column_types = types});
    assert_string_equal(seed_kind_name(seed.columns.items->kind), kind);
    assert_str(str_replace(arena, str_trim(strs_join(arena, seed_plain_csv(arena, &seed), S(""))), S("\n"), S(" | ")),
               loaded);
    assert_int_equal(seed.notices.len, notice ? 1 : 0);
    if (notice)
        assert_contains(seed.notices.items->ptr, notice);
}

static void expect_column(Arena *arena, const char *cells, const char *kind, const char *loaded, const char *notice) {
    expect_declared(arena, NULL, cells, kind, loaded, notice);
}

static void expect_refusal(Arena *arena, const char *text, const char *cause) {
    Seed seed;
    Error err = {0};
    assert_false(seed_read(arena, str_of(text), (SeedOptions){S("seeds/a.csv")}, &seed, &err));
    assert_contains(err.message, cause);
    assert_contains(err.place, "seeds/a.csv");
}

static void whole_numbers_take_the_smallest_type_that_holds_them(void **state) {
    expect_column(*state, "2147483647 | -2147483648 | 10.00 | 1e3 | +5 | -0", "integer",
                  "2147483647 | -2147483648 | 10 | 1000 | 5 | 0", NULL);
    expect_column(*state, "2147483648", "bigint", "2147483648", NULL);
    expect_column(*state, "-9223372036854775808", "bigint", "-9223372036854775808", NULL);
    expect_column(*state, "9223372036854775808", "decimal", "9223372036854775808", NULL);
    expect_column(*state, "123456789012345678901234567890123456789", "text",
                  "\"123456789012345678901234567890123456789\"", "more digits");
}

static void fractions_are_doubles_unless_that_would_round_them(void **state) {
    expect_column(*state, "0.30000000000000004 | .5 | 5. | 1.5e-3", "float", "0.30000000000000004 | 0.5 | 5 | 0.0015",
                  NULL);
    expect_column(*state, "\u22121.5 | nan | -inf | 1e300", "float", "-1.5 | NaN | -Infinity | 1e300", NULL);
    expect_column(*state, "1234567890123456.78 | 0.001", "decimal", "1234567890123456.78 | 0.001", "{x: float8}");
    expect_column(*state, "Nan", "text", "\"Nan\"", NULL);
}

static void codes_stay_text(void **state) {
    expect_column(*state, "007 | 12", "text", "\"007\" | \"12\"", "{x: integer}");
    expect_column(*state, "+4712345678", "text", "\"+4712345678\"", "plus");
    expect_column(*state, "12% | $3", "text", "\"12%\" | \"$3\"", "percent");
    expect_column(*state, "1,2,3 | 192.168.100.200", "text", "\"1,2,3\" | \"192.168.100.200\"", NULL);
}

static void a_stray_word_among_numbers_is_named(void **state) {
    expect_column(*state, "1 | n/a | 3", "text", "\"1\" | \"n/a\" | \"3\"", "because of 'n/a'");
    expect_column(*state, "1 | a | b", "text", "\"1\" | \"a\" | \"b\"", NULL);
}

static void separators_in_numbers_are_read_and_named(void **state) {
    expect_column(*state, "1,234,567.5 | 12", "float", "1234567.5 | 12", "thousands");
    expect_column(*state, "1.234,5 | 0,125 | 1 000,25", "float", "1234.5 | 0.125 | 1000.25", "decimal comma");
    expect_column(*state, "1,234", "integer", "1234", "read as a thousands separator");
    expect_file(*state, "a;b\n1,234;2,5\n", "a float, b float", "1.234,2.5\n");
    expect_file(*state, "a;b\n1,234;2.5\n", "a integer, b float", "1234,2.5\n");
}

static void iso_times_get_the_types_that_dbt_gives(void **state) {
    expect_column(*state, "2024-02-29 | 2026-2-3", "date", "2024-02-29 | 2026-02-03", NULL);
    expect_column(*state, "2026-02-29", "text", "\"2026-02-29\"", NULL);
    expect_column(*state, "2026-01-02T03:04 | 2026-01-02T03:04:05.5Z", "timestamp",
                  "2026-01-02 03:04:00 | 2026-01-02 03:04:05.500000", NULL);
    expect_column(*state, "2026-01-02 03:04:05.5", "text", "\"2026-01-02 03:04:05.5\"", NULL);
    expect_column(*state, "2026-01-02 | 2026-01-02 03:04:05", "text", "\"2026-01-02\" | \"2026-01-02 03:04:05\"", NULL);
}

static void offsets_and_fine_fractions_are_not_lost(void **state) {
    expect_column(*state, "2026-01-02T03:00:00-0330", "timestamptz", "2026-01-02 03:00:00-03:30", "{x: timestamp}");
    expect_column(*state, "2026-01-02T03:00+02:00 | 2026-01-02T03:00", "text",
                  "\"2026-01-02T03:00+02:00\" | \"2026-01-02T03:00\"", "only some");
    expect_column(*state, "2026-01-02T03:00:00.1234567", "text", "\"2026-01-02T03:00:00.1234567\"", "microsecond");
}

static void local_dates_load_only_when_they_read_one_way(void **state) {
    expect_column(*state, "1/2/2026 12:05 AM | 1/14/2026 1:05 pm", "timestamp",
                  "2026-01-02 00:05:00 | 2026-01-14 13:05:00", "{x: text}");
    expect_column(*state, "Feb 3, 2026 | 03-SEP-2026 | 05/05/2026", "date", "2026-02-03 | 2026-09-03 | 2026-05-05",
                  "ISO");
    expect_column(*state, "01/02/2026", "text", "\"01/02/2026\"", "both");
    expect_column(*state, "14/01/2026 | 01/14/2026", "text", "\"14/01/2026\" | \"01/14/2026\"", "others the month");
    expect_column(*state, "1/14/50", "text", "\"1/14/50\"", "century");
}

static void declared_types_win(void **state) {
    expect_declared(*state, "varchar", " 1,5 | 14/01/2026", "text", "\" 1,5\" | \"14/01/2026\"", NULL);
    expect_declared(*state, "integer", " 007 ", "text", "\"007\"", NULL);
    expect_declared(*state, "decimal(9,2)", "1,50", "float", "1.5", "decimal comma");
    expect_declared(*state, "date", "14/01/2026", "date", "2026-01-14", NULL);
    expect_declared(*state, "date", "01/02/2026", "date", "2026-01-02", "month first");
}

static void null_is_an_empty_cell_or_the_word(void **state) {
    expect_column(*state, "a | '' | \"''\"", "text", "\"a\" |  | \"''\"", "read as NULL");
    expect_column(*state, "'a' | ''", "text", "\"'a'\" | \"''\"", "keeps the apostrophes");
    expect_file(*state, "a,b,c\n1,NULL,null\n ,\"\",\nnull, ,\n", "a integer, b integer, c integer", "1,,\n,,\n,,\n");
    expect_file(*state, "a,b\n1,Null\n2, \n3,NA\n", "a integer, b text", "1,\n2,\" \"\n3,\"NA\"\n");
    expect_file(*state, "a,b\n,\n\n,", "a integer, b integer", ",\n,\n");
    expect_file(*state, "a\n\n\n", "a integer", "\n\n");
    expect_file(*state, "a\n\n1\n\n2\n\n", "a integer", "1\n\n2\n");
}

static void the_header_is_found_under_a_title(void **state) {
    expect_file(*state, "Report\nDate:,2026-01-01\n\na,b,c\nx,y,z\n", "a text, b text, c text", "\"x\",\"y\",\"z\"\n");
    expect_file(*state, "Sales, by town\n\na;b;c\n1;2;3\n", "a integer, b integer, c integer", "1,2,3\n");
    expect_file(*state, "Report\na,b\n1,2\n", "a integer, b integer", "1,2\n");
    expect_file(*state, ",b,c\nx,y,z\n1,y,z\n", "a text, b text, c text", "\"x\",\"y\",\"z\"\n\"1\",\"y\",\"z\"\n");
}

static void a_comma_file_is_not_split_on_what_its_text_holds(void **state) {
    expect_file(*state, "a,b\nx;y;z,1\nx;y;z,2\n", "a text, b integer", "\"x;y;z\",1\n\"x;y;z\",2\n");
    expect_file(*state, "a,b\nx|y|z,1\n1|2|3,2\n", "a text, b integer", "\"x|y|z\",1\n\"1|2|3\",2\n");
    expect_file(*state, "a,b\n1, x\n", "a integer, b text", "1,\" x\"\n");
}

static void repeated_names_are_numbered(void **state) {
    expect_file(*state, "a,A,a,a_2\n1,2,3,4\n", "a integer, A_2 integer, a_3 integer, a_2_2 integer", "1,2,3,4\n");
}

static void broken_files_are_refused_with_their_line(void **state) {
    expect_refusal(*state, "a,b\n\"x\ny\",1\n2\n", "line 4 has 1 cell instead of 2");
    expect_refusal(*state, "a,b\n1,2\n3,4,\n", "line 3 has 3 cells");
    expect_refusal(*state, "name\nLee, Ann\nChan, Bo\n", "line 2 has 2 cells");
    expect_refusal(*state, "a,b\n1,\"x\n2,y\n", "opens on line 2");
    expect_refusal(*state, "a,b\n1,\"x\"y\n", "after its closing quote");
    expect_refusal(*state, "\n,\n", "empty");
}

static uint32_t next_random(uint32_t *state) { return (*state = *state * 1664525 + 1013904223) >> 8; }

/* Whatever is accepted gives plain CSV of exactly its rows and columns. */
static void any_text_gives_a_whole_table_or_an_error(void **state) {
    static const char *const pieces[] = {",", ",", ",", "\n", "\n",  "\n",   "\"",         ";",      " ",      "a",
                                         "1", "0", ".", "-",  "e99", "null", "2026-01-02", "T03:04", "1/2/26", "true"};
    uint32_t random = 1;
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
        Buf text = {*state};
        for (uint32_t count = next_random(&random) % 14; count; count--)
            buf_cstr(&text, pieces[next_random(&random) % COUNT_OF(pieces)]);
        Seed seed;
        Error err;
        if (!seed_read(*state, buf_str(&text), (SeedOptions){S("a.csv")}, &seed, &err))
            continue;
        accepted++;
        Splitter plain = {strs_join(*state, seed_plain_csv(*state, &seed), S("")), S(",")};
        SplitRow row = {0};
        for (size_t i = 0; i < seed.row_count; i++) {
            assert_int_equal(split_next(*state, &plain, &row), SPLIT_ROW);
            assert_int_equal(row.len, seed.columns.len);
        }
        assert_int_equal(split_next(*state, &plain, &row), SPLIT_END);
    }
    assert_true(accepted > 1000);
}

static void a_long_file_keeps_every_row_in_order(void **state) {
    Buf text = {*state}, rows = {*state};
    buf_cstr(&text, "n,word\n");
    for (int n = 0; n < 20000; n++) {
        /* Runs of NULL rows and blank lines fall on the joins between stretches too. */
        bool is_null = n % 2048 > 2044 || (n > 2000 && n % 2048 < 2);
        buf_format(&text, is_null ? ",\n\n" : "%d,\"a\nb\"\n", n);
        buf_format(&rows, is_null ? ",\n" : "%d,\"a\nb\"\n", n);
    }
    Seed seed;
    Error err;
    assert_true(seed_read(*state, buf_str(&text), (SeedOptions){S("a.csv")}, &seed, &err));
    assert_true(str_eq(strs_join(*state, seed_plain_csv(*state, &seed), S("")), buf_str(&rows)));
}

static void one_late_cell_decides_a_long_column(void **state) {
    Buf text = {*state};
    buf_cstr(&text, "wide,fraction,code,word,moment\n");
    for (int n = 0; n < 9000; n++)
        buf_cstr(&text, n == 5000 ? "3000000000,0.5,007,yes,2026-01-02 03:04:05\n" : "1,1,1,true,\n");
    Seed seed = read_with(*state, buf_str(&text).ptr, (SeedOptions){0});
    assert_str(heading(*state, &seed), "wide bigint, fraction float, code text, word text, moment timestamp");
}

static void blank_text_is_null_where_the_engine_asks(void **state) {
    Seed seed = read_with(*state, "id,note\n1,\"  \"\n2, null \n3, a \n", (SeedOptions){.blanks_are_null = true});
    assert_str(strs_join(*state, seed_plain_csv(*state, &seed), S("")), "1,\n2,\n3,\" a \"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_long_file_keeps_every_row_in_order),
        TEST(one_late_cell_decides_a_long_column),
        TEST(whole_numbers_take_the_smallest_type_that_holds_them),
        TEST(fractions_are_doubles_unless_that_would_round_them),
        TEST(codes_stay_text),
        TEST(a_stray_word_among_numbers_is_named),
        TEST(separators_in_numbers_are_read_and_named),
        TEST(iso_times_get_the_types_that_dbt_gives),
        TEST(offsets_and_fine_fractions_are_not_lost),
        TEST(local_dates_load_only_when_they_read_one_way),
        TEST(declared_types_win),
        TEST(null_is_an_empty_cell_or_the_word),
        TEST(blank_text_is_null_where_the_engine_asks),
        TEST(the_header_is_found_under_a_title),
        TEST(a_comma_file_is_not_split_on_what_its_text_holds),
        TEST(repeated_names_are_numbered),
        TEST(broken_files_are_refused_with_their_line),
        TEST(any_text_gives_a_whole_table_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
