"""What is each card of a game's own tables worth? How it is used, and the same deals played without it.

Where seats compete and play alike, removing a card cannot move their shares of the wins. So one seat, each in turn, is
kept from choosing the card while its rivals still can.
"""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress, renumbered
from tembo_sim.analysis.core.contrasts import paired_effects
from tembo_sim.analysis.core.like_cells import with_caveat
from tembo_sim.analysis.core.measures import Measure, goal_name, read_measure, seat_columns
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.sampled_games import sampled_games
from tembo_sim.analysis.core.selection import CannotAnswer, Run, is_mixed
from tembo_sim.engine.contract.insight import Card
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError, PolicyError, RuleError
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.storage.row_schema import KEY

Name = tuple[str, str]  # a card's kind, and its name
Cards = Sequence[Sequence[Card]]  # by cell

REMOVED, WITHHELD = "removed", "withheld"
_SAMPLE = 1000  # games that are replayed to count the uses
_TRIAL_DEALS = 100
_RATES = [Measure(name, pl.col(name), share=True) for name in ("used", "win_rate")]


def _change_and_measure(experiment: Experiment, cards: Cards, measure: str | None) -> tuple[str, str]:
    if experiment.game.cooperative:
        return REMOVED, measure or goal_name(experiment)
    by_seat = read_measure(experiment, measure).name if measure else goal_name(experiment).removesuffix("_0")
    has_rivals = all(cell.setup.settings.players > 1 for cell in experiment.cells)
    if has_rivals and seat_columns(experiment, by_seat) and any(card.withheld for own in cards for card in own):
        return WITHHELD, by_seat
    can_move = experiment.seat_score is not None or all(map(is_mixed, experiment.cells))
    return REMOVED, measure or (by_seat if can_move else "turns")


def _withheld(cell: Cell, restriction: str) -> Cell:
    """A mixed line-up is rotated, so the first policy takes each seat in turn."""
    first, *others = cell.policies * (cell.setup.settings.players // len(cell.policies))
    never = [*first.parameters.get("never", ()), restriction]
    return replace(cell, policies=(replace(first, parameters={**first.parameters, "never": never}), *others))


def _without_each(experiment: Experiment, cards: Cards, change: str) -> dict[Name, dict[int, Cell]]:
    found: dict[Name, dict[int, Cell]] = {}
    for number, cell in enumerate(experiment.cells):
        for card in cards[number]:
            cells = found.setdefault((card.kind, card.name), {})
            if change == REMOVED:
                cells[number] = replace(cell, setup=card.without_it)
            elif card.withheld:
                cells[number] = _withheld(cell, card.withheld)
    return found


def _last_line(error: Exception) -> str:
    return str(error).strip().splitlines()[-1]


def _unplayable(
    experiment: Experiment, without: Mapping[Name, Mapping[int, Cell]], monitor: Monitor
) -> dict[Name, str]:
    """Try a few random games without each card, so that no bot is taught on a set-up whose rules fail."""
    problems, deals, done = {}, np.arange(_TRIAL_DEALS), 0
    monitor.say("First, a few random games check that the rules work without each card.")
    monitor.advance(0, planned := _TRIAL_DEALS * sum(map(len, without.values())))
    for name, cells in without.items():
        try:
            for cell in cells.values():
                match = Match(experiment.game, cell.setup, cell.pin)
                Lineup(match, [PolicySpec("random")] * match.seats).play(experiment.seed, deals, np.zeros_like(deals))
        except InputError as error:  # as when `setup` deals that very card
            problems[name] = _last_line(error)
        monitor.advance(done := done + _TRIAL_DEALS * len(cells), planned)
    return problems


def _uses(run: Run, cards: Cards, names: Sequence[Name]) -> pl.DataFrame:
    """Replay some games, to find how often a seat or a team uses each card and how often it then wins."""
    game, deals = run.experiment.game, max(1, _SAMPLE // len(cards))
    games = run.games.filter(pl.col("cell") < len(cards), pl.col("deal") < deals).select(KEY).collect()
    keys = games.filter(pl.col("play") == pl.col("deal") % (pl.max("play").over("cell") + 1))  # each seating in turn
    places, rows = {name: place for place, name in enumerate(names)}, []
    for number, (deal, first, moves) in zip(keys["cell"], sampled_games(run, keys), strict=True):
        used, last = game.insight.cards_used(first, moves), [first, *first.after_each(moves)][-1]
        used = {(0, card) for _, card in used} if game.cooperative else used
        for seat in range(1 if game.cooperative else first.match.seats):
            won = last.result(seat)
            for card in cards[number]:
                is_used = (seat, card.number) in used
                rows.append((places[card.kind, card.name], deal, float(is_used), won if is_used else None))
    schema = {"cell": pl.Int32, "deal": pl.Int64, "used": pl.Float64, "win_rate": pl.Float64}
    means = group_means(pl.LazyFrame(rows, schema, orient="row"), [[place] for place in places.values()], _RATES)
    table = pl.DataFrame(names, ["kind", "name"], orient="row").with_row_index("group").cast({"group": pl.Int64})
    for name in (rate.name for rate in _RATES):
        columns = {"mean": name, "low": f"{name}_low", "high": f"{name}_high"}
        table = table.join(means.filter(measure=name).select("group", *columns).rename(columns), "group", how="left")
    return table.sort("group").drop("group").with_columns(sample=len(keys))


def card_worths(experiment: Experiment, measure: str | None, jobs: int | None, progress: Progress) -> pl.DataFrame:
    """A card's `effect` is the measure with it, less the measure without. The largest kind of card comes first."""
    cards = [experiment.game.insight.cards(cell.setup) for cell in experiment.cells]
    change, measure = _change_and_measure(experiment, cards, measure)
    without, deals = _without_each(experiment, cards, change), range(experiment.games)
    with closing(monitor_for(progress)) as monitor:
        problems = _unplayable(experiment, without, monitor) if change == REMOVED else {}
    without |= {name: {} for name in problems}
    cells = [*experiment.cells, *(cell for own in without.values() for cell in own.values())]
    chosen = read_measure(replace(experiment, cells=tuple(cells)), measure)
    contrasts, start = {}, len(experiment.cells)
    with CellPlayer(experiment, [chosen], jobs, progress) as cell_player:
        cell_player.expect(cells, experiment.games)
        parts = [cell_player.play(experiment.cells, deals)]
        for name, own in without.items():
            numbers, start = range(start, start + len(own)), start + len(own)
            try:
                if own:
                    parts.append(renumbered(cell_player.play(list(own.values()), deals), numbers))
                    contrasts[name] = list(zip(numbers, own, strict=True))
            except (RuleError, PolicyError) as error:
                problems[name] = _last_line(error)
    if not contrasts:
        (_, card), problem = next(iter(problems.items()))
        raise CannotAnswer(f"the game cannot be played without any one of its cards. Without {card}: {problem}")
    sample = cell_player.sample(cells, pl.concat(parts, how="diagonal_relaxed"))
    effects = paired_effects(sample, contrasts, chosen).drop("measure", "share")
    table = _uses(sample, cards, list(without)).join(effects, ["kind", "name"], how="left", maintain_order="left")
    return with_caveat(chosen.labelled(_in_order(table, problems, chosen).with_columns(change=pl.lit(change))), sample)


def _in_order(table: pl.DataFrame, problems: Mapping[Name, str], measure: Measure) -> pl.DataFrame:
    problem = pl.Series([problems.get(name) for name in table.select("kind", "name").rows()], dtype=pl.String)
    table = table.with_columns(pl.col("clear").fill_null(False), problem=problem)
    order = -pl.count("effect").over("kind").cast(pl.Int64), "kind", -measure.sign * pl.col("effect")
    return table.sort(order, nulls_last=True, maintain_order=True)


def _describe_kind(rows: pl.DataFrame, is_alone: bool) -> str:
    if rows.is_empty():
        return ""
    row = rows.sort(pl.col("effect").abs(), descending=True).row(0, named=True)
    size = f"{formatting.gap_with_unit(abs(row['effect']), row['share'])} ({formatting.size_range(row, 'effect')})"
    among = "" if is_alone else f"Of the kind '{row['kind']}', "
    return f"{among}{row['name']} matters most: it {'adds' if row['effect'] > 0 else 'takes off'} {size}."


def describe_card_worths(table: pl.DataFrame) -> str:
    first, kinds = table.row(0, named=True), table.partition_by("kind")
    what = formatting.measure_words(first["measure"], first["share"])
    if first["change"] == WITHHELD:
        what = "a seat's share of wins" if first["measure"] == "win_share" else f"a seat's {first['measure']}"
        opening = f"The effect is what a card adds to {what}, against being the only seat that may not choose it."
    else:
        opening = f"The effect is what a card adds to {what}, against the same deals without it."
    # A choice cannot harm a seat that plays well.
    is_misused = (pl.col("effect") < 0) & pl.lit(first["change"] == WITHHELD and first["measure"] == "win_share")
    misused = table.filter("clear", is_misused)["name"]
    findings = [text for rows in kinds if (text := _describe_kind(rows.filter("clear", ~is_misused), len(kinds) == 1))]
    unused, needed = table.filter(used=0)["name"], table.drop_nulls("problem")["name"]
    return formatting.sentences(
        opening,
        formatting.first_of(findings, 4, "more kind")
        or f"No card clearly {'raises' if len(misused) else 'changes'} it.",
        f"The bots do better without {formatting.listed(misused)}, so they play badly: try a stronger policy."
        * (len(misused) > 0),
        f"The bots never took or played {formatting.listed(unused)}, which a better player might." * (len(unused) > 0),
        f"The rules or the bots fail without {formatting.listed(needed)}." * (len(needed) > 0),
        "Trust the effect above the win rate, since those who are ahead may simply get to use more cards.",
        formatting.caveat(table),
    )
