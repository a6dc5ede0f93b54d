"""A table from a CSV file or a workbook: find the header among titles and notes, and give each row by column."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import fold, match, without_zero_fraction
from tembo_sim.experiment.reading.crossing_out import CrossingOut, tell_struck
from tembo_sim.experiment.reading.files import decode, given_file, read_bytes
from tembo_sim.experiment.reading.limits import MAX_COLUMNS, MAX_ROWS, MAX_SPREADSHEET_BYTES
from tembo_sim.experiment.reading.nodes import RowError, Source, quoted
from tembo_sim.experiment.reading.sheet_choices import IGNORE, SheetChoices

if TYPE_CHECKING:
    from tembo_sim.experiment.reading.workbooks import Sheet

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells

_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 50
_TOTALS = ("total", "totals", "sum", "grand_total", "average", "mean")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNPRINTED = re.compile("\x1b\\[[0-9;]*m|[\x00\u200b\ufeff]")
_PLAIN_FORMS = {0xA0: " "} | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # no-break and full-width


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, stripped; blank cells are left out


@dataclass(frozen=True)
class Spreadsheet:
    file: str  # for messages; with the sheet's name if a workbook has several
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    notices: tuple[str, ...]
    sheet: str  # empty for a CSV file
    titles: tuple[Line, ...]  # the rows above the header
    mapped: frozenset[str]  # the columns that the user has named

    def values(self, column: str) -> list[str]:
        return [row.cells[column] for row in self.rows if column in row.cells]

    def error(self, problem: str, row: Row | None = None) -> InputError:
        return RowError(problem, self.file, None if row is None else row.line)


class _Grid(NamedTuple):
    """A CSV file or one sheet, before its header is known."""

    source: Source
    sheet: str
    lines: list[Line]
    crossing_out: CrossingOut


def _clean(cell: str) -> str:
    if not cell.isascii() or not cell.isprintable():
        cell = unicodedata.normalize("NFC", _UNPRINTED.sub("", cell)).translate(_PLAIN_FORMS)
    return without_zero_fraction(cell.strip())


def _filled(lines: Iterator[Line], source: Source, most: int | None = None) -> list[Line]:
    """The rows that hold anything, cleaned; with `most`, only the first so many."""
    filled: list[Line] = []
    for number, cells in lines:
        if any(cells[MAX_COLUMNS:]):
            raise source.error(f"the table passes the limit of {MAX_COLUMNS} columns", number)
        if any(cells) and any(cleaned := [cell and _clean(cell) for cell in cells[:MAX_COLUMNS]]):
            filled.append((number, cleaned))
        if len(filled) == most:
            break
        if len(filled) > MAX_ROWS:
            raise source.error(f"the table passes the limit of {MAX_ROWS:,} rows", number)
    return filled


def _header_rank(cells: Sequence[str], known: Sequence[str]) -> tuple[int, int]:
    """The header has the most known names, and then no numbers or, where no name is known, the most cells."""
    names = {fold(cell) for cell in cells if cell}
    found = len(names & {fold(name) for name in known})
    return found, not any(map(str.isdigit, names)) if found else len(names)


def _best_header(lines: Sequence[Line], known: Sequence[str]) -> tuple[tuple[int, int], int]:
    """The rank and the index of the first row that looks most like a header."""

    def rank(cells: Sequence[str]) -> tuple[int, int]:
        found = _header_rank(cells, known)
        return min(found, (1, False)) if _has_figures(cells[:1], 1) else found  # `5, won, lost` is a row of games

    ranks = [rank(cells) for _, cells in lines[:_HEADER_SEARCH_ROWS]] or [(0, 0)]
    return max(ranks), ranks.index(max(ranks))


def _split(text: str, separator: str, source: Source) -> Iterator[Line]:
    # Spaces after a closing quote are forgiven; a quote left open, which would swallow rows, is not.
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    number = 0
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(rows, 1):
            yield number, cells
    except csv.Error as error:
        raise source.error("a quotation mark in this row is not closed at the end of its cell", number + 1) from error


def _csv_lines(text: str, source: Source, known: Sequence[str]) -> list[Line]:
    if declared := re.match(r'"?sep=([^\w"\n])"? *\n', text, re.IGNORECASE):
        return _filled(_split(text[declared.end() :], declared[1], source), source)
    start = [line[:10_000] for line in text.lstrip().split("\n", _HEADER_SEARCH_ROWS)[:_HEADER_SEARCH_ROWS]]

    # The best header decides. Dialect sniffers go by the rows' shapes, and so are misled by titles and decimal commas.
    def rank(separator: str) -> tuple[int, int]:
        return _best_header([(0, line.split(separator)) for line in start], known)[0]

    return _filled(_split(text, max(_SEPARATORS, key=rank), source), source)


def _has_figures(cells: Sequence[str], least: int = 2) -> bool:
    return sum(map(bool, cells)) >= least and any(cell[:1].isdigit() for cell in cells)


def _holds_data(start: Sequence[Line], known: Sequence[str]) -> bool:
    """Whether a sheet is more than notes, or a header with nothing below it."""
    (names, _), header = _best_header(start, known)
    wide_rows = sum(sum(map(bool, cells)) > 2 for _, cells in start)
    return (names > 0 and header < len(start) - 1) or wide_rows > 1 or any(_has_figures(cells) for _, cells in start)


def _chosen_sheets(sheets: list["Sheet"], source: Source, known: Sequence[str], choices: SheetChoices) -> list["Sheet"]:
    by_title = {sheet.title: sheet for sheet in sheets}
    if choices.sheets:
        for name in (name for name in choices.sheets if match(name, by_title) is None):
            raise source.error(f"there is no sheet {quoted(name)}. {suggest(name, by_title)}")
        named = {match(name, by_title) for name in choices.sheets}
        return [sheet for sheet in sheets if sheet.title in named]
    starts = {sheet: _filled(sheet.lines(), sheet.source, _HEADER_SEARCH_ROWS) for sheet in sheets}
    with_data = [sheet for sheet in sheets if _holds_data(starts[sheet], known)]
    if len(with_data) > 1 or any(sheet.hidden for sheet in with_data):
        names = ", ".join(quoted(sheet.title) + " (hidden)" * sheet.hidden for sheet in with_data)
        advice = choices.to_read(sheet.title for sheet in with_data)
        raise source.error(f"these sheets hold data: {names}. Name those to read, one or more, as in {advice}.")
    chosen = max(with_data or sheets, key=lambda sheet: _best_header(starts[sheet], known)[0])
    for sheet in (sheet for sheet in sheets if starts[sheet] and sheet is not chosen):
        sheet.source.notice("this sheet holds no table, and was passed over.")
    return [chosen]


def _sheets(path: Path, source: Source, known: Sequence[str], choices: SheetChoices) -> list[_Grid]:
    content = read_bytes(path, MAX_SPREADSHEET_BYTES)
    if content.startswith(_OLD_EXCEL):
        raise source.error("this workbook is in the old .xls format, or has a password. Save it as .xlsx or CSV.")
    if not content.startswith(_ZIP):
        if choices.sheets:
            raise source.error("a sheet is named, but this file is not a workbook. Leave the sheet out.")
        return [_Grid(source, "", _csv_lines(decode(content, source), source, known), CrossingOut())]
    from tembo_sim.experiment.reading.workbooks import open_sheets

    found = []
    with open_sheets(content, source) as sheets:
        for sheet in _chosen_sheets(sheets, source, known, choices):
            sheet.check_formulas()
            lines = _filled(sheet.lines(), sheet.source)
            width = max((len(cells) for _, cells in lines), default=0)
            lines = [(number, cells + [""] * (width - len(cells))) for number, cells in lines]
            found.append(_Grid(sheet.source, sheet.title, lines, sheet.markup.crossing_out))
    return found


def _column_names(
    header: Line, known: Sequence[str], source: Source, choices: SheetChoices, unused: set[str]
) -> tuple[dict[int, str], set[str]]:
    """The names by position, without ignored columns, and those that the user gave. Their headers leave `unused`."""
    number, cells = header
    given = {}
    for index, cell in enumerate(cells):
        if key := match(f"column {index + 1}", choices.columns) or match(cell, choices.columns):
            given[index] = choices.columns[key]
            unused.discard(key)
    names: dict[int, str] = {}
    for index, cell in enumerate(cells):
        name = given.get(index) or match(cell, known) or cell or f"column {index + 1}"
        if given.get(index) == IGNORE:
            continue
        if name in names.values() and name in known:
            advice = choices.to_map(f"column {index + 1}")
            raise source.error(f"two columns are named {quoted(name)}. Keep one, as with {advice}.", number)
        is_taken = index not in given and name not in known and name in (*names.values(), *given.values())
        names[index] = f"{name} ({index + 1})" if is_taken else name
    return names, set(given.values()) - {IGNORE}


def _rows(lines: Sequence[Line], header: Line, names: dict[int, str], source: Source) -> Iterator[Row]:
    for number, cells in lines:
        if cells == header[1]:  # tables pasted one below another
            continue
        if number == lines[-1][0] and fold(next(filter(None, cells)).rstrip(":")) in _TOTALS:
            source.notice("a row of totals was passed over.", number)
            continue
        if any(cells[len(header[1]) :]):
            raise source.error("this row has more cells than the header. Put quotes round a cell's own commas.", number)
        named: dict[str, str] = {}
        for name, cell in ((names[index], cell) for index, cell in enumerate(cells) if cell and index in names):
            named[name] = f"{named[name]}\n{cell}" if name in named else cell  # several columns can share a role
        if named:
            yield Row(number, named)


def _check_header(
    above: Sequence[Line], header: Line, known: Sequence[str], source: Source, choices: SheetChoices, sheet: str
) -> None:
    """A row of data can pass for the header, as when it says `won`, and would then be lost with all above it."""
    width = sum(map(bool, header[1]))
    for number, cells in above:
        if sum(map(bool, cells)) >= width or _has_figures(cells, max(3, width - 1)):
            mapping = choices.to_map(next(filter(None, reversed(cells))), "NAME")
            raise source.error(
                f"row {header[0]} looks like the header, but this row could be the header or data. "
                f"If it is the header, name its columns, as in {mapping}. "
                f"To leave it out, give {choices.to_skip(number, sheet)}.",
                number,
            )
    if _header_rank(header[1], known) == (1, False):
        raise source.error("this row holds numbers, so it is no header. Add a row that names the columns.", header[0])


def _spreadsheet(grid: _Grid, known: Sequence[str], choices: SheetChoices, unused: set[str]) -> Spreadsheet:
    source, sheet, lines, crossing_out = grid
    skipped = choices.skipped(sheet)
    lines = [line for line in lines if not any(line[0] in span for span in skipped)]
    struck = {line[0] for line in lines if crossing_out.strikes_row(*line)}
    lines = [line for line in lines if line[0] not in struck]
    if not lines:
        raise source.error("every row is struck out" if struck else "the file is empty")
    _, start = _best_header(lines, [*known, *choices.columns])
    header = lines[start]
    _check_header(lines[:start], header, known, source, choices, sheet)
    if start:
        source.notice("this is taken as the header; what is above it was passed over.", header[0])
    names, mapped = _column_names(header, known, source, choices, unused)
    ignored = set(range(len(header[1]))) - set(names)
    struck |= {line[0] for line in lines[start + 1 :] if crossing_out.strikes_row(*line, ignored)}
    tell_struck(struck, source)
    rows = tuple(row for row in _rows(lines[start + 1 :], header, names, source) if row.line not in struck)
    if not rows:
        but = " that are not struck out" if struck else ""
        raise source.error(f"the table has a header, but no rows below it{but}", header[0])
    filled = {name for row in rows for name in row.cells}
    crossing_out.check_columns(header[0], names, filled.intersection(known or filled) - mapped, source, choices)
    crossing_out.check_rows([row.line for row in rows], names, source, choices, sheet)
    columns = tuple(name for name in dict.fromkeys(names.values()) if name in filled or name in known or name in mapped)
    return Spreadsheet(
        str(source.name), columns, rows, tuple(source.notices), sheet, tuple(lines[:start]), frozenset(mapped)
    )


def read_spreadsheets(
    path: str | os.PathLike[str],
    columns: Sequence[str] = (),
    choices: SheetChoices | None = None,
    roles: Sequence[str] = (),
) -> list[Spreadsheet]:
    """Read a CSV file, or each chosen sheet of a workbook. The `columns` that the caller knows help to find the header,
    and come back in its spelling. `roles` are further names, which only the user's choices can give to a column.

    Other columns that hold anything are kept too, so it is for the caller to refuse them or name them in a notice.
    """
    file, choices, names = given_file(path), choices or SheetChoices(), [*columns, *roles, IGNORE]
    source = Source(str(file), file.parent, [], RowError)
    for header, name in choices.columns.items():
        if match(name, names) is None:
            raise source.error(f"column {quoted(header)} cannot be read as {quoted(name)}. {suggest(name, names)}")
    choices = replace(choices, columns={key: str(match(name, names)) for key, name in choices.columns.items()})
    unused = set(choices.columns)
    sheets = _sheets(file, source, [*columns, *choices.columns], choices)
    for text in (text for text in choices.skip_rows if "!" in text):
        if match(text.rpartition("!")[0].strip(), [grid.sheet for grid in sheets]) is None:
            raise source.error(f"the rows {quoted(text)} are on no sheet that is read.")
    spreadsheets = [_spreadsheet(grid, columns, choices, unused) for grid in sheets]
    for header in sorted(unused):
        raise source.error(f"there is no column {quoted(header)}. {suggest(header, spreadsheets[0].columns)}")
    return spreadsheets
