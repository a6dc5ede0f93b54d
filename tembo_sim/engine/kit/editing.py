"""Edits to a SimpleGame's tables of components, in an experiment's file and in the workbench."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tembo_sim.engine.contract.direct_editing import DirectEditor
from tembo_sim.engine.contract.editing import VERBS, Change, Editor, Keys, Notify, ignore_notice
from tembo_sim.engine.core.errors import SetupError, raise_together, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.core.spelling import match
from tembo_sim.engine.kit.parts.components import Cell, Components, Rows, column_name

_CHANGE_OR_ADD = "change or add"  # what an entry does that stands under its own name, with no verb
_FILE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".yaml", ".yml")


def _listings(table: Components, content: Any) -> Iterator[tuple[str, Any, Keys]]:
    """Each verb in turn, with what it applies to."""
    if not isinstance(content, Mapping):
        yield from [("replace", content, ())] * (content is not None)
        return
    verbs = {key: match(str(key), VERBS) for key in content if key not in table.rows}
    for verb in VERBS:
        yield from ((verb, content[key], (key,)) for key in verbs if verbs[key] == verb and content[key] is not None)
    if rest := {key: cells for key, cells in content.items() if not verbs.get(key)}:
        yield _CHANGE_OR_ADD, rest, ()


def _entries(content: Any, keys: Keys) -> Iterator[tuple[str, Any, Keys]]:
    """Each row's name, its other cells, and its keys."""
    if isinstance(content, Mapping):
        yield from ((str(name).strip(), cells, (*keys, name)) for name, cells in content.items())
        return
    if not isinstance(content, list | tuple):
        raise SetupError(f"give rows by name, a list of rows or the name of a file, not '{content}'", keys)
    for index, row in enumerate(content):
        cells = dict(row) if isinstance(row, Mapping) else {"name": row}
        name = cells.pop(match("name", cells), None)
        yield "" if name is None else " ".join(str(name).split()), cells, (*keys, index)


class _Draft:
    """One table while it is edited. The game's own rows always stay, so that they keep their numbers."""

    def __init__(self, table: Components, rows: Rows, notify: Notify) -> None:
        self.table, self.rows, self.mistakes, self._notify = table, dict(rows), list[SetupError](), notify

    def carry_out(self, verb: str, content: Any, keys: Keys) -> None:
        if verb == "drop" and isinstance(content, str | int):
            content = [content] if match(str(content), self.rows) else str(content).split(",")
        entries, done = list(_entries(content, keys)), set[str]()
        if verb == "replace":
            given = {column_name(str(key)) for _, cells, _ in entries if isinstance(cells, Mapping) for key in cells}
            given.add("count")
            if missing := [column for column in self.table.columns if column_name(column) not in given]:
                raise SetupError(f"the new table lacks `{missing[0]}`. Add it, or use `change` to keep the rest.", keys)
            self.rows = self.table.checked({})
        for written, cells, place in entries:
            name = match(written, self.rows) or written
            try:
                if not name or name in done:
                    raise SetupError(f"{name} is given twice. Keep one." if name else "this row has no name.", place)
                done.add(name)
                self._check_name(verb, name, cells, place)
                self._drop(name) if verb == "drop" else self._put(verb, name, cells, place)
            except SetupError as error:
                self.mistakes.append(error)

    def _check_name(self, verb: str, name: str, cells: Any, keys: Keys) -> None:
        if verb != "drop" and not isinstance(cells, Mapping):
            raise SetupError(f"{name} takes its cells by column, as in {{count: 2}}.", keys)
        if verb == "add" and name in self.rows and self.rows[name]["count"]:
            raise SetupError(f"there is a {name} already. To alter it, use `change`.", keys)
        if name not in self.rows and verb not in ("add", "replace"):
            may_add = verb == _CHANGE_OR_ADD
            if not (may_add and match("count", cells)):  # or else a misspelt name would add a card
                advice = " To add it, give its `count`." * may_add
                raise SetupError(f"there is no row '{name}'. {suggest(name, self.rows)}{advice}", keys)

    def _drop(self, name: str) -> None:
        if name in self.table.rows:
            self.rows[name] = self.rows[name] | {"count": 0}
        else:
            del self.rows[name]

    def _put(self, verb: str, name: str, written: Mapping[Any, Any], keys: Keys) -> None:
        is_new, is_listed = verb in ("add", "replace") or name not in self.rows, isinstance(keys[-1], int)
        cells, columns, own = dict[str, Cell](), self.table.columns, self.table.rows.get(name)
        for key, value in written.items():
            if (column := match(str(key), columns) or column_name(str(key))) not in columns:
                raise SetupError(f"there is no column '{key}'. {suggest(column, columns)}", (*keys, key))
            if value in (None, "") and is_listed and not is_new:  # in a table of changes, a blank keeps its value
                continue
            try:
                cells[column] = new = self.table.read(column, value)
            except ValueError as error:
                raise SetupError(f"the {column} of {name} {error}.", (*keys, key)) from None
            if self.table.file and own and verb != "replace" and new != own[column]:
                what = f"{name}'s {column} is {_shown(new)} here, not {_shown(own[column])}"
                self._notify(what, (*keys, key), self.table.file)
        self.rows[name] = self.table.checked({name: cells})[name] if is_new else self.rows[name] | cells


def _shown(cell: Cell) -> str:
    return "blank" if cell == "" else str(cell)


class TableEditor(Editor):
    def __init__(self, tables: Mapping[str, Components]) -> None:
        self._tables = tables
        self.notices = tuple(notice for table in tables.values() for notice in table.notices)

    def _named(self, key: Any) -> str:
        if (name := match(str(key), self._tables)) is None:
            raise SetupError(f"the game has no table '{key}'. {suggest(key, self._tables)}", (key,))
        return name

    def file_keys(self, edits: Mapping[str, Any]) -> list[Keys]:
        return [
            (key, *keys)
            for key, content in edits.items()
            for verb, given, keys in _listings(self._tables[self._named(key)], content)
            if isinstance(given, str) and (verb != "drop" or given.strip().casefold().endswith(_FILE_SUFFIXES))
        ]

    def table_columns(self, keys: Keys) -> Sequence[str]:
        return list(dict.fromkeys(["name", "count", *self._tables[self._named(keys[0])].headers]))

    def fits_column(self, keys: Keys, column: str, text: str) -> bool:
        table = self._tables[self._named(keys[0])]
        try:
            if column_name(column) in table.columns:
                table.read(column_name(column), text)
        except ValueError:
            return False
        return True

    def edited(self, components: Any, edits: Mapping[str, Any], notify: Notify = ignore_notice) -> Any:
        tables = {}
        for key, content in edits.items():
            name = self._named(key)
            draft = _Draft(self._tables[name], getattr(components, name), notify)
            for verb, given, keys in _listings(draft.table, content):
                draft.carry_out(verb, given, (key, *keys))
            raise_together(draft.mistakes)
            try:
                tables[name] = draft.table.checked(draft.rows)
            except SetupError as error:
                raise SetupError(error.problem, (key, *error.keys)) from None
        return components.model_copy(update=tables)

    def changes(self, before: Any, after: Any) -> list[Change]:
        return [each for name in self._tables for each in self._changes(name, before, after)]

    def _changes(self, table: str, before: Any, after: Any) -> Iterator[Change]:
        old, new, among = getattr(before, table), getattr(after, table), f" in {table}" * (len(self._tables) > 1)
        for name in old | new:
            if name not in old:
                cells = ", ".join(f"{column} {cell}" for column, cell in new[name].items() if cell or column == "count")
                yield Change(f"Adds {name}{among}: {cells}.")
            elif name not in new:
                yield Change(f"Removes {name}{among}.")
            for column in old[name] if name in old and name in new else ():
                if (was := old[name][column]) != (now := new[name][column]):
                    words = f"{name}'s {column}{among} is {_shown(now)} instead of {_shown(was)}."
                    is_gone = (column, now) == ("count", 0)
                    yield Change(f"Removes {name}{among}." if is_gone else words, subject=f"{table} {name} {column}")

    def numbers(self, components: Any) -> Mapping[str, int]:
        return {
            f"{table}.{name}.{column}": cell
            for table in self._tables
            for name, cells in getattr(components, table).items()
            for column, cell in cells.items()
            if isinstance(cell, int)
        }


class DirectTableEditor(DirectEditor):
    """A gesture adds a row: it has a `table` and a `name`. The workbench sets cells as it does settings."""

    def __init__(self, tables: Mapping[str, Components]) -> None:
        self._tables, self._editor = tables, TableEditor(tables)

    def forms(self, setup: Setup) -> dict[str, Any]:
        def form(name: str, table: Components) -> dict[str, Any]:
            rows = [[row, list(cells.values())] for row, cells in getattr(setup.components, name).items()]
            columns = [[column, kind is int] for column, kind in table.columns.items()]
            return {"name": name, "file": table.file, "columns": columns, "rows": rows}

        return {"tables": [form(*each) for each in self._tables.items()]}

    def after(self, setup: Setup, gesture: Mapping[str, Any]) -> Setup:
        if match(gesture["name"], VERBS):
            raise SetupError(f"a new row cannot be called '{gesture['name']}', which is a word of experiment files.")
        section = {gesture["table"]: {"add": [gesture["name"]]}}
        return Setup(setup.settings, self._editor.edited(setup.components, section))

    def section_between(self, before: Any, after: Any) -> dict[str, Any]:
        def rows_between(table: str) -> Iterator[tuple[str, dict[str, Cell]]]:
            for name, cells in getattr(after, table).items():
                old = getattr(before, table).get(name) or {**self._tables[table].blanks, "count": None}
                if changed := {column: cell for column, cell in cells.items() if cell != old[column]}:
                    yield name, changed

        return {table: rows for table in self._tables if (rows := dict(rows_between(table)))}
