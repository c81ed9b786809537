import base64
import json
import signal
import subprocess
from urllib.parse import parse_qsl

import pytest
from mock_server import STAY_SILENT, Answer, MockServer
from story import ODDITIES

pytestmark = pytest.mark.engine("snowflake")

ORDERS = """
    {{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id',
              on_schema_change='sync_all_columns', cluster_by=['ordered_at::DATE']) }}
    SELECT order_id, status, ordered_at, updated_at, {{ var('extra', 'note') }}, CURRENT_TIMESTAMP() AS loaded_at
    FROM {{ ref('raw_orders') }}
    {% if is_incremental() %}
    WHERE updated_at > (SELECT DATEADD('hour', -6, MAX(updated_at)) FROM {{ this }})
    {% endif %}
"""
HEADER = "order_id,status,ordered_at,updated_at,note,channel\n"
FIRST = "1,placed,2026-03-01 09:00:00,2026-03-01 09:00:00,a,web\n"
SECOND = "2,placed,2026-03-02 09:00:00,2026-03-02 12:00:00,b,shop\n"
SHIPPED = "2,shipped,2026-03-02 09:00:00,2026-03-02 15:00:00,b,shop\n"
LATE = "3,placed,2026-03-02 07:00:00,2026-03-02 07:00:00,c,web\n"


def run_sql(site, name):
    return (site.root / f"target/run/shop/models/{name}.sql").read_text()


def test_a_typical_model_works_as_written(site):
    site.write("models/orders.sql", ORDERS)
    site.write("seeds/raw_orders.csv", HEADER + FIRST + SECOND)
    site.run("build")
    assert "transient table" in run_sql(site, "orders")
    assert "cluster by (ordered_at::DATE)" in run_sql(site, "orders")

    site.write("seeds/raw_orders.csv", HEADER + FIRST + SHIPPED + LATE)
    site.run("build")
    assert run_sql(site, "orders").count("merge into") == 1
    stored = "select order_id, status from {{ ref('orders') }} order by 1"
    assert site.rows(stored) == [("1", "placed"), ("2", "shipped"), ("3", "placed")]
    assert "loaded_at" in site.run("reconcile").lower()

    site.run("run", "--vars", "{extra: channel}")
    columns, rows = site.tables({"it": "select * exclude loaded_at from {{ ref('orders') }} order by 1"})["it"]
    assert columns == ["order_id", "status", "ordered_at", "updated_at", "channel"]
    assert [row[-1] for row in rows] == [None, "shop", None]


def test_a_failed_insert_takes_back_its_delete(site):
    config = "materialized='incremental', incremental_strategy='delete+insert', unique_key='id'"
    site.write("models/things.sql", f"{{{{ config({config}) }}}} select 1 as id, 'kept' as name")
    site.run("run")
    broken = "insert into {{ target }} select no_such_column from {{ source }}"
    site.write(
        "macros/broken.sql", f"{{% macro get_insert_into_sql(target, source, columns) %}}{broken}{{% endmacro %}}"
    )
    assert "NO_SUCH_COLUMN" in site.run("run", exits=1)
    assert site.rows("select * from {{ stored('things') }}") == [("1", "kept")]


def test_null_timestamps_are_stored_as_nulls(site):
    site.write("seeds/oddities.csv", ODDITIES)
    config = "{{ config(unique_key='id', strategy='timestamp', updated_at='seen_at') }}"
    query = "select id, dateadd(day, {{ var('days', 0) }}, seen_at) as seen_at from {{ ref('oddities') }} where id = 1"
    site.write("snapshots/history.sql", f"{{% snapshot history %}} {config} {query} {{% endsnapshot %}}")
    site.run("build")
    site.run("snapshot", "--vars", "{days: 1}")
    assert site.rows(
        "select id, words, code, big, exact, cast(seen_at as text) from {{ ref('oddities') }} order by 1"
    ) == [
        ("1", 'it\'s, "quoted"', "007", "9007199254740993", "12345678.90123", "2025-03-04 05:06:07"),
        ("2", "naïve 日本 \\n \\", "010", "-1", "-0.5", "1999-12-31 23:59:59"),
        ("3", "two\nlines; -- no comment", None, None, None, None),
    ]
    ends = site.rows("select cast(dbt_valid_to as text) from {{ ref('history') }} order by dbt_valid_from")
    assert ends == [("2025-03-05 05:06:07",), (None,)]


def test_a_clone_is_made_by_clone(site, tmp_path):
    site.write("models/numbers.sql", "{{ config(materialized='table') }} select 1 as n")
    site.run("run", "--target-path", str(tmp_path / "state"))
    site.set_outputs(dev={**site.output, "schema": f"{site.schema}_copy"})
    site.run("clone", "--state", str(tmp_path / "state"))
    assert f"numbers clone drip.{site.schema}.numbers" in run_sql(site, "numbers")
    assert site.rows("select n from {{ ref('numbers') }}") == [("1",)]


def test_a_lower_case_name_finds_its_upper_case_table(site):
    site.write("models/numbers.sql", "{{ config(materialized='incremental', query_tag='nightly') }} select 1 as n")
    site.run("run")
    site.run("run")
    assert site.rows(f'select count(*) from "DRIP"."{site.schema.upper()}"."NUMBERS"') == [("2",)]
    assert "alter session set query_tag = 'nightly'" in (site.root / "logs/dbt.log").read_text()


def login_of(site, **settings):
    """What the driver sends to a server that refuses it, and every request that the server got."""

    def script(request):
        if request.path == "/oauth/token-request":
            return Answer({"access_token": "fresh-access-token"})
        return Answer({"success": False, "code": "390100", "message": "Not today."})

    with MockServer(script) as server:
        site.set_outputs(dev={**site.output, "password": None, "port": server.server_port, **settings})
        assert "Not today." in site.run("debug", exits=1)
    return json.loads(server.received[-1].body)["data"], server.received


def test_the_session_takes_the_role_warehouse_and_tag(site):
    login, (request, *_) = login_of(site, password="open-sesame", role="builder", warehouse="small", query_tag="drip")
    assert (login["LOGIN_NAME"], login["PASSWORD"]) == ("ann", "open-sesame")
    assert (request.parameters["roleName"], request.parameters["warehouse"]) == ("builder", "small")
    assert login["SESSION_PARAMETERS"]["QUERY_TAG"] == "drip"
    assert login["CLIENT_ENVIRONMENT"]["PLATFORM"] == ["disabled"]


@pytest.mark.parametrize("form", ["file", "base64"])
def test_a_key_pair_signs_in(site, tmp_path, form):
    key = tmp_path / "key.p8"
    command = ["openssl", "genpkey", "-algorithm", "RSA", "-aes256", "-pass", "pass:open-sesame", "-out", key]
    subprocess.run(command, check=True, capture_output=True)
    body = "".join(key.read_text().splitlines()[1:-1])
    given = {"private_key_path": str(key)} if form == "file" else {"private_key": body}
    login, _ = login_of(site, private_key_passphrase="open-sesame", **given)
    claims = json.loads(base64.urlsafe_b64decode(login["TOKEN"].split(".")[1] + "=="))
    assert (login["AUTHENTICATOR"], claims["sub"]) == ("SNOWFLAKE_JWT", "EMULATED.ANN")


def test_an_oauth_token_signs_in(site):
    login, _ = login_of(site, authenticator="oauth", token="access-token")
    assert (login["AUTHENTICATOR"], login["TOKEN"]) == ("OAUTH", "access-token")


def test_a_refresh_token_is_traded_first(site):
    client = {"oauth_client_id": "app", "oauth_client_secret": "app-secret"}
    login, (trade, *_) = login_of(site, authenticator="oauth", token="refresh-token", **client)
    assert dict(parse_qsl(trade.body.decode())) == {"grant_type": "refresh_token", "refresh_token": "refresh-token"}
    assert login["TOKEN"] == "fresh-access-token"


class Account(MockServer):
    """Accepts every statement but those that hold a key of `special`, which get its value."""

    def __init__(self, site, special):
        super().__init__(self.answer)
        self.special, self.statements = special, []
        site.set_outputs(dev={**site.output, "port": self.server_port, "threads": 1})

    def answer(self, request):
        if not request.path.endswith("query-request"):
            return Answer({"success": True, "data": {"token": "session-token"}})
        sql = json.loads(request.body)["sqlText"].split("*/")[-1].strip()
        self.statements.append(sql)
        return next((answer for words, answer in self.special.items() if words in sql), result(n="1"))


def result(**cells):
    columns = [{"name": name, "type": "text"} for name in cells]
    rows = {"rowtype": columns, "rowset": [list(cells.values())], "total": 1, "queryResultFormat": "json"}
    return Answer({"success": True, "data": rows})


def test_a_failed_transaction_is_rolled_back_at_once(site):
    with Account(site, {"insert": Answer({"success": False, "code": "100038", "message": "No."})}) as server:
        script = "begin; delete from t; insert into t select 1; commit"
        site.run("run-operation", "run_statements", "--args", json.dumps({"statements": [script]}), exits=1)
    assert server.statements[-2:] == ["insert into t select 1", "rollback"]


def test_a_full_build_is_swapped_in_with_the_old_grants(site):
    site.write("models/things.sql", "{{ config(materialized='incremental', copy_grants=true) }} select 1 as n")
    known = {
        "show terse schemas": result(name=site.schema.upper()),
        "show objects": result(database_name="DRIP", name="THINGS", schema_name=site.schema.upper(), kind="TABLE"),
        "show grants": result(privilege="SELECT", granted_to="ROLE", grantee_name="READER"),
    }
    with Account(site, known) as server:
        site.run("run", "--full-refresh")
    table = f"drip.{site.schema}.things"
    swap = server.statements.index(f"alter table {table} swap with {table}__drip_new")
    assert server.statements[swap - 1] == f'grant SELECT on {table}__drip_new to "READER"'
    assert not [sql for sql in server.statements if "rename" in sql]


def test_a_test_runs_on_its_own_warehouse_and_its_comments_split_nothing(site):
    site.write("tests/check.sql", "{{ config(snowflake_warehouse='big') }} select 1 // it's; fine\nwhere ';' = ''")
    with Account(site, {"should_warn": result(failures="0", should_warn="", should_error="")}) as server:
        site.attempt("test")
    query = server.statements[server.statements.index("use warehouse big") + 1]
    assert "select 1 // it's; fine\nwhere ';' = ''" in query


@pytest.mark.parametrize(
    ("lag", "options", "expected"),
    [
        ("60 minutes", [], []),
        ("2 days", [], ["alter dynamic table {} set target_lag = '2 days' warehouse = small"]),
        (
            "1 hour",
            ["-f"],
            ["create or replace dynamic table {} target_lag = '1 hour' warehouse = small as ( select 1 )"],
        ),
    ],
)
def test_a_dynamic_table_changes_only_with_its_settings(site, lag, options, expected):
    config = f"materialized='dynamic_table', target_lag='{lag}', snowflake_warehouse='small'"
    site.write("models/fresh.sql", f"{{{{ config({config}) }}}} select 1")
    stored = result(database_name="DRIP", name="FRESH", schema_name=site.schema.upper(), kind="TABLE", is_dynamic="Y")
    known = {"show terse schemas": result(name=site.schema.upper()), "show objects": stored}
    known["show dynamic"] = result(name="FRESH", target_lag="1 hour", warehouse="SMALL", refresh_mode="FULL")
    with Account(site, known) as server:
        site.run("run", *options)
    sent = [" ".join(sql.lower().replace('"', "").split()) for sql in server.statements if "dynamic table " in sql]
    assert sent == [sql.format(f"drip.{site.schema}.fresh") for sql in expected]


def test_ctrl_c_aborts_the_query(site):
    site.write("models/endless.sql", "select 1 as endless")
    known = {"show terse schemas": result(name="S"), "create or replace view": STAY_SILENT}
    known["show objects"] = result(database_name="DRIP", name="OTHER", schema_name="S", kind="TABLE")
    with Account(site, known) as server, site.start("run") as process:
        assert server.gone_silent.wait(60)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode > 0
    assert "/queries/v1/abort-request" in [request.path for request in server.received]
