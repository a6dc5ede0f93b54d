"""What a row says of a game of Bumuntu."""

from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.core.scoring import standing_columns, write_by_seat, write_standings
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import address_of, local_record, record_at, record_dtype
from tembo_sim.games.bumuntu.scoring import SCORES, count_scores, slot_of
from tembo_sim.games.bumuntu.state import ANIMAL_COUNT, ANIMALS, FINISHED, MAX_PLAYERS


def _by_seat(name: str, meaning: str) -> Column:
    return Column(name, meaning, count=MAX_PLAYERS)


def _animal_columns(animal: str) -> tuple[Column, ...]:
    name = animal.replace("_", " ").title()
    return (
        _by_seat(f"{animal}_tiles", f"{name} tiles that the seat collected; null if it is not in play"),
        Column(f"{animal}_first_slot", f"the {name}'s slot at the start, 1 being the top"),
        Column(f"{animal}_final_slot", f"the {name}'s slot at the end"),
    )


COLUMNS = (
    Column("outcome", "how the game ended", "text"),
    Column("turns", "turns of all seats together, passes included"),
    *standing_columns(MAX_PLAYERS),
    Column("last_mover", "the seat that had the last turn"),
    Column("tiles_left", "tiles still on the board"),
    Column("plain_steps", "turns that ended in a plain step"),
    Column("passes", "turns with no move"),
    _by_seat("favor_points", "the seat's points from the favor board"),
    _by_seat("nkisi_points", "the seat's points from the Nkisi chart"),
    _by_seat("yowa_points", "the seat's points from the Yowa majority"),
    _by_seat("food_spent", "chips that the seat paid"),
    _by_seat("swaps", "swaps that the seat made, not counting those it declined"),
    _by_seat("times_moved", "opponents' moves that changed the cell of the seat's pawn"),
    *(column for animal in ANIMALS for column in _animal_columns(animal)),
)
ROW = row_dtype(COLUMNS)

# The animals' columns lie end to end, so a kernel can treat them as an array.
_ONE_ANIMAL = record_dtype(("tiles", "i4", (MAX_PLAYERS,)), ("first_slot", "i4"), ("final_slot", "i4"))
_ONE_ANIMAL_SIZE = _ONE_ANIMAL.itemsize


@kernel
def _write_animals(tables: Tables, state: State, row: ResultRow) -> None:
    for animal in range(ANIMAL_COUNT):
        columns = record_at(_ONE_ANIMAL, address_of(row.giraffe_tiles) + animal * _ONE_ANIMAL_SIZE)
        in_play = slot_of(state.favor, animal) >= 0
        write_by_seat(columns.tiles, state.held_animals[animal], tables.players if in_play else 0)
        columns.first_slot = 1 + slot_of(state.first_favor, animal) if in_play else NULL
        columns.final_slot = 1 + slot_of(state.favor, animal) if in_play else NULL


@kernel
def write_row(tables: Tables, state: State, row: ResultRow) -> None:
    players, scores = tables.players, local_record(SCORES)
    count_scores(tables, state, scores)
    row.outcome, row.turns, row.last_mover = state.outcome, state.turns, state.seat
    row.tiles_left, row.plain_steps, row.passes = bit_count(state.tiled), state.plain_steps, state.passes
    write_standings(row, scores.total, players, state.outcome == FINISHED)
    write_by_seat(row.favor_points, scores.favor, players)
    write_by_seat(row.nkisi_points, scores.nkisi, players)
    write_by_seat(row.yowa_points, scores.yowa, players)
    write_by_seat(row.food_spent, state.food_spent, players)
    write_by_seat(row.swaps, state.swaps, players)
    write_by_seat(row.times_moved, state.times_moved, players)
    _write_animals(tables, state, row)
