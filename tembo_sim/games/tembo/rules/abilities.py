"""R5: the moves that rules add."""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.conditions import applies, holds_its_card, is_about, is_met, waits_in_hand
from tembo_sim.games.tembo.rules.firing import count_use, has_uses
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.limits import MAX_HAND
from tembo_sim.games.tembo.rules.moves import ability_of, card_of, encode, how_of, seat_of, their_card_of
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, NO_CARD
from tembo_sim.games.tembo.rules.supply import next_seat
from tembo_sim.games.tembo.rules.triggers import fire, follow_rule


@kernel
def _may_choose_seat(tables: Tables, state: State, rule: Record, seat: int) -> bool:
    if not rule.chooses & (words.A_PLAYER | words.ANOTHER_PLAYER):
        return seat == 0
    if rule.chooses & words.ANOTHER_PLAYER and seat == state.seat:
        return False
    if rule.partner == words.NEXT and seat != next_seat(tables, state.seat):
        return False
    gives = takes = False
    for part in range(rule.effect_count):
        gives |= rule.effects[part].verb == words.GIVE_CARD
        takes |= rule.effects[part].verb == words.TAKE_CARD
    return not (gives and state.hand_count[seat] == MAX_HAND) and not (
        takes and state.hand_count[state.seat] == MAX_HAND
    )


@kernel
def _add_things(state: State, rule: Record, moves: Moves, count: int, move: int) -> int:
    things = state.lions_in_play + 0 if rule.chooses & words.A_PREDATOR else 1
    things = (1 << COLOUR_COUNT) - 1 if rule.chooses & words.A_COLOUR else things
    for thing in range(8):
        moves.code[count] = move + encode(0, 0, 0, thing, 0)
        count += things >> thing & 1
    return count


@kernel
def _add_partners(tables: Tables, state: State, rule: Record, moves: Moves, count: int, move: int) -> int:
    takes = rule.chooses & words.THEIR_CARD != 0
    for seat in range(tables.players):
        choices = (state.hand_count[seat] if takes else 1) if _may_choose_seat(tables, state, rule, seat) else 0
        for index in range(choices):
            theirs = state.hand[seat, index] if takes else 0
            if theirs < MATRIARCH_CARD:
                count = _add_things(state, rule, moves, count, move + encode(0, 0, theirs << 5, 0, seat))
    return count


@kernel
def add_uses(tables: Tables, state: State, moves: Moves, count: int, ability: int) -> int:
    """Each way to use an ability, if it has a use left and can be paid for. Returns the list's new length."""
    rule = tables.rules[tables.abilities[ability]]
    if not (has_uses(tables, state, tables.abilities[ability]) and is_met(tables, state, rule.price)):
        return count
    if rule.pays_tokens and state.terms[words.NO_TOKENS]:
        return count
    if rule.when == 1 << words.AT_DRAW and state.unresolved == NO_CARD:  # another rule has cancelled the card
        return count
    needs_card = rule.chooses & words.A_CARD != 0
    for index in range(state.hand_count[state.seat] if needs_card else 1):
        card = state.hand[state.seat, index] if needs_card else 0
        if not needs_card or (card < MATRIARCH_CARD and (is_about(rule, card) or not waits_in_hand(rule))):
            count = _add_partners(tables, state, rule, moves, count, encode(codes.USE, card, ability, 0, 0))
    return count


@kernel
def add_abilities(tables: Tables, state: State, moves: Moves, count: int) -> int:
    """List the uses of the abilities that wait for no trigger. Returns the list's new length."""
    for place in range(tables.ability_count):
        ability = tables.listed_abilities[place]
        rule = tables.rules[tables.abilities[ability]]
        if not rule.when and holds_its_card(state, rule) and applies(tables, state, rule):
            count = add_uses(tables, state, moves, count, ability)
    return count


@kernel
def list_offer(tables: Tables, state: State, moves: Moves) -> int:
    count = add_uses(tables, state, moves, 0, state.offered)
    moves.code[count] = encode(codes.DECLINE, 0, state.offered, 0, 0)
    return count + (tables.rules[tables.abilities[state.offered]].use != words.AUTOMATIC)


@kernel
def rule_of(tables: Tables, move: int) -> Record:
    return tables.rules[tables.abilities[ability_of(move)]]


@kernel
def note_choices(state: State, move: int) -> None:
    state.chosen_card, state.their_card = card_of(move), their_card_of(move)
    state.chosen_seat, state.chosen_thing = seat_of(move), how_of(move)


@kernel
def use_ability(tables: Tables, state: State, move: int) -> None:
    index = tables.abilities[ability_of(move)]
    note_choices(state, move)
    count_use(tables, state, index)
    follow_rule(tables, state, index)
    for _ in range(tables.rules[index].pays_tokens):
        fire(tables, state, words.AT_TOKEN, 0)
