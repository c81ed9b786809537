import signal
import subprocess
from contextlib import contextmanager

import pytest
from hosting import free_port, wait_until
from servers import postgres

pytestmark = pytest.mark.engine("postgres")

TABLE = "{{ config(materialized='table') }} "


def psql(site, sql):
    command = [*postgres.psql(site.output), "-c", f"set search_path = {site.schema}", "-c", sql]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def backends(site, condition):
    return psql(site, f"select pid from pg_stat_activity where application_name = 'dbt' and {condition}")


@contextmanager
def gate(site):
    """Whoever asks for advisory lock 7 waits until this block ends."""
    with subprocess.Popen(
        postgres.psql(site.output), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as holder:
        print("select pg_advisory_lock(7);", file=holder.stdin, flush=True)
        holder.stdout.readline()
        yield


def test_values_keep_their_types(site):
    query = """select 1.50::numeric(4, 2) as a, array['x,"y"', null, 'NULL'] as b, array[[1], [2]] as c,
        '{}'::int[] as d, '{"k": [1]}'::jsonb as e, timestamptz '2025-01-02 03:04:05+01' as f,
        date 'infinity' as g, true as h"""
    assert site.rows(query) == [
        (
            "1.50",
            '["x,\\"y\\"", null, "NULL"]',
            "[[1], [2]]",
            "[]",
            '{"k": [1]}',
            "2025-01-02 02:04:05+00:00",
            "infinity",
            "True",
        )
    ]


def test_a_seed_cell_cannot_end_the_copy(site):
    site.write("seeds/marks.csv", "mark\nfirst\n\\.\nlast\n")
    site.run("seed")
    assert psql(site, "select mark from marks order by 1") == ["\\.", "first", "last"]


def test_indexes_grants_and_comments_outlast_rebuilds(site):
    psql(site, 'create role "Analyst"; create role clerk')
    site.write("models/about.yml", 'models: [{name: orders, description: "it\'s $$ sold"}]')
    for reader, materialized in [("clerk", "table"), ("clerk", "table"), ('"Analyst"', "incremental")]:
        config = {"materialized": materialized, "grants": {"select": [reader]}, "persist_docs": {"relation": True}}
        config |= {
            "unique_key": "id",
            "indexes": [{"columns": ["id"], "unique": True}, {"columns": ["id"], "type": "hash"}],
        }
        site.write("models/orders.sql", f"{{{{ config({config}) }}}} select 1 as id")
        site.run("run")
        assert psql(site, "select count(*) from pg_index where indrelid = 'orders'::regclass") == ["2"]
        holders = "select grantee::regrole from pg_class, aclexplode(relacl) where oid = 'orders'::regclass"
        assert psql(site, holders + " and grantee <> relowner") == [reader]
    assert psql(site, "select obj_description('orders'::regclass)") == ["it's $$ sold"]


def test_materialized_view_follows_rows_indexes_and_query(site):
    def run(indexes, factor):
        config = {"materialized": "materialized_view", "indexes": [{"columns": [name]} for name in indexes]}
        site.write(
            "models/totals.sql",
            f"{{{{ config({config}) }}}} select sum(n) * {factor} as a, 1 as b from {site.schema}.feed",
        )
        site.run("run")
        indexed = "select pg_get_indexdef(indexrelid, 1, true) from pg_index where indrelid = 'totals'::regclass"
        return psql(site, "select a from totals") + psql(site, indexed)

    psql(site, f"create schema {site.schema}; create table feed as select 1 as n")
    assert run(["a"], 1) == ["1", "a"]
    psql(site, "insert into feed values (2); create view report as select * from totals")
    assert run(["a"], 1) == ["3", "a"]
    assert run(["b"], 1) == ["3", "b"]
    assert run(["b"], 10) == ["30", "b"]
    assert psql(site, "select a from report") == ["30"]


@pytest.mark.parametrize("materialized", ["table", "view", "incremental"])
def test_dependent_views_survive(site, materialized):
    def run(amount):
        config = f"{{{{ config(materialized='{materialized}', unique_key='id') }}}}"
        site.write("models/orders.sql", f"{config} select 1 as id, {amount} as amount")
        site.run("run")

    run("10")
    psql(
        site,
        """create view "Big ones" with (security_barrier) as select * from orders where amount > 5;
        create materialized view kept as select sum(amount) as total from "Big ones"; create index on kept (total);
        grant select (id) on "Big ones" to public; comment on column kept.total is 'it''s all'""",
    )
    for amount in ["20", "30.5"]:
        run(amount)
        assert psql(site, "refresh materialized view kept; select total from kept") == [amount]
        facts = """select reloptions, has_column_privilege('public', oid, 'id', 'select'),
            col_description('kept'::regclass, 1), (select count(*) from pg_index where indrelid = 'kept'::regclass)
            from pg_class where oid = '"Big ones"'::regclass"""
        assert psql(site, facts) == ["{security_barrier=true}|t|it's all|1"]
    assert psql(site, f"select count(*) from pg_class where relnamespace = '{site.schema}'::regnamespace") == ["4"]


def test_a_view_on_a_lost_column_is_named(site):
    site.write("models/orders.sql", TABLE + "select 1 as id, 2 as amount")
    site.run("run")
    psql(site, "create view ids as select id from orders; create view amounts as select amount from orders")
    site.write("models/orders.sql", TABLE + "select 3 as id")
    assert "amounts could not be kept" in site.run("run")
    assert psql(site, "select * from ids") == ["3"]


def test_tables_under_one_view_rebuild_side_by_side(site):
    names = [f"part_{number}" for number in range(8)]
    for name in names:
        site.write(f"models/{name}.sql", TABLE + "select {{ var('n') }} as n")
    site.write("models/whole.sql", " union all ".join(f"select * from {{{{ ref('{name}') }}}}" for name in names))
    site.run("run", "--vars", "n: 1")
    site.run("run", "--vars", "n: 2", "--threads", "8", "--exclude", "whole")
    assert psql(site, "select sum(n) from whole") == ["16"]


def test_a_model_that_reads_a_table_being_swapped_does_not_deadlock(site):
    site.write("models/orders.sql", TABLE + "select 1 as n")
    site.run("run")
    waits = "select pg_advisory_xact_lock(7)"
    site.write("models/stray.sql", TABLE + f"select n from {site.schema}.orders where ({waits}) is not null")
    site.run("run", "--select", "stray")
    psql(site, "create view a as select * from orders; create view b as select * from stray")
    with gate(site):
        reader = site.start("run", "--select", "stray", "--target-path", "other")
        wait_until(lambda: backends(site, "wait_event = 'advisory'"))
        swapper = site.start("run", "--select", "orders")
        wait_until(lambda: backends(site, "wait_event = 'relation'"))
    for run in (reader, swapper):
        output, _ = run.communicate()
        assert run.returncode == 0, output


def test_an_idle_connection_that_was_dropped_is_replaced(site):
    others = "from pg_stat_activity where application_name = 'dbt' and state = 'idle'"
    site.write("models/first.sql", TABLE + "select 1 as n from pg_sleep(0.2)")
    site.write("models/second.sql", TABLE + "select 2 as n from pg_sleep(0.2)")
    inputs = "-- {{ ref('first') }} {{ ref('second') }}\n"
    site.write("models/ender.sql", TABLE + inputs + f"select count(pg_terminate_backend(pid, 5000)) {others}")
    for name in ("third", "fourth"):
        site.write(f"models/{name}.sql", TABLE + "select count from {{ ref('ender') }}, pg_sleep(0.2)")
    site.run("run")
    assert psql(site, "select count > 0 from fourth") == ["t"]


@pytest.mark.parametrize(
    "hook",
    [
        {"post_hook": "select pg_advisory_xact_lock(7)"},
        {"pre_hook": {"sql": "select pg_advisory_xact_lock(7)", "transaction": False}},
        {"pre_hook": "commit; select pg_advisory_xact_lock(7)"},
    ],
)
def test_two_runs_at_once_add_each_row_once(site, hook):
    site.write(
        "models/ledger.sql",
        f"{{{{ config({hook | {'materialized': 'incremental'}}) }}}}"
        """
        {% set latest = run_query('select max(n) from ' ~ this)[0][0] if is_incremental() else 0 %}
        select n from generate_series(1, {{ var('last') }}) as n where n > {{ latest }}""",
    )
    for last in (3, 5):
        with gate(site):
            runs = []
            for count in (1, 2):
                runs.append(site.start("run", "--vars", f"last: {last}", "--target-path", f"target{count}"))
                wait_until(lambda count=count: len(backends(site, "wait_event = 'advisory'")) == count)
        for run in runs:
            output, _ = run.communicate()
            assert run.returncode == 0, output
        assert psql(site, "select count(*), max(n) from ledger") == [f"{last}|{last}"]


def test_null_safe_keys_join_by_hash(site):
    psql(site, f"create schema {site.schema}; create table a (k int); create table b (k bigint)")
    same = "{{ adapter.dispatch('drip_same_key')('a.k', 'b.k') }}"
    plan = site.rows(f"set enable_mergejoin = off; explain select from {site.schema}.a join {site.schema}.b on {same}")
    assert plan[0][0].startswith("Hash Join")


def test_interrupt_cancels_the_statement(site):
    site.write("models/slow.sql", TABLE + "select pg_sleep(600)::text as done")
    with site.start("run") as run:
        wait_until(lambda: backends(site, "wait_event = 'PgSleep'"))
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=30)
    assert run.returncode != 0
    assert not backends(site, "wait_event = 'PgSleep'")


def test_a_lost_connection_fails_one_model_and_keeps_its_table(site):
    site.write("models/a.sql", TABLE + "select 1 as n")
    site.write("models/b.sql", TABLE + "select 2 as n")
    site.run("run")
    site.write("models/a.sql", TABLE + "select pg_terminate_backend(pg_backend_pid()) as n from pg_sleep(0.1)")
    assert "connection to the server was lost" in site.run("run", "--threads", "1", exits=1)
    assert {name: result["status"] for name, result in site.results().items()} == {"a": "error", "b": "success"}
    assert psql(site, "select n from a") == ["1"]


def test_role_and_search_path_hold_for_every_model(site):
    psql(site, "create role builder superuser")
    site.set_outputs(dev={**site.output, "role": "builder", "search_path": "public, pg_catalog", "threads": 1})
    site.write("models/a.sql", "{{ config(post_hook='reset role; set search_path = nowhere') }} select 1 as n")
    site.write("models/b.sql", TABLE + "select current_user, current_setting('search_path') from {{ ref('a') }}")
    site.run("run")
    assert psql(site, "select * from b") == ["builder|public, pg_catalog"]


def test_a_remote_certificate_is_verified_by_default(site):
    def connect(exits, **settings):
        site.set_outputs(dev={**site.output, "host": "db.example", **settings})
        return site.run("show", "--inline", "select ssl from pg_stat_ssl where pid = pg_backend_pid()", exits=exits)

    site.env["PGHOSTADDR"] = "127.0.0.1"
    trusted = str(postgres.certificate(site.output))
    assert "sslrootcert" in connect(2)
    assert "True" in connect(0, sslrootcert=trusted)
    assert "does not match" in connect(2, sslrootcert=trusted, host="other.example")
    assert "True" in connect(0, sslmode="require")


def test_a_refused_connection_says_why(site):
    site.write("models/a.sql", "select 1")
    site.set_outputs(dev={**site.output, "password": "wrong-medlar"})
    output = site.attempt("--debug", "run")[1]
    assert "password authentication failed" in output and "wrong-medlar" not in output
    site.set_outputs(dev={**site.output, "port": free_port(), "retries": 0})
    assert "Connection refused" in site.attempt("run")[1]


def test_a_name_that_would_be_cut_is_refused(site):
    site.write(f"models/{'n' * 63}.sql", "{{ config(materialized='incremental', unique_key='id') }} select 1 as id")
    site.run("run")
    site.run("run")
    site.run("run", "--full-refresh")
    site.write(f"models/{'n' * 64}.sql", "select 1 as id")
    assert "longer than 63" in site.run("run", exits=1)


def test_a_projects_own_materialization_can_stage_rows(site):
    site.write(
        "macros/staged.sql",
        """{% materialization staged, default %}
          {% set temporary, aside = make_temp_relation(this), make_intermediate_relation(this) %}
          {% do run_query(create_table_as(true, temporary, sql)) %}
          {% call statement('main') %}{{ create_table_as(false, aside, 'select * from ' ~ temporary) }}{% endcall %}
          {% do adapter.rename_relation(aside, this) %}
          {% do adapter.commit() %}
          {{ return({'relations': [this]}) }}
        {% endmaterialization %}""",
    )
    site.write(f"models/{'n' * 63}.sql", "{{ config(materialized='staged') }} select 1 as id")
    site.run("run")
    assert psql(site, f"select id from {'n' * 63}") == ["1"]


def test_tables_with_foreign_keys_are_rebuilt_side_by_side(site):
    hook = "{{ config(post_hook='create index {{ this.name }}_by_id on {{ this }} (id)') }}"
    site.write("models/parent.sql", TABLE + "select 1 as id")
    for name in "ab":
        site.write(f"models/{name}.sql", TABLE + hook + "select id from {{ ref('parent') }}, pg_sleep(0.2)")
    site.run("run")
    psql(site, "alter table parent add primary key (id); create materialized view kept as select id from a")
    psql(site, "; ".join(f"alter table {name} add foreign key (id) references parent" for name in "ab"))
    site.run("run", "--select", "a", "b")
    names = psql(site, f"select relname from pg_class where relnamespace = '{site.schema}'::regnamespace order by 1")
    assert names == ["a", "a_by_id", "b", "b_by_id", "kept", "parent", "parent_pkey"]


def test_a_change_that_the_collation_ignores_is_stored(site):
    config = "{{ config(materialized='incremental', unique_key='id') }} "
    site.write("models/people.sql", config + "select 1 as id, '{{ var('name') }}' collate public.any_case as name")
    psql(site, "create collation public.any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
    site.run("run", "--vars", "name: ann")
    site.run("reconcile", "--vars", "name: ANN", exits=1)
    site.run("run", "--vars", "name: ANN")
    assert psql(site, "select name from people") == ["ANN"]


def test_a_table_with_a_named_key_is_rebuilt(site):
    site.write("models/keyed.sql", TABLE + "select {{ var('id', 1) }} as id")
    site.write(
        "models/keyed.yml",
        """
        models:
          - {name: keyed, config: {contract: {enforced: true}}, columns: [{name: id, data_type: int}],
             constraints: [{type: primary_key, name: its_key, columns: [id]}]}
        """,
    )
    for value, exits in [("1", 0), ("2", 0), ("null::int", 1)]:
        site.run("run", "--vars", f"id: '{value}'", exits=exits)
        assert psql(site, "select indexrelid::regclass from pg_index where indrelid = 'keyed'::regclass") == ["its_key"]
    assert psql(site, "select id from keyed") == ["2"]
