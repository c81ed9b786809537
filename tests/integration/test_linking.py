"""What the dynamic loader is told to do."""

import re
import subprocess

from project import DRIP


def dynamic_section():
    return subprocess.run(["readelf", "--dynamic", DRIP], check=True, capture_output=True, text=True).stdout


def test_libraries_are_never_sought_in_the_current_folder():
    assert re.findall(r"Library r(?:un)?path: \[(.*)\]", dynamic_section()) == ["$ORIGIN/../lib/drip"]


def test_mimalloc_comes_before_the_c_library():
    assert re.findall(r"Shared library: \[(libmimalloc|libc)\.", dynamic_section()) == ["libmimalloc", "libc"]
