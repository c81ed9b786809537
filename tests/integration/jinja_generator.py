"""Random Jinja templates. Most expressions are well typed, so that most templates render; a few are not."""

import random
import re

PRELUDE = (
    "{% set n = 7 %}{% set s = 'Order_id' %}{% set l = [3, 1, 2] %}{% set d = {'a': 1, 'B': 2} %}"
    "{% set rows = [{'n': 'bo', 'v': 3, 'at': {'c': 'X'}}, {'n': 'Al', 'v': 1, 'at': {'c': 'y'}},"
    " {'n': 'cy', 'v': 3, 'at': {'c': 'x'}, 'boss': true}] %}{% set ns = namespace(t='', k=0, l=[]) %}"
)

# In a form, <kind> stands for an expression of that kind.
LEAVES = {
    "int": "0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ -5 ¦ 10 ¦ 1_000 ¦ 0x1f ¦ 9223372036854775807 ¦ 10 ** 20 ¦ n ¦ ns.k",
    "small": "0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ -1 ¦ -2",
    "count": "1 ¦ 2 ¦ 3 ¦ 8 ¦ 12",
    "float": "0.0 ¦ 0.5 ¦ 2.5 ¦ -1.25 ¦ 2.675 ¦ 1e16 ¦ 1e-5 ¦ 1234.5678 ¦ 0.1",
    "str": r"""'' ¦ 'a' ¦ 'B' ¦ ' x y ' ¦ "it's" ¦ 'a,b,,c' ¦ 'é√ß' ¦ 'one\ntwo\n\nx' ¦ '12' ¦ ' -3.5 ' ¦ '<a>&"'"""
    r""" ¦ 'the quick-witted brown fox' ¦ '\t\\\d' ¦ s ¦ ns.t""",
    "address": "' (http://a.example/b_(c)), ' ¦ ' www.example.org. ' ¦ ' ann@example.com ' ¦ ' example.net:80?q=1&r '",
    "bool": "true ¦ false ¦ True",
    "ints": "[] ¦ [1] ¦ [5, -2, 5, 0] ¦ l ¦ ns.l",
    "strs": "[] ¦ ['b', 'A', 'a', 'C'] ¦ ['x_1', '']",
    "dict": "{} ¦ d ¦ {'k': 'v', 'a': none}",
    "rows": "rows",
    "any": "none ¦ missing ¦ () ¦ d.nope ¦ range(3)",
    "target": "n ¦ x ¦ y",
    "test": "defined ¦ undefined ¦ none ¦ string ¦ number ¦ integer ¦ float ¦ boolean ¦ mapping ¦ iterable"
    " ¦ sequence ¦ true ¦ false ¦ callable ¦ lower ¦ upper",
    "comparison": "== ¦ != ¦ < ¦ <= ¦ > ¦ >=",
}
FORMS = {
    "int": """<int> + <int> ¦ <int> - <int> * <small> ¦ <int> // <int> ¦ <int> % <int> ¦ <small> ** <count> ¦ - <int>
        ¦ <int> | abs ¦ <str> | length ¦ <ints> | count ¦ <ints> | sum ¦ <str> | int ¦ <any> | int(9) ¦ <float> | int
        ¦ <ints> | first ¦ <ints> | last ¦ <ints> | max ¦ <ints>[<small>] ¦ <str>.find(<str>) ¦ <str>.count(<str>)
        ¦ <str> | wordcount ¦ <rows> | sum(attribute='v') ¦ <int> if <bool> else <int> ¦ <int> | round(<small>)
        ¦ <dict>.get('a', <int>) ¦ <bool> + <bool> ¦ <str> | int(base=16) ¦ + <int>""",
    "float": """<int> / <int> ¦ <float> + <int> ¦ <float> * <float> ¦ <float> // <small> ¦ <float> % <small>
        ¦ <float> | round ¦ <float> | round(<small>) ¦ <float> | round(<small>, 'ceil') ¦ <float> | abs
        ¦ <float> | round(1, 'floor') ¦ <str> | float ¦ <int> | float ¦ - <float> ¦ <float> ** 2""",
    "str": """<any> ~ <any> ¦ <str> + <str> ¦ <str> * <small> ¦ <str> | upper ¦ <any> | lower ¦ <str> | title
        ¦ <str> | capitalize ¦ <str> | trim ¦ <str> | trim(<str>) ¦ <str> | replace(<str>, <any>) ¦ <any> | string
        ¦ <str> | replace(<str>, <str>, <small>) ¦ <str> | center(<count>) ¦ <str> | indent(<small>, <bool>, <bool>)
        ¦ <str> | truncate(<count>, <bool>, '.', 1) ¦ <str> | wordwrap(<count>, <bool>) ¦ <str> | reverse
        ¦ <strs> | join(<str>) ¦ <ints> | join ¦ <rows> | join(',', attribute='at.c') ¦ <str>[<small>:<small>]
        ¦ <str>[::<small>] ¦ <str>[<small>] ¦ <str>.strip() ¦ <str>.title() ¦ <str>.zfill(<count>)
        ¦ <str>.join(<strs>) ¦ <str>.rjust(<count>, '*') ¦ '%s=%5d' % (<any>, <int>)
        ¦ '%.2f %r' | format(<float>, <any>)
        ¦ '{} {:>8,}'.format(<any>, <int>) ¦ '{:.3g}'.format(<float>) ¦ <any> | default(<str>, <bool>)
        ¦ (<any> | tojson) ~ '' ¦ (<str> | e) ~ '' ¦ <str> | urlencode ¦ <dict> | urlencode ¦ <strs> | min
        ¦ <int> | filesizeformat(<bool>) ¦ (<str> ~ <address> ~ <str>) | urlize(<count>, <bool>)
        ¦ <str> | striptags ¦ <rows> | pprint ¦ <dict> | xmlattr ¦ <str> if <bool>""",
    "bool": """<int> <comparison> <float> ¦ <str> <comparison> <str> ¦ <ints> <comparison> <ints> ¦ <any> == <any>
        ¦ <small> <comparison> <int> <comparison> <small> ¦ not <any> ¦ <bool> and <bool> or not <bool>
        ¦ <any> is <test> ¦ <any> is not <test> ¦ <str> in <str> ¦ <any> in <ints> ¦ <str> not in <dict> ¦ <int> is odd
        ¦ <int> is divisibleby <count> ¦ <str>.startswith(<str>) ¦ <str>.isdigit() ¦ <int> is in <ints>""",
    "ints": """[<int>, <int>] ¦ <ints> + <ints> ¦ <ints> * <small> ¦ <ints>[<small>:] ¦ <ints>[::-1] ¦ <ints> | sort
        ¦ <ints> | sort(reverse=<bool>) ¦ <ints> | unique | list ¦ <ints> | reverse | list ¦ range(<small>) | list
        ¦ range(<small>, <count>, <small>) | list ¦ <ints> | select('odd') | list ¦ <ints> | reject('>', <int>) | list
        ¦ <strs> | map('length') | list ¦ <rows> | map(attribute='v') | list ¦ <ints> | select | list""",
    "strs": """[<str>, <str>] ¦ <str>.split() ¦ <str>.split(<str>) ¦ <str>.rsplit(',', 1) ¦ <str>.splitlines()
        ¦ <str> | list ¦ <strs> | sort(case_sensitive=<bool>) ¦ <strs> | unique | list ¦ <dict>.keys() | list
        ¦ <strs> | map('replace', 'a', <str>) | list
        ¦ <rows> | map(attribute='boss', default='no') | map('string') | list""",
    "dict": "{<str>: <any>, <str>: <int>} ¦ dict(<dict>, z=<any>) ¦ dict(**<dict>) ¦ <dict>.copy() ¦ rows[<bool>]"
    " ¦ dict.fromkeys(<strs>, <int>) ¦ dict.copy(<dict>)",
    "rows": """<rows> | sort(attribute='v,n', reverse=<bool>) ¦ <rows> | selectattr('v', 'eq', <small>) | list
        ¦ <rows> | rejectattr('boss') | list ¦ <rows> | unique(attribute='at.c') | list""",
    "any": """<int> ¦ <float> ¦ <str> ¦ <bool> ¦ <ints> ¦ <strs> ¦ <dict> ¦ <int> ¦ <str> ¦ <any> or <any>
        ¦ <any> and <any>
        ¦ (<any>,) ¦ [<any>, <any>] ¦ <dict>.a ¦ <dict>[<str>] ¦ <dict> | dictsort ¦ <dict> | items | list
        ¦ <ints> | batch(<count>, <small>) | list ¦ <strs> | slice(<count>) | list ¦ <rows> | groupby('at.c')
        ¦ <rows> | max(attribute='n') ¦ <str>.partition(',') ¦ <any> + <any> ¦ <any> < <any> ¦ <any> | length
        ¦ <any> | list ¦ <any>.nope ¦ <any> | first ¦ x ¦ y""",
}
STATEMENTS = """{{ <any> }} ¦ {{ <any> }} ¦ {{- <str> -}} ¦ text <comparison> ¦ {#- note #} ¦ {{ n }}{{ x }}{{ y }}
    ¦ {% set <target> = <int> %} ¦ {% set x, y = <any>, <str> %} ¦ {% set ns.t = ns.t ~ <small> %}
    ¦ {% set ns.k = ns.k + 1 %} ¦ {% set ns.l = ns.l + [<small>] %} ¦ {% do d.update(c=<small>) %}
    ¦ {% raw -%} {{ x }} {% endraw %} ¦ {% if <any> %}<body>{% endif %}
    ¦ {%- if <bool> -%} <body> {% elif <bool> %}<body>{%+ else %}<body>{% endif -%}
    ¦ {% for <target> in <ints>[:4] %}<body><turn><body>{% endfor %}
    ¦ {% for x in <strs>[:4] if <bool> or x %}<turn><body>{% endfor %}
    ¦ {% for x in <ints>[:4] %}<turn>{% else %}<body>{% endfor %}
    ¦ {% for x, y in <dict> | dictsort %}<turn><body>{% endfor %}
    ¦ {% for x in [1, 2, 1, 3, 2] if x not in ns.l %}{% set ns.l = ns.l + [x] %}<turn>{% endfor %}
    ¦ {% for x in [1, [2, [3]], 4] recursive %}{{ loop(x) if x is iterable }}{{ x }}<turn>{% endfor %}
    ¦ {% set y %}<body>{% endset %}{{ y }} ¦ {% set x | trim | upper %}<body>{% endset %}
    ¦ {% filter replace(' ', '_') %}<body>{% endfilter %} ¦ {% with x = <int>, y = x %}<body>{% endwith %}
    ¦ {% call(x) twice(<any>) %}<body>{% endcall %} ¦ {{ show(<any>, *<ints>[:2], k=<str>) }} ¦ {{ show(b=<any>) }}"""
TURNS = """{{ loop.index }}/{{ loop.length }} ¦ {{ ',' if not loop.last }} ¦ {{ loop.first }}{{ loop.revindex0 }}
    ¦ {{ loop.previtem }}:{{ loop.nextitem }} ¦ {{ loop.cycle('a', 'b') }}{{ loop.depth }} ¦ {{ loop.changed(<bool>) }}
    ¦ {% if <bool> %}{% break %}{% endif %} ¦ {% if loop.index is odd %}{% continue %}{% endif %}"""
MACROS = (
    "{% macro twice(v) %}{{ caller(v) }}|{{ caller(2) }}{% endmacro %}"
    "{% macro show(a, b=a) %}{{ [a, b, varargs, kwargs] }}{% endmacro %}"
)


def choices(table):
    return [form.strip() for form in table.split("¦")]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, table, depth):
        form = self.random.choice(choices(table))
        return re.sub(r"<(\w{3,})>", lambda match: self.part(match[1], depth), form)

    def part(self, kind, depth):
        if kind == "body":
            return self.body(depth - 1)
        if kind == "turn":
            return self.fill(TURNS, 1)
        if kind in ("target", "test", "comparison"):
            return self.fill(LEAVES[kind], 0)
        is_leaf = kind not in FORMS or (depth <= 0 and kind != "any") or self.random.random() < 0.2
        return f"({self.fill(LEAVES[kind] if is_leaf else FORMS[kind], depth - 1)})"

    def body(self, depth):
        if depth <= 0:
            return self.random.choice(["{{ n }}", " {{ x }}\n", "{% set n = 1 %}", " . "])
        return self.random.choice(["", " ", "\n  "]).join(
            self.fill(STATEMENTS, depth) for _ in range(self.random.randint(1, 2))
        )

    def expression_template(self):
        return PRELUDE + "{{ [" + self.fill(FORMS[self.random.choice(list(FORMS))], self.random.randint(0, 2)) + "] }}"

    def statement_template(self):
        return PRELUDE + self.body(self.random.randint(1, 3)) + "{{ [n, ns.t, ns.k, ns.l] }}"
