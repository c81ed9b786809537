"""What `drip` learns from views that are not the project's own."""

import pytest

pytestmark = pytest.mark.engine("postgres", "redshift", "clickhouse")


def test_reconcile_leaves_out_a_clock_behind_a_view(site):
    clock = "now64(6)" if site.output["type"] == "clickhouse" else "now()"
    site.execute(
        "{% do adapter.create_schema(stored('feed')) %}",
        f"create view {{{{ stored('feed') }}}} as select 1 as id, {clock} as loaded_at",
    )
    site.write("models/feed.yml", f"sources: [{{name: raw, schema: {site.schema}, tables: [{{name: feed}}]}}]")
    config = "{{ config(materialized='incremental', unique_key='id') }}"
    site.write("models/kept.sql", config + "select * from {{ source('raw', 'feed') }}")
    site.run("run")
    assert "loaded_at" in site.run("reconcile")
