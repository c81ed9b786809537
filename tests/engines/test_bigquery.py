import json

import pytest

pytestmark = pytest.mark.engine("bigquery")

BY_DAY = "materialized='incremental', partition_by={'field': 'day', 'data_type': 'date'}"
DAYS = """
    select id, date_add(date '2026-03-01', interval id day) as day, {{ var('amount', 1) }} as amount
    from unnest({{ var('ids', [0, 1, 2]) }}) as id
"""
AMOUNTS = "select id, amount from {{ ref('%s') }} where day > '2000-01-01' order by id"


def model(site, name, config, sql):
    site.write(f"models/{name}.sql", f"{{{{ config({config}) }}}}\n{sql}")


def run_sql(site, name):
    return (site.root / f"target/run/shop/models/{name}.sql").read_text()


def amounts(site, *names):
    tables = site.tables({name: AMOUNTS % name for name in names})
    return [{int(id): int(amount) for id, amount in rows} for _, rows in tables.values()]


def test_insert_overwrite_names_its_partitions_as_constants(site):
    overwrite = "incremental_strategy='insert_overwrite'"
    by_range = "partition_by={'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 9, 'interval': 2}}"
    listed = """partitions=["date '2026-03-02'", "date '2026-03-03'"]"""
    model(site, "found", f"{BY_DAY}, {overwrite}", DAYS)
    model(site, "listed", f"{BY_DAY}, {overwrite}, {listed}", DAYS)
    model(site, "ranged", f"materialized='incremental', {by_range}, {overwrite}", DAYS)
    newest = f"select * from ({DAYS}) {{% if is_incremental() %}} where day > _dbt_max_partition {{% endif %}}"
    model(site, "newest", f"{BY_DAY}, {overwrite}", newest)
    site.run("run")
    site.run("run", "--vars", "{ids: [1, 4], amount: 5}")
    assert amounts(site, "found", "listed", "ranged", "newest") == [
        {0: 1, 1: 5, 2: 1, 4: 5},
        {0: 1, 1: 5, 4: 5},
        {1: 5, 2: 1, 4: 5},
        {0: 1, 1: 1, 2: 1, 4: 5},
    ]
    assert "day in (date '2026-03-02', date '2026-03-05')" in run_sql(site, "found")
    assert run_sql(site, "found").count("merge into") == 1

    assert "does not list: date '2026-03-01'" in site.run("run", "-s", "listed", "--vars", "{ids: [0]}", exits=1)


def test_a_table_that_requires_a_partition_filter(site):
    """The emulator refuses any MERGE on such a table, so this deletes and inserts."""
    config = f"{BY_DAY}, unique_key='id', cluster_by='id', require_partition_filter=true, labels={{'team': 'data'}}"
    model(site, "guarded", config.replace("incremental", "table"), DAYS)
    site.run("run")
    config += ", incremental_strategy='delete+insert'"
    model(site, "guarded", config, DAYS + "where date '2026-04-01' > {{ watermark('day', '3 days') }}")
    assert "partition elimination" in site.run("show", "--inline", "select * from {{ ref('guarded') }}", exits=2)
    site.run("run", "--vars", "{ids: [2, 3], amount: 5}")
    assert amounts(site, "guarded") == [{0: 1, 1: 1, 2: 5, 3: 5}]
    site.run("reconcile", "--repair")
    assert amounts(site, "guarded") == [{0: 1, 1: 1, 2: 1}]
    site.run("run", "--full-refresh")
    assert "set options (require_partition_filter = true)" in run_sql(site, "guarded")


def test_a_table_can_change_its_partitioning(site):
    model(site, "days", BY_DAY.replace("incremental", "table"), DAYS)
    site.run("run")
    site.run("run")
    assert "__drip_new" not in run_sql(site, "days")
    model(site, "days", "materialized='table'", DAYS)
    site.run("run", "--vars", "{ids: [7]}")
    assert "__drip_new" in run_sql(site, "days")
    assert amounts(site, "days") == [{7: 1}]
    assert [row[1] for row in site.rows(f"show tables `drip`.`{site.schema}`")] == ["days"]


def test_nested_and_repeated_columns_gain_members_by_name(site):
    config = "materialized='incremental', unique_key='id', on_schema_change='append_new_columns'"
    model(
        site,
        "visits",
        config,
        "select 1 as id, struct('a' as os, 7 as version) as device, [struct('k' as key)] as params",
    )
    site.run("run")
    device = "struct(8 as version, 'phone' as kind, 'b' as os) as device"
    model(site, "visits", config, f"select 2 as id, {device}, [struct(5 as size, 'l' as key)] as params")
    site.run("run")
    stored = site.rows("select device, params from {{ ref('visits') }} order by id")
    assert [[json.loads(cell) for cell in row] for row in stored] == [
        [{"os": "a", "version": 7, "kind": None}, [{"key": "k", "size": None}]],
        [{"os": "b", "version": 8, "kind": "phone"}, [{"key": "l", "size": 5}]],
    ]


def test_a_contract_and_documents_reach_nested_columns(site):
    config = "materialized='table', contract={'enforced': true}, persist_docs={'relation': true, 'columns': true}"
    model(site, "visits", config, "select struct('a' as os) as device, 1 as id")
    site.write(
        "models/visits.yml",
        """
        models:
          - name: visits
            description: Who's "been"
            columns:
              - {name: id, data_type: int64}
              - {name: device.os, data_type: string, description: The system}
        """,
    )
    site.run("run")
    site.run("docs", "generate", "--no-compile")
    table = site.artifact("catalog")["nodes"]["model.shop.visits"]
    assert table["metadata"]["comment"] == 'Who\'s "been"'
    assert table["columns"]["device.os"]["comment"] == "The system"
    model(site, "visits", config, "select struct(1 as os) as device, 1 as id")
    assert "contract" in site.run("run", exits=1)


def test_a_header_goes_with_each_job(site):
    header = "{% call set_sql_header(config) %} create temp function twice(n int64) as (2 * n); {% endcall %}"
    model(site, "doubled", "materialized='incremental', unique_key='id'", f"{header} select 1 as id, twice(4) as n")
    site.run("run")
    site.run("run")
    assert site.rows("select n from {{ ref('doubled') }}") == [("8",)]


def test_a_seed_takes_dbts_names_for_types(site):
    site.write("seeds/prices.csv", "id,price\n1,2\n")
    site.write("seeds/prices.yml", "seeds: [{name: prices, config: {column_types: {id: text, price: float}}}]")
    site.run("seed")
    assert site.rows("describe {{ ref('prices') }}") == [("id", "STRING"), ("price", "FLOAT64")]


def test_views_are_authorized_on_a_dataset(site):
    for name in ("first", "second"):
        model(site, name, f"grant_access_to=[{{'project': 'drip', 'dataset': '{site.schema}'}}]", "select 1 as n")
    site.run("run")
    site.run("run")
    ((dataset,),) = site.rows(f"show dataset `drip`.`{site.schema}`")
    views = [entry["view"]["tableId"] for entry in json.loads(dataset)["access"] if "view" in entry]
    assert sorted(views) == ["first", "second"]
