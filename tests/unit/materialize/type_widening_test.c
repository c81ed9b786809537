#include "materialize/incremental/types.h"

#include "testing.h"

#define expect_wide(stored, incoming, wanted) assert_str(type_widen(*state, S(stored), S(incoming)), wanted)
#define expect_no_common_type(a, b)                                                                                    \
    assert_true(!type_widen(*state, S(a), S(b)).ptr && !type_widen(*state, S(b), S(a)).ptr)

static void integers_grow_and_never_shrink(void **state) {
    expect_wide("INTEGER", "BIGINT", "BIGINT");
    expect_wide("bigint", "smallint", "bigint");
    expect_wide("UINTEGER", "BIGINT", "BIGINT");
    expect_wide("INTEGER", "UINTEGER", "DECIMAL(10,0)");
    expect_wide("UBIGINT", "TINYINT", "DECIMAL(20,0)");
}

static void decimals_keep_both_their_whole_digits_and_their_scale(void **state) {
    expect_wide("DECIMAL(6,2)", "DECIMAL(10,4)", "DECIMAL(10,4)");
    expect_wide("DECIMAL(10,2)", "DECIMAL(6,4)", "DECIMAL(12,4)");
    expect_wide("DECIMAL(10,2)", "SMALLINT", "DECIMAL(10,2)");
    expect_wide("INTEGER", "DECIMAL(3,1)", "DECIMAL(11,1)");
    expect_wide("numeric(6,2)", "numeric", "numeric");
    expect_no_common_type("DECIMAL(38,0)", "DECIMAL(10,2)");
}

static void a_float_holds_only_what_it_holds_exactly(void **state) {
    expect_wide("INTEGER", "DOUBLE", "DOUBLE");
    expect_wide("real", "double precision", "double precision");
    expect_no_common_type("BIGINT", "DOUBLE");
    expect_no_common_type("INTEGER", "FLOAT");
    expect_no_common_type("DECIMAL(6,2)", "DOUBLE");
}

static void times_gain_precision_but_not_a_zone(void **state) {
    expect_wide("DATE", "TIMESTAMP", "TIMESTAMP");
    expect_wide("TIMESTAMP_NS", "TIMESTAMP", "TIMESTAMP_NS");
    expect_wide("timestamp(3) with time zone", "timestamp(6) with time zone", "timestamp(6) with time zone");
    expect_wide("DateTime('UTC')", "DateTime64(3)", "DateTime64(3)");
    expect_no_common_type("TIMESTAMP", "TIMESTAMP WITH TIME ZONE");
    expect_no_common_type("timestamp without time zone", "timestamp with time zone");
}

static void text_only_gets_longer(void **state) {
    expect_wide("character varying(5)", "character varying(9)", "character varying(9)");
    expect_wide("text", "character varying(9)", "text");
    expect_no_common_type("VARCHAR", "INTEGER");
}

static void nested_types_widen_part_by_part(void **state) {
    expect_wide("STRUCT(a INTEGER, \"b, c\" DATE)", "STRUCT(A BIGINT, d VARCHAR[])",
                "STRUCT(a BIGINT, \"b, c\" DATE, d VARCHAR[])");
    expect_wide("STRUCT(a BIGINT, b DATE)", "STRUCT(b DATE)", "STRUCT(a BIGINT, b DATE)");
    expect_wide("STRUCT(a INTEGER)[]", "STRUCT(a DOUBLE)[]", "STRUCT(a DOUBLE)[]");
    expect_wide("MAP(VARCHAR, INTEGER)", "MAP(VARCHAR, BIGINT)", "MAP(VARCHAR, BIGINT)");
    expect_wide("array<struct<a:int>>", "array<struct<a:int,b:string>>", "array<struct<a:int, b:string>>");
    expect_no_common_type("INTEGER[3]", "INTEGER[4]");
    expect_no_common_type("STRUCT(a VARCHAR)", "STRUCT(a DATE)");
}

static void a_column_that_gets_nulls_becomes_nullable(void **state) {
    expect_wide("Int32", "Nullable(Int8)", "Nullable(Int32)");
    expect_wide("Nullable(Int32)", "Int64", "Nullable(Int64)");
    expect_wide("LowCardinality(String)", "String", "LowCardinality(String)");
}

static void each_clash_is_settled_apart(void **state) {
    Str stored = S("STRUCT(a INTEGER, b INTEGER[], c DATE)"), incoming = S("STRUCT(b VARCHAR[], a BIGINT, c BOOLEAN)");
    Clashes clashes = {0};
    assert_str(type_settle(*state, stored, incoming, &clashes), "STRUCT(a BIGINT, b INTEGER[], c DATE)");
    assert_int_equal(clashes.len, 2);
    clashes.items[0].chosen = clashes.items[0].incoming;
    assert_str(type_settle(*state, stored, incoming, &clashes), "STRUCT(a BIGINT, b VARCHAR[], c DATE)");
}

static void enums_keep_the_labels_of_both(void **state) {
    assert_str(type_of_both_enums(*state, S("ENUM('a, b', 'c')"), S("ENUM('c', 'd')")), "ENUM('a, b', 'c', 'd')");
    assert_str(type_of_both_enums(*state, S("ENUM('b')"), S("ENUM('a', 'b')")), "ENUM('a', 'b')");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_grow_and_never_shrink),
        TEST(decimals_keep_both_their_whole_digits_and_their_scale),
        TEST(a_float_holds_only_what_it_holds_exactly),
        TEST(times_gain_precision_but_not_a_zone),
        TEST(text_only_gets_longer),
        TEST(nested_types_widen_part_by_part),
        TEST(a_column_that_gets_nulls_becomes_nullable),
        TEST(each_clash_is_settled_apart),
        TEST(enums_keep_the_labels_of_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
