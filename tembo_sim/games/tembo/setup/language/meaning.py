"""What one written rule means, given the component that carries it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language import condition_phrases, effect_phrases
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Thing
from tembo_sim.games.tembo.setup.language.phrases import Condition, Effect, Price
from tembo_sim.games.tembo.setup.language.vocabulary import TRIGGERS, Counter, Trigger

# By section: the trigger of a rule that has no `when`, and the kinds of subject for which its carrier stands.
_USUAL_TRIGGERS = {"terrains": "cover", "bonuses": "build", "special_cards": "special"}
_TRIGGERS_OF_VERBS = {"cards": "card", "symbols": "card", "events": "event"}  # their number changes are modifiers
_SUBJECT_KINDS = {"special_cards": ("special_cards", "draws")}
_CHOICES = {
    codes.DISCARD: codes.A_CARD,
    codes.GIVE_CARD: codes.A_CARD | codes.ANOTHER_PLAYER,
    codes.TAKE_CARD: codes.THEIR_CARD | codes.ANOTHER_PLAYER,
}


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
    def is_for_other_draws(self) -> bool:
        """R8: whether it waits for the draw of a card that is no Savanna card, and so cannot be its own."""
        is_savanna = [subject.code == 1 << codes.DREW_SAVANNA for subject in self.subjects]
        return codes.AT_DRAW in self.trigger_codes and bool(is_savanna) and not any(is_savanna)

    @property
    def reads(self) -> set[Counter]:
        """The counters in its condition and its amounts."""
        amounts = [side for group in self.condition for one in group for side in (one.left, one.right)]
        return {amount.counter for amount in amounts + [e.amount for e in self.effects] if amount.counter}

    @property
    def counters(self) -> set[int]:
        """The codes of those that it reads."""
        return {counter.code for counter in self.reads}

    @property
    def reads_hands(self) -> bool:
        """Whether playing it would show a hidden card to another seat."""
        is_held = self.cards is not None and (
            self.is_for_other_draws or any(code > codes.AT_LANDMARK for code in self.trigger_codes)
        )
        counts_cards = bool(self.counters & {counters.HOLDS_MATRIARCH, counters.HOLDS_SYMBOL})
        return is_held or counts_cards or codes.TAKE_CARD in self.verbs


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

    triggers, subjects = read("when", condition_phrases.read_when, ((), ()))
    condition = read("condition", condition_phrases.read_condition, ())
    prices = read("pay", effect_phrases.read_prices, ())
    effects = read("effect", lambda text, _: effect_phrases.read_effects(text, rule.amount, lexicon), ())
    per_player, per = read("per", condition_phrases.read_periods, (False, ()))
    until_player, until = read("until", condition_phrases.read_periods, (False, ()))
    if until_player:
        mistakes.append(SetupError("until: it takes a trigger, such as turn_end", ("until",)))
    meaning = replace(bare, triggers=triggers, subjects=subjects, condition=condition, prices=prices, effects=effects)
    meaning = _with_carrier(replace(meaning, per_player=per_player, per=per, until=until), lexicon)
    return meaning, mistakes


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
