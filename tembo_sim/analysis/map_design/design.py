"""Which maps give me the difficulty I want?"""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl
from threadpoolctl import threadpool_limits

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.like_cells import without_infinities
from tembo_sim.analysis.core.measures import read_measure, win_name
from tembo_sim.analysis.core.plausible import best_fit_only
from tembo_sim.analysis.core.selection import CannotAnswer, Playable, Sample, as_experiment
from tembo_sim.analysis.map_design.breeding import Breeding
from tembo_sim.analysis.map_design.document import check_document, proposals_document
from tembo_sim.analysis.map_design.finding import describe_design
from tembo_sim.analysis.map_design.search import Search
from tembo_sim.analysis.map_design.second_opinion import read_second_policy, second_opinions
from tembo_sim.analysis.map_design.small_changes import change_map, rank_changes
from tembo_sim.analysis.map_design.space import Boards, Space, read_space
from tembo_sim.analysis.tuning.candidates import Candidate
from tembo_sim.analysis.tuning.racing import Race
from tembo_sim.analysis.tuning.targets import read_goals, read_limit
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.executor import cautions
from tembo_sim.experiment.reading import write_experiment
from tembo_sim.experiment.reading.outputs import check_outputs, sparing_inputs
from tembo_sim.experiment.reading.policies import lineup_label

MOST_PROPOSALS = 12

# For a tolerance of 3 points. Maps are plentiful, so one that is still in doubt after so many games is not worth more.
_RACING_GAMES, _FEWEST_DEALS = 2048, 128

_SCHEMA = {
    **dict.fromkeys(("kind", "name", "status", "changes"), pl.String),
    **dict.fromkeys(("steps", "boards", "games"), pl.Int64),
    **dict.fromkeys(("target", "tolerance", "mean", "low", "high", "turns"), pl.Float64),
    **dict.fromkeys(("limits", "second_policy", "second_verdict"), pl.String),
    **dict.fromkeys(("second_mean", "second_low", "second_high", "usual_low", "usual_high"), pl.Float64),
    **dict.fromkeys(("policy", "context", "asked_limits", "cautions", "definition"), pl.String),
    **dict.fromkeys(("wanted", "maps_tried", "games_spent"), pl.Int64),
}


@sparing_inputs()
def design(
    experiment: Playable,
    target: float | str | None = None,
    *,
    edit: bool = False,
    limits: Sequence[str] = (),
    tolerance: float | str | None = None,
    boards: Boards = None,
    proposals: int = 3,
    candidates: int = 800,
    variant: str | None = None,
    second_policy: Any = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """Clearly different maps on which the win rate meets the target, out of at most `candidates`.

    With `edit`, the fewest changes to the experiment's own map that do; or, with no target, the effect of each change.
    Each answer is confirmed on `games` fresh deals and checked by a second bot. They are written to `out` as an
    experiment file.
    """
    if isinstance(experiment, Sample):  # the file that is written would have the other cells too
        raise InputError("design takes a whole experiment, not a subset of a run.")
    space = read_space(as_experiment(experiment), variant, boards, edit)
    experiment, limits = space.experiment, [limits] if isinstance(limits, str) else limits
    measure = read_measure(experiment, win_name(experiment))
    if target is None:
        if not edit or limits or any(given is not None for given in (tolerance, second_policy, out)):
            raise InputError("give a target, as in --target 55%. Only a ranking of changes, by --edit, needs none.")
        with CellPlayer(experiment, [measure], jobs, progress) as cell_player:
            return best_fit_only(without_infinities(rank_changes(space, cell_player, measure)), experiment.cells)
    if not 1 <= proposals <= MOST_PROPOSALS or candidates < proposals:
        raise InputError(f"ask for 1 to {MOST_PROPOSALS} proposals, and allow at least as many candidates.")
    goals = read_goals(experiment, {"": target}, (), measure, tolerance, None)
    bounds = [read_limit(experiment, text) for text in limits]
    second = read_second_policy(space, second_policy)
    if out is not None:
        check_outputs(out, overwrite=overwrite)
        check_document(space, space.name_for(space.own, edit))
    watched = [read_measure(experiment, name) for name in ("turns", *(each.name for each in experiment.game.outcomes))]
    with CellPlayer(
        experiment, [measure, *(limit.measure for limit in bounds), *watched], jobs, progress
    ) as cell_player:
        deals = math.ceil(_RACING_GAMES * (0.03 / goals[0].tolerance) ** 2 / len(experiment.cells))
        race = Race(cell_player, goals, measure, bounds, watched, apart=True, most_deals=max(deals, _FEWEST_DEALS))
        search = Search(space, race, proposals, candidates)
        found = _search(search, edit)
        rows = [_row(space, name, candidate, edit) for name, candidate in found.items()]
        rated = [(candidate.cells, row) for candidate, row in zip(found.values(), rows, strict=True)]
        for row, checked in zip(rows, second_opinions(space, cell_player, measure, second, rated), strict=True):
            row |= checked
        cell_player.caution([cell for candidate in found.values() if candidate.mode for cell in candidate.cells])
    shared = {"asked_limits": ", ".join(limits) or None, "wanted": proposals, "maps_tried": len(search.tried)}
    shares = {f"share_{outcome.name}": pl.Float64 for outcome in experiment.game.outcomes}
    table = pl.DataFrame([row | shared | {"games_spent": cell_player.games_played} for row in rows], _SCHEMA | shares)
    table = best_fit_only(without_infinities(measure.labelled(table)), experiment.cells)
    answers = {name: space.map_of(candidate) for name, candidate in found.items() if candidate.miss <= 0}
    if out is not None and answers:
        write_experiment(proposals_document(space, answers), out, formatting.wrapped(describe_design(table)))
    return table


def _search(search: Search, edit: bool) -> dict[str, Candidate]:
    """What there is to show, by name. With `edit`, the map as it is comes first, and then the smallest change."""
    space = search.space
    shown = {space.own_name: change_map(search)} if edit else {}
    if not edit:
        with threadpool_limits(1):  # the surrogate's matrices are small, and idle threads would spin
            Breeding(search).run()
    found = [candidate for candidate in search.outcome() if candidate.mode]
    if edit:
        found.sort(key=lambda candidate: (space.maker.distance(space.own, space.map_of(candidate)), candidate.miss))
    if not (shown or found):
        raise CannotAnswer(f"no new {space.maker.setting} can be played with these settings.")
    return shown | {space.name_for(space.map_of(candidate), edit): candidate for candidate in found}


def _row(space: Space, name: str, candidate: Candidate, edit: bool) -> dict[str, Any]:
    experiment, drawn = space.experiment, space.map_of(candidate)
    (check,) = (check for check in candidate.checks if check.kind == "target")
    return {
        "kind": space.maker.setting,
        "name": name,
        "status": "answer" if candidate.miss <= 0 else "closest" if candidate.mode else "unchanged",
        "changes": (", then ".join(change.words for change in candidate.mode) or "no change") if edit else None,
        "steps": len(candidate.mode) if edit else None,
        "boards": space.maker.size(drawn),
        "target": check.goal.target,
        "tolerance": check.goal.tolerance,
        **{column: check.estimate[column] for column in ("games", "mean", "low", "high")},
        "turns": candidate.estimates["turns"]["mean"],
        **{f"share_{outcome.name}": candidate.estimates[outcome.name]["mean"] for outcome in experiment.game.outcomes},
        "limits": ", ".join(other.words for other in candidate.checks if other.kind == "limit") or None,
        "policy": lineup_label(experiment.cells[0].policies),
        "context": space.context(),
        "cautions": " ".join(cautions(replace(experiment, cells=tuple(candidate.cells)))) or None,
        "definition": drawn.model_dump_json(),
    }
