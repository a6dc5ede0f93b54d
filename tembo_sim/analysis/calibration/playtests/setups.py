"""What a logged game was played with: the row's settings, and the experiment's for the rest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from tembo_sim.analysis.core.selection import cell_value, is_policy_axis
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import read_setting
from tembo_sim.experiment.reading.marks import switch
from tembo_sim.experiment.reading.typed import first_problem


def main_settings(game: Game) -> list[str]:
    """The settings that commonly differ from one real game to the next."""
    return ["players", *game.always_recorded]


def read_logged(game: Game, name: str, text: str, components: Any) -> Any:
    field = game.settings_model.model_fields[name]
    if name == "players":
        text = re.sub(r"(?i)^(\d+)[ -]?(p|players?)$", r"\1", "1" if spelling.fold(text) == "solo" else text)
    if field.default == 0 and spelling.means_nothing(text):
        return field.default
    if field.annotation is bool and (yes := switch(text)) is not None:
        return yes
    return read_setting(game, name, text, components)


def _base_cells(experiment: Experiment, cells: Mapping[str, str]) -> list[Cell]:
    """The experiment's cells for this row: its variant if it has several, and all that the log leaves unsaid."""
    found = list(experiment.cells)
    for axis in (axis for axis in experiment.axes if not is_policy_axis(axis)):
        values = list(dict.fromkeys(str(cell.labels[axis]) for cell in found))
        if axis == "variant" and axis in cells:
            name = spelling.match(cells[axis], values)
            if name is None:
                raise InputError(f"the experiment has no variant '{cells[axis]}'. {suggest(cells[axis], values)}")
            found = [cell for cell in found if cell.labels[axis] == name]
        elif len(values) > 1 and axis not in cells:
            raise InputError(
                f"the experiment has several values of {axis}. Say which was played, in a column `{axis}`."
            )
    return found


def read_cell(experiment: Experiment, cells: Mapping[str, str], named: Sequence[str]) -> Cell:
    """The set-up of a row, labelled with its variant and the `named` settings."""
    game = experiment.game
    bases = _base_cells(experiment, cells)
    given = {name: read_logged(game, name, cells[name], bases[0].setup.components) for name in named if name in cells}
    # The likest cell, because a relative change gives each cell a number of its own.
    base = max(bases, key=lambda cell: sum(cell.labels.get(name) == value for name, value in given.items()))
    try:
        setup = Setup(base.setup.settings.changed(**given), base.setup.components)
    except ValidationError as error:
        raise InputError(first_problem(error, game.settings_model)[1]) from error
    game.check(setup)
    cell = replace(base, setup=setup, labels={"variant": base.labels["variant"]} if "variant" in base.labels else {})
    return replace(cell, labels={**cell.labels, **{name: cell_value(game, cell, name) for name in named}})
