"""What a DuckDB output holds in memory once a large table has been copied into it or out of it."""

import pytest

NOISE = "select hash(n) as a, hash(n, 1) as b, hash(n, 2) as c, hash(n, 3) as d from range(6000000) as rows(n)"
USAGE = """
    {{{{ config(materialized='table') }}}} -- after {{{{ ref('{after}') }}}}
    select current_setting('memory_limit') as memory_limit, sum(memory_usage_bytes) as bytes from duckdb_memory()
"""


@pytest.fixture
def linked(project):
    limits = {"threads": 1, "memory_limit": "3GB"}
    project.set_outputs(
        dev={"type": "duckdb", "path": "db.duckdb", "config_options": limits},
        other={"type": "duckdb", "path": "other.duckdb"},
    )
    return project


def assert_little_is_cached(project):
    [(limit, cached)] = project.sql("from usage")
    assert limit == "2.7 GiB"
    assert cached < 0.6 * (project.root / "db.duckdb").stat().st_size


def test_a_loaded_table_is_not_kept_in_memory(linked):
    linked.write("models/noise.sql", "{{ config(materialized='f_table') }}" + NOISE)
    linked.write("models/usage.sql", USAGE.format(after="noise"))
    linked.run("run")
    assert_little_is_cached(linked)
    assert linked.sql("select count(*) from noise") == [(6_000_000,)]


def test_a_fetched_table_is_not_kept_in_memory(linked):
    linked.sql(f"create table noise as {NOISE}")
    linked.write("models/sources.yml", "sources: [{name: main, tables: [{name: noise}]}]")
    total = "select bit_xor(xor(xor(a, b), xor(c, d))) as total from {{ source('main', 'noise') }}"
    linked.write("models/away.sql", "{{ config(materialized='f_table', target='other') }}" + total)
    linked.write("models/home.sql", "{{ config(materialized='f_table') }} from {{ ref('away') }}")
    linked.write("models/usage.sql", USAGE.format(after="home"))
    linked.run("run")
    assert_little_is_cached(linked)
    assert linked.sql("from home") == linked.sql(total.replace("{{ source('main', 'noise') }}", "noise"))


def test_rows_too_wide_for_the_first_allowance_are_fetched(linked):
    linked.sql("create table essays as select repeat(md5(n::varchar), 3000) as essay from range(2000) as rows(n)")
    linked.write("models/sources.yml", "sources: [{name: main, tables: [{name: essays}]}]")
    total = "select sum(length(essay)) as letters from {{ source('main', 'essays') }}"
    linked.write("models/away.sql", "{{ config(materialized='f_table', target='other') }}" + total)
    linked.run("run")
    assert "192000000" in linked.run("show", "--target", "other", "--inline", "from away")
    assert (linked.root / "logs/dbt.log").read_text().count("0 as drip__filler") > 1
