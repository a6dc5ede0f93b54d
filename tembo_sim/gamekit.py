"""All that a user's own game imports. docs/adding-a-game.md walks through one."""

from typing import Any

import numpy as np

from tembo_sim.engine import rules as _rules
from tembo_sim.engine import svg
from tembo_sim.engine.columns import NULL, Column, row_dtype
from tembo_sim.engine.compiling import kernel
from tembo_sim.engine.contract.check import check_game
from tembo_sim.engine.contract.positions import ContractError
from tembo_sim.engine.drawing import Drawing
from tembo_sim.engine.errors import InputError, SetupError
from tembo_sim.engine.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.game import Game, Outcome
from tembo_sim.engine.notation import Notation
from tembo_sim.engine.pointers import copy_bytes, record_dtype
from tembo_sim.engine.policy import BuiltinPolicy, CompiledPolicy, PolicyParameters, choose_entry
from tembo_sim.engine.rules import EVERY_SEAT, GAME_OVER, moves_dtype
from tembo_sim.engine.scoring import standing_columns, win_share, write_by_seat, write_standings
from tembo_sim.engine.settings import Settings, setting
from tembo_sim.engine.streams import below, next_below, substream
from tembo_sim.engine.user_code import COMPILE_ERRORS, compile_failure
from tembo_sim.engine.views import Views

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
    "Settings",
    "SetupError",
    "Views",
    "below",
    "check_game",
    "choose_entry",
    "copy_bytes",
    "kernel",
    "moves_dtype",
    "next_below",
    "record_dtype",
    "row_dtype",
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
