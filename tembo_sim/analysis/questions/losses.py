"""Why did we lose? What the rows of the lost games say, and what reviews of some of them add."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import Progress
from tembo_sim.analysis.core.like_cells import distinct_games, with_caveat
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.analysis.reviewing.blame import blame_details, blamed_losses
from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.insight import Detail
from tembo_sim.experiment.execution.progress import monitor_for

_MOST_KINDS = 2  # of move, in the finding


def _so_ended(outcome: Outcome) -> str:
    return "ended " * outcome.name.startswith("by_") + formatting.spoken(outcome.name)


def _details(game: Game) -> dict[str, tuple[str, Detail]]:
    """Each detail by name, with its kind."""
    endings = game.outcomes[1:] if game.cooperative else game.outcomes
    ended = {outcome: pl.col("outcome") == outcome.name for outcome in endings}
    turns = {
        f"turns_{outcome.name}": Detail(f"turns played when {_so_ended(outcome)}", pl.when(so).then("turns"), False)
        for outcome, so in ended.items()
    }
    kinds = {
        "cause": {outcome.name: Detail(outcome.meaning, so) for outcome, so in ended.items()},
        "detail": game.insight.loss_details(),
        "timing": turns,
    }
    return {name: (kind, detail) for kind, details in kinds.items() for name, detail in details.items()}


def _rows(
    details: Mapping[str, tuple[str, Detail]], games: pl.LazyFrame, cells: Sequence[int], among: str
) -> pl.DataFrame:
    means = group_means(games, [cells], [Measure(name, d.value, d.share) for name, (_, d) in details.items()])
    return means.select(
        pl.Series("kind", [details[name][0] for name in means["measure"]]),
        pl.col("measure").alias("detail"),
        pl.Series("meaning", [details[name][1].meaning for name in means["measure"]]),
        *("games", "mean", "low", "high"),
        pl.lit(among).alias("measure"),
        "share",
    )


def losses(run: Run, *, review: int | None = None, jobs: int | None = None, progress: Progress = None) -> pl.DataFrame:
    """Among lost games: each cause's share, the game's own details, and when each cause strikes.

    A competitive game has no losses of the whole table, so there it describes how all the games ended. With `review`,
    that many of the losses are reviewed, to find the share that were down to choices, and to which kinds.
    """
    game = run.experiment.game
    lost = ~pl.col("won") if game.cooperative else pl.lit(True)
    details = {
        name: (kind, replace(d, value=pl.when(lost).then(d.value))) for name, (kind, d) in _details(game).items()
    }
    table = _rows(details, distinct_games(run), list(played_cells(run)), "losses" if game.cooperative else "games")
    if table.is_empty():
        raise CannotAnswer("no game was lost.")
    if review and not (blamed := blamed_losses(run, review, jobs, monitor_for(progress))).is_empty():
        table = pl.concat(
            [table, _rows(blame_details(blamed, game.cooperative), blamed.lazy(), [0], "reviewed losses")]
        )
    return with_caveat(table, run)


def _blame(table: pl.DataFrame) -> list[str]:
    findings = [
        f"Of {row['games']:,} losses that had a quick review, {formatting.level(row)} were {row['meaning']}."
        for row in table.filter(kind="blame").head(1).rows(named=True)
    ]
    kinds = table.filter(kind="choice").head(_MOST_KINDS).rows(named=True)
    shares = formatting.listed(f"{formatting.amount(row['mean'], True)} were {row['meaning']}" for row in kinds)
    caution = "A quick review is rougher than `review`, which may judge a game otherwise." if findings else ""
    return [*findings, f"Of all those reviewed, {shares}." if kinds else "", caution]


def describe_losses(table: pl.DataFrame) -> str:
    """The commonest ending, and the commonest of the game's own details."""
    shares = table.filter(pl.col("mean") > 0, "share").sort("mean", descending=True, maintain_order=True)
    findings = [
        f'The commonest ending is "{formatting.spoken(row["detail"])}", in {formatting.level(row)} of {row["measure"]}.'
        if row["kind"] == "cause"
        else f"Of the {row['measure']}, {formatting.amount(row['mean'], True)} {row['meaning']}."
        for kind in ("cause", "detail")
        for row in shares.filter(kind=kind).head(1).rows(named=True)
    ]
    return formatting.sentences(*findings, *_blame(table), formatting.caveat(table))
