"""The contract's checks can fail: each of these spoils the toy game in one way."""

import copy

import pytest

from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, choose_entry
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import copy_bytes, record_at
from tembo_sim.gamekit import ContractError, Notation, check_game, record_dtype
from tests.toy_game import RULES, STATE_SIZE, Toy

COUNTER = record_dtype(("calls", "i8"))


def leaky_observe(tables, state, seat, view):
    copy_bytes(view, state, STATE_SIZE)


def lazy_sample(tables, view, key, state):
    copy_bytes(state, view, STATE_SIZE)


def peeking_legal(tables, state, moves):
    moves.code[0], moves.code[1], moves.count = 0, 1, 1 + (state.rng != 0)


def stuck_legal(tables, state, moves):
    moves.code[0], moves.count = 0, state.turns < 3


def generous_result(tables, state, seat):
    return 1.0


def with_rule(name, function):
    rules = copy.copy(RULES)
    setattr(rules, name, Entry(function, *getattr(RULES, name)._declared))
    return type("Broken", (Toy,), {"rules": rules})


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("observe", leaky_observe, "`observe` leaks a secret"),
        ("sample", lazy_sample, "every key samples the same state"),
        ("legal", peeking_legal, "after 0 moves: .*other legal moves"),
        ("legal", stuck_legal, "lists 0 moves"),
        ("result", generous_result, "`won` is False but `result` gives"),
    ],
)
def test_a_broken_rule_is_named(name, function, message):
    with pytest.raises(ContractError, match=message):
        check_game(with_rule(name, function))


def test_moves_with_one_text_are_refused():
    class Vague(Notation):
        def move_text(self, position, move):
            return "play"

    with pytest.raises(ContractError, match="same text"):
        check_game(type("Broken", (Toy,), {"notation": Vague()}))


def test_a_policy_that_remembers_other_games_is_caught():
    def choose(tables, view, moves, player):
        record_at(COUNTER, player.scratch).calls += 1
        return record_at(COUNTER, player.scratch).calls > 8

    class Drifting(BuiltinPolicy):
        entry = choose_entry(choose, RULES)

        def build(self, match, parameters, files):
            return CompiledPolicy(self.entry, scratch_size=8)

    broken = type("Broken", (Toy,), {"own_policies": lambda self: {"careful": Drifting()}})
    with pytest.raises(ContractError, match="under careful, deal 1 goes differently"):
        check_game(broken)
