"""The rules of the treasure hunt."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import copy_bytes
from tembo_sim.engine.rules import GAME_OVER, Move, Rules
from tembo_sim.engine.streams import Key, substream
from tembo_sim.games.tembisa.cards import (
    DECK_STREAM,
    DICE_STREAM,
    MAX_PLAYERS,
    NO_CARD,
    STOP,
    dice_on,
    fill_unknown,
    roll_die,
    shuffle_cards,
)
from tembo_sim.games.tembisa.hunt.columns import ROW, write_row
from tembo_sim.games.tembisa.hunt.state import FINISHED, MOVES, PLAYING, ROLL, STATE, STATE_SIZE, TABLES, TURN_CAP, WAIT

_DICE_A_TURN = 3


@kernel
def deal(tables: Record, state: Record, key: Key) -> None:
    """TH1."""
    shuffle_cards(tables.copies, substream(key, DECK_STREAM), state.card, 1)
    state.dice = substream(key, DICE_STREAM)
    state.outcome = PLAYING


@kernel
def seat(tables: Record, state: Record) -> int:
    return state.seat if state.outcome == PLAYING else GAME_OVER


@kernel
def legal(tables: Record, state: Record, moves: Record) -> None:
    moves.code[0] = WAIT if state.turns_to_miss[state.seat] > 0 else ROLL
    moves.count = 1


@kernel
def _die(tables: Record, state: Record, die: int) -> int:
    # Named by round and seat, so that a seat rolls the same whatever the rules and the other seats do.
    return roll_die(state.dice, (state.round * MAX_PLAYERS + state.seat) * _DICE_A_TURN + die, tables.die_sides)


@kernel
def _turn_face_up(state: Record, position: int) -> None:
    """TH2. It joins the runs on either side."""
    first, last = position - state.run[position - 1], position + state.run[position + 1]
    for member in range(first, last + 1):
        state.run[member] = last - first + 1
    state.cards_face_up += 1


@kernel
def _land(tables: Record, state: Record, position: int) -> int:
    """TH3 to TH5: where a pawn that has rolled its way to this card ends up."""
    if state.run[position] == 0:
        _turn_face_up(state, position)
    card, explored = state.card[position], state.run[position] >= tables.explore_run
    state.explored_landings += explored
    # Products stand for branches here, since no branch on a shuffled card can be predicted.
    dice = dice_on(card)
    state.last_bonus = (dice > 0) * _die(tables, state, 1) + (dice > 1) * _die(tables, state, 2)
    back = min(card, position) * ((card < STOP) & (not explored))
    state.steps_back[state.seat] += back
    state.turns_to_miss[state.seat] = tables.stop_skips * ((card == STOP) & (not explored))
    return position + state.last_bonus - back


@kernel
def apply(tables: Record, state: Record, move: Move) -> None:
    mover, finish = state.seat, tables.deck_size + 1
    state.turns += 1
    state.last_roll = state.last_bonus = 0
    if move == WAIT:
        state.turns_to_miss[mover] -= 1
    else:
        state.last_roll = _die(tables, state, 0)
        position = state.position[mover] + state.last_roll
        state.position[mover] = min(_land(tables, state, position) if position < finish else position, finish)
    if state.position[mover] == finish:  # TH6
        state.outcome = FINISHED
    elif state.turns >= tables.turn_cap:  # T3
        state.outcome = TURN_CAP
    else:
        round_over = mover + 1 == tables.players
        state.seat = 0 if round_over else mover + 1
        state.round += round_over


@kernel
def observe(tables: Record, state: Record, seat: int, view: Record) -> None:
    copy_bytes(view, state, STATE_SIZE)
    view.dice = 0
    for position in range(1, tables.deck_size + 1):
        if state.run[position] == 0:
            view.card[position] = NO_CARD


@kernel
def sample(tables: Record, view: Record, key: Key, state: Record) -> None:
    copy_bytes(state, view, STATE_SIZE)
    state.dice = substream(key, DICE_STREAM)
    fill_unknown(tables, substream(key, DECK_STREAM), state.card)


@kernel
def result(tables: Record, state: Record, seat: int) -> float:
    return 1.0 if state.position[seat] > tables.deck_size else 0.0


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
