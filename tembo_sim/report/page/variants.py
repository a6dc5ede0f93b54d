"""What was played: how the first variant differs from the published game, and each other variant from the first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tembo_sim.analysis.core.formatting import listed
from tembo_sim.analysis.core.selection import group_cells, is_policy_axis
from tembo_sim.engine.contract.editing import Change
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Pin
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import default_settings
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.results.stored_game import needs_stored_code
from tembo_sim.report.formatting import label, setting_name

MOST_VARIANTS = 40


@dataclass(frozen=True)
class Variant:
    """`name` is None in a run without variants. `changes` leaves out those of the earlier variants in `includes`."""

    name: str | None
    description: str
    changes: Sequence[Change]
    includes: Sequence[str] = ()


def variants(experiment: Experiment) -> list[Variant]:
    game = experiment.game
    groups = group_cells(game, dict(enumerate(experiment.cells)), ["variant"])
    (first, base), *others = ((name, [experiment.cells[n] for n in numbers]) for (name,), numbers in groups.items())
    found = [Variant(first, _description(experiment, first), list(_from_published(experiment, base)))]
    for name, cells in others[: MOST_VARIANTS - 1]:
        changes, includes = list(_from_base(game, base, cells)), []
        for earlier in found[1:]:
            if not earlier.includes and len(earlier.changes) > 1 and all(one in changes for one in earlier.changes):
                changes = [change for change in changes if change not in earlier.changes]
                includes.append(str(earlier.name))
        found.append(Variant(name, _description(experiment, name), changes, includes))
    return found


def _description(experiment: Experiment, name: str | None) -> str:
    body = (experiment.document.get("variants") or {}).get(name) or {}
    return str(body.get("description") or "")


def _from_published(experiment: Experiment, cells: Sequence[Cell]) -> Iterator[Change]:
    game, first, defaults = experiment.game, cells[0], default_settings(experiment.game)
    for name in _given_settings(game, cells[:1]):
        if name in experiment.axes:
            continue
        if defaults[name] is None and not needs_stored_code(experiment):  # the default follows from other settings
            before = [cell.setup.settings.model_copy(update={name: None}).resolved()[name] for cell in cells]
        else:
            before = [defaults[name]] * len(cells)
        yield from _setting_change(game, name, before, _resolved(cells, name))
    swept = {axis.replace(".", " ") for axis in experiment.axes}
    changes = game.editor.changes(game.default_components(), first.setup.components)
    yield from (change for change in changes if change.subject.replace(".", " ") not in swept)
    if first.pin:
        yield Change(f"Games start from {_start(first.pin)}.")


def _from_base(game: Game, base: Sequence[Cell], cells: Sequence[Cell]) -> Iterator[Change]:
    def place(cell: Cell) -> tuple[Any, ...]:
        return tuple(value for axis, value in cell.labels.items() if axis != "variant")

    by_place = {place(cell): cell for cell in base}
    twins = [by_place.get(place(cell), base[0]) for cell in cells]
    before, after = twins[0], cells[0]
    for name in _given_settings(game, [before, after]):
        yield from _setting_change(game, name, _resolved(twins, name), _resolved(cells, name))
    yield from game.editor.changes(before.setup.components, after.setup.components)
    if before.policies != after.policies:
        old, new = (_lineup(cell) for cell in (before, after))
        yield Change(f"Played by {new}, {'from another file' if old == new else f'not {old}'}.")
    if before.pin != after.pin:
        old, new = _start(before.pin), _start(after.pin)
        yield Change(f"Games start from {new}, {'from another record' if old == new else f'not from {old}'}.")


def _lineup(cell: Cell) -> str:
    """A cell's policies in words. Parameters are left out if any is swept, since they differ between cells."""
    if any(map(is_policy_axis, cell.labels)):
        return listed(spec.name for spec in cell.policies)
    return lineup_label(cell.policies)


def _start(pin: Pin | None) -> str:
    if pin is None:
        return "a fresh deal"
    place = f"move {pin.moves} of a recorded game" if pin.moves else "a recorded deal"
    return place + " with the hidden cards reshuffled" * pin.reshuffle


def _given_settings(game: Game, cells: Iterable[Cell]) -> list[str]:
    """The settings that some cell sets, as opposed to those that follow from others."""
    given = {name for cell in cells for name in cell.setup.settings.model_fields_set}
    return [name for name in game.settings_model.model_fields if name in given]


def _resolved(cells: Iterable[Cell], name: str) -> list[Any]:
    return [cell.setup.settings.resolved()[name] for cell in cells]


def _setting_change(game: Game, name: str, before: list[Any], after: list[Any]) -> Iterator[Change]:
    """Describe how a setting changes, from its value in each cell before and after."""
    if before == after:
        return
    subject, old, new = setting_name(game, name), before[0], after[0]
    by_cell = ", depending on the cell" * any(side.count(side[0]) < len(side) for side in (before, after))
    if not by_cell and _are_names(old) and _are_names(new):
        added, removed = ([item for item in one if item not in other] for one, other in ((new, old), (old, new)))
        if added and removed:
            yield Change(f"{subject} has {listed(added, len(added))} instead of {listed(removed, len(removed))}.")
            return
    yield Change(f"{subject} is {_values(after)} instead of {_values(before)}{by_cell}.")


def _are_names(value: Any) -> bool:
    """A long list of distinct names, which is clearer by what it gains and loses than written out."""
    return isinstance(value, list) and len({item for item in value if isinstance(item, str)}) == len(value) > 4


def _values(values: Sequence[Any]) -> str:
    words = list(dict.fromkeys(f"[{', '.join(map(label, v))}]" if isinstance(v, list) else label(v) for v in values))
    if len(words) > 1 and all(type(value) in (int, float) for value in values):
        return f"{label(min(values))} to {label(max(values))}"
    return " or ".join(words)
