"""A notebook changes a global between two runs of a compiled policy."""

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
