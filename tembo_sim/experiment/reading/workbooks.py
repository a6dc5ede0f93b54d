"""The sheets of an xlsx workbook as rows of text."""

import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE
from tembo_sim.experiment.reading.nodes import Source
from tembo_sim.experiment.reading.sheet_markup import Markup, WorkbookMarkup

_LAST_ROW = 2**20  # of the format


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _is_struck(cell: Any) -> bool:
    try:
        return bool(cell.font.strike)
    except IndexError:  # some programs write a workbook with no fonts
        return False


class Sheet:
    def __init__(self, source: Source, worksheet: Any, markup: Markup) -> None:
        self.source = source
        self.title: str = worksheet.title
        self.hidden: bool = worksheet.sheet_state != "visible"
        self._worksheet = worksheet
        self.markup = markup

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number. A cell that is merged down a column gives its value to all its rows.

        The markup learns here which of the row's cells have a struck font.
        """
        carried: dict[int, tuple[int, str, bool]] = {}  # by column: the last row, the text, and whether it is struck
        self._worksheet.reset_dimensions()  # some programs state them wrongly
        for number, row in enumerate(self._worksheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise self.source.error("the sheet has more rows than a workbook can")
            cells = [_text(cell.value) for cell in row]
            if not any(cells):
                continue
            struck = {column for column, cell in enumerate(row) if cells[column].strip() and _is_struck(cell)}
            carried = {column: held for column, held in carried.items() if held[0] >= number}
            for column, (_, text, is_struck) in carried.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
                if is_struck:
                    struck.add(column)
            for area in self.markup.merged.get(number, ()):
                if (column := area.min_col - 1) < min(len(cells), MAX_COLUMNS):
                    carried[column] = (area.max_row, cells[column], column in struck)
            if struck:
                self.markup.crossing_out.struck[number] = struck
            yield number, cells

    def check_formulas(self) -> None:
        for cell in self.markup.unsolved:
            problem = f"the formula in {cell} has no result. Open the workbook in a spreadsheet and save it."
            raise self.source.error(problem, coordinate_to_tuple(cell)[0])


def _sheets(content: bytes, source: Source) -> list[Sheet]:
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.error(f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
    sheets = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets
    names = [f"{source.name}, sheet '{sheet.title}'" if len(sheets) > 1 else source.name for sheet in sheets]
    markup = WorkbookMarkup(archive)
    return [
        Sheet(replace(source, name=name), sheet, markup.of_sheet(sheet.title))
        for name, sheet in zip(names, sheets, strict=True)
    ]


@contextmanager
def open_sheets(content: bytes, source: Source) -> Iterator[list[Sheet]]:
    """The sheets, hidden or not. They are parsed as they are read, so damage may show anywhere in the block."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            yield _sheets(content, source)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise source.error("this is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.") from error
