#include "engine/sql_scan.h"
#include "testing.h"

static void expect_split(Arena *arena, const char *script, const SqlSyntax *syntax, const char *statements) {
    assert_str(strs_join(arena, sql_split(arena, str_of(script), syntax), S("|")), statements);
}

static void semicolons_in_strings_names_and_comments_split_nothing(void **state) {
    expect_split(*state, "select ';', \"a;\"\"b\"; -- c;\nselect /* ; /* ; */ ; */ 2;", NULL,
                 "select ';', \"a;\"\"b\"|-- c;\nselect /* ; /* ; */ ; */ 2");
    expect_split(*state, "do $x$ a; $$ ; $x$; select $1, a$b$; select 3", NULL,
                 "do $x$ a; $$ ; $x$|select $1, a$b$|select 3");
    expect_split(*state, "; -- only a comment\n;", NULL, "");
}

static void a_syntax_only_where_the_engine_says(void **state) {
    expect_split(*state, "select '\\'; select e'\\';'", NULL, "select '\\'|select e'\\';'");
    expect_split(*state, "select '\\';'; select 2", &snowflake_syntax, "select '\\';'|select 2");
}

static void each_engine_has_its_own_comments_and_quotes(void **state) {
    expect_split(*state, "// it's; a\nput file:///a @b; select \"\\\"; 3", &snowflake_syntax,
                 "// it's; a\nput file:///a @b|select \"\\\"|3");
    expect_split(*state, "select 4 // 2; select 5 # 1; 3", NULL, "select 4 // 2|select 5 # 1|3");
    expect_split(*state, "# it's; a\nselect '''it's;\\''''; 2", &bigquery_syntax, "# it's; a\nselect '''it's;\\''''|2");
    expect_split(*state, "/* s3://a/* */ 1; 2", &trino_syntax, "/* s3://a/* */ 1|2");
    expect_split(*state, "/* /* */ it's; */ 1; 2", &spark_syntax, "/* /* */ it's; */ 1|2");
}

static void quoted_text_is_one_token_with_nothing_to_fill_in(void **state) {
    Buf out = {*state};
    buf_sql_quoted(&out, &spark_syntax, S("${a}'\\\n"), '\'');
    buf_sql_quoted(&out, &spark_syntax, S("`\\"), '`');
    buf_sql_quoted(&out, &clickhouse_syntax, S("${a}`\\"), '`');
    assert_str(buf_str(&out), "'$\\{a}\\'\\\\\\n'```\\``${a}\\`\\\\`");
}

static void what_is_unclosed_runs_to_the_end(void **state) {
    expect_split(*state, "select 'a; b", NULL, "select 'a; b");
    expect_split(*state, "select 1 /* a; b", NULL, "select 1 /* a; b");
    expect_split(*state, "select e'\\", NULL, "select e'\\");
}

static void writes_are_found_inside_queries(void **state) {
    (void)state;
    const char *reads[] = {"select 'insert' as \"update\"", "(select 1) union (select 2); show tables",
                           "with a as (select max(copy) from t) select * from a", "describe select 1"};
    const char *writes[] = {"select 1; drop table t",
                            "with gone as (delete from t returning *) select 1",
                            "with a as (select 1) insert into t select * from a",
                            "select 1 into t",
                            "explain analyze update t set a = 1",
                            "call tidy()"};
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        assert_true(sql_only_reads(str_of(reads[i]), NULL));
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        assert_false(sql_only_reads(str_of(writes[i]), NULL));
}

static void a_name_is_mentioned_only_as_whole_tokens(void **state) {
    (void)state;
    assert_true(sql_mentions(S("select 1 from (shop.orders)"), S("shop.orders"), NULL));
    assert_false(sql_mentions(S("from shop.orders_old, 'shop.orders' -- shop.orders"), S("shop.orders"), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(semicolons_in_strings_names_and_comments_split_nothing),
        TEST(a_syntax_only_where_the_engine_says),
        TEST(each_engine_has_its_own_comments_and_quotes),
        TEST(quoted_text_is_one_token_with_nothing_to_fill_in),
        TEST(what_is_unclosed_runs_to_the_end),
        TEST(writes_are_found_inside_queries),
        TEST(a_name_is_mentioned_only_as_whole_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
