"""The rules of the African farms: the deal, and what each move does."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import Key, substream
from tembo_sim.engine.core.rules import Move, Rules
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import clear_bytes, local_record
from tembo_sim.games.tembisa import cards
from tembo_sim.games.tembisa.cards import CARD_COUNTS, KINDS, NO_CARD, STOP
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import move_parts
from tembo_sim.games.tembisa.farms.columns import ROW, result, score_of, write_row
from tembo_sim.games.tembisa.farms.knowledge import note_drawn, note_new_pile, note_shown, observe, sample
from tembo_sim.games.tembisa.farms.moves import can_build, legal, seat, tags
from tembo_sim.games.tembisa.farms.state import (
    DEFENDING,
    DISCARDING,
    DRAWING,
    FINISHED,
    MOVES,
    PLAYING,
    PLAYING_CARDS,
    STALLED,
    STATE,
    TABLES,
    TURN_CAP,
)

_ATTACK_ROLL, _DEFENCE_ROLL, _THEFT_ROLL = 0, 1, 2


@kernel
def _reshuffle(tables: Tables, state: State) -> None:
    """TF2."""
    copies = local_record(CARD_COUNTS).copies
    clear_bytes(copies, KINDS)
    for place in range(state.discard_count):
        copies[state.discard_pile[place]] += 1
        state.discard_pile[place] = NO_CARD
    note_new_pile(tables, state, copies)
    state.draw_count = cards.shuffle_cards(copies, substream(state.shuffles, state.reshuffles), state.draw_pile, 0)
    state.discard_count = 0
    state.reshuffles += 1


@kernel
def _draw(tables: Tables, state: State, player: int, wanted: int) -> None:
    """Draw from the draw pile while either pile has cards."""
    while wanted > 0 and state.draw_count + state.discard_count > 0:
        if state.draw_count == 0:
            _reshuffle(tables, state)
        count = min(wanted, state.draw_count)
        note_drawn(state, player, count)
        for _ in range(count):
            state.draw_count -= 1
            state.hand[player, state.draw_pile[state.draw_count]] += 1
            state.draw_pile[state.draw_count] = NO_CARD
        state.hand_count[player] += count
        wanted -= count


@kernel
def deal_hands(tables: Tables, state: State) -> None:
    """TF1, for a state that has its keys and the whole deck in its draw pile."""
    state.outcome, state.draw_count = PLAYING, tables.deck_size
    note_new_pile(tables, state, tables.copies)
    for player in range(tables.players):
        _draw(tables, state, player, tables.hand_size)


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    cards.shuffle_cards(tables.copies, substream(key, cards.DECK_STREAM), state.draw_pile, 0)
    state.dice, state.shuffles = substream(key, cards.DICE_STREAM), substream(key, cards.RESHUFFLE_STREAM)
    deal_hands(tables, state)


@kernel
def _change_hand(state: State, player: int, card: int, change: int) -> None:
    """A card enters or leaves a hand in plain view."""
    state.hand[player, card] += change
    state.hand_count[player] += change
    note_shown(state, player, card, change)


@kernel
def _use(state: State, player: int, card: int) -> None:
    if card != NO_CARD:
        _change_hand(state, player, card, -1)
        state.used[card] += 1


@kernel
def _discard(state: State, card: int) -> None:
    state.discard_pile[state.discard_count] = card
    state.discard_count += 1


@kernel
def resize_farm(state: State, owner: int, height: int, new_height: int) -> None:
    """A height of 0 is no farm."""
    state.open[owner, height] -= height > 0
    state.open[owner, new_height] += new_height > 0


@kernel
def _steal(state: State, owner: int, height: int, count: int) -> None:
    """TF9."""
    resize_farm(state, owner, height, height - count)
    state.cards_stolen[state.mover] += count
    for card in range(height - count + 1, height + 1):
        if can_build(state, state.mover, card):
            resize_farm(state, state.mover, card - 1, card)
        else:
            _discard(state, card)


@kernel
def _duel(tables: Tables, state: State, reply: int) -> None:
    """TF8. A seat's n-th attack has its own dice, whatever the others have done."""
    _, owner, height, added = move_parts(state.attack)
    _use(state, owner, reply)
    state.decision, state.attack = PLAYING_CARDS, 0
    rolls, sides = state.last_duel, tables.die_sides
    rolls[_ATTACK_ROLL] = rolls[_DEFENCE_ROLL] = rolls[_THEFT_ROLL] = 0
    if reply == STOP:
        return
    key = substream(substream(state.dice, state.mover), state.attacks[state.mover])
    rolls[_ATTACK_ROLL] = cards.roll_dice(substream(key, _ATTACK_ROLL), 1 + cards.dice_on(added), sides)
    rolls[_DEFENCE_ROLL] = cards.roll_dice(substream(key, _DEFENCE_ROLL), 1 + cards.dice_on(reply), sides)
    if rolls[_ATTACK_ROLL] > rolls[_DEFENCE_ROLL]:
        state.duels_won[state.mover] += 1
        rolls[_THEFT_ROLL] = cards.roll_dice(substream(key, _THEFT_ROLL), 1, sides)
        _steal(state, owner, height, min(rolls[_THEFT_ROLL], height))


@kernel
def _restore_hand(tables: Tables, state: State) -> None:
    """TF10 and TF11."""
    if state.hand_count[state.mover] > tables.hand_size:
        state.decision = DISCARDING
        return
    _draw(tables, state, state.mover, tables.hand_size - state.hand_count[state.mover])
    state.turns += 1
    state.idle_turns += 1
    if state.draw_count + state.discard_count == 0:
        state.outcome = FINISHED
    elif state.idle_turns >= tables.idle_rounds * tables.players:
        state.outcome = STALLED
    elif state.turns >= tables.turn_cap:  # T3
        state.outcome = TURN_CAP
    else:
        state.mover = state.mover + 1 if state.mover + 1 < tables.players else 0
        state.decision = DRAWING


@kernel
def _play_card(state: State, move: Move) -> None:
    kind, _, height, card = move_parts(move)
    mover = state.mover
    state.idle_turns = -1
    if kind == codes.BUILD:  # TF5
        _change_hand(state, mover, card, -1)
        resize_farm(state, mover, card - 1, card)
    elif kind == codes.LOCK:  # TF6
        _change_hand(state, mover, STOP, -1)
        resize_farm(state, mover, height, 0)
        state.locked[mover, height] += 1
        state.locks[mover] += 1
    elif kind == codes.ATTACK:  # TF7
        _use(state, mover, STOP)
        _use(state, mover, card)
        state.attacks[mover] += 1
        state.decision, state.attack = DEFENDING, move


@kernel
def apply(tables: Tables, state: State, move: Move) -> None:
    kind, _, _, card = move_parts(move)
    if kind == codes.DRAW:  # TF3
        _draw(tables, state, state.mover, 1)
        state.decision = PLAYING_CARDS
    elif kind == codes.TAKE:
        state.discard_count -= 1
        _change_hand(state, state.mover, state.discard_pile[state.discard_count], 1)
        state.discard_pile[state.discard_count] = NO_CARD
        state.decision = PLAYING_CARDS
    elif kind == codes.END_PLAY:
        _restore_hand(tables, state)
    elif kind == codes.DISCARD:
        _change_hand(state, state.mover, card, -1)
        _discard(state, card)
        _restore_hand(tables, state)
    elif kind == codes.DEFEND:
        _duel(tables, state, card)
    else:
        _play_card(state, move)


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
    tags=tags,
)
DEAL_HANDS = Entry(deal_hands, None, TABLES, STATE)
SCORE = Entry(score_of, int, TABLES, STATE, int)
