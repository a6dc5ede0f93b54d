"""No output replaces an input or the user's own work. The commands and their options are found by introspection."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
import typer

import tembo_sim
from tembo_sim import analysis, report
from tembo_sim.cli.app import build_app
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import outputs, write_experiment
from tests.experiment.toys import TOY

TABLE, OTHER_TABLE = pl.DataFrame({"a": [1]}), pl.DataFrame({"a": [2]})
BOT = "def bot(view, moves, greed=1.0):\n    return moves[0]\n"

# What each command that writes needs beside the option, and the ending of its --out. The rest take a stored run.
LINES = {
    "calibrate": ("e.yaml log.csv --overwrite", ".yaml"),
    "design": ("e.yaml --target 50% --overwrite", ".yaml"),
    "show": ("tembo cards I", ".svg"),
    "train": ("e.yaml --set policy=bot.py:bot --overwrite", ".yaml"),
    "tune": ("e.yaml --target 50% --move goal=10..30 --tolerance 20% --overwrite", ".yaml"),
    "run": ("e.yaml --restart", ""),
}
ENDINGS = {"--table": ".csv", "--chart": ".svg"}
READ_ONLY = {("review", "--experiment"), ("workbench", "--games")}
OUTPUTS = [
    (name, parameter.opts[0])
    for name, command in typer.main.get_command(build_app()).commands.items()
    for parameter in command.params
    if parameter.param_type_name == "option" and (name, parameter.opts[0]) not in READ_ONLY
    if "Path" in str(inspect.signature(command.callback).parameters[parameter.name].annotation)
]


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.setattr(outputs, "cache_root", lambda: tmp_path / "cache")
    Path("e.yaml").write_text(f"game: '{TOY}'\ngames: 50\n")
    Path("log.csv").write_text("goal,won\n" + "20,yes\n20,no\n" * 10)
    Path("bot.py").write_text(BOT)


@pytest.fixture
def no_games(monkeypatch):
    monkeypatch.setattr("tembo_sim.experiment.execution.executor.play_schedule", None)


@pytest.fixture
def ask(command):
    return lambda line: command(*shlex.split(line))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(ask, line, file):
    before = contents()
    status, out, err = ask(line)
    assert (status, out, contents()) == (2, "", before), err
    assert file in err.splitlines()[-1]


def test_the_options_are_found():
    assert {("cards", "--table"), ("losses", "--chart"), ("replay", "--out")} < set(OUTPUTS)


@pytest.mark.parametrize(("name", "option"), OUTPUTS)
def test_no_option_replaces_a_file_of_the_user_s(ask, grid, no_games, name, option):
    line, ending = LINES.get(name, (shlex.quote(str(grid.folder)), ".html"))
    mine = Path("mine" + ENDINGS.get(option, ending))
    mine.write_text("my own work")
    assert_refused(ask, f"{name} {line} {option} {mine}", mine.name)


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("calibrate e.yaml log.csv --overwrite", "playtesters.yaml"),
        (f"tune {LINES['tune'][0]}", "e-tuned.yaml"),
        ("tune e.yaml --target 50% --move goal=10..30 --grid --table t.csv", "t-grid.csv"),
        (f"design {LINES['design'][0]}", "e-designed.yaml"),
        (f"design {LINES['design'][0]}", "e-designed.html"),
        (f"train {LINES['train'][0]}", "e-trained.yaml"),
        ("train tembo.yaml --overwrite", "tembo.npz"),
        ("show tembo cards I", "tembo-cards.html"),
        ("losses e.yaml --table t.csv", "t-places.csv"),
        ("effects e.yaml --chart t.png", "t-usage.png"),
        ("luck e.yaml --table t.csv", "t-skill.csv"),
        ("seats e.yaml --table t.csv", "t-spreads.csv"),
    ],
)
def test_nor_does_a_name_that_the_command_chooses(ask, no_games, line, file):
    Path("tembo.yaml").write_text("game: tembo")
    Path(file).write_text("my own work")
    assert_refused(ask, line, file)


@pytest.mark.parametrize("spelling", ["made.csv", "sub/../made.csv", "link.csv", "hard/made.csv"])
def test_an_earlier_output_that_is_now_the_log_is_kept_however_it_is_named(ask, no_games, spelling):
    made = report.save_table(pl.read_csv("log.csv"), "made.csv")
    Path("hard").mkdir()
    Path("hard/made.csv").hardlink_to(made)
    Path("link.csv").symlink_to(made)
    assert_refused(ask, f"calibrate e.yaml made.csv --table {spelling}", "one of the inputs")


def test_an_earlier_output_that_the_study_names_is_kept(ask):
    fitted = write_experiment({"policy": {"name": "careful", "mistakes": 0.2}}, "playtesters.yaml")
    Path("e.yaml").write_text(f"game: '{TOY}'\ngames: 5\npolicy: {fitted}\n")
    results = tembo_sim.run("e.yaml", jobs=1, report=False, progress=False)
    assert_refused(ask, "calibrate e.yaml log.csv --overwrite", "one of the inputs")
    assert_refused(ask, f"replay results/e --out {fitted}", "one of the inputs")
    for source in ("e.yaml", results):
        with pytest.raises(InputError, match="one of the inputs"):
            analysis.calibrate(source, "log.csv", out=fitted)


def test_an_earlier_output_that_the_user_s_code_reads_is_kept(ask, no_games):
    report.save_table(TABLE, "data.csv")
    reads = "from pathlib import Path\nDATA = Path(__file__).with_name('data.csv').read_bytes()\n"
    Path("bot.py").write_text(reads + BOT)
    assert_refused(ask, "knobs e.yaml --set policy=bot.py:bot --table data.csv", "one of the inputs")


def test_a_command_replaces_its_own_output_although_another_has_read_it(ask):
    tune = f"tune {LINES['tune'][0]} --table t.csv --jobs 1"
    assert [ask(line).status for line in (tune, "check e-tuned.yaml --no-time")] == [0, 0]
    before = contents()
    assert ask(tune.replace("50%", "95%").replace("20%", "10%")).status == 0
    assert {path.name for path, content in contents().items() if content != before.get(path)} == {
        "e-tuned.yaml",
        "t.csv",
    }


def test_no_public_function_replaces_a_file_of_the_user_s(grid, no_games):
    tembo = {"game": "tembo", "policy": "random"}
    calls = {
        "calibrate": (".yaml", lambda out: analysis.calibrate("e.yaml", "log.csv", out=out)),
        "design": (".yaml", lambda out: analysis.design(tembo, "50%", out=out, overwrite=True)),
        "tune": (".yaml", lambda out: analysis.tune("e.yaml", "50%", {"goal": "10..30"}, out=out)),
        "run": ("", lambda out: tembo_sim.run("e.yaml", out, restart=True)),
        "save": (".svg", report.causes_chart(grid).save),
        "save_table": (".xlsx", lambda path: report.save_table(TABLE, path)),
        "write_report": (".html", lambda path: report.write_report(grid, path)),
    }
    public = [getattr(module, name) for module in (tembo_sim, analysis, report) for name in module.__all__]
    functions = filter(inspect.isfunction, [*public, *vars(report.Chart).values()])
    assert {f.__name__ for f in functions if {"out", "path"} & {*inspect.signature(f).parameters}} == {
        *calls,
        "read_records",
    }
    for ending, call in calls.values():
        (mine := Path(f"mine{ending}")).write_text("my own work")
        with pytest.raises(InputError, match=mine.name):
            call(mine)
        assert mine.read_text() == "my own work"


def test_only_the_modules_that_guard_their_files_write_any():
    root, writes = Path(tembo_sim.__file__).parent, re.compile(r"\.write_(text|bytes)\(|replace_file\(|open\([^)]*\"w")
    folders = ("analysis", "api", "cli", "report", "experiment")
    files = [path for folder in folders for path in (root / folder).rglob("*.py") if path.parent.name != "storage"]
    assert {path.name for path in files if writes.search(path.read_text("utf-8"))} == {"outputs.py", "starter.py"}


def test_an_output_is_replaced_in_a_copied_folder_and_through_a_link():
    report.save_table(TABLE, "first/t.csv")
    shutil.copytree("first", "second")
    Path("link.csv").symlink_to("first/t.csv")
    for path in ("link.csv", "second/t.csv"):
        report.save_table(OTHER_TABLE, path)
    assert Path("link.csv").is_symlink()
    assert pl.read_csv("first/t.csv").equals(OTHER_TABLE) and pl.read_csv("second/t.csv").equals(OTHER_TABLE)


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_bytes(path.read_bytes() + b"my note\n") and path,
        lambda path: path.rename("kept.csv"),
        lambda path: shutil.rmtree("../cache") or path,
    ],
    ids=["edited", "renamed", "cache deleted"],
)
def test_an_output_in_doubt_is_kept(change):
    path = change(report.save_table(TABLE, "t.csv"))
    before = contents()
    with pytest.raises(InputError, match="left alone"):
        report.save_table(OTHER_TABLE, path)
    assert contents() == before


def test_the_files_of_init_are_the_user_s(ask):
    ask("init mine")
    with pytest.raises(InputError, match="left alone"):
        report.save_table(TABLE, "mine/playtests.xlsx")


@pytest.mark.parametrize("line", ["report results/e", "run e.yaml --restart --no-report --jobs 1"])
def test_a_run_s_report_is_set_aside_only_if_it_may_hold_the_user_s_work(ask, monkeypatch, line):
    monkeypatch.setattr(report.Chart, "svg", lambda chart: "<svg></svg>")
    assert [ask(each).status for each in ("run e.yaml --jobs 1", line)] == [0, 0]
    assert not Path("results/e/set-aside").exists()
    Path("results/e/report.html").write_text("my own work")
    status, _, err = ask(line)
    assert (status, "set-aside" in err, Path("results/e/set-aside/report.html").read_text()) == (0, True, "my own work")


def test_a_report_s_tables_are_checked_before_any_is_written(ask, grid, monkeypatch):
    monkeypatch.setattr(report.Chart, "svg", lambda chart: "<svg></svg>")
    Path("tables").mkdir()
    for name in ("causes.csv", "tables.xlsx"):
        Path("tables", name).write_text("my own work")
    status, _, err = ask(f"report '{grid.folder}' --out page.html --tables")
    assert (status, "causes.csv" in err, "tables.xlsx" in err) == (2, True, True)
    assert [path.read_text() for path in Path("tables").iterdir()] == ["my own work"] * 2


@pytest.fixture
def two_studies():
    for name, goal in (("easy", 12), ("hard", 28)):
        Path(name).mkdir()
        Path(name, "experiment.yaml").write_text(f"game: '{TOY}'\ngames: 50\nsettings: {{goal: {goal}}}\n")


def test_each_study_from_init_has_its_own_results_from_any_working_folder(ask, two_studies, monkeypatch):
    assert ask("run easy/experiment.yaml --no-report --jobs 1").status == 0
    tembo_sim.run("hard/experiment.yaml", jobs=1, report=False, progress=False)
    assert not Path("results").exists()
    assert ask("compare easy/results/experiment hard/results/experiment").status == 0
    monkeypatch.chdir("easy")
    assert "nothing more to play" in ask("run experiment.yaml --no-report").err


def test_a_run_in_the_working_folder_is_pointed_out_and_left_alone(ask, two_studies):
    ask("run easy/experiment.yaml --out results/experiment --no-report --jobs 1")
    before = contents()
    assert "--out results" in ask("run hard/experiment.yaml --restart --no-report --jobs 1").err
    assert before.items() < contents().items()


def test_a_results_folder_knows_the_files_that_its_study_read_through_others(ask):
    write_experiment({"settings": {"rounds": 9}}, Path("tuned.yaml"), "an earlier output")
    Path("shared.yaml").write_text("use: [tuned.yaml]\n")
    Path("e.yaml").write_text(f"game: '{TOY}'\ngames: 50\nuse: [shared.yaml]\n")
    tembo_sim.run("e.yaml", "out", jobs=1, report=False, progress=False)
    assert_refused(ask, "tune out --target 50% --move goal=10..30 --out tuned.yaml --overwrite", "tuned.yaml")
    with pytest.raises(InputError, match="inputs"):
        analysis.tune(tembo_sim.load("out"), "50%", {"goal": "10..30"}, out="tuned.yaml")
