import json
import os
import signal

import pytest
from hosting import wait_until

pytestmark = pytest.mark.engine("clickhouse")

UPSERT = """
    {{ config(materialized='incremental', unique_key='id', order_by='id', %s) }}
    select number as id, {{ var('amount', 1) }} as amount from numbers({{ var('from', 0) }}, 3)
"""
SECOND_RUN = ("run", "--vars", "{from: 2, amount: 5}")
FIRST_ROWS = [("0", "1"), ("1", "1"), ("2", "1")]
UPSERTED = [("0", "1"), ("1", "1"), ("2", "5"), ("3", "5"), ("4", "5")]


def orders(site):
    return site.rows("select * from {{ stored('orders') }} order by id")


def tables(site):
    return [
        name for (name,) in site.rows(f"select name from system.tables where database = '{site.schema}' order by 1")
    ]


def test_table_settings_reach_the_table(site):
    site.write(
        "models/visits.sql",
        """
        {{ config(materialized='table', engine='ReplacingMergeTree(id)', order_by=['id', 'day'], primary_key='id',
                  partition_by='toYYYYMM(day)', ttl='day + interval 100 year', settings={'index_granularity': 64},
                  query_settings={'join_use_nulls': 1},
                  indexes=[{'name': 'by_day', 'definition': 'day type minmax'}]) }}
        select id, toDate('2025-01-02') as day, other
        from (select 1 as id) as a left join (select 2 as id, 3 as other) as b using id
        """,
    )
    site.run("run")
    site.run("run")
    ((definition,),) = site.rows("show create table {{ stored('visits') }}")
    parts = ["ReplacingMergeTree(id)", "ORDER BY (id, day)", "PRIMARY KEY", "toYYYYMM(day)", "TTL", "= 64", "by_day"]
    assert [part for part in parts if part not in definition] == []
    assert site.rows("select other from {{ stored('visits') }}") == [(None,)]
    assert tables(site) == ["visits"]


@pytest.mark.parametrize(
    "config",
    [
        "",
        "incremental_strategy='legacy'",
        "incremental_predicates=['DBT_INTERNAL_DEST.amount < 9']",
        "projections=[{'name': 'total', 'query': 'select sum(amount)'}]",
    ],
)
def test_a_key_replaces_rows_by_default(site, config):
    site.write("models/orders.sql", UPSERT % config)
    site.run("run")
    site.run(*SECOND_RUN)
    assert orders(site) == UPSERTED
    assert tables(site) == ["orders"]


def test_merge_says_what_serves_it(site):
    site.write("models/orders.sql", UPSERT % "incremental_strategy='merge'")
    assert "merge is served by delete+insert" in site.run("run")
    site.write("models/orders.sql", UPSERT % "incremental_strategy='merge', merge_update_columns=['amount']")
    assert "cannot honour merge_update_columns" in site.run("run", exits=1)


def test_a_failed_insert_deletes_nothing(site):
    site.write("models/orders.sql", UPSERT % "incremental_strategy='delete+insert'")
    site.run("run")
    site.execute("alter table {{ stored('orders') }} add constraint small check amount < 5")
    assert "small" in site.run(*SECOND_RUN, exits=1)
    assert orders(site) == FIRST_ROWS
    site.run("run")
    assert tables(site) == ["orders"]


# Puts another writer's insert between the run's delete and its own insert.
OTHER_WRITER = """
    {% macro get_insert_into_sql(table, source, columns) %}
      insert into {{ this }} values (9, 9);
      {{ dbt.get_insert_into_sql(table, source, columns) }}
    {% endmacro %}
"""


@pytest.mark.parametrize("config", ["", "engine='Memory'"])
def test_another_writers_rows_stop_the_exchange(site, config):
    site.write("models/orders.sql", UPSERT % config)
    site.run("run")
    site.write("macros/other.sql", OTHER_WRITER)
    assert "Something else wrote to orders during this run" in site.run(*SECOND_RUN, exits=1)
    assert orders(site) == [*FIRST_ROWS, ("9", "9")]
    assert tables(site) == ["orders"]


def test_a_merge_of_parts_is_no_write(site):
    site.write("models/orders.sql", UPSERT % "engine='ReplacingMergeTree'")
    site.run("run")
    site.execute("insert into {{ stored('orders') }} values (0, 1)")
    merging = OTHER_WRITER.replace("insert into {{ this }} values (9, 9)", "optimize table {{ this }} final")
    site.write("macros/other.sql", merging)
    site.run(*SECOND_RUN)
    assert site.rows("select * from {{ stored('orders') }} final order by id") == UPSERTED


def test_in_place_shares_the_table_with_another_writer(site):
    site.write("models/orders.sql", UPSERT % "in_place=true")
    site.run("run")
    site.write("macros/other.sql", OTHER_WRITER)
    site.run(*SECOND_RUN)
    assert orders(site) == [*UPSERTED, ("9", "9")]


def test_an_insert_that_is_under_way_at_the_exchange_is_kept(site):
    """The insert reads its row from a pipe, which is fed only once the tables have been exchanged."""
    site.write("models/orders.sql", UPSERT % "")
    site.run("run")
    os.mkfifo(pipe := site.root / "row")
    insert = f"insert into {site.schema}.orders select * from file('{pipe}', CSV, 'a UInt64, b UInt8')"
    with site.start("run-operation", "run_statements", "--args", json.dumps({"statements": [insert]})) as writer:
        with pipe.open("w") as row:
            run = site.start(*SECOND_RUN)
            wait_until(lambda: site.rows("select 1 from system.processes where query like '%detach' || ' table%'"))
            row.write("9,9\n")
        writer.communicate()
    output, _ = run.communicate()
    _, kept = tables(site)
    assert run.returncode == 1 and f"kept as {kept}" in output
    assert orders(site) == UPSERTED
    assert site.rows(f"select amount from {site.schema}.{kept} where id = 9") == [("9",)]


def test_a_materialized_view_still_sees_inserts(site):
    site.write("models/orders.sql", UPSERT % "incremental_strategy='delete+insert'")
    site.run("run")
    site.execute("create materialized view {{ stored('seen') }} engine = Log as select id from {{ stored('orders') }}")
    site.run(*SECOND_RUN)
    assert site.rows("select id from {{ stored('seen') }} order by id") == [("2",), ("3",), ("4",)]


def test_a_column_widens_to_hold_null_and_fractions(site):
    model = "{{ config(materialized='incremental') }} select %s as id, %s as at"
    site.write("models/orders.sql", model % ("1", "toDateTime('2025-01-02 03:04:05', 'UTC')"))
    site.run("run")
    site.write("models/orders.sql", model % ("nullIf(1, 1)", "toDateTime64('2025-01-02 03:04:05.5', 3, 'UTC')"))
    site.run("run")
    assert orders(site) == [("1", "2025-01-02 03:04:05"), (None, "2025-01-02 03:04:05.500000")]


def test_a_column_of_nulls_takes_a_new_type(site):
    for value in ("cast(null as Nullable(Int32))", "'text'"):
        site.write("models/orders.sql", f"{{{{ config(materialized='incremental') }}}} select {value} as id")
        site.run("run")
    assert orders(site) == [("text",), (None,)]


def test_a_dictionary_takes_the_place_of_a_table_and_gives_it_back(site):
    layout = "fields=[('id', 'UInt64'), ('name', 'String')], primary_key='id', layout='hashed()', lifetime=0"
    for materialized, name in [("table", "a"), ("dictionary", "b"), ("dictionary", "c"), ("table", "d")]:
        query = f"select toUInt64(1) as id, '{name}' as name"
        site.write("models/orders.sql", f"{{{{ config(materialized='{materialized}', {layout}) }}}} {query}")
        site.run("run")
        if materialized == "dictionary":
            assert site.rows(f"select dictGet('{site.schema}.orders', 'name', 1)") == [(name,)]
    assert (orders(site), tables(site)) == ([("1", "d")], ["orders"])


def test_a_seed_is_nullable_only_where_it_has_nulls(site):
    site.write("seeds/people.csv", "id,name,age\n1,\\N,\n2,'b',4\n")
    site.run("seed")
    assert site.rows("select *, toTypeName(id) from {{ stored('people') }} order by id") == [
        ("1", "\\N", None, "Int32"),
        ("2", "'b'", "4", "Int32"),
    ]


def test_relationships_finds_an_orphan(site):
    site.write("models/orders.sql", "select arrayJoin([0, 1, 2]) as customer")
    site.write("models/customers.sql", "select 1 as id")
    test = "{relationships: {arguments: {to: ref('customers'), field: id}}}"
    site.write("models/tests.yml", f"models: [{{name: orders, columns: [{{name: customer, data_tests: [{test}]}}]}}]")
    site.run("build", exits=1)
    assert [result["failures"] for result in site.results().values() if result["status"] == "fail"] == [2]


def test_contracts_and_docs(site):
    site.write("models/orders.sql", "select toInt32({{ var('amount', 1) }}) as amount, 'a' as id")
    site.write(
        "models/orders.yml",
        """
        models:
          - name: orders
            description: "It's; orders"
            config: {materialized: table, contract: {enforced: true}, persist_docs: {relation: true, columns: true}}
            columns:
              - {name: id, data_type: String, description: The key}
              - {name: amount, data_type: Int32, constraints: [{type: check, expression: amount > 0}]}
        """,
    )
    site.run("run")
    site.run("run", "--vars", "{amount: 0}", exits=1)
    assert orders(site) == [("a", "1")]
    site.run("docs", "generate")
    entry = site.artifact("catalog")["nodes"]["model.shop.orders"]
    assert (entry["metadata"]["comment"], entry["columns"]["id"]["comment"]) == ("It's; orders", "The key")


def test_ctrl_c_stops_the_query_on_the_server(site):
    def running():
        return site.rows("select 1 from system.processes where query like '%sleepEach' || 'Row(0.01)%'")

    site.write("models/slow.sql", "select sleepEachRow(0.01) as n from numbers(1e6) settings max_block_size = 1")
    site.write("dbt_project.yml", "{name: shop, profile: shop, models: {+materialized: table}}")
    with site.start("run") as process:
        wait_until(running)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    wait_until(lambda: not running())
    assert process.returncode > 0


def test_the_watermark_of_an_empty_table_lets_every_row_in(site):
    rows = "select toDate('1970-01-02') as day, toDateTime('2025-01-02 03:04:05') as at"
    condition = "day > {{ watermark('day') }} and at > {{ watermark('at', '1 hour') }}"
    site.write("models/orders.sql", f"{{{{ config(materialized='incremental') }}}} {rows} where {condition}")
    site.run("run")
    assert site.rows("select count() from {{ stored('orders') }}") == [("1",)]


def test_a_materialized_view_feeds_its_table(site):
    def run_then_insert(amount, row, *options):
        site.run("run", "--vars", f"{{amount: {amount}}}", *options)
        site.execute(f"insert into {{{{ stored('raw') }}}} values ({row})")

    site.execute(f"create database {site.schema}", "create table {{ stored('raw') }} engine = Log as select 0 as id")
    query = "select id, {{ var('amount') }} as amount from {{ stored('raw') }}"
    site.write("models/orders.sql", "{{ config(materialized='materialized_view', order_by='id') }} " + query)
    run_then_insert(1, row=1)
    run_then_insert(5, row=2)
    assert orders(site) == [("0", "1"), ("1", "1"), ("2", "5")]
    run_then_insert(7, 3, "--full-refresh")
    assert orders(site) == [(str(id), "7") for id in range(4)]
    assert tables(site) == ["orders", "orders_mv", "raw"]


def test_a_materialized_view_may_have_several_sources_or_a_schedule(site):
    parts = "\n--a:begin\nselect 1 as id\n--a:end\nunion all\n--b:begin\nselect 2 as id\n--b:end"
    site.write("models/orders.sql", "{{ config(materialized='materialized_view') }}" + parts)
    schedule = "refreshable={'interval': 'every 1 day'}"
    site.write("models/daily.sql", f"{{{{ config(materialized='materialized_view', {schedule}) }}}} select 1 as id")
    site.run("run")
    site.run("run")
    assert tables(site) == ["daily", "daily_mv", "orders", "orders_a", "orders_b"]
    assert orders(site) == [("1",), ("2",)]


def test_awkward_values_cross_to_another_engine_and_back(site):
    site.set_outputs(dev=site.output, local={"type": "duckdb", "path": "local.duckdb"})
    values = """
        select toInt64(number) as id, ['a,"b"\\n', '', '\\\\N', null][number + 1] as words,
            toDecimal128('12345678901234567890.125', 3) as exact,
            toDateTime64('2025-01-02 03:04:05.000006', 6, 'Asia/Tokyo') as at
        from numbers(4)
    """
    site.write("models/start.sql", values)
    site.write("models/away.sql", "{{ config(materialized='f_table', target='local') }} from {{ ref('start') }}")
    site.write("models/back.sql", "{{ config(materialized='f_table') }} from {{ ref('away') }}")
    site.run("run")
    query = "select id, hex(words), toString(exact), toUnixTimestamp64Micro(at) from {{ stored('%s') }} order by id"
    assert site.rows(query % "back") == site.rows(query % "start")


def test_packages_can_ask_for_a_models_query_settings(site):
    query = "select getSetting('max_threads') as threads {{ adapter.get_model_query_settings(model) }}"
    site.write("models/plain.sql", "select 1 as id {{ adapter.get_model_query_settings(model) }}")
    site.write("models/tuned.sql", "{{ config(query_settings={'max_threads': 3}) }} " + query)
    site.run("compile")
    compiled = site.root / "target/compiled/shop/models"
    assert (compiled / "plain.sql").read_text().strip() == "select 1 as id"
    assert (compiled / "tuned.sql").read_text().strip().endswith("settings max_threads = 3")
