"""Runs one Python model for drip: `python run_python_model.py JOB.json`.

The job names the model's file and the Parquet files of its inputs. The rows go to the job's `result` file, and the
columns, or what went wrong, to its `report` file. The model never opens the project's database, which drip holds.
"""

from __future__ import annotations

import json
import linecache
import os
import re
import sys
import tokenize
import traceback
import types
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation


class Refusal(Exception):
    """A fault whose message says it all, with no traceback."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Config:
    """`dbt.config`. Its calls were read when the project was parsed."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def get(self, key: str, default: Any = None) -> Any:
        value = self._settings.get(key)
        return default if value is None else value

    def meta_get(self, key: str, default: Any = None) -> Any:
        return self.get("meta", {}).get(key, default)


class This:
    """`dbt.this`, which prints as the model's full name."""

    def __init__(self, database: str, schema: str, identifier: str) -> None:
        self.database, self.schema, self.identifier = database, schema, identifier

    def __repr__(self) -> str:
        return ".".join(map(quoted, (self.database, self.schema, self.identifier)))


class Dbt:
    """A model's first argument."""

    def __init__(self, job: dict[str, Any], session: DuckDBPyConnection) -> None:
        self.config = Config(job["config"])
        self.this = This(*job["this"])
        self.is_incremental: bool = job["is_incremental"]
        self._session = session
        self._inputs = {(given["function"], *given["arguments"]): given["sql"] for given in job["inputs"]}

    def ref(self, *names: str, version: object = None, v: object = None) -> DuckDBPyRelation:
        chosen = v if version is None else version
        return self._input("ref", *names, *([] if chosen is None else [f"v={chosen}"]))

    def source(self, *names: str) -> DuckDBPyRelation:
        return self._input("source", *names)

    def _input(self, *call: str) -> DuckDBPyRelation:
        if call not in self._inputs:
            raise LookupError(f"dbt.{call[0]} must be called with literal names, so that it is seen before the run")
        return self._session.sql(self._inputs[call])


def apply_profile(session: DuckDBPyConnection) -> None:
    """This DuckDB may lack an extension that drip's has. Its error is left out, since it may quote a password."""
    import duckdb

    for field, statement in json.loads(os.environ.pop("DRIP_SESSION_SETUP")):
        try:
            session.execute(statement)
        except duckdb.Error:
            if field != "config_options":  # some of which can be set only as a database opens
                print(f"Python's DuckDB {duckdb.__version__} refused one of the profile's `{field}`")


def open_session(job: dict[str, Any]) -> DuckDBPyConnection:
    """An in-memory database in which each input is a view under its real name."""
    try:
        import duckdb
    except ImportError:
        raise Refusal(
            f"{sys.executable} lacks the duckdb package; run `pip install duckdb`, or set DRIP_PYTHON to another Python"
        ) from None
    # A pandas column of objects is typed by all of its values, not by a sample that would round the rest.
    session = duckdb.connect(config={"temp_directory": job["spill"], "pandas_analyze_sample": sys.maxsize})
    for *place, _ in [job["this"], *(given["name"] for given in job["inputs"])]:
        database, schema = map(quoted, place)
        session.execute(f"attach if not exists ':memory:' as {database}")
        session.execute(f"create schema if not exists {database}.{schema}")
    for given in job["inputs"]:
        session.execute(f"create or replace view {'.'.join(map(quoted, given['name']))} as {given['sql']}")
    session.execute(f"use {quoted(job['this'][0])}")
    apply_profile(session)
    return session


def load_model(job: dict[str, Any]) -> Any:
    """The model's function, from code that tracebacks name by its path in the project."""
    with tokenize.open(job["file"]) as file:
        code = file.read()
    linecache.cache[job["path"]] = (len(code), None, code.splitlines(keepends=True), job["path"])
    module = sys.modules["drip_model"] = types.ModuleType("drip_model")
    module.__file__ = job["file"]
    exec(compile(code, job["path"], "exec", dont_inherit=True), module.__dict__)
    return module.model


def as_relation(result: object, session: DuckDBPyConnection) -> DuckDBPyRelation:
    import duckdb

    if isinstance(result, duckdb.DuckDBPyRelation):
        return result
    if hasattr(result, "read_all"):
        result = result.read_all()  # an Arrow reader fed by `session` ends, with no error, at its next statement
    try:
        session.register("drip_result", result)
    except duckdb.InvalidInputException:
        raise Refusal(
            f"model() returned {type(result).__name__}; it must return a DuckDB relation, or a pandas, Polars or "
            "Arrow table with at least one column"
        ) from None
    return session.sql("from drip_result")


def write_result(rows: DuckDBPyRelation, job: dict[str, Any]) -> list[tuple[str, str]]:
    """Writes the rows, with the types that Parquet would change as text, and gives the columns."""
    rows = rows.query("drip_rows", "from (from drip_rows)")  # which numbers any repeated names
    kinds = [str(kind).replace('"NULL"', "INTEGER") for kind in rows.types]
    columns = list(zip(rows.columns, kinds, strict=True))
    cells = [
        f"{quoted(name)}::{'varchar' if re.search(job['text_types'], kind) else kind} as {quoted(name)}"
        for name, kind in columns
    ]
    rows.project(", ".join(cells)).write_parquet(job["result"])
    return columns


def describe(error: BaseException, path: str) -> dict[str, Any]:
    """The traceback without this file's frames, and the model's line that it last passed through."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    lines = [frame.lineno for frame in report.stack if frame.filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        lines.append(error.lineno)
    text = str(error) if isinstance(error, Refusal) else "".join(report.format())
    if type(error).__name__ == "CatalogException":
        text += "`session` holds only the tables that this model names in dbt.ref and dbt.source, and its own."
    return {"error": text.rstrip(), "line": lines[-1] if lines else 0}


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    sys.path[:1] = job["module_paths"]
    report: dict[str, Any]
    try:
        session = open_session(job)
        result = load_model(job)(Dbt(job, session), session)
        report = {"columns": write_result(as_relation(result, session), job)}
    except (Exception, SystemExit) as error:
        report = describe(error, job["path"])
    Path(job["report"]).write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main()
