"""The table of components that a designer's own game declares, from a CSV file or a workbook."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from tembo_sim.engine.core.data_files import note_file
from tembo_sim.engine.core.errors import InputError, raise_together
from tembo_sim.engine.core.spelling import fold, means_nothing
from tembo_sim.engine.kit.parts.components import MOST_ROWS, Cell, Rows, column_name, read_cell
from tembo_sim.experiment.reading.files import given_file
from tembo_sim.experiment.reading.headers import is_quantity, resembled, stems_of
from tembo_sim.experiment.reading.marks import switch, withdraws_row
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.experiment.reading.sheet_choices import SheetChoices
from tembo_sim.experiment.reading.spreadsheets import Spreadsheet, read_spreadsheets

_FIGURE = re.compile(r"[-+\u2212$\u20ac\u00a3]?\.?\d[\d.,' ]*\S?")  # also what is nearly a number, such as `4?`
_NO_QUANTITIES = ("x", "weight", "amount", "total")  # a card may well have these of its own
_IN_OR_OUT = {"include", "included", "exclude", "excluded", "enabled", "disabled", "cut", "removed", "in_use"}
_REMARKS = {"note", "comment", "remark", "statu"}


class Sheet(NamedTuple):
    rows: Rows
    headers: tuple[str, ...]  # as the file spells them
    notices: tuple[str, ...]


class Keywords(SheetChoices):
    """The arguments of `kit.Components`, so that advice is given in Python."""

    def _as_yaml(self) -> str:
        keys = {"sheet": next(iter(self.sheets), ""), "columns": self.columns, "skip_rows": self.skip_rows}
        written = (f", {key}={json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value)
        return f"kit.Components({json.dumps(self.yaml_file, ensure_ascii=False)}{''.join(written)})"


def _check_header(table: Spreadsheet, header: str, choices: SheetChoices) -> None:
    name, values, ignore = column_name(header), table.values(header), choices.to_map(header)
    twins = [other for other in table.columns if name == column_name(other) or header.startswith(f"{other} (")]
    if len(twins) > 1:
        raise table.error(f"columns {quoted(twins[0])} and {quoted(twins[1])} have the same name. Rename one.")
    if not name.isidentifier():
        raise table.error(
            f"column {quoted(header)} needs a name that starts with a letter. To skip it, write {ignore}."
        )
    is_count = resembled(header, ["count"]) or (is_quantity(header, values) and name not in _NO_QUANTITIES)
    if is_count and "count" not in table.columns and not _is_words(values):
        raise table.error(
            f"column {quoted(header)} looks like a number of copies. "
            f"If it is, write {choices.to_map(header, 'count')}. If it is not, add a column `count`."
        )
    if name in _IN_OR_OUT and len({fold(row.cells.get(header, "")) for row in table.rows}) > 1:
        raise table.error(
            f"column {quoted(header)} may say which rows are in the game, but only a `count` of 0 leaves a row out. "
            f"Set the counts, and then rename the column or write {ignore}."
        )
    for row in table.rows if _REMARKS & stems_of(header) else ():
        if withdraws_row(note := row.cells.get(header, "")) and row.cells.get("count") != "0":
            advice = f"To leave the row out, give it a `count` of 0. To skip the column, write {ignore}."
            raise table.error(f"column {quoted(header)} says {quoted(note)}. {advice}", row)


def _is_words(texts: list[str]) -> bool:
    """A column that is half figures or more is one of numbers, so that a slip in it is refused."""
    filled = [text for text in texts if not means_nothing(text)]
    return 2 * sum(_FIGURE.fullmatch(text) is not None for text in filled) < len(filled)


def _check_words(table: Spreadsheet, header: str) -> None:
    """Refuse `action.` beside `action`, since the rules would take it for another kind."""
    words = set(map(fold, table.values(header)))
    for row in table.rows:
        word = row.cells.get(header, "")
        if (bare := word.rstrip(".,;")) != word and " " not in word and fold(bare) in words:
            raise table.error(f"the {header} is {quoted(word)} here, but {quoted(bare)} elsewhere. Mend one.", row)


def _column(table: Spreadsheet, header: str, choices: SheetChoices) -> list[Cell]:
    texts, values = [row.cells.get(header, "") for row in table.rows], table.values(header)
    if header == "count" and not values:
        return [1] * len(texts)
    if header != "count" and _is_words(values):
        _check_words(table, header)
        is_ticked = all(switch(text) is not None or means_nothing(text) for text in values)
        return [int(bool(switch(text))) for text in texts] if is_ticked else list(texts)
    cells, mistakes = list[Cell](), list[InputError]()
    for row, text in zip(table.rows, texts, strict=True):
        try:
            cells.append(read_cell(column_name(header), int, text))
        except ValueError as error:
            skip = choices.to_map(header) if text else choices.to_skip(row.line, table.sheet)
            advice = f" To skip the {'column' if text else 'row'}, write {skip}." * (not mistakes)
            advice *= header != "count" or not text
            mistakes.append(table.error(f"the {header} of {row.cells['name']} {error}.{advice}", row))
    raise_together(mistakes)
    return cells


def _names(table: Spreadsheet, choices: SheetChoices) -> list[str]:
    if "name" not in table.columns:
        likeliest = next((each for each in table.columns if _is_words(table.values(each))), table.columns[0])
        raise table.error(f"no column is headed `name`. Rename one, or write {choices.to_map(likeliest, 'name')}.")
    if len(table.rows) > MOST_ROWS:
        raise table.error(f"a table of components has at most {MOST_ROWS:,} rows.")
    lines: dict[str, int] = {}
    for row in table.rows:
        if not (name := fold(row.cells.get("name", ""))):
            raise table.error(f"this row has no name. To skip it, write {choices.to_skip(row.line, table.sheet)}.", row)
        if lines.setdefault(name, row.line) != row.line:
            problem = f"{quoted(row.cells['name'])} is in row {lines[name]} too."
            raise table.error(f"{problem} Rename one, or keep one and give the copies as its `count`.", row)
    return [" ".join(name.split()) for name in table.values("name")]


def read_components(path: Path, choices: Keywords) -> Sheet:
    note_file(path)  # before it is looked for, so that the workbench notices when a missing one appears
    note_file(path := given_file(path))
    (table,) = read_spreadsheets(path, ("name", "count"), choices)
    names, headers = _names(table, choices), [header for header in table.columns if header != "name"]
    for header in headers:
        _check_header(table, header, choices)
    columns = {column_name(header): _column(table, header, choices) for header in headers}
    rows = {name: {column: cells[row] for column, cells in columns.items()} for row, name in enumerate(names)}
    return Sheet(rows, tuple(headers), table.notices)
