"""Is it exciting? When games are decided, how often they turn, and how often a choice matters."""

from contextlib import closing
from functools import lru_cache
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import Progress
from tembo_sim.analysis.core.chance_paths import MATTERS
from tembo_sim.analysis.core.like_cells import with_caveat
from tembo_sim.analysis.core.measures import PACED, Measure, pacing_measures
from tembo_sim.analysis.core.paced_games import MOST_GAMES, UNDERTRAINED, PacedCell, first_games, pace_cell
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.progress import monitor_for
from tembo_sim.experiment.results.repeats import ONE_GAME_ADVICE, repeated_cells
from tembo_sim.experiment.results.stored_game import playable
from tembo_sim.statistics.intervals import modelled_share_interval

_USUAL_GAMES, _GAMES_IN_ALL, _FEWEST_GAMES = 2000, 24_000, 200
_FEWEST_ON_A_CURVE = 5  # a curve ends when fewer games than this, or than a tenth of its own, are still going
_SPREAD = {"low": 0.1, "median": 0.5, "high": 0.9}


def _figures(number: int, games: pl.DataFrame, paced: PacedCell, measures: list[Measure]) -> dict[str, Any]:
    games = games.hstack(paced.values.select(f"^{PACED}.*$"))
    known = [measure for measure in measures if not measure.modelled or PACED + measure.name in games]
    found: dict[str, Any] = {}
    for row in group_means(games.lazy(), [[number]], known).rows(named=True):
        name, count = row["measure"], paced.counts.get(row["measure"], row["games"])
        if row["share"] and row["variance"] < 1e-18:  # only the games that it is about say how sure that is
            row["low"], row["high"] = map(float, modelled_share_interval(row["mean"], 0, count))
        found |= {name: row["mean"], f"{name}_low": row["low"], f"{name}_high": row["high"], f"{name}_games": count}
    return found


def _curves(paced: PacedCell, cooperative: bool, seats: int) -> pl.DataFrame:
    """A rival seat has its chance only at its own turns, so there each point takes in a round of them."""
    step = 1 if cooperative else seats
    turns = paced.paths.turns.filter(pl.col("result").is_in([0.0, 1.0])).with_columns(pl.col("turn") // step * step)
    names = ("wins", "losses") if cooperative else ("winners", "losers")
    curves = turns.group_by("result", "turn").agg(
        pl.n_unique("game").alias("games"),
        **{name: pl.col("chance").quantile(share) for name, share in _SPREAD.items()},
    )
    enough = pl.max_horizontal(pl.max("games").over("result") / 10, _FEWEST_ON_A_CURVE)
    return (
        curves.filter(pl.col("games") >= enough)
        .sort("result", "turn", descending=[True, False])
        .select(pl.col("result").replace_strict([1.0, 0.0], names).alias("group"), pl.exclude("result"))
        .with_columns(pl.col("turn") + 1)
    )


@lru_cache(maxsize=1)  # the two tables are usually wanted together
def _tables(run: Run, sample: int | None, jobs: int | None, progress: Progress) -> tuple[pl.DataFrame, pl.DataFrame]:
    if sample is not None and not 1 <= sample <= MOST_GAMES:
        raise InputError(f"the sample must be from 1 to {MOST_GAMES:,} games a cell, not {sample:,}.")
    experiment, cells = playable(run.experiment), played_cells(run)
    if repeated_cells(run.games, run.experiment):
        raise CannotAnswer(f"a pinned deal is played alike every time, so it has no chances. {ONE_GAME_ADVICE}")
    games = first_games(run, sample or min(_USUAL_GAMES, max(_FEWEST_GAMES, _GAMES_IN_ALL // len(cells))))
    measures, rows, curves, done = list(pacing_measures(experiment, with_close=True).values()), [], [], 0
    is_rough = False
    with closing(monitor_for(progress)) as monitor:
        monitor.advance(0, len(games))
        for (number,), own in games.partition_by("cell", as_dict=True).items():
            paced = pace_cell(experiment, experiment.cells[number], own, True, jobs, monitor)
            is_rough |= paced.is_rough
            cell = {"cell": number, "context": formatting.labels_words(cells[number].labels)}
            about = {"games": len(paced.paths.games), "chances_by": paced.paths.judge}
            rows.append(cell | dict(cells[number].labels) | about | _figures(number, own, paced, measures))
            labels = (pl.lit(value).alias(name) for name, value in cell.items())
            seats = experiment.cells[number].setup.settings.players
            curves.append(_curves(paced, experiment.game.cooperative, seats).select(*labels, pl.all()))
            monitor.advance(done := done + len(own), len(games))
    parts = {"": pl.Float64, "_low": pl.Float64, "_high": pl.Float64, "_games": pl.Int64}
    schema = {measure.name + part: kind for measure in measures for part, kind in parts.items()}
    first = [name for name in rows[0] if name not in schema]
    table = pl.DataFrame(
        {name: [row.get(name) for row in rows] for name in (*first, *schema)}, schema_overrides=schema, strict=False
    )
    if narrow := experiment.game.insight.narrow_ending(experiment.game.columns):
        table = table.with_columns(close_means=pl.lit(narrow.meaning))
    return with_caveat(table, run, experiment.axes, own=UNDERTRAINED * is_rough), pl.concat(curves)


def pacing(run: Run, *, sample: int | None = None, jobs: int | None = None, progress: Progress = None) -> pl.DataFrame:
    """A row a cell: `decided`, `comebacks`, `collapses`, `real_choices` and `close`, each with its interval and games.

    Each cell's first `sample` games are played again: by default 2,000, or fewer in a run of more than twelve cells.
    """
    return _tables(run, sample, jobs, progress)[0]


def pacing_curves(
    run: Run, *, sample: int | None = None, jobs: int | None = None, progress: Progress = None
) -> pl.DataFrame:
    """By cell and turn, for wins and for losses: the median chance, and the range that holds four games in five."""
    return _tables(run, sample, jobs, progress)[1]


def figure(row: formatting.Row, name: str) -> str:
    """`61% (59% to 63%)`, from a row of `pacing`."""
    form = ".2f" if name == "lead_changes" else ".0%"
    mean, low, high = (row[name + part] for part in ("", "_low", "_high"))
    return f"{mean:{form}}" + (f" ({low:{form}} to {high:{form}})" if formatting.has_interval(low, high) else "")


def _describe_cell(row: formatting.Row) -> str:
    said = {
        "decided": "On average, a game is decided when {} of its turns have passed.",
        "comebacks": "Of the wins, {} are comebacks.",
        "collapses": "Of the losses, {} are collapses.",
        "lead_changes": "The lead changes {} times a game.",
        "real_choices": "The choice of move matters in {} of turns.",
        "close": "Of all games, {} are close.",
    }
    seats = {seat: share for seat in range(8) if (share := row.get(f"real_choices_{seat}_high")) is not None}
    idle = [f"seat {seat}" for seat, share in seats.items() if share < row["real_choices_low"] / 2]
    return formatting.sentences(
        *(words.format(figure(row, name)) for name, words in said.items() if row.get(name) is not None),
        f"There is far less to decide for {formatting.listed(idle)}." if idle else "",
    )


def _describe_cells(table: pl.DataFrame) -> str:
    said = {
        "decided": "Games are decided earliest {}, when {} of their turns have passed, and latest {}, at {}.",
        "real_choices": "The choice of move matters least often {}, in {} of turns, and most often {}, in {}.",
    }
    findings = []
    for name, words in said.items():
        if rows := table.drop_nulls(name).sort(name, maintain_order=True).rows(named=True):
            ends = ((formatting.with_name(row["context"]), figure(row, name)) for row in (rows[0], rows[-1]))
            findings.append(words.format(*(part for end in ends for part in end)))
            if formatting.overlap(
                *({end: row[f"{name}_{end}"] for end in ("low", "high")} for row in (rows[-1], rows[0]))
            ):
                findings.append("That gap could be chance.")
    return formatting.sentences(*findings)


def pacing_key(table: pl.DataFrame) -> str:
    """What the columns mean, and whose chances they are."""
    judges = formatting.listed(table["chances_by"].unique(maintain_order=True))
    behind = "25% (with more than two seats, half an even share)" if "lead_changes" in table else "25%"
    return formatting.sentences(
        f"The chances come from {judges}, calibrated on each cell's own games.",
        "A game is decided when its chance last leaves the range from 10% to 90%.",
        f"A comeback was once under {behind}, and a collapse once over 75%.",
        f"A choice matters if that bot's move and the mean of the others lie {100 * MATTERS:.0f} points apart.",
        f"Close means: {table['close_means'][0]} (assumed)." if "close_means" in table else "",
    )


def describe_pacing(table: pl.DataFrame) -> str:
    finding = _describe_cell(table.row(0, named=True)) if len(table) == 1 else _describe_cells(table)
    return formatting.sentences(finding, formatting.caveat(table))
