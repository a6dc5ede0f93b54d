"""`init`, `list`, `check` and `schema`, and the experiments that the project ships."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from tembo_sim.experiment.authoring.json_schema import experiment_schema
from tembo_sim.experiment.execution import estimate
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.games import builtin_game, game_names
from tests.facts import says

ROOT = Path(__file__).parents[3]


def document(path):
    return json.loads(json.dumps(YAML(typ="safe").load(path)))


# Files of shared edits and of policies, which have no `game`, are read through the experiments that name them.
SHIPPED = [path for path in sorted((ROOT / "experiments").rglob("*.yaml")) if "game" in document(path)]


@pytest.fixture(scope="module")
def validator():
    schema = experiment_schema([builtin_game(name) for name in game_names()])
    return jsonschema.Draft7Validator(json.loads(json.dumps(schema)))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_shipped_experiment_reads_and_fits_the_schema(path, validator):
    assert read_experiment(path).cells
    validator.validate(document(path))


def test_the_bots_of_the_tips_still_play_although_they_use_the_package_s_internals():
    policy = "sweep={policy: [family, {name: family, tip: do not rush, lean: 1}]}"
    rows = play_experiment(read_experiment(ROOT / "experiments/findings/tips.yaml", [policy, "games=10"]), jobs=1)
    usual, slow = (rows.filter(cell=cell)["turns"].to_list() for cell in (0, 1))
    assert usual != slow


def test_the_flagship_experiment_has_over_a_million_games():
    experiment = read_experiment(ROOT / "experiments/support-by-journey.yaml")
    assert experiment.axes == ("journey", "support") and len(experiment.cells) * experiment.games > 1_000_000


@pytest.mark.parametrize(
    "keys",
    [
        {"gmaes": 1},
        {"games": 0},
        {"policy": "randon"},
        {"policy": {"name": "random", "mistakes": 2}},
        {"settings": {"support": 6}},
        {"settings": {"die_sides": 6}},
        {"sweep": {"support": []}},
        {"variants": {"a": {"components": {"crads": []}}}},
    ],
    ids=str,
)
def test_the_schema_marks_mistakes(validator, keys):
    assert not validator.is_valid({"game": "tembo", **keys})


def test_the_printed_schema_is_a_schema(command):
    schema = json.loads(command("schema", "tembisa-memory").out)
    jsonschema.Draft7Validator.check_schema(schema)
    fits = jsonschema.Draft7Validator(schema).is_valid
    assert [fits({"game": "tembisa-memory", "settings": {"die_sides": sides}}) for sides in (8, 0)] == [True, False]


@pytest.mark.parametrize("name", game_names())
def test_init_writes_the_published_game_and_examples_that_read(command, write, name):
    assert command("init", "my study", "--game", name).status == 0
    path = Path("my study/experiment.yaml")
    experiment = read_experiment(path)
    assert len(experiment.cells) > 1 and not experiment.notices
    assert experiment.cells[0].setup.components == builtin_game(name).default_components()
    jsonschema.Draft7Validator(json.loads(Path("my study/experiment.schema.json").read_text())).validate(document(path))
    write(path, re.sub(r"(?m)^# (?=target_error|variants|  base|  changed)", "", path.read_text(encoding="utf-8")))
    assert len(read_experiment(path).cells) == 2 * len(experiment.cells)


def test_the_example_policy_plays(command):
    command("init", ".")
    experiment = read_experiment(
        "experiment.yaml", ["policy=my_policy.py:MyPolicy", "games=1", "journey=1", "support=0"]
    )
    assert play_experiment(experiment, jobs=1)["policy"].to_list() == ["my_policy.py:MyPolicy"]


def test_init_overwrites_nothing(command, write):
    write("study/cards.csv", "mine")
    result = command("init", "study")
    assert result.status == 2 and "cards.csv" in result.err
    assert {path.name: path.read_text() for path in Path("study").iterdir()} == {"cards.csv": "mine"}


def test_list(command):
    everything = command("list").out
    assert all(name in everything for name in (*game_names(), *builtin_game("tembo").policies, "energy_left"))
    assert re.search(r"\nsupport +0 +0 to 5 +published +support cards", everything)
    settings = command("list", "Tembisa-Memory", "settings").out
    assert re.search(r"\ndie_sides +6 +1 to 100 +assumed", settings) and "recall" not in settings
    assert "Did you mean 'settings'?" in command("list", "setings").err


def test_check_prints_cells_games_and_time(command, write):
    write("e.yaml", "game: tembo\ngames: 5\nplays: 2\npolicy: random\nsweep: {journey: 1..12, support: 0..5}")
    result = command("check", "e.yaml", "--set", "support=3")
    assert result.status == 0 and re.search(r"\n11 +12 +3 +random +10\n", result.out)
    assert "12 cells, 120 games.\nExpected time: about " in result.out


def test_the_estimate_weighs_each_policy_by_its_games(read, monkeypatch):
    monkeypatch.setattr(estimate, "_seconds_a_game", lambda _, cell: 1 if cell.policies[0].name == "ismcts" else 0.01)
    experiment = read("games: 100\nsweep: {policy: [random, ismcts], journey: 1..10}")
    assert estimate.core_seconds(experiment) == pytest.approx(1010)


def test_bad_input_is_one_line_and_status_2(command, write):
    write("e.yaml", "game: tembo\ngames: 0")
    result = command("check", "e.yaml")
    assert (result.status, result.out) == (2, "")
    assert len(result.err.splitlines()) == 1
    assert says(result.err, "e.yaml, line 2: games ... 1 to 1,000,000,000 ... 0")
    assert command("check", "nothing.yaml").status == 2


def test_a_policy_that_cannot_be_loaded_is_status_1(command, write):
    write("bot.py", "1 / 0")
    result = command("check", str(write("e.yaml", "game: tembo\npolicy: bot.py:Bot")))
    assert result.status == 1 and "ZeroDivisionError" in result.err


def test_help_imports_nothing_slow():
    arguments = [sys.executable, "-X", "importtime", "-m", "tembo_sim", "--help"]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "check" in result.stdout and "typer" in imported
    assert not imported & {"numpy", "numba", "pydantic", "polars", "pandas", "matplotlib", "joblib"}


def test_help_lists_every_command_once_under_a_task_with_a_summary(command):
    tasks = command("--help").out.partition("Set up an experiment:")[2]
    listed = re.findall(r"(?m)^  (\w+) +[A-Z].*[.?]$", tasks)
    assert sorted(listed) == sorted(path.stem for path in (ROOT / "tembo_sim/cli/commands").glob("[a-z]*.py"))
