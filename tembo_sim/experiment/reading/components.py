"""A `components` section: read the files that it names, let the game edit, and trace a refusal to its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tembo_sim.engine.contract.editing import Keys
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import SetupError, raise_together
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.reading.files import YAML_SUFFIXES, named_file
from tembo_sim.experiment.reading.limits import MAX_FILE_CHAIN
from tembo_sim.experiment.reading.nodes import Node, RowError, Source, quoted
from tembo_sim.experiment.reading.sheet_choices import SheetChoices
from tembo_sim.experiment.reading.spreadsheets import Spreadsheet, read_spreadsheets
from tembo_sim.experiment.reading.typed import text_of
from tembo_sim.experiment.reading.unread_columns import Fields, check_unread, notes_advice
from tembo_sim.experiment.reading.yaml_files import read_yaml

_SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")


@dataclass(eq=False)
class _SpreadsheetName(Node):
    """Stands for `{file: cards.xlsx, sheet: ...}`, so that a game's editor sees only the name of a file."""

    file: Node | None = None
    choices: SheetChoices | None = None


def _spreadsheet_name(node: Node) -> _SpreadsheetName:
    fields = node.fields("a table", ("file", "sheet", "columns", "skip_rows"))
    file, absent = fields["file"], node.holding(None)
    sheets, rows = (
        [text_of(item, key) for item in fields.get(key, absent).as_list()] for key in ("sheet", "skip_rows")
    )
    columns = {key: text_of(name, key) for key, name in fields.get("columns", absent).entries("columns").items()}
    return _SpreadsheetName(
        file.value, file.source, file.line, file=file, choices=SheetChoices(sheets, columns, rows, file.text)
    )


def _with_spreadsheet_names(node: Node) -> Node:
    if not node.is_mapping:
        return node
    if node.at(["file"]).is_scalar and node.at(["file"]).text.lower().endswith(_SPREADSHEET_SUFFIXES):
        return _spreadsheet_name(node)
    return replace(node, value={key: _with_spreadsheet_names(child) for key, child in node.value.items()})


@contextmanager
def _placed_in(edits: Node) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        placed = [(edits.at(getattr(mistake, "keys", ())), mistake.problem) for mistake in error.mistakes]
        files = [node.source.name for node, _ in placed]
        placed.sort(key=lambda pair: (files.index(pair[0].source.name), pair[0].line or 0))
        advice = [node.source.error(node.advice) for node, _ in placed if node.advice]
        raise_together([*(node.error(problem) for node, problem in placed), *advice])


def _spreadsheet_rows(table: Spreadsheet, source: Source, fields: Fields, choices: SheetChoices) -> list[Node]:
    source.notices.extend(notice for notice in table.notices if notice not in source.notices)
    used, known = [column for column in table.columns if column in fields.names or not fields.names], fields.names
    if not used:
        raise source.error(f"no header was found. Name the columns in a row of their own: {', '.join(known)}.")
    if extra := [column for column in table.columns if column not in used]:
        for column in extra:
            check_unread(table, column, fields, choices)
        names = ", ".join(map(quoted, extra))
        source.notice(f"passed over: column {names}. The columns that are read: {', '.join(known)}.")
    advice = {column: notes_advice(table, column, fields, choices) for column in used}
    if first := next(filter(None, advice.values()), None):
        others = [quoted(column) for column, text in advice.items() if text and text != first]
        source.notice(first + (f" The same goes for {', '.join(others)}." if others else ""))
    return [
        Node(
            {column: Node(row.cells.get(column, ""), source, row.line, advice=advice[column]) for column in used},
            source,
            row.line,
        )
        for row in table.rows
        if any(column in row.cells for column in used)
    ]


def _content(game: Game, node: Node, keys: Keys) -> Node:
    """What a named file holds. A YAML file may repeat the key that it stands under."""
    file, choices = (node.file, node.choices) if isinstance(node, _SpreadsheetName) else (None, None)
    path, choices = named_file(file or node), choices or SheetChoices(yaml_file=node.text)
    if path.suffix.lower() not in YAML_SUFFIXES:
        rows, editor = [], game.editor
        fields = Fields(editor.table_columns(keys), editor.optional_columns(keys), partial(editor.fits_column, keys))
        for table in read_spreadsheets(path, fields.names, choices):
            source = Source(table.file, path.parent, node.source.notices, RowError)
            rows += _spreadsheet_rows(table, source, fields, choices)
        return Node(rows, source)
    root = read_yaml(path, node.source.notices)
    return root.at([str(keys[0])]) if root.is_mapping and len(root.value) == 1 else root


def _with_content(game: Game, node: Node, keys: Sequence[str | int], depth: int = 0) -> Node:
    """A copy of the tree in which the name of a file, at these keys, has given way to its content."""
    if depth == len(keys):
        return _content(game, node, tuple(keys))
    children = node.value.copy()
    key = keys[depth] if node.is_list else match(str(keys[depth]), children)
    children[key] = _with_content(game, children[key], keys, depth + 1)
    return replace(node, value=children)


def _with_files_read(game: Game, section: Node) -> Node:
    for _ in range(MAX_FILE_CHAIN):
        section = _with_spreadsheet_names(section)
        with _placed_in(section):
            file_keys = game.editor.file_keys(section.plain())
        if not file_keys:
            return section
        for keys in file_keys:
            section = _with_content(game, section, keys)
    raise section.error(f"files of components name one another in a circle, or more than {MAX_FILE_CHAIN} deep.")


def read_section(game: Game, section: Node) -> Node:
    """A `components:` section, with the content of each file in place of its name."""
    if isinstance(section.value, str) and section.text.lower().endswith(YAML_SUFFIXES):
        section = _content(game, section, ("components",))
    return _with_files_read(game, section) if section.entries("components") else section


def edited_components(game: Game, sections: Sequence[Node], own: Source) -> Any:
    """The game's components after these sections, which `read_section` has read. `own` is the experiment's file."""
    filled = [section for section in sections if section.value]
    if not filled:
        return game.default_components()
    layers = filled[-1].holding(filled)

    def notify(text: str, keys: Keys, overridden: Keys | str = ()) -> None:
        node = layers.at(keys)
        if not overridden:
            node.notice(text)
        elif node.source is own:
            is_file = isinstance(overridden, str)
            node.overrides(Node(None, replace(own, name=str(overridden))) if is_file else layers.at(overridden), text)

    with _placed_in(layers):
        return game.editor.edited_in_layers(game.default_components(), layers.plain(spelt=True), notify)
