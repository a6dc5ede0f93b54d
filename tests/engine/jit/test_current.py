"""Users' compiled code has its globals as they are now, and calls nothing that is unseeded or unchecked."""

from types import ModuleType

import pytest

import tembo_sim
from tembo_sim.engine.jit.compiling import on_compile
from tests.engine.toy_play import TOY

NOTEBOOK = """
import numba, numpy as np
from tembo_sim.gamekit import BuiltinPolicy, CompiledPolicy, choose_entry, kernel
from tembo_sim.policykit import compiled_policy
from tests.toy_game import RULES

NUMBER, ARRAY, IN_HELPER, IN_KERNEL = 0, np.zeros(1, np.int64), 0, 0

@kernel
def inner():
    return IN_KERNEL

@numba.njit("i8()")
def helper():
    return IN_HELPER + 0.5

@compiled_policy
def policy(position, moves, me):
    return NUMBER + ARRAY[0] + helper() + inner() + settings.NUMBER

def choose(tables, view, moves, player):
    return inner()

CHOOSE = choose_entry(choose, RULES)

class Entered(BuiltinPolicy):
    def build(self, match, parameters, files):
        return CompiledPolicy(CHOOSE)
"""


@pytest.fixture
def notebook():
    cells = {"__name__": "notebook", "settings": ModuleType("settings")}
    cells["settings"].NUMBER = 0
    exec(NOTEBOOK, cells)
    return cells


def gambles(policy):
    return tembo_sim.simulate(TOY, 3, policy=policy, jobs=1)["gambles"].sum() > 0


def test_each_run_has_the_globals_as_they_are_now(notebook):
    assert not gambles(notebook["policy"])
    for name in ("NUMBER", "ARRAY[0]", "IN_HELPER", "IN_KERNEL", "settings.NUMBER"):
        exec(f"{name} = 1", notebook)
        assert gambles(notebook["policy"]), name
        exec(f"{name} = 0", notebook)
    with on_compile(lambda: pytest.fail("it was compiled again for values that it has had")):
        assert not gambles(notebook["policy"])


def test_so_has_a_policy_with_its_own_entry_point(notebook):
    assert not gambles(notebook["Entered"])
    notebook["IN_KERNEL"] = 1
    assert gambles(notebook["Entered"])


GAMES = """
import numba, numpy as np
from tembo_sim import gamekit as kit
from tests import toy_game

BONUS, IN_HELPER = 0, 0

@numba.njit
def helper():
    return 10 * 2**IN_HELPER

class Simple(kit.SimpleGame):
    cooperative, outcomes, players = True, {"won": "it ended"}, 1
    points = kit.Number("points")

    def moves(self):
        self.offer(self.go)

    @kit.move
    def go(self):
        self.points = BONUS + settings.NUMBER + helper()
        self.end("won")

def apply(tables, state, move):
    state.turns, state.points = tables.rounds, BONUS + settings.NUMBER + helper()

NAMES = "deal", "seat", "legal", "observe", "sample", "result", "write_row"
SHARED = {name: getattr(toy_game, name) for name in NAMES}
LAYOUTS = {name: getattr(toy_game.RULES, f"{name}_dtype") for name in ("tables", "state", "moves", "row")}

class Full(toy_game.Toy):
    rules = kit.Rules(apply=apply, **SHARED, **LAYOUTS)
"""


def points(game):
    return tembo_sim.simulate(game, 1, policy="random", jobs=1)["points"].item()


@pytest.mark.parametrize("name", ["Simple", "Full"])
def test_so_has_a_game_and_a_run_is_not_extended_across_the_change(notebook, name, tmp_path):
    exec(GAMES, notebook)
    study = {"game": notebook[name], "games": 1, "policy": "random"}
    tembo_sim.run(study, tmp_path, jobs=1, report=False, progress=False)
    with on_compile(lambda: pytest.fail("it was compiled again, though nothing had changed")):
        assert points(notebook[name]) == 10
    exec("BONUS, settings.NUMBER, IN_HELPER = 1, 2, 1", notebook)
    assert points(notebook[name]) == 23
    with pytest.raises(tembo_sim.InputError, match="--restart"):
        tembo_sim.run(study | {"games": 2}, tmp_path, jobs=1, report=False, progress=False)


def test_an_njit_helper_of_a_rule_cannot_differ_from_python(notebook):
    exec(GAMES, notebook)
    notebook["IN_HELPER"] = -1  # numba alone would give 0 points, and Python gives 5
    with pytest.raises(tembo_sim.InputError, match="negative power"):
        points(notebook["Full"])


@pytest.mark.parametrize(
    ("top", "call", "advice"),
    [
        ("", "np.random.randint(2)", "next_below"),
        ("import random", "random.randrange(2)", "next_below"),
        ("from numpy.random import ranf", "int(ranf())", "next_below"),
        ("coin = numba.njit(lambda: np.random.randint(2))", "coin()", "next_below"),
        ("half = numba.vectorize(lambda n: n // 2)", "half(1)", "@kit.kernel"),
        ("half = numba.extending.register_jitable(lambda n: n // 2)", "half(1)", "@kit.kernel"),
    ],
)
def test_what_cannot_be_seeded_or_checked_is_refused(notebook, top, call, advice):
    exec(f"{top}\n@compiled_policy\ndef bot(position, moves, me):\n    return {call}", notebook)
    with pytest.raises(tembo_sim.PolicyError, match=advice):
        gambles(notebook["bot"])


def test_a_rule_cannot_draw_from_numpy(notebook):
    exec(GAMES.replace("tables.rounds,", "tables.rounds + np.random.randint(1),"), notebook)
    with pytest.raises(tembo_sim.InputError, match="next_below"):
        points(notebook["Full"])
