"""What users' policies are shown of a game."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.features import MoveFeatures, PositionFeatures, move_row_dtype
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.learning.inputs import EXTRAS, MOVE, STATE, Inputs


class Views:
    """Every part has a default, which shows the game's own records. A built-in game keeps those private, and so gives
    all four. Each is handed only `seen`, a position as one seat observes it, and so cannot give anything away.
    """

    move_features: ClassVar[MoveFeatures | None] = None  # by default, 0 or 1 for each of the game's restrictions
    position_features: ClassVar[PositionFeatures | None] = None  # by default, the fields of the state record
    measures: ClassVar[PositionFeatures | None] = None  # what `learned` reads in place of those
    _as_compiled_view: Any = None  # turns the position's record into what a compiled policy is given

    def _state_as_features(self, state: np.dtype) -> np.dtype:
        """The fields that stand in for `position_features`, each in its place."""
        return state

    def _declare_inputs(self, inputs: Inputs, match: Match, seat: int) -> None:
        """What `learned` reads: the features that users' policies get, and the settings."""
        state, position, moves = (
            match.game.rules.state_dtype,
            self.measures or self.position_features,
            self.move_features,
        )
        for name, value in match.setup.settings.resolved().items():
            if isinstance(value, int | float):
                inputs.constants(name, [value])
        inputs.record(*(position.dtype, EXTRAS) if position else (state, STATE))
        inputs.call("describe", position.describe if position else None)
        inputs.kind_of_move("any move")
        if moves:
            row = move_row_dtype(moves.features)
            inputs.record(row, MOVE, skipped=["code"], prefix="the move's ")
            inputs.call("prepare_moves", moves.prepare)
            inputs.call("describe_move", moves.describe)
            inputs.reader[["move_size", "move_workspace_size"]] = row.itemsize, moves.workspace_size
        else:
            inputs.argument("the move's code", 0, 31, 0)
        inputs.reader["extras_size"] = position.dtype.itemsize if position else 0
        inputs.reader[["copy_size", "needs_view"]] = state.itemsize, True
        first = match.deal(0, 0)
        inputs.has_secrets = len({first.observe(each).state.tobytes() for each in range(match.seats)}) > 1

    def view(self, seen: Position, seat: int) -> Any:
        """The position in plain Python values, as attributes, `seat` among them. A frozen dataclass suits."""
        record = seen.state[0]
        return SimpleNamespace(**{name: record[name].tolist() for name in record.dtype.names} | {"seat": seat})

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        """The attributes of a move object beside `code`, `text` and its features: `kind`, say, and what it names.

        Every move of a game has the same keys, with None where one does not apply. No key is a feature's name.
        """
        return {}
