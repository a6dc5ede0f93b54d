"""Every question, on runs that have next to nothing to say: one deal, one game over and over, or no winner."""

import re

import pytest

from tembo_sim.experiment.reading import read_experiment, write_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import TINY_DECK, TOY

SWEEP = {"sweep": {"policy": ["random", "careful"], "goal": [5, 99]}}
MEMORY = {"game": "tembisa-memory", "settings": {"players": 2, "deck": TINY_DECK}, "policy": ["recall", "random"]}
RUNS = {
    "one deal": {"game": TOY, "games": 1, "plays": 2} | SWEEP,
    "one game": {"game": TOY, "games": 20, "pin": 1, "sweep": {"goal": [5, 99]}},
    "one deal of rivals": MEMORY | {"games": 1},
    "no winner": {"game": "bumuntu", "games": 4, "plays": 2, "policy": "random", "sweep": {"turn_cap": [4, 5]}},
}
MEASURED = ["compare run", "rank run", "knobs run", "effects run", "luck run", "setups it.yaml --candidates 4"]
MEASURED += ["knobs it.yaml", "compare it.yaml --robust --rung random"]
QUESTIONS = [*MEASURED, *(f"{line} --measure turns" for line in MEASURED), "losses run", "seats run", "ladder run"]
QUESTIONS += [
    "tune it.yaml --target 9 --measure turns --move players=2..3",
    "tune it.yaml --target 50% --move players=2..3 --overwrite",
]
NOT_A_NUMBER = re.compile(r"\b(inf|nan|None)\b|\bNaN\b")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", RUNS)
def test_each_question_answers_in_numbers_or_says_why_not(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_experiment(RUNS[name], "it.yaml")
    run_experiment(read_experiment("it.yaml"), tmp_path / "run", jobs=1)
    for line in QUESTIONS:
        chart = ("--chart", "chart.svg") if name == "one deal" and "turns" in line else ()  # they lack intervals
        status, out, err = command(*line.split(), "--jobs", 1, "--table", "table.csv", *chart)
        assert status in (0, 2), line
        assert not NOT_A_NUMBER.search(out + err + "".join(table.read_text() for table in tmp_path.glob("*.csv"))), line
    assert command("report", "run", "--full", "--tables").status == 0
    for path in (tmp_path / "run" / "tables").glob("*.csv"):
        assert not NOT_A_NUMBER.search(path.read_text()), path.name
    assert not NOT_A_NUMBER.search(
        re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", (tmp_path / "run/report.html").read_text())
    )
