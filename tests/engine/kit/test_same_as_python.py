"""A user's game gives the results of plain Python, or an error with its line, however rare the position."""

import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.plugins.loader import load_user_game
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import example
from tests.engine.kit.test_errors import RECORDS

WORTHS = [1]
SOURCE = """\
from tembo_sim import gamekit as kit
def halved(number, times): return number * 2 ** -times
class Mine(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}
    players = 1
    level = kit.setting(0, "a level", ge=0, le=9)
    deck = kit.Deck([1, 1, 2, 2, 3])
    shown = kit.Pile(deck)
    n = kit.Number("the result")
    def moves(self):
        self.offer(self.go, 0)
        self.offer(self.go, 1)
    def half(self, number): return halved(number, 1)
    @kit.move
    def go(self, way):
        self.end("won")
        LINE
class Plain(Mine):
    compiled = False
"""


def mine(line, name="Mine"):
    return load_user_game(f"mine.py:{name}", SOURCE.replace("LINE", line).encode())


def both_ways(line, games=30):
    return [tembo_sim.simulate(mine(line, name), games, policy="random") for name in ("Mine", "Plain")]


def test_python_plays_what_compiled_code_cannot():
    line = "self.n += self.roll(); self.n += int(halved(8, self.roll(200) // 200)) + (self.n << 70) % 7 * (self.n > 13)"
    with pytest.warns(UserWarning, match="mine.py, line") as notes:
        compiled, plain = both_ways(line, 600)
    assert_frame_equal(compiled, plain)
    assert compiled["n"].min() < 9  # the rare half
    assert len(notes) == 2


def test_generators_work_out_only_the_items_that_python_does():
    line = """self.n = any(self.roll() > 5 for _ in range(4) if self.roll() > 1 for _ in range(2))
        self.n += 2 * all(any(self.roll() > low for _ in range(2)) for low in range(5)) + 4 * self.roll(1000)
        self.shown.extend(card for card in self.deck if card not in self.shown)
        for card in self.shown: self.deck.remove(card)
        self.n += 10_000 * len(self.shown)"""
    compiled, plain = both_ways(line)
    assert_frame_equal(compiled, plain)
    assert set(compiled["n"] % 4) == {0, 1, 2, 3}


def test_a_set_up_that_differs_is_refused_by_every_route():
    class Forgetful(kit.SimpleGame):
        cooperative = True
        outcomes = {"won": "it was won"}  # noqa: RUF012
        players = 1
        level = kit.setting(0, "a level")
        n = kit.Number()

        def moves(self):
            self.offer(self.go)

        @kit.move
        def go(self):
            self.next_turn()
            if self.turns == 700:
                self.n = self.level * WORTHS[0]
                self.end("won")

    game = as_game(Forgetful)
    tembo_sim.simulate(game, 1, policy="random")
    WORTHS[0] += 1  # compiled code keeps the number that it was compiled with
    for route in (
        lambda: tembo_sim.simulate(game, 1, policy="random", sweep={"level": [0, 1]}),
        lambda: tembo_sim.Batch(game, 1, level=2),
        lambda: kit.check_game(game, 1, perfect_information=True, level=3),
    ):
        with pytest.raises(tembo_sim.InputError, match=r"after `go`, n is \d+ when compiled"):
            route()


def test_a_bot_is_told_its_line():
    @compiled_policy
    def bot(view, moves, me):
        return view.half(2) > 0

    with pytest.raises(tembo_sim.PolicyError, match=r"mine.py, line 2: .*2\.0 \*\* n"):
        tembo_sim.simulate(mine("pass"), 1, policy=bot)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [("state.deck[0] = 200 + card", "does not fit its field"), ("card //= card - card", "ZeroDivisionError")],
)
def test_rules_on_records(line, wanted):
    game = example(RECORDS, "state.left[card] -= 1", line)
    with pytest.raises(tembo_sim.InputError, match=wanted):
        tembo_sim.simulate(game, 1, policy="random")
