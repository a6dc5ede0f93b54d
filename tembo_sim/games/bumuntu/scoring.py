"""Bumuntu's score (B20, B21), and what a tile or a swap would do to it."""

from typing import Any

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.scoring import lead_of
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes, local_record, record_dtype
from tembo_sim.games.bumuntu.state import (
    GOLD,
    MAX_PLAYERS,
    NKISI,
    NO_TILE,
    PER_TILE,
    SILVER,
    SLOTS,
    YOWA,
    animal_of,
    symbol_of,
)

SCORES = record_dtype(*((name, "i4", (MAX_PLAYERS,)) for name in ("total", "favor", "yowa", "nkisi")))
_TRIAL = record_dtype(("total", "i4", (MAX_PLAYERS,)), ("counts", "i1", (MAX_PLAYERS,)))
_SCORES_SIZE, _TOTAL_SIZE = SCORES.itemsize, SCORES["total"].itemsize


@kernel
def _award(tables: Tables, prize: Any, counts: Any, sign: int, points: Any) -> None:
    """B20: add what each seat's count of tiles wins of a prize or, with a sign of -1, take it back."""
    most = second = 0
    for seat in range(tables.players):
        second = max(second, min(most, counts[seat]))
        most = max(most, counts[seat])
    at_second = 0
    for seat in range(tables.players):
        at_second += counts[seat] == second
    runner_up = prize[SILVER] if most == second or at_second == 1 else tables.tied_second
    is_majority = prize[GOLD] + prize[SILVER] > 0
    for seat in range(tables.players):
        won = prize[GOLD] if counts[seat] > second else runner_up if counts[seat] == second else 0
        points[seat] += sign * (won * (is_majority and counts[seat] > 0) + prize[PER_TILE] * counts[seat])


@kernel
def count_scores(tables: Tables, state: State, scores: Record) -> None:
    """B21, as the game stands."""
    clear_bytes(scores, _SCORES_SIZE)
    for slot in range(SLOTS):
        _award(tables, tables.slots[slot], state.held_animals[state.favor[slot]], 1, scores.favor)
    _award(tables, tables.yowa, state.held_symbols[YOWA], 1, scores.yowa)
    for seat in range(tables.players):
        scores.nkisi[seat] = tables.nkisi[state.held_symbols[NKISI, seat]]
        scores.total[seat] = scores.favor[seat] + scores.yowa[seat] + scores.nkisi[seat]


@kernel
def slot_of(favor: Any, animal: int) -> int:
    """Counted from 0; -1 for an animal that is not in play."""
    for slot in range(SLOTS):
        if favor[slot] == animal:
            return slot
    return -1


@kernel
def _award_one_more(tables: Tables, prize: Any, counts: Any, seat: int, trial: Record) -> None:
    _award(tables, prize, counts, -1, trial.total)
    copy_bytes(trial.counts, counts, MAX_PLAYERS)
    trial.counts[seat] += 1
    _award(tables, prize, trial.counts, 1, trial.total)


@kernel
def tile_worth(tables: Tables, state: State, scores: Record, seat: int, tile: int) -> int:
    """The rise in the seat's lead from adding this tile to its collection."""
    if tile == NO_TILE:
        return 0
    trial, animal = local_record(_TRIAL), animal_of(tile)
    copy_bytes(trial.total, scores.total, _TOTAL_SIZE)
    _award_one_more(tables, tables.slots[slot_of(state.favor, animal)], state.held_animals[animal], seat, trial)
    if symbol_of(tile) == YOWA:
        _award_one_more(tables, tables.yowa, state.held_symbols[YOWA], seat, trial)
    elif symbol_of(tile) == NKISI:
        trial.total[seat] += tables.nkisi[state.held_symbols[NKISI, seat] + 1] - scores.nkisi[seat]
    return lead_of(trial.total, tables.players, seat) - lead_of(scores.total, tables.players, seat)


@kernel
def swap_worth(tables: Tables, state: State, scores: Record, upper: int) -> int:
    """The rise in the mover's lead from swapping the markers of a slot, counted from 0, and the one below."""
    total = local_record(_TRIAL).total
    copy_bytes(total, scores.total, _TOTAL_SIZE)
    for slot, new_slot in ((upper, upper + 1), (upper + 1, upper)):
        _award(tables, tables.slots[slot], state.held_animals[state.favor[slot]], -1, total)
        _award(tables, tables.slots[new_slot], state.held_animals[state.favor[slot]], 1, total)
    return lead_of(total, tables.players, state.seat) - lead_of(scores.total, tables.players, state.seat)
