"""Named numbers about a position and about each move: what users' vectorised and compiled policies work on.

They are the stable face of a game's private records. A released feature keeps its name and meaning.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import record_dtype


@dataclass(frozen=True)
class Feature:
    """A float32 field. Only a position's features may have a `shape`."""

    name: str
    meaning: str
    shape: tuple[int, ...] = ()


class WholeFeature(Feature):
    """An int32 field, which can serve as an index. Only a move's `extras` may be such."""


def move_row_dtype(features: Sequence[Feature]) -> np.dtype:
    """One legal move: its code, then its features."""
    return record_dtype(("code", "i4"), *((f.name, "i4" if isinstance(f, WholeFeature) else "f4") for f in features))


class MoveFeatures:
    """`describe(tables, view, move, row)` sets the features of one legal move in a zeroed row, as `row.name = ...`.

    Work that a decision's moves share goes in `prepare(tables, view, workspace)`, whose record of dtype `workspace`
    is zeroed or as an earlier decision, of any game, left it. `describe` then takes that record as a fifth argument.

    `extras` are read only by name, so adding one does not widen the matrix that users already rely on.
    """

    def __init__(
        self,
        rules: Rules,
        features: Sequence[Feature],
        describe: Callable[..., Any],
        *,
        prepare: Callable[..., Any] | None = None,
        workspace: np.dtype | None = None,
        extras: Sequence[Feature] = (),
    ) -> None:
        self.in_matrix, self.extras, self.features = tuple(features), tuple(extras), (*features, *extras)
        self.workspace_size = 0 if workspace is None else workspace.itemsize
        shared = rules.tables_dtype, rules.state_dtype
        extra = () if prepare is None else (workspace,)
        self.prepare = None if prepare is None else Entry(prepare, None, *shared, workspace)
        self.describe = Entry(describe, None, *shared, int, move_row_dtype(self.features), *extra)


class PositionFeatures:
    """`describe(tables, view, seat, row)` sets the features of that seat's view in a zeroed row."""

    def __init__(self, rules: Rules, features: Sequence[Feature], describe: Callable[..., Any]) -> None:
        self.features = tuple(features)
        self.dtype = record_dtype(*((feature.name, "f4", feature.shape) for feature in features))
        self.describe = Entry(describe, None, rules.tables_dtype, rules.state_dtype, int, self.dtype)
