"""A user's game and bot are compiled once, and play from the cache as they did at first."""

import subprocess
import sys

import pytest

import tembo_sim
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.engine.kit.rules.plain_rules import PlainRules
from tembo_sim.engine.plugins.loader import load_user_game

SOURCE = """\
from tembo_sim import gamekit as kit
from tembo_sim.policykit import compiled_policy
class Mine(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}
    players = 1
    stuck = kit.setting(0, "whether it never ends", ge=0, le=1)
    cards = kit.Components({"Ace": {"worth": 3}})
    total = kit.Number("what the Ace was worth")
    def moves(self):
        self.offer(self.go, 1)
        self.offer(self.go, 2)
    @kit.move
    def go(self, times):
        while self.stuck:
            pass
        self.total = (times << 70 >> 70) * self.cards.worth[0] * FACTOR[0]  # too large for compiled code
        self.end("won")
FACTOR = (1,)
@compiled_policy
def last(view, moves, me):
    return len(moves) - 1
"""
SCRIPT = """
import tembo_sim
from tembo_sim.engine.jit.compiling import on_compile
with on_compile(lambda: print("compiled")):
    print(tembo_sim.simulate("mine.py:Mine", 3, policy="mine.py:last", jobs=1)["total"].to_list())
    try:
        tembo_sim.simulate("mine.py:Mine", 3, policy="mine.py:last", stuck=1, jobs=1)
    except tembo_sim.InputError as error:
        print(error)
"""


def test_a_second_process_compiles_nothing_and_still_falls_back_on_python_and_stops_a_loop(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    for _ in range(2):
        ran = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=True)
    totals, message, *_ = ran.stdout.splitlines()
    assert totals == "[6, 6, 6]" and "mine.py, line 15" in message and "mine.py, line 17" in ran.stderr


@pytest.mark.filterwarnings("ignore:.*plain Python")
def test_an_edited_cell_compiles_nothing_but_is_checked_and_an_edited_constant_counts(monkeypatch):
    def totals(old, new):
        game = load_user_game("mine.py:Mine", SOURCE.replace(old, new).encode())
        return set(tembo_sim.simulate(game, 20, policy="random", jobs=1)["total"])

    assert totals("", "") == {3, 6}
    assert totals("(1,)", "(10,)") == {30, 60}
    checked = []
    monkeypatch.setattr(PlainRules, "_compare_games", lambda *_: checked.append(1))
    with on_compile(lambda: pytest.fail("it compiled")):
        assert totals("def last", "def renamed") == {3, 6} and not checked
        monkeypatch.setattr("tembo_sim.engine.jit.cache.write_checked", lambda *_: None)
        assert totals('"worth": 3', '"worth": 4') == {4, 8} and checked
