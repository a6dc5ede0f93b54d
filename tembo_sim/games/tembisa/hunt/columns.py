"""What a row says of a treasure hunt."""

from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.core.scoring import standing_columns, write_by_seat, write_standings
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembisa.cards import MAX_PLAYERS
from tembo_sim.games.tembisa.hunt.state import FINISHED

COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "turns of all seats together, missed ones included"),
    *standing_columns(MAX_PLAYERS, "the seat's position, since the hunt has no points"),
    Column("cards_face_up", "cards turned by the end"),
    Column("explored_landings", "rolls that landed on an explored card, of any kind"),
    Column("position", "where the seat's pawn ended; the winner's is the finish", count=MAX_PLAYERS),
    Column("steps_back", "positions that the seat lost to number cards", count=MAX_PLAYERS),
)
ROW = row_dtype(COLUMNS)


@kernel
def write_row(tables: Tables, state: State, row: ResultRow) -> None:
    row.outcome, row.turns = state.outcome, state.turns
    row.cards_face_up = bit_count(state.face_up[0]) + bit_count(state.face_up[1])
    row.explored_landings = state.explored_landings
    write_standings(row, state.position, tables.players, state.outcome == FINISHED)
    write_by_seat(row.position, state.position, tables.players)
    write_by_seat(row.steps_back, state.steps_back, tables.players)
