import importlib
from pathlib import Path

import pytest
from origin import ORIGIN, SOURCES
from sites import Engine

KNOWN = sorted(path.stem for path in (Path(__file__).parent / "servers").glob("*.py"))


def pytest_addoption(parser):
    parser.addoption("--engines", default="duckdb", help=f"all, or some of {','.join(KNOWN)}")


def pytest_configure(config):
    config.addinivalue_line("markers", "engine(*names): run only on these engines")


def chosen_engines(config):
    option = config.getoption("--engines", "duckdb")
    names = KNOWN if option == "all" else option.split(",")
    if unknown := set(names) - set(KNOWN):
        raise pytest.UsageError(f"unknown engines {sorted(unknown)}; choose from {KNOWN}")
    return names


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("engine")
        names = [name for name in chosen_engines(metafunc.config) if not only or name in only.args]
        engines = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
        metafunc.parametrize("engine", engines, indirect=True, scope="session")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Keep each engine's tests together, so that its server starts once, and drop those of engines not chosen."""

    def engine_of(item):
        return item.callspec.params.get("engine", "") if hasattr(item, "callspec") else ""

    items[:] = sorted((item for item in items if isinstance(engine_of(item), str)), key=engine_of)


@pytest.fixture(scope="session")
def engine(request, tmp_path_factory):
    module = importlib.import_module(f"servers.{request.param}")
    with module.serve(tmp_path_factory.mktemp(request.param)) as output:
        yield Engine(request.param, module, output)


@pytest.fixture
def site(engine, tmp_path):
    return engine.site(tmp_path / "shop")


@pytest.fixture
def linked(site):
    """A site with a second output, a DuckDB file that holds the source raw.events."""
    site.set_outputs(dev=site.output, origin=ORIGIN, lake={"type": "file", "path": "lake"})
    site.write("models/sources.yml", SOURCES)
    return site
