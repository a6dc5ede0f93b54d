"""What share of a run's losses were down to choices, from quick reviews of a random sample of them."""

from contextlib import closing
from typing import Any

import polars as pl

from tembo_sim.analysis.core.like_cells import distinct_games
from tembo_sim.analysis.core.sampled_games import sampled_games
from tembo_sim.analysis.core.selection import Run, played_cells
from tembo_sim.analysis.reviewing.decisions import judge_decisions, judging_policy
from tembo_sim.analysis.reviewing.verdicts import BLUNDER, CAUSES, RIVALS, SLIPS, sides, verdict
from tembo_sim.engine.contract.insight import Detail
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.storage.row_schema import KEY

QUICKER = 4  # a quick review has this many times fewer rollouts
_ANY_SEED = 1


def _sample_of_losses(run: Run, games: int) -> pl.DataFrame:
    """In a competitive game, any game that has a winner has losers."""
    game = run.experiment.game
    scored = pl.col("outcome").is_in([outcome.name for outcome in game.outcomes if outcome.scored])
    lost = distinct_games(run).filter(~pl.col("won") if game.cooperative else scored).select(KEY)
    # A cell has another number in a stored run than in a part of its file, and both should give the same sample.
    places = {number: place for place, number in enumerate(played_cells(run))}
    cell = pl.col("cell").replace_strict(places, default=0, return_dtype=pl.Int64)
    order = pl.struct(cell, pl.col("deal", "play").cast(pl.Int64)).hash(_ANY_SEED)
    return lost.bottom_k(games, by=order).collect(engine="streaming").sort(KEY)


def blamed_losses(run: Run, games: int, jobs: int | None, monitor: Monitor) -> pl.DataFrame:
    """A row for each reviewed loss: its `cause`, the `kind` of move that cost most in its decline, and the `policy`."""
    spec, keys = judging_policy(run.experiment.game, playing=run.experiment.policies), _sample_of_losses(run, games)
    rows: list[tuple[Any, ...]] = []
    with closing(monitor), on_compile(monitor.compiling, jobs):
        monitor.advance(0, len(keys))
        for number, (deal, first, moves) in enumerate(sampled_games(run, keys), 1):
            rollouts = first.match.game.insight.review_rollouts // QUICKER
            for side in sides(judge_decisions(first, moves, spec, rollouts, number, jobs, quick=True)).values():
                found = verdict(side)
                costs = found.decisive.group_by("kind", maintain_order=True).agg(pl.sum("cost"))
                rows.append((0, deal, found.cause, costs["kind"][costs["cost"].arg_max() or 0], spec.label))
            monitor.advance(number, len(keys))
    schema = {"cell": pl.Int32, "deal": pl.Int64, "cause": pl.String, "kind": pl.String, "policy": pl.String}
    return pl.DataFrame(rows, schema=schema, orient="row").drop_nulls("cause")


def blame_details(blamed: pl.DataFrame, cooperative: bool) -> dict[str, tuple[str, Detail]]:
    """The shares to report, by name, each with its kind."""
    by_choices = pl.col("cause").is_in([BLUNDER, SLIPS])
    kinds = blamed.filter(by_choices).group_by("kind").len().sort("len", "kind", descending=[True, False])["kind"]
    causes = {name: meaning for name, meaning in CAUSES.items() if name != RIVALS or not cooperative}
    return {
        "choices": ("blame", Detail(f"down to choices, as {blamed['policy'][0]} judges them", by_choices)),
        **{name: ("blame", Detail(meaning, pl.col("cause") == name)) for name, meaning in causes.items()},
        **{
            f"choices_{kind.replace(' ', '_')}": (
                "choice",
                Detail(f'lost mostly by "{kind}" moves', by_choices & (pl.col("kind") == kind)),
            )
            for kind in kinds
        },
    }
