"""What a row says of a game of memory."""

from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.core.scoring import standing_columns, win_share, write_by_seat, write_standings
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembisa.cards import MAX_PLAYERS
from tembo_sim.games.tembisa.memory.state import FINISHED

COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "attempts, all seats together"),
    *standing_columns(MAX_PLAYERS),
    Column("cards_left", "cards that nobody took"),
    Column("dice_changed_winner", "whether the win shares would differ without the bonus dice", "bool"),
    Column("sets", "sets that the seat took", count=MAX_PLAYERS),
    Column("set_points", "the seat's points from sets", count=MAX_PLAYERS),
    Column("bonus_points", "the seat's points from its bonus dice", count=MAX_PLAYERS),
)
ROW = row_dtype(COLUMNS)


@kernel
def write_row(tables: Tables, state: State, row: ResultRow) -> None:
    players, finished = tables.players, state.outcome == FINISHED
    row.outcome, row.turns, row.cards_left = state.outcome, state.turns, state.cards_left
    write_standings(row, state.score, players, finished)
    write_by_seat(row.sets, state.sets, players)
    write_by_seat(row.set_points, state.set_points, players)
    write_by_seat(row.bonus_points, state.bonus_points, players)
    changed = False
    for seat in range(players):
        changed |= win_share(state.set_points, players, seat) != row.win_share[seat]
    row.dice_changed_winner = int(changed) if finished else NULL
