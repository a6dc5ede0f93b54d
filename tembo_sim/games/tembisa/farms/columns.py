"""The score of the African farms, and what a row says of a game."""

from typing import Any

from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.core.scoring import standing_columns, win_share, write_by_seat, write_standings
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.games.tembisa.cards import MAX_PLAYERS, MAX_VALUE
from tembo_sim.games.tembisa.farms.state import FINISHED, STALLED

COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "turns of all seats together"),
    *standing_columns(MAX_PLAYERS),
    Column("reshuffles", "times that the discard pile became the draw pile"),
    Column("attacks", "attacks that the seat made", count=MAX_PLAYERS),
    Column("duels_won", "duels that the seat won as the attacker", count=MAX_PLAYERS),
    Column("cards_stolen", "cards that the seat took from farms, built or not", count=MAX_PLAYERS),
    Column("locks", "farms that the seat locked", count=MAX_PLAYERS),
)
ROW = row_dtype(COLUMNS)

_SCORES = record_dtype(("score", "i4", (MAX_PLAYERS,)))


@kernel
def score_of(tables: Tables, state: State, seat: int) -> int:
    """TF12."""
    total = best = 0
    for height in range(1, MAX_VALUE + 1):
        farms, worth = state.open[seat, height] + state.locked[seat, height], height * (height + 1) // 2
        total += farms * worth
        best = worth if farms > 0 else best
    return best if tables.best_farm_only else total


@kernel
def _score_all(tables: Tables, state: State, scores: Any) -> bool:
    """Fill in the scores so far, and say whether they name a winner (TF11)."""
    for seat in range(tables.players):
        scores[seat] = score_of(tables, state, seat)
    return state.outcome in (FINISHED, STALLED)


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
    scores = local_record(_SCORES).score
    return win_share(scores, tables.players, seat) if _score_all(tables, state, scores) else 0.0


@kernel
def write_row(tables: Tables, state: State, row: ResultRow) -> None:
    players, scores = tables.players, local_record(_SCORES).score
    row.outcome, row.turns, row.reshuffles = state.outcome, state.turns, state.reshuffles
    write_standings(row, scores, players, _score_all(tables, state, scores))
    write_by_seat(row.attacks, state.attacks, players)
    write_by_seat(row.duels_won, state.duels_won, players)
    write_by_seat(row.cards_stolen, state.cards_stolen, players)
    write_by_seat(row.locks, state.locks, players)
