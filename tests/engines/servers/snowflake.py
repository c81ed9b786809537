"""Snowflake's real ADBC driver, talking to fakesnow, an emulator that runs on DuckDB."""

import os
import signal
from contextlib import contextmanager
from unittest.mock import patch

from hosting import free_port, listens, server, virtual_environment

PINS = ["fakesnow[server]==0.12.1", "snowflake-connector-python==4.0.0", "adbc-driver-snowflake==1.11.0"]
NULL_TIMES = "fakesnow sends a NULL timestamp as 1970-01-01; test_snowflake.py checks the same in SQL"
SIMULATION = {"histories": 9, "steps": 2}
GAPS = {"seed_oddities": NULL_TIMES, "snapshot_timestamp": NULL_TIMES, "federated_null_times": NULL_TIMES}


@contextmanager
def serve(folder):
    prefix, port = virtual_environment("snowflake", *PINS), free_port()
    driver = next(prefix.rglob("libadbc_driver_snowflake.so"))
    variables = {"SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true", "DRIP_SNOWFLAKE_LIBRARY": str(driver)}
    command = [prefix / "bin/fakesnow", "--server", "--host", "127.0.0.1", "--port", str(port)]
    with (
        patch.dict(os.environ, variables),
        server(command, folder / "snowflake.log", lambda: listens(port), stop=signal.SIGINT),
    ):
        place = {"account": "emulated", "protocol": "http", "host": "127.0.0.1", "port": port}
        yield {
            "type": "snowflake",
            "user": "ann",
            "password": "emulated-word",
            "database": "drip",
            "threads": 2,
            **place,
        }
