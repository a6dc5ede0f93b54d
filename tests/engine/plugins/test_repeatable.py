"""A deal goes the same way every time and beside any other deals, or else the policy is refused."""

import random

import numpy as np
import pytest

from tembo_sim.engine.core.errors import PolicyError
from tests.engine.toy_play import games_of, play

PLAIN = """
class Bot:
    def __init__(self):
        {made}

    def choose(self, view, moves):
        return moves[{draw} < 0.5]
"""
VECTORISED = PLAIN.replace("choose(self, view, moves)", "choose_batch(self, moves)").replace(
    "moves[{draw} < 0.5]", "moves.best([{draw} for _ in moves.code])"
)


def bot_in(source):
    cells = {"__name__": "notebook", "random": random, "np": np}
    exec(source, cells)
    return cells["Bot"], cells


@pytest.mark.parametrize("kind", [PLAIN, VECTORISED], ids=["plain", "vectorised"])
@pytest.mark.parametrize(
    ("top", "made", "draw"),
    [
        ("", "pass", "np.random.random()"),
        ("RNG = random.Random()", "pass", "RNG.random()"),
        ("RNG = {'mine': np.random.default_rng(1)}", "pass", "float(RNG['mine'].random())"),
        ("draw = random.Random().random", "pass", "draw()"),
        ("RNG = np.random.RandomState()", "pass", "RNG.rand()"),
        ("", "self.rng = random.Random()", "self.rng.random()"),
        ("", "self.rng = np.random.default_rng()", "float(self.rng.random())"),
        ("", "random.seed()", "random.random()"),
        ("", "pass", "float(np.random.default_rng().random())"),
    ],
)
def test_every_generator_follows_the_seed(kind, top, made, draw):
    source = f"{top}\n{kind.format(made=made, draw=draw)}"
    together = games_of(play(bot_in(source)[0], range(12)))
    assert together[5:] == games_of(play(bot_in(source)[0], range(5, 12)))
    assert len({tuple(moves) for moves, _ in together}) > 6


def test_generators_are_left_as_they_were():
    bot, cells = bot_in("RNG = random.Random(1)\n" + PLAIN.format(made="pass", draw="RNG.random()"))
    play(bot)
    assert cells["RNG"].random() == random.Random(1).random()
    draws = []
    for _ in range(2):
        random.seed(1)
        draws.append((random.Random().random(), np.random.default_rng().random()))
    assert not set(draws[0]) & set(draws[1])


@pytest.mark.parametrize(
    "source",
    [
        "calls = 0\ndef Bot(view, moves):\n    global calls\n    calls += 1\n    return moves[calls > 3]",
        "def Bot(view, moves, seen=[]):\n    seen.append(1)\n    return moves[len(seen) > 3]",
        "class Bot:\n    n = 0\n    def choose(self, view, moves): Bot.n += 1; return moves[Bot.n > 3]",
    ],
)
def test_a_memory_that_outlasts_a_game_is_refused(source):
    with pytest.raises(PolicyError, match="`self`"):
        play(bot_in(source)[0])


def test_a_log_is_allowed_and_holds_only_the_games_of_the_run(capsys):
    bot, cells = bot_in(
        "log, calls = [], 0\ndef Bot(view, moves):\n    global calls\n"
        "    calls += 1\n    log.append(view.turns)\n    print('called')\n    return moves[0]"
    )
    moves = len(play(bot).moves)
    assert (len(cells["log"]), cells["calls"], capsys.readouterr().out.count("called")) == (moves, moves, moves)
