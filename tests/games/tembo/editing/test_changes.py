from typing import get_args

from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.editing.sections import EFFECTS
from tembo_sim.games.tembo.setup.components import HouseRule, Trigger, published_components

EDITOR, PUBLISHED = TemboEditor(), published_components()


def with_rules(*rules):
    return PUBLISHED.model_copy(update={"house_rules": rules})


def test_a_new_shape_changes_the_cards_that_have_it():
    name = PUBLISHED.cards[0].footprint
    edited = PUBLISHED.model_copy(update={"footprints": PUBLISHED.footprints | {name: "#.#/.#./#.#"}})
    (change,) = EDITOR.changes(PUBLISHED, edited)
    cards = [card.id for card in PUBLISHED.cards if card.footprint == name]
    assert [picture.title for picture in change.pictures] == [f"Card {n} {w}" for n in cards for w in ("was", "now")]
    assert change.pictures[0].svg != change.pictures[1].svg


def test_events_and_scenarios_give_their_old_values():
    edited = EDITOR.edited(PUBLISHED, {"events": {"tire": {"amount": 1}}, "scenarios": {"6": {"energy": 1}}})
    assert [change.words for change in EDITOR.changes(PUBLISHED, edited)] == [
        "Changes the Event tile tire: each player tires 1 elephant. Before, each player tires 2 elephants.",
        "Changes scenario 6 energy from 3 to 1.",
    ]


def test_every_house_rule_has_words_of_its_own():
    rules = [HouseRule(when=when, effect=effect) for when in get_args(Trigger) for effect in (*EFFECTS, "cost")]
    assert len({change.words for change in EDITOR.changes(PUBLISHED, with_rules(*rules))}) == len(rules)


def test_the_order_of_house_rules_is_a_change():
    cheap, dear = (HouseRule(when="double", effect="cost", amount=amount) for amount in (2, 4))
    (change,) = EDITOR.changes(with_rules(cheap, dear), with_rules(dear, cheap))
    assert change.words.endswith("order: at a double, the cost is 4 energy; at a double, the cost is 2 energy.")
