import pytest

EVENTS = """
    {{ config(materialized='table', partitioned_by='day', sorted_by=['id']) }}
    select id, id % 2 as day from range(1000) ids(id)
    {% if load_relation(this) %} union all select id + 1000, day from {{ this }} {% endif %}"""


@pytest.mark.engine("ducklake")
def test_a_partitioned_table_is_rebuilt_from_its_own_rows(site):
    site.write("models/events.sql", EVENTS)
    site.run("run")
    site.run("run")
    assert site.rows("select count(*) from {{ stored('events') }}") == [("2000",)]
    assert {path.parent.name for path in site.root.glob("lake_files/**/*.parquet")} == {"day=0", "day=1"}


@pytest.mark.engine("ducklake")
@pytest.mark.parametrize("strategy", ["delete+insert", "merge"])
def test_a_boolean_key_finds_its_stored_row(site, strategy):
    site.write(
        "models/totals.sql",
        f"{{{{ config(materialized='incremental', incremental_strategy='{strategy}', unique_key='is_paid') }}}}"
        "select true as is_paid, {{ var('total') }} as total",
    )
    site.run("run", "--vars", "total: 1")
    site.run("run", "--vars", "total: 2")
    assert site.rows("select total from {{ stored('totals') }}") == [("2",)]
