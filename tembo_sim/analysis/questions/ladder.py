"""What does skill gain? Is it the change, or the bot? Both questions walk the game's ladder of policies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting, selection
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress, renumbered
from tembo_sim.analysis.core.contrasts import paired_contrasts
from tembo_sim.analysis.core.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.core.measures import Measure, read_measure, seat_mean
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Playable, Run, seated_among, without_policy_axes
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal
from tembo_sim.experiment.reading import read_policy
from tembo_sim.experiment.reading.ladders import ladder_of
from tembo_sim.experiment.reading.policies import lineup_label

SEARCH_GAMES = 200
_FEWEST_DEALS = 5


def read_rungs(experiment: Experiment, rungs: Sequence[Any] | None) -> list[PolicySpec]:
    game = experiment.game
    if not game.has_decisions:
        raise CannotAnswer(f"{game.name} has no decisions, so every policy plays it alike.")
    if not rungs:
        return ladder_of(game, experiment.policies)
    lineups = [read_policy(game, rung) for rung in rungs]
    if any(len(lineup) > 1 for lineup in lineups):
        raise InputError("a rung is one policy, not a list.")
    return list({lineup[0].label: lineup[0] for lineup in lineups}.values())


def deals_for(experiment: Experiment, cells: Sequence[Cell], rung: PolicySpec, search_games: int) -> range:
    """The deals that a rung plays: all of them or, if it searches, enough for about `search_games` games."""
    if not experiment.game.insight.is_slow(experiment.game, rung):
        return range(experiment.games)
    games_a_deal = sum(plays_a_deal(experiment, cell) for cell in cells)
    return range(min(experiment.games, max(search_games // games_a_deal, _FEWEST_DEALS)))


def ladder(
    experiment: Playable,
    *,
    rungs: Sequence[Any] | None = None,
    search_games: int = SEARCH_GAMES,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """Play each rung, weakest first, and give `skill_gain`. In a competitive game each sits among the weakest."""
    experiment = selection.as_experiment(experiment)
    base, specs, game = without_policy_axes(experiment), read_rungs(experiment, rungs), experiment.game
    if len(specs) < 2:
        raise CannotAnswer(f"a ladder needs two rungs. Name them, weakest first, from: {', '.join(game.policies)}.")

    def seated(cell: Cell, spec: PolicySpec) -> Cell:
        return replace(seated_among(game, cell, spec, specs[0]), labels={"policy": spec.label, **cell.labels})

    steps = [[seated(cell, spec) for cell in base.cells] for spec in specs[0 if game.cooperative else 1 :]]
    whole = replace(base, cells=tuple(cell for step in steps for cell in step), axes=("policy", *base.axes))
    deals = [deals_for(base, step, step[0].policies[0], search_games) for step in steps]
    parts = []
    with CellPlayer(whole, [read_measure(whole)], jobs, progress) as cell_player:
        for step, some in zip(steps, deals, strict=True):
            cell_player.expect(step, len(some))
        for index, (step, some) in enumerate(zip(steps, deals, strict=True)):
            parts.append(renumbered(cell_player.play(step, some), range(index * len(step), (index + 1) * len(step))))
    return skill_gain(cell_player.sample(whole.cells, pl.concat(parts)))


def skill_gain(run: Run) -> pl.DataFrame:
    """Each policy's win rate or score, and its gain over the run's weakest on the same deals.

    In a competitive game it is that of a mixed line-up's first policy, and its gain over an even share.
    """
    skill = [axis for axis in run.experiment.axes if selection.is_policy_axis(axis)]
    run = like_cells(run, skill or ["policy"])
    gains = _gain_over_weakest(run, skill) if run.experiment.game.cooperative else _gain_over_even(run)
    return with_caveat(gains, run, skill)


def _gain_over_weakest(run: Run, skill: Sequence[str]) -> pl.DataFrame:
    experiment, cells = run.experiment, selection.played_cells(run)
    groups = selection.group_cells(experiment.game, cells, skill)
    if len(groups) < 2:
        raise CannotAnswer("this run has one policy. Sweep `policy`, or give `ladder` the experiment file.")
    measure, levels = read_measure(experiment), list(groups.values())
    means = group_means(distinct_games(run), levels, [measure])
    others = [axis for axis in experiment.axes if axis not in skill]
    contexts = [selection.group_cells(experiment.game, {n: cells[n] for n in level}, others) for level in levels]
    weakest = contexts[means["group"][(measure.sign * means["mean"]).arg_min() or 0]]
    contrasts = [[(weakest[key][0], level[key][0]) for key in level if key in weakest] for level in contexts]
    if not all(contrasts):
        raise CannotAnswer("some policies have no cell in common with the others yet. Finish the run.")
    gains = paired_contrasts(run, contrasts, measure)
    unchanged = pl.col("group") == contexts.index(weakest)
    gains = gains.select(group="contrast", gain="difference", gain_low="low", gain_high="high")
    gains = gains.with_columns(pl.when(unchanged).then(0.0).otherwise(n).alias(n) for n in ("gain_low", "gain_high"))
    names = [formatting.naming(skill, key) for key in groups]
    return _gain_frame(means.join(gains, "group", how="left"), names, measure)


def _gain_over_even(run: Run) -> pl.DataFrame:
    cells = {number: cell for number, cell in selection.played_cells(run).items() if selection.is_mixed(cell)}
    if not cells:
        raise CannotAnswer(
            "every seat has the same policy. Give `policy` a list, or give `ladder` the experiment file."
        )
    groups: dict[str, list[int]] = {}
    for number, cell in cells.items():
        groups.setdefault(lineup_label(cell.policies), []).append(number)
    measure = read_measure(run.experiment)
    means = group_means(distinct_games(run), groups.values(), [measure])
    if means.is_empty():
        raise measure.never_measured()
    if measure.share:
        even = pl.Series([1 / len(cells[numbers[0]].policies) for numbers in groups.values()]).gather(means["group"])
        edges = means.select(pl.col("mean", "low", "high") - even)
    else:
        edge = replace(measure, value=measure.value - seat_mean(run.experiment, measure.name))
        edges = group_means(distinct_games(run), groups.values(), [edge])
    gains = {"gain": edges["mean"], "gain_low": edges["low"], "gain_high": edges["high"]}
    return _gain_frame(means.with_columns(**gains), list(groups), measure).with_columns(over=pl.lit("even"))


def _gain_frame(means: pl.DataFrame, names: Sequence[str], measure: Measure) -> pl.DataFrame:
    columns = ("games", "mean", "low", "high", "gain", "gain_low", "gain_high", "measure", "share")
    means = means.sort("group")
    return means.select(pl.Series("policy", names).gather(means["group"]), *columns, sign=measure.sign)


def describe_skill_gain(table: pl.DataFrame) -> str:
    rows = table.drop_nulls("gain").sort(pl.col("gain") * pl.col("sign"), maintain_order=True).rows(named=True)
    best, weakest = rows[-1], rows[0]
    gain = formatting.change(best["gain"], best["gain_low"], best["gain_high"], best["share"])
    if "over" not in best:
        of_what = "" if best["share"] else f" in {formatting.measure_words(best['measure'])}"
        finding = f"From {weakest['policy']} to {best['policy']}, skill is worth {gain}{of_what}."
    else:
        mean, name = formatting.amount(best["mean"], best["share"]), formatting.spoken(best["measure"])
        does = f"takes {mean} of the wins" if best["share"] else f"has a mean {name} of {mean}"
        finding = f"In the line-up {best['policy']}, the first {does}. Skill is worth {gain}."
    return formatting.sentences(finding, formatting.caveat(table))


describe_ladder = describe_skill_gain
