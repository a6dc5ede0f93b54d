import copy
import json

import pytest

from tembo_sim import InputError, run
from tembo_sim.experiment.results.records import read_records
from tests.experiment.toys import TOY, toy
from tests.games.tembo.examples import EXAMPLES

TWO = [EXAMPLES[11], EXAMPLES[5]]
LINES = "".join(f"{json.dumps(record)}\n" for record in TWO)


@pytest.fixture
def read(tmp_path):
    def read_saved(text, encoding="utf-8", **given):
        (tmp_path / "games.json").write_bytes(text.encode(encoding))
        return list(read_records(tmp_path / "games.json", **given))

    return read_saved


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (LINES, "utf-8"),
        (LINES.replace("\n", "\r\n\r\n"), "utf-16"),
        (json.dumps(TWO, indent=2), "utf-8-sig"),
        ("".join(json.dumps(record, indent=1) for record in TWO), "utf-8"),
    ],
    ids=["lines", "from PowerShell", "a list", "indented"],
)
def test_records_are_read_however_they_were_saved(read, text, encoding):
    for replay, record in zip(read(text, encoding), TWO, strict=True):
        assert replay.row["outcome"] == record["result"]["outcome"]
        assert replay.record["deal"] == record["deal"]
        assert [move["state"] for move in replay.record["moves"]] == [move["state"] for move in record["moves"]]


def test_a_record_needs_only_the_text_of_its_moves(read):
    bare = TWO[0] | {"moves": [{"move": entry["move"]} for entry in TWO[0]["moves"]], "result": None}
    (replay,) = read(f"\n{json.dumps(bare)}")
    assert replay.moves == read(LINES)[0].moves
    assert replay.title == "games.json, line 2"


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda record: record["moves"][3].update(move="fly"), "move 4 .*'fly' .*legal"),
        (lambda record: record["moves"][2]["state"].update(energy=99), "move 3 of the record: `energy` is 99"),
        (lambda record: record["moves"].pop(), "not over after the record's 14 moves"),
        (lambda record: record["moves"].append({"move": "keep"}), "move 16 of the record"),
        (lambda record: record["result"].update(outcome="won"), '`outcome` is "won" there'),
        (lambda record: record["settings"].update(suport=1), "Did you mean 'support'"),
        (lambda record: record.update(game="chess"), "'chess' is not a built-in game"),
        (lambda record: record.update(moves=7), "not a whole tembo record"),
        (lambda record: record.pop("deal"), "it has no `deal`"),
    ],
)
def test_a_bad_record_is_named_by_its_line(read, edit, problem):
    record = copy.deepcopy(TWO[0])
    edit(record)
    with pytest.raises(InputError, match=f"line 3: .*{problem}"):
        read(LINES + json.dumps(record))


@pytest.mark.parametrize(("text", "problem"), [(LINES[:-40], "line 2: this is not a game"), ("[]", "no game records")])
def test_a_file_that_is_cut_short_or_empty_is_refused(read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)


def test_a_user_s_game_comes_from_the_experiment(read, tmp_path):
    stored = run({"game": TOY, "games": 3, "settings": {"goal": 12}}, tmp_path / "run", jobs=1).replay(0, 2)
    (replay,) = read(json.dumps(stored.record), experiment=toy())
    assert (replay.moves, replay.row["points"], replay.row["policy"]) == (stored.moves, stored.row["points"], "careful")
