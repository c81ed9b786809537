"""A function's overloads, on an engine that keeps several functions of one name."""

import pytest

pytestmark = pytest.mark.engine("postgres")

PROPERTIES = """
functions:
  - name: twice
    arguments: [{name: x, data_type: int}]
    returns: {data_type: int}
    overloads: [{defined_in: twice_text, arguments: [{name: t, data_type: text}], returns: {data_type: text}}]
"""


def test_each_overload_is_built_with_its_own_signature(site):
    site.write("functions/twice.sql", "select x * 2")
    site.write("functions/twice_text.sql", "select t || t")
    site.write("functions/twice.yml", PROPERTIES)
    site.write("models/doubled.sql", "select {{ function('twice') }}(21) n, {{ function('twice') }}('ab'::text) t")
    site.run("build")
    assert site.rows("select * from {{ ref('doubled') }}") == [("42", "abab")]
