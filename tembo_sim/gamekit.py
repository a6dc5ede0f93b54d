"""All that a user's own game imports. docs/adding-a-game.md walks through one."""

from typing import Any

import numpy as np

from tembo_sim.engine import svg
from tembo_sim.engine.conformance.check import check_game
from tembo_sim.engine.conformance.positions import ContractError
from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.game import Game, Outcome
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, PolicyParameters, choose_entry
from tembo_sim.engine.contract.scoring_policy import ScoringParameters, ScoringPolicy, blind_spot, score_entry
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core import rules as _rules
from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.rng import below, next_below, substream
from tembo_sim.engine.core.rules import EVERY_SEAT, GAME_OVER, moves_dtype
from tembo_sim.engine.core.scoring import standing_columns, win_share, write_by_seat, write_standings
from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.engine.jit.compiling import COMPILE_ERRORS, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_dtype
from tembo_sim.engine.plugins.loader import compile_failure

__all__ = [
    "EVERY_SEAT",
    "GAME_OVER",
    "NULL",
    "BuiltinPolicy",
    "Column",
    "CompiledPolicy",
    "ContractError",
    "Drawing",
    "Feature",
    "Game",
    "MoveFeatures",
    "Notation",
    "Outcome",
    "PolicyParameters",
    "PositionFeatures",
    "Rules",
    "ScoringParameters",
    "ScoringPolicy",
    "Settings",
    "SetupError",
    "Views",
    "below",
    "blind_spot",
    "check_game",
    "choose_entry",
    "copy_bytes",
    "kernel",
    "moves_dtype",
    "next_below",
    "record_dtype",
    "row_dtype",
    "score_entry",
    "setting",
    "standing_columns",
    "substream",
    "svg",
    "win_share",
    "write_by_seat",
    "write_standings",
]


class Rules(_rules.Rules):
    __doc__ = _rules.Rules.__doc__

    def bind(self, tables: int, seats: int) -> np.ndarray:
        """Compile the rules. A function that numba refuses is the user's to mend, so it is bad input."""
        try:
            return super().bind(tables, seats)
        except COMPILE_ERRORS as error:
            records: Any = self.tables_dtype, self.state_dtype, self.moves_dtype, self.row_dtype
            fields = [name for record in records for name in record.names]
            raise InputError(f"a rule of the game does not compile: {compile_failure(error, fields)}") from None
