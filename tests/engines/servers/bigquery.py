"""local-bigquery, an emulator that runs GoogleSQL on DuckDB. It reports no bytes, and prunes nothing."""

import os
import subprocess
from contextlib import contextmanager

from hosting import DEPS, conda_prefix, free_port, install_once, listens, server

# It asks for DuckDB 2, for which no package has the extensions that it needs, so its dependencies are listed here.
EMULATOR = "local-bigquery==0.4.0"
DUCKDB = "1.5.5"
EXTENSIONS = ["ducklake", "icu", "spatial"]
PINS = [f"duckdb=={DUCKDB}", *(f"duckdb-extension-{name}=={DUCKDB}" for name in EXTENSIONS)]
PINS += ["fastapi==0.170.9", "fastavro==1.16.0", "google-cloud-bigquery-storage==2.44.0", "grpcio==1.86.1"]
PINS += ["mini-racer==0.14.1", "numpy==2.6.0", "pyarrow==27.0.0", "pydantic-settings==2.16.4", "pytz==2026.6"]
PINS += ["sqlglot==30.41.0", "uvicorn==0.58.0"]


def installed():
    python = conda_prefix("bigquery-python", "python=3.13") / "bin/python"
    install = [DEPS / "bigquery/bin/pip", "install", "-q"]
    commands = [[python, "-m", "venv", DEPS / "bigquery"], [*install, *PINS], [*install, "--no-deps", EMULATOR]]
    return install_once("bigquery", [EMULATOR, *PINS], commands)


def install_extensions(prefix, environment):
    """From files, so that the emulator finds them and downloads nothing."""
    script = "; ".join(f"install '{next(prefix.rglob(f'{name}.duckdb_extension'))}'" for name in EXTENSIONS)
    command = [prefix / "bin/python", "-c", "import duckdb, sys; duckdb.execute(sys.argv[1])", script]
    subprocess.run(command, env=environment, check=True)


SIMULATION = {"histories": 9, "steps": 2}
GAPS = {"federated_empty_text": "local-bigquery loads a quoted empty cell as NULL, so empty text cannot arrive"}


@contextmanager
def serve(folder):
    prefix, port = installed(), free_port()
    environment = {**os.environ, "HOME": str(folder)}
    install_extensions(prefix, environment)
    place = ["--host", "127.0.0.1", "--port", str(port), "--grpc-port", str(free_port())]
    command = [prefix / "bin/local-bigquery", *place, "--project", "drip", "--data-dir", folder / "data"]
    with server(command, folder / "bigquery.log", lambda: listens(port), env=environment):
        sign_in = {"method": "oauth-secrets", "token": "emulated-token", "api_endpoint": f"http://127.0.0.1:{port}"}
        yield {"type": "bigquery", "project": "drip", "threads": 2, **sign_in}
