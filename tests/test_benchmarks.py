"""Each benchmark still runs. At this size its figures mean nothing."""

import re
import sys
from pathlib import Path

import pytest

from tests.browser import needs_chromium
from tests.processes import PATIENCE_SECONDS, started

MARKS = {"workbench": needs_chromium, "scale": pytest.mark.skipif(sys.platform == "win32", reason="it uses os.wait4")}
SCRIPTS = sorted((Path(__file__).parents[1] / "benchmarks").glob("[!_]*.py"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "script", [pytest.param(path, id=path.stem, marks=MARKS.get(path.stem, ())) for path in SCRIPTS]
)
def test_it_prints_figures_at_a_tiny_size(script, tmp_path):
    with started(script, "--size", 0.001, cwd=tmp_path) as process:
        out, err = process.communicate(timeout=5 * PATIENCE_SECONDS)  # the first may have every game to compile
    assert process.returncode == 0, err
    assert re.search(r"\d", out.splitlines()[-1]), out
