"""Times moving a table from Postgres to DuckDB and back, beside piping COPY between the two engines' own shells.

usage: python -m bench.federation [--rows N...] [--runs N]
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench import tools
from bench.measure import Result, timed

COLUMNS = {
    "id": "bigint",
    "customer_id": "integer",
    "amount": "decimal(12, 2)",
    "status": "text",
    "note": "text",
    "ordered_at": "timestamptz",
}
ROWS = """
    select n as id, (n % 100000)::integer as customer_id, (n % 99991 / 100.0)::decimal(12, 2) as amount,
        (array['open', 'paid', 'sent'])[n % 3 + 1] as status, case when n % 5 > 0 then md5(n::text) end as note,
        timestamptz '2026-01-01 00:00:00+00' + n * interval '1 second' as ordered_at
    from generate_series(1, {rows}::bigint) as n
"""
TOTALS = "select count(*), sum(id), sum(amount), count(note), min(note), max(ordered_at) from {table}"
FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "models/sources.yml": "sources: [{name: public, connection: postgres, tables: [{name: orders}]}]",
    "models/there.sql": "{{ config(materialized='f_table') }} select * from {{ source('public', 'orders') }}",
    "models/back.sql": "{{ config(materialized='f_table', target='postgres') }} select * from {{ ref('there') }}",
}


def piped(psql: str, duckdb: str) -> dict[str, str]:
    definitions = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
    read = (
        f"create table there as from read_csv('/dev/stdin', auto_detect = false, header = false, columns = {COLUMNS})"
    )
    write = "copy there to '/dev/stdout' (header false)"
    load = ["--single-transaction", "-c", f"create table back ({definitions})", "-c", "copy back from stdin csv"]
    return {
        "there": f"{psql} -c 'copy orders to stdout csv' | {duckdb} -c {shlex.quote(read)}",
        "back": f"{duckdb} -c {shlex.quote(write)} | {psql} {shlex.join(load)}",
    }


def answer(shell: str, sql: str, root: Path) -> str:
    command = [*shlex.split(shell), "-c", sql]
    environment = os.environ | tools.QUIET
    return subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True, text=True).stdout


def round_trip(move: Callable[[str], Result], psql: str, duckdb: str, root: Path) -> list[Result]:
    (root / "db.duckdb").unlink(missing_ok=True)
    answer(psql, "drop table if exists back", root)
    results = []
    for leg, shell in [("there", duckdb), ("back", psql)]:
        answer(psql, "checkpoint", root)
        os.sync()
        results.append(move(leg))
        assert answer(shell, TOTALS.format(table=leg), root) == answer(psql, TOTALS.format(table="orders"), root)
    return results


def median(results: list[Result]) -> Result:
    return Result(statistics.median(each.seconds for each in results), max(each.megabytes for each in results))


def report(rows: int, own: list[list[Result]], shells: list[list[Result]]) -> None:
    def line(title: str, ours: Result, theirs: Result) -> None:
        cells = [f"{each.seconds:.2f} s, {each.megabytes:.0f} MB" for each in (ours, theirs)]
        print(f"| {rows:,} | {title} | {cells[0]} | {cells[1]} | {ours.seconds / theirs.seconds:.2f} |")

    def whole(legs: list[Result]) -> Result:
        return Result(sum(leg.seconds for leg in legs), max(leg.megabytes for leg in legs))

    for leg, title in enumerate(["Postgres to DuckDB", "DuckDB to Postgres"]):
        line(title, median([trip[leg] for trip in own]), median([trip[leg] for trip in shells]))
    line("There and back", median([whole(trip) for trip in own]), median([whole(trip) for trip in shells]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[5_000_000, 20_000_000])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--drip", type=Path, default=tools.REPOSITORY / "build/drip")
    parser.add_argument("--folder", type=Path, default=tools.REPOSITORY / "build/bench")
    options = parser.parse_args()

    root = options.folder.absolute() / "federation/shop"
    shutil.rmtree(root.parent, ignore_errors=True)
    (root / "models").mkdir(parents=True)
    os.environ["PGSSLMODE"] = "disable"  # so that neither side pays for encryption
    drip = tools.Tool("drip", [str(options.drip.absolute())])
    bash = tools.Tool("shells", ["bash", "-o", "pipefail", "-c"])
    postgres = tools.postgres_server()
    with postgres.serve(root.parent) as output:
        file = {"type": "duckdb", "path": "db.duckdb"}
        outputs = {"duckdb": file, "postgres": output | {"schema": "public"}}
        profile = json.dumps({"shop": {"target": "duckdb", "outputs": outputs}})
        for name, text in (FILES | {"profiles.yml": profile}).items():
            (root / name).write_text(text)
        psql = shlex.join(map(str, postgres.psql(output)))
        duckdb = shlex.join([str(tools.DEPS / "engines/bin/duckdb"), "db.duckdb", "-list", "-noheader"])
        pipes = piped(psql, duckdb)
        print("| Rows | Move | drip | Piped COPY | Times as long |\n| --- | --- | --- | --- | --- |")
        for rows in options.rows:
            answer(psql, "drop table if exists orders; create table orders as " + ROWS.format(rows=rows), root)
            answer(psql, "vacuum freeze orders", root)
            own, shells = [], []
            for _ in range(options.runs):
                own.append(round_trip(lambda leg: timed(drip, ["run", "--select", leg], root), psql, duckdb, root))
                shells.append(round_trip(lambda leg: timed(bash, [pipes[leg]], root), psql, duckdb, root))
            report(rows, own, shells)


main()
