"""Values that DuckDB's files would change stop an external model, and their harmless neighbours do not."""

import pytest

PARTITIONED = ", options={'partition_by': 'it'}"


@pytest.mark.parametrize(
    "kept, lost, options",
    [
        ("interval '3 months 400 days 1192:00:00.001'", "interval 1500 microseconds", ""),
        ("[interval 5 hours]", "[interval 1300 hours]", ""),
        ("timetz '01:02:03+00'", "timetz '01:02:03+05:30'", ""),
        ("{'n': 5::hugeint}", "{'n': 9007199254740993::hugeint}", ""),
        ("'nullable'", "'Null'", PARTITIONED),
    ],
)
def test_a_value_is_kept_or_refused(project, kept, lost, options):
    config = f"{{{{ config(materialized='external'{options}) }}}}"
    project.write("models/filed.sql", f"{config} select 1 as id, {kept} as it union all select 2, null")
    project.run("run")
    project.write("models/filed.sql", f"{config} select 1 as id, {lost} as it")
    assert "the column it holds" in project.run("run", exits=1)
    assert "true" in project.run("show", "--inline", f"select it = {kept} from filed where id = 1").lower()
