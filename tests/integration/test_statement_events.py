"""The JSON log's events for each statement, which OpenLineage reads."""

import json


def test_each_statement_is_logged_with_its_outcome(project):
    project.write("models/fine.sql", "select 1 as id")
    project.write("models/broken.sql", "select nothing")
    events = [json.loads(line) for line in project.run("run", "--log-format", "json", "-d", exits=1).splitlines()]

    def said(node, name):
        named = [event["data"] for event in events if event["info"]["name"] == name]
        return [data for data in named if data.get("node_info", {}).get("node_name") == node]

    assert any("select 1 as id" in data["sql"] for data in said("fine", "SQLQuery"))
    assert len(said("fine", "SQLQueryStatus")) == len(said("fine", "SQLQuery"))
    assert ["nothing" in data["exc"] for data in said("broken", "CatchableExceptionOnRun")] == [True]
