"""The experiment that plays only the proposals: the one that was given, with a variant for each."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.analysis.map_design.space import Space
from tembo_sim.analysis.tuning.versions import versioned_document
from tembo_sim.engine.contract.maps import Map
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment


def _merged(old: Any, new: Any) -> Any:
    """What cannot be merged, such as a file's name, is replaced. `check_document` finds out if that matters."""
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}


def proposals_document(space: Space, maps: Mapping[str, Map]) -> dict[str, Any]:
    """An experiment with these maps. It has no `target_error`, so it plays the deals that confirmed them."""
    experiment, setting = space.experiment, space.maker.setting
    document = {"game": experiment.game_spec.name, **versioned_document(experiment)}
    for key in ("description", "target_error"):
        document.pop(key, None)
    for key in ("settings", "sweep"):
        document[key] = {name: value for name, value in (document.get(key) or {}).items() if name != setting}
        if not document[key]:
            del document[key]
    body = (document.pop("variants", None) or {}).get(experiment.cells[0].labels.get("variant")) or {}
    variants = {
        name: _merged(body, {"settings": {setting: name}, "components": space.maker.edits(name, drawn)})
        for name, drawn in maps.items()
    }
    return document | {"variants": variants}


def check_document(space: Space, name: str) -> None:
    """Check, before any game is played, that the file of proposals would play what the search plays."""
    advice = "Name the variant's components in a file under `use`, and try again."
    try:
        written = build_experiment(proposals_document(space, {name: space.own}))
    except InputError as error:
        raise InputError(f"the proposals could not be added to this experiment: {error.problem} {advice}") from error
    played, meant = (
        [(cell.setup.settings.resolved(), cell.setup.components) for cell in cells]
        for cells in (written.cells, space.cells(space.own, name) or ())
    )
    if played != meant:
        raise InputError(f"the proposals could not be added to this experiment's components. {advice}")
