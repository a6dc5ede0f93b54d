"""What the three games tell the analysis beyond their rows."""

from collections.abc import Mapping

import numpy as np

from tembo_sim.engine.contract.insight import Factor, Insight
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembisa.cards import CARD_NAMES


class TembisaInsight(Insight):
    def knobs(self, setup: Setup) -> list[str]:
        return [name for name in super().knobs(setup) if name != "turn_cap"]

    def turn(self, position: Position, decisions: int) -> int:
        return int(position.state[0]["turns"])

    def gauges(self, position: Position) -> Mapping[str, float]:
        summary = position.match.game.notation.state_summary(position)
        own, *others = summary.get("scores") or summary["positions"]
        return {**super().gauges(position), "lead of seat 0": own - max(others)}


class FarmsInsight(TembisaInsight):
    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        hands = first_states(match, seed, deals)["hand"]
        return [
            Factor("hand", f"seat {seat} is dealt a {name}", hands[:, seat, CARD_NAMES.index(name)] > 0)
            for seat in range(match.seats)
            for name in match.setup.settings.deck
        ]
