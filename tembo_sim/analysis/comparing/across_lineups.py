"""One comparison, played by several tables on the same deals, and whether they agree."""

import math
from collections.abc import Sequence

import polars as pl

from tembo_sim.analysis.comparing.pairings import Pairing, compare_pairings
from tembo_sim.analysis.core.cell_player import CellPlayer, renumbered
from tembo_sim.analysis.core.contrasts import paired_contrasts
from tembo_sim.analysis.core.like_cells import without_infinities
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.plausible import deals_a_lineup
from tembo_sim.analysis.core.selection import Run
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.statistics.differences import ALPHA

ALIKE, SIZE_DIFFERS, DIFFERS, UNDECIDED = (
    "holds for every table",
    "size depends on the table",
    "depends on the table",
    "undecided",
)


def compare_across(
    cell_player: CellPlayer, lineups: Sequence[Sequence[Cell]], pairings: Sequence[Pairing], measure: str | None
) -> pl.DataFrame:
    """The `overall` rows of each table, which has its index in `table`. `across_tables` is a candidate's verdict."""
    size, cells = len(lineups[0]), [cell for lineup in lineups for cell in lineup]
    deals = range(deals_a_lineup(cell_player.experiment.games, len(lineups)))
    cell_player.expect(cells, len(deals))
    parts, games = [], []
    for index, lineup in enumerate(lineups):
        played = cell_player.play(lineup, deals)
        rows = compare_pairings(cell_player.sample(lineup, played), pairings, measure).filter(scope="overall")
        parts.append(rows.with_columns(table=index))
        games.append(renumbered(played, range(index * size, (index + 1) * size)))
    run, rows = cell_player.sample(cells, pl.concat(games, how="vertical_relaxed")), pl.concat(parts)
    tests = math.comb(len(lineups), 2) * len(pairings)
    verdicts = {}
    for pairing in pairings:
        own = rows.filter(candidate=pairing.candidate).sort("difference")
        differ = len(own) > 1 and tests * _p_alike(run, pairing, own["table"] * size, own["measure"][0]) < ALPHA
        # To say that every table shows it needs no correction: each one's own test must pass.
        one_way = set(own["verdict"]) in ({"higher"}, {"lower"})
        verdicts[pairing.candidate] = (
            (SIZE_DIFFERS if differ else ALIKE) if one_way else DIFFERS if differ else UNDECIDED
        )
    return without_infinities(rows).with_columns(across_tables=pl.col("candidate").replace(verdicts))


def _p_alike(run: Run, pairing: Pairing, first_cells: pl.Series, measure: str) -> float:
    """Test the last table's difference against the first's, deal by deal: reversed pairs subtract the first's."""
    lowest, highest = first_cells[0], first_cells[-1]
    pairs = [(highest + before, highest + after) for before, after in pairing.cells.values()]
    pairs += [(lowest + after, lowest + before) for before, after in pairing.cells.values()]
    return min(paired_contrasts(run, [pairs], read_measure(run.experiment, measure))["p_value"], default=1.0)
