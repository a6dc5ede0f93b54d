"""Rows and columns that a workbook strikes out or hides. A struck row is left out; the rest could mean either."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.nodes import Source, quoted
from tembo_sim.experiment.reading.sheet_choices import SheetChoices

_MOST_SPANS = 12  # in a message


def _spans(rows: Iterable[int]) -> list[str]:
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    return [f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in runs]


def _named(rows: Sequence[int]) -> str:
    spans = _spans(rows)
    more = f" and others, {len(rows):,} in all," if spans[_MOST_SPANS:] else ""
    return f"rows {', '.join(spans[:_MOST_SPANS])}{more} are" if rows[1:] else f"row {rows[0]} is"


@dataclass
class CrossingOut:
    """One sheet's. Rows are numbered as a spreadsheet shows them, and columns from 0."""

    hidden_rows: set[int] = field(default_factory=set)  # by hand, by a filter or in a closed group
    hidden_columns: list[range] = field(default_factory=list)
    struck: dict[int, set[int]] = field(default_factory=dict)  # by row: the cells with a struck font
    mixed: dict[int, set[int]] = field(default_factory=dict)  # by row: those whose text has a struck part
    by_condition: list[str] = field(default_factory=list)  # the areas where a conditional format may strike cells out

    def strikes_row(self, number: int, cells: Sequence[str], ignored: Collection[int] = ()) -> bool:
        filled = {column for column, cell in enumerate(cells) if cell and column not in ignored}
        return bool(filled) and filled <= self.struck.get(number, set())

    def _struck_at_all(self, number: int) -> set[int]:
        return self.struck.get(number, set()) | self.mixed.get(number, set())

    def check_columns(
        self, header: int, names: Mapping[int, str], unsettled: Collection[str], source: Source, choices: SheetChoices
    ) -> None:
        """`unsettled` are the columns that would be read although the user has not named them."""
        for column, name in names.items():
            is_hidden = any(column in span for span in self.hidden_columns)
            if name in unsettled and (is_hidden or column in self._struck_at_all(header)):
                raise source.error(
                    f"column {quoted(name)} is {'hidden' if is_hidden else 'struck out'}, so it may not be meant to "
                    f"count. To read it, give {choices.to_map(name, name)}. To leave it out, give "
                    f"{choices.to_map(name)}."
                )

    def check_rows(
        self, rows: Sequence[int], columns: Collection[int], source: Source, choices: SheetChoices, sheet: str
    ) -> None:
        def doubt(found: Sequence[int], how: str, to_count: str) -> InputError:
            spans = _spans(found)
            to_leave = "delete them" if spans[_MOST_SPANS:] else f"give {choices.to_skip(spans, sheet)}"
            return source.error(
                f"{_named(found)} {how}. To count such rows, {to_count}. To leave them out, {to_leave}."
            )

        if hidden := [row for row in rows if row in self.hidden_rows]:
            raise doubt(hidden, "hidden", "unhide them or clear the filter, and save")
        if partly := [row for row in rows if not self._struck_at_all(row).isdisjoint(columns)]:
            raise doubt(partly, "partly struck out", "remove the line or the struck text")
        for area in self.by_condition:
            raise source.error(
                f"a conditional format can strike out cells in {area}, and the file does not say which it does. "
                "Remove that format, and strike out or delete the rows that do not count."
            )


def tell_struck(rows: Iterable[int], source: Source) -> None:
    if struck := sorted(rows):
        source.notice(f"{_named(struck)} struck out, and so left out.")
