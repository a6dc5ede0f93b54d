"""Whether a rule or a move would change nothing. It is found by trying the effects, so their wording plays no part."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, local_record, record_at, record_dtype, same_bytes
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import add_uses, note_choices, rule_of
from tembo_sim.games.tembo.rules.conditions import ZERO
from tembo_sim.games.tembo.rules.effects import carry_out
from tembo_sim.games.tembo.rules.firing import is_awaited, is_carried_out
from tembo_sim.games.tembo.rules.moves import ability_of
from tembo_sim.games.tembo.rules.state import MOVES, OFFERING, STATE, STATE_SIZE

_WORDS = record_dtype(("words", "i4", (STATE_SIZE // 4,)))


def words_before(field: str) -> int:
    """The length of the part of a state that comes before this field, for `difference`."""
    return -(-STATE.fields[field][1] // 4)  # type: ignore[index]


_ALL_BUT_RULE_TALLIES = 4 * words_before("offers")  # bytes


@kernel
def is_same_position(state: State, other: State) -> bool:
    return same_bytes(address_of(state), address_of(other), _ALL_BUT_RULE_TALLIES)


@kernel
def difference(state: State, other: Record, length: int) -> int:
    """A hash of what must be added to the first words of `other` to make those of `state`; 0 if they are equal."""
    ours, theirs, key = record_at(_WORDS, address_of(state)).words, record_at(_WORDS, address_of(other)).words, 0
    for index in range(length):
        if ours[index] != theirs[index]:
            key = substream(substream(key, index), ours[index] - theirs[index])
    return key


@kernel
def _never_matters(tables: Tables, effect: Record) -> bool:
    verb, amount = effect.verb, effect.amount
    if verb == words.ROLL:
        return not tables.die_matters
    if words.SET_COUNTER <= verb <= words.MULTIPLY_COUNTER:
        return not tables.counters_matter >> effect.counter & 1
    return (
        verb in (words.ADD, words.BURN, words.MULTIPLY)
        and amount.counter == ZERO
        and (amount.plus == (verb == words.MULTIPLY))
    )


@kernel
def does_nothing(tables: Tables, state: State, rule: Record, choices: int) -> bool:
    """Whether the rule would leave this state or view as it is, with the choices that are in the move `choices`."""
    before, after = local_record(STATE), local_record(STATE)
    copy_bytes(before, state, STATE_SIZE)
    note_choices(before, choices)
    copy_bytes(after, before, STATE_SIZE)
    for part in range(rule.effect_count):
        effect = rule.effects[part]
        if _never_matters(tables, effect):
            continue
        # These could reach a hidden card, or act only later, so they are not tried.
        if effect.verb in (words.WAKE, words.BURN) or not is_carried_out(after, rule, part):
            return False
        carry_out(tables, after, effect)
        if after.energy == 0:  # E1
            return False
    fires_others = rule.pays_tokens > 0 and is_awaited(state, words.AT_TOKEN)
    return not fires_others and is_same_position(after, before)


@kernel
def _is_idle_offer(tables: Tables, state: State, move: int) -> bool:
    uses = local_record(MOVES)
    for index in range(add_uses(tables, state, uses, 0, ability_of(move))):
        if not does_nothing(tables, state, rule_of(tables, move), uses.code[index]):
            return False
    return True


@kernel
def is_idle(tables: Tables, state: State, move: int) -> bool:
    """For a USE or a DECLINE. An action is never idle, since it passes the turn.

    In an offer, to do nothing may be the best answer, so its answers are idle only if they all are.
    """
    if state.phase == OFFERING:
        return _is_idle_offer(tables, state, move)
    rule = rule_of(tables, move)
    return rule.use == words.FREE and does_nothing(tables, state, rule, move)
