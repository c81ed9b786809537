"""What a run does and says: order, failures, signals, logs and artifacts."""

import json
import os
import pty
import signal
import subprocess

import pytest
from dbt_artifacts_parser import parser
from project import DRIP

ENDLESS = "{{ config(materialized='table') }} select sum(hash(range)) as n from range({{ var('rows', 10 ** 13) }})"


def statuses(project):
    return {name: result["status"] for name, result in project.results().items()}


def wait_for(process, text):
    assert any(text in line for line in process.stdout)


@pytest.fixture
def shop(project):
    project.sql("create table feed as select 1 as id, now()::timestamp as loaded_at")
    project.write("dbt_project.yml", "name: shop\nprofile: shop\non-run-start: select 1\n")
    project.write("seeds/codes.csv", "code\na\n")
    project.write("models/orders.sql", "select id from {{ source('app', 'feed') }} {{ log('hello', info=true) }}")
    project.write("models/broken.sql", "select nothing from {{ ref('orders') }}")
    project.write("models/after.sql", "select * from {{ ref('broken') }}")
    project.write(
        "models/properties.yml",
        """
        sources:
          - name: app
            schema: main
            config: {loaded_at_field: loaded_at, freshness: {warn_after: {count: 1, period: day}}}
            tables: [{name: feed}, {name: absent}]
        models: [{name: orders, columns: [{name: id, data_tests: [unique]}]}]
        exposures: [{name: board, type: dashboard, owner: {name: Ann}, depends_on: ["ref('orders')"]}]
        """,
    )
    return project


def test_a_run_ends_with_its_failures_what_to_do_and_the_counts(shop):
    output = shop.run("build", exits=1)
    ending = output.split("Finished running")[1]
    assert "Failure in model broken (models/broken.sql)" in ending
    assert "target/compiled/shop/models/broken.sql" in ending
    assert "`drip retry` runs only the 2 nodes" in ending
    assert ending.endswith("Done. PASS=4 WARN=0 ERROR=1 SKIP=1 NO-OP=1 TOTAL=7\n")
    assert "\033" not in output


def test_a_run_ends_with_how_to_repair_drift(project):
    later = "{% if is_incremental() %} where n > (select max(n) from {{ this }}) {% endif %}"
    project.write("models/orders.sql", "{{ config(materialized='incremental') }} from feed " + later)
    project.sql("create table feed as select 2 as n")
    assert "Next:" not in project.run("run")
    project.sql("insert into feed values (1)")
    assert "drip reconcile --select orders --repair" in project.run("reconcile", exits=1).split("Next:")[1]
    assert "Next:" not in project.run("reconcile", "--repair")


def test_artifacts_load_in_dbt_artifacts_parser(shop):
    shop.env["DBT_ENV_CUSTOM_ENV_job"] = "nightly"
    shop.run("build", exits=1)
    results = parser.parse_run_results_v6(shop.artifact("run_results"))
    assert (len(results.results), results.metadata.env) == (7, {"job": "nightly"})
    assert parser.parse_manifest_v12(shop.artifact("manifest")).metadata.invocation_id == results.metadata.invocation_id
    shop.run("source", "freshness", exits=1)
    sources = parser.parse_sources_v3(shop.artifact("sources"))
    assert sorted(result.status.value for result in sources.results) == ["pass", "runtime error"]
    shop.run("docs", "generate")
    catalog = parser.parse_catalog_v1(shop.artifact("catalog"))
    assert (sorted(catalog.nodes), list(catalog.sources)) == (
        ["model.shop.orders", "seed.shop.codes"],
        ["source.shop.app.feed"],
    )


def test_no_write_json_writes_no_artifact(shop):
    shop.run("seed", "--no-write-json")
    assert not list(shop.root.glob("target/*.json"))


def test_the_json_log_has_node_info(shop):
    events = [json.loads(line) for line in shop.run("build", "--log-format", "json", "-d", exits=1).splitlines()]

    def nodes(name):
        infos = [event["data"].get("node_info") for event in events if event["info"]["name"] == name]
        return {info["node_name"]: info["node_status"] for info in infos if info}

    assert nodes("LogModelResult") == {"orders": "success", "broken": "error"}
    assert nodes("LogSeedResult") == {"codes": "success"}
    assert nodes("LogTestResult") == {"unique_orders_id": "pass"}
    assert nodes("JinjaLogInfo") == {"orders": "started"}
    assert nodes("NodeFinished")["after"] == "skipped"
    assert events[-1]["data"]["success"] is False


def test_a_follower_of_the_json_log_finds_the_manifest(shop):
    shop.write(
        "models/early.sql", "select size from read_text('target/manifest.json') {{ config(materialized='table') }}"
    )
    events = [json.loads(line) for line in shop.run("run", "--log-format", "json", "-d", exits=1).splitlines()]

    assert shop.sql("select size > 0 from early") == [(True,)]
    assert any(event["data"].get("adapter_name") == "duckdb" for event in events)


def test_a_seed_is_loaded_before_it_is_read_as_a_source(project):
    project.write("seeds/codes.csv", "code\na\n")
    project.write("models/sources.yml", "sources: [{name: raw, schema: main, tables: [{name: CODES}]}]")
    project.write("models/listed.sql", "{{ config(materialized='table') }} from {{ source('raw', 'CODES') }}")
    project.run("build", "--threads", "1")
    project.write("seeds/codes.csv", "code\nb\n")
    project.run("build", "--threads", "1")
    assert project.sql("from listed") == [("b",)]
    project.write("seeds/codes.csv", 'code\n"c\n')
    project.run("build", exits=1)
    assert statuses(project) == {"codes": "error", "listed": "success"}


def test_the_catalog_has_statistics_and_stored_failures(project):
    project.write("tests/kept.sql", "{{ config(store_failures=true) }} select 1 as id where false")
    project.write(
        "macros/catalog.sql",
        """{% macro get_catalog(database, schemas) %}{% set query %}
            select table_schema, table_name, column_name,
                'Rows' as "stats:rows:label", 7.0 as "stats:rows:value", true as "stats:rows:include",
                1 as "stats:size:value", false as "stats:size:include"
            from information_schema.columns
        {% endset %}{{ return(run_query(query)) }}{% endmacro %}""",
    )
    project.run("test")
    project.run("docs", "generate")
    (entry,) = project.artifact("catalog")["nodes"].values()
    assert {name: statistic["value"] for name, statistic in entry["stats"].items()} == {"rows": 7, "has_stats": True}


def test_the_semantic_manifest_has_the_metrics_and_both_kinds_of_time_spine(project):
    project.write("models/metricflow_time_spine.sql", "select current_date as date_day")
    project.write("models/hours.sql", "select now() as hour")
    project.write(
        "models/semantic.yml",
        """
        models:
          - {name: hours, time_spine: {standard_granularity_column: hour}, columns: [{name: hour, granularity: hour}]}
        semantic_models:
          - {name: clock, model: "ref('hours')", measures: [{name: ticks, agg: count, create_metric: true}]}
        """,
    )
    project.run("parse")
    semantic = project.artifact("semantic_manifest")
    assert [metric["name"] for metric in semantic["metrics"]] == ["ticks"]
    assert semantic["semantic_models"][0]["node_relation"]["alias"] == "hours"
    (declared,), (named,) = semantic["project_configuration"].values()
    assert declared["primary_column"] == {"name": "hour", "time_granularity": "hour"}
    assert named == {"location": '"db"."main"."metricflow_time_spine"', "column_name": "date_day", "grain": "day"}


def test_quiet_prints_only_errors_while_the_log_has_every_statement(shop):
    assert shop.run("run", "-q", "-s", "orders") == ""
    assert 'select id from "db"."main"."feed"' in (shop.root / "logs/dbt.log").read_text()
    assert "nothing" in shop.run("run", "-q", exits=1)


def test_the_log_is_rotated(shop):
    shop.run("build", "--log-file-max-bytes", "300", exits=1)
    assert sorted(path.name for path in shop.root.glob("logs/*")) == ["dbt.log", *(f"dbt.log.{n}" for n in range(1, 6))]


@pytest.mark.parametrize(
    ("options", "exits", "is_said"),
    [
        ("{}", 0, True),
        ("{error: all}", 2, True),
        ("{error: [NothingToDo]}", 2, True),
        ("{include: '*', exclude: [NothingToDo]}", 0, True),
        ("{error: all, silence: [NothingToDo]}", 0, False),
        ("{error: [NothingTodo]}", 2, False),
        ("{error: [SemanticValidationFailure]}", 0, True),
    ],
)
def test_warn_error_options(project, options, exits, is_said):
    assert ("Nothing to do" in project.run("run", "--warn-error-options", options, exits=exits)) == is_said


def test_closing_hooks_see_results_and_schemas(project):
    hook = (
        "{% for r in results %}{{ print([r.node.name, r.status.value, r['failures'], "
        "r.timing[1].completed_at.year > 2000, r.node.to_dict().unique_id]) }}{% endfor %}"
        "{{ print(database_schemas) if execute }}"
    )
    project.write("dbt_project.yml", json.dumps({"name": "shop", "profile": "shop", "on-run-end": hook}))
    project.write("models/orders.sql", "select 1 as id")
    assert project.run("run", "-q") == "['orders', 'success', None, True, 'model.shop.orders']\n[('db', 'main')]\n"
    assert project.run("run", "-q", "--no-print") == ""


@pytest.mark.parametrize(("skips", "status"), [(False, "success"), (True, "skipped")])
def test_a_failed_opening_hook_fails_the_run(project, skips, status):
    settings = {"on-run-start": ["from nowhere", "select 1"], "flags": {"skip_nodes_if_on_run_start_fails": skips}}
    project.write("dbt_project.yml", json.dumps({"name": "shop", "profile": "shop", **settings}))
    project.write("models/orders.sql", "select 1 as id")
    project.run("run", exits=1)
    assert statuses(project) == {"shop-on-run-start-0": "error", "shop-on-run-start-1": "skipped", "orders": status}


def test_fail_fast_cancels_what_is_running(project):
    project.write("models/a_endless.sql", ENDLESS)
    project.write("models/b_broken.sql", "select nothing")
    project.write("models/c_waiting.sql", "select * from {{ ref('a_endless') }}")
    project.run("run", "--fail-fast", exits=1)
    assert statuses(project) == {"a_endless": "skipped", "b_broken": "error", "c_waiting": "skipped"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_statement_and_retry_goes_on(project, number):
    project.write("models/first.sql", "select 1 as n")
    project.write("models/slow.sql", "-- {{ ref('first') }}\n" + ENDLESS)
    project.write("models/last.sql", "select * from {{ ref('slow') }}")
    project.run("run", "--vars", "rows: 1")
    before = project.sql("from slow")
    with project.start("--debug", "run") as process:
        wait_for(process, "sum(hash(range))")
        process.send_signal(number)
        process.send_signal(number)  # as `timeout` does
        assert "Cancelled: slow" in process.communicate(timeout=60)[0]
    assert process.returncode == 2
    assert project.sql("from slow") == before
    assert statuses(project) == {"first": "success", "slow": "error", "last": "skipped"}
    project.run("retry", "--vars", "rows: 2")
    assert statuses(project) == {"slow": "success", "last": "success"}


def test_a_terminal_shows_what_is_running(project):
    project.write("models/slow.sql", ENDLESS)
    screen, terminal = pty.openpty()
    environment = {**project.env, "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([DRIP, "run"], cwd=project.root, env=environment, stdout=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"0 of 1 done, 1 running" not in shown:
            shown += os.read(screen, 4096)
        process.terminate()
        while b"Done." not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"s  slow" in shown
    assert b"\033[31mERROR" in shown


def test_single_threaded_uses_one_worker(shop):
    assert "Concurrency: 1 threads" in shop.run("seed", "--single-threaded")


def test_retry_keeps_the_target_and_calls_a_failed_macro_again(project):
    project.set_outputs(
        dev={"type": "duckdb", "path": "db.duckdb"}, prod={"type": "duckdb", "path": "db.duckdb", "schema": "live"}
    )
    project.write(
        "macros/note.sql",
        "{% macro note(n) %}{% call statement() %}insert into notes values ('{{ target.schema }}', {{ n }})"
        "{% endcall %}{% endmacro %}",
    )
    project.run("run-operation", "note", "--args", "n: 7", "--target", "prod", exits=1)
    project.sql("create table notes (place text, n int)")
    project.env["DBT_TARGET"] = "dev"
    project.run("retry")
    assert "Nothing to do" in project.run("retry")
    assert project.sql("from notes") == [("live", 7)]


def test_retry_does_not_pass_a_masked_secret_off_as_a_var(project):
    project.env["DBT_ENV_SECRET_KEY"] = "quince4417"
    project.write("models/broken.sql", "select '{{ var('key') }}' from nowhere")
    project.run("run", "--vars", "key: quince4417", exits=1)
    assert "quince4417" not in (project.root / "target/run_results.json").read_text()
    assert "pass --vars" in project.run("retry", exits=2)


def test_clone_copies_the_saved_environment(project):
    project.set_outputs(
        dev={"type": "duckdb", "path": "db.duckdb"}, prod={"type": "duckdb", "path": "db.duckdb", "schema": "live"}
    )
    project.write("models/orders.sql", "{{ config(materialized='table') }} select '{{ target.name }}' as origin")
    project.run("run", "--target", "prod", "--target-path", "saved")
    assert "--state" in project.run("clone", exits=2)
    project.run("clone", "--state", "saved")
    assert project.sql("from main.orders") == [("prod",)]


def test_a_database_that_cannot_be_opened_stops_the_run_with_one_error(shop):
    shop.set_outputs(dev={"type": "duckdb", "path": "no/such/folder.duckdb"})
    output = shop.run("build", exits=2)
    assert "no/such" in output
    assert "macro" not in output
    assert "START" not in output


def test_a_syntax_error_shows_its_line_once(project):
    project.write("models/bad.sql", "selec 1")
    assert project.run("run", exits=1).count(": selec 1") == 1
