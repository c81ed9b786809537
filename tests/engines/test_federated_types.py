"""A value of any type arrives as it was, or its model stops and names the column."""

import pytest
from origin import EVENTS, ORIGIN, in_origin, model

STOPS = None
NANOSECONDS = "2026-01-01 00:00:00.123456789"
# By engine: an expression in its SQL, and the value in DuckDB as text.
ARRIVALS = {
    "postgres": [
        ("chr(65279) || 'a'", "\ufeffa"),
        ("timestamptz '0044-03-15 10:00+00 BC'", STOPS),
        ("interval 'infinity'", STOPS),
    ],
    "clickhouse": [
        ("MD5('a')", STOPS),
        ("[unhex('ff')]", STOPS),
        ("toFixedString('ab', 4)", "ab"),
        ("map('a', 1, 'a', 2)", '{"a":1,"a":2}'),
        ("-0.0", "-0.0"),
        (f"toDateTime64('{NANOSECONDS}', 9, 'UTC')", STOPS),
        ("toDateTime64('2026-01-01 09:00:00.5', 9, 'Asia/Tokyo')", "2026-01-01 00:00:00.5+00"),
    ],
    "trino": [("X'ff00'", r"\xFF\x00"), (f"timestamp '{NANOSECONDS}012'", STOPS), ("time '01:02:03.1234567'", STOPS)],
    "spark": [
        ("X'ff00'", r"\xFF\x00"),
        ("cast(X'ff00' as string)", STOPS),
        ("double('nan')", "nan"),
        ("'Ab' collate UTF8_LCASE", "Ab"),
        ("""named_struct('a', array('"', null), 'b', int(null))""", r'{"a":["\"",null],"b":null}'),
    ],
    "bigquery": [(r"b'\xff\x00'", r"\xFF\x00")],
    "snowflake": [("to_binary('ff00', 'hex')", r"\xFF\x00"), ("'-inf'::float", "-inf")],
}
# An expression in DuckDB's SQL, and the engines that hold its value. The others must stop.
DEPARTURES = [
    (f"timestamp_ns '{NANOSECONDS}'", {"clickhouse"}),
    ("'infinity'::date", {"postgres"}),
    ("170141183460469231731687303715884105727", set()),
]


def outcome(site, result, table):
    if result["status"] == "success":
        return in_origin(site, f"select cast(it as varchar) from {table}")[0][0]
    assert any(f"the column {quote}it{quote}" in result["message"] for quote in "'\"`"), result["message"]
    return STOPS


@pytest.mark.engine(*ARRIVALS)
def test_values_of_an_engines_own_types(engine, linked):
    cases = ARRIVALS[engine.name]
    for number, (expression, _) in enumerate(cases):
        linked.write(f"models/own_{number}.sql", model(f"select {expression} as it", "view"))
        copy = f"from {{{{ ref('own_{number}') }}}}"
        linked.write(f"models/copy_{number}.sql", model(copy, "f_table", target="origin"))
    linked.attempt("run")
    results = linked.results()
    found = [outcome(linked, results[f"copy_{number}"], f"copy_{number}") for number in range(len(cases))]
    assert found == [expected for _, expected in cases]


@pytest.mark.engine(*ARRIVALS)
@pytest.mark.parametrize("expression, holders", DEPARTURES, ids=["nanoseconds", "infinity", "hugeint"])
def test_values_that_few_engines_hold(engine, linked, expression, holders):
    linked.write("models/there.sql", model(f"select {expression} as it", "f_table"))
    linked.write("models/back.sql", model("from {{ ref('there') }}", "f_table", target="origin"))
    linked.attempt("run")
    expected = in_origin(linked, f"select cast({expression} as varchar)")[0][0] if engine.name in holders else STOPS
    assert outcome(linked, linked.results()["there"], "back") == expected


@pytest.mark.engine("clickhouse")
def test_a_local_time_that_the_servers_zone_skips_is_refused(linked):
    linked.set_outputs(dev=linked.output | {"custom_settings": {"session_timezone": "Europe/Berlin"}})
    linked.write("models/sources.yml", "")
    linked.write("models/there.sql", model("select timestamp '{{ var('at') }}' as it", "f_table"))
    linked.run("run", "--vars", "at: '2026-10-25 02:30:00'")
    assert "Europe/Berlin, skips an hour" in linked.run("run", "--vars", "at: '2026-03-29 02:30:00'", exits=1)
    assert linked.rows("select toString(it) from {{ stored('there') }}") == [("2026-10-25 02:30:00.000000",)]


@pytest.mark.engine("clickhouse")
def test_a_filter_loses_no_row_as_the_servers_clocks_change(linked):
    linked.set_outputs(dev=linked.output | {"custom_settings": {"session_timezone": "Europe/Berlin"}}, origin=ORIGIN)
    second_half_past_two = "toDateTime('2026-10-25 03:30:00') - 3600"
    linked.write("models/own.sql", model(f"select {second_half_past_two} as it", "view"))
    for name, condition in {"same": "= '2026-10-25 02:30:00'", "before": "< '2026-10-25 02:45:00'"}.items():
        linked.write(
            f"models/{name}.sql", model(f"from {{{{ ref('own') }}}} where it {condition}", "f_table", target="origin")
        )
    linked.run("run")
    assert in_origin(linked, "select count(*) from same natural join before") == [(1,)]


@pytest.mark.engine("clickhouse", "postgres", "bigquery")
@pytest.mark.parametrize("kind, low, high", [("enum ('open', 'closed')", "open", "closed"), ("float", 0.1, 0.3)])
def test_a_watermark_stored_as_another_type_keeps_its_order(linked, kind, low, high):
    in_origin(linked, f"create table events (stage {kind}); insert into events values ('{low}')")
    linked.write("models/log.sql", model(f"from {EVENTS}", watermark_column="stage"))
    linked.run("run")
    in_origin(linked, f"insert into events values ('{low}'), ('{high}')")
    assert "2 inserted" in linked.run("run")
    assert "0 inserted" in linked.run("run")
