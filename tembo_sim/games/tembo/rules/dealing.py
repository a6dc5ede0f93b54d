"""S1 to S5. `shuffle` decides all the chance in a game, and `lay_out` sets the table from it."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import Key, below, shuffle_rank, sort_ranks, substream
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record, record_dtype
from tembo_sim.games.tembo.rules.course import play_on
from tembo_sim.games.tembo.rules.grid import BLANK_FACE, BOARD_FACES, COLOUR_COUNT, row_of
from tembo_sim.games.tembo.rules.herd import area_at, cover, lay_face
from tembo_sim.games.tembo.rules.language import AT_SETUP, TERMS
from tembo_sim.games.tembo.rules.state import (
    ACTING,
    DECKS,
    LION_CARD,
    MATRIARCH_CARD,
    MAX_DECK,
    NEW_CARD,
    NO_CARD,
    REORIENTING,
    STARTING,
    TIERS,
)
from tembo_sim.games.tembo.rules.supply import take_card
from tembo_sim.games.tembo.rules.triggers import fire, reveal_events

# Streams within a deal. Each deck has its own number, 0 to 4, and these follow.
_BOARD_ORDER, _BOARD_TURNS, _FIRST_SEAT, _EVENT_ORDER, _DICE = range(DECKS, DECKS + 5)

_PILE = record_dtype(("ranks", "i8", (MAX_DECK,)), ("items", "i2", (MAX_DECK,)))


@kernel
def _shuffle_deck(tables: Tables, key: Key, deck: int, pile: Record) -> None:
    stream = substream(key, deck)
    count = 0
    for index in range(tables.deck_card_count[deck]):
        card = tables.deck_cards[deck, index]
        pile.ranks[count] = shuffle_rank(stream, tables.cards[card].id, card)
        count += 1
    # Matriarch and Lion cards have no id of their own: they take the negative even and odd numbers.
    for copy in range(tables.matriarch_cards[deck]):
        pile.ranks[count] = shuffle_rank(stream, -2 * copy - 2, MATRIARCH_CARD)
        count += 1
    for copy in range(tables.lion_cards[deck]):
        pile.ranks[count] = shuffle_rank(stream, -2 * copy - 3, LION_CARD)
        count += 1
    for kind in range(tables.new_kinds):
        for copy in range(tables.new_cards[deck, kind]):
            pile.ranks[count] = shuffle_rank(stream, tables.new_card_id[kind] + copy, NEW_CARD + kind)
            count += 1
    sort_ranks(pile.ranks, count, pile.items, 0)


@kernel
def _shuffle_cards(tables: Tables, state: State, key: Key, pile: Record) -> None:
    """S5."""
    start = 0
    for tier in range(TIERS):
        if tables.tier_end[tier] > start:
            _shuffle_deck(tables, key, tier, pile)
        for index in range(tables.tier_end[tier] - start):
            state.deck[start + index] = pile.items[index]
        start = tables.tier_end[tier]
    _shuffle_deck(tables, key, STARTING, pile)
    spare = tables.players * tables.usual_deal  # a larger hand takes nothing from the others, which keeps deals paired
    for seat in range(tables.players):
        for index in range(tables.cards_dealt[seat]):
            take_card(
                state,
                seat,
                pile.items[seat * tables.usual_deal + index if index < tables.usual_deal else spare],
                STARTING,
            )
            spare += index >= tables.usual_deal


@kernel
def _shuffle_boards(tables: Tables, state: State, key: Key, pile: Record) -> None:
    """S1."""
    order, turns = substream(key, _BOARD_ORDER), substream(key, _BOARD_TURNS)
    for board in range(tables.board_count):
        pile.ranks[board] = shuffle_rank(order, tables.board_id[board], board)
    sort_ranks(pile.ranks, tables.board_count, pile.items, 0)
    for slot in range(tables.slots):
        fixed = tables.layout_is_fixed
        state.board[slot] = tables.fixed_board[slot] if fixed else pile.items[slot]
        state.dealt_turns[slot] = tables.fixed_turns[slot] if fixed else below(substream(turns, slot), 4)


@kernel
def shuffle(tables: Tables, state: State, key: Key) -> None:
    pile = local_record(_PILE)
    _shuffle_boards(tables, state, key, pile)
    _shuffle_cards(tables, state, key, pile)
    state.first_seat = below(substream(key, _FIRST_SEAT), tables.players)  # S2
    state.dice = substream(key, _DICE) if tables.is_expanded else 0
    if tables.events:  # V1
        order = substream(key, _EVENT_ORDER)
        for tile in range(tables.event_count):
            pile.ranks[tile] = shuffle_rank(order, tables.event_tiles[tile].id, tile)
        sort_ranks(pile.ranks, tables.event_count, state.event_stack, 0)


@kernel
def turn_board(tables: Tables, state: State, slot: int, turns: int) -> None:
    """M2."""
    board = state.board[slot]
    if state.face[4 * slot + state.board_turns[slot]] != BLANK_FACE:
        lay_face(tables, state, 4 * slot + state.board_turns[slot], BLANK_FACE)
    state.board_turns[slot] = turns
    for corner in range(4):
        state.bonus[4 * slot + (corner + turns & 3)] = tables.board_bonus[board, corner]
    lay_face(tables, state, 4 * slot + turns, BOARD_FACES + 4 * board + turns)
    state.unbuilt = (state.unbuilt | 15 << 4 * slot) & ~(1 << 4 * slot + turns)


@kernel
def mark_drawn(state: State, card: int) -> None:
    state.drawn[card >> 6] |= 1 << (card & 63)


@kernel
def _lay_out_expansion(tables: Tables, state: State) -> None:
    state.triggers, state.tier, state.here = tables.triggers, -1, area_at(tables, tables.start_cell)
    for kind in range(tables.new_kinds):
        for deck in range(DECKS):
            state.new_cards_left[deck, kind] = tables.new_cards[deck, kind]
    state.pieces_in_play = tables.pieces_at_start
    for piece in range(tables.piece_count):
        state.piece_cell[piece] = tables.pieces[piece].start
        state.pieces_led |= tables.pieces[piece].is_led << piece
    for counter in range(tables.counter_count):
        for seat in range(tables.players):
            state.counters[counter, seat] = tables.counters[counter].start


@kernel
def lay_out(tables: Tables, state: State) -> None:
    """S1 to S3 and S5, in a state that holds only what `shuffle` wrote."""
    for slot in range(tables.slots):
        turn_board(tables, state, slot, state.dealt_turns[slot])
    for seat in range(tables.players):
        state.rested[seat] = tables.rested
        state.tired[seat] = tables.elephants - tables.rested
        copy_bytes(state.lasting_terms[seat], tables.terms, TERMS)
        for index in range(state.hand_count[seat]):
            mark_drawn(state, state.hand[seat, index])
    for deck in range(DECKS):
        state.matriarchs_left[deck] = tables.matriarch_cards[deck]
        state.lions_left[deck] = tables.lion_cards[deck]
    copy_bytes(state.terms, tables.terms, TERMS)
    for lion in range(max(2, tables.lions)):  # the bots read two areas even with one lion
        state.lion_area[lion] = tables.predators[lion].start
    state.lions_in_play = tables.lions_at_start
    state.card = state.unresolved = NO_CARD
    state.round_is_due = True
    _lay_out_expansion(tables, state)
    state.seat = state.first_seat
    state.energy = tables.start_energy
    state.tokens = tables.support_tokens
    state.lifelines = tables.lifelines if tables.players == 1 else 0
    state.uses_events = tables.events
    state.standees = state.standees_in_play = (1 << COLOUR_COUNT) - 1
    state.matriarch = tables.start_cell
    state.near_top = state.near_bottom = row_of(tables.start_cell)
    cover(tables, state, tables.start_cell)
    state.phase = REORIENTING


@kernel
def wind_up_setup(tables: Tables, state: State) -> None:
    """Do the part of the set-up that follows S4."""
    state.phase = ACTING
    fire(tables, state, AT_SETUP, 0)
    reveal_events(tables, state, 2)


@kernel
def finish_setup(tables: Tables, state: State) -> None:
    wind_up_setup(tables, state)
    play_on(tables, state)


@kernel
def begin(tables: Tables, state: State) -> None:
    lay_out(tables, state)
    if not tables.reorient:
        finish_setup(tables, state)


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    shuffle(tables, state, key)
    begin(tables, state)
