"""Flags, variables, help, and the commands that build nothing."""

import json
import os
import re
import shutil
import subprocess

import pytest
from project import DRIP


def commands():
    overview = subprocess.run([DRIP, "--help"], capture_output=True, text=True, check=True).stdout
    return re.findall(r"^  ([a-z-]+(?: [a-z]+)?)  +[A-Z]", overview, re.MULTILINE)


def listed(project, *arguments):
    return project.run("--quiet", "ls", *arguments).splitlines()


@pytest.fixture
def shop(project):
    project.write("models/orders.sql", "{{ config(tags=['daily']) }} select 1 as id from {{ source('app', 'feed') }}")
    project.write("analyses/look.sql", "select 1")
    project.write(
        "models/properties.yml",
        """
        sources: [{name: app, tables: [{name: feed}]}]
        models: [{name: orders, columns: [{name: id, data_tests: [unique]}]}]
        exposures: [{name: board, type: dashboard, owner: {name: Ann}, depends_on: ["ref('orders')"]}]
        """,
    )
    return project


def test_each_command_has_help_with_an_example(project):
    assert len(commands()) > 20
    for command in commands():
        example = project.run(*command.split(), "--help").split("Example:\n")[1].splitlines()[0]
        assert f"drip {command}" in example


def test_version_has_the_form_that_tools_read(project):
    assert re.match(r"Core:\n  - installed: 1\.11\.\d+\n(.|\n)*drip \d+\.\d+\.\d+", project.run("--version"))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("biuld", "did you mean 'build'"),
        ("docs genrate", "did you mean 'docs generate'"),
        ("run --ful-refresh", "did you mean '--full-refresh'"),
        ("test --full-refresh", "does not take --full-refresh"),
        ("run orders", "use --select"),
        ("run --select", "--select needs a value"),
        ("run --threads many", "whole number"),
        ("run --threads -3", "between 1 and"),
        ("run --vars a:1", "YAML mapping"),
        ("run --log-format xml", "text|debug|json|default"),
        ("run --event-time-start 2026-01-01", "give both"),
        ("run --event-time-start 2026-01-02 --event-time-end 2026-01-01", "must be earlier"),
        ("run --event-time-start monday --event-time-end 2026-01-01", "not 'monday'"),
        ("run --sample soon", "3 days"),
        ("run --warn-error-options {eror}", "did you mean 'error'"),
        ("ls --resource-type modle", "did you mean 'model'"),
        ("run --defer", "--state"),
        ("show", "--select or --inline"),
        ("retry", "no earlier run"),
        ("run --project-dir nowhere", "no dbt_project.yml"),
    ],
)
def test_a_bad_command_line_says_what_is_wrong(project, typed, said):
    assert said in project.run(*typed.split(), exits=2)


def test_flags_go_before_or_after_the_command_and_idle_ones_are_accepted(shop):
    idle = ["--no-partial-parse", "--no-send-anonymous-usage-stats", "--cache-selected-only", "-r", "timing.txt"]
    output = shop.run("-q", *idle, "--target=dev", "list", "-sorders", "--indirect-selection", "EMPTY", *idle)
    assert output == "shop.orders\n"


def test_typed_flags_beat_variables_which_beat_the_project(project):
    project.write("dbt_project.yml", "name: shop\nprofile: shop\nflags: {printer_width: 11}\n")

    def width(*arguments):
        return project.run("-q", "compile", "--inline", "{{ flags.PRINTER_WIDTH }}", *arguments).strip()

    assert width() == "11"
    project.env["DBT_PRINTER_WIDTH"] = "22"
    assert width() == "22"
    project.env["DBT_ENGINE_PRINTER_WIDTH"] = "33"
    assert width() == "33"
    assert width("--printer-width", "44") == "44"


def test_the_project_is_found_from_a_folder_inside_it(shop):
    subprocess.run([DRIP, "parse", "--log-path", "here"], cwd=shop.root / "models", env=shop.env, check=True)
    assert "model.shop.orders" in shop.artifact("manifest")["nodes"]
    assert (shop.root / "models/here/dbt.log").exists()
    assert not (shop.root / "db.duckdb").exists()


def test_ls_outputs(shop):
    assert listed(shop) == ["exposure:shop.board", "shop.orders", "source:shop.app.feed", "shop.unique_orders_id"]
    assert listed(shop, "--output", "name", "--resource-type", "source", "analysis") == ["look", "app.feed"]
    assert listed(shop, "--output", "path", "--models", "+orders+") == ["models/orders.sql"]
    assert listed(shop, "--exclude-resource-type", "test exposure source") == ["shop.orders"]
    (line,) = listed(shop, "-m", "orders", "--output", "json", "--output-keys", "name config.tags", "nothing")
    assert json.loads(line) == {"name": "orders", "config.tags": ["daily"]}


def test_compile_prints_only_the_named_node(shop):
    shop.write("models/order.sql", "select 2")
    output = shop.run("compile", "--select", "+orders")
    assert 'select 1 as id from "db"."app"."feed"' in output
    assert output.count("Compiled node") == 1
    inline = json.loads(shop.run("-q", "compile", "--inline", "from {{ ref('orders') }}", "--output", "json"))
    assert inline == {"compiled": 'from "db"."main"."orders"'}
    assert not any("inline" in key for key in shop.artifact("manifest")["nodes"])


def test_show_limits_rows(project):
    project.write("models/numbers.sql", "select range as n, date '2026-01-02' as day from range(9) order by n")
    assert project.run("show", "--select", "numbers").count("2026-01-02") == 5
    shown = json.loads(project.run("-q", "show", "-s", "numbers", "--limit", "-1", "--output", "json"))
    assert shown == {"node": "numbers", "show": [{"n": n, "day": "2026-01-02"} for n in range(9)]}
    assert project.run("show", "--inline", "select 'x' || 1 from range(9) limit 7;").count("x1") == 5
    direct = project.run("-q", "show", "--inline-direct", "select '{{' as a from range(3)", "--limit", "2")
    assert direct.count("{{") == 2
    assert "nowhere" in project.run("show", "--inline", "from nowhere", exits=2)


def test_debug_all_names_the_output_that_fails(project):
    project.set_outputs(
        dev={"type": "duckdb", "path": "db.duckdb"},
        lost={"type": "duckdb", "path": "no/such/folder.duckdb"},
        odd={"type": "dukdb"},
    )
    assert "All checks passed!" in project.run("debug")
    output = project.run("debug", "--all", exits=1)
    assert output.count("OK connection ok") == 1
    assert "no/such" in output
    assert "dukdb" in output
    assert "2 checks failed" in output


def test_clean_does_not_go_through_a_link_out_of_the_project(project, tmp_path):
    (tmp_path / "elsewhere/keep").mkdir(parents=True)
    (project.root / "link").symlink_to(tmp_path / "elsewhere")
    project.write("target/old.json", "{}")
    project.write("dbt_project.yml", "name: shop\nprofile: shop\nclean-targets: [target, link/keep]\n")
    assert "outside the project" in project.run("clean", exits=2)
    assert (tmp_path / "elsewhere/keep").exists()
    assert (project.root / "target/old.json").exists()


@pytest.mark.parametrize("name", [["new-shop"], []])
def test_a_new_project_builds_and_reconciles(project, tmp_path, name):
    project.root = tmp_path / "2 new"
    project.root.mkdir()
    del project.env["DBT_PROFILES_DIR"]
    project.run("init", *name)
    assert "already" in project.run("init", *name, exits=2)
    project.root = project.root.joinpath(*name)
    assert "drift" not in project.run("build") + project.run("build") + project.run("reconcile")
    assert project.artifact("reconcile")["results"][0]["verdict"] == "equal"


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("re", {"reconcile", "retry"}),
        ("docs ''", {"generate", "serve"}),
        ("run -s orders --fu", {"--full-refresh"}),
        ("docs serve --po", {"--port"}),
        ("ls --log-format j", {"json"}),
        ("--target test run --empt", {"--empty"}),
        ("run -s tag:daily +or", {"+orders"}),
        ("run --profiles-dir ''", set()),
    ],
)
def test_bash_completion(shop, words, offers):
    script = f"""
        source <(drip completion bash)
        COMP_WORDS=(drip {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _drip; echo "${{COMPREPLY[@]}}"
    """
    environment = {**shop.env, "PATH": f"{os.path.dirname(DRIP)}:{os.defpath}"}
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, cwd=shop.root, env=environment)
    assert set(done.stdout.split()) == offers
    assert not (shop.root / "target").exists()


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
@pytest.mark.parametrize("loading", ["source ./_drip", "fpath=($PWD $fpath); autoload -U compinit; compinit -u"])
def test_zsh_completes_at_the_first_tab(project, loading):
    project.write("_drip", project.run("completion", "zsh"))
    script = f"""
        zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell '{loading}'
        zpty -w shell $'drip recon\\t--keep\\t\\C-aecho typed: '
        zpty -r shell shown '*typed: drip recon*'$'\\n'
        echo $shown
    """
    environment = {"HOME": str(project.root), "PATH": f"{os.path.dirname(DRIP)}:{os.defpath}", "TERM": "xterm"}
    done = subprocess.run(["zsh", "-fc", script], capture_output=True, cwd=project.root, env=environment, timeout=60)
    assert b"typed: drip reconcile --keep-extra" in done.stdout


def test_init_gives_a_project_its_missing_profile(project, tmp_path):
    project.env = {"HOME": str(tmp_path)}
    project.write("models/orders.sql", "select 1 as id")
    (project.root / "profiles.yml").unlink()
    project.write("../.dbt/profiles.yml", "shop: {outputs: {}}")
    assert "replaces no profile" in project.run("init", exits=2)
    project.write("../.dbt/profiles.yml", "other: {outputs: {}}")
    project.run("init")
    assert "PASS=1" in project.run("build")


def test_older_projects_keep_their_flags_in_profiles(project):
    project.write(
        "profiles.yml",
        json.dumps({"config": {"warn_error": True}, "shop": {"outputs": {"default": {"type": "duckdb"}}}}),
    )
    project.run("run", exits=2)
    project.run("run", "--no-warn-error")


def test_debug_looks_at_an_outputs_folder(project):
    folders = {name: {"type": "file", "path": name} for name in ["new", "dbt_project.yml"]}
    project.set_outputs(dev={"type": "duckdb"}, **folders)
    output = project.run("debug", "--all", exits=1)
    assert "it does not exist yet" in output
    assert "dbt_project.yml is a file, not a folder" in output


def test_half_a_command_fails_and_lists_the_rest(project):
    assert "source freshness" in project.run("source", exits=2)
    assert "docs serve" in project.run("docs", "--help")


def test_letters_may_be_joined(shop):
    shop.run("run", "-fxs", "tag:none")
    flags = shop.artifact("run_results")["args"]
    assert (flags["full_refresh"], flags["fail_fast"], flags["select"]) == (True, True, ["tag:none"])


def test_no_print_hides_print_but_not_the_list(project):
    project.write("models/orders.sql", "{{ print('hello') }} select 1")
    assert project.run("ls", "-q", "--no-print") == "shop.orders\n"
    project.env["DBT_NO_PRINT"] = "true"
    assert project.run("ls", "-q") == "shop.orders\n"


def test_seed_shows_its_rows(project):
    project.write("seeds/codes.csv", "code\n" + "quince\n" * 12)
    assert project.run("seed", "--show").count("| quince |") == 10


def test_no_introspect_sends_no_query_of_a_template(project):
    project.write("models/asks.sql", "{% do run_query('create table asked (n int)') %} select 1")
    project.write("models/grows.sql", "{{ config(materialized='incremental') }} select {{ is_incremental() }} as n")
    project.run("run", "-s", "grows")
    assert "select True" in project.run("compile", "--no-introspect", "-s", "grows")
    assert "--no-introspect" in project.run("compile", "--no-introspect", "-s", "asks", exits=2)
    assert project.sql("show tables") == [("grows",)]


def test_clean_leaves_the_project_only_when_told_to(project, tmp_path):
    project.write("../artifacts/old.json", "{}")
    project.write("dbt_project.yml", "name: shop\nprofile: shop\nclean-targets: [../artifacts]\n")
    project.run("clean", exits=2)
    project.run("clean", "--no-clean-project-files-only")
    assert not (tmp_path / "artifacts").exists()
    project.write("dbt_project.yml", "name: shop\nprofile: shop\nclean-targets: [..]\n")
    assert "the project's own" in project.run("clean", "--no-clean-project-files-only", exits=2)


def test_with_project_dir_paths_in_the_profile_and_in_sql_start_where_the_command_is_typed(project):
    project.write("inner/dbt_project.yml", "name: shop\nprofile: shop\n")
    project.write("inner/seeds/codes.csv", "code\na\n")
    project.write("inner/models/both.sql", "{{ config(materialized='table') }} from 'feed.csv', {{ ref('codes') }}")
    project.write("feed.csv", "id\n7\n")
    project.run("build", "--project-dir", "inner")
    assert project.sql("from main.both") == [(7, "a")]
    assert (project.root / "inner/target/run/shop/models/both.sql").exists()
    assert not (project.root / "target").exists()
