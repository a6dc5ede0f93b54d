"""The rules of the treasure hunt."""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rng import Key, substream
from tembo_sim.engine.core.rules import GAME_OVER, Move, Rules
from tembo_sim.engine.jit.bits import highest_bit, lowest_bit, shift_right
from tembo_sim.engine.jit.compiling import Entry, inline_kernel, kernel
from tembo_sim.engine.jit.memory import INT32, Address, copy_bytes, record_at
from tembo_sim.games.tembisa.cards import DECK_STREAM, DICE_STREAM, MAX_PLAYERS, NO_CARD, fill_unknown, shuffle_cards
from tembo_sim.games.tembisa.hunt.columns import ROW, write_row
from tembo_sim.games.tembisa.hunt.state import FINISHED, MOVES, PLAYING, ROLL, STATE, STATE_SIZE, TABLES, TURN_CAP, WAIT

_BITS = 56
_FRACTION = 2**_BITS - 1

_LOGGED_MOVE_SIZE = INT32.itemsize


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    """TH1."""
    shuffle_cards(tables.copies, substream(key, DECK_STREAM), state.card, 1)
    state.dice = substream(key, DICE_STREAM)
    state.outcome = PLAYING


@kernel
def seat(tables: Tables, state: State) -> int:
    return state.seat if state.outcome == PLAYING else GAME_OVER


@kernel
def _only_move(state: State) -> Move:
    return WAIT if state.turns_to_miss[state.seat] > 0 else ROLL


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    moves.code[0] = _only_move(state)
    moves.count = 1


@kernel
def _turn_dice(tables: Tables, state: State) -> tuple[int, int, int]:
    """The three dice that a turn may need, as the first digits of one random fraction.

    It is named by round and seat, so that a seat rolls the same whatever the rules and the other seats do.
    """
    first = shift_right(substream(state.dice, state.round * MAX_PLAYERS + state.seat), 64 - _BITS) * tables.die_sides
    second = (first & _FRACTION) * tables.die_sides
    third = (second & _FRACTION) * tables.die_sides
    return 1 + (first >> _BITS), 1 + (second >> _BITS), 1 + (third >> _BITS)


@kernel
def run_through(state: State, position: int) -> int:
    """The length of the unbroken run of face-up cards that holds this position; 0 if its card is face down."""
    word, bit = position >> 6, position & 63
    onward = lowest_bit(~shift_right(state.face_up[word], bit))
    backward = 63 - highest_bit(~(state.face_up[word] << 63 - bit))
    # The start and the finish are never face up, so a run crosses no edge of a word but the middle one.
    if bit + onward == 64:
        onward += lowest_bit(~state.face_up[1])
    if backward == bit + 1:
        backward += 63 - highest_bit(~state.face_up[0])
    return max(onward + backward - 1, 0)


@inline_kernel
def _roll(tables: Tables, state: State) -> int:
    """TH2 to TH5: where the mover's pawn ends up."""
    state.last_roll, second_die, third_die = _turn_dice(tables, state)
    position = state.position[state.seat] + state.last_roll
    if position > tables.deck_size:
        return position
    state.face_up[position >> 6] |= 1 << (position & 63)
    card, explored = state.card[position], run_through(state, position) >= tables.explore_run
    state.explored_landings += explored
    # TH4, with products in place of branches, since no branch on a shuffled card can be predicted.
    state.last_bonus = tables.gives_a_die[card] * second_die + tables.gives_two_dice[card] * third_die
    back = min(tables.sends_back[card], position) * (not explored)
    state.steps_back[state.seat] += back
    state.turns_to_miss[state.seat] = tables.costs_turns[card] * (not explored)
    return position + state.last_bonus - back


@inline_kernel
def apply(tables: Tables, state: State, move: Move) -> None:
    mover, finish = state.seat, tables.deck_size + 1
    state.turns += 1
    state.last_roll = state.last_bonus = 0
    if move == WAIT:
        state.turns_to_miss[mover] -= 1
    else:
        state.position[mover] = min(_roll(tables, state), finish)
    if state.position[mover] == finish:  # TH6
        state.outcome = FINISHED
    elif state.turns >= tables.turn_cap:  # T3
        state.outcome = TURN_CAP
    else:
        round_over = mover + 1 == tables.players
        state.seat = 0 if round_over else mover + 1
        state.round += round_over


@kernel
def play_forced(tables: Tables, state: State, log: Address, room: int) -> int:
    played = 0
    while state.outcome == PLAYING and played < room:
        move = _only_move(state)
        record_at(INT32, log + _LOGGED_MOVE_SIZE * played).value = move
        apply(tables, state, move)
        played += 1
    return played


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, STATE_SIZE)
    view.dice = 0
    for position in range(1, tables.deck_size + 1):
        if run_through(state, position) == 0:
            view.card[position] = NO_CARD


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, STATE_SIZE)
    state.dice = substream(key, DICE_STREAM)
    fill_unknown(tables, substream(key, DECK_STREAM), state.card)


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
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
    play_forced=play_forced,
)
RUN_THROUGH = Entry(run_through, int, STATE, int)
