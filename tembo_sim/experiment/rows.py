"""A run's one schema, and its chunks as a table with that schema."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, cast, get_args

import numpy as np

from tembo_sim.engine.columns import arrow_columns
from tembo_sim.experiment.chunks import Chunk
from tembo_sim.experiment.plan import AxisValue, Cell, Experiment
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.shares import seat_columns
from tembo_sim.experiment.spans import plays_a_deal, rotations, seating

if TYPE_CHECKING:
    import pyarrow as pa

KEY = ("cell", "deal", "play")
Types = Mapping[str, str]  # column name -> the name of its Arrow type

_BLOCK_ROWS = 2048
_KEY_TYPES = {"cell": "int32", "deal": "int64", "play": "int32"}
_COLUMN_TYPES = {"int": "int32", "float": "float64", "bool": "bool", "text": "string"}
_VALUE_TYPES: dict[Any, str] = {bool: "bool", int: "int64", float: "float64", str: "string"}


def arrow_schema(types: Types) -> "pa.Schema":
    import pyarrow as pa

    return pa.schema([(name, pa.type_for_alias(kind)) for name, kind in types.items()])


def cell_columns(experiment: Experiment) -> list[str]:
    """The columns that have one value in each cell."""
    return list(dict.fromkeys(("policy", "players", *experiment.game.always_recorded, *experiment.axes)))


def _as_text(value: Any) -> str | None:
    if isinstance(value, list):
        return f"[{', '.join(str(_as_text(item)) for item in value)}]"
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _cell_values(experiment: Experiment, cell: Cell, names: Sequence[str]) -> dict[str, AxisValue]:
    values = {"policy": lineup_label(cell.policies), **cell.labels}
    for name in names:
        if name not in values:
            value = getattr(cell.setup.settings, name, None)
            simple = type(value) in _VALUE_TYPES
            values[name] = value if simple else _as_text(cell.setup.settings.resolved().get(name))
    return values


def _declared_types(experiment: Experiment, name: str) -> set[Any]:
    game = experiment.game
    if name in game.settings_model.model_fields:
        fields = [game.settings_model.model_fields[name]]
    else:
        builtin, parameter = game.policies, name.removeprefix("policy_")
        names = {spec.name for cell in experiment.cells for spec in cell.policies}
        models = [builtin[policy].parameters_model.model_fields for policy in names if policy in builtin]
        fields = [model[parameter] for model in models if parameter in model]
    return {kind for field in fields for kind in (field.annotation, *get_args(field.annotation))}


def _value_type(experiment: Experiment, name: str, values: Sequence[AxisValue]) -> str:
    """A type that will still do when the sweep gains values: numbers are whole only if they are declared so."""
    found = {type(value) for value in values} - {type(None)}
    if not found or found <= {int, float}:
        declared = _declared_types(experiment, name)
        found = {float} if found and int not in declared else found | (declared & {bool, int, float})
        found = {float} if found == {int, float} else found
    return _VALUE_TYPES.get(found.pop(), "string") if len(found) == 1 else "string"


def _by_field(chunks: Sequence[Chunk]) -> dict[str, np.ndarray]:
    """Each field as a contiguous array. Taken a block at a time, the rows are read from memory only once."""
    dtype, total = chunks[0].rows.dtype, sum(chunk.span.games for chunk in chunks)
    fields = {name: np.empty((total, *dtype[name].shape), dtype[name].base, order="F") for name in dtype.names or ()}
    blocks = (c.rows[start : start + _BLOCK_ROWS] for c in chunks for start in range(0, len(c.rows), _BLOCK_ROWS))
    done = 0
    for block in blocks:
        for name, values in fields.items():
            values[done : done + len(block)] = block[name]
        done += len(block)
    return fields


class RowMaker:
    def __init__(self, experiment: Experiment) -> None:
        game, names = experiment.game, cell_columns(experiment)
        self._experiment = experiment
        self._seats = [f"policy_{seat}" for seat in range(0 if game.cooperative else seat_columns(game))]
        by_cell = [_cell_values(experiment, cell, names) for cell in experiment.cells]
        self.cell_values = {name: [values[name] for values in by_cell] for name in names}
        self.cell_types = {name: _value_type(experiment, name, self.cell_values[name]) for name in names}
        for name, kind in self.cell_types.items():
            if kind == "string":
                self.cell_values[name] = [_as_text(value) for value in self.cell_values[name]]
        own = {name: _COLUMN_TYPES[column.type] for column in game.columns for name in column.names}
        self.types: Types = _KEY_TYPES | self.cell_types | dict.fromkeys(self._seats, "string") | own
        self._plays = np.array([plays_a_deal(experiment, cell) for cell in experiment.cells])
        self._rotations = np.array([rotations(game, cell) for cell in experiment.cells])

    @cached_property
    def _seatings(self) -> "pa.Table":
        """A row for each seating of each cell, with the columns that follow from those alone."""
        import pyarrow as pa

        game, cells = self._experiment.game, self._experiment.cells
        table = pa.table(self.cell_values, arrow_schema(self.cell_types))
        table = table.take(np.repeat(np.arange(len(cells)), self._rotations))
        seated = [seating(game, cell, play) for cell in cells for play in range(rotations(game, cell)) if self._seats]
        for seat, name in enumerate(self._seats):
            labels = [specs[seat].label if seat < len(specs) else None for specs in seated]
            table = table.append_column(name, pa.array(labels, pa.string()))
        return table

    def keys(self, cells: np.ndarray, numbers: np.ndarray) -> dict[str, np.ndarray]:
        deals, plays = np.divmod(numbers, self._plays[cells])
        return {"cell": cells.astype(np.int32), "deal": deals, "play": plays.astype(np.int32)}

    def table(self, chunks: Sequence[Chunk]) -> "pa.Table":
        """The rows of these chunks, in their order."""
        import pyarrow as pa

        game, cells = self._experiment.game, self._experiment.cells
        # Cells that share their text columns' values, as most do, are converted together.
        groups = groupby(chunks, lambda chunk: game.labels(cells[chunk.span.cell].setup))
        tables = [self._table(list(group), labels) for labels, group in groups]
        return pa.concat_tables(tables) if tables else arrow_schema(self.types).empty_table()

    def _table(self, chunks: Sequence[Chunk], labels: Mapping[str, Sequence[str]]) -> "pa.Table":
        import pyarrow as pa

        cells = np.repeat([chunk.span.cell for chunk in chunks], [chunk.span.games for chunk in chunks])
        keys = self.keys(cells, np.concatenate([chunk.span.numbers() for chunk in chunks]))
        first_seatings = np.cumsum(self._rotations) - self._rotations
        constant = self._seatings.take(first_seatings[cells] + keys["play"] % self._rotations[cells])
        own = arrow_columns(self._experiment.game.columns, cast(np.ndarray, _by_field(chunks)), labels)
        return pa.table(keys | dict(zip(constant.column_names, constant.columns, strict=True)) | own)
