"""Why did we lose? What the rows of the lost games say."""

import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.like_cells import distinct_games, with_caveat
from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.analysis.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.insight import Detail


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
    means = group_means(distinct_games(run), [list(played_cells(run))], measures)
    if means.is_empty():
        raise CannotAnswer("no game was lost.")
    table = means.select(
        pl.Series("kind", [details[name][0] for name in means["measure"]]),
        pl.col("measure").alias("detail"),
        pl.Series("meaning", [details[name][1].meaning for name in means["measure"]]),
        *("games", "mean", "low", "high"),
        pl.lit("losses" if game.cooperative else "games").alias("measure"),
        "share",
    )
    return with_caveat(table, run)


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
    return formatting.sentences(*findings, formatting.caveat(table))
