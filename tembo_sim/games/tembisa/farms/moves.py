"""The options at each of the African farms' decisions, in the order that the rules list them."""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.core.rules import GAME_OVER, Move
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembisa.cards import D1, KINDS, MAX_VALUE, NO_CARD, STOP, is_number
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import make_move, move_parts
from tembo_sim.games.tembisa.farms.state import DEFENDING, DRAWING, PLAYING, PLAYING_CARDS

# In the order of the bits that `tags` sets.
RESTRICTIONS = {
    "attack": "attacks a farm",
    "lock": "locks a farm",
    "defend": "answers an attack with a card",
    "take": "draws from the discard pile",
}


@kernel
def seat(tables: Tables, state: State) -> int:
    if state.outcome != PLAYING:
        return GAME_OVER
    return move_parts(state.attack)[1] if state.decision == DEFENDING else state.mover


@kernel
def can_build(state: State, seat: int, card: int) -> bool:
    """TF5."""
    return card == 1 or (is_number(card) and state.open[seat, card - 1] > 0)


@kernel
def _offer(moves: Moves, move: Move, allowed: bool) -> None:
    moves.code[moves.count] = move
    moves.count += allowed


@kernel
def _offer_attacks(tables: Tables, state: State, moves: Moves) -> None:
    """TF7."""
    for owner in range(tables.players):
        for height in range(1, MAX_VALUE + 1):
            if owner != state.mover and state.open[owner, height] > 0:
                _offer(moves, make_move(codes.ATTACK, owner, height, NO_CARD), True)
                for card in range(D1, KINDS):
                    _offer(moves, make_move(codes.ATTACK, owner, height, card), state.hand[state.mover, card] > 0)


@kernel
def _offer_plays(tables: Tables, state: State, moves: Moves) -> None:
    """TF4."""
    mover = state.mover
    _offer(moves, make_move(codes.END_PLAY, 0, 0, NO_CARD), True)
    for card in range(1, STOP):
        _offer(moves, make_move(codes.BUILD, 0, 0, card), (state.hand[mover, card] > 0) & can_build(state, mover, card))
    if state.hand[mover, STOP] > 0:
        for height in range(1, MAX_VALUE + 1):
            _offer(moves, make_move(codes.LOCK, 0, height, NO_CARD), state.open[mover, height] > 0)
        _offer_attacks(tables, state, moves)


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    moves.count = 0
    if state.decision == DRAWING:  # TF3
        _offer(moves, make_move(codes.DRAW, 0, 0, NO_CARD), True)
        _offer(moves, make_move(codes.TAKE, 0, 0, NO_CARD), state.discard_count > 0)
    elif state.decision == PLAYING_CARDS:
        _offer_plays(tables, state, moves)
    elif state.decision == DEFENDING:  # TF7
        _offer(moves, make_move(codes.DEFEND, 0, 0, NO_CARD), True)
        for card in range(STOP, KINDS):
            _offer(moves, make_move(codes.DEFEND, 0, 0, card), state.hand[seat(tables, state), card] > 0)
    else:  # TF10
        for card in range(1, KINDS):
            _offer(moves, make_move(codes.DISCARD, 0, 0, card), state.hand[state.mover, card] > 0)


@kernel
def tags(tables: Tables, state: State, move: Move) -> int:
    kind, _, _, card = move_parts(move)
    defends = kind == codes.DEFEND and card != NO_CARD
    return (kind == codes.ATTACK) + 2 * (kind == codes.LOCK) + 4 * defends + 8 * (kind == codes.TAKE)
