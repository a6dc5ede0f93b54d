"""The table of components that a designer's own game declares, from a CSV file or a workbook."""

from pathlib import Path

from tembo_sim.engine.core.spelling import fold, whole_number
from tembo_sim.engine.kit.components import Cell, Rows
from tembo_sim.experiment.reading.sheet_choices import SheetChoices
from tembo_sim.experiment.reading.spreadsheets import read_spreadsheets


def _cells(texts: list[str], blank: int) -> list[Cell]:
    try:
        return [whole_number(text) if text else blank for text in texts]
    except ValueError:
        return list(texts)


def read_components(path: Path, sheet: str | None) -> tuple[Rows, tuple[str, ...]]:
    """The rows, and the reader's notices."""
    (table,) = read_spreadsheets(path, ("name", "count"), SheetChoices([sheet] if sheet else []))
    columns = {
        fold(column): _cells([row.cells.get(column, "") for row in table.rows], int(column == "count"))
        for column in table.columns
        if column != "name"
    }
    names = [row.cells["name"] for row in table.rows]
    return {
        name: {column: cells[row] for column, cells in columns.items()} for row, name in enumerate(names)
    }, table.notices
