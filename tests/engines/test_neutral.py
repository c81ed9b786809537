"""The same promises on every engine."""

import json
import re
from decimal import Decimal

import pytest
from simulation import STRATEGIES, Simulation
from story import AGGREGATES, DRIFTING, EXPRESSIONS, FEED, MODELS, ODDITIES, ODDITIES_ROWS, PLAIN, SECOND, WINDOWS

PROPERTIES = """
    models:
      - name: arrivals
        columns:
          - {name: id, data_tests: [unique, not_null]}
          - {name: region, data_tests: [{not_null: {config: {severity: warn}}}]}
    unit_tests:
      - name: passes_amounts_on
        model: plain_table
        given: [{input: ref('arrivals'), rows: [{id: 7, region: "o'er", amount: 70}]}]
        expect: {rows: [{id: 7, region: "o'er", amount: 70}]}
"""
VERDICTS = {
    "unique_arrivals_id": "pass",
    "not_null_arrivals_id": "pass",
    "not_null_arrivals_region": "warn",
    "passes_amounts_on": "pass",
}


def plain(cell):
    """A cell as text that is the same on every engine: no trailing zeros, and no mark of UTC."""
    text = str(cell)
    if re.fullmatch(r"-?\d+\.\d+", text):
        return f"{Decimal(text).normalize():f}"
    return text.removesuffix("+00:00")


def in_order(rows):
    return sorted([plain(cell) for cell in row] for row in rows)


def stage(method):
    """A property that runs once, when a test first needs it, even if it fails."""

    def outcome(play):
        if method not in play.stages:
            play.stages[method] = None
            play.stages[method] = method(play)
        assert play.stages[method] is not None, f"the stage '{method.__name__}' failed in an earlier test"
        return play.stages[method]

    return property(outcome)


class Play:
    def __init__(self, engine, root):
        self.engine, self.site, self.stages = engine, engine.site(root), {}
        self.models = {name: model for name, model in (MODELS | DRIFTING).items() if not engine.gap(name)}
        self.drifting = [name for name in DRIFTING if name in self.models]
        self.site.write("seeds/feed.csv", FEED)
        if not engine.gap("seed_oddities"):
            self.site.write("seeds/oddities.csv", ODDITIES)
        self.site.write("models/passing.sql", "{{ config(materialized='ephemeral') }} " + PLAIN)
        self.site.write("models/properties.yml", PROPERTIES)
        arrivals = "select * from {{ ref('feed') }} where step = {{ var('step', 2) }}"
        self.write("models", "arrivals", {"event_time": "happened_at"}, arrivals)

    def write(self, folder, name, config, sql):
        text = f"{{{{ config({config | self.engine.config(name)!r}) }}}}\n{sql}"
        if folder == "snapshots":
            text = f"{{% snapshot {name} %}}\n{text}\n{{% endsnapshot %}}"
        self.site.write(f"{folder}/{name}.sql", text)

    def build(self, step, *options):
        for name, model in self.models.items():
            config = {key: value[step - 1] if type(value) is tuple else value for key, value in model.config.items()}
            self.write(model.folder, name, {"reconcile": {"every": "never"}} | config, model.sql)
        start, end = WINDOWS[step]
        window = ["--event-time-start", start, "--event-time-end", end]
        code, output = self.site.attempt("build", "--vars", json.dumps({"step": step}), *window, *options)
        assert code in (0, 1), output
        results = self.site.artifact("run_results")["results"]
        by_name = {
            result["unique_id"].split(".")[3 if result["unique_id"][0] == "u" else 2]: result for result in results
        }
        return by_name, output

    def read(self, names):
        queries = {name: f"select {self.models[name].columns} from {{{{ stored('{name}') }}}}" for name in names}
        return {name: in_order(rows) for name, (_, rows) in self.site.tables(queries).items()}

    @stage
    def first(self):
        return self.build(1, "--exclude-resource-type", "unit_test")[0]

    @stage
    def second(self):
        assert self.first["arrivals"]["status"] == "success", self.first["feed"]["message"]
        return self.build(2, "--exclude-resource-type", "seed", "test", "unit_test")

    @stage
    def tables(self):
        results, _ = self.second
        lasting = [name for name, model in self.models.items() if model.refused or results[name]["status"] == "success"]
        return self.read(name for name in lasting if self.first[name]["status"] == "success")

    @stage
    def verdicts(self):
        assert self.second
        self.site.attempt("test", "--select", "test_type:unit")
        return self.first | {"passes_amounts_on": self.site.artifact("run_results")["results"][0]}

    @stage
    def repair(self):
        assert self.tables
        command = ["reconcile", "--select", *self.drifting]
        before, repair, after = (self.site.attempt(*command, *options) for options in ([], ["--repair"], []))
        return before, repair, after, self.read(self.drifting)

    @stage
    def macros(self):
        assert self.first

        def query(group, condition):
            chosen = [f"{sql} as c_{name}" for name, (sql, _) in group.items() if not self.engine.gap(f"macro_{name}")]
            return f"select {', '.join(chosen)} from {{{{ stored('feed') }}}} where step = 1 and {condition}"

        tables = self.site.tables({"one": query(EXPRESSIONS, "id = 2"), "all": query(AGGREGATES, "region = 'north'")})
        return {name[2:]: cell for names, rows in tables.values() for name, cell in zip(names, rows[0], strict=True)}


@pytest.fixture(scope="session")
def play(engine, tmp_path_factory):
    return Play(engine, tmp_path_factory.mktemp("story"))


def skip_gap(play, check):
    if reason := play.engine.gap(check):
        pytest.skip(f"{check} on {play.engine.name}: {reason}")


@pytest.mark.parametrize("name", MODELS | DRIFTING)
def test_model(play, name):
    skip_gap(play, name)
    model, result = play.models[name], play.second[0][name]
    assert play.first[name]["status"] == "success", play.first[name]["message"]
    assert result["status"] == ("error" if model.refused else "success"), result["message"]
    assert model.refused in result["message"].lower()
    assert play.tables[name] == in_order(model.rows)


def test_seed_values_arrive_unchanged(play):
    skip_gap(play, "seed_oddities")
    assert play.first["oddities"]["status"] == "success", play.first["oddities"]["message"]
    assert in_order(play.site.rows("select * from {{ stored('oddities') }}")) == in_order(ODDITIES_ROWS)


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(play, name):
    skip_gap(play, f"test_{name}")
    assert play.verdicts[name]["status"] == VERDICTS[name], play.verdicts[name]["message"]


@pytest.mark.parametrize("name", EXPRESSIONS | AGGREGATES)
def test_cross_database_macro(play, name):
    skip_gap(play, f"macro_{name}")
    assert plain(play.macros[name]) == plain((EXPRESSIONS | AGGREGATES)[name][1])


@pytest.mark.parametrize("name", DRIFTING)
def test_drift_is_noticed_and_repaired(play, name):
    skip_gap(play, name)
    assert re.search(f"{name}.*drift|drift.*{name}", play.second[1])
    before, repair, after, tables = play.repair
    assert before[0] == 1, before[1]
    assert repair[0] == 0, repair[1]
    assert after[0] == 0, after[1]
    assert tables[name] == in_order(SECOND)


def test_full_refresh_starts_over(play):
    skip_gap(play, "full_refresh")
    assert play.tables
    code, output = play.site.attempt("run", "--full-refresh", "--select", "append", "failed_increment_stays")
    assert code == 1, output
    tables = play.read(["append", "failed_increment_stays"])
    assert tables == {"append": in_order(SECOND), "failed_increment_stays": play.tables["failed_increment_stays"]}


def test_catalog_lists_columns(play):
    skip_gap(play, "catalog")
    assert play.tables
    play.site.run("docs", "generate", "--no-compile")
    columns = play.site.artifact("catalog")["nodes"]["model.shop.plain_table"]["columns"]
    assert {name.lower() for name in columns} == {"id", "region", "amount"}


def test_random_histories_agree_with_the_oracle(engine, site):
    size = getattr(engine.module, "SIMULATION", None) or pytest.skip(f"{engine.name} sets no SIMULATION")
    site.set_outputs(dev=site.output | size.get("output", {}))
    site.write("macros/stand_ins.sql", size.get("macros", ""))
    simulation = Simulation(
        site,
        range(size["histories"]),
        lambda names: site.tables({name: f"select * from {{{{ stored('{name}') }}}}" for name in names}),
        [strategy for strategy in STRATEGIES if not engine.gap(f"simulation_{strategy}")],
        lambda strategy: engine.config(f"simulation_{strategy}"),
        size.get("rolls_back", False),
    )
    assert simulation.play(size["steps"])["equal"]
