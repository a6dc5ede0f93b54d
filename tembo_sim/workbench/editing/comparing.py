"""What the edited game is compared with: the files as they are, or a version that was pinned."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tembo_sim.analysis.core.cell_player import with_settings
from tembo_sim.analysis.core.formatting import listed, spoken, value_words
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import is_users, lessons_of
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import Encoder, decode_experiment
from tembo_sim.experiment.reading.policies import Policies, lineup_label
from tembo_sim.experiment.reading.records import with_own_components
from tembo_sim.workbench.editing.draft import POLICY, Draft
from tembo_sim.workbench.editing.figures import Side
from tembo_sim.workbench.editing.study import Pinned, PinnedSetups, Study, context_settings

MOST_PINS = 12


def _pin(study: Study, name: str, levels: Collection[Cell]) -> Pinned:
    experiment = study.version.experiment
    lineups = {lineup_label(cell.policies): cell.policies for cell in study.files.saved.experiment.cells}
    cells = [*levels, *(replace(study.cell, policies=lineup) for lineup in lineups.values())]
    if course := experiment.game._course:  # so that its `learned` bot is the one on show, and is not trained again
        learns = lessons_of(experiment.game, [spec for cell in cells for spec in cell.policies])
        cells += [replace(study.cell, setup=setup) for setup in course.setups if learns]
    kept = Encoder(replace(experiment, cells=tuple(cells), document={})).encode()
    return Pinned(name=name, game=study.game.name, experiment=kept, levels=len(levels))


def pinned(study: Study) -> Pinned:
    """The version on show."""
    names = [f"Pin {number}" for number in range(1, MOST_PINS + 1)]
    if not (free := [name for name in names if all(pin.name != name for pin in study.work.pins)]):
        raise InputError(f"{MOST_PINS} pins are the most. Remove one first.")
    return _pin(study, free[0], study.cells().values())


def _completed(study: Study, pin: Pinned | PinnedSetups) -> Pinned | PinnedSetups:
    """An earlier release's pin gains the code, seed and tables that the files have now, and then keeps them."""
    if isinstance(pin, PinnedSetups) and pin.game == study.game.name:
        with suppress(ValueError):
            components = with_own_components(study.game, pin.components)
            setups = [study.game.setup(components, **settings) for settings in pin.settings]
            return _pin(study, pin.name, [replace(study.cell, setup=setup) for setup in setups])
    return pin


def _unedited(study: Study) -> dict[Any, Cell]:
    """The unedited cells with the same map, level and sweep. A copied map is replaced by its original."""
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
        return files.by_level(study.showing(unedited, labels), labels)
    return files.by_level(files.saved, labels)  # the page says how that differs


def _played_by(cell: Cell, lineup: Policies) -> Cell:
    """A list of policies is repeated or cut to fit another number of seats."""
    seats = 1 if len(lineup) == 1 else cell.setup.settings.players
    return replace(cell, policies=(lineup * seats)[:seats])


def _has_code(lineup: Sequence[PolicySpec]) -> bool:
    return any(is_users(spec.innermost) for spec in lineup)


def _pinned_lineup(study: Study, then: Experiment) -> Policies:
    """The table on show, as it was when pinned. One whose parameters or files are new is an edit, and not a choice.

    The folder of pins is hidden, so a study that names no code runs none from there.
    """
    on_show, files = study.cell.policies, study.files.saved.experiment
    may_run_code = files.game_spec.source is not None or _has_code(files.policies)
    lineups = [cell.policies for cell in then.cells if may_run_code or not _has_code(cell.policies)]
    for lineup in lineups:
        if lineup_label(lineup) == lineup_label(on_show):
            return lineup
    return on_show if lineup_label(on_show) in then.game.policies or not lineups else lineups[0]


def _on_the_map_on_show(study: Study, then: Experiment, cell: Cell) -> Cell:
    """A pinned deal or position belongs to its own map."""
    maker = then.game.map_maker
    if maker is None or cell.pin is not None:
        return cell
    name = study.cell.setup.settings.resolved().get(maker.setting)
    return with_settings(then.game, cell, {maker.setting: name}) or cell


def _as_pinned(study: Study, pin: Pinned | PinnedSetups) -> Side:
    """Raises ValueError if it cannot be played beside the game on show."""
    if isinstance(pin, PinnedSetups):
        raise InputError("its settings no longer fit the game")
    if pin.experiment["game"]["source"] is not None and study.version.experiment.game_spec.source is None:
        raise InputError("it is of a game of your own")
    then = decode_experiment(pin.experiment)
    if then.game.cooperative != study.game.cooperative:
        raise InputError("only one of the two games is co-operative")
    lineup, level = _pinned_lineup(study, then), then.game.insight.level
    cells = (_played_by(_on_the_map_on_show(study, then, cell), lineup) for cell in then.cells[: pin.levels])
    return Side(then, {level and getattr(cell.setup.settings, level): cell for cell in cells})


def _unlike(study: Study, other: Side) -> str:
    """What the bar at the top chooses but the other side cannot follow, and its seed if that is another."""

    def facts(experiment: Experiment, cell: Cell) -> dict[str, Any]:
        lineup = ", ".join(dict.fromkeys(spec.label for spec in cell.policies))
        return cell.setup.settings.resolved() | {"table": lineup, "seed": experiment.seed}

    ours = facts(study.version.experiment, study.cell)
    theirs = facts(other.experiment, next(iter(other.cells.values())))
    chosen = dict.fromkeys([*context_settings(study.game), *study.cell.labels, "table", "seed"])
    names = (name for name in chosen if name != study.game.insight.level and name in theirs)
    return listed(f"{spoken(name)} {value_words(theirs[name])}" for name in names if ours.get(name) != theirs[name])


def _chosen_side(study: Study) -> tuple[Side, str | None, str]:
    """The side to compare with, the name of its pin, and the reason if the chosen pin cannot be used."""
    problem = ""
    for pin in (pin for pin in study.work.pins if (pin.name, pin.game) == (study.work.against, study.game.name)):
        try:
            return _as_pinned(study, pin), pin.name, ""
        except ValueError as error:
            reason = error.problem if isinstance(error, InputError) else "this release cannot read it"
            problem = f"{pin.name} cannot be compared with: {reason.rstrip('.')}. "
    cells = {level: _played_by(cell, study.cell.policies) for level, cell in _unedited(study).items()}
    return Side(study.files.saved.experiment, cells), None, problem


def compared_with(study: Study) -> tuple[Side, dict[str, Any]]:
    """The other side of the figures, and what the page says of it."""
    if (pins := [_completed(study, pin) for pin in study.work.pins]) != study.work.pins:
        study.set_pins(pins, study.work.against)
    side, pin, note = _chosen_side(study)
    if unlike := _unlike(study, side):
        note += f"{pin or 'The unedited game'} is played with {unlike}."
    return side, {
        "pins": [each.name for each in pins if each.game == study.game.name],
        "pin": pin,
        "note": note.strip(),
    }
