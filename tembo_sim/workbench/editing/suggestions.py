"""Changes that reach a target, from `design` and `tune`. Each comes with the action that adopts it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tembo_sim import analysis
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, changeable
from tembo_sim.analysis.core.like_cells import distinct_games
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.tuning.targets import Mode, in_mode, mode_words, read_modes, taught_modes
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.workbench.editing.figures import cores_for
from tembo_sim.workbench.jobs import Job

_CONFIRMING_DEALS = 4000  # whatever the experiment's `games`, so that a figure is good to about a point and a half
_MAPS_TRIED = 200


def _alone(experiment: Experiment, cell: Cell) -> Experiment:
    return replace(experiment, cells=(replace(cell, labels={}),), axes=(), games=_CONFIRMING_DEALS, target_error=None)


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
        gesture = {"panel": "map", "kind": "copy", "name": row["name"], "definition": row["definition"]}
        picture = maker.picture(cell.setup, row["name"], type(own).model_validate_json(row["definition"]))
        words = f"new {maker.setting} {row['name']}: " + (row["changes"] or f"a map of {row['boards']} boards")
        proposals.append(_proposal(row, words, "make", {"gesture": gesture}) | {"picture": picture.svg})
    job.result = {"finding": analysis.describe_design(table), "proposals": proposals}


def _confirmed(experiment: Experiment, mode: Mode, row: formatting.Row, jobs: int | None, job: Job) -> dict[str, Any]:
    """`tune` gives an alternative's figure from the deals that it was chosen on, which flatter it."""
    cells = list(filter(None, [in_mode(experiment.game, experiment.cells[0], mode)]))
    measure = read_measure(experiment, row["measure"])
    with CellPlayer(experiment, [measure], jobs, job) as cell_player:
        games = cell_player.play(cells, range(experiment.games, 2 * experiment.games))
    found = group_means(distinct_games(cell_player.sample(cells, games)), [[0]], [measure]).row(0, named=True)
    return found | ({"status": "closest"} if abs(found["mean"] - row["target"]) > row["tolerance"] else {})


def suggest_settings(
    experiment: Experiment, cell: Cell, target: str, moves: Mapping[str, str], jobs: int | None, job: Job
) -> None:
    experiment, settings = _alone(experiment, cell), changeable(experiment.game, cell.setup)
    jobs = cores_for(experiment, jobs)
    modes, proposals = {mode_words(mode): mode for mode in read_modes(experiment, moves, experiment.cells)}, []
    experiment = taught_modes(experiment, modes.values())
    table = analysis.tune(experiment, target, moves, jobs=jobs, progress=job)
    for row in (row for row in table.rows(named=True) if row["changes"]):
        if row["status"] == "alternative":
            row |= _confirmed(experiment, modes[row["mode"]], row, jobs, job)
        values = {change.name: change.value_in(settings) for change in modes[row["mode"]]}
        words = ", ".join(f"{formatting.spoken(name)} {formatting.value_words(new)}" for name, new in values.items())
        proposals.append(_proposal(row, words, "set", {"values": values}))
    job.result = {"finding": analysis.describe_tune(table), "proposals": proposals}
