/* Python's methods and modules; the expected text is Python's. */
#include "value/expression.h"

static void text_is_searched_by_code_point(void **state) {
    assert_prints("['ééxéx'.find('x', 3), 'ééxéx'.rfind('é', 0, -2), 'ab'.find('', 3), 'éé'.count('')]",
                  "[4, 1, -1, 3]");
    assert_prints("[' a  b c '.split(none, 1), ' a  b c '.rsplit(none, 1), 'a,,b'.rsplit(',', 1)]",
                  "[['a', 'b c '], [' a  b', 'c'], ['a,', 'b']]");
    assert_prints("['éa'.replace('', '-', 2), 'k'.rpartition('='), 'abc'.startswith(('x', 'b'), 1)]",
                  "['-é-a', ('', '', 'k'), True]");
    assert_prints("['a🙂bc'[::-2], 'a🙂bc'[-3], 'a🙂bc'[1:-1], (1, 2, 3)[5:0:-1]]",
                  "['c🙂', '🙂', '🙂b', (3, 2)]");
    assert_refused("'a b'.split(misspelt)", "'sep' to be str");
    assert_prints("['sub' in re, 'system' in re, re.get('escape')('.')]", "[True, False, '\\\\.']");
    assert_refused("'a'.split('')", "separator is empty");
    assert_refused("','.join([1])", "needs texts");
}

static void text_changes_shape(void **state) {
    assert_prints("['straße ﬁn'.upper(), 'ΟΔΟΣ Σ'.lower(), \"ßa o'neil\".title(), 'Straße'.casefold()]",
                  "['STRASSE FIN', 'οδος σ', \"Ssa O'Neil\", 'strasse']");
    assert_prints("['-7'.zfill(4), ''.zfill(2), 'ab'.center(5, '*'), 'a\\tb'.expandtabs(4)]",
                  "['-007', '00', '**ab*', 'a   b']");
    assert_prints("['²'.isdigit(), '²'.isdecimal(), '1a'.isidentifier(), 'Ab Cd'.istitle()]",
                  "[True, False, False, True]");
    assert_prints("['abc'.translate(''.maketrans('a', 'x', 'c')), 'é'.encode(), 'é'.encode() | length]",
                  "['xb', b'\\xc3\\xa9', 2]");
}

static void wrong_arguments_are_named(void **state) {
    assert_refused("'a'.strip(1)", "'chars' to be str, not int");
    assert_refused("'a'.upper(1)", "at most 0 arguments");
    assert_refused("'a'.replace('a')", "missing its argument 'new'");
    assert_refused("'a'.split(seperator=',')", "no argument named 'seperator'");
    assert_refused("'a'.split(',', sep=',')", "'sep' twice");
}

static void containers_change_in_place(void **state) {
    assert_prints("{% set l = [3, 1, 2] %}{% do l.extend(l) %}{% do l.sort(reverse=true) %}[l.pop(-2), l]",
                  "[1, [3, 3, 2, 2, 1]]");
    assert_prints("{% set l = ['bb', 'a', 'cc'] %}{% do l.sort(key={'a': 2, 'bb': 1, 'cc': 1}.get) %}l",
                  "['bb', 'cc', 'a']");
    assert_prints("{% set d = {'a': 1} %}{% set k = d.keys() %}{% do d.update([('b', 2)], c=3) %}[d.popitem(), k]",
                  "[('c', 3), dict_keys(['a', 'b'])]");
    assert_prints("[{'a': 1, 'b': 2}.keys() - ['a'], {}.fromkeys('ab', 0), ('a', 1) in {'a': 1}.items()]",
                  "[{'b'}, {'a': 0, 'b': 0}, True]");
    assert_prints("[set([1, 2]).symmetric_difference([2, 3]), set([1]).issubset((1, 2)), set([])]",
                  "[{1, 3}, True, set()]");
    assert_refused("[].pop()", "no such item");
    assert_refused("{}.get([])", "unhashable");
    assert_refused("[1, 'a'].sort()", "'str' and 'int'");
}

static void regular_expressions_use_python_syntax(void **state) {
    assert_prints("[re.sub('x*', '-', 'axb'), re.split('\\\\b', 'a b'), re.findall('a{,2}\\\\Z', 'aaa\\n')]",
                  "['-a--b-', ['', 'a', ' ', 'b', ''], ['']]");
    assert_prints("[re.findall('[[:a]', ':a['), re.findall('(?ai)\\\\w\\\\u00e9', 'Aééé')]",
                  "[[':', 'a', '['], ['Aé']]");
    assert_prints("re.sub('(?P<k>a)(b)?', '\\\\g<k>\\\\2\\\\n\\\\.\\\\g<0>', 'a')", "a\n\\.a");
    assert_prints("[re.search('(b)(x)?', 'éb').span(1), re.search('(b)(x)?', 'éb').span(2)]", "[(1, 2), (-1, -1)]");
    assert_prints("re.sub('\\\\d', '<{0[0]}>'.format, 'a1b2')", "a<1>b<2>");
    assert_prints("[re.compile('a', re.I).match('bA', 1), re.finditer('a', 'aa') | list | length]",
                  "[<re.Match object; span=(1, 2), match='A'>, 2]");
    assert_refused("re.compile('(')", "not a valid regular expression");
    assert_refused("re.sub('a', '\\\\3', 'a')", "no group 3");
    assert_refused("re.match('(a+)+$', 'a' * 50 ~ 'b')", "gave up");
}

static void itertools_are_lazy(void **state) {
    assert_prints("itertools.islice(itertools.cycle('ab'), 1, 8, 3) | list", "['b', 'a', 'b']");
    assert_prints("itertools.zip_longest(itertools.repeat(1, 2), itertools.compress('abc', [0, 1])) | list",
                  "[(1, 'b'), (1, None)]");
    assert_prints("itertools.chain.from_iterable(itertools.tee(itertools.accumulate([1, 2], initial=5))) | list",
                  "[5, 6, 8, 5, 6, 8]");
    assert_prints("itertools.permutations('abc', 2) | map('join') | join(' ')", "ab ac ba bc ca cb");
    assert_prints("itertools.combinations_with_replacement('ab', 2) | map('join') | join(' ')", "aa ab bb");
    assert_prints("itertools.starmap('{}{}'.format, itertools.product('ab', repeat=2)) | list",
                  "['aa', 'ab', 'ba', 'bb']");
    assert_prints("{% set c = itertools.chain([1]) %}[c | list, c | list]", "[[1], []]");
    assert_refused("itertools.count() | list", "islice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(text_is_searched_by_code_point),
        TEST(text_changes_shape),
        TEST(wrong_arguments_are_named),
        TEST(containers_change_in_place),
        TEST(regular_expressions_use_python_syntax),
        TEST(itertools_are_lazy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
