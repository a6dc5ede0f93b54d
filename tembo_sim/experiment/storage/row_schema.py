"""A run's one schema, and its chunks as a table with that schema."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.core.columns import NULL, Column
from tembo_sim.experiment.plan.chunks import Chunk
from tembo_sim.experiment.plan.model import AxisValue, Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal, rotations, seating
from tembo_sim.experiment.plan.win_shares import seat_columns
from tembo_sim.experiment.reading.policies import lineup_label

if TYPE_CHECKING:
    import pyarrow as pa

KEY = ("cell", "deal", "play")
Types = Mapping[str, str]  # column name -> the name of its Arrow type

_BLOCK_ROWS = 256  # few enough to stay in the cache while each field is picked from them
_WORD = np.dtype(np.int32)
_KEY_TYPES = {"cell": "int32", "deal": "int64", "play": "int32"}
COLUMN_TYPES = {"int": "int32", "float": "float64", "bool": "bool", "text": "string"}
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
    if is_cell_name(name):
        return {int}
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


def _by_word(rows: Sequence[np.ndarray]) -> np.ndarray:
    """The records turned on their side: a contiguous line for each of their words."""
    words = np.empty((rows[0].itemsize // _WORD.itemsize, sum(map(len, rows))), _WORD)
    done = 0
    for block in (some[start : start + _BLOCK_ROWS] for some in rows for start in range(0, len(some), _BLOCK_ROWS)):
        words[:, done : done + len(block)] = np.frombuffer(block, _WORD).reshape(len(block), -1).T
        done += len(block)
    return words


def _own_columns(
    columns: Sequence[Column], rows: Sequence[np.ndarray], labels: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, "pa.Array"]]:
    fields: Any = rows[0].dtype.fields
    words = _by_word(rows)
    for column in columns:
        first = fields[column.name][1] // _WORD.itemsize
        for index, name in enumerate(column.names):
            if column.type == "float":
                values = np.column_stack(tuple(words[first + 2 * index :][:2])).view(np.float64)[:, 0]
                yield name, numbers(values, ~np.isnan(values))
                continue
            values = words[first + index]
            if column.type == "text":
                yield name, texts(labels[column.name], values, values != NULL)
            else:
                yield name, numbers(values != 0 if column.type == "bool" else values, values != NULL)


class RowMaker:
    """Turns chunks into rows. With `stored_columns`, it leaves out columns that are newer than the run."""

    def __init__(self, experiment: Experiment, stored_columns: Iterable[str] | None = None) -> None:
        game, names = experiment.game, cell_columns(experiment)
        self._experiment = experiment
        self._seats = [f"policy_{seat}" for seat in range(0 if game.cooperative else seat_columns(game))]
        by_cell = [_cell_values(experiment, cell, names) for cell in experiment.cells]
        self.cell_values = {name: [values[name] for values in by_cell] for name in names}
        self.cell_types = {name: _value_type(experiment, name, self.cell_values[name]) for name in names}
        for name, kind in self.cell_types.items():
            if kind == "string":
                self.cell_values[name] = [_as_text(value) for value in self.cell_values[name]]
        own = {name: COLUMN_TYPES[column.type] for column in game.columns for name in column.names}
        # A stored run may count the rule of a cell that was dropped before it was played.
        dropped = [name for name in stored_columns or () if name.startswith("fired_") and name not in own]
        self._counts = dict.fromkeys([*(rule.column for rule in experiment.added_rules), *dropped], COLUMN_TYPES["int"])
        self.types: Types = _KEY_TYPES | self.cell_types | dict.fromkeys(self._seats, "string") | own | self._counts
        if stored_columns is not None:
            self.types = {name: self.types[name] for name in stored_columns if name in self.types}
        self._plays = np.array([plays_a_deal(experiment, cell) for cell in experiment.cells])
        self._rotations = np.array([rotations(game, cell) for cell in experiment.cells])

    def keys(self, cells: np.ndarray, games: np.ndarray) -> dict[str, np.ndarray]:
        """The key of each game, from its cell and its number there."""
        plays = self._plays.take(cells)
        deals, plays = np.divmod(games, plays) if (plays > 1).any() else (games, np.zeros_like(games))
        return {"cell": cells.astype(np.int32), "deal": deals, "play": plays.astype(np.int32)}

    def table(self, chunks: Sequence[Chunk]) -> "pa.Table":
        """The rows of these chunks, in their order, with text as dictionaries."""
        import pyarrow as pa

        game, cells = self._experiment.game, self._experiment.cells
        # Cells that share their text columns' values and their rules, as most do, are converted together.
        groups = groupby(chunks, lambda chunk: (game.labels(cells[chunk.span.cell].setup), chunk.rows.dtype.names))
        tables = [self._table(list(group), labels) for (labels, _), group in groups]
        return pa.concat_tables(tables) if tables else arrow_schema(self.types).empty_table()

    def _table(self, chunks: Sequence[Chunk], labels: Mapping[str, Sequence[str]]) -> "pa.Table":
        import pyarrow as pa

        game, cells = self._experiment.game, np.array([chunk.span.cell for chunk in chunks])
        chunk_of = np.repeat(np.arange(len(chunks)), [chunk.span.games for chunk in chunks])
        keys = self.keys(cells.take(chunk_of), np.concatenate([chunk.span.numbers() for chunk in chunks]))
        columns = {name: numbers(values) for name, values in keys.items()}
        for name, values in self.cell_values.items():
            columns[name] = picked([values[chunk.span.cell] for chunk in chunks], self.cell_types[name], chunk_of)
        if self._seats:
            columns.update(self._seat_columns(cells, chunk_of, keys["play"]))
        counted = [Column(name, "") for name in self._counts if name in (chunks[0].rows.dtype.names or ())]
        columns.update(_own_columns([*game.columns, *counted], [chunk.rows for chunk in chunks], labels))
        columns.update({name: pa.nulls(len(chunk_of), pa.int32()) for name in self._counts if name not in columns})
        return pa.table({name: columns[name] for name in self.types})

    def _seat_columns(
        self, cells: np.ndarray, chunk_of: np.ndarray, plays: np.ndarray
    ) -> Iterator[tuple[str, "pa.Array"]]:
        """`cells` has an entry a chunk; the others, an entry a row."""
        game, turns = self._experiment.game, self._rotations[cells]
        planned = [self._experiment.cells[cell] for cell in cells]
        seated = [seating(game, cell, play) for cell in planned for play in range(rotations(game, cell))]
        places = (np.cumsum(turns) - turns).take(chunk_of) + plays % turns.take(chunk_of)
        for seat, name in enumerate(self._seats):
            yield name, picked([specs[seat].label if seat < len(specs) else None for specs in seated], "string", places)


if TYPE_CHECKING:
    import pyarrow as pa


def _bits(flags: np.ndarray) -> np.ndarray:
    return np.packbits(flags, bitorder="little")


def numbers(values: np.ndarray, present: np.ndarray | None = None) -> "pa.Array":
    """Contiguous numbers or bools, null where they are not `present`."""
    import pyarrow as pa

    validity = None if present is None or present.all() else pa.py_buffer(_bits(present))
    data = pa.py_buffer(_bits(values) if values.dtype == bool else values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def texts(labels: Sequence[str], places: np.ndarray, present: np.ndarray | None = None) -> "pa.Array":
    """The labels at these places, as a dictionary array: Parquet stores text so, and need not hash each row's."""
    import pyarrow as pa

    encoded = [label.encode() for label in labels]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    dictionary = pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(numbers(places, present), dictionary)


def picked(values: Sequence[Any], kind: str, places: np.ndarray) -> "pa.Array":
    """The Python values at these places, as the Arrow type named `kind`. None is null."""
    present = np.array([value is not None for value in values]).take(places) if None in values else None
    if kind != "string":
        return numbers(np.array([0 if value is None else value for value in values], kind).take(places), present)
    labels: dict[str, int] = {}
    codes = [0 if value is None else labels.setdefault(value, len(labels)) for value in values]
    return texts(list(labels), np.array(codes, np.int32).take(places), present)
