"""The sheets of an xlsx workbook as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE
from tembo_sim.experiment.reading.nodes import Source

_LAST_ROW = 2**20  # of the format
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula that a program wrote and no spreadsheet has worked out. One that gives empty text is typed "str".
_UNSOLVED = re.compile(rb'<c r="([A-Z]+(\d+))"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Sheet:
    source: Source
    worksheet: Any
    xml: bytes  # openpyxl's streaming reader tells of neither merged cells nor missing results

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number. A cell that is merged down a column gives its value to all its rows."""
        merged: dict[int, list[tuple[int, int]]] = {}
        for area in _MERGED.findall(self.xml):
            column, top, _, bottom = map(int, range_boundaries(area.decode()))  # type: ignore[arg-type]
            merged.setdefault(top, []).append((column - 1, bottom))
        carried: dict[int, tuple[int, str]] = {}
        self.worksheet.reset_dimensions()  # some programs state them wrongly
        for number, values in enumerate(self.worksheet.iter_rows(values_only=True), 1):
            if number > _LAST_ROW:
                raise self.source.error("the sheet has more rows than a workbook can")
            if values.count(None) == len(values):
                continue
            cells = [_text(value) for value in values]
            carried = {column: held for column, held in carried.items() if held[0] >= number}
            for column, (_, text) in carried.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            starting = (area for area in merged.get(number, ()) if area[0] < min(len(cells), MAX_COLUMNS))
            carried |= {column: (bottom, cells[column]) for column, bottom in starting}
            yield number, cells

    def check_formulas(self) -> None:
        if unsolved := _UNSOLVED.search(self.xml):
            problem = (
                f"the formula in {unsolved[1].decode()} has no result. Open the workbook in a spreadsheet and save it."
            )
            raise self.source.error(problem, int(unsolved[2]))


def _sheets(content: bytes, source: Source) -> list[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.error(f"the workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
    workbook: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    shown = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"] or [workbook.worksheets[0]]
    names = [f"{source.name}, sheet '{sheet.title}'" if len(shown) > 1 else source.name for sheet in shown]
    return [
        Sheet(replace(source, name=name), sheet, archive.read(sheet._worksheet_path))
        for name, sheet in zip(names, shown, strict=True)
    ]


@contextmanager
def open_sheets(content: bytes, source: Source) -> Iterator[list[Sheet]]:
    """The visible sheets. They are parsed as they are read, so damage may come to light anywhere in the block."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            yield _sheets(content, source)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise source.error("this is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.") from error
