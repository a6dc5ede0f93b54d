"""Which components swing the game? Only what the deal randomises is used, so an effect is a cause."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.contrasts import effect_frame
from tembo_sim.analysis.core.like_cells import with_caveat
from tembo_sim.analysis.core.measures import of_each_game, read_measure
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.contract.insight import Factor
from tembo_sim.engine.contract.match import Match
from tembo_sim.statistics.by_deal import deal_blocks
from tembo_sim.statistics.differences import t_difference

_MOST_CELLS = 240
_DEALS_A_BLOCK = 4096
_FEWEST_DEALS = 30  # with the factor and without it; on fewer, a robust error is itself unreliable

Name = tuple[str, str]


def component_effects(run: Run, *, measure: str | None = None, deals: int | None = None) -> pl.DataFrame:
    """The change in the mean when a deal brings a component, against the same cell's deals that do not.

    It reads the run's first deals, up to `deals` in all cells together; the default takes a few seconds.
    """
    experiment, chosen = run.experiment, of_each_game(read_measure(run.experiment, measure))
    cells = played_cells(run)
    # Not evenly spaced: a stride could keep step with an axis and see only one of its values.
    numbers = np.random.default_rng(0).permutation(list(cells))[:_MOST_CELLS].tolist()
    matches = {number: Match(experiment.game, cells[number].setup, cells[number].pin) for number in numbers}
    deals = max((deals or experiment.game.insight.most_dealt) // len(numbers), 2 * _FEWEST_DEALS)
    means = (
        run.games.filter(pl.col("cell").is_in(numbers), pl.col("deal") < deals)
        .group_by("cell", "deal")
        .agg(value=chosen.value.mean(), games=chosen.value.count())
        .drop_nulls()
        .collect(engine="streaming")
    )
    if means.is_empty():
        raise chosen.never_measured()
    if not means.group_by("cell").agg(pl.n_unique("value") > 1)["value"].any():
        raise CannotAnswer(f"{chosen.name} is the same in every game of a cell, so no component moves it.")
    sums: dict[Name, np.ndarray] = {}
    for block in deal_blocks(means.lazy(), _DEALS_A_BLOCK * len(numbers)):
        for name, terms in _deal_terms(block, matches, experiment.seed).items():
            sums[name] = sums.get(name, 0) + _moments(terms)
    sums = {name: moments for name, moments in sorted(sums.items()) if min(moments[5:7]) >= _FEWEST_DEALS}
    if not sums:
        raise CannotAnswer("the deals of this run vary too little, or are too few, to show what a component does.")
    sample = ""
    if len(numbers) < len(cells) or run.games.select(pl.max("deal")).collect(engine="streaming").item() >= deals:
        which = "each cell" if len(numbers) == len(cells) else f"{len(numbers):,} of the {len(cells):,} cells"
        sample = f"This rests on up to {deals:,} deals of {which}."
    return with_caveat(effect_frame(_slopes(list(sums), np.array(list(sums.values())).T), chosen), run, own=sample)


def _deal_terms(block: pl.DataFrame, matches: Mapping[int, Match], seed: int) -> dict[Name, np.ndarray]:
    """For each factor, by deal: the sums of a regression within cells, deals with it and without, and games."""
    start, span = block["deal"].to_numpy().min(), int(np.ptp(block["deal"].to_numpy())) + 1
    terms: dict[Name, np.ndarray] = {}
    for (number,), cell in block.partition_by("cell", as_dict=True).items():
        deals, value, games = (cell[name].to_numpy() for name in ("deal", "value", "games"))
        factors = [f for f in matches[number].game.insight.dealt(matches[number], seed, deals) if _varies(f)]
        residual, variance, place = value - value.mean(), value.var(), deals - start
        for factor in factors:
            centred = factor.present - factor.present.mean()
            rows = terms.setdefault((factor.kind, factor.name), np.zeros((6, span)))
            spread = centred**2
            rows[:, place] += centred * residual, spread, factor.present, ~factor.present, games, spread * variance
    return terms


def _varies(factor: Factor) -> bool:
    return bool(factor.present.any() and not factor.present.all())


def _moments(terms: np.ndarray) -> np.ndarray:
    top, bottom, with_it, without_it, games, null_scatter = terms
    counts = np.count_nonzero(with_it), np.count_nonzero(without_it), games.sum(), null_scatter.sum()
    return np.array([top.sum(), bottom.sum(), top @ top, top @ bottom, bottom @ bottom, *counts])


def _slopes(names: Sequence[Name], moments: np.ndarray) -> pl.DataFrame:
    """Least squares with a fixed effect for each cell, and errors clustered by deal."""
    top, bottom, top_squares, products, bottom_squares, with_it, without_it, games, null_scatter = moments
    slope, rarer = top / bottom, np.minimum(with_it, without_it)
    # Where wins are rare, a component that happened to see none would look certain by its own scatter alone.
    scatter = np.maximum(top_squares - 2 * slope * products + slope**2 * bottom_squares, null_scatter)
    effect = t_difference(slope, np.sqrt(scatter * rarer / (rarer - 1)) / bottom, rarer - 1)
    return pl.DataFrame(names, schema=["kind", "name"], orient="row").with_columns(
        games=games.astype(np.int64), effect=slope, low=effect.low, high=effect.high, p_value=effect.p_value
    )


def describe_effect(row: formatting.Row, cause: str) -> str:
    """A clear row of an effect table."""
    what, size = (
        formatting.measure_words(row["measure"], row["share"]),
        formatting.gap_with_unit(abs(row["effect"]), row["share"]),
    )
    moves = f"adds {size} to" if row["effect"] > 0 else f"takes {size} off"
    return f"{cause} {moves} {what} on average ({formatting.size_range(row, 'effect')})."


def describe_effects(table: pl.DataFrame, thing: str, cause: Callable[[str], str]) -> str:
    """The strongest clear row, whose name `cause` makes a subject of; or how large an effect could still be hiding."""
    share, what = table["share"][0], formatting.measure_words(table["measure"][0], table["share"][0])
    clear = table.filter("clear")
    if clear.is_empty():
        reach = table.select(((pl.col("high") - pl.col("low")) / 2).median()).item()
        hiding = f"An effect of under {formatting.gap_with_unit(reach, share)} could be missed." if reach else ""
        return formatting.sentences(f"No {thing} clearly changes {what}.", hiding)
    others = f"The table has {formatting.counted(len(clear) - 1, 'smaller clear effect')}." if len(clear) > 1 else ""
    return formatting.sentences(describe_effect(clear.row(0, named=True), cause(clear["name"][0])), others)


def describe_component_effects(table: pl.DataFrame) -> str:
    finding = describe_effects(table, "part of the deal", 'A deal with "{}"'.format)
    return formatting.sentences(finding, formatting.caveat(table))
