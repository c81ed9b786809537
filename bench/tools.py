"""The programs that are timed, each installed in a virtual environment of its own."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType

REPOSITORY = Path(__file__).resolve().parent.parent
DEPS = REPOSITORY / ".deps"
QUIET = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_DISABLE_VERSION_CHECK": "1",
    "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true",
    "TZ": "UTC",
}
LOOPBACK_ONLY = ["unshare", "--net", "--map-root-user"]


@dataclass
class Tool:
    name: str
    command: list[str]
    reads_dbt_projects: bool = True
    engines: tuple[str, ...] = ("duckdb", "postgres")
    environment: dict[str, str] = field(default_factory=lambda: dict(QUIET))


def installed(name: str, *pins: str) -> Path:
    folder = DEPS / f"bench-{name}"
    stamp = folder / "pins.txt"
    if not stamp.exists() or stamp.read_text().split() != list(pins):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *pins], check=True)
        stamp.write_text("\n".join(pins))
    return folder


def dbt() -> Tool:
    folder = installed("dbt", "dbt-core==1.11.7", "dbt-duckdb==1.12.0", "dbt-postgres==1.11.0", "duckdb==1.5.1")
    return Tool("dbt 1.11.7", [str(folder / "bin/dbt")])


def dbt2() -> Tool:
    folder = installed("dbt2", "dbt-core==2.0.0a4")
    # It looks for DuckDB in lib/ above its program, and must not try to download one.
    for library in (DEPS / "engines/lib").glob("*.so*"):
        if not (folder / "lib" / library.name).exists():
            (folder / "lib" / library.name).symlink_to(library.resolve())
    return Tool("dbt 2.0.0a4", [*LOOPBACK_ONLY, str(folder / "bin/dbt")], engines=("duckdb",))


def sqlmesh() -> Tool:
    folder = installed("sqlmesh", "sqlmesh==0.236.4", "duckdb==1.5.1")
    command = [*LOOPBACK_ONLY, str(folder / "bin/sqlmesh")]
    return Tool("SQLMesh 0.236.4", command, reads_dbt_projects=False, engines=("duckdb",))


PEERS: dict[str, Callable[[], Tool]] = {"dbt": dbt, "dbt2": dbt2, "sqlmesh": sqlmesh}


def postgres_server() -> ModuleType:
    """The tests' module that installs and starts Postgres."""
    sys.path[:0] = [str(REPOSITORY / "tests"), str(REPOSITORY / "tests/engines")]
    return import_module("servers.postgres")
