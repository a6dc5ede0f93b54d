"""One game played by the kernels and by the model together, compared after every move."""

from collections import defaultdict

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.views.views import TemboViews
from tests.games.tembo.model import ModelGame, normal_text
from tests.games.tembo.whole_state import kernel_state, model_state, rolls_of

TEMBO = builtin_game("tembo")
NOTATION = TEMBO.notation
VIEWS = TemboViews()


class Twins:
    """What a test reads here (`legal`, `state`, `row`) is the kernels' word."""

    def __init__(self, position, model):
        self.position, self.model = position, model
        self.history, self._turns_in_force = [], defaultdict(set)
        self._compare()

    @classmethod
    def dealt(cls, match, deal):
        first = NOTATION.first_position(match, deal)
        return cls(first, ModelGame(match.setup, deal, rolls_of(first)))

    @classmethod
    def beside(cls, first):
        """From the kernels' own deal."""
        return cls(first, ModelGame(first.match.setup, NOTATION.deal_summary(first), rolls_of(first)))

    def play(self, *moves):
        for move in map(normal_text, moves):
            assert move in self.legal, f"'{move}' is not legal after {self.history}"
            self.position.apply(self.legal[move])
            self.model.play(move)
            self.history.append(move)
            self._compare()
        return self

    def _compare(self):
        position, model, where = self.position, self.model, f"after {self.history}"
        codes = position.legal_moves()
        self.legal = {normal_text(NOTATION.move_text(position, code)): code for code in codes}
        self.state = NOTATION.state_summary(position)
        self.row = position.row() if position.over else None
        assert len(self.legal) == len(codes), f"a move is listed twice {where}"
        assert self.legal.keys() == model.legal, f"{sorted(self.legal.keys() ^ model.legal)[:9]} differ {where}"
        if self.row:
            _assert_same(self.row, model.row(), where)
        else:
            _assert_same(self.state | {"seat": position.seat}, model.summary() | {"seat": model.seat}, where)
            _assert_same(kernel_state(position), model_state(model), where)
        self._compare_firings(where)

    def _compare_firings(self, where):
        """A modifier counts the turns in which it held at some moment, and so at least those with such a decision."""
        model = self.model
        for rule in model.modifiers() if model.round and not self.row else ():
            self._turns_in_force[rule].add(model.count("turn"))
        for rule, fired in zip(model.rules, self.position.state[0]["fired"].tolist(), strict=False):
            if rule.is_modifier:
                assert len(self._turns_in_force[rule]) <= fired <= model.turns + 1, f"{rule} {where}"
            else:
                assert fired == model.fired[rule], f"{rule} {where}"


def _assert_same(found, expected, where):
    differences = {name: (found[name], value) for name, value in expected.items() if found[name] != value}
    assert not differences, f"the kernels and the model have {differences} {where}"


def played_moves(match, policy, seed, deals):
    """The move codes of each of these deals, as a built-in policy plays them."""
    deals = np.array(deals)
    played = Lineup(match, [PolicySpec(policy)] * match.seats).play(seed, deals, np.zeros_like(deals))
    return [played.moves_of(index).tolist() for index in range(len(deals))]


def compare_game(setup, policy, deal):
    """Follow a policy's game from the kernels' own deal to its end. Returns the model, which tallies what came up."""
    match = Match(TEMBO, setup)
    twins = Twins.beside(match.deal(1, deal))
    for code in played_moves(match, policy, 1, [deal])[0]:
        twins.play(NOTATION.move_text(twins.position, code))
    assert twins.position.over
    return twins.model
