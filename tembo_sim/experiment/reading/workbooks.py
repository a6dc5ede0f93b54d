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


class Sheet:
    def __init__(self, source: Source, worksheet: Any, markup: Markup) -> None:
        self.source = source
        self.title: str = worksheet.title
        self.hidden: bool = worksheet.sheet_state != "visible"
        self._worksheet = worksheet
        self.markup = markup

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number. A cell that is merged down a column gives its value to all its rows."""
        carried: dict[int, tuple[int, str]] = {}
        self._worksheet.reset_dimensions()  # some programs state them wrongly
        for number, values in enumerate(self._worksheet.iter_rows(values_only=True), 1):
            if number > _LAST_ROW:
                raise self.source.error("the sheet has more rows than a workbook can")
            if values.count(None) == len(values):
                continue
            cells = [_text(value) for value in values]
            carried = {column: held for column, held in carried.items() if held[0] >= number}
            for column, (_, text) in carried.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            for area in self.markup.merged.get(number, ()):
                if area.min_col <= min(len(cells), MAX_COLUMNS):
                    carried[area.min_col - 1] = (area.max_row, cells[area.min_col - 1])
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
