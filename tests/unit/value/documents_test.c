/* YAML and JSON; the expected text is PyYAML's and Python's. */
#include "value/expression.h"
#include "value/yaml.h"

static void yaml_scalars_are_those_of_version_1_1(void **state) {
    assert_prints("fromyaml('[yes, Off, n, oN, ~, Null, 010, 09, 0x1F, 0b11, 1_000, 1:30]')",
                  "[True, False, 'n', 'oN', None, None, 8, '09', 31, 3, 1000, 90]");
    assert_prints("fromyaml('[1e3, 1.0e+3, .5, -.5, 1., -.inf, 1:30.5, \"12\", !!str 1, !!float 2]')",
                  "['1e3', 1000.0, 0.5, '-.5', 1.0, -inf, 90.5, '12', '1', 2.0]");
    assert_prints("fromyaml('[2024-01-05, 2024-1-5, 2024-01-05T01:02:03.5Z, 99999999999999999999]')",
                  "[datetime.date(2024, 1, 5), '2024-1-5', datetime.datetime(2024, 1, 5, 1, 2, 3, 500000, "
                  "tzinfo=datetime.timezone.utc), 99999999999999999999]");
    assert_prints("[fromyaml(''), fromyaml('# nothing'), fromyaml('a:')]", "[None, None, {'a': None}]");
}

static void yaml_merges_and_aliases(void **state) {
    assert_prints("fromyaml('x: &x {a: 1, b: 2}\\ny: {c: 0, <<: [*x, {a: 5, z: 1}], b: 3}')",
                  "{'x': {'a': 1, 'b': 2}, 'y': {'a': 1, 'z': 1, 'b': 3, 'c': 0}}");
    assert_prints("fromyaml('{a: 1, b: 2, a: 3}')", "{'a': 3, 'b': 2}");
    assert_prints("{% set d = fromyaml('a: &a [1]\\nb: *a') %}{% do d.b.append(2) %}d == {'a': [1], 'b': [1, 2]}",
                  "True");
}

static void broken_yaml_names_its_place(void **state) {
    assert_refused("fromyaml('a: 1\\nb: c: d')", "y:2:5");
    assert_refused("fromyaml('a: {{ x }}')", "quote a value");
    assert_refused("fromyaml('a: *b')", "no anchor");
    assert_refused("fromyaml('a: &a [*a]')", "never end");
    assert_refused("fromyaml('a\\n---\\nb')", "second YAML document");
    assert_refused("fromyaml('a: !ref b')", "tag");
}

static void a_trail_leads_to_its_line(void **state) {
    Str text = S("models:\n- name: a\n  columns:\n  - name: b\n- name: 'b'\n  config:\n    +tags: &x [*x, y]\n");
    static const struct {
        const char *trail;
        int line;
    } places[] = {{"models b", 5}, {"models a b", 4}, {"models b absent tags y", 7}, {"absent", 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_int_equal(yaml_place(text, S("a.yml"), str_split(*state, str_of(places[i].trail), S(" "))).line,
                         places[i].line);
}

static void nesting_and_expansion_are_limited(void **state) {
    assert_refused("fromyaml('[' * 50000)", "200 levels");
    assert_refused("fromyaml('a: &a ' ~ '[' * 150 ~ ']' * 150 ~ '\\nb: ' ~ '[' * 150 ~ '*a')", "200 levels");
    assert_refused("fromyaml('a: &a ' ~ 'x' * 10 ** 6 ~ '\\nb: [' ~ '*a,' * 200 ~ ']')", "aliases expand");
    assert_refused("fromjson('[' * 50000)", "500 deep");
}

static void yaml_is_written_as_pyyaml_does(void **state) {
    assert_prints("toyaml({'b': [1, 1e17, none], 'a': {'yes': '010'}, 'e': [], 'u': 'é'})",
                  "b:\n- 1\n- 1.0e+17\n- null\na:\n  'yes': '010'\ne: []\nu: \"\\xE9\"\n");
    assert_prints("[toyaml(1), toyaml('1'), toyaml(datetime.date(2024, 1, 5))]",
                  "['1\\n...\\n', \"'1'\\n\", '2024-01-05\\n...\\n']");
}

static void json_keeps_every_value(void **state) {
    assert_prints("fromjson('{\"a\": [1, 1.0, 1e2, 123456789012345678901, null], \"b\": \"\\\\ud83d\\\\ude42\"}')",
                  "{'a': [1, 1.0, 100.0, 123456789012345678901, None], 'b': '🙂'}");
    assert_prints(
        "tojson({'b': 'plain text, \"quoted\" \\\\ and\\n\\x7f é🙂 after', 'a': (1.5, true)})",
        "{\"a\": [1.5, true], \"b\": \"plain text, \\\"quoted\\\" \\\\ and\\n\\u007f \\u00e9\\ud83d\\ude42 after\"}");
    assert_prints("tojson({2: [], 1: [1, {}]}, 2)", "{\n  \"1\": [\n    1,\n    {}\n  ],\n  \"2\": []\n}");
    assert_refused("fromjson('[1,]')", "not valid JSON");
    assert_refused("fromjson('')", "not valid JSON");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(yaml_scalars_are_those_of_version_1_1),
        TEST(yaml_merges_and_aliases),
        TEST(broken_yaml_names_its_place),
        TEST(nesting_and_expansion_are_limited),
        TEST(yaml_is_written_as_pyyaml_does),
        TEST(json_keeps_every_value),
        TEST(a_trail_leads_to_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
