"""The database under a workload: loaded once, and put back to its starting state before every timed run."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import duckdb

from bench.tools import postgres_server
from bench.workload import PROFILE, Workload


class Store(Protocol):
    output: dict[str, object]

    def start(self, root: Path) -> None:
        """Give this project the loaded data and nothing else."""

    def change(self, root: Path, sql: str) -> None:
        """Run `sql`, and keep the result as the starting state."""

    def restore(self, root: Path) -> None: ...

    def query(self, root: Path, sql: str) -> object: ...


class DuckDBFile:
    def __init__(self, folder: Path, load: str) -> None:
        self.output: dict[str, object] = dict(PROFILE)
        self.folder = folder
        self.query(folder, load or "select 1")

    def start(self, root: Path) -> None:
        shutil.copy(self.folder / "db.duckdb", root)

    def change(self, root: Path, sql: str) -> None:
        self.query(root, f"{sql}; checkpoint")
        shutil.copy(root / "db.duckdb", root / "start.duckdb")

    def restore(self, root: Path) -> None:
        (root / "db.duckdb.wal").unlink(missing_ok=True)
        shutil.copy(root / "start.duckdb", root / "db.duckdb")

    def query(self, root: Path, sql: str) -> object:
        with duckdb.connect(root / "db.duckdb") as connection:
            return connection.execute(sql).fetchall()


class PostgresServer:
    def __init__(self, output: dict[str, object], psql: Path, load: str) -> None:
        self.output, self.psql = output | {"dbname": "db", "schema": "main"}, psql
        self.execute("postgres", "create database loaded")
        self.execute("loaded", f"create schema main; {load}")

    def execute(self, database: str, *statements: str) -> str:
        address = "postgresql://{user}:{password}@{host}:{port}/".format(**self.output) + database
        commands = [f"--command={statement}" for statement in ("set search_path = main", *statements)]
        psql = [str(self.psql), address, "-qAt", "--set=ON_ERROR_STOP=1", *commands]
        return subprocess.run(psql, check=True, capture_output=True, text=True).stdout

    def clone(self, original: str, copy: str) -> None:
        create = f"create database {copy} template {original} strategy file_copy"
        self.execute("postgres", f"drop database if exists {copy}", create)

    def start(self, root: Path) -> None:
        self.clone("loaded", "db")

    def change(self, root: Path, sql: str) -> None:
        self.execute("db", sql or "select 1", "vacuum analyze")
        self.clone("db", "start")

    def restore(self, root: Path) -> None:
        self.clone("start", "db")

    def query(self, root: Path, sql: str) -> object:
        return self.execute("db", sql)


@contextmanager
def open_store(workload: Workload, folder: Path) -> Iterator[Store]:
    if workload.engine == "duckdb":
        yield DuckDBFile(folder, workload.load)
        return
    postgres = postgres_server()
    with postgres.serve(folder) as output:
        output.pop("home")
        yield PostgresServer(output, postgres.programs() / "psql", workload.load)
