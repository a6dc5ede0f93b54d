"""One game played by the kernels and by the model together, compared after every move."""

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.views import TemboViews
from tests.games.tembo.model import ModelGame, normal_text

TEMBO = builtin_game("tembo")
NOTATION = TEMBO.notation
VIEWS = TemboViews()


class Twins:
    """What a test reads here (`legal`, `state`, `row`) is the kernels' word."""

    def __init__(self, position, model):
        self.position, self.model = position, model
        self.history = []
        self._compare()

    @classmethod
    def dealt(cls, match, deal):
        return cls(NOTATION.first_position(match, deal), ModelGame(match.setup, deal))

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
            expected = model.row()
            assert {name: self.row[name] for name in expected} == expected, where
        else:
            assert (position.seat, self.state) == (model.seat, model.summary()), where
            assert _pieces(VIEWS.view(position, position.seat)) == model.pieces(), where


def _pieces(view):
    return {
        "matriarch": view.matriarch,
        "elephants": {group.cell: (group.seat, group.count) for group in view.elephants},
        "hands": [{"M" if card.kind == "matriarch" else card.id for card in hand} for hand in view.hands],
        "standees": set(view.standees),
        "events": list(view.events),
        "turns": view.turns,
    }


def played_moves(match, policy, seed, deals):
    """The move codes of each of these deals, as a built-in policy plays them."""
    deals = np.array(deals)
    played = Lineup(match, [PolicySpec(policy)] * match.seats).play(seed, deals, np.zeros_like(deals))
    return [played.moves_of(index).tolist() for index in range(len(deals))]


def compare_game(setup, policy, deal):
    """Follow a policy's game from the kernels' own deal to its end. Returns the model, which tallies what came up."""
    match = Match(TEMBO, setup)
    first = match.deal(1, deal)
    twins = Twins(first, ModelGame(setup, NOTATION.deal_summary(first)))
    for code in played_moves(match, policy, 1, [deal])[0]:
        twins.play(NOTATION.move_text(twins.position, code))
    assert twins.position.over
    return twins.model
