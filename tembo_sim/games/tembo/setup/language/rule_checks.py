"""The rules whose phrases can each be read, but which make no sense as a whole."""

from collections.abc import Iterator

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon
from tembo_sim.games.tembo.setup.language.meaning import Meaning, read_rule

_REACTIONS = {codes.AT_WAKE, codes.AT_CHASE, codes.AT_TAKEN, codes.AT_CAUGHT, codes.AT_STARVING}
_LAST_MOMENTS = {codes.AT_CAUGHT, codes.AT_STARVING, codes.AT_ARRIVE}
_FOR_THE_TURN = {codes.DRAW, codes.REDRAW, codes.REDRAW_SAVANNA, codes.STEP, codes.ROTATE, codes.EXTRA_TURN}


class ContradictionError(SetupError):
    """A mistake in how a rule's fields go together, which can be judged only if all of them were read."""


def checked_rule(bare: Meaning, lexicon: Lexicon) -> tuple[Meaning, list[SetupError]]:
    """Read a rule as `read_rule` does, and also report its contradictions and bad numbers."""
    meaning, mistakes = read_rule(bare, lexicon)
    if not mistakes:
        mistakes += [ContradictionError(problem, (field,)) for field, problem in _contradictions(meaning)]
    return meaning, mistakes + [SetupError(problem, (field,)) for field, problem in _bad_numbers(bare.written)]


def _bad_numbers(rule: Rule) -> Iterator[tuple[str, str]]:
    for field in ("uses", "every"):
        if (value := getattr(rule, field)) is not None and not 1 <= value <= MAX_COUNT:
            yield field, f"{field} must be 1 to {MAX_COUNT}, not {value}"
    if isinstance(rule.seats, tuple) and not (rule.seats and set(rule.seats) <= set(range(MAX_PLAYERS))):
        yield "seats", f"seats are counted from 0 to {MAX_PLAYERS - 1}"


def _contradictions(meaning: Meaning) -> Iterator[tuple[str, str]]:
    """Yield the field to blame, and the problem, for each way in which a rule contradicts itself."""
    yield from _unused_fields(meaning)
    yield from _impossible_decisions(meaning)
    rule, triggers, verbs = meaning.written, meaning.trigger_codes, meaning.verbs
    if meaning.is_modifier and not all(effect.changes_number for effect in meaning.effects):
        yield "effect", "say when this happens, with `when`, or let a player choose it, with `ability`"
    if codes.WAKE in verbs and triggers & _REACTIONS:  # R6
        yield "effect", f"a rule at `{rule.when}` cannot wake a lion, since one chase could lead to another"
    if codes.CANCEL in verbs and triggers != {codes.AT_DRAW}:
        yield "effect", "the effect `cancel` goes only with `when: draw`"
    if codes.COST in verbs and not (triggers and triggers <= {codes.AT_MATRIARCH, codes.AT_DOUBLE}):
        yield "effect", "the effect `cost` goes only with `when: matriarch` or `when: double`"
    elif codes.COST in verbs and not _is_plain_cost(meaning):
        yield "effect", "`cost` takes only a number and `uses`. For more, change matriarch_cost or double_cost."
    is_mixed = len({effect.changes_number for effect in meaning.effects}) > 1
    if is_mixed and meaning.section in ("cards", "symbols", "events") and not (rule.when or rule.ability or rule.until):
        yield "effect", "give the change to a number a rule of its own. To make it last from then on, add `when`."
    if meaning.cards is not None and codes.AT_DRAW in triggers and meaning.subjects and not meaning.is_for_other_draws:
        yield "when", "a card's rule cannot wait for just any Savanna card. `draw` alone means its own."
    if meaning.seats is not None and triggers & {codes.AT_ROUND, codes.AT_DECK}:
        yield "when", "a round or a deck begins once, for the whole team. For a seat's own rule, use `when: turn`."
    is_for_each_seat = meaning.seats is not None and codes.AT_SETUP in triggers
    if is_for_each_seat and (meaning.needs_decision or verbs & _FOR_THE_TURN):
        yield "when", "at `setup` it is no seat's turn yet. Use `when: turn` with `uses: 1` and `per: player`."


def _is_plain_cost(meaning: Meaning) -> bool:
    is_for_some = meaning.seats is not None or meaning.cards is not None
    extras = (meaning.condition, is_for_some, meaning.written.every, meaning.needs_decision)
    is_one_number = len(meaning.effects) == 1 and meaning.effects[0].amount.counter is None
    return is_one_number and not any(extras) and not meaning.per and meaning.section != "events"


def _unused_fields(meaning: Meaning) -> Iterator[tuple[str, str]]:
    rule = meaning.written
    if meaning.is_modifier and (rule.uses or rule.until):
        yield "uses" if rule.uses else "until", "a rule with no `when` holds all the time. Limit it with `if`."
    if rule.every and not meaning.triggers:
        yield "every", "`every` counts a trigger, so it needs `when`"
    if rule.per and not rule.uses:
        yield "per", "`per` renews `uses`, so it needs them, as in `uses: 1`"
    if rule.until and not any(effect.changes_number for effect in meaning.effects):
        yield "until", "`until` ends a change to a number, and this rule changes none"
    if rule.pay and not rule.ability:
        yield "pay", "`pay` needs `ability`. A cost that cannot be declined is an effect, such as lose_token."
    if rule.card is not None and meaning.section in ("cards", "symbols"):
        yield "card", "this rule is about the cards that carry it already"
    if rule.seats is not None and meaning.section == "roles":
        yield "seats", "a role's rules are for the role's seats"


def _impossible_decisions(meaning: Meaning) -> Iterator[tuple[str, str]]:
    rule, chooses = meaning.written, meaning.chooses
    if rule.ability == "action" and meaning.triggers:
        yield "ability", "an action cannot wait for a trigger, as this rule does. Use `ability: free`."
    if rule.ability == "free" and not (meaning.triggers or rule.pay or rule.uses):  # R6
        yield "ability", "a free ability could be used for ever. Give it `pay` or `uses`."
    if meaning.needs_decision and meaning.trigger_codes & _LAST_MOMENTS:
        yield "when", f"the game would end before a player could choose. A rule at `{rule.when}` must be automatic."
    if chooses & codes.A_PREDATOR and chooses & codes.A_COLOUR:
        yield "effect", "one rule can choose a predator or a standee, but not both"
    verbs = [effect.code for effect in meaning.all_effects]
    if verbs.count(codes.DISCARD) + verbs.count(codes.GIVE_CARD) > 1 or verbs.count(codes.TAKE_CARD) > 1:
        yield "effect", "one rule can discard or give one card, and take one"
    targets = [effect.target for effect in meaning.effects if effect.target]
    players = {one for one in targets if one.chooses & (codes.A_PLAYER | codes.ANOTHER_PLAYER)}
    players |= {e.target for e in meaning.effects if e.target and e.code in (codes.GIVE_CARD, codes.TAKE_CARD)}
    if len(players) > 1:
        yield "effect", "one rule has one chosen player or partner. Use one word for that player throughout."
