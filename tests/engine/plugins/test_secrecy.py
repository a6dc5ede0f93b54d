"""Nothing that a Python policy is handed leads to the true state, the seed or the deal."""

import gc
from types import FunctionType, ModuleType

import numpy as np
import pytest

from tembo_sim.engine.contract.match import Match, Pin
from tembo_sim.engine.jit.compiling import Entry
from tests.engine.toy_play import TOY, play

SEED, DEAL = 0x1BADC0DE5EED, 0xDEA1DEA1DEA1


def reachable(roots):
    """Every value that attributes, items and arrays' bases lead to. Code leads to the whole program, and is left."""
    met, waiting = {}, list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) not in met and not issubclass(type(thing), type | ModuleType | FunctionType | Entry):
            met[id(thing)] = thing
            waiting += [thing.base] if isinstance(thing, np.ndarray | np.void) else gc.get_referents(thing)
    return met.values()


def leaks(roots, secrets):
    found = set()
    for thing in reachable(roots):
        for secret in secrets:
            word = secret.to_bytes(8, "little", signed=True)
            in_array = isinstance(thing, np.ndarray) and word in thing.tobytes()
            in_text = isinstance(thing, str) and word.hex() in thing
            if in_array or in_text or (isinstance(thing, int) and thing == secret):
                found.add(secret)
    return found


def plain_spy(handed):
    def spy(view, moves):
        moves[0].text, moves[0].gamble, moves[0].score_by("careful")
        handed.append((view, moves))
        return moves[0]

    return spy


def vectorised_spy(handed):
    class Spy:
        def choose_batch(self, moves):
            handed.append((moves, moves.position, moves.features, moves.random))
            return moves.code[moves.start]

    return Spy


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("spy", [plain_spy, vectorised_spy])
def test_no_secret_can_be_reached(spy, pinned):
    match = Match(TOY, TOY.setup())
    first, handed = match.deal(SEED, DEAL), []
    generators = [int(position.state["rng"][0]) for position in (first, *first.after_each([0] * 8))]
    pin = Pin(TOY.notation.record(match, SEED, DEAL, [0] * 8)) if pinned else None
    play(spy(handed), [DEAL], seed=SEED, pin=pin)
    assert len(handed) == 8
    assert leaks(handed, [SEED, DEAL, *generators]) == set()
    assert leaks([first, [pin]], generators) == {generators[0]}, "the search would have found a leak"
