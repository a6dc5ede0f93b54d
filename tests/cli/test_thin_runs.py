"""Every question, on runs that have next to nothing to say: one deal, one game over and over, or no winner."""

import re

import pytest

from tembo_sim.experiment.reading import read_experiment, write_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import TINY_DECK, TOY
from tests.facts import says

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
# The start of each question that must be refused, and the cause that it gives. Every other must be answered.
NO_VARIANCE, ONE_PLAY, ONE_SETUP = "same in every game", "`plays: 8`", "same visible set-up"
REFUSED = {
    "one deal": {"effects": NO_VARIANCE, "luck": NO_VARIANCE, "seats": "together", "tune": "--set policy="},
    "one game": {
        "effects": NO_VARIANCE,
        "luck": ONE_PLAY,
        "setups": ONE_SETUP,
        "seats": "together",
        "ladder": "one policy",
    },
    "one deal of rivals": {
        "compare": "one cell",
        "rank": "sweep",
        "knobs run": "no numeric setting",
        "effects": NO_VARIANCE,
        "luck": ONE_PLAY,
        "setups": ONE_SETUP,
    },
    "no winner": {
        "knobs run": "no numeric setting",
        "effects run --measure": NO_VARIANCE,
        "luck run --measure": NO_VARIANCE,
        "ladder": "same policy",
    },
}
ANSWERS = {
    ("one deal", "compare run --measure turns"): "-1.50 ... too few",
    ("one deal", "rank run"): "0.0% to 100.0% ... chance",
    ("one game", "compare run"): "-100.0 points ... too few ... `reshuffle: true`",
    ("one game", "losses run"): "bust ... 100.0% (one game)",
    ("one deal of rivals", "seats run"): "more games ... undecided",
    ("no winner", "compare run --measure turns"): "turn_cap 5 ... 1.00 higher",
    ("no winner", "losses run"): "turn cap ... 100.0%",
}
NOT_A_NUMBER = re.compile(r"\b(inf|nan|None)\b|\bNaN\b")


def cause_of_refusal(name, line):
    for start, cause in REFUSED[name].items():
        if line.startswith(start):
            return cause
    about_wins = "--measure turns" not in line and not line.startswith("losses")
    return "no game had a winner" if name == "no winner" and about_wins else None


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", RUNS)
def test_each_question_answers_in_numbers_or_says_why_not(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_experiment(RUNS[name], "it.yaml")
    run_experiment(read_experiment("it.yaml"), tmp_path / "run", jobs=1)
    table = tmp_path / "table.csv"
    for line in QUESTIONS:
        table.unlink(missing_ok=True)
        chart = ("--chart", "chart.svg") if name == "one deal" and "turns" in line else ()  # they lack intervals
        status, out, err = command(*line.split(), "--jobs", 1, "--table", "table.csv", *chart)
        if cause := cause_of_refusal(name, line):
            assert status == 2 and cause in err, (line, out, err)
        else:
            assert status == 0, (line, err)
            assert len(table.read_text().splitlines()) > 1, line
        if facts := ANSWERS.get((name, line)):
            assert says(" ".join(out.split()), facts), (line, out)
        assert not NOT_A_NUMBER.search(out + err + "".join(path.read_text() for path in tmp_path.glob("*.csv"))), line
    assert command("report", "run", "--full", "--tables").status == 0
    for path in (tmp_path / "run" / "tables").glob("*.csv"):
        assert not NOT_A_NUMBER.search(path.read_text()), path.name
    assert not NOT_A_NUMBER.search(
        re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", (tmp_path / "run/report.html").read_text())
    )
