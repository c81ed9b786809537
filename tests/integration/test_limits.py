"""Past each limit in docs/guarantees.md comes a clear refusal, under a cap on memory and processor time."""

import resource
import subprocess

import pytest
from project import DRIP

ADDRESS_SPACE = 4 << 30
PROCESSOR_SECONDS = 60

NESTED_LIST = "{% set ns = namespace(x=[]) %}{% for _ in range(100000) %}{% set ns.x = [ns.x] %}{% endfor %}"
DOUBLED_LIST = (
    "{% set ns = namespace(x=['x' * 1000]) %}{% for _ in range(60) %}{% set ns.x = [ns.x, ns.x] %}{% endfor %}"
)
MANY_TEXTS = "(['X' * 10 ** 6] * 10 ** 5)"
TEMPLATES = {
    "brackets": ("{{ " + "(" * 100_000 + "1" + ")" * 100_000 + " }}", "300"),
    "operators": ("{{ 1" + " + 1" * 100_000 + " }}", "300"),
    "tags": ("{% if true %}" * 100_000, "300"),
    "recursion": ("{{ again() }}", "500"),
    "recursive_loop": ("{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "500"),
    "nested_render": ("{{ render(var('again')) }}", "500"),
    "range": ("{{ range(10 ** 12) | list }}", "1000000"),
    "iterator": ("{{ modules.itertools.count() | list }}", "2000000"),
    "memory": ("{% for n in range(10 ** 6) %}{% set x = 'x' * 10 ** 6 %}{% endfor %}", "1024 MB"),
    "sort": ("{{ " + MANY_TEXTS + " | sort | length }}", "1024 MB"),
    "unique": ("{{ " + MANY_TEXTS + " | unique | first }}", "1024 MB"),
    "join": ("{{ " + MANY_TEXTS + " | join }}", "MB"),
    "wide_rows": ("{{ zip(*([range(10 ** 6)] * 10 ** 4)) | list }}", "512 MB"),
    "text": ("{{ 'x' * 10 ** 12 }}", "512 MB"),
    "list": ("{{ [1] * 10 ** 12 }}", "512 MB"),
    "printing": (DOUBLED_LIST + "{{ ns.x }}", "MB"),
    "digits": ("{{ 10 ** (10 ** 9) }}", "4300"),
    "pattern": ("{{ modules.re.match('(a+)+$', 'a' * 100 ~ 'b') }}", "match limit"),
    "to_json": (NESTED_LIST + "{{ ns.x | tojson }}", "500"),
}
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DOCUMENTS = {"nesting": ("a: " + "[" * 100_000 + "]" * 100_000, "200"), "aliases": (ALIASES, "128 MB")}


def run_capped(project, *arguments, exits=2):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    done = subprocess.run(
        [DRIP, *arguments], cwd=project.root, env=project.env, preexec_fn=cap, capture_output=True, text=True
    )
    assert done.returncode == exits, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_is_refused(project, name):
    template, limit = TEMPLATES[name]
    project.write("macros/again.sql", "{% macro again() %}{{ again() }}{% endmacro %}")
    project.write("models/greedy.sql", template)
    said = run_capped(project, "parse", "--vars", "again: \"{% raw %}{{ render(var('again')) }}{% endraw %}\"")
    assert limit in said
    assert "models/greedy.sql" in said


def test_a_long_chain_of_ephemeral_models_is_refused(project):
    for n in range(5000):
        source = f"ref('m{n - 1}')" if n else "'range(1)'"
        project.write(f"models/m{n}.sql", "{{ config(materialized='ephemeral') }} select * from {{ " + source + " }}")
    assert "more than 1000 ephemeral models" in run_capped(project, "compile", "--select", "m4999")


def test_a_join_of_results_that_multiplies_is_refused(project):
    result = "run_query('select 1 as k from range(100000)')"
    project.write(
        "macros/cross.sql", "{% macro cross() %}{% set t = " + result + " %}{{ t.join(t, 'k') }}{% endmacro %}"
    )
    assert "512 MB" in run_capped(project, "run-operation", "cross", exits=1)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_yaml_file_is_refused(project, name):
    document, limit = DOCUMENTS[name]
    project.write("models/greedy.yml", document)
    said = run_capped(project, "parse")
    assert limit in said
    assert "models/greedy.yml" in said


def test_too_many_threads_are_refused(project):
    assert "1024" in run_capped(project, "run", "--threads", "100000")


def test_sixteen_threads_fit_under_the_cap(project):
    for number in range(16):
        project.write(f"models/view_{number}.sql", "select 1 as n")
    assert "PASS=16" in run_capped(project, "run", "--threads", "16", exits=0)


def test_a_list_inside_itself_is_logged(project):
    project.write("models/loop.sql", "{% set l = [] %}{% do l.append(l) %}{{ config(meta={'l': l}) }} select 1")
    assert "PASS=1" in run_capped(project, "run", "--log-format", "json", exits=0)
