"""A set-up's components and boards as the rules read them. A state holds only their address, so that it stays small."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.engine.core.spelling import fold
from tembo_sim.engine.jit.memory import address, record_dtype
from tembo_sim.engine.jit.words import NOT_A_WORD, no_such_word
from tembo_sim.engine.kit.parts.components import Board, Components, Named, Rows


class Word(str):
    """Compares as its compiled twin does: whatever its case, and never with a number or a word that the game lacks."""

    vocabulary: Mapping[str, "Word"]  # by folded spelling
    number: int

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            raise TypeError(NOT_A_WORD)
        if isinstance(other, str) and fold(str(other)) not in self.vocabulary:
            raise ValueError(no_such_word(other, tuple(map(str, self.vocabulary.values()))))
        return isinstance(other, str) and fold(str(self)) == fold(str(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class PlainTable:
    """Each column is a tuple. `table["Name"]` is the number of a row."""

    name: tuple[Word, ...]

    def __init__(self, columns: Mapping[str, Sequence[Any]]) -> None:
        vars(self).update(columns)

    def __len__(self) -> int:
        return len(self.name)

    def __getitem__(self, name: str) -> int:
        if not isinstance(name, str):
            raise TypeError(ROW_BY_NAME)
        if name not in self.name:
            raise KeyError(f"the table has no row {name!r}. {suggest(name, map(str, self.name))}")
        return self.name.index(name)

    def __getattr__(self, column: str) -> Any:
        raise AttributeError(f"the table has no column '{column}'. {suggest(column, vars(self))}")


ROW_BY_NAME = 'a table takes a name, as in cards["Smithy"]. To read a cell, write its column first: cards.cost[card].'


def _texts(rows: Rows) -> Iterator[str]:
    for name, cells in rows.items():
        yield from (cell for cell in (name, *cells.values()) if isinstance(cell, str))


def _spellings(tables: Sequence[Rows]) -> tuple[str, ...]:
    found = {"": ""}
    for text in (text for rows in tables for text in _texts(rows)):
        found.setdefault(fold(text), text)
    return tuple(found.values())


def _table_dtype(table: Named) -> np.dtype:
    """`_hidden` is the flag that every list needs, and always 0."""
    fields: list[tuple[Any, ...]] = [(column, "i4", (table.room,)) for column in ("name", *table.columns)]
    if isinstance(table, Board):
        fields += [(name, "i4", (table.room, table.room)) for name in ("neighbours", "distance")]
        fields.append(("_neighbours_count", "i4", (table.room,)))
    return record_dtype(("_rows", "i4"), ("_hidden", "i4", (table.room,)), *fields)


class Facts:
    """`tables` is for Python, and the record at `address` for compiled code."""

    def __init__(self, declared: Mapping[str, Named], rows: Mapping[str, Rows], dtype: np.dtype) -> None:
        self.rows, self._record, vocabulary = rows, np.zeros(1, dtype), dict[str, Word]()
        self.words = tuple(map(Word, _spellings([*(table.rows for table in declared.values()), *rows.values()])))
        for number, word in enumerate(self.words):
            word.vocabulary, word.number, vocabulary[fold(str(word))] = vocabulary, number, word
        self.address, self.tables = address(self._record), dict[str, PlainTable]()
        for name, table in declared.items():
            cells = [{"name": row} | cells for row, cells in rows[name].items()]
            record, columns = self._record[name][0], dict[str, Sequence[Any]]()
            record["_rows"] = len(cells)
            for column, kind in {"name": str, **table.columns}.items():
                values: list[Any] = [
                    vocabulary[fold(str(row[column]))] if kind is str else row[column] for row in cells
                ]
                columns[column] = tuple(values)
                record[column][: len(cells)] = [word.number for word in values] if kind is str else values
            if isinstance(table, Board):
                columns["neighbours"] = tuple(tuple(np.flatnonzero(row).tolist()) for row in table.links)
                record["distance"] = distances = table.distances
                columns["distance"] = tuple(map(tuple, distances.tolist()))
                for place, others in enumerate(columns["neighbours"]):
                    record["neighbours"][place, : len(others)], record["_neighbours_count"][place] = others, len(others)
            self.tables[name] = PlainTable(columns)
        self.content = self._record.tobytes() + json.dumps(rows).encode()


class FactStore:
    """The facts of each set-up of one game. They are kept for good, since any state may point to them."""

    def __init__(self, declared: Mapping[str, Named]) -> None:
        self.declared, self._by_content, self._by_address = declared, dict[str, Facts](), dict[int, Facts]()
        self.dtype = record_dtype(("_unused", "i8"), *((name, _table_dtype(table)) for name, table in declared.items()))
        self.vocabulary = _spellings([table.rows for table in declared.values()])

    def of(self, components: Any) -> Facts:
        """For a set-up's components, or with None for the game's own. Raises SetupError."""
        rows = {name: table.rows for name, table in self.declared.items()}
        for name, table in self.declared.items():
            if components is not None and isinstance(table, Components):
                try:
                    rows[name] = table.checked(getattr(components, name))
                except SetupError as error:
                    raise SetupError(error.problem, ("components", name, *error.keys)) from None
        content = json.dumps(rows)
        if content not in self._by_content:
            facts = Facts(self.declared, rows, self.dtype)
            self._by_address[facts.address] = facts
            self._by_content.setdefault(content, facts)
        return self._by_content[content]

    def at(self, where: int) -> Facts:
        return self._by_address[where] if where else self.of(None)
