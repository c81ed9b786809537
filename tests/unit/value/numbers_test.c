/* Arithmetic and formatting; the expected text is Python's. */
#include "value/expression.h"

static void integers_grow_past_64_bits(void **state) {
    assert_prints("[2 ** 64, -(-9223372036854775807 - 1), 9223372036854775807 + 1 - 1]",
                  "[18446744073709551616, 9223372036854775808, 9223372036854775807]");
    assert_prints("[-(10 ** 20) // 7, -(10 ** 20) % 7, 10 ** 20 / 4, true + true]",
                  "[-14285714285714285715, 5, 2.5e+19, 2]");
    assert_prints("{2 ** 70: 'a', 2.0 ** 70: 'b', 2 ** 70 + 1: 'c'}",
                  "{1180591620717411303424: 'b', 1180591620717411303425: 'c'}");
    assert_prints("[2 ** 53 + 1 == 2.0 ** 53, 2 ** 53 + 1 > 2.0 ** 53, (2 ** 70).bit_length()]", "[False, True, 71]");
    assert_refused("10 ** (10 ** 9)", "4300 digits");
}

static void floats_print_in_their_shortest_form(void **state) {
    assert_prints("[0.1 + 0.2, 1e16, 1e15, 0.00001, -0.0, 5e-324, 1712345678.123456]",
                  "[0.30000000000000004, 1e+16, 1000000000000000.0, 1e-05, -0.0, 5e-324, 1712345678.123456]");
    assert_prints("[7.5 // -2, 7.5 % -2, 2 ** -1, (0.75).as_integer_ratio()]", "[-4.0, -0.5, 0.5, (3, 4)]");
    assert_prints("[round(2.675, 2), round(2.5, 0), round(1250, -2), round(1350, -2)]", "[2.67, 2.0, 1200, 1400]");
    assert_refused("1.0 // 0", "by zero");
}

static void decimals_keep_their_digits(void **state) {
    assert_prints("[Decimal('1.10') + 2, Decimal('1.5') * Decimal('2.0'), Decimal('1e3')]",
                  "[Decimal('3.10'), Decimal('3.00'), Decimal('1E+3')]");
    assert_prints("[Decimal('2') / 3, Decimal('1.00') / 4, Decimal('-7') // 2, Decimal('-7') % 2]",
                  "[Decimal('0.6666666666666666666666666667'), Decimal('0.25'), Decimal('-3'), Decimal('-1')]");
    assert_prints("[Decimal('0.5') == 0.5, Decimal('0.1') == 0.1, Decimal('10') > 9, Decimal('1.5') ** 2]",
                  "[True, False, True, Decimal('2.25')]");
    assert_prints("Decimal('-1.50').as_tuple()", "DecimalTuple(sign=1, digits=(1, 5, 0), exponent=-2)");
    assert_prints("Decimal('NaN').as_tuple()", "DecimalTuple(sign=0, digits=(), exponent='n')");
    assert_prints("[Decimal('2.345').quantize(Decimal('0.01')), Decimal('1.500').normalize()]",
                  "[Decimal('2.34'), Decimal('1.5')]");
    assert_prints("'{:,.2f} {} {:.1%}'.format(Decimal('1234.565'), Decimal('1e-7'), Decimal('0.256'))",
                  "1,234.56 1E-7 25.6%");
    assert_refused("Decimal('1') + 1.5", "'Decimal' and 'float'");
}

static void formats_follow_python(void **state) {
    assert_prints("'{:010,d}|{:#x}|{:_b}|{:+.2e}|{:g}|{:.3}'.format(1234, 255, 37, 1234.5, 1e-5, 123.0)",
                  "00,001,234|0xff|10_0101|+1.23e+03|1e-05|1.23e+02");
    assert_prints("'{0[a]:*^{1}}|{2!r}|{3!a}|{{}}'.format({'a': 1}, 5, 'x', 'é')", "**1**|'x'|'\\xe9'|{}");
    assert_prints("'%-4s|%05.1f|%#o|%.3d|%c|%*d|%%' % ('é', -2.25, 8, 5, 65, 3, 1)", "é   |-02.2|0o10|005|A|  1|%");
    assert_prints("'%(a)s %(b)r' % {'a': none, 'b': 'x'}", "None 'x'");
    assert_refused("'%s %s' % 1", "not enough values");
    assert_refused("'%s' % (1, 2)", "fewer places");
    assert_refused("'{:d}'.format(1.5)", "does not suit");
    assert_refused("'{'.format()", "stray");
}

static void oversized_results_are_refused(void **state) {
    assert_refused("'x' * 10 ** 12", "limit");
    assert_refused("[1] * 10 ** 12", "limit");
    assert_refused("'x'.ljust(10 ** 12)", "limit");
    assert_refused("('x' * 10 ** 6).replace('x', 'y' * 10 ** 6)", "limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_grow_past_64_bits), TEST(floats_print_in_their_shortest_form), TEST(decimals_keep_their_digits),
        TEST(formats_follow_python),      TEST(oversized_results_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
