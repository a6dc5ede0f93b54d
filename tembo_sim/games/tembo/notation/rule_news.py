"""What a replay says of an expansion's rules: which of them fired in a move, and which came into force or ended."""

import re
from collections.abc import Iterator

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import Key, below, substream
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.conditions import applies
from tembo_sim.games.tembo.rules.state import STATE, TABLES
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.sentences import effects_words, listed
from tembo_sim.games.tembo.setup.move_parts import rules_in_play

_STARTS_OF_TURNS = {codes.AT_TURN, codes.AT_ROUND}
_IN_A_MOVE = (  # the order in which triggers usually come
    *(codes.AT_SETUP, codes.AT_COVER, codes.AT_TREE, codes.AT_LANDMARK, codes.AT_REACH, codes.AT_ARRIVE),
    *(codes.AT_CARD, codes.AT_BUILD, codes.AT_PLACE, codes.AT_TOKEN, codes.AT_MATRIARCH, codes.AT_DOUBLE),
    *(codes.AT_EVENT, codes.AT_DRAW, codes.AT_SPECIAL, codes.AT_DECK, codes.AT_TURN_END, codes.AT_ROUND, codes.AT_TURN),
    *(codes.AT_WAKE, codes.AT_CAUGHT, codes.AT_CHASE, codes.AT_TAKEN, codes.AT_STARVING),  # after whatever causes them
)
_PARTS_OF_MOVES = {
    *range(codes.AT_CARD, codes.AT_LANDMARK + 1),
    *(codes.AT_TURN_END, codes.AT_TOKEN, codes.AT_MATRIARCH, codes.AT_DOUBLE, codes.AT_REACH, codes.AT_ARRIVE),
}


@kernel
def _seats_for_which_it_holds(tables: Tables, state: State, index: int) -> int:
    """A bit for each. It spoils the state."""
    active, held_back, seats = state.seat, state.held_back, 0
    for seat in range(tables.players):
        state.seat, state.held_back = seat, held_back * (seat == active)
        seats |= int(applies(tables, state, tables.rules[index])) << seat
    return seats


@kernel
def _roll(key: Key, number: int) -> int:
    return 1 + below(substream(key, number), 6)


_SEATS_FOR_WHICH_IT_HOLDS = Entry(_seats_for_which_it_holds, int, TABLES, STATE, int)
_ROLL = Entry(_roll, int, int, int)


def rule_label(rule: Meaning) -> str:
    return rule.name if rule.section == "house_rules" and rule.written.name is None else f"the rule '{rule.name}'"


def deeds_of(rule: Meaning, seat: int | None) -> str:
    words = effects_words(rule)
    return words if seat is None else re.sub(r"\bthe player\b|\bthat player(?='s turns)", f"seat {seat}", words)


def _firings(before: Position | None, after: Position) -> list[int]:
    counts = after.state[0]["fired"] - (0 if before is None else before.state[0]["fired"])
    return counts[: after.match.tables[0]["rule_count"]].tolist()


def rules_fired(before: Position, after: Position) -> list[Meaning]:
    return [rule for rule, count in zip(rules_in_play(after.match), _firings(before, after), strict=True) if count]


def _its_seat(rule: Meaning, before: Position | None, after: Position) -> int | None:
    """Who "the player" was, or None if the two positions cannot tell."""
    now = int(after.state[0]["seat"])
    if codes.AT_SETUP in rule.trigger_codes and rule.seats is not None:
        return rule.seats[0] if len(rule.seats) == 1 else None
    if before is None or before.seat == now or rule.trigger_codes <= _STARTS_OF_TURNS:
        return now
    return before.seat if rule.trigger_codes <= _PARTS_OF_MOVES else None


def _in_force_for(position: Position | None, index: int, rule: Meaning) -> set[int]:
    if position is None or rule.cards is not None:
        return set()
    seats = _SEATS_FOR_WHICH_IT_HOLDS(position.match.tables[0], position.copy().state[0], index)
    return {seat for seat in range(position.match.seats) if seats >> seat & 1}


def _modifier_news(rule: Meaning, index: int, before: Position | None, after: Position, held: bool) -> Iterator[str]:
    def whom(seats: set[int]) -> str:
        return (
            ""
            if len(seats) == after.match.seats
            else f" for seat{'s' * (len(seats) > 1)} {listed([*map(str, sorted(seats))])}"
        )

    then = _in_force_for(before, index, rule)
    now = then if after.over else _in_force_for(after, index, rule)
    if now - then:
        yield f"{rule_label(rule)} comes into force{whom(now - then)}: {effects_words(rule)}"
    if then - now:
        yield f"{rule_label(rule)} ends{whom(then - now)}"
    if held and before is not None and not then | now:
        yield f"{rule_label(rule)} holds during this move: {effects_words(rule)}"


def _moment(rule: Meaning) -> int:
    return min(map(_IN_A_MOVE.index, rule.trigger_codes), default=len(_IN_A_MOVE))


def rule_sentences(before: Position | None, after: Position, *, of_the_move: bool | None = None) -> Iterator[str]:
    """By their triggers, since a state does not keep the order of firing. With no `before`, of the set-up.

    `of_the_move` keeps only those that the move itself fired, before any tile turned or card was drawn, or the others.

    A rule that needs a decision is left out, as it is a move of its own.
    """
    fired = enumerate(zip(rules_in_play(after.match), _firings(before, after), strict=True))
    for index, (rule, count) in sorted(fired, key=lambda item: _moment(item[1][0])):
        if of_the_move not in (None, _moment(rule) < _IN_A_MOVE.index(codes.AT_EVENT)):
            continue
        if rule.is_modifier:
            yield from _modifier_news(rule, index, before, after, count > 0)
        elif count and not rule.needs_decision:
            times = {1: "", 2: " twice"}.get(count, f" {count} times")
            yield f"{rule_label(rule)} fires{times}: {deeds_of(rule, _its_seat(rule, before, after))}"
        if (
            rule.until
            and not after.state[0]["in_force_for"][index]
            and before
            and before.state[0]["in_force_for"][index]
        ):
            yield f"{rule_label(rule)} ends"


def roll_news(before: Position | None, after: Position) -> Iterator[str]:
    numbers = range(0 if before is None else before.state[0]["rolls"], after.state[0]["rolls"])
    if rolls := [_ROLL(int(after.state[0]["dice"]), number) for number in numbers]:
        yield f"the die shows {', then '.join(map(str, rolls))}"
