"""The sheets of an xlsx workbook as rows of text."""

import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHEET_MAIN_NS

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE
from tembo_sim.experiment.reading.nodes import Source

_LAST_ROW = 2**20  # of the format
_CELL, _FORMULA, _RESULT, _MERGED, _ROW = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("c", "f", "v", "mergeCell", "row"))


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


class Sheet:
    """Only openpyxl's streaming reader keeps within the limits, and it tells of neither merged cells nor formulas
    without results. Those two are taken from the sheet's XML.
    """

    def __init__(self, source: Source, worksheet: Any, xml: IO[bytes]) -> None:
        self.source = source
        self.title: str = worksheet.title
        self.hidden: bool = worksheet.sheet_state != "visible"
        self._worksheet = worksheet
        self._merged: dict[int, list[CellRange]] = {}  # by their top rows
        self._unsolved: list[str] = []
        for _, element in iterparse(xml):
            if element.tag == _MERGED:
                area = CellRange(element.attrib["ref"])
                self._merged.setdefault(area.min_row, []).append(area)
            elif element.tag == _CELL and element.find(_FORMULA) is not None:
                if not element.findtext(_RESULT) and element.get("t") != "str":  # "str" marks a result of empty text
                    self._unsolved.append(element.attrib["r"])
            elif element.tag == _ROW:
                element.clear()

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
            for area in self._merged.get(number, ()):
                if area.min_col <= min(len(cells), MAX_COLUMNS):
                    carried[area.min_col - 1] = (area.max_row, cells[area.min_col - 1])
            yield number, cells

    def check_formulas(self) -> None:
        for cell in self._unsolved:
            problem = f"the formula in {cell} has no result. Open the workbook in a spreadsheet and save it."
            raise self.source.error(problem, coordinate_to_tuple(cell)[0])


def _sheets(content: bytes, source: Source) -> list[Sheet]:
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    if sum(member.file_size for member in reader.archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.error(f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
    reader.read()
    paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    sheets = reader.wb.worksheets
    names = [f"{source.name}, sheet '{sheet.title}'" if len(sheets) > 1 else source.name for sheet in sheets]
    return [
        Sheet(replace(source, name=name), sheet, reader.archive.open(paths[sheet.title]))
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
