"""A `components` section: read the files that it names, let the game edit, and trace a refusal to its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.reading.files import YAML_SUFFIXES, named_file
from tembo_sim.experiment.reading.limits import MAX_FILE_CHAIN
from tembo_sim.experiment.reading.nodes import Node, RowError, Source, quoted
from tembo_sim.experiment.reading.tables import read_table
from tembo_sim.experiment.reading.yaml_files import read_yaml


@contextmanager
def _placed_in(edits: Node) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise edits.at(error.keys).error(error.problem) from error


def _table_rows(path: Path, columns: Sequence[str], notices: list[str]) -> Node:
    table = read_table(path, columns)
    notices.extend(notice for notice in table.notices if notice not in notices)
    source = Source(table.file, path.parent, notices, RowError)
    used = [column for column in table.columns if column in columns or not columns]
    if not used:
        raise source.error(f"no header was found. Name the columns in a row of their own: {', '.join(columns)}.")
    if extra := [quoted(column) for column in table.columns if column not in used]:
        source.notice(f"passed over: column {', '.join(extra)}. The columns that are read: {', '.join(columns)}.")
    rows = [
        Node({column: Node(row.cells.get(column, ""), source, row.line) for column in used}, source, row.line)
        for row in table.rows
        if any(column in row.cells for column in used)
    ]
    return Node(rows, source)


def _content(node: Node, part: str, columns: Sequence[str]) -> Node:
    """What a named file holds. A YAML file may repeat the key that it stands under."""
    path = named_file(node)
    if path.suffix.lower() not in YAML_SUFFIXES:
        return _table_rows(path, columns, node.source.notices)
    root = read_yaml(path, node.source.notices)
    return root.at([part]) if root.is_mapping and len(root.value) == 1 else root


def _with_content(game: Game, node: Node, keys: Sequence[str | int], depth: int = 0) -> Node:
    """A copy of the tree in which the name of a file, at these keys, has given way to its content."""
    if depth == len(keys):
        return _content(node, str(keys[0]), game.editor.table_columns(tuple(keys)))
    children = node.value.copy()
    key = keys[depth] if node.is_list else match(str(keys[depth]), children)
    children[key] = _with_content(game, children[key], keys, depth + 1)
    return replace(node, value=children)


def _with_files_read(game: Game, section: Node) -> Node:
    for _ in range(MAX_FILE_CHAIN):
        with _placed_in(section):
            file_keys = game.editor.file_keys(section.plain())
        if not file_keys:
            return section
        for keys in file_keys:
            section = _with_content(game, section, keys)
    raise section.error(f"files of components name one another in a circle, or more than {MAX_FILE_CHAIN} deep.")


def edited_components(game: Game, components: Any, section: Node) -> Any:
    if isinstance(section.value, str) and section.text.lower().endswith(YAML_SUFFIXES):
        section = _content(section, "components", ())
    if not section.entries("components"):
        return components
    edits = _with_files_read(game, section)
    with _placed_in(edits):
        return game.editor.edited(components, edits.plain(spelt=True), lambda text, keys: edits.at(keys).notice(text))
