import shlex
from pathlib import Path

import polars as pl
import pytest

from tembo_sim.experiment.reading import read_experiment, write_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import TINY_DECK, TOY
from tests.facts import says

EXAMPLES = Path(__file__).parents[2] / "experiments" / "questions"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    toy = {"game": TOY, "games": 300, "plays": 2, "policy": {"name": "careful", "mistakes": 0.2}}
    variants = {"base": {}, "\x1b[31measy": {"head_start": {"add": 3}}}
    write_experiment(toy | {"sweep": {"goal": [18, 22]}, "variants": variants}, folder / "toy.yaml")
    write_experiment({"game": TOY, "games": 600}, folder / "plain.yaml")
    memory = {"game": "tembisa-memory", "games": 300, "policy": "random"}
    write_experiment(memory | {"settings": {"players": 2, "deck": TINY_DECK}}, folder / "memory.yaml")
    (folder / "log.csv").write_text("goal,won\n" + "20,yes\n20,no\n" * 30)
    run_experiment(read_experiment(folder / "toy.yaml"), folder / "run", jobs=1)
    return folder


@pytest.fixture
def ask(study, command, monkeypatch):
    monkeypatch.chdir(study)
    return lambda line: command(*shlex.split(line), "--jobs", 1)


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("compare run", "points easier than with base"),
        ("compare run toy.yaml --where goal=18", "same in all 300 deals"),
        ("compare run --robust --rung random --rung '{name: careful, mistakes: 0.1}'", "holds at every level"),
        ("rank run --of goal", "goal 18 is easiest"),
        ("knobs run", "goal +4"),
        ("knobs plain.yaml --knob rounds", "rounds +1"),
        ("effects run", "part of the deal"),
        ("luck run", "the deal accounts for"),
        ("ladder plain.yaml", "From random to careful"),
        ("setups plain.yaml", "On fresh shuffles"),
        ("losses run --where variant=base --sample 50", "The commonest ending is"),
        ("seats memory.yaml", "The seats are unfair"),
        ("tune plain.yaml --target 50% --move goal=10..30 --tolerance 5% --overwrite", "on fresh deals"),
        ("calibrate plain.yaml log.csv --overwrite", "The playtesters play like careful"),
    ],
)
def test_each_question_gives_a_finding_a_table_and_a_chart(ask, tmp_path, line, finding):
    status, out, err = ask(f"{line} --table '{tmp_path}/table.csv' --chart '{tmp_path}/chart.svg'")
    assert status == 0, err
    assert finding in " ".join(out.split())
    assert "\x1b" not in out
    assert not pl.read_csv(tmp_path / "table.csv").is_empty()
    assert "<svg" in (tmp_path / "chart.svg").read_text()


def test_a_log_in_doubt_is_settled_by_options_and_what_was_read_is_said(ask):
    Path("form.csv").write_text("Goal points,won\n24,yes\n24,no\n24,maybe\n")
    assert ask("calibrate plain.yaml form.csv --overwrite").status == 2
    settled = ask("calibrate plain.yaml form.csv --overwrite --column 'Goal points=goal' --skip-rows 4")
    assert says(settled.err, "2 games ... 1 won ... 1 set-up ... goal 24 ... experiment: players 2")


def test_a_calibrated_policy_goes_on_to_tune_and_the_tuned_file_runs(ask, command):
    assert ask("calibrate plain.yaml log.csv --out testers.yaml").status == 0
    tuned = ask(
        "tune plain.yaml --set policy=testers.yaml --target 70% --tolerance 5% --move goal=10..30 --out easy.yaml"
    )
    assert "doubt about the playtesters' skill" in " ".join(tuned.out.split())
    assert command("run", "easy.yaml", "--no-report", "--jobs", 1).status == 0


def test_a_file_is_compared_over_its_plausible_tables_and_a_stored_run_on_request(ask, command):
    policy = "policy: {name: careful, mistakes: 0.2, mistakes_interval: [0.1, 0.3]}\n"
    Path("fitted.yaml").write_text(f"game: '{TOY}'\ngames: 100\nsweep: {{goal: [12, 20]}}\n{policy}")
    assert command("run", "fitted.yaml", "--out", "fitted", "--no-report", "--jobs", 1).status == 0
    lines = ("fitted.yaml", "fitted --plausible", "fitted", "fitted.yaml --no-plausible")
    said = [" ".join(ask(f"compare {line}").out.split()) for line in lines]
    assert ["Over 2 plausible tables" in text for text in said] == [True, True, False, False]
    assert ["best fit alone" in text for text in said] == [False, False, True, True]


def test_a_difficulty_grid_is_printed_and_saved(ask):
    done = ask("tune plain.yaml --target 95% --move goal=0,8,99 --grid --each players --table d.csv --chart d.svg")
    assert [line.split() for line in done.out.splitlines()[-2:]] == [["policy", "2", "players"], ["careful", "8"]]
    assert Path("d-grid.csv").read_text(encoding="utf-8-sig") == "policy,2 players\ncareful,8\n"
    assert "The most goal" in Path("d.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare nowhere", "nowhere"),
        ("compare run memory.yaml", "different games"),
        ("compare run --retrain 10", "go with --robust"),
        ("compare run --robust --plausible", "no plausible tables"),
        ("compare run --robust --weaknesses", "no kinds of weakness"),
        ("tune run --target 50% --move rounds=1..9 --grid", "rounds is not swept"),
        ("tune plain.yaml --target 50% --move goal=1..9 --move rounds=1..9 --grid", "one setting"),
        ("tune plain.yaml --target 50% --move goal=1..9 --grid --out x.yaml", "do not go with --grid"),
        ("compare run --set goal=3", "not a stored run"),
        ("compare run --chart chart.pdf", ".png or .svg"),
        ("rank run --where goal", "NAME=VALUE"),
        ("rank run --where goal=19", "no cell has goal = 19"),
        ("ladder plain.yaml --rung carful --rung random", "Did you mean 'careful'"),
        ("seats memory.yaml --tolerance 2", "as in 2%"),
        ("cards plain.yaml", "no cards"),
        ("tune plain.yaml --target 50% --move goal=1..9 --out toy.yaml", "this file exists"),
        ("tune plain.yaml --target 50% --move goal=1..9 --out plain.yaml --overwrite", "one of the inputs"),
        ("tune plain.yaml --target 50% --target 60% --move goal=1..9 --overwrite", "two targets"),
        ("calibrate plain.yaml missing.csv --overwrite", "missing.csv"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(ask, line, message):
    status, out, err = ask(line)
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]


def example_commands():
    lines = (
        line for path in sorted(EXAMPLES.glob("*.yaml")) for line in path.read_text().replace("\\\n#", "").splitlines()
    )
    return [line.partition("tembo-sim ")[2] for line in lines if line.startswith("#   tembo-sim ")]


@pytest.mark.parametrize("line", example_commands())
def test_the_examples_commands_are_accepted_up_to_their_first_game(line, command, monkeypatch):
    def stop(*_, **__):
        raise SystemExit(99)

    monkeypatch.chdir(EXAMPLES.parents[1])
    monkeypatch.setattr("tembo_sim.experiment.execution.executor.play_schedule", stop)
    status, _, err = command(*shlex.split(line), *(["--overwrite"] if line.startswith(("tune", "calibrate")) else []))
    assert status == 99, err


def test_two_runs_of_one_file_go_by_their_folders_names(ask):
    for goal in (14, 26):
        assert ask(f"run plain.yaml --set goal={goal} --out goal{goal} --no-report").status == 0
    assert ask("compare goal14 goal26").out.startswith("With goal26, the game is")


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("knobs plain.yaml --table {0}/open.xlsx", "open.xlsx"),
        ("losses plain.yaml --chart {0}/why.png", "why-timeline.png"),
        ("tune plain.yaml --target 50% --move goal=1..9 --out {0}/open.yaml --overwrite", "open.yaml"),
    ],
)
def test_a_file_that_is_open_in_excel_is_found_before_playing(ask, tmp_path, monkeypatch, line, held):
    def open_as_on_windows(path, *arguments, really_open=Path.open, **keywords):
        if path.name == held:
            raise PermissionError(13, "Permission denied")
        return really_open(path, *arguments, **keywords)

    (tmp_path / held).write_text("mine")
    monkeypatch.setattr(Path, "open", open_as_on_windows)
    monkeypatch.setattr("tembo_sim.experiment.execution.executor.play_schedule", None)
    status, out, err = ask(line.format(tmp_path.as_posix()))
    assert (status, out) == (2, "")
    assert held in err
    assert "close it" in err


def test_a_folder_that_cannot_be_made_is_found_before_playing(ask):
    status, out, err = ask("knobs plain.yaml --table log.csv/table.csv")
    assert (status, out) == (2, "")
    assert "cannot write this file" in err
