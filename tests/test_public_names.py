"""The names that the manual shows exist, and so do those that the released manual showed."""

import inspect
import re
import runpy
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim import analysis, gamekit, policykit, report
from tests.experiment.toys import TOY
from tests.public_surface import DOCS, code_in, surface, tables

GENERATOR = runpy.run_path(str(DOCS / "reference" / "generate.py"))
PYTHON_PAGE = (DOCS / "reference" / "python.md").read_text(encoding="utf-8")
MODULES = {"tembo_sim": tembo_sim, "analysis": analysis, "report": report, "kit": gamekit, "policykit": policykit}


def table_rows(heading):
    """What is set as code in the first and the second cell of each table row in this section of the Python page."""
    section = PYTHON_PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| `")]
    assert rows
    return [(code_in(cells[1]), code_in(cells[2])) for cells in rows]


def test_what_the_released_manual_showed_is_still_offered():
    """To break one of these on purpose, delete its line and put the step to take in the changelog."""
    released = set((Path(__file__).parent / "data" / "public-surface.txt").read_text(encoding="utf-8").splitlines())
    assert "tembo_sim.simulate" in released
    assert sorted(released - surface()) == []


@pytest.mark.parametrize("name", GENERATOR["PAGES"])
def test_a_generated_page_is_current(name):
    stored = (DOCS / "reference" / name).read_text(encoding="utf-8")
    assert stored == GENERATOR["page"](name), "Run `make reference`."


def test_the_names_that_the_manual_takes_from_a_module_are_public():
    code = "\n".join(span for page in DOCS.rglob("*.md") for span in code_in(page.read_text(encoding="utf-8")))
    code = re.sub(r"python -m \S+", "", code)
    used = set(re.findall(rf"(?<![\w/.])({'|'.join(MODULES)})\.(\w+)", code))
    not_python = {"html", "gym", "spans", "mark", "moves"}  # These are a file, an extra and the keys in a footer.
    assert ("kit", "SimpleGame") in used
    assert [(module, name) for module, name in used if name not in {*dir(MODULES[module]), *not_python}] == []


@pytest.mark.parametrize(
    ("heading", "module"), [("Playing", tembo_sim), ("Questions", analysis), ("Charts and pages", report)]
)
def test_the_functions_take_the_arguments_that_the_manual_gives(heading, module):
    calls = [re.findall(r"(?<![=\w])\w+", span) for first, _ in table_rows(heading) for span in first]
    for name, *arguments in calls:
        assert set(arguments) <= set(inspect.signature(getattr(module, name)).parameters), name


def test_results_have_the_members_that_the_manual_gives(grid):
    assert {span.split("(")[0] for first, _ in table_rows("Results") for span in first} <= {*dir(grid)}


def test_each_question_s_table_has_the_columns_that_the_manual_gives():
    given = {first[0].split("(")[0]: columns for first, columns in table_rows("Questions")}
    missing = {
        (name, column) for name in given.keys() & tables() for column in given[name] if column not in tables()[name]
    }
    assert sorted(missing) == []


def test_each_question_has_its_finding_in_words():
    questions = {name for name in tables() if name in analysis.__all__}
    assert {name for name in analysis.__all__ if name.startswith("describe_")} == {f"describe_{q}" for q in questions}


def test_the_package_shows_its_public_names_and_modules_and_no_others():
    assert set(dir(tembo_sim)) == {*tembo_sim.__all__, "analysis", "gamekit", "policykit", "report"}
    assert not hasattr(tembo_sim, "simulte")


def test_simulate_takes_the_same_keys_as_a_batch(tmp_path):
    (tmp_path / "easy.yaml").write_text("settings: {goal: 0, rounds: 3}")
    games = tembo_sim.simulate(TOY, 20, use=tmp_path / "easy.yaml", pin={"deal": 3}, jobs=1)
    assert games.select("won", "turns").unique().rows() == [(True, 3)]
    assert games["points"].n_unique() == 1
