"""Redshift has no emulator. Postgres, taught a few of its functions, runs the SQL that the two share."""

import subprocess
from contextlib import contextmanager

from servers import postgres

GAPS = {
    pattern: "Postgres cannot parse Redshift's form"
    for pattern in ["macro_dateadd*", "macro_datediff*", "macro_date_trunc", "macro_last_day*", "macro_listagg"]
}
DATEADD = "{% macro redshift__dateadd() %}{{ dbt.postgres__dateadd(*varargs) }}{% endmacro %}"
SIMULATION = {"histories": 18, "steps": 3, "rolls_back": True, "macros": DATEADD}

LIKENESS = """
    alter role drip set standard_conforming_strings = off;
    create function getdate() returns timestamp as 'select localtimestamp' language sql;
    create function len(text) returns int as 'select length($1)' language sql;
    create function fnv_hash(anyelement) returns bigint as 'select hashtextextended($1::text, 0)' language sql;
    create function strtol(text, int) returns bigint as $$select ('x' || $1)::bit(60)::bigint$$ language sql;
    create view svv_all_columns as
    select table_catalog as database_name, table_schema as schema_name, * from information_schema.columns;
"""


@contextmanager
def serve(folder):
    with postgres.serve(folder) as output:
        subprocess.run([*postgres.psql(output), "-c", LIKENESS], check=True, capture_output=True)
        yield {**output, "type": "redshift"}
