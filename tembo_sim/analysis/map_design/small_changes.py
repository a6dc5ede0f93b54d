"""Changes to the experiment's own map: the fewest that meet a target, or the effect of each."""

from itertools import islice

import polars as pl

from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.contrasts import paired_effects
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.analysis.map_design.search import Search
from tembo_sim.analysis.map_design.space import Space
from tembo_sim.analysis.tuning.candidates import Candidate

MOST_STEPS = 4

_KEPT = 4  # of the maps with one number of changes, the closest few are changed further
_SPARE_CONFIRMATIONS = 2


def change_map(search: Search) -> Candidate:
    """Try one change, then two, and so on until some meet the target. Gives the map as it is, confirmed."""
    space, race = search.space, search.race
    parents = [unchanged := search.confirm(Candidate((), list(space.experiment.cells)))]
    for _ in range(MOST_STEPS):
        if search.answers or not search.has_room:
            break
        entered = search.enter(
            (*parent.mode, change)
            for parent in parents
            for change in space.maker.changes(space.map_of(parent), space.sizes)
        )
        for finalist in islice(race.finalists(entered.copy(), []), search.wanted + _SPARE_CONFIRMATIONS):
            search.confirm(finalist)
            if len(search.answers) == search.wanted:
                break
        parents = [] if search.answers else race.closest(entered, _KEPT)
    if not search.answers:
        search.confirm_closest(search.tried)
    return unchanged


def rank_changes(space: Space, cell_player: CellPlayer, measure: Measure) -> pl.DataFrame:
    """Each one-step change plays the same deals as the map itself."""
    experiment, size = space.experiment, len(space.experiment.cells)
    steps = ((change,) for change in space.maker.changes(space.own, space.sizes))
    changed = list(space.candidates(steps, set()))
    if not changed:
        raise CannotAnswer(f"no single change to {space.maker.setting} {space.own_name} can be played.")
    cells = [*experiment.cells, *(cell for candidate in changed for cell in candidate.cells)]
    contrasts = {
        (candidate.mode[0].kind, candidate.mode[0].words): [(cell, index * size + cell) for cell in range(size)]
        for index, candidate in enumerate(changed, 1)
    }
    cell_player.expect(cells, experiment.games)
    table = paired_effects(
        cell_player.sample(cells, cell_player.play(cells, range(experiment.games))), contrasts, measure
    )
    definitions = {candidate.mode[0].words: space.map_of(candidate).model_dump_json() for candidate in changed}
    return table.with_columns(definition=pl.col("name").replace_strict(definitions))
