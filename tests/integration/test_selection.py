"""Node selection. The expected names are what dbt-core 1.11.7 lists for the same project and arguments."""

import json

import pytest
from selection_project import edit_project, write_project

CHOSEN_BY_DBT = {
    "-s orders": "linked one_order orders unique_id",
    "-s +orders": "erp.orders linked one_order orders stg_orders totals unique_id",
    "-s 1+sales": "linked one_order orders people.v2 sales totals unique_id",
    "-s stg_people+1": "linked people.v1 people.v2 people.v3 stg_people",
    "-s @stg_orders": (
        "board countries erp.orders erp.people linked one_order orders people.v2 sales stg_orders stg_people "
        "totals unique_id"
    ),
    "-s people": "people.v1 people.v2 people.v3",
    "-s people.v1 people_v3": "people.v1 people.v3",
    "-s marts.deep": "sales totals",
    "-s shop.staging.*": "linked stg_orders stg_people totals",
    "-s *_orders": "stg_orders totals",
    "-s stg_*": "",
    "-s marts.*.*": "people.v1 people.v2 people.v3 sales totals",
    "-s models/marts/deep/": "sales totals",
    "-s path:models/**/stg_*.sql": "linked stg_orders stg_people totals",
    "-s path:models/marts.yml": ("board linked one_order orders people.v1 people.v2 people.v3 sales totals unique_id"),
    "-s sales.sql file:countries": "countries sales totals",
    "-s tag:night*,version:latest": "people.v2",
    "-s tag:raw+1": "erp.orders stg_orders totals",
    "-s source:erp": "erp.added erp.orders erp.people",
    "-s source:shop.*.peo*": "erp.people",
    "-s +exposure:board --exclude resource_type:test tag:nightly": (
        "board countries erp.orders erp.people stg_orders stg_people"
    ),
    "-s group:finance": "sales totals",
    "-s access:public": "people.v1 people.v2 people.v3",
    "-s version:old version:prerelease": "people.v1 people.v3",
    "-s version:none,package:this --indirect-selection empty": "added blank orders sales stg_orders stg_people",
    "-s config.materialized:table": "linked one_order orders unique_id",
    "-s config.meta.team:fin,config.contract.enforced:true": "linked one_order orders unique_id",
    "-s config.severity:WARN": "unique_id",
    "-s test_type:singular test_name:relationships": "linked totals",
    "-s test_type:generic": "linked unique_id",
    "-s test_type:unit": "one_order",
    "-s unit_test:shop.one_*": "one_order",
    "-s orders --exclude stg_people": "one_order orders unique_id",
    "-s orders --indirect-selection cautious": "one_order orders unique_id",
    "-s orders stg_people --indirect-selection cautious": "linked one_order orders stg_people unique_id",
    "-s sales --indirect-selection buildable": "sales totals",
    "-s orders --indirect-selection buildable": "one_order orders unique_id",
    "-s orders --indirect-selection empty": "one_order orders",
    "-s blank": "blank",
    "--selector most": "erp.people linked one_order orders people.v2 people.v3 stg_people unique_id",
    "--selector careful": "one_order orders",
    "--selector both": (
        "countries erp.orders erp.people linked one_order orders people.v2 sales stg_orders stg_people totals unique_id"
    ),
    "--exclude models/marts source:*": "added blank board countries stg_orders stg_people",
    "-s state:new --indirect-selection empty": "added erp.added",
    "-s state:modified --indirect-selection empty": (
        "added board countries erp.people orders sales stg_orders unique_id"
    ),
    "-s state:unmodified --indirect-selection empty": (
        "blank erp.added erp.orders linked one_order people.v1 people.v2 people.v3 stg_people totals"
    ),
    "-s state:modified.body --indirect-selection empty": "added countries stg_orders unique_id",
    "-s state:modified.configs --indirect-selection empty": "added erp.added unique_id",
    "-s state:modified.relation --indirect-selection empty": "added erp.added erp.people stg_orders",
    "-s state:modified.macros --indirect-selection empty": "orders",
    "-s state:modified.contract --indirect-selection empty": "added orders",
    "-s state:modified.persisted_descriptions --indirect-selection empty": "added sales",
}


@pytest.fixture
def edited(project):
    write_project(project)
    project.run("parse", "--target-path", "saved")
    edit_project(project)
    return project


def listed(project, arguments):
    return " ".join(sorted(project.run("ls", "-q", "--state", "saved", "--output", "name", *arguments.split()).split()))


def test_selectors_choose_what_dbt_chooses(edited):
    assert {arguments: listed(edited, arguments) for arguments in CHOSEN_BY_DBT} == CHOSEN_BY_DBT


def test_results_and_freshness_come_from_saved_artifacts(edited):
    def freshness(orders, people):
        times = {"orders": orders, "people": people}
        results = [{"unique_id": f"source.shop.erp.{name}", "max_loaded_at": time} for name, time in times.items()]
        return json.dumps({"results": results})

    results = [
        {"unique_id": "model.shop.blank", "status": "error"},
        {"unique_id": "model.shop.sales", "status": "success"},
    ]
    edited.write("saved/run_results.json", json.dumps({"results": results}))
    edited.write("saved/sources.json", freshness("2026-01-02T10:00:00+00:00", "2026-01-02T10:00:00+00:00"))
    edited.write("target/sources.json", freshness("2026-01-02T10:00:01+00:00", "2026-01-02T11:00:00+01:00"))
    assert listed(edited, "-s result:error source_status:fresher") == "blank erp.orders"


def test_the_default_selector_applies_only_when_nothing_else_is_given(edited):
    edited.write("selectors.yml", "selectors: [{name: usual, default: true, definition: blank}]")
    assert listed(edited, "") == "blank"
    assert listed(edited, "-s added") == "added"


def test_a_criterion_that_matches_nothing_is_a_warning(edited):
    assert "'tag:none,orders' matches no enabled node" in edited.run("ls", "-s", "orders", "tag:none,orders")
    edited.run("--warn-error", "ls", "-s", "orders", "--exclude", "nope", exits=2)


def test_breaking_a_contract_warns_unless_the_model_has_a_version(project):
    properties = "models: [{name: m, config: {contract: {enforced: true}}, columns: [{name: %s, data_type: int}]%s}]"
    project.write("models/m.sql", "select 1")
    for versions, exits in [("", 0), (", versions: [{v: 1}]", 2)]:
        project.write("models/m.yml", properties % ("a", versions))
        project.run("parse", "--target-path", "saved")
        project.write("models/m.yml", properties % ("b", versions))
        assert "column a was removed" in project.run("ls", "-s", "state:modified", "--state", "saved", exits=exits)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-s tags:a", "did you mean 'tag'"),
        ("-s @orders+", "both @"),
        ("-s state:changed", "modified.body"),
        ("-s state:new", "--state"),
        ("-s source:a.b.c.d", "too many parts"),
        ("--selector mots", "did you mean 'most'"),
    ],
)
def test_a_bad_selector_is_explained(edited, arguments, message):
    assert message in edited.run("ls", *arguments.split(), exits=2)


def test_a_named_selector_is_a_criterion_like_any_other(project):
    project.write("selectors.yml", "selectors: [{name: first, definition: a}]")
    for name, sql in {"a": "select 1", "b": "from {{ ref('a') }}", "c": "select 1"}.items():
        project.write(f"models/{name}.sql", sql)
    assert project.run("-q", "ls", "-s", "selector:first+").split() == ["shop.a", "shop.b"]
    assert project.run("-q", "ls", "--exclude", "selector:first").split() == ["shop.b", "shop.c"]
