"""What parsing puts in manifest.json, and what it refuses."""

import pytest


def parsed(project, files, *arguments):
    for name, text in files.items():
        project.write(name, text)
    project.run("parse", *arguments)
    return project.artifact("manifest")


def project_file(settings):
    return "name: shop\nprofile: shop\n" + settings


def test_the_root_project_overrules_a_package(project):
    manifest = parsed(
        project,
        {
            "dbt_project.yml": project_file("models: {kit: {+materialized: view, +tags: root}}"),
            "dbt_packages/kit/dbt_project.yml": "name: kit\nmodels: {+tags: own, +meta: {a: 1}}",
            "dbt_packages/kit/models/part.sql": "{{ config(materialized='table', tags='call') }} select 1",
        },
    )
    config = manifest["nodes"]["model.kit.part"]["config"]
    assert (config["materialized"], config["tags"], config["meta"]) == ("view", ["own", "call", "root"], {"a": 1})


def test_a_list_from_the_project_file_is_not_shared_between_models(project):
    model = (
        "{% if execute %}{% do config.get('notes').append(1) %}{% endif %} select {{ config.get('notes') | length }} n"
    )
    project.write("dbt_project.yml", project_file("models: {+notes: [0]}"))
    project.write("models/a.sql", model)
    project.write("models/b.sql", model)
    project.run("run")
    assert project.sql("from a union all from b") == [(2,), (2,)]


def test_unrendered_config_keeps_the_template(project):
    settings = "models: {+schema: \"{{ var('place') }}\"}"
    manifest = parsed(
        project, {"dbt_project.yml": project_file(settings), "models/a.sql": "select 1"}, "--vars", "place: x"
    )
    node = manifest["nodes"]["model.shop.a"]
    assert (node["schema"], node["unrendered_config"]) == ("main_x", {"schema": "{{ var('place') }}"})


def test_vars_yml_serves_the_project_file_and_models(project):
    manifest = parsed(
        project,
        {
            "vars.yml": "vars: {place: x}",
            "dbt_project.yml": project_file("models: {+schema: \"{{ var('place') }}\"}"),
            "models/a.sql": "{{ config(alias=var('place')) }} select 1",
        },
    )
    assert manifest["nodes"]["model.shop.a"]["relation_name"] == '"db"."main_x"."x"'


def test_a_test_of_a_disabled_model_is_listed_but_never_runs(project):
    manifest = parsed(
        project,
        {
            "models/a.sql": "{{ config(enabled=false) }} select 1 as id",
            "models/a.yml": "models: [{name: a, columns: [{name: id, tests: [unique]}]}]",
        },
    )
    assert [node["config"]["enabled"] for node in manifest["nodes"].values()] == [False]
    assert list(manifest["disabled"]) == ["model.shop.a"]
    assert "unique_a_id" not in project.run("ls")


def test_the_enabled_one_of_two_namesakes_is_described(project):
    manifest = parsed(
        project,
        {
            "models/new/a.sql": "select 1",
            "models/old/a.sql": "{{ config(enabled=false) }} select 2",
            "models/a.yml": "models: [{name: a, description: words}]",
        },
    )
    assert manifest["nodes"]["model.shop.a"]["description"] == "words"
    assert manifest["disabled"]["model.shop.a"][0]["description"] == ""


def test_a_source_of_a_package_can_be_overridden(project):
    manifest = parsed(
        project,
        {
            "dbt_packages/kit/dbt_project.yml": "name: kit",
            "dbt_packages/kit/models/s.yml": "sources: [{name: raw, tables: [{name: a}, {name: b}]}]",
            "models/s.yml": "sources: [{name: raw, overrides: kit, schema: moved, tables: [{name: a, identifier: c}]}]",
        },
    )
    assert {key: source["relation_name"] for key, source in manifest["sources"].items()} == {
        "source.kit.raw.a": '"db"."moved"."c"',
        "source.kit.raw.b": '"db"."moved"."b"',
    }


def test_hooks_and_foreign_keys_make_edges(project):
    manifest = parsed(
        project,
        {
            "models/a.sql": "select 1",
            "models/b.sql": "select 1",
            "models/c.sql": "{{ config(post_hook=\"select * from {{ ref('a') }}\") }} select 1",
            "models/c.yml": "models: [{name: c, constraints: [{type: foreign_key, to: \"ref('b')\", columns: [id]}]}]",
        },
    )
    assert manifest["parent_map"]["model.shop.c"] == ["model.shop.a", "model.shop.b"]


def test_a_primary_key_is_inferred_from_tests(project):
    columns = "[{name: id, tests: [unique, not_null]}, {name: code, tests: [unique]}]"
    manifest = parsed(
        project, {"models/a.sql": "select 1", "models/a.yml": f"models: [{{name: a, columns: {columns}}}]"}
    )
    assert manifest["nodes"]["model.shop.a"]["primary_key"] == ["id"]


def test_a_python_model_is_a_table_with_its_inputs(project):
    manifest = parsed(
        project, {"models/a.sql": "select 1", "models/b.py": "def model(dbt, session):\n    return dbt.ref('a')"}
    )
    node = manifest["nodes"]["model.shop.b"]
    assert (node["language"], node["config"]["materialized"]) == ("python", "table")
    assert node["depends_on"]["nodes"] == ["model.shop.a"]


def test_an_overload_is_part_of_its_function(project):
    manifest = parsed(
        project,
        {
            "models/a.sql": "select 1 as n",
            "functions/twice.sql": "x * 2",
            "functions/twice_text.sql": "x || (from {{ ref('a') }})",
            "functions/f.yml": """
                functions: [{name: twice, returns: {data_type: int}, overloads: [{defined_in: twice_text}]}]
            """,
        },
    )
    (function,) = manifest["functions"].values()
    assert function["overloads"][0]["raw_body"] == "x || (from {{ ref('a') }})"
    assert function["depends_on"]["nodes"] == ["model.shop.a"]


def test_yaml_is_rendered_but_for_descriptions_and_tests(project):
    properties = """
        seeds:
          - name: a
            description: "{{ doc('words') }}"
            config:
              column_types:
                description: "{{ 'varchar' if target.type == 'duckdb' else 'string' }}"
                n: |
                  integer
            columns: [{name: n}]
    """
    files = {"seeds/a.csv": "n\n1", "seeds/a.yml": properties, "seeds/a.md": "{% docs words %} Some {% enddocs %}"}
    seed = parsed(project, files)["nodes"]["seed.shop.a"]
    assert (seed["description"], seed["doc_blocks"]) == ("Some", ["doc.shop.words"])
    assert seed["config"]["column_types"] == {"description": "varchar", "n": "integer"}


OLDER_SEMANTICS = """
    semantic_models:
      - {name: orders, model: "ref('orders')", measures: [{name: total, agg: sum, create_metric: true}]}
    metrics:
      - name: twice
        type: derived
        filter: "{{ Dimension('order__kind') }} = 1"
        type_params: {expr: total * 2, metrics: [total]}
"""
NEWER_SEMANTICS = """
    models:
      - name: orders
        semantic_model: {enabled: true}
        columns: [{name: id, entity: {type: primary, name: order}}, {name: day, granularity: day, dimension: time}]
        metrics: [{name: total, type: simple, agg: sum, filter: "{{ Dimension('order__day') }} is null"}]
    metrics:
      - {name: twice, type: derived, expr: total * 2, input_metrics: [{name: total}]}
"""


@pytest.mark.parametrize("semantics", [OLDER_SEMANTICS, NEWER_SEMANTICS], ids=["older", "newer"])
def test_metrics_join_the_graph(project, semantics):
    parents = parsed(project, {"models/orders.sql": "select 1", "models/s.yml": semantics})["parent_map"]
    assert parents["metric.shop.twice"] == ["metric.shop.total"]
    assert parents["metric.shop.total"] == ["semantic_model.shop.orders"]
    assert parents["semantic_model.shop.orders"] == ["model.shop.orders"]


def test_a_secret_that_reaches_a_config_is_masked_but_ids_are_kept(project):
    project.env |= {"DBT_ENV_SECRET_WORD": "orders", "COPY": "orders"}
    manifest = parsed(project, {"models/orders.sql": "{{ config(meta={'key': env_var('COPY')}) }} select 1"})
    node = manifest["nodes"]["model.shop.orders"]
    assert (node["unique_id"], node["config"]["meta"]) == ("model.shop.orders", {"key": "*****"})


def test_the_earliest_file_is_blamed_whichever_thread_fails_first(project):
    for number in range(100, 200):
        project.write(f"models/m{number}.sql", "{{ exceptions.raise_compiler_error('no') }}")
    assert "m100.sql" in project.run("parse", exits=2)


@pytest.mark.parametrize(
    ("setting", "meant"), [("unique_keys", "unique_key"), ("on_schema_chnage", "on_schema_change")]
)
def test_a_misspelt_incremental_setting_is_pointed_out(project, setting, meant):
    project.write("models/a.sql", f"{{{{ config(materialized='incremental', {setting}='fail') }}}} select 1")
    assert f"did you mean `{meant}`" in project.run("parse")
    project.run("--warn-error", "parse", exits=2)


def test_a_config_path_with_no_node_is_pointed_out(project):
    project.write("dbt_project.yml", project_file("models: {shop: {marts: {+tags: a}, mart: {+tags: b}}}"))
    project.write("models/mart/a.sql", "select 1")
    output = project.run("parse")
    assert "models.shop.marts" in output
    assert "models.shop.mart\n" not in output


MICROBATCH = "materialized='incremental', incremental_strategy='microbatch', event_time='at'"
REFUSALS = {
    "did you mean 'orders'": {"models/a.sql": "select * from {{ ref('odrers') }}"},
    "which is disabled": {"models/a.sql": "{{ ref('b') }}", "models/b.sql": "{{ config(enabled=false) }}"},
    "would both be built as": {"models/a.sql": "{{ config(alias='ORDERS') }}"},
    "as_bool": {"dbt_project.yml": project_file("models: {+enabled: \"{{ env_var('UNSET', 'false') }}\"}")},
    "'enabled' must be true or false": {"models/a.sql": "{{ config(enabled=var('unset')) }}"},
    "private to the group 'money'": {
        "models/a.sql": "{{ ref('orders') }}",
        "models/a.yml": "models: [{name: orders, group: money, access: private}]",
        "models/b.yml": "groups: [{name: money, owner: {name: x}}]",
    },
    "no group named 'money'": {"models/a.sql": "{{ config(group='money') }}"},
    "described twice": {"models/a.yml": "models: [{name: orders}]", "models/b.yml": "models: [{name: orders}]"},
    "Two macros": {"macros/a.sql": "{% macro m() %}{% endmacro %}{% macro m() %}{% endmacro %}"},
    "name the package too": {
        "models/a.sql": "{{ ref('part') }}",
        "dbt_packages/x/dbt_project.yml": "name: x",
        "dbt_packages/x/models/part.sql": "select 1",
        "dbt_packages/y/dbt_project.yml": "name: y",
        "dbt_packages/y/models/part.sql": "{{ config(alias='other') }}",
    },
    "needs `begin`": {"models/a.sql": f"{{{{ config({MICROBATCH}, batch_size='day') }}}}"},
    "hour, day, week": {"models/a.sql": f"{{{{ config({MICROBATCH}, begin='2024-01-01', batch_size='days') }}}}"},
    "needs `updated_at`": {
        "snapshots/s.yml": """
            snapshots: [{name: s, relation: ref('orders'), config: {strategy: timestamp, unique_key: id}}]
        """
    },
    "--no-version-check": {"dbt_project.yml": project_file("require-dbt-version: '<1.0.0'")},
    "run `drip deps`": {"packages.yml": "packages: [{local: ../kit}]"},
    "no fixture named 'rows'": {
        "models/a.yml": "unit_tests: [{name: t, model: orders, given: [], expect: {format: csv, fixture: rows}}]"
    },
    "models/a.yml:4": {"models/a.yml": "\nmodels:\n  - name: orders\n    config: {schema: \"{{ var('unset') }}\"}"},
    "`columns` must be a list": {"models/a.yml": "models: [{name: orders, columns: {id: 1}}]"},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_mistake_is_refused_with_its_cause(project, message):
    for name, text in {"models/orders.sql": "select 1 as id", **REFUSALS[message]}.items():
        project.write(name, text)
    assert message in project.run("parse", exits=2)


def test_ref_means_the_seed_when_a_model_has_its_name(project):
    project.write("seeds/a.csv", "id\n1\n")
    project.write("models/a.sql", "{{ config(alias='other') }} select 2")
    project.write("models/b.sql", "from {{ ref('a') }}")
    assert "have the same name" in project.run("parse")
    assert project.artifact("manifest")["parent_map"]["model.shop.b"] == ["seed.shop.a"]


def test_selectors_are_spelt_out_in_the_manifest(project):
    selectors = """
        selectors:
          - {name: one, definition: "2+tag:a"}
          - {name: two, definition: {union: [{method: selector, value: one}, {exclude: [{path: x}, "@b"]}]}}
    """
    manifest = parsed(project, {"selectors.yml": selectors})
    excluded = [{"method": "path", "value": "x"}, {"method": "fqn", "value": "b", "childrens_parents": True}]
    assert manifest["selectors"]["two"]["definition"] == {
        "union": [{"method": "tag", "value": "a", "parents": True, "parents_depth": "2"}, {"exclude": excluded}]
    }


def test_a_macro_depends_on_what_it_dispatches_and_calls_through_a_variable(project):
    macros = """
        {% macro cents() %}{% endmacro %} {% macro default__cents() %}{% endmacro %} {% macro other() %}{% endmacro %}
        {% macro caller_of(kit) %}{{ adapter.dispatch('cents')() }} {{ kit.other() }}{% endmacro %}
    """
    used = parsed(project, {"macros/m.sql": macros})["macros"]["macro.shop.caller_of"]["depends_on"]["macros"]
    assert used == ["macro.shop.cents", "macro.shop.default__cents", "macro.shop.other"]


def test_described_macro_arguments_are_validated_on_request(project):
    project.write("dbt_project.yml", project_file("flags: {validate_macro_args: true}"))
    project.write("macros/m.sql", "{% macro m(a, b=1) %}{% endmacro %} {% macro n(c) %}{% endmacro %}")
    project.write("macros/m.yml", "macros: [{name: m, arguments: [{name: a, type: 'list[texts]'}]}]")
    output = project.run("parse")
    assert "the arguments a, but it takes a, b" in output
    assert "the type list[texts]" in output
    arguments = project.artifact("manifest")["macros"]["macro.shop.n"]["arguments"]
    assert arguments == [{"name": "c", "type": None, "description": ""}]


@pytest.mark.parametrize(("flag", "modified"), [("false", ["a", "b", "t"]), ("true", [])])
def test_another_environment_modifies_nothing_when_templates_are_compared(project, flag, modified):
    files = {
        "dbt_project.yml": project_file(f"flags: {{state_modified_compare_more_unrendered_values: {flag}}}"),
        "models/a.sql": "{{ config(materialized=var('kind')) }} select 1",
        "models/b.sql": "select 1",
        "models/p.yml": """
            models: [{name: b, config: {materialized: "{{ var('kind') }}"}}]
            sources: [{name: s, schema: "{{ var('kind') }}", tables: [{name: t}]}]
        """,
    }
    parsed(project, files, "--vars", "kind: table", "--target-path", "target")
    (project.root / "target").rename(project.root / "state")
    listed = project.run("-q", "ls", "-s", "state:modified", "--state", "state", "--vars", "kind: view")
    assert sorted(line.split(".")[-1] for line in listed.split()) == modified
