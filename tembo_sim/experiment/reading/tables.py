"""A table from a CSV file or a workbook: find the header among titles and notes, and give each row by column."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold, match, without_zero_fraction
from tembo_sim.experiment.reading.files import decode, given_file, read_bytes
from tembo_sim.experiment.reading.limits import MAX_COLUMNS, MAX_ROWS, MAX_TABLE_BYTES
from tembo_sim.experiment.reading.nodes import RowError, Source, quoted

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
class Table:
    file: str  # for messages; with the sheet's name if a workbook has several
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    notices: tuple[str, ...] = ()

    def error(self, problem: str, row: Row | None = None) -> InputError:
        return RowError(problem, self.file, None if row is None else row.line)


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
    """The header has the most known names or, where none is known, the most cells."""
    names = {fold(cell) for cell in cells if cell}
    found = len(names & {fold(name) for name in known})
    return found, 0 if found else len(names)


def _best_header(lines: Sequence[Line], known: Sequence[str]) -> tuple[tuple[int, int], int]:
    """The rank and the index of the first row that looks most like a header."""
    ranks = [_header_rank(cells, known) for _, cells in lines[:_HEADER_SEARCH_ROWS]] or [(0, 0)]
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


def _sheet_lines(content: bytes, source: Source, known: Sequence[str]) -> tuple[Source, list[Line]]:
    """The first sheet that has the best header."""
    from tembo_sim.experiment.reading.workbooks import open_sheets

    with open_sheets(content, source) as sheets:
        starts = [_filled(sheet.lines(), sheet.source, _HEADER_SEARCH_ROWS) for sheet in sheets]
        ranks = [_best_header(start, known)[0] for start in starts]
        sheet = sheets[ranks.index(max(ranks))]
        if ranks.count(max(ranks)) > 1:
            sheet.source.notice("other sheets look like this one, but only this one is read.")
        sheet.check_formulas()
        return sheet.source, _filled(sheet.lines(), sheet.source)


def _column_names(header: Line, known: Sequence[str], source: Source) -> dict[int, str]:
    number, cells = header
    names: dict[int, str] = {}
    for index, cell in enumerate(cells):
        name = match(cell, known) or cell
        if name in known and name in names.values():
            raise source.error(f"two columns are named {quoted(name)}. Keep one.", number)
        if name:
            names[index] = f"{name} ({index + 1})" if name in names.values() else name
    return names


def _rows(lines: Sequence[Line], header: Line, names: dict[int, str], source: Source) -> Iterator[Row]:
    for number, cells in lines:
        if cells == header[1]:  # tables pasted one below another
            continue
        if number == lines[-1][0] and fold(next(filter(None, cells)).rstrip(":")) in _TOTALS:
            source.notice("a row of totals was passed over.", number)
            continue
        if any(cells[len(header[1]) :]):
            raise source.error("this row has more cells than the header. Put quotes round a cell's own commas.", number)
        for index in (index for index, cell in enumerate(cells) if cell and index not in names):
            source.notice(f"column {index + 1} has no name, and was passed over.")
        if named := {names[index]: cell for index, cell in enumerate(cells) if cell and index in names}:
            yield Row(number, named)


def _lines(path: Path, source: Source, known: Sequence[str]) -> tuple[Source, list[Line]]:
    content = read_bytes(path, MAX_TABLE_BYTES)
    if content.startswith(_OLD_EXCEL):
        raise source.error("this workbook is in the old .xls format, or has a password. Save it as .xlsx or CSV.")
    if not content.startswith(_ZIP):
        return source, _csv_lines(decode(content, source), source, known)
    source, lines = _sheet_lines(content, source, known)
    width = max((len(cells) for _, cells in lines), default=0)
    return source, [(number, cells + [""] * (width - len(cells))) for number, cells in lines]


def read_table(path: str | os.PathLike[str], columns: Sequence[str] = ()) -> Table:
    """Read CSV or xlsx. The `columns` that the caller knows help to find the header, and come back in its spelling.

    Other columns are kept too, so it is for the caller to name them in a notice.
    """
    file, known = given_file(path), list(columns)
    source, lines = _lines(file, Source(str(file), file.parent, [], RowError), known)
    if not lines:
        raise source.error("the file is empty")
    _, start = _best_header(lines, known)
    names = _column_names(lines[start], known, source)
    if start:
        source.notice("this is taken as the header; what is above it was passed over.", lines[start][0])
    rows = tuple(_rows(lines[start + 1 :], lines[start], names, source))
    if not rows:
        raise source.error("the table has a header, but no rows below it", lines[start][0])
    return Table(str(source.name), tuple(names.values()), rows, tuple(source.notices))
