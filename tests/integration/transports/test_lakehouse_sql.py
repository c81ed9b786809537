"""The SQL sent for Delta, Iceberg and Databricks, which no test can run. The stand-in holds one table, `orders`."""

import re

import pytest
from mock_spark import MockSpark

COLUMNS = [["id", "bigint", None], ["amount", "bigint", None], ["day", "date", None]]
PARTITIONS = [["# Partition Information", "", ""], ["# col_name", "data_type", "comment"], COLUMNS[2]]
INCREMENTAL = "materialized='incremental', reconcile={'every': 'never'}, "
INSERT = (
    "then insert (`id`, `amount`, `day`) "
    "values (DBT_INTERNAL_SOURCE.`id`, DBT_INTERNAL_SOURCE.`amount`, DBT_INTERNAL_SOURCE.`day`)"
)


def catalog(sql):
    if "show schemas" in sql:
        return ["namespace"], [["shop"]]
    if "show tables" in sql and "drip_state" not in sql:
        return ["namespace", "tableName", "isTemporary"], [["shop", "orders", 0]]
    if "describe " in sql:
        return ["col_name", "data_type", "comment"], COLUMNS + (PARTITIONS if "describe table" in sql else [])
    if "count(" in sql:
        return [f"count_{index}" for index in range(9)], [[1, 1] + [0] * 7]
    return ["nothing"], []


def changes(project, engine, config, *options):
    """The statements that write to `orders`, each on one line."""
    project.write("models/orders.sql", f"{{{{ config({config}) }}}} select id, amount, day from raw")
    with MockSpark(catalog) as server:
        project.set_outputs(dev=server.output(engine))
        project.run("run", *options)
    statements = [" ".join(re.sub(r"/\*.*?\*/", "", sql).split()) for sql in server.statements]
    writes = r"(merge into|insert (into|overwrite table)|create or replace table|alter table|delete from) \S*orders`? "
    return [sql for sql in statements if re.match(writes, sql)]


@pytest.mark.parametrize("file_format", ["delta", "iceberg", "hudi"])
def test_spark_merges_on_the_key(project, file_format):
    config = (
        f"incremental_strategy='merge', file_format='{file_format}', unique_key='id', merge_update_columns=['amount']"
    )
    assert changes(project, "spark", INCREMENTAL + config) == [
        "merge into shop.orders as DBT_INTERNAL_DEST using shop.orders__drip_tmp as DBT_INTERNAL_SOURCE "
        "on (DBT_INTERNAL_SOURCE.`id` = DBT_INTERNAL_DEST.`id`) "
        f"when matched then update set `amount` = DBT_INTERNAL_SOURCE.`amount` when not matched {INSERT}"
    ]


def test_spark_refuses_to_merge_into_plain_files(project):
    with pytest.raises(AssertionError, match="merge needs a file_format of delta"):
        changes(project, "spark", INCREMENTAL + "incremental_strategy='merge', unique_key='id'")


def test_a_delta_table_is_replaced_in_one_statement(project):
    config = (
        "materialized='table', file_format='delta', partition_by='day', location_root='/lake/', tblproperties={'a': 1}"
    )
    assert changes(project, "spark", config) == [
        "create or replace table shop.orders using delta partitioned by (day) location '/lake/orders' "
        "tblproperties ('a' = '1') as select id, amount, day from raw"
    ]


def test_databricks_makes_delta_tables(project):
    assert changes(project, "databricks", "materialized='table', liquid_clustered_by=['id', 'day']") == [
        "create or replace table `lake`.`shop`.`orders` using delta cluster by (id, day) "
        "as select id, amount, day from raw"
    ]


def test_databricks_merges_by_default_with_its_own_settings(project):
    config = """unique_key='id', target_alias='t', source_alias='s', matched_condition='s.amount > t.amount',
                merge_exclude_columns=['id', 'day'], skip_not_matched_step=true,
                not_matched_by_source_condition='t.amount < 0', not_matched_by_source_action='delete'"""
    assert changes(project, "databricks", INCREMENTAL + config) == [
        "merge into `lake`.`shop`.`orders` as t using `lake`.`shop`.`orders__drip_tmp` as s on (s.`id` <=> t.`id`) "
        "when matched and (s.amount > t.amount) then update set `amount` = s.`amount` "
        "when not matched by source and (t.amount < 0) then delete"
    ]


def test_databricks_replaces_where_told(project):
    config = "incremental_strategy='replace_where', incremental_predicates='id >= 7'"
    assert changes(project, "databricks", INCREMENTAL + config) == [
        "insert into `lake`.`shop`.`orders` replace where (id >= 7) "
        "select `id`, `amount`, `day` from `lake`.`shop`.`orders__drip_tmp`"
    ]


def test_a_databricks_batch_replaces_its_window(project):
    config = "incremental_strategy='microbatch', event_time='day', begin='2025-01-01', batch_size='day'"
    window = ["--event-time-start", "2025-01-02", "--event-time-end", "2025-01-03"]
    (statement,) = changes(project, "databricks", INCREMENTAL + config, *window)
    assert statement.startswith(
        "insert into `lake`.`shop`.`orders` replace where "
        "(day >= timestamp '2025-01-02 00:00:00+00:00' and day < timestamp '2025-01-03 00:00:00+00:00') select"
    )


@pytest.mark.parametrize("config", ["'delete+insert', unique_key='day'", "'insert_overwrite', partition_by='day'"])
def test_databricks_deletes_and_inserts_in_one_merge(project, config):
    (statement,) = changes(project, "databricks", f"{INCREMENTAL}incremental_strategy={config}")
    assert "(drip_change.drip_old_2 <=> `day`) when matched then delete when not matched" in statement


def test_databricks_sets_tags(project):
    project.write("models/orders.yml", "models: [{name: orders, columns: [{name: id, databricks_tags: {pii: high}}]}]")
    assert changes(project, "databricks", "materialized='table', databricks_tags={'team': 'data'}")[1:] == [
        "alter table `lake`.`shop`.`orders` set tags ('team' = 'data')",
        "alter table `lake`.`shop`.`orders` alter column `id` set tags ('pii' = 'high')",
    ]


@pytest.mark.parametrize("config", ["row_filter={'function': 'f', 'columns': ['id']}", "table_format='iceberg'"])
def test_databricks_refuses_a_config_that_it_would_drop(project, config):
    with pytest.raises(AssertionError, match=f"cannot honour the config {config.split('=')[0]}"):
        changes(project, "databricks", f"materialized='table', {config}")


def test_databricks_builds_no_table_without_its_column_mask(project):
    project.write("models/orders.yml", "models: [{name: orders, columns: [{name: id, column_mask: {function: f}}]}]")
    with pytest.raises(AssertionError, match="column_mask of id"):
        changes(project, "databricks", "materialized='table'")


def test_a_databricks_materialized_view_follows_its_query(project):
    def answer(sql):
        if "show views" in sql:
            return ["namespace", "viewName", "isMaterialized"], [["shop", "orders", 1]]
        if "show tblproperties" in sql:
            return ["key", "value"], re.findall(r"'(drip_definition)' = '(\w+)'", "".join(server.statements))[-1:]
        return catalog(sql)

    with MockSpark(answer) as server:
        project.set_outputs(dev=server.output("databricks"))
        for number in (1, 1, 2):
            project.write("models/orders.sql", f"{{{{ config(materialized='materialized_view') }}}} select {number}")
            project.run("run")
    assert re.findall(r"(replace|refresh) materialized", "".join(server.statements)) == [
        "replace",
        "refresh",
        "replace",
    ]
