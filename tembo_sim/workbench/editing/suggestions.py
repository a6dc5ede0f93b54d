"""Changes that reach a target, from `design` and `tune`. Each comes with the action that adopts it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tembo_sim import analysis
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.tuning.targets import mode_words, read_modes
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.workbench.editing.figures import cores_for
from tembo_sim.workbench.jobs import Job

# Fewer than the commands' defaults, since the live figures measure an adopted change anyway.
_CONFIRMING_DEALS, _MAPS_TRIED = 2000, 200


def _alone(experiment: Experiment, cell: Cell) -> Experiment:
    games = min(experiment.games, _CONFIRMING_DEALS)
    return replace(experiment, cells=(replace(cell, labels={}),), axes=(), games=games, target_error=None)


def _proposal(row: formatting.Row, words: str, action: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    found = {"words": formatting.capital(words), "figure": formatting.level(row), "misses": row["status"] == "closest"}
    return found | {"action": action, "arguments": arguments}


def suggest_maps(experiment: Experiment, cell: Cell, target: str, edit: bool, jobs: int | None, job: Job) -> None:
    experiment = _alone(experiment, cell)
    jobs, maker = cores_for(experiment, jobs), experiment.game.map_maker
    table = analysis.design(experiment, target, edit=edit, candidates=_MAPS_TRIED, jobs=jobs, progress=job)
    assert maker is not None, "design refuses a game that has none"
    own, proposals = next(iter(maker.known(cell.setup).values())), []
    for row in (row for row in table.rows(named=True) if row["steps"] != 0):
        gesture = {"panel": "map", "kind": "adopt", "definition": row["definition"]}
        picture = maker.picture(cell.setup, row["name"], type(own).model_validate_json(row["definition"]))
        words = f"{maker.setting} {row['name']}: " + (row["changes"] or f"a new map of {row['boards']} boards")
        proposals.append(_proposal(row, words, "make", {"gesture": gesture}) | {"picture": picture.svg})
    job.result = {"finding": analysis.describe_design(table), "proposals": proposals}


def suggest_settings(
    experiment: Experiment, cell: Cell, target: str, moves: Mapping[str, str], jobs: int | None, job: Job
) -> None:
    experiment, settings = _alone(experiment, cell), cell.setup.settings.resolved()
    table = analysis.tune(experiment, target, moves, jobs=cores_for(experiment, jobs), progress=job)
    modes, proposals = {mode_words(mode): mode for mode in read_modes(experiment, moves, experiment.cells)}, []
    for row in (row for row in table.rows(named=True) if row["changes"]):
        values = {change.name: change.value_in(settings) for change in modes[row["mode"]]}
        words = ", ".join(f"{formatting.spoken(name)} {formatting.value_words(new)}" for name, new in values.items())
        proposals.append(_proposal(row, words, "set", {"values": values}))
    job.result = {"finding": analysis.describe_tune(table), "proposals": proposals}
