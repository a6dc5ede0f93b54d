"""Which knob is strongest? What is each card worth? Each change is played against the game as it is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress, changeable, with_settings
from tembo_sim.analysis.core.contrasts import paired_effects
from tembo_sim.analysis.core.like_cells import left_out, like_cells, with_caveat
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.paced_games import measured
from tembo_sim.analysis.core.selection import CannotAnswer, Playable, Run, as_experiment, group_cells, played_cells
from tembo_sim.analysis.questions.card_worths import card_worths, describe_card_worths
from tembo_sim.analysis.questions.effects import describe_effect, describe_effects
from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.contract.insight import LONGER_DECK
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.plan.model import Cell, Experiment

Contrasts = dict[tuple[str, str], list[tuple[int, int]]]

_FRACTIONAL_STEP = 0.1
_STAND_IN_ROUNDS = 12  # the deals are split into so many parts, each with other stand-ins for the cards


def _knob_names(experiment: Experiment, names: Sequence[str] | None) -> list[str]:
    known = experiment.game.insight.knobs(experiment.cells[0].setup)
    names = [names] if isinstance(names, str) else names
    allowed = [*known, *experiment.game.editor.numbers(experiment.cells[0].setup.components)]
    names = [match(name, allowed) or name for name in names or ()]
    for name in names:
        if name not in allowed:
            raise InputError(f"'{name}' is no setting that can be moved by a step here. {suggest(name, allowed)}")
    return list(dict.fromkeys(names or known))


def knobs(
    experiment: Playable,
    names: Sequence[str] | None = None,
    *,
    measure: str | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """The effect of one step up in each numeric setting, averaged over the cells.

    If a setting is at its maximum, the step from one below is measured.
    """
    experiment = as_experiment(experiment)
    cells = list(experiment.cells)
    contrasts: Contrasts = {}
    for name in _knob_names(experiment, names):
        for number, cell in enumerate(experiment.cells):
            value = changeable(experiment.game, cell.setup).get(name)
            if value is None:  # a variant may lack the card
                continue
            step = 1 if isinstance(value, int) else _FRACTIONAL_STEP
            up = with_settings(experiment.game, cell, {name: value + step})
            if turned := up or with_settings(experiment.game, cell, {name: value - step}):
                pair = (number, len(cells)) if up else (len(cells), number)
                contrasts.setdefault(("setting", f"{name} +{step}"), []).append(pair)
                cells.append(turned)
    if not contrasts:
        raise CannotAnswer("no numeric setting can move a step either way.")
    chosen = read_measure(replace(experiment, cells=tuple(cells)), measure)
    with CellPlayer(experiment, [chosen], jobs, progress) as cell_player:
        cell_player.expect(cells, experiment.games)
        sample = cell_player.sample(cells, cell_player.play(cells, range(experiment.games)))
    return with_caveat(paired_effects(sample, contrasts, chosen), sample)


def swept_knobs(run: Run, *, measure: str | None = None) -> pl.DataFrame:
    """As `knobs`, for the numeric settings that a stored run swept: the mean effect of one step along each."""
    experiment = run.experiment
    contrasts: Contrasts = {}
    missing = []
    swept = [name for name in experiment.game.insight.knobs(experiment.cells[0].setup) if name in experiment.axes]
    for name in (*swept, *filter(is_cell_name, experiment.axes)):
        cells = played_cells(like_cells(run, [name]))
        missing.append(left_out(run, cells, f"the step in {name}"))
        others = [axis for axis in experiment.axes if axis != name]
        for numbers in group_cells(experiment.game, cells, others).values():
            line = sorted((({**cells[n].labels} | cells[n].setup.settings.resolved())[name], n) for n in numbers)
            for (value, below), (next_value, above) in pairwise(line):
                contrasts.setdefault(("setting", f"{name} +{next_value - value:.6g}"), []).append((below, above))
    if not contrasts and any(missing):
        raise CannotAnswer("no two cells that differ in one setting alone have been played yet. Finish the run.")
    if not contrasts:
        raise CannotAnswer("this run swept no numeric setting. Give `knobs` the experiment file to try them all.")
    chosen = read_measure(experiment, measure)
    table = paired_effects(measured(run, chosen), contrasts, chosen)
    return with_caveat(table, run, missing=formatting.sentences(*missing))


def _raising(step: str) -> str:
    name, _, size = step.rpartition(" +")
    return f"Raising {formatting.spoken(name)} by {size}"


def describe_knobs(table: pl.DataFrame) -> str:
    return formatting.sentences(describe_effects(table, "step in a setting", _raising), formatting.caveat(table))


describe_swept_knobs = describe_knobs


def _stand_in(setups: Sequence[Setup], turn: int) -> Setup:
    """Over the rounds, each of a short list in turn, or an even spread of a long one."""
    return setups[turn * len(setups) // _STAND_IN_ROUNDS if len(setups) > _STAND_IN_ROUNDS else turn % len(setups)]


def card_values(
    experiment: Playable, *, measure: str | None = None, jobs: int | None = None, progress: Progress = False
) -> pl.DataFrame:
    """Each card against others of its deck put in its place in the shuffle, and apart from that, a longer deck.

    In a game with tables of components, each card is removed or kept from one seat instead, and its use is counted.
    """
    experiment = as_experiment(experiment)
    if experiment.game.insight.cards(experiment.cells[0].setup):
        return card_worths(experiment, measure, jobs, progress)
    slots: list[tuple[Cell, Sequence[Setup]]] = [(cell, [cell.setup]) for cell in experiment.cells]

    def slot(number: int, setups: Sequence[Setup]) -> int:
        if len(setups) == 1 and setups[0] is experiment.cells[number].setup:
            return number
        slots.append((experiment.cells[number], setups))
        return len(slots) - 1

    contrasts: Contrasts = {}
    for number, cell in enumerate(experiment.cells):
        for contrast in experiment.game.insight.card_contrasts(cell.setup):
            pair = slot(number, contrast.without_it), slot(number, contrast.with_it)
            contrasts.setdefault((contrast.kind, contrast.name), []).append(pair)
    if not contrasts:
        raise CannotAnswer(f"{experiment.game.name} has no cards to swap. Try `knobs` or `effects`.")
    cells = [cell for cell, _ in slots]
    chosen = read_measure(replace(experiment, cells=tuple(cells)), measure)
    parts = []
    with CellPlayer(experiment, [chosen], jobs, progress) as cell_player:
        cell_player.expect(cells, experiment.games)
        for turn in range(_STAND_IN_ROUNDS):
            deals = range(*(experiment.games * end // _STAND_IN_ROUNDS for end in (turn, turn + 1)))
            if deals:
                parts.append(
                    cell_player.play([replace(c, setup=_stand_in(setups, turn)) for c, setups in slots], deals)
                )
    sample = cell_player.sample(cells, pl.concat(parts))
    return with_caveat(paired_effects(sample, contrasts, chosen), sample)


def describe_card_values(table: pl.DataFrame) -> str:
    if "used" in table.columns:
        return describe_card_worths(table)
    is_longer = pl.col("kind") == LONGER_DECK
    cards, longer = table.filter(~is_longer), table.filter(is_longer, "clear").head(1)
    return formatting.sentences(
        "" if cards.is_empty() else describe_effects(cards, "card", "In place of a typical card, {}".format),
        *(describe_effect(row, f"Having {row['name']}") for row in longer.rows(named=True)),
        formatting.caveat(table),
    )
