"""Tables as CSV and xlsx, in which text stays text."""

import io
import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.svg import printable
from tembo_sim.experiment.reading.outputs import checked_suffix, write_file

_SHEET_ROWS = 1_048_576
# What a spreadsheet would run as a formula. A signed number is left as it is: it can only be a number.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
# Where the list separator is ";", Excel starts a new cell there, and takes no notice of quotes that began mid-cell.
_LATER_FORMULA = r'([;\t\r\n])([ "]*[=+\-@])'
_SIGNED_NUMBER = r"^[+-]\d+(\.\d+)?$"


def save_table(table: pl.DataFrame, path: str | PathLike[str]) -> Path:
    """Write a table as CSV or xlsx, by the path's ending."""
    is_csv = checked_suffix(path, (".csv", ".xlsx"), "a table") == ".csv"
    return write_file(path, csv_bytes(table) if is_csv else workbook_bytes({"table": table}))


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    lists = pl.selectors.list().cast(pl.List(pl.String)).list.join(", ")
    return table.with_columns(lists, (pl.selectors.enum() | pl.selectors.categorical()).cast(pl.String))


def _inert(text: pl.Expr) -> pl.Expr:
    runs = text.str.contains(_FORMULA) & ~text.str.contains(_SIGNED_NUMBER)
    return pl.when(runs).then("'" + text).otherwise(text).str.replace_all(_LATER_FORMULA, "${1}'${2}")


def csv_bytes(table: pl.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. CSV has no types, so text that looks like a formula gets a leading '."""
    table = _flat(table)
    texts = [name for name, dtype in table.schema.items() if dtype == pl.String]
    table = table.with_columns(_inert(pl.col(name)).alias(name) for name in texts)
    table.columns = pl.select(_inert(pl.lit(pl.Series(table.columns, dtype=pl.String)))).to_series().to_list()
    return table.write_csv().encode("utf-8-sig")


def workbook_bytes(sheets: Mapping[str, pl.DataFrame]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if any(table.height >= _SHEET_ROWS for table in sheets.values()):
        raise InputError(f"a spreadsheet holds {_SHEET_ROWS - 1:,} rows at most: save this table as .csv")
    workbook = Workbook(write_only=True)
    for name, table in sheets.items():
        sheet = workbook.create_sheet(name[:31])
        sheet.freeze_panes = "A2"
        header = [_cell(sheet, column) for column in table.columns]
        for number, cell in enumerate(header, 1):
            cell.font = Font(bold=True)
            sheet.column_dimensions[get_column_letter(number)].width = max(11, len(cell.value) + 3)
        sheet.append(header)
        for row in _flat(table).iter_rows():
            sheet.append([_cell(sheet, value) for value in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, float) and not math.isfinite(value):
        return None
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, printable(value))
    cell.data_type = "s"  # openpyxl would take "=..." for a formula, and "#N/A" for an error
    return cell
