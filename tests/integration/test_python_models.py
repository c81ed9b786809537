import sys

import pytest


@pytest.fixture(autouse=True)
def own_python(project):
    project.env["DRIP_PYTHON"] = sys.executable
    project.write("models/orders.sql", "select * from (values (1, 'a', 10), (2, 'b', 20)) t(id, label, amount)")


@pytest.mark.parametrize("conversion", ["", ".df()", ".pl()", ".to_arrow_table()", ".to_arrow_reader()"])
def test_each_kind_of_result_becomes_a_table_that_sql_can_read(project, conversion):
    project.write(
        "models/large.py", f"def model(dbt, session):\n    return dbt.ref('orders').filter('id > 1'){conversion}"
    )
    project.write("models/after.sql", "select * from {{ ref('large') }}")
    project.run("run")
    assert project.sql("from after") == [(2, "b", 20)]
    assert project.sql("select table_name from duckdb_tables()") == [("large",)]
    assert not list(project.root.glob("target/.drip*"))


def test_types_and_values_come_back_unchanged(project):
    project.write(
        "models/kinds.sql",
        """
        select 170141183460469231731687303715884105727 as huge, [2::hugeint ** 2, null]::hugeint[] as nested,
               1.10::decimal(38, 2) as exact, '' as empty, null::date as absent, interval '-3 microseconds' as span,
               timestamptz '2026-01-02 03:04:05+02' as moment, uuid '00000000-0000-0000-0000-000000000001' as key,
               'b'::enum('a', 'b') as choice, {'é': 'Zoë'} as "odd ""name\"\"", '\\xAA'::blob as bytes""",
    )
    project.write("models/copied.py", "def model(dbt, session):\n    return dbt.ref('kinds')")
    project.run("run")
    assert project.sql("describe copied") == project.sql("describe kinds")
    assert project.sql("select columns(*)::varchar from copied") == project.sql("select columns(*)::varchar from kinds")


def test_a_pandas_column_of_objects_is_typed_by_every_value(project):
    frame = "pandas.DataFrame({'amount': pandas.Series([1] * 2999 + [1.5], dtype=object)})"
    project.write("models/mixed.py", f"import pandas\ndef model(dbt, session):\n    return {frame}")
    project.run("run")
    assert project.sql("select max(amount) from mixed") == [(1.5,)]


def test_an_incremental_model_reads_its_own_table_and_upserts(project):
    project.sql("create table feed as from (values (1, 'old'), (2, 'old')) t(id, state)")
    project.write("models/sources.yml", "sources: [{name: shop, schema: main, tables: [{name: feed}]}]")
    project.write(
        "models/latest.py",
        """
        def model(dbt, session):
            dbt.config(materialized="incremental", unique_key="id")
            rows = dbt.source("shop", "feed")
            if dbt.is_incremental:
                (newest,) = session.sql(f"select max(id) from {dbt.this}").fetchone()
                rows = rows.filter(f"id >= {newest}")
            return rows
        """,
    )
    project.run("run")
    project.sql("update feed set state = 'new'; insert into feed values (3, 'new')")
    project.run("run")
    assert project.sql("from latest order by id") == [(1, "old"), (2, "new"), (3, "new")]
    project.run("run", "--full-refresh")
    assert project.sql("select distinct state from latest") == [("new",)]


def test_config_this_hooks_and_ephemeral_inputs(project):
    project.write(
        "models/part.sql", "{{ config(materialized='ephemeral') }} select max(id) as id from {{ ref('orders') }}"
    )
    project.write(
        "models/named.py",
        """
        def model(dbt, session):
            dbt.config(meta={"unit": "kg"}, post_hook="update {{ this }} set id = id + 1")
            print("weighing")
            unit, other = dbt.config.meta_get("unit"), dbt.config.get("absent", "none")
            return dbt.ref("part").project(f"id, '{unit}', '{other}', '{dbt.this.identifier}'")
        """,
    )
    assert "weighing" in project.run("run")
    assert project.sql("from named") == [(3, "kg", "none", "named")]


def test_the_session_has_the_settings_of_the_profile(project):
    settings = "{TimeZone: America/New_York}"
    project.write(
        "profiles.yml", f"shop: {{outputs: {{default: {{type: duckdb, path: db.duckdb, settings: {settings}}}}}}}"
    )
    project.write("models/moments.sql", "select timestamptz '2026-01-02 02:00:00+00' as moment")
    project.write("models/days.py", "def model(dbt, session):\n    return dbt.ref('moments').project('day(moment)')")
    project.run("run")
    assert project.sql("from days") == [(1,)]


def test_an_incremental_model_takes_new_categories(project):
    code = """
        import pandas
        def model(dbt, session):
            dbt.config(materialized="incremental")
            return pandas.DataFrame({"size": pandas.Categorical(["large" if dbt.is_incremental else "small"])})
        """
    project.write("models/sizes.py", code)
    project.run("run")
    project.run("run")
    assert project.sql("select size::varchar from sizes order by 1") == [("large",), ("small",)]


def test_a_traceback_names_the_line_and_the_old_table_stays(project):
    project.sql("create table broken as select 'old' as state")
    project.write(
        "models/broken.py",
        """

        def share(whole):
            return 1 / whole

        def model(dbt, session):
            return share(0)
        """,
    )
    output = project.run("run", exits=1)
    assert "models/broken.py:4" in output
    assert "return 1 / whole" in output
    assert "ZeroDivisionError" in output
    assert "run_python_model" not in output
    assert project.sql("from broken") == [("old",)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 7", "returned int"),
        ("return session.table('orders')", "holds only the tables"),
        ("import os; os._exit(3)\n    return 7", "status 3"),
        ("dbt.config(materialized='view')\n    return dbt.ref('orders')", "cannot run Python"),
    ],
)
def test_faults_are_explained(project, body, cause):
    project.write("models/bad.py", f"def model(dbt, session):\n    {body}\n")
    assert cause in project.run("run", exits=1)


def test_a_missing_python_fails_only_python_models(project):
    project.env["DRIP_PYTHON"] = str(project.root / "no-python")
    project.write("models/needy.py", "def model(dbt, session):\n    return dbt.ref('orders')")
    assert "DRIP_PYTHON" in project.run("run", exits=1)
    assert project.results()["orders"]["status"] == "success"


def test_an_external_model_may_be_python(project):
    project.write(
        "models/filed.py",
        "def model(dbt, session):\n    dbt.config(materialized='external')\n    return dbt.ref('orders')",
    )
    project.run("run")
    assert project.sql(f"select sum(amount) from '{project.root}/filed.parquet'") == [(30,)]


def test_an_empty_frame_leaves_the_stored_types_alone(project):
    for rows in ("[1, 2]", "[]"):
        project.write(
            "models/fetched.py",
            f"""
            import pandas

            def model(dbt, session):
                dbt.config(materialized="incremental")
                return pandas.DataFrame({{"id": {rows}}}).astype("int32" if {rows} else "float64")""",
        )
        project.run("run")
    assert project.sql("select id, typeof(id) from fetched order by id") == [(1, "INTEGER"), (2, "INTEGER")]
