"""Is it the change, or the bot? One comparison, repeated on several rungs and after equal retraining."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from tembo_sim.analysis.comparing import across_lineups
from tembo_sim.analysis.comparing.pairings import (
    Pairing,
    compare_pairings,
    joined,
    pair_across,
    pair_within,
    with_own_cells,
)
from tembo_sim.analysis.comparing.weak_lineups import equally_weak_lineups, policy_with_blind_spots
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.exploits import with_exploits
from tembo_sim.analysis.core.like_cells import with_caveat
from tembo_sim.analysis.core.measures import read_measure, win_name
from tembo_sim.analysis.core.rule_counts import cap_caveat
from tembo_sim.analysis.core.selection import (
    CannotAnswer,
    Playable,
    Where,
    as_experiment,
    is_policy_axis,
    without_policy_axes,
)
from tembo_sim.analysis.questions.ladder import SEARCH_GAMES, deals_for, read_rungs
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import declined_rules, learned_bots
from tembo_sim.experiment.execution.executor import cores
from tembo_sim.experiment.execution.progress import watched
from tembo_sim.experiment.plan.model import Cell, Experiment

HOLDS, DEPENDS, UNDECIDED, NO_DIFFERENCE = (
    "holds at every level",
    "depends on the bot",
    "undecided",
    "no clear difference",
)
_SATURATED = 0.02  # a rung that wins less often than this on both sides, or loses so, cannot show a change
_FEWEST_TO_SEE_SATURATION = 50  # deals
_IS_CLEAR = pl.col("verdict").is_in(["higher", "lower"])


def _seated(cell: Cell, rung: PolicySpec) -> Cell:
    """A restriction is part of the change that is being tested, so it stays."""
    never = cell.policies[0].parameters.get("never")
    return replace(cell, policies=(replace(rung, parameters={**rung.parameters, "never": never}) if never else rung,))


def _sides(first: Experiment, second: Experiment | None, baseline: Where | None) -> tuple[Experiment, list[Pairing]]:
    if any(map(is_policy_axis, baseline or ())):
        raise InputError("a robust comparison puts its own policies in the seats, so the baseline cannot be a policy.")
    first = without_policy_axes(first)
    if second is None:
        return first, pair_within(first, dict(enumerate(first.cells)), baseline)
    second = without_policy_axes(second)
    pairings = pair_across(first, dict(enumerate(first.cells)), second, dict(enumerate(second.cells)), baseline)
    return replace(joined(first, second), games=min(first.games, second.games)), pairings


def _retrained(cell_player: CellPlayer, pairings: Sequence[Pairing], games: int) -> Mapping[int, PolicySpec]:
    """Each side gets the same games of training, from the same weights and seed, on its own set-ups."""
    experiment, trainer = cell_player.experiment, cell_player.experiment.game.trainer
    assert trainer is not None
    sides = {pairings[0].baseline: sorted({pair[0] for p in pairings for pair in p.cells.values()})}
    sides |= {pairing.candidate: [pair[1] for pair in pairing.cells.values()] for pairing in pairings}
    specs: dict[int, PolicySpec] = {}
    jobs = cores(cell_player.jobs)
    with watched(cell_player.monitor, jobs):
        trained = learned_bots(experiment.game, experiment.policies)
    start = next(iter(trained.values()), experiment.game.policy(trainer.policy).shipped_data())
    for name, numbers in sides.items():
        cell_player.monitor.say(f"Retraining {trainer.policy} on {name} for {games:,} games.")
        setups = [experiment.cells[number].setup for number in numbers]
        with watched(cell_player.monitor, jobs):
            weights = trainer.train(setups, games, experiment.seed, start)
        spec = PolicySpec(trainer.policy, {trainer.parameter: f"{name}{trainer.suffix}"}, {trainer.parameter: weights})
        specs |= dict.fromkeys(numbers, spec)
    return specs


def robust_compare(
    experiment: Playable,
    other: Playable | None = None,
    *,
    baseline: Where | None = None,
    measure: str | None = None,
    rungs: Sequence[Any] | None = None,
    retrain: int = 0,
    search_games: int = SEARCH_GAMES,
    weaknesses: bool | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """The `overall` rows of `compare` for each rung, and for the learned policy after `retrain` games a side.

    Both sides play the first experiment's deals. `robust` is the verdict over the rungs that `can_use` the change.
    `weaknesses` adds rows for tables of equal win rate and different weakness: by default, unless `rungs` are named.
    """
    experiment = as_experiment(experiment)
    both, pairings = _sides(experiment, None if other is None else as_experiment(other), baseline)
    measure = read_measure(both, measure).name  # the rungs may play for different things
    specs, trainer = read_rungs(both, rungs), both.game.trainer
    if retrain and trainer is None:
        raise InputError(f"{both.game.name} has no policy that can be retrained.")
    dialled = policy_with_blind_spots(both.game)
    if weaknesses and dialled is None:
        raise InputError(
            f"{both.game.name} has no kinds of weakness to try: they need a team's policy with blind spots."
        )
    both, pairings = with_own_cells(both, pairings)
    both = replace(both, cells=tuple(_seated(cell, specs[-1]) for cell in both.cells))
    _check_sides_differ(both, pairings)
    levels = {spec.label: [_seated(cell, spec) for cell in both.cells] for spec in specs}
    tables = []
    with CellPlayer(
        both, [read_measure(both, measure), read_measure(both, win_name(both))], jobs, progress
    ) as cell_player:
        cell_player.teach(both.cells)
        if retrain and trainer is not None:
            trained = _retrained(cell_player, pairings, retrain)
            levels[f"{trainer.policy}, retrained"] = [_seated(cell, trained[n]) for n, cell in enumerate(both.cells)]
        deals = {name: deals_for(both, cells, cells[0].policies[0], search_games) for name, cells in levels.items()}
        for name, cells in levels.items():
            cell_player.expect(cells, len(deals[name]))
        for name, cells in levels.items():
            sample = cell_player.sample(cells, cell_player.play(cells, deals[name]))
            capped = cap_caveat(sample)
            own = capped and f"With {name} playing: {capped}"
            table = with_caveat(compare_pairings(sample, pairings, measure), sample, both.axes, own=own)
            table = with_exploits(table, sample) if name == specs[-1].label else table
            usable = [pairing.candidate for pairing in pairings if _can_use_change(sample.experiment, pairing)]
            table = table.filter(scope="overall").with_columns(can_use=pl.col("candidate").is_in(usable))
            tables.append(table.select(pl.lit(name).alias("policy"), pl.all()))
        if dialled is not None and (not rungs if weaknesses is None else weaknesses):
            tables += _by_weakness(cell_player, pairings, measure)
    parts = pl.concat(tables, how="diagonal").partition_by("candidate", maintain_order=True)
    table = pl.concat(
        part.with_columns(robust=pl.lit(robust_verdict(_rungs(part).filter("can_use")))) for part in parts
    )
    added = pl.selectors.by_name("can_use", "weakness", "matched_rate", "across_tables", require_all=False)
    return table.select(~added, added)


def _can_use_change(experiment: Experiment, pairing: Pairing) -> bool:
    """False if the two sides differ in a rule that their policy does not know how to use."""
    declined = [declined_rules(experiment.game, cell.setup, cell.policies[0]) for cell in experiment.cells]
    return all(declined[before] == declined[after] for before, after in pairing.cells.values())


def _by_weakness(cell_player: CellPlayer, pairings: Sequence[Pairing], measure: str | None) -> list[pl.DataFrame]:
    cells = cell_player.experiment.cells
    baselines = [cells[number] for number in sorted({pair[0] for p in pairings for pair in p.cells.values()})]
    rate, weak = equally_weak_lineups(cell_player, lambda spec: [_seated(cell, spec) for cell in baselines])
    if len(weak) < 2:
        cell_player.monitor.notice(
            "kinds of weakness were not compared: the dials hardly move the baseline's win rate."
        )
        return []
    seated = [[_seated(cell, spec) for cell in cells] for spec in weak.values()]
    rows = across_lineups.compare_across(cell_player, seated, pairings, measure)
    names = pl.DataFrame({"policy": [spec.label for spec in weak.values()], "weakness": list(weak)})
    return [names[rows["table"]].hstack(rows.drop("table")).with_columns(matched_rate=rate)]


def _rungs(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("weakness").is_null()) if "weakness" in rows.columns else rows


def _check_sides_differ(experiment: Experiment, pairings: Sequence[Pairing]) -> None:
    cells = [replace(cell, labels={}) for cell in experiment.cells]
    if all(cells[a] == cells[b] for pairing in pairings for a, b in pairing.cells.values()):
        raise CannotAnswer("the two sides differ only in their policy, if at all, so there is no change to repeat.")


def _saturated() -> pl.Expr:
    means = pl.col("baseline_mean"), pl.col("candidate_mean")
    at_an_end = (pl.max_horizontal(means) < _SATURATED) | (pl.min_horizontal(means) > 1 - _SATURATED)
    return pl.col("share") & at_an_end


def _agrees_without_room(rows: pl.DataFrame) -> pl.DataFrame:
    """The unclear rungs that move as the clear ones do, but are too near 0 or 100% to show half of their effect."""
    clear = rows.filter(_IS_CLEAR)
    if clear["verdict"].n_unique() != 1:
        return rows.clear()
    rises, least = clear["verdict"][0] == "higher", clear["difference"].abs().to_numpy().min()
    room = 1 - pl.col("baseline_mean") if rises else pl.col("baseline_mean")
    agrees = pl.col("difference") > 0 if rises else pl.col("difference") < 0
    return rows.filter(~_IS_CLEAR & ~_saturated() & pl.col("share") & agrees & (room < least / 2))


def robust_verdict(rows: pl.DataFrame) -> str:
    """A rung that shows nothing counts against the change only if it rules out half of the smallest clear effect."""
    rows = rows.with_row_index("rung")
    clear, agreeing = rows.filter(_IS_CLEAR), _agrees_without_room(rows)
    unclear = rows.filter(~_IS_CLEAR & ~_saturated()).join(agreeing, "rung", how="anti")
    if clear.is_empty():
        return NO_DIFFERENCE
    if clear["verdict"].n_unique() > 1:
        return DEPENDS
    if unclear.is_empty():
        return HOLDS if len(clear) + len(agreeing) > 1 else UNDECIDED
    reach = (unclear["high"] if clear["verdict"][0] == "higher" else -unclear["low"]).fill_null(float("inf"))
    return DEPENDS if reach.to_numpy().min() < clear["difference"].abs().to_numpy().min() / 2 else UNDECIDED


def _describe_candidate(rows: pl.DataFrame) -> str:
    first = rows.row(0, named=True)
    left_out = pl.col("can_use") & _saturated() & ~_IS_CLEAR
    few = pl.col("deals") < _FEWEST_TO_SEE_SATURATION
    reasons = [
        f"{name}, which played only {formatting.counted(deals, 'deal')}"
        for name, deals in rows.filter(left_out & few).select("policy", "deals").rows()
    ]
    if alike := rows.filter(left_out & ~few)["policy"].to_list():
        reasons.append(f"{formatting.listed(alike)}, where nearly all games end alike on both sides")
    if unable := rows.filter(~pl.col("can_use"))["policy"].to_list():
        reasons.append(f"{formatting.listed(unable)}, which cannot use the rule")
    cramped = _agrees_without_room(rows.filter("can_use"))["policy"].to_list()
    verdict = {
        HOLDS: "holds at every level",
        DEPENDS: "depends on the bot",
        UNDECIDED: "is clear for some bots. More games or rungs would show whether it holds for all",
        NO_DIFFERENCE: "is not clear at any level",
    }[first["robust"]]
    return formatting.sentences(
        f"With {formatting.listed(rows['policy'])} playing, "
        f"the difference between {first['candidate']} and {first['baseline']} {verdict}.",
        f"For {formatting.listed(cramped)} it points the same way, with too little room to be clear."
        if cramped
        else "",
        f"That leaves out {', and '.join(reasons)}." if reasons else "",
    )


def _describe_weaknesses(weak: pl.DataFrame) -> str:
    """Whom the change helps. Tables are told apart only if they clearly differ."""
    rows = weak.sort("difference").rows(named=True)
    opening = f"Apart from those bots, {len(rows)} tables were tried, each weak in its own way."
    if rows[0]["across_tables"] in (across_lineups.ALIKE, across_lineups.UNDECIDED):
        low, high = (formatting.gap(row["difference"], row["share"], "+") for row in (rows[0], rows[-1]))
        spread = f"from {low} to {high}{' points' * rows[0]['share']}"
        return f"{opening} No kind of weakness is clearly affected more than another: the changes run {spread}."
    most, least = sorted((rows[0], rows[-1]), key=lambda row: -abs(row["difference"]))
    verb = ("helps" if most["difference"] > 0 else "hurts") if most["measure"] == "won" else "affects"
    first, second = (formatting.change(r["difference"], r["low"], r["high"], r["share"]) for r in (most, least))
    return (
        f"{opening} Among these, the change {verb} most a table that {most['weakness']}: "
        f"{first}, against {second} for one that {least['weakness']}."
    )


def describe_robust_compare(table: pl.DataFrame) -> str:
    weak = table.drop_nulls("weakness") if "weakness" in table.columns else table.clear()
    findings = []
    for (candidate,), rungs in _rungs(table).partition_by("candidate", as_dict=True, maintain_order=True).items():
        own = weak.filter(candidate=candidate)
        findings.append(formatting.sentences(_describe_candidate(rungs), _describe_weaknesses(own) if len(own) else ""))
    finding = formatting.sentences(
        formatting.first_of(findings, 3, "more candidate"),
        f"Each weak table was set to win about {weak['matched_rate'][0]:.0%} of the baseline's games."
        if len(weak)
        else "",
        formatting.caveat(table),
    )
    return formatting.after_exploits(table, finding)
