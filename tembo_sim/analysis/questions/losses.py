"""Why did we lose? What the rows of the lost games say."""

import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.analysis.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.insight import Detail

_ONE = {"losses": "loss", "games": "game"}


def _details(game: Game) -> dict[str, tuple[str, Detail]]:
    """Each detail by name, with its kind."""
    endings = game.outcomes[1:] if game.cooperative else game.outcomes
    ended = {outcome: pl.col("outcome") == outcome.name for outcome in endings}
    turns = {
        f"turns_{outcome.name}": Detail(
            f"turns played when {formatting.spoken(outcome.name)}", pl.when(so).then("turns"), share=False
        )
        for outcome, so in ended.items()
    }
    kinds = {
        "cause": {outcome.name: Detail(outcome.meaning, so) for outcome, so in ended.items()},
        "detail": game.insight.loss_details(),
        "timing": turns,
    }
    return {name: (kind, detail) for kind, details in kinds.items() for name, detail in details.items()}


def losses(run: Run) -> pl.DataFrame:
    """Among lost games: each cause's share, the game's own details, and when each cause strikes.

    A competitive game has no losses of the whole table, so there it describes how all the games ended.
    """
    game = run.experiment.game
    details, lost = _details(game), ~pl.col("won") if game.cooperative else pl.lit(True)
    measures = [Measure(name, pl.when(lost).then(d.value), d.share) for name, (_, d) in details.items()]
    means = group_means(run.games, [list(played_cells(run))], measures)
    if means.is_empty():
        raise CannotAnswer("no game was lost.")
    return means.select(
        pl.Series("kind", [details[name][0] for name in means["measure"]]),
        pl.col("measure").alias("detail"),
        pl.Series("meaning", [details[name][1].meaning for name in means["measure"]]),
        *("games", "mean", "low", "high"),
        pl.lit("losses" if game.cooperative else "games").alias("measure"),
        "share",
    )


def describe_losses(table: pl.DataFrame) -> str:
    causes = table.filter(pl.col("mean") > 0, kind="cause").sort("mean", descending=True).rows(named=True)
    shares = formatting.listed(
        f"{formatting.amount(row['mean'], True)} {formatting.spoken(row['detail'])}" for row in causes
    )
    details = [
        f"{formatting.amount(row['mean'], True)} {row['meaning']}"
        if row["share"]
        else f"{row['meaning']}: {formatting.amount(row['mean'], False)} on average"
        for row in table.filter(pl.col("mean") > 0, kind="detail").rows(named=True)
    ]
    games, among = causes[0]["games"], causes[0]["measure"]
    return formatting.sentences(
        f"Of {games:,} {among if games > 1 else _ONE[among]}, the endings were {shares}.",
        f"Among them, {'; '.join(details)}." if details else "",
    )
