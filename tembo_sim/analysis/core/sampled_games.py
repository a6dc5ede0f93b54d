"""The moves of some of a run's games, whether it is stored or was played in memory."""

from collections.abc import Iterator, Sequence

import polars as pl

from tembo_sim.analysis.core.selection import Run, whole_run
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.storage.row_schema import KEY


def sampled_games(run: Run, keys: pl.DataFrame) -> Iterator[tuple[int, Position, Sequence[Move]]]:
    """The deal, first position and moves of each game in `keys`."""
    experiment, stored = run.experiment, whole_run(run)
    if isinstance(stored, Results):
        yield from ((replay.row["deal"], replay.first, replay.moves) for replay in stored.replays(keys))
        return
    cells = {number: experiment.cells[number] for number in keys["cell"].unique()}
    matches = {number: Match(experiment.game, cell.setup, cell.pin) for number, cell in cells.items()}
    players = {number: ChunkPlayer(experiment, cell) for number, cell in cells.items()}
    for number, deal, play in keys.select(KEY).rows():
        yield deal, matches[number].deal(experiment.seed, deal), players[number].play_game(deal, play).moves.tolist()
