"""What one written rule means, given the component that carries it, and the rules that make no sense."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language import phrases
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Thing
from tembo_sim.games.tembo.setup.language.phrases import Condition, Effect, Price
from tembo_sim.games.tembo.setup.language.vocabulary import TRIGGERS, Trigger

# By section: the trigger of a rule that has no `when`, and the kinds of subject for which its carrier stands.
_USUAL_TRIGGERS = {"terrains": "cover", "bonuses": "build", "special_cards": "special"}
_TRIGGERS_OF_VERBS = {"cards": "card", "symbols": "card", "events": "event"}  # their number changes are modifiers
_SUBJECT_KINDS = {"special_cards": ("special_cards", "draws")}
_REACTIONS = {codes.AT_CHASE, codes.AT_TAKEN, codes.AT_CAUGHT, codes.AT_STARVING}
_LAST_MOMENTS = {codes.AT_CAUGHT, codes.AT_STARVING, codes.AT_ARRIVE}
_FOR_THE_TURN = {codes.DRAW, codes.REDRAW, codes.REDRAW_SAVANNA, codes.STEP, codes.ROTATE, codes.EXTRA_TURN}
_CHOICES = {
    codes.DISCARD: codes.A_CARD,
    codes.GIVE_CARD: codes.A_CARD | codes.ANOTHER_PLAYER,
    codes.TAKE_CARD: codes.THEIR_CARD | codes.ANOTHER_PLAYER,
}


class ContradictionError(SetupError):
    """A mistake in how a rule's fields go together, which can be judged only if all of them were read."""


@dataclass(frozen=True)
class Meaning:
    written: Rule
    section: str  # of the component that carries it; `house_rules` if none does
    carrier: str | int  # that component's name, or the house rule's place
    name: str = ""
    is_tile: bool = False  # an Event tile's own effect, which V1 fires
    triggers: tuple[Trigger, ...] = ()
    subjects: tuple[Thing, ...] = ()  # none for any
    condition: Condition = ()
    prices: tuple[Price, ...] = ()
    effects: tuple[Effect, ...] = ()
    until: tuple[Trigger, ...] = ()
    per: tuple[Trigger, ...] = ()
    per_player: bool = False
    seats: tuple[int, ...] | None = None  # None unless it is personal
    cards: tuple[int, ...] | None = None  # their ids; None unless it is about some cards

    @property
    def all_effects(self) -> tuple[Effect, ...]:
        return (*(price.paying for price in self.prices), *self.effects)

    @property
    def chooses(self) -> int:
        """What its player chooses, as A_CARD and the like."""
        chooses = 0
        for effect in self.all_effects:
            chooses |= _CHOICES.get(effect.code, 0) | (effect.target.chooses if effect.target else 0)
        return chooses

    @property
    def needs_decision(self) -> bool:
        return self.written.ability is not None or self.chooses != 0

    @property
    def is_modifier(self) -> bool:
        return not self.triggers and self.written.ability is None

    @property
    def trigger_codes(self) -> set[int]:
        return {trigger.code for trigger in self.triggers}

    @property
    def verbs(self) -> set[int]:
        return {effect.code for effect in self.all_effects}

    @property
    def reads_hands(self) -> bool:
        """Whether playing it would show a hidden card to another seat."""
        amounts = [side for group in self.condition for one in group for side in (one.left, one.right)]
        read = {amount.counter.code for amount in amounts + [e.amount for e in self.effects] if amount.counter}
        is_held = self.cards is not None and any(code > codes.AT_LANDMARK for code in self.trigger_codes)
        return (
            is_held or codes.TAKE_CARD in self.verbs or bool(read & {counters.HOLDS_MATRIARCH, counters.HOLDS_SYMBOL})
        )


def read_rule(bare: Meaning, lexicon: Lexicon) -> tuple[Meaning, list[SetupError]]:
    """Fill in a Meaning that has only its rule and carrier. Each mistake's key is its field."""
    rule = bare.written
    mistakes: list[SetupError] = []

    def read(field: str, reader: Callable[[str, Lexicon], Any], absent: Any) -> Any:
        text = getattr(rule, field)
        try:
            return absent if text is None else reader(text, lexicon)
        except SetupError as error:
            shown = "if" if field == "condition" else field
            mistakes.append(SetupError(f"{shown}: {error.problem}", error.keys or (field,)))
            return absent

    triggers, subjects = read("when", phrases.read_when, ((), ()))
    condition = read("condition", phrases.read_condition, ())
    prices = read("pay", phrases.read_prices, ())
    effects = read("effect", lambda text, _: phrases.read_effects(text, rule.amount, lexicon), ())
    per_player, per = read("per", phrases.read_periods, (False, ()))
    until_player, until = read("until", phrases.read_periods, (False, ()))
    if until_player:
        mistakes.append(SetupError("until: it takes a trigger, such as turn_end", ("until",)))
    meaning = replace(bare, triggers=triggers, subjects=subjects, condition=condition, prices=prices, effects=effects)
    meaning = _with_carrier(replace(meaning, per_player=per_player, per=per, until=until), lexicon)
    if not mistakes:
        mistakes += [ContradictionError(problem, (field,)) for field, problem in _contradictions(meaning)]
    return meaning, mistakes + [SetupError(problem, (field,)) for field, problem in _bad_numbers(rule)]


def _with_carrier(meaning: Meaning, lexicon: Lexicon) -> Meaning:
    """R8: a component's rule is about that component, unless it says otherwise."""
    section, triggers, subjects = meaning.section, meaning.triggers, meaning.subjects
    if meaning.written.when is None and section in _USUAL_TRIGGERS:
        triggers = (TRIGGERS[_USUAL_TRIGGERS[section]],)
    elif meaning.is_modifier and section in _TRIGGERS_OF_VERBS and not all(e.changes_number for e in meaning.effects):
        triggers = (TRIGGERS[_TRIGGERS_OF_VERBS[section]],)
    if len(triggers) == 1 and not subjects and triggers[0].subjects in _SUBJECT_KINDS.get(section, (section,)):
        subjects = (lexicon.things[triggers[0].subjects][str(meaning.carrier)],)
    return replace(meaning, triggers=triggers, subjects=subjects)


def _bad_numbers(rule: Rule) -> Iterator[tuple[str, str]]:
    for field in ("uses", "every"):
        if (value := getattr(rule, field)) is not None and not 1 <= value <= MAX_COUNT:
            yield field, f"{field} must be 1 to {MAX_COUNT}, not {value}"
    if isinstance(rule.seats, tuple) and not (rule.seats and set(rule.seats) <= set(range(MAX_PLAYERS))):
        yield "seats", f"seats are counted from 0 to {MAX_PLAYERS - 1}"


def _contradictions(meaning: Meaning) -> Iterator[tuple[str, str]]:
    """Each with the field to blame."""
    yield from _unused_fields(meaning)
    yield from _impossible_decisions(meaning)
    rule, triggers, verbs = meaning.written, meaning.trigger_codes, meaning.verbs
    if meaning.is_modifier and not all(effect.changes_number for effect in meaning.effects):
        yield "effect", "say when this happens, with `when`, or let a player choose it, with `ability`"
    if codes.WAKE in verbs and triggers & _REACTIONS:  # R6
        yield "effect", f"a {rule.when} rule cannot wake a lion, since one chase could lead to another"
    if codes.CANCEL in verbs and triggers != {codes.AT_DRAW}:
        yield "effect", "the effect `cancel` goes only with `when: draw`"
    if codes.COST in verbs and not (triggers and triggers <= {codes.AT_MATRIARCH, codes.AT_DOUBLE}):
        yield "effect", "the effect `cost` goes only with `when: matriarch` or `when: double`"
    elif codes.COST in verbs and not _is_plain_cost(meaning):
        yield "effect", "`cost` takes only a number and `uses`. For more, change matriarch_cost or double_cost."
    is_for_each_seat = meaning.seats is not None and codes.AT_SETUP in triggers
    if is_for_each_seat and (meaning.needs_decision or verbs & _FOR_THE_TURN):
        yield "when", "at `setup` it is no seat's turn yet. Use `when: turn` with `uses: 1` and `per: player`."


def _is_plain_cost(meaning: Meaning) -> bool:
    extras = (meaning.condition, meaning.seats, meaning.cards, meaning.written.every, meaning.needs_decision)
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
        yield "ability", "an action is taken on a player's turn, so it has no trigger. Use `ability: free`."
    if rule.ability == "free" and not (meaning.triggers or rule.pay or rule.uses):  # R6
        yield "ability", "a free ability could be used for ever. Give it `pay` or `uses`."
    if meaning.needs_decision and meaning.trigger_codes & _LAST_MOMENTS:
        yield "when", f"the game would end before a player could choose. A {rule.when} rule must be automatic."
    if chooses & codes.A_PREDATOR and chooses & codes.A_COLOUR:
        yield "effect", "one rule can choose a predator or a standee, but not both"
    if sum(effect.code in (codes.DISCARD, codes.GIVE_CARD) for effect in meaning.all_effects) > 1:
        yield "effect", "one rule can discard or give one card"
    partners = {e.target for e in meaning.effects if e.code in (codes.GIVE_CARD, codes.TAKE_CARD)}
    if len(partners) > 1:
        yield "effect", "one rule gives to and takes from the same player"
