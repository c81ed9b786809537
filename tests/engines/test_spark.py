import signal

import pytest
from hosting import wait_until

pytestmark = pytest.mark.engine("spark")

HOURS = "select * from values {{ var('rows') }} as hours (amount, at)"
BATCHES = """
    {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='at', begin='2025-01-01',
              batch_size='day', partition_by='month', reconcile={'every': 'never'}) }}
    select amount, at, month(at) as month from {{ ref('hours') }}
"""


def run_batch(site, start, end, rows):
    values = ", ".join(f"({amount}, timestamp '2025-{day} 09:00:00')" for amount, day in rows.items())
    window = ["--event-time-start", f"2025-{start}", "--event-time-end", f"2025-{end}"]
    site.run("run", "--vars", f'{{rows: "{values}"}}', *window)
    return [int(amount) for (amount,) in site.rows("select amount from {{ stored('batches') }} order by 1")]


def test_a_batch_replaces_its_window_whatever_the_partitions(site):
    site.write("models/hours.sql", "{{ config(event_time='at') }}" + HOURS.replace("var('rows')", "var('rows', '')"))
    site.write("models/batches.sql", BATCHES)
    assert run_batch(site, "01-30", "02-02", {1: "01-30", 2: "01-31", 3: "02-01"}) == [1, 2, 3]
    assert run_batch(site, "01-31", "02-01", {4: "01-31"}) == [1, 3, 4]
    assert run_batch(site, "02-01", "02-02", {4: "01-31"}) == [1, 4]
    assert len(site.rows(f"show tables in {site.schema}")) == 2


def test_a_table_stays_at_its_location(site, tmp_path):
    config = (
        f"materialized='incremental', incremental_strategy='delete+insert', unique_key='id', location_root='{tmp_path}'"
    )
    site.write(
        "models/placed.sql",
        f"{{{{ config({config}, reconcile={{'every': 'never'}}) }}}} select {{{{ var('id', 1) }}}} as id",
    )
    files = f"select id from parquet.`{tmp_path}/placed` order by id"
    site.run("run")
    site.run("run", "--vars", "{id: 2}")
    assert site.rows(files) == [("1",), ("2",)]
    site.run("run", "--full-refresh", "--vars", "{id: 3}")
    assert site.rows(files) == [("3",)]


def test_a_seed_value_that_does_not_fit_is_refused(site):
    lenient = {"set:hiveconf:spark.sql.ansi.enabled": "false"}
    site.set_outputs(dev={**site.output, "server_side_parameters": lenient})
    site.write("seeds/words.csv", "word,n\n${env:HOME},1\n")
    site.write("dbt_project.yml", "{name: shop, profile: shop, seeds: {+column_types: {n: tinyint}}}")
    site.run("seed")
    site.write("seeds/words.csv", "word,n\nb,1000\n")
    site.run("seed", exits=1)
    assert site.rows("select concat(word, n) from {{ stored('words') }}") == [("${env:HOME}1",)]


def test_a_wide_struct_is_described_in_full(site):
    fields = ", ".join(f"{n} as f{n}" for n in range(40))
    site.write("models/wide.sql", f"select struct({fields}) as detail")
    site.run("run")
    assert "f39:int" in site.rows("select '{{ adapter.get_columns_in_relation(stored('wide'))[0].data_type }}'")[0][0]


@pytest.mark.parametrize("strategy", ["merge", "delete+insert"])
def test_spark_resolves_the_merge_meant_for_delta(site, strategy):
    """Spark refuses to merge into Parquet only once it has parsed the statement and bound every name."""
    site.write("macros/pretend.sql", "{% macro spark_has_commits() %}{{ return(true) }}{% endmacro %}")
    config = f"materialized='incremental', incremental_strategy='{strategy}', unique_key='id'"
    site.write("models/orders.sql", f"{{{{ config({config}) }}}} select 1 as id, {{{{ var('n', 1) }}}} as n")
    site.run("run")
    assert "MERGE INTO TABLE" in site.run("run", "--vars", "{n: 2}", exits=1)


def test_a_large_result_arrives_in_full(site):
    assert site.rows("select id, nullif(id % 3, 0) from range(25000) order by id") == [
        (str(n), str(n % 3) if n % 3 else None) for n in range(25000)
    ]


def test_ctrl_c_stops_the_query_on_the_server(site, engine):
    def has_logged(words):
        return words in engine.module.log(engine.output).read_text()

    site.write(
        "models/endless.sql",
        "{{ config(materialized='table') }} select sum(id % 7) as n from range(0, 9000000000000000, 1, 1)",
    )
    with site.start("run") as process:
        wait_until(lambda: has_logged(f"{site.schema}.endless"), seconds=120)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    wait_until(lambda: has_logged("Cancel query with"))
    assert process.returncode > 0


def test_weeks_and_missing_parts_are_as_under_dbt_spark(site):
    weeks = """{{ dbt.datediff("date '2025-01-04'", "date '2025-01-05'", 'week') }}"""
    parts = ", ".join(f"""{{{{ dbt.split_part("'a.b'", "'.'", {place}) }}}}""" for place in (2, 3))
    assert site.rows(f"select {weeks}, {parts}") == [("1", "b", None)]
