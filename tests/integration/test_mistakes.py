"""A mistake in a project is refused or warned of, at the file and line where it was made."""

import pytest

PROJECT = "name: shop\nprofile: shop\n"
MODELS = "models:\n  - name: other\n    columns: [{name: orders}]\n  - name: orders\n"
SOURCE = "sources:\n  - name: raw\n"


def sql(text):
    return {"models/a.sql": "-- first\n" + text}


def described(text):
    return {"models/p.yml": MODELS + text}


def column(text):
    return described("    columns:\n      - name: id\n        " + text)


REFUSED = [
    (
        "models/p.yml:7",
        "append_new_columns or fail",
        described(
            "    columns: [{name: id, data_type: int}]\n    config:\n      on_schema_change: ignore\n"
            "      materialized: f_incremental\n      contract: {enforced: true}"
        ),
    ),
    ("dbt_project.yml:3", "did you mean 'models'", {"dbt_project.yml": PROJECT + "modles: {}"}),
    ("dbt_project.yml:3", "must be a list", {"dbt_project.yml": PROJECT + "dispatch: {macro_namespace: x}"}),
    ("dbt_project.yml:4", "drop the quotes", {"dbt_project.yml": PROJECT + "quoting:\n  identifier: 'no'"}),
    ("dbt_project.yml:5", "a mapping", {"dbt_project.yml": PROJECT + "models:\n  shop:\n    +meta: x"}),
    ("dbt_project.yml:4", "UNSET", {"dbt_project.yml": PROJECT + "models:\n  +schema: \"{{ env_var('UNSET') }}\""}),
    ("dbt_project.yml:3", "ref('gone')", {"dbt_project.yml": PROJECT + "on-run-end: \"{{ ref('gone') }}\""}),
    (
        "profiles.yml:4",
        "threads",
        {"profiles.yml": "shop:\n  target: a\n  outputs:\n    a: {type: duckdb, threads: x}"},
    ),
    (
        "selectors.yml:3",
        "method",
        {"selectors.yml": "selectors:\n- {name: a, definition: a}\n- name: b\n  definition: x:y"},
    ),
    ("models/a.sql:2", "something undefined", sql("{{ config(unique_key=id) }}")),
    ("models/a.sql:2", "it is empty", sql("{{ config(materialized=none) }}")),
    ("models/a.sql:3", "cannot be 'Public'", sql("{{ config(\naccess='Public') }}")),
    ("models/a.sql:2", "expected an expression", sql("{{ config(pre_hook='{{ 1 + }}') }}")),
    ("models/a.sql:2", "cycle", sql("{{ ref('a') }}")),
    ("models/p.yml:6", "must be text", described("    config:\n      materialized: [table]")),
    ("models/p.yml:5", "no group named", described("    group: money")),
    ("models/p.yml:5", "must be a list", described("    versions: {v: 1}")),
    ("models/p.yml:6", "reads as True", described("    columns:\n      - name: on")),
    ("models/p.yml:7", "docs block", column("description: \"{{ doc('gone') }}\"")),
    ("models/p.yml:7", "cannot be 'NOT_NULL'", column("constraints: [{type: NOT_NULL}]")),
    ("models/p.yml:9", "'fatal'", column("tests:\n          - unique:\n              config: {severity: fatal}")),
    ("models/p.yml:7", "Two tests", column("tests: [unique, unique]")),
    ("models/p.yml:3", "did you mean `tables`", {"models/p.yml": SOURCE + "    table: []"}),
    (
        "models/p.yml:5",
        "reads as 202401",
        {"models/p.yml": SOURCE + "    tables:\n    - name: t\n      identifier: 2024_01"},
    ),
    ("models/p.yml:3", "must be a call", {"models/p.yml": "snapshots:\n- name: s\n  relation: orders"}),
    (
        "seeds/s.csv",
        "its hooks",
        {"seeds/s.csv": "a", "dbt_project.yml": PROJECT + "seeds: {+post-hook: \"{{ ref('orders') }}\"}"},
    ),
    ("tests/fixtures/x/f.csv", "Two fixtures", {"tests/fixtures/f.csv": "a", "tests/fixtures/x/f.csv": "a"}),
]

WARNED = [
    (
        "model.kit.part",
        "the root project's model.shop.orders",
        {"dbt_packages/kit/dbt_project.yml": "name: kit", "dbt_packages/kit/models/part.sql": "{{ ref('orders') }}"},
    ),
    ("catalogs.yml", "not supported", {"catalogs.yml": "catalogs: []"}),
    ("models/p.yml:7", "did you mean `tests`", column("test: [unique]")),
    ("models/p.yml:5", "put it under `config`", described("    materialized: table")),
    ("models/p.yml:1", "did you mean `models`", {"models/p.yml": "model: []"}),
    ("models/p.yml:8", "repeats the key `tests`", column("tests: [unique]\n        tests: [not_null]")),
    (
        "'orders'",
        "constraints are not applied",
        column("data_type: int\n        constraints: [{type: not_null}]\n    config: {contract: {enforced: true}}"),
    ),
]


def parse(project, files, exits):
    for name, text in {"models/orders.sql": "select 1 as id", "models/other.sql": "select 1", **files}.items():
        project.write(name, text)
    return project.run("parse", exits=exits)


@pytest.mark.parametrize(("place", "cause", "files"), REFUSED)
def test_a_refusal_gives_its_place(project, place, cause, files):
    output = parse(project, files, exits=2)
    assert place in output
    assert cause in output


@pytest.mark.parametrize(("place", "cause", "files"), WARNED)
def test_what_has_no_effect_is_pointed_out(project, place, cause, files):
    output = parse(project, files, exits=0)
    assert place in output
    assert cause in output


def test_constants_stand_for_text_where_dbt_takes_them(project):
    files = column("config: {tags: [2024]}\n        constraints: [{type: check, expression: true}]")
    assert "WARNING" not in parse(project, files, exits=0)
