"""What the edited game is compared with: the files as they are, or a version that was pinned."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from tembo_sim.analysis.evaluator import with_settings
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.reading.records import own_components, with_own_components
from tembo_sim.workbench.editing.draft import POLICY, Draft
from tembo_sim.workbench.editing.study import Pinned, Study, context_settings

MOST_PINS = 12


def pinned(study: Study) -> Pinned:
    """The version on show."""
    names = [f"Pin {number}" for number in range(1, MOST_PINS + 1)]
    if not (free := [name for name in names if all(pin.name != name for pin in study.work.pins)]):
        raise InputError(f"{MOST_PINS} pins are the most. Remove one first.")
    settings = [cell.setup.settings.model_dump(mode="json", exclude_unset=True) for cell in study.cells().values()]
    components = own_components(study.game, study.cell.setup.components)
    return Pinned(name=free[0], game=study.game.name, settings=settings, components=components)


def _unedited(study: Study) -> dict[Any, Cell]:
    """On the same map, level and sweep. A copied map gives way to the one that it came from."""
    draft, files, maker = study.step.draft, study.files, study.game.map_maker
    context = (POLICY, *context_settings(study.game))

    def original(name: str, value: Any) -> Any:
        return draft.origins.get(value, value) if maker and name == maker.setting else value

    unedited = Draft(swept={axis: [original(axis, each) for each in added] for axis, added in draft.swept.items()})
    for variant, layer in draft.layers.items():
        settings = {name: original(name, value) for name, value in layer.settings.items() if name in context}
        unedited = unedited.with_layer(variant, settings=settings)
    labels = {axis: original(axis, label) for axis, label in study.cell.labels.items()}
    with suppress(InputError):
        return files.by_level(files.version(unedited), labels)
    return files.by_level(files.saved, labels)  # the page says how that differs


def _as_pinned(study: Study, pin: Pinned) -> dict[Any, Cell]:
    game, cells, on_show = study.game, {}, study.cell.setup.settings.resolved()
    components = with_own_components(game, pin.components)
    for settings in pin.settings:
        cell = replace(study.cell, setup=game.setup(components, **settings))
        if maker := game.map_maker:
            cell = with_settings(game, cell, {maker.setting: on_show[maker.setting]}) or cell
        cells[game.insight.level and getattr(cell.setup.settings, game.insight.level)] = cell
    return cells


def _at_the_same_table(cells: dict[Any, Cell], on_show: Cell) -> dict[Any, Cell]:
    """A list of policies is repeated or cut to fit another number of seats."""
    policies = on_show.policies

    def fitted(cell: Cell) -> Cell:
        seats = 1 if len(policies) == 1 else cell.setup.settings.players
        return replace(cell, policies=(policies * seats)[:seats])

    return {level: fitted(cell) for level, cell in cells.items()}


def cells_against(study: Study) -> tuple[dict[Any, Cell], str | None]:
    """By level, with the name of their pin. One that a user's game can no longer play is not used."""
    for pin in (pin for pin in study.work.pins if (pin.name, pin.game) == (study.work.against, study.game.name)):
        with suppress(ValueError):
            return _at_the_same_table(_as_pinned(study, pin), study.cell), pin.name
    return _at_the_same_table(_unedited(study), study.cell), None
