import json

import polars as pl
import pytest

from tests.experiment.toys import TOY
from tests.facts import says
from tests.games.tembo.examples import EXAMPLES


@pytest.fixture
def records(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text("".join(f"{json.dumps(EXAMPLES[number])}\n" for number in (9, 11)))
    return path


def test_stored_games_are_reviewed_in_words_and_as_a_table(command, grid, tmp_path):
    done = command("review", grid.folder, "--where", "outcome=fell_short", "--limit", 2, "--table", tmp_path / "t.csv")
    assert done.out.count("The team lost to") == 2
    table = pl.read_csv(tmp_path / "t.csv")
    assert table["game"].n_unique() == 2
    assert {"chance", "cost", "best", "luck", "chance_error", "cost_error", "luck_error"} < set(table.columns)


@pytest.mark.parametrize("condition", ["outcome=caught", "journey=7", "number=2"])
def test_records_are_picked_by_result_setting_or_number(command, records, condition):
    found = json.loads(command("review", records, "--where", condition, "--rollouts", 10, "--format", "json").out)
    assert found["game"] == "games.jsonl, line 2"
    assert [row["move"] for row in found["decisions"]] == [entry["move"] for entry in EXAMPLES[11]["moves"]]


def test_records_of_a_user_s_game_need_its_experiment(command, grid, tmp_path):
    file, experiment = tmp_path / "toy.json", tmp_path / "toy.yaml"
    command("replay", grid.folder, "--out", file)
    experiment.write_text(json.dumps({"game": TOY}))
    assert "name the experiment" in command("review", file).err
    stored = command("review", grid.folder).out.splitlines()[1:]
    for given in (experiment, grid.folder):
        assert command("review", file, "--experiment", given).out.splitlines()[1:] == stored


def test_the_records_are_never_written_over(command, records):
    before = records.read_bytes()
    assert command("review", records, "--out", records).status == 2
    assert records.read_bytes() == before


def test_losses_reviews_games_that_were_played_in_memory(command, tmp_path):
    (tmp_path / "toy.yaml").write_text(json.dumps({"game": TOY, "policy": "random", "games": 30, "plays": 2}))
    assert says(command("losses", tmp_path / "toy.yaml", "--review", 8).out, "8 losses ... quick")
