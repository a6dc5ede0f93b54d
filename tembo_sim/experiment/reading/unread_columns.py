"""Refuse a table of components if a column that is not read could change them, and say how to settle it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tembo_sim.engine.core.spelling import fold
from tembo_sim.experiment.reading.headers import is_one_each, is_quantity, is_remark, resembled, stems_of
from tembo_sim.experiment.reading.marks import are_small_counts, multiple_in, withdraws_row
from tembo_sim.experiment.reading.nodes import quoted
from tembo_sim.experiment.reading.sheet_choices import SheetChoices
from tembo_sim.experiment.reading.spreadsheets import Spreadsheet

_COPIES = "copies"
_IN_OR_OUT = {"include", "included", "exclude", "excluded", "active", "enabled", "disabled", "use", "used", "keep"}
_IN_OR_OUT |= {"cut", "removed", "deleted", "dropped", "retired", "skip", "print", "statu", "version"}


@dataclass(frozen=True)
class Fields:
    """What a table's columns can be read as."""

    names: Sequence[str]
    optional: Sequence[str]
    fits: Callable[[str, str], bool]  # whether a field could have this text

    def could_hold(self, name: str, values: Sequence[str]) -> bool:
        return all(self.fits(name, text) for text in values)


def notes_advice(table: Spreadsheet, column: str, fields: Fields, choices: SheetChoices) -> str:
    """A warning that an optional column is read and may only hold notes. Empty if it is plainly meant to be read."""
    if column not in fields.optional or column in table.mapped or fields.could_hold(column, table.values(column)):
        return ""
    return (
        f"column {quoted(column)} is read as part of the game. If it holds only notes, write "
        f"{choices.to_map(column)} in place of the file's name. To confirm it, write {choices.to_map(column, column)}."
    )


def _doubt(table: Spreadsheet, header: str, fields: Fields) -> str | None:
    columns = [name for name in fields.names if name not in fields.optional]
    missing = [name for name in columns if name not in table.columns and name != _COPIES]
    values, varies = table.values(header), len({fold(row.cells.get(header, "")) for row in table.rows}) > 1
    fitting = (name for name in fields.optional if values and fields.could_hold(name, values))
    if name := resembled(header, missing) or next(fitting, None):
        return f"looks like `{name}`"
    if is_quantity(header, values):
        return "looks like a number of copies"
    if _IN_OR_OUT & stems_of(header) and varies:
        return "may say which rows count (`skip_rows` leaves rows out)"
    if is_remark(header) or is_one_each(header, values):
        return None
    if are_small_counts(values) and (varies or values[0] != "1"):
        return "holds counts or marks, which could change the components"
    if twin := resembled(header, columns):
        return f"looks like a second `{twin}`"
    return f"is unknown, and no column gives {' or '.join(f'`{name}`' for name in missing)}" if missing else None


def _ways_to_read(table: Spreadsheet, header: str, fields: Fields, choices: SheetChoices) -> list[str]:
    columns, named = fields.names, resembled(header, fields.names)
    fitting = [name for name in columns if fields.could_hold(name, table.values(header))]
    free = sorted((name for name in fitting if name not in table.columns), key=lambda name: name != named)
    ways = [f"To read it as `{name}`, write {choices.to_map(header, name)}." for name in free]
    if named in fitting and named in table.columns:
        ways.append(f"To read it in place of `{named}`, write {choices.to_replace(header, named)}.")
    return ways or [f"To use what it says, put that in a column that is read: {', '.join(columns)}."]


def _check_notes(table: Spreadsheet, header: str, choices: SheetChoices) -> None:
    findings = []
    for row in (row for row in table.rows if header in row.cells):
        note = row.cells[header]
        if withdraws_row(note):
            advice = f"To leave the row out, write {choices.to_skip(row.line, table.sheet)}."
        elif (copies := multiple_in(note, _COPIES)) is not None and str(copies) != row.cells.get(_COPIES, "1"):
            advice = f"For several of a new card, give their number in a column `{_COPIES}`."
        else:
            continue
        findings.append(f"{quoted(note)} in row {row.line}. {advice}")
    if findings:
        more = f" More notes like these: {len(findings) - 5}." * (len(findings) > 5)
        raise table.error(
            f"column {quoted(header)} says {' It says '.join(findings[:5])}{more} "
            f"To pass all its notes over, write {choices.to_map(header)} in place of the file's name."
        )


def check_unread(table: Spreadsheet, header: str, fields: Fields, choices: SheetChoices) -> None:
    if doubt := _doubt(table, header, fields):
        ways = " ".join(_ways_to_read(table, header, fields, choices))
        ignore = f"To pass it over, write {choices.to_map(header)} in place of the file's name."
        raise table.error(f"column {quoted(header)} {doubt}. {ways} {ignore}")
    _check_notes(table, header, choices)
