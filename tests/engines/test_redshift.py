"""The SQL that only Redshift can run is checked as text."""

import pytest

pytestmark = pytest.mark.engine("redshift")

STATEMENTS = {
    "create_table_as(false, this, 'select 1')": "backup no diststyle key distkey (id) interleaved sortkey (a, b) as (",
    "create_view_as(this, 'select 1')": "as ( select 1 ) with no schema binding;",
    "get_merge_sql(this, 'staged', 'id', [api.Column('id', 'int')], ['DBT_INTERNAL_DEST.id > 3'])": (
        '."orders" using staged as DBT_INTERNAL_SOURCE on (DBT_INTERNAL_SOURCE.id = "orders".id) and ("orders".id > 3)'
    ),
    "dbt.listagg('a', \"','\", 'order by b')": "listagg(a, ',') within group (order by b)",
}


def test_the_session_takes_the_profiles_role_and_search_path(site):
    site.execute("create role loader")
    site.set_outputs(dev={**site.output, "role": "loader", "search_path": "public"})
    assert site.rows("select current_user, current_setting('search_path')") == [("loader", "public")]


def test_require_checks_the_certificate_as_dbt_redshift_does(site):
    site.env["PGHOSTADDR"] = "127.0.0.1"
    site.set_outputs(dev={**site.output, "host": "db.example", "sslmode": "require"})
    assert "certificate" in site.run("show", "--inline", "select 1", exits=2)


def test_drop_without_cascade_spares_views(site):
    site.set_outputs(dev={**site.output, "drop_without_cascade": "true"})
    site.write("models/orders.sql", "{{ config(materialized='table') }} select 1 as id")
    site.run("run")
    site.execute(f"create view {site.schema}.report as select * from {site.schema}.orders")
    assert "depend" in site.run("run", exits=1)
    assert site.rows(f"select id from {site.schema}.report") == [("1",)]


def test_statements_are_in_redshifts_dialect(site):
    config = {"dist": "id", "sort": ["a", "b"], "sort_type": "interleaved", "backup": False, "bind": False}
    calls = "\n".join(f"{{{{ {call} if execute }}}}" for call in STATEMENTS)
    site.write("models/orders.sql", f"{{{{ config({config}) }}}}\n{calls}")
    site.run("compile")
    compiled = " ".join((site.root / "target/compiled/shop/models/orders.sql").read_text().split())
    for expected in STATEMENTS.values():
        assert expected in compiled
