"""What `tune` is asked for: targets, limits, and the modes that it may try."""

import itertools
import math
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import changeable, with_settings
from tembo_sim.analysis.core.measures import Measure, read_measure, win_name
from tembo_sim.analysis.core.options import read_items, read_pairs
from tembo_sim.analysis.core.selection import check_names, group_cells, is_policy_axis, select_cells
from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import match
from tembo_sim.engine.lineup import lessons_of
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import read_number, read_setting, read_values

MOST_MODES = 20_000
_MOST_TAUGHT = 2000
_TOLERANCE = 0.03  # of a share; for any other mean, this part of the target
_LIMIT = re.compile(r"(.+?)\s*(<=|>=|<|>)\s*([^<>=()]+)")

Targets = float | str | Mapping[str, float | str]


@dataclass(frozen=True)
class Goal:
    """The mean over these cells should lie within `tolerance` of `target`, and each cell's within `worst`."""

    name: str
    cells: tuple[int, ...]
    target: float
    tolerance: float
    worst: float | None


@dataclass(frozen=True)
class Limit:
    """The mean over each goal's cells must lie from `low` to `high`."""

    measure: Measure
    low: float
    high: float

    @property
    def scale(self) -> float:
        """How far beyond it counts as much as one tolerance off a target."""
        bound = self.high if math.isfinite(self.high) else self.low
        return _TOLERANCE * (1 if self.measure.share or bound == 0 else abs(bound))


@dataclass(frozen=True)
class Change:
    name: str
    value: Any
    relative: bool = False

    def __str__(self) -> str:
        return f"{self.name} {self.value:+g}" if self.relative else f"{self.name} {formatting.value_words(self.value)}"

    def value_in(self, settings: Mapping[str, Any]) -> Any:
        return round(settings[self.name] + self.value, 9) if self.relative else self.value


Mode = tuple[Change, ...]


def mode_words(mode: Mode) -> str:
    return ", ".join(map(str, mode)) or "no change"


def taught_modes(experiment: Experiment, modes: Iterable[Mode]) -> Experiment:
    """With a `learned` bot that is trained on all the modes, or on a sample of many, before any is played."""
    if not lessons_of(experiment.game, experiment.policies):
        return experiment
    modes, cells = list(dict.fromkeys(modes)), experiment.cells
    picks = random.Random(0).sample(range(len(modes) * len(cells)), min(len(modes) * len(cells), _MOST_TAUGHT))
    tried = (in_mode(experiment.game, cells[pick % len(cells)], modes[pick // len(cells)]) for pick in picks)
    return experiment.taught(cell.setup for cell in tried if cell)


def in_mode(game: Game, cell: Cell, mode: Mode) -> Cell | None:
    settings = changeable(game, cell.setup)
    return with_settings(game, cell, {change.name: change.value_in(settings) for change in mode})


def check_one_level(experiment: Experiment) -> None:
    skill = [axis for axis in experiment.axes if is_policy_axis(axis)]
    if len(group_cells(experiment.game, dict(enumerate(experiment.cells)), skill)) > 1:
        raise InputError("a difficulty belongs to one level of play. Choose one policy, as with --set policy=NAME.")


def _is_percentage(text: float | str) -> bool:
    return str(text).strip().endswith("%")


def target_measure(experiment: Experiment, targets: Targets, measure: str | None) -> Measure:
    """The measure that a target is set on. By default a percentage means wins, and a number the seats' goal."""
    texts = targets.values() if isinstance(targets, Mapping) else [targets]
    is_win = measure is None and any(map(_is_percentage, texts))
    return read_measure(experiment, win_name(experiment) if is_win else measure)


def _amount(text: float | str, measure: Measure, what: str) -> float:
    value = read_number(text, what)
    if not math.isfinite(value) or (measure.share and not 0 <= value <= 1):
        raise InputError(f"{what} for {measure.name} lies from 0% to 100%, so {text} cannot be. Write it as in 55%.")
    return value


def _margin(text: float | str, measure: Measure, what: str) -> float:
    value = _amount(text, measure, what)
    if value <= 0:
        raise InputError(f"{what} must be above 0.")
    return value


def read_goals(
    experiment: Experiment,
    targets: Targets,
    each: Sequence[str],
    measure: Measure,
    tolerance: float | str | None,
    worst: float | str | None,
) -> list[Goal]:
    """A goal for each target and each value of the axes `each`. A target's key picks cells: `stars=1 and players=2`."""
    check_names(experiment, each)
    spread = None if worst is None else _margin(worst, measure, "the limit on the worst cell")
    goals: list[Goal] = []
    for selector, text in (targets if isinstance(targets, Mapping) else {"": targets}).items():
        where = read_pairs(filter(None, re.split(r"\s+and\s+|&", selector.strip())), "a target's choice of cells")
        cells = {number: experiment.cells[number] for number in select_cells(experiment, where)}
        if any(number in cells for goal in goals for number in goal.cells):
            raise InputError(
                f"some cells have two targets; the second is for {selector or 'all cells'}. Give each one."
            )
        target = _amount(text, measure, "a target")
        usual = _TOLERANCE * (1 if measure.share or target == 0 else abs(target))
        within = usual if tolerance is None else _margin(tolerance, measure, "the tolerance")
        for values, numbers in group_cells(experiment.game, cells, each).items():
            name = formatting.labels_words(where | dict(zip(each, values, strict=True))) or "all cells"
            goals.append(Goal(name, tuple(numbers), target, within, spread))
    if not goals:
        raise InputError("give a target, as in --target 55%.")
    return goals


def read_limit(experiment: Experiment, text: str) -> Limit:
    """`turns<=30`, or with a condition as the measure, `(lost and turns<10)<=5%`."""
    found = _LIMIT.fullmatch(text.strip())
    if found is None:
        raise InputError(f"a limit is a measure, <= or >=, and a number, as in \"turns<=30\"; not '{text}'.")
    measure = read_measure(experiment, found[1])
    bound = _amount(found[3], measure, "a limit")
    return Limit(measure, -math.inf, bound) if "<" in found[2] else Limit(measure, bound, math.inf)


def _changes(experiment: Experiment, name: str, values: str | Sequence[Any]) -> list[Change]:
    game, setup = experiment.game, experiment.cells[0].setup
    known = changeable(game, setup)
    if (name := match(name, known) or name) not in known:
        raise InputError(f"{game.name} has no setting '{name}'. {suggest(name, known)}")
    if name in experiment.axes and len({cell.labels[name] for cell in experiment.cells}) > 1:
        raise InputError(
            f"{name} is swept, so it cannot move too. Take it out of the sweep, as with --set {name}=VALUE."
        )
    if not isinstance(values, str) and not is_cell_name(name):
        return [Change(name, read_setting(game, name, value, setup.components)) for value in values]
    if not isinstance(values, str) or ("+" not in values and not values.strip().startswith("-")):
        return [Change(name, value) for value in read_values(game, name, values, setup.components)]
    if name not in game.insight.knobs(setup) and not is_cell_name(name):
        raise InputError(f"{name} cannot move by steps. List its values without a sign.")
    steps = (read_number(item, f"a step of {name}") for item in read_items(values.replace("+", ""), name))
    return [Change(name, int(step) if step.is_integer() else step, relative=True) for step in steps]


def _distinct(changes: Sequence[Change]) -> list[Change]:
    return list({str(change): change for change in changes}.values())


def read_modes(experiment: Experiment, moves: Mapping[str, str | Sequence[Any]], cells: Sequence[Cell]) -> list[Mode]:
    """Every way to leave or change each setting. Values with a sign, as in `-2..+2`, are steps from each cell's own."""
    if not moves:
        raise InputError("name a setting that may move, as in --move NAME=0..5.")
    settings = [changeable(experiment.game, cell.setup) for cell in cells]

    def alters(change: Change) -> bool:
        return any(change.value_in(values) != values[change.name] for values in settings)

    options = [[None, *filter(alters, _distinct(_changes(experiment, *move)))] for move in moves.items()]
    if (count := math.prod(map(len, options))) > MOST_MODES:
        raise InputError(
            f"these settings make {count:,} modes, and the limit is {MOST_MODES:,}. Let fewer values move."
        )
    return [tuple(filter(None, choice)) for choice in itertools.product(*options)]
