"""Users' policies in whole runs, on several workers."""

import polars as pl
from polars.testing import assert_frame_equal

import tembo_sim

CELL = """
import random
from tembo_sim.policykit import compiled_policy, next_below

class Wanderer:
    def choose(self, view, moves):
        return random.choice(moves)

class Crowd:
    def choose_batch(self, moves):
        return moves.best(moves.random)

@compiled_policy
def hasty(position, moves, me):
    return next_below(me, len(moves))
"""

FUSSY = """\
def fussy(view, moves, patience=99):
    if view.turns > patience:
        raise RuntimeError("had enough")
    return moves[-1]
"""


def test_objects_from_a_notebook_cell_play_the_same_on_any_number_of_workers():
    cell = {"__name__": "__main__"}
    exec(compile(CELL, "<cell 1>", "exec"), cell)
    team = [cell["Wanderer"](), cell["Crowd"], cell["hasty"], "random"]
    one, two = (tembo_sim.simulate("tembo", 53, policy=team, players=4, jobs=jobs) for jobs in (1, 2))
    assert_frame_equal(one, two)
    assert set(one["policy"]) == {"Wanderer, Crowd, hasty, random"}


def test_a_failure_stops_the_run_with_its_place_and_keeps_what_was_finished(command, tmp_path):
    (tmp_path / "bot.py").write_text(FUSSY)
    experiment = tmp_path / "fussy.yaml"
    experiment.write_text("game: tembo\ngames: 5\npolicy: bot.py:fussy\nsweep: {policy_patience: [999, 2]}")
    finished = command("run", experiment, "--out", tmp_path / "out", "--jobs", 1, "--no-report")
    assert finished.status == 1
    for part in ("bot.py:fussy(patience=2)", "cell 1", "deal 0", 'File "bot.py", line 3', "RuntimeError: had enough"):
        assert part in finished.err.replace("Cell", "cell")
    assert "tembo_sim" not in finished.err
    assert tembo_sim.load(tmp_path / "out").games.select(pl.col("cell")).collect()["cell"].to_list() == [0] * 5


def test_a_stored_run_replays_after_the_policy_file_is_gone(command, tmp_path):
    (tmp_path / "bot.py").write_text(FUSSY)
    experiment = {"game": "tembo", "games": 30, "policy": f"{tmp_path / 'bot.py'}:fussy", "keep_moves": 0}
    tembo_sim.run(experiment, tmp_path / "out", jobs=1, report=False, progress=False)
    (tmp_path / "bot.py").unlink()
    finished = command("replay", tmp_path / "out", "--where", "deal=29", "--format", "json")
    assert (finished.status, finished.out.count("\n")) == (0, 1)
