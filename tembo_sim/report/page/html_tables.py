"""A table as the page prints it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.report.formatting import amount, label

MOST_ROWS = 500

Row = dict[str, Any]


class Entry(NamedTuple):
    text: str
    number: float | None = None  # what it sorts by


@dataclass(frozen=True)
class Column:
    """A `label` column says which row this is, and stays in view when the table scrolls."""

    heading: str
    entry: Callable[[Row], Entry]
    numeric: bool = True
    label: bool = False


class HtmlTable(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Row]


def label_column(name: str, heading: str = "") -> Column:
    return Column(heading or spoken(name), lambda row: Entry(label(row[name])), False, label=True)


def text_column(name: str, heading: str = "") -> Column:
    return Column(heading or spoken(name), lambda row: Entry(label(row[name])), numeric=False)


def share_column(heading: str, name: str) -> Column:
    return Column(heading, lambda row: Entry(amount(row[name], "share"), row[name]))
