"""The set-ups that show what each card is worth. A card's rules come and go with it."""

from collections.abc import Iterator, Sequence

from tembo_sim.engine.contract.insight import LONGER_DECK, CardContrast
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules.limits import MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.setup.components import Card, Rule
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of, title


def _changed(setup: Setup, **parts: object) -> Setup:
    return Setup(setup.settings, setup.components.model_copy(update=parts))


def _with_copy(setup: Setup, original: Card, card_id: int) -> Setup:
    """With a copy of a card under this id, and so in that id's place in every shuffle."""

    def copied(rules: Sequence[Rule], kind: str, **changes: object) -> list[Rule]:
        return [rule.model_copy(update={"name": f"copied {kind} {n}", **changes}) for n, rule in enumerate(rules)]

    components = setup.components
    copy = original.model_copy(update={"id": card_id, "rules": tuple(copied(original.rules, "card rule"))})
    cards = {card.id: card for card in components.cards} | {card_id: copy}
    # Named, so that they keep their columns when one before them goes.
    rules = [
        rule.model_copy(update={"name": rule.name or title("house_rules", place)})
        for place, rule in enumerate(components.house_rules)
        if rule.card != card_id
    ]
    rules += copied([rule for rule in components.house_rules if rule.card == original.id], "house rule", card=card_id)
    return _changed(setup, cards=tuple(cards.values()), house_rules=tuple(rules))


def _with_copies(setup: Setup, originals: Sequence[Card], card_id: int) -> list[Setup]:
    """Without those that would have too many rules."""
    ruled = {rule.card for rule in setup.components.house_rules} | {card.id for card in originals if card.rules}
    pairs = ((card, _with_copy(setup, card, card_id)) for card in originals)
    return [new for card, new in pairs if card.id not in ruled or not rulebook_of(new.components).mistakes]


def _special_cards(setup: Setup) -> Iterator[CardContrast]:
    kinds = setup.components.special_cards
    for name, kind in kinds.items():
        without = _changed(setup, special_cards=kinds | {name: kind.model_copy(update={"decks": ()})})
        noun = "cards" if len(kind.decks) * kind.copies > 1 else "card"
        yield CardContrast(LONGER_DECK, f"the {name} {noun}", [setup], [without])


def card_contrasts(setup: Setup) -> list[CardContrast]:
    cards: Sequence[Card] = setup.components.cards
    contrasts = []
    for card in cards:
        if card.deck != "support" or setup.settings.resolved()["support_cards"]:
            others = [other for other in cards if other.deck == card.deck and other is not card]
            if swaps := _with_copies(setup, others, card.id):
                contrasts.append(CardContrast(f"deck {card.deck}", f"card {card.id}", [setup], swaps))
    spare = max(card.id for card in cards) + 1
    for deck in ("I", "II", "III") if len(cards) < MAX_SAVANNA_CARDS else ():
        if longer := _with_copies(setup, [card for card in cards if card.deck == deck], spare):
            contrasts.append(CardContrast(LONGER_DECK, f"one more card in deck {deck}", longer, [setup]))
    return [*contrasts, *_special_cards(setup)]
