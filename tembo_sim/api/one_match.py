"""One table of players from a game's name and settings, as `Batch` and the Gymnasium environment take them."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import build_experiment


def only_match(game: Any, settings: Mapping[str, Any], **keys: Any) -> tuple[Match, tuple[PolicySpec, ...], int]:
    """The match, its policies and its seed. `keys` are those of an experiment file; None leaves one out."""
    given = {"game": game, "settings": settings or None, **keys}
    experiment: Experiment = build_experiment({key: value for key, value in given.items() if value is not None})
    if len(experiment.cells) != 1:
        raise InputError("this takes one set-up, not several")
    cell = experiment.cells[0]
    return Match(experiment.game, cell.setup, cell.pin), cell.policies, experiment.seed
