"""The DuckDB file that federated models under test read from and write back to."""

import duckdb

SOURCES = "sources: [{name: raw, schema: main, connection: origin, tables: [{name: events}]}]"
EVENTS = "{{ source('raw', 'events') }}"
ORIGIN = {"type": "duckdb", "path": "origin.duckdb"}


def model(sql, materialized="f_incremental", **config):
    settings = ", ".join(f"{name}={value!r}" for name, value in {"materialized": materialized, **config}.items())
    return f"{{{{ config({settings}) }}}} {sql}"


def in_origin(site, sql):
    with duckdb.connect(site.root / "origin.duckdb") as connection:
        connection.execute("set TimeZone = 'UTC'")
        return connection.execute(sql).fetchall()
