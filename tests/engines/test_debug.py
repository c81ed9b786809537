"""`drip debug` on outputs that need a server."""

import pytest
from hosting import s3_server


@pytest.mark.engine("duckdb")
def test_debug_tries_a_buckets_keys(site, tmp_path):
    (tmp_path / "s3/shop").mkdir(parents=True)
    site.env = {name: value for name, value in site.env.items() if not name.lower().endswith("_proxy")}
    with s3_server(tmp_path / "s3", "drip", "sloe-5512") as (address, options):
        bucket = {"type": "s3", "bucket": "shop", "endpoint": f"http://{address}", "config_options": options}
        site.set_outputs(dev=bucket | {"access_key_id": "drip", "secret_access_key": "sloe-5512"})
        assert "files under: s3://shop" in site.run("debug")
        site.set_outputs(dev=bucket | {"access_key_id": "drip", "secret_access_key": "haw-7731"})
        assert "haw-7731" not in site.run("debug", exits=1)
