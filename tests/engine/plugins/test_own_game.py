"""The examples of docs/adding-a-game.md and docs/reference/game-contract.md, through every command."""

import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest

import tembo_sim
from tembo_sim.engine.plugins.loader import load_user_game
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.gamekit import check_game

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "experiments" / "own-game"
SOURCE = (EXAMPLE / "baobab_records.py").read_text(encoding="utf-8")
SMALL = ("--set", "games=60", "--set", "policy={name: learned, training: 500, mistakes: 0.5}")


@pytest.fixture(scope="module", params=["baobab.py", "baobab_records.py"])
def experiment(tmp_path_factory, request):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("own") / "my game")
    shutil.copy(EXAMPLE / request.param, folder / "baobab.py")
    return folder / "baobab.yaml"


@pytest.fixture(scope="module")
def game(experiment):
    return read_experiment(experiment).game


@pytest.mark.parametrize(
    ("page", "files"),
    [
        ("adding-a-game.md", ["four_piles.py", "bot.py", "deck_builder.py", "island.py"]),
        ("reference/game-contract.md", ["baobab_records.py"]),
    ],
)
def test_the_guide_quotes_the_example(page, files):
    quoted = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    source = "".join((EXAMPLE / file).read_text(encoding="utf-8") for file in files)
    assert len(quoted) > 1
    assert [block for block in quoted if block not in source] == []


def test_it_keeps_the_contract(game):
    check_game(game, 3, players=3)


def test_every_command_works_on_it(command, experiment, tmp_path):
    folder = tmp_path / "out"
    assert command("run", experiment, "--out", folder, *SMALL).status == 0
    assert (folder / "report.html").is_file()
    assert "Baobab" in (folder / "report.html").read_text(encoding="utf-8")
    for name in ("summary", "compare", "seats"):
        finished = command(name, folder)
        assert (finished.status, "hornets" in finished.out) == (0, True)
    replay = ("replay", folder, "--where", "deal=41", "--limit", 1, "--format")
    assert re.search("go(es)?.home", command(*replay, "text").out)
    assert json.loads(command(*replay, "json").out)["result"]["outcome"] == "finished"
    assert "<svg" in command(*replay, "html").out


def test_search_plays_it_well_on_its_first_day(game):
    games = tembo_sim.simulate(game, 20, policy=["ismcts", "random"])
    shares = pl.when(pl.col("policy_0") == "ismcts").then("win_share_0").otherwise("win_share_1")
    assert games.select(shares.mean()).item() > 0.65


def test_a_policy_in_the_same_file_plays_it(game, experiment):
    policy = {"name": f"{experiment.with_suffix('.py')}:cautious", "enough": 1}
    games = tembo_sim.simulate(game, 3, policy=policy, jobs=1)
    assert games.select(pl.col("score_0") + pl.col("score_1")).to_series().to_list() == [6 * 15] * 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Baobab(", "class Boabab(", "Did you mean 'Boabab'"),
        ("class Baobab(kit.Game)", "class Baobab", "is not a game"),
        ('    title = "Baobab"\n', "", "needs the class attributes title"),
        ('"turns", "turns played"', '"length", "turns played"', "needs a column 'turns'"),
        ('Column("stings"', 'Column("hornets"', "has the name of a setting"),
        ('default_policy = "ismcts"', 'default_policy = "best"', "none of its policies"),
        ("STATE.itemsize", "STATE.size", r'(?s)File "my.py", line \d+.*STATE_SIZE = STATE.size'),
    ],
)
def test_a_fault_in_the_file_is_bad_input(old, new, message):
    with pytest.raises(tembo_sim.InputError, match=message):
        load_user_game("my.py:Baobab", SOURCE.replace(old, new).encode())


def test_a_rule_that_does_not_compile_is_bad_input():
    game = load_user_game("my.py:Baobab", SOURCE.replace("tables.hornets", "tables.hornet").encode())
    with pytest.raises(tembo_sim.InputError, match="Did you mean 'hornets'"):
        tembo_sim.simulate(game, 1)
