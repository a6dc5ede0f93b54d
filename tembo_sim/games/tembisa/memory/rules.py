"""The rules of memory."""

from typing import Any

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rng import Key, substream
from tembo_sim.engine.core.rules import GAME_OVER, Move, Rules
from tembo_sim.engine.core.scoring import win_share
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembisa import cards
from tembo_sim.games.tembisa.cards import D1, D2, KINDS, NO_CARD, STOP
from tembo_sim.games.tembisa.memory.columns import ROW, write_row
from tembo_sim.games.tembisa.memory.state import FINISHED, MOVES, NOWHERE, PLAYING, STATE, STATE_SIZE, TABLES, TURN_CAP


@kernel
def is_set(first: int, second: int) -> bool:
    """TM3."""
    return first != STOP if first == second else max(first, second) >= STOP


@kernel
def set_points(first: int, second: int) -> int:
    """TM6, the bonus aside."""
    lower = min(first, second)
    return lower if cards.is_number(lower) else 0


@kernel
def _any_set(copies: Any, cards_left: int) -> bool:
    if copies[D1] + copies[D2] > 0:
        return cards_left > 1
    if copies[STOP] > 0:
        return cards_left > copies[STOP]
    most = 0
    for value in range(1, STOP):
        most = max(most, copies[value])
    return most > 1


@kernel
def lay_out(tables: Tables, state: State) -> None:
    """TM1, for a state that has its cards and nothing else."""
    state.outcome = PLAYING
    state.cards_left = tables.deck_size
    copy_bytes(state.copies_left, tables.copies, KINDS)
    for index in range(tables.deck_size):
        state.remaining[index] = index + 1


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    cards.shuffle_cards(tables.copies, substream(key, cards.DECK_STREAM), state.card, 1)
    state.dice = substream(key, cards.DICE_STREAM)
    lay_out(tables, state)


@kernel
def seat(tables: Tables, state: State) -> int:
    return state.seat if state.outcome == PLAYING else GAME_OVER


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    count, turned = 0, state.turned
    for index in range(state.cards_left):
        position = state.remaining[index]
        moves.code[count] = position
        count += position != turned
    moves.count = count


@kernel
def _take_set(state: State, first: int, second: int) -> None:
    points = set_points(state.card[first], state.card[second])
    state.sets[state.seat] += 1
    state.set_points[state.seat] += points
    state.score[state.seat] += points
    for position in (first, second):
        state.taken_by[position] = state.seat + 1
        state.copies_left[state.card[position]] -= 1
        state.bonus_dice[state.seat] += cards.dice_on(state.card[position])
    kept = 0
    for index in range(state.cards_left):
        state.remaining[kept] = state.remaining[index]
        kept += state.taken_by[state.remaining[kept]] == 0
    state.cards_left = kept


@kernel
def _finish(tables: Tables, state: State) -> None:
    """TM6."""
    state.outcome = FINISHED
    for player in range(tables.players):
        bonus = cards.roll_dice(substream(state.dice, player), state.bonus_dice[player], tables.die_sides)
        state.bonus_points[player] = bonus
        state.score[player] += bonus


@kernel
def apply(tables: Tables, state: State, move: Move) -> None:
    first = int(state.turned)
    if first == NOWHERE:  # TM2
        state.turned = move
        return
    state.turned = NOWHERE
    state.last_attempt[0], state.last_attempt[1] = first, move
    state.turns += 1
    found = is_set(state.card[first], state.card[move])
    if found:  # TM4
        _take_set(state, first, move)
    else:
        state.misses[first] += 1
        state.misses[move] += 1
    if found and not _any_set(state.copies_left, state.cards_left):  # TM5
        _finish(tables, state)
    elif state.turns >= tables.turn_cap:  # T3
        state.outcome = TURN_CAP
    elif not (found and tables.go_again):
        state.seat = state.seat + 1 if state.seat + 1 < tables.players else 0


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, STATE_SIZE)
    view.dice = 0
    for index in range(state.cards_left):
        position = state.remaining[index]
        if state.misses[position] == 0 and position != state.turned:
            view.card[position] = NO_CARD


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, STATE_SIZE)
    state.dice = substream(key, cards.DICE_STREAM)
    cards.fill_unknown(tables, substream(key, cards.DECK_STREAM), state.card)


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
    return win_share(state.score, tables.players, seat) if state.outcome == FINISHED else 0.0


RULES = Rules(
    tables=TABLES,
    state=STATE,
    moves=MOVES,
    row=ROW,
    deal=deal,
    seat=seat,
    legal=legal,
    apply=apply,
    observe=observe,
    sample=sample,
    result=result,
    write_row=write_row,
)
LAY_OUT = Entry(lay_out, None, TABLES, STATE)
