"""The summary of a run, a row a cell, as the report prints it."""

from collections.abc import Callable

import polars as pl

from tembo_sim.analysis.core.formatting import level, spoken
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.results.summary import score_columns
from tembo_sim.report.formatting import amount
from tembo_sim.report.page.html_tables import Column, Entry, Row, label_column, share_column

_STOPS = {"target_error": "precise enough", "games": "out of games"}


def _interval(name: str) -> Callable[[Row], Entry]:
    def entry(row: Row) -> Entry:
        if row[name] is None:
            return Entry("")
        low, high = (f"{100 * row[f'{name}_{end}']:.1f}" for end in ("low", "high"))
        return Entry(f"{amount(row[name], 'share')} ({low} to {high})", row[name])

    return entry


def _mean(name: str) -> Callable[[Row], Entry]:
    def entry(row: Row) -> Entry:
        if row[name] is None:
            return Entry("")
        ends = {end: row[f"{name}_{end}"] for end in ("low", "high")}
        return Entry(level({"mean": row[name], "share": False, **ends}), row[name])

    return entry


def columns(experiment: Experiment, summary: pl.DataFrame) -> list[Column]:
    game = experiment.game
    found = [label_column(axis) for axis in experiment.axes]
    found.append(Column("games", lambda row: Entry(f"{row['games']:,}" + "*" * row["partial"], row["games"])))
    found += [Column(f"mean {spoken(name)}", _mean(f"mean_{name}")) for name in score_columns(experiment)]
    if game.cooperative:
        found.append(Column("win rate", _interval("win_rate")))
    seats = [name for name in summary.columns if name.removeprefix("win_share_").isdigit()]
    found += [Column(f"seat {seat} wins", _interval(name)) for seat, name in enumerate(seats)]
    endings = game.outcomes[1:] if game.cooperative or len(game.outcomes) == 1 else game.outcomes
    found += [share_column(spoken(outcome.name), f"outcome_{outcome.name}") for outcome in endings]
    found.append(Column("mean turns", lambda row: Entry(amount(row["mean_turns"]), row["mean_turns"])))
    if "stopped_by" in summary.columns:
        found.append(Column("stopped", lambda row: Entry(_STOPS.get(row["stopped_by"], "")), numeric=False))
    return found
