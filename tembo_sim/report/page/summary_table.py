"""The summary of a run, a row a cell, as the report prints it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from tembo_sim.analysis.formatting import spoken
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.formatting import amount, label

MOST_ROWS = 500
_STOPS = {"target_error": "precise enough", "games": "out of games"}

Row = dict[str, Any]


class Entry(NamedTuple):
    text: str
    number: float | None = None  # what it sorts by


@dataclass(frozen=True)
class Column:
    heading: str
    entry: Callable[[Row], Entry]
    numeric: bool = True


def _share(name: str) -> Callable[[Row], Entry]:
    return lambda row: Entry(amount(row[name], "share"), row[name])


def _interval(name: str) -> Callable[[Row], Entry]:
    def entry(row: Row) -> Entry:
        if row[name] is None:
            return Entry("")
        low, high = (f"{100 * row[f'{name}_{end}']:.1f}" for end in ("low", "high"))
        return Entry(f"{amount(row[name], 'share')} ({low} to {high})", row[name])

    return entry


def _axis(name: str) -> Column:
    return Column(spoken(name), lambda row: Entry(label(row[name])), numeric=False)


def columns(experiment: Experiment, summary: pl.DataFrame) -> list[Column]:
    game = experiment.game
    found = [_axis(axis) for axis in experiment.axes]
    found.append(Column("games", lambda row: Entry(f"{row['games']:,}" + "*" * row["partial"], row["games"])))
    if game.cooperative:
        found.append(Column("win rate", _interval("win_rate")))
    seats = [name for name in summary.columns if name.removeprefix("win_share_").isdigit()]
    found += [Column(f"seat {seat} wins", _interval(name)) for seat, name in enumerate(seats)]
    endings = game.outcomes[1:] if game.cooperative or len(game.outcomes) == 1 else game.outcomes
    found += [Column(spoken(outcome.name), _share(f"outcome_{outcome.name}")) for outcome in endings]
    found.append(Column("mean turns", lambda row: Entry(amount(row["mean_turns"]), row["mean_turns"])))
    if "stopped_by" in summary.columns:
        found.append(Column("stopped", lambda row: Entry(_STOPS.get(row["stopped_by"], "")), numeric=False))
    return found
