"""Are the star ratings right? Is solo as hard as four players?"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.paced_games import measured
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Run, check_names, group_cells, is_policy_axis, played_cells
from tembo_sim.statistics.differences import ALPHA, holm, unpaired


def ranking(run: Run, of: str | None = None, *, measure: str | None = None) -> pl.DataFrame:
    """The values of one axis from the best mean to the worst, for each policy, variant and player count.

    The default axis is the one that the game gives stars to. `measured_stars` hands the same stars out by rank.
    A value is `misrated` if that changes its stars and it is clearly out of order with one that has other stars.
    One with no stars is unrated, and takes no part in that.
    """
    experiment, cells = run.experiment, played_cells(run)
    game, insight = experiment.game, experiment.game.insight
    varied = [axis for axis in experiment.axes if len(group_cells(game, cells, [axis])) > 1]
    if of is None:
        choices = [insight.rated, *(a for a in varied if a != "players" and not is_policy_axis(a)), *varied]
        of = next((axis for axis in choices if axis in varied), None)
    check_names(experiment, [of] if of else [])
    if of is None or len(group_cells(game, cells, [of])) < 2:
        raise CannotAnswer(f"there is nothing to rank: sweep {of or insight.rated or 'a setting'} over several values.")
    skill = [] if is_policy_axis(of) else [a for a in experiment.axes if is_policy_axis(a)] or ["policy"]
    apart = [of, "variant", "players", *skill]
    chosen = read_measure(experiment, measure)
    run = measured(like_cells(run, apart), chosen)
    groups = group_cells(game, played_cells(run), apart)
    if len({value for value, *_ in groups}) < 2:
        raise CannotAnswer(f"no two values of {of} have been played with the same settings yet. Finish the run.")
    means = group_means(distinct_games(run), groups.values(), [chosen])
    if means.is_empty():
        raise chosen.never_measured()
    names = pl.DataFrame(
        [
            (
                formatting.naming(skill, level) or "each policy",
                None if of == "players" else players,
                of,
                formatting.value_words(value),
                (insight.stars(cells[numbers[0]].setup) or None) if of == insight.rated else None,
            )
            for (value, _, players, *level), numbers in groups.items()
        ],
        schema={"policy": pl.String, "players": pl.Int64, "subject": pl.String, "name": pl.String, "stars": pl.Int64},
        orient="row",
    )
    table = names[means["group"]].hstack(means.select("games", "mean", "low", "high", "measure", "share"))
    if of != "variant" and "variant" in varied:
        table = table.with_columns(variant=pl.Series([variant for _, variant, *_ in groups]).gather(means["group"]))
    return with_caveat(pl.concat(_ranked(part, chosen.sign) for part in rankings_of(table)), run, apart)


def rankings_of(table: pl.DataFrame) -> list[pl.DataFrame]:
    """The rows of each policy, variant and player count."""
    return table.partition_by(
        pl.selectors.by_name("policy", "variant", "players", require_all=False), maintain_order=True
    )


def _ranked(part: pl.DataFrame, sign: int) -> pl.DataFrame:
    part = part.sort("mean", descending=sign > 0, maintain_order=True)
    rated = np.flatnonzero(part["stars"].is_not_null() & (part["measure"] == "won"))
    stars = part["stars"].gather(rated).to_numpy()
    measured, misrated = pl.Series([None] * len(part), dtype=pl.Int64), np.zeros(len(part), bool)
    if len(rated):
        measured.scatter(rated, np.sort(stars))
        out_of_order = _out_of_order(part[rated].select("mean", "low", "high").to_numpy().T, stars)
        misrated[rated] = out_of_order & (np.sort(stars) != stars)
    return part.select(
        *("policy", "players", "subject", "name", "stars"),
        pl.col("mean").rank("min", descending=sign > 0).cast(pl.Int64).alias("rank"),
        *("games", "mean", "low", "high"),
        measured.alias("measured_stars"),
        pl.Series("misrated", misrated),
        pl.selectors.by_name("measure", "share", "variant", require_all=False),
    )


def _out_of_order(estimates: np.ndarray, stars: np.ndarray) -> np.ndarray:
    """Shared deals make cells alike, if anything, so to treat them as independent errs towards the published stars."""
    easier, harder = np.nonzero(stars[:, None] < stars)
    difference = unpaired(estimates[:, easier], estimates[:, harder])
    wrong = (holm(difference.p_value) < ALPHA) & (difference.value > 0)
    return np.isin(np.arange(len(stars)), [*easier[wrong], *harder[wrong]])


def _name(row: formatting.Row) -> str:
    return formatting.naming([row["subject"]], [int(row["name"]) if row["subject"] == "players" else row["name"]])


def _describe_stars(rows: Sequence[formatting.Row]) -> str:
    if len({row["stars"] for row in rows if row["measured_stars"] is not None}) < 2:
        return ""
    wrong = [
        f"{_name(row)} has {formatting.counted(row['stars'], 'star')} but plays like {row['measured_stars']}"
        for row in rows
        if row["misrated"]
    ]
    if len(wrong) > 2:
        return f"{len(wrong):,} star ratings are clearly out of order."
    return f"By these results, {formatting.listed(wrong)}." if wrong else "No star rating is clearly out of order."


def _describe_order(rows: Sequence[formatting.Row]) -> str:
    first, last = sorted((rows[0], rows[-1]), key=lambda row: -row["mean"])
    who = first["policy"] + (
        "" if first["players"] is None else f" at {formatting.counted(first['players'], 'player')}"
    )
    who += f" {formatting.with_name(first['variant'])}" if "variant" in first else ""
    what = formatting.measure_words(first["measure"], first["share"])
    if first["mean"] == last["mean"]:
        return f"For {who}, {what} is {formatting.amount(first['mean'], first['share'])} throughout."
    if formatting.overlap(first, last):
        span = f"{formatting.amount(last['mean'], last['share'])} to {formatting.amount(first['mean'], first['share'])}"
        return f"For {who}, {what} runs from {span} by {first['subject']}, which could be chance."
    top, bottom = f"{_name(first)} is easiest", f"{_name(last)} hardest"
    if first["measure"] != "won":
        top, bottom = (
            f"{what} is highest {formatting.with_name(_name(first))}",
            f"lowest {formatting.with_name(_name(last))}",
        )
    high, low = (formatting.amount(row["mean"], row["share"]) for row in (first, last))
    order = f"For {who}, {top} ({high}) and {bottom} ({low})."
    return formatting.sentences(order, _describe_stars(rows))


def describe_ranking(table: pl.DataFrame) -> str:
    orders = [_describe_order(part.rows(named=True)) for part in rankings_of(table)]
    return formatting.sentences(
        formatting.first_of(orders, 1 if len(orders) > 2 else 2, "more ranking"), formatting.caveat(table)
    )
