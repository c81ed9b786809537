"""Federated models, with each engine as their target and as their source."""

import os
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from hosting import conda_prefix, s3_server
from origin import EVENTS, SOURCES, in_origin, model
from project import DUCKDB_OUTPUT, REPOSITORY, Project
from servers import postgres


def fetches(site):
    """The queries by which rows have been fetched since this was last asked."""
    log = site.root / "logs/dbt.log"
    statements = log.read_text().split("On model.")
    log.unlink()
    return [statement for statement in statements if "0 as drip__filler" in statement]


@pytest.fixture(scope="module")
def shop_database(tmp_path_factory):
    with postgres.serve(tmp_path_factory.mktemp("shop")) as output:
        yield output


@pytest.mark.engine("duckdb", "postgres", "clickhouse")
def test_the_example_loads_incrementally(engine, shop_database, tmp_path):
    project = Project(tmp_path / "federation")
    shutil.copytree(REPOSITORY / "examples/federation", project.root, dirs_exist_ok=True)
    project.env |= {"PGPORT": str(shop_database["port"]), "PGUSER": "drip", "PGPASSWORD": postgres.PASSWORD}
    project.env |= {"CLICKHOUSE_PORT": str(engine.output.get("port", 0))}
    target = ["--target", {"duckdb": "warehouse", "postgres": "shop", "clickhouse": "clickhouse"}[engine.name]]
    (project.root / "lake").mkdir(exist_ok=True)
    with duckdb.connect(project.root / "crm.duckdb") as crm:
        crm.execute((project.root / "setup/files.sql").read_text().replace("'lake", f"'{project.root}/lake"))

    def day(script):
        subprocess.run([*postgres.psql(shop_database), "-f", project.root / "setup" / script], check=True)
        project.run("build", *target)
        lines = (project.root / "lake/revenue_export.csv").read_text().replace('"', "").splitlines()
        revenue = {name: Decimal(euros) for name, euros in (line.split(",") for line in lines[1:])}
        return project.results()["sales"]["message"], revenue

    assert day("shop.sql") == ("3 inserted, 0 updated, 0 deleted, 0 unchanged", {"Zoë": Decimal("34.5")})
    fetches(project)
    message, revenue = day("next_day.sql")
    assert message.startswith("1 inserted")
    assert revenue == {"Zoë": Decimal("34.5"), "美咲": 14}
    orders = next(query for query in fetches(project) if '"shop"."orders"' in query)
    assert "\"updated_at\" >= '2026-03-02 10:00:00+00:00'" in orders
    assert "delivery_notes" not in orders
    project.run("reconcile", *target)


AWKWARD = r"""
    create table events as from (values
      (1, 12345678901234567890.123456789::decimal(29, 9), timestamptz '2026-10-25 02:30:00.000001+02', 'Zoë 🦆 美咲',
       timestamp '2026-03-29 02:30:00.5', date '1969-12-31', true, 0.1::double, 9223372036854775807),
      (2, -0.000000001, timestamptz '2026-10-25 02:30:00+01', '', null, null, false, -1e300, -1),
      (3, null, null, null, null, null, null, null, null),
      (4, 0, null, e' "quoted", \\N\r\nit''s ', null, null, null, null, 0),
      (5, 1, null, 'NULL', null, null, null, null, 0),
      (6, 1, null, '\N', null, null, null, null, 0)
    ) as rows(id, amount, instant, label, local_time, happened_on, flag, ratio, big)
"""


def test_values_come_back_unchanged(engine, linked):
    in_origin(linked, AWKWARD)
    if engine.gap("federated_empty_text"):
        in_origin(linked, "update events set label = '-' where label = ''")
    if engine.gap("federated_null_times"):
        in_origin(linked, "update events set instant = '2000-01-01' where instant is null")
        in_origin(linked, "update events set local_time = '2000-01-01' where local_time is null")
    linked.write("models/there.sql", model(f"from {EVENTS}", "f_table"))
    linked.write("models/back.sql", model("from {{ ref('there') }}", "f_table", target="origin"))
    linked.write("models/narrow.sql", model(f"select label from {EVENTS}", "f_table"))
    chosen = (
        "instant > '2026-10-25 00:00:00+00' and amount > 0.5 and label = 'Zoë 🦆 美咲' and happened_on < '1970-01-01'"
    )
    chosen += " and local_time >= '2026-03-29 02:30:00.5' and id in (1, 7) and flag = true"
    linked.write(
        "models/one.sql", model(f"select id from {{{{ ref('there') }}}} where {chosen}", "f_table", target="origin")
    )
    linked.run("run")
    assert in_origin(linked, "(from events except all from back) union all (from back except all from events)") == []
    assert linked.rows("select count(*), count(label) from {{ stored('narrow') }}") == [("6", "5")]
    assert in_origin(linked, "from one") == [(1,)]
    assert any("where" in query and "1970-01-01" in query and "ratio" not in query for query in fetches(linked))


@pytest.mark.parametrize(
    "own_filter", ["", "{% if is_incremental() %} where seen > (select max(seen) from {{ this }}) {% endif %}"]
)
def test_a_keyless_load_neither_loses_nor_repeats_ties(linked, own_filter):
    in_origin(linked, "create table events (label varchar, seen timestamp)")
    query = f"select *, now() as loaded_at from {EVENTS} {own_filter}"
    linked.write("models/log.sql", model(query, watermark_column="seen", reconcile={"every": "never"}))
    arrivals = [
        "('a', '2026-01-01'), ('b', '2026-01-02'), (null, '2026-01-02')",
        "('b', '2026-01-02'), ('c', '2026-01-02'), ('d', '2026-01-03')",
    ]
    for rows in arrivals:
        in_origin(linked, f"insert into events values {rows}")
        linked.run("run")
    assert "0 inserted" in linked.run("run")
    assert sorted(label or "" for (label,) in linked.rows("select label from {{ stored('log') }}")) == ["", *"abbcd"]
    assert all("where" in query for query in fetches(linked)[-2:])


@pytest.mark.parametrize("strategy", ["merge", "delete+insert"])
def test_an_upsert_is_checked_and_repaired(linked, engine, strategy):
    if strategy == "merge" and engine.name == "spark":
        pytest.skip("Spark's plain files cannot be merged into")
    in_origin(linked, "create table events as from (values (1, 'a', 10), (2, 'b', 20)) as rows(id, label, seen)")
    config = {"unique_key": "id", "watermark_column": "seen", "incremental_strategy": strategy}
    linked.write("models/latest.sql", model(f"from {EVENTS}", reconcile={"every": "run"}, **config))
    linked.run("run")
    in_origin(linked, "update events set label = 'B', seen = 30 where id = 2; insert into events values (3, 'late', 5)")
    assert "Found drift" in linked.run("run")
    linked.run("reconcile", exits=1)
    linked.run("reconcile", "--repair")
    assert linked.rows("select label from {{ stored('latest') }} order by id") == [("a",), ("B",), ("late",)]


@pytest.mark.engine("duckdb", "postgres", "clickhouse")
@pytest.mark.parametrize("materialized", ["f_table", "f_incremental"])
def test_a_killed_load_leaves_the_table_and_then_nothing_stray(linked, materialized):
    in_origin(linked, "create table events as select 1 as id")
    linked.write("models/kept.sql", model(f"from {EVENTS}", materialized, unique_key="id"))
    linked.run("run")
    linked.write("models/kept.sql", model("from range(1000000) as rows(id)", materialized, unique_key="id"))
    log = linked.root / "logs/dbt.log"
    log.unlink()
    with linked.start("--debug", "run") as process:
        next(line for line in process.stdout if "bulk load" in line or "from read_parquet" in line)
        process.kill()
    assert linked.rows("select count(*) from {{ stored('kept') }}") == [("1",)]
    linked.write("models/kept.sql", model(f"from {EVENTS}", materialized, unique_key="id"))
    linked.run("run")
    assert not list((linked.root / "target").glob(".drip_work*"))
    tables = linked.rows("select table_name from information_schema.tables where table_schema = '{{ target.schema }}'")
    assert tables == [("kept",)]


@pytest.mark.engine("postgres")
def test_postgres_types_that_duckdb_lacks(linked):
    columns = "1.50 as small, 1 / 3.0 as third, '\\x00ff'::bytea as bytes,"
    columns += " array[1, null] as list, interval '1 mon 2 days' as span"
    linked.write("models/own.sql", model(f"select {columns}, 1e40 as huge", "table"))
    linked.write("models/copy.sql", model("select * exclude (huge) from {{ ref('own') }}", "f_table"))
    linked.run("run")
    as_text = "select small::text, third::text, bytes::text, list::text, span::text from {{ stored('copy') }}"
    assert linked.rows(as_text) == [("1.50", "0.33333333333333333333", "\\x00ff", "[1,null]", "1 mon 2 days")]
    linked.write("models/copy.sql", model("from {{ ref('own') }}", "f_table"))
    assert "'huge' needs 41 digits" in linked.run("run", exits=1)


@pytest.mark.engine("clickhouse")
def test_a_date_that_clickhouse_would_move_is_refused(linked):
    linked.write("models/far.sql", model("select date '9999-12-31' as ends_on", "f_table"))
    assert "1900 to 2299" in linked.run("run", exits=1)


@pytest.mark.engine("duckdb")
def test_settings_that_cannot_work_say_so(linked):
    in_origin(linked, "create table events as select 1 as id")
    for text, complaint in [
        (model(f"from {EVENTS}", "table"), "use materialized='f_table'"),
        (model("select 1", "table", target="lake"), "holds files"),
        (model(f"from {EVENTS}", incremental_strategy="microbatch"), "cannot use the strategy 'microbatch'"),
        (model(f"from {EVENTS}", incremental_strategy="insert_overwrite"), "cannot use the strategy"),
        (model(f"select nothing from {EVENTS}", "f_table"), "nothing"),
        (model("select 1", "f_table", target="lake", format="avro"), "use parquet, csv, json or jsonl"),
    ]:
        linked.write("models/it.sql", text)
        assert complaint in linked.run("run", exits=1)
    for strategy, setting in [("merge", "unique_key"), ("append", "watermark_column")]:
        linked.write("models/it.sql", model(f"from {EVENTS}", incremental_strategy=strategy))
        assert f"has no {setting}, so it is refreshed in full" in linked.run("run")
        linked.write("models/it.sql", model(f"from {EVENTS}", incremental_strategy=strategy, full_refresh=False))
        assert "full_refresh=false forbids" in linked.run("run", exits=1)
    assert linked.rows("select count(*) from {{ stored('it') }}") == [("1",)]


QUERIES = [
    "select count(*) from {0}",
    "select id from {0} where price between -2.5 and 0.25 and wide > -1000000000000000000000.5",
    "select a.id from {0} a join {0} b on a.id = b.n + 1 where a.id < 5 and b.label = 'k1'",
    "select id from {0} where id < 3 union all select n from {0} where id > 17",
    "select * from (select id, row_number() over (order by id) as place from {0}) where id > 15",
    "select a.id, b.n from {0} a left join (from {0} where n > 3) b using (id) where b.n is null",
    "select id from {0} where id not in (select n from {0} where label = 'k2') and (id < 9 or label is null)",
    "select id, label from {0} order by n desc nulls last, id limit 3",
    "select max(id) from {0} where label = 'k1'",
    "select max(id) + 1, (select max(n) from {0}) from {0}",
    "select events from {0} where id = 2",
    "pivot {0} on label using count(*) group by n",
    "select id from {0} where label > 'K' and n between 2 and 4 and id <> 8",
]


@pytest.mark.engine("duckdb")
def test_fetching_less_changes_no_answer(linked):
    in_origin(
        linked,
        "create table events as select id, nullif(id % 6, 0) as n, 'k' || nullif(id % 4, 0) as label"
        ", (id / 4 - 3)::decimal(9, 2) as price, (id - 5) * 500000000000000000000.0 as wide from range(20) rows(id)",
    )
    for number, query in enumerate(QUERIES):
        linked.write(f"models/answer_{number}.sql", model(query.format(EVENTS), "f_table", target="origin"))
    linked.run("run")
    for number, query in enumerate(QUERIES):
        assert sorted(in_origin(linked, f"from answer_{number}"), key=repr) == sorted(
            in_origin(linked, query.format("events")), key=repr
        )


@pytest.mark.engine("duckdb", "postgres")
def test_macros_tests_and_previews_see_the_other_output(linked):
    in_origin(linked, "create table events as from (values (1, 'a'), (2, 'b'), (2, 'c')) as rows(id, label)")
    linked.write("models/passing.sql", model(f"select * from {EVENTS}", "ephemeral"))
    labels = "{% set found = run_query('select label from ' ~ EVENTS ~ ' order by 1') if execute else [] %}"
    names = "{{ adapter.get_columns_in_relation(EVENTS) | length }} as width"
    query = labels + "select id, '{{ found | map('first') | join }}' as labels, " + names + " from {{ ref('passing') }}"
    linked.write("models/wide.sql", model(query.replace("EVENTS", "source('raw', 'events')"), "f_table", target="lake"))
    linked.write("models/tests.yml", "models: [{name: wide, columns: [{name: id, data_tests: [unique, not_null]}]}]")
    linked.run("compile")
    linked.run("build", "--store-failures", exits=1)
    assert {name: result["failures"] for name, result in linked.results().items() if name != "wide"} == {
        "unique_wide_id": 1,
        "not_null_wide_id": 0,
    }
    assert duckdb.sql(f"select distinct labels, width from '{linked.root}/lake/wide.parquet'").fetchall() == [
        ("abc", 2)
    ]
    assert "abc" in linked.run("show", "--select", "wide")
    linked.run("docs", "generate")


@pytest.mark.engine("duckdb")
@pytest.mark.parametrize("form", ["parquet", "csv", "json", "jsonl"])
def test_files_keep_null_apart_from_empty_text(linked, form):
    in_origin(linked, "create table events as from (values (1, ''), (2, null), (3, 'é,\"')) as rows(id, label)")
    linked.write("models/filed.sql", model(f"from {EVENTS}", "f_table", target="lake", format=form))
    linked.write("models/back.sql", model("from {{ ref('filed') }}", "f_table", target="origin"))
    linked.run("run")
    assert os.listdir(linked.root / "lake") == [f"filed.{form}"]
    assert in_origin(linked, "from back order by id") == [(1, ""), (2, None), (3, 'é,"')]


@pytest.mark.engine("duckdb")
def test_numbers_in_text_files_are_not_rounded(linked):
    linked.write("lake/prices.csv", "id,plain,exact,huge\n1,0.30000000000000004,12345678901234567.891," + "9" * 40)
    linked.write("lake/counts.json", '{"id": 1, "big": 12345678901234567890123, "nested": {"a": 1.5}}')
    tables = "[{name: prices, identifier: prices.csv}, {name: counts, identifier: counts.json}]"
    linked.write("models/sources.yml", f"sources: [{{name: raw, connection: lake, tables: {tables}}}]")
    joined = "from {{ source('raw', 'prices') }} join {{ source('raw', 'counts') }} using (id)"
    linked.write("models/it.sql", model(joined, "f_table", target="origin"))
    linked.run("run")
    assert in_origin(linked, "select plain, exact, huge, big, nested.a from it") == [
        (0.30000000000000004, Decimal("12345678901234567.891"), "9" * 40, 12345678901234567890123, 1.5)
    ]


@pytest.mark.engine("duckdb")
@pytest.mark.parametrize(
    "text, rows",
    [
        ("a,b\n1,'x'\n#2,'y'\n", [("1", "'x'"), ("#2", "'y'")]),
        ("a\nx;y\nz;w\n", [("x;y",), ("z;w",)]),
        ("a;b\n01/02/2026;2026-01-01 00:00:00.123456789\n", [("01/02/2026", "2026-01-01 00:00:00.123456789")]),
        ("a\n2026/01/02\n", [(date(2026, 1, 2),)]),
        ("a,b\n1,x\n2\n3,z\n", None),
        ("a,b\n1,x\n2,y,z\n3,y,z\n4,y,z\n", None),
    ],
)
def test_a_csv_file_is_read_whole_or_not_at_all(linked, text, rows):
    linked.write("lake/events.csv", text)
    tables = "[{name: events, identifier: events.csv}]"
    linked.write("models/sources.yml", f"sources: [{{name: raw, connection: lake, tables: {tables}}}]")
    linked.write("models/it.sql", model(f"from {EVENTS}", "f_table", target="origin"))
    printed = linked.run("run", exits=0 if rows else 1)
    assert in_origin(linked, "from it") == rows if rows else "as many cells as its header" in printed


@pytest.mark.engine("duckdb")
def test_a_bucket_is_a_source_and_a_target(site, tmp_path):
    folder = tmp_path / "s3/shop/in"
    folder.mkdir(parents=True)
    (folder / "events.csv").write_text("id\n1\n2\n")
    site.env = {name: value for name, value in site.env.items() if not name.lower().endswith("_proxy")}
    site.write("models/sources.yml", SOURCES)
    site.write("models/total.sql", model(f"select sum(id) as total from {EVENTS}", "f_table", target="origin"))
    with s3_server(tmp_path / "s3", "drip", "sloe-5512") as (address, options):
        bucket = {"type": "s3", "bucket": "shop", "path": "in", "endpoint": f"http://{address}", "format": "csv"}
        bucket |= {"access_key_id": "drip", "secret_access_key": "sloe-5512"}
        site.set_outputs(dev=DUCKDB_OUTPUT, origin=bucket | {"config_options": options})
        assert "sloe-5512" not in site.run("--debug", "run")
        site.write(
            "models/listed.sql", model("from range({{ var('n', 1) }})", "f_table", target="origin", format="json")
        )
        for count in (1, 0):
            site.run("run", "--select", "listed", "--vars", f"n: {count}")
            assert len((folder / "listed.json").read_text().split()) == count
    assert (folder / "total.csv").read_text() == "total\n3\n"


@pytest.mark.engine("duckdb")
def test_a_duckdb_without_merge_upserts_by_deleting(linked):
    linked.env["DRIP_LIBDUCKDB"] = str(conda_prefix("duckdb-1.3.0", "libduckdb=1.3.0") / "lib/libduckdb.so")
    linked.write("models/events.sql", model("select 1 as id, {{ var('n') }} as n", "table", target="origin"))
    config = {"unique_key": "id", "watermark_column": "n", "incremental_strategy": "merge"}
    linked.write("models/latest.sql", model("from {{ ref('events') }}", **config))
    linked.run("run", "--vars", "n: 1")
    assert "merge is served by delete+insert" in linked.run("run", "--vars", "n: 2")
    assert linked.rows("select id, n from {{ stored('latest') }}") == [("1", "2")]


@pytest.mark.engine("duckdb", "postgres")
def test_unit_tests_partial_reads_and_freshness(linked):
    in_origin(linked, "create table events as select 1 as id, now() as seen")
    linked.write("models/doubled.sql", model(f"select [id * 2][1] as id from {EVENTS}", unique_key="id"))
    linked.write("models/events.sql", model(f"from {EVENTS}", "f_table", target="lake"))
    linked.write(
        "models/more.yml",
        """
        unit_tests:
          - {name: doubles, model: doubled, overrides: {macros: {is_incremental: false}},
             given: [{input: "source('raw', 'events')", rows: [{id: 4}]}], expect: {rows: [{id: 8}]}}
        sources:
          - {name: filed, connection: lake, loaded_at_field: seen, tables: [{name: events}],
             freshness: {error_after: {count: 1, period: day}}}
        """,
    )
    linked.run("run", "--empty")
    assert linked.rows("select id from {{ stored('doubled') }}") == []
    linked.run("build")
    assert linked.results()["doubled"]["status"] in ("success", "pass")
    assert linked.rows("select id from {{ stored('doubled') }}") == [("2",)]
    linked.run("source", "freshness")


PYTHON_MODEL = """
    def model(dbt, session):
        dbt.config(materialized="MATERIALIZED", unique_key="id")
        rows = dbt.ref("passing").select("id, upper(label) as label")
        if dbt.is_incremental:
            rows = rows.filter(f"id >= (select max(id) from {dbt.this})")
        return rows
"""


@pytest.mark.engine("duckdb", "postgres", "clickhouse")
@pytest.mark.parametrize("materialized", ["table", "incremental", "f_table", "f_incremental"])
def test_a_python_model_reads_one_output_and_builds_on_another(linked, materialized):
    linked.env["DRIP_PYTHON"] = sys.executable
    in_origin(linked, "create table events as from (values (1, 'a'), (2, 'b')) as rows(id, label)")
    linked.write("models/passing.sql", model(f"select * from {EVENTS}", "ephemeral"))
    linked.write("models/shouted.py", PYTHON_MODEL.replace("MATERIALIZED", materialized))
    linked.write("models/tests.yml", "models: [{name: shouted, columns: [{name: id, data_tests: [unique]}]}]")
    linked.run("compile")
    linked.run("build")
    in_origin(linked, "update events set label = label || '!'; insert into events values (3, 'c')")
    linked.run("build")
    first = "A" if "incremental" in materialized else "A!"
    assert linked.rows("select label from {{ stored('shouted') }} order by id") == [(first,), ("B!",), ("C",)]


@pytest.mark.engine("postgres")
def test_a_python_model_on_postgres_keeps_every_digit(linked):
    linked.env["DRIP_PYTHON"] = sys.executable
    linked.write("models/own.sql", model("select 1 / 3.0 as third", "table"))
    linked.write("models/copy.py", "def model(dbt, session):\n    return dbt.ref('own')\n")
    linked.run("run")
    assert linked.rows("select third::text from {{ stored('copy') }}") == [("0.33333333333333333333",)]


@pytest.mark.engine("postgres")
def test_postgres_values_that_duckdb_would_misread(linked):
    columns = "date '0044-03-15 BC' as ides, interval '-1 year +2 days -03:00:00.5' as span, 0.1::float8 + 0.2 as ratio"
    linked.write("models/own.sql", model(f"select {columns}", "table"))
    hook = "set intervalstyle = 'sql_standard'; set extra_float_digits = 0"
    linked.write("models/copy.sql", model("from {{ ref('own') }}", "f_table", pre_hook=hook))
    linked.run("run")
    assert linked.rows("select count(*) from {{ stored('own') }} natural join {{ stored('copy') }}") == [("1",)]


@pytest.mark.engine("postgres")
@pytest.mark.parametrize(
    "columns, complaint",
    [
        ("'NaN'::numeric(9, 2) as price", "the column 'price' holds a value"),
        ("'NaN'::numeric as price", "the column 'price' holds a value"),
        ('1 as "Id", 2 as id', "cannot tell the columns 'Id' and 'id' apart"),
    ],
)
def test_what_duckdb_cannot_hold_is_named(linked, columns, complaint):
    linked.write("models/own.sql", model(f"select {columns}", "table"))
    linked.write("models/copy.sql", model("from {{ ref('own') }}", "f_table", target="origin"))
    printed = linked.run("run", exits=1)
    assert complaint in printed
    assert "while reading own from the output 'dev'" in printed


@pytest.mark.engine("postgres")
@pytest.mark.parametrize(
    "rows",
    [
        "select 1 as id, repeat('x', 40000000) as note",
        r"select id, repeat(E'7,like a row,0\n', 500) as note from generate_series(1, 6000) as id",
    ],
    ids=["one-long-row", "lines-like-rows"],
)
def test_long_text_arrives_whole(linked, rows):
    linked.write("models/own.sql", model(rows, "table"))
    linked.write("models/copy.sql", model("from {{ ref('own') }}", "f_table", target="origin"))
    linked.run("run")
    totals = "select count(distinct id), sum(length(note)) from "
    assert [tuple(map(str, *in_origin(linked, totals + "copy")))] == linked.rows(totals + "{{ stored('own') }}")


@pytest.mark.engine("duckdb")
def test_a_python_microbatch_model_is_refused_another_output(linked):
    in_origin(linked, "create table events as select now() as seen")
    settings = "incremental_strategy='microbatch', event_time='seen', batch_size='year', begin='2026-01-01'"
    body = f"dbt.config(materialized='incremental', {settings})\n    return dbt.source('raw', 'events')"
    linked.write("models/batched.py", f"def model(dbt, session):\n    {body}\n")
    assert "reads events, which is on 'origin'" in linked.run("run", exits=1)
