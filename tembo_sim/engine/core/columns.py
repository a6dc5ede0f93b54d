"""A game's result columns: declared once, written by its `write_row` kernel, read back as Arrow arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from tembo_sim.engine.jit.memory import record_dtype

if TYPE_CHECKING:
    import pyarrow as pa

NULL = -(2**31)  # what a kernel writes for "no value" in an int, bool or text column; in a float column, NaN
MAX_FIRINGS = 999  # an added rule stops after so many in one game, which ends any chain of rules


@dataclass(frozen=True)
class Column:
    """One field of the row record. A text field holds an index into the game's `labels` for it.

    With `count`, the field is an array and becomes the columns `name_0`, `name_1`, ..., numbered from `first`.
    """

    name: str
    meaning: str
    type: Literal["int", "float", "bool", "text"] = "int"
    count: int = 0
    first: int = 0

    @property
    def names(self) -> list[str]:
        return [f"{self.name}_{self.first + index}" for index in range(self.count)] or [self.name]


def row_dtype(columns: Sequence[Column], added_rules: int = 0) -> np.dtype:
    """With `added_rules`, the most that a set-up can have, the row ends in their counts: an array named `fired`.

    Only the set-up's own counts may be written. Rows are cut off after them, so unused room costs nothing.
    """
    fields = [(c.name, "f8" if c.type == "float" else "i4", (c.count,) if c.count else ()) for c in columns]
    return record_dtype(*fields, *([("fired", "i4", (added_rules,))] if added_rules else []))


def is_row_of(row: np.dtype, columns: Sequence[Column]) -> bool:
    """Whether this is the columns' `row_dtype`, with any room for added rules."""
    has_room = "fired" in (row.names or ()) and all(column.name != "fired" for column in columns)
    return row == row_dtype(columns, row["fired"].itemsize // 4 if has_room else 0)


def _to_arrow(column: Column, values: np.ndarray, labels: Mapping[str, Sequence[str]]) -> "pa.Array":
    import pyarrow as pa

    missing = np.isnan(values) if column.type == "float" else values == NULL
    values = values != 0 if column.type == "bool" else np.ascontiguousarray(values)
    array = pa.array(values, mask=missing if missing.any() else None)
    return pa.array(labels[column.name], pa.string()).take(array) if column.type == "text" else array


def arrow_columns(
    columns: Sequence[Column], rows: np.ndarray, labels: Mapping[str, Sequence[str]]
) -> dict[str, "pa.Array"]:
    return {
        name: _to_arrow(column, rows[column.name][:, index] if column.count else rows[column.name], labels)
        for column in columns
        for index, name in enumerate(column.names)
    }
