"""What Bumuntu tells the analysis beyond its rows."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.contract.insight import Factor, Insight
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.bumuntu.notation import BumuntuNotation, kind_name, scores_of, title
from tembo_sim.games.bumuntu.state import ANIMALS, SYMBOL_COUNT, SYMBOLS
from tembo_sim.games.bumuntu.tables import outer_ring

if TYPE_CHECKING:
    from tembo_sim.engine.contract.game import Game


class BumuntuInsight(Insight):
    review_rollouts = 160

    def knobs(self, setup: Setup) -> list[str]:
        absent = tuple(animal for animal in ANIMALS if animal not in setup.settings.animals)
        return [name for name in super().knobs(setup) if not name.startswith(("board_size", "turn_cap", *absent))]

    def is_slow(self, game: "Game", policy: PolicySpec) -> bool:
        return policy.name == "rollout" or super().is_slow(game, policy)

    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        states, settings = first_states(match, seed, deals), match.setup.settings
        factors = [
            Factor("favor", f"{title(animal)} starts on top", states["favor"][:, 0] == ANIMALS.index(animal))
            for animal in settings.animals
        ]
        ring = states["tile"][:, outer_ring(settings.board_size)] % SYMBOL_COUNT
        for index, symbol in enumerate(SYMBOLS):
            least = ring.shape[1] * settings.tile_mix[symbol] // sum(settings.tile_mix.values()) + 1
            name = f"{least} or more {title(symbol)} tiles on the outer ring"
            factors.append(Factor("board", name, (ring == index).sum(axis=1) >= least))
        return factors

    def turn(self, position: Position, decisions: int) -> int:
        return int(position.state[0]["turns"])

    def gauges(self, position: Position) -> Mapping[str, float]:
        own, *others = scores_of(position)
        return {**super().gauges(position), "lead of seat 0": own - max(others)}

    def use(self, position: Position, move: Move) -> tuple[str, str] | None:
        kind = kind_name(position, move)
        if kind == "animal":
            return title(BumuntuNotation().move_text(position, move).split()[0]), "collected"
        return None if kind in ("place", "stay", "decline") else ("any", kind)
