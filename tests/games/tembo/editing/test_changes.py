from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.editing.changes import _FIELDS
from tembo_sim.games.tembo.setup.components import Board, Card, Journey, Rule, published_components
from tembo_sim.games.tembo.setup.language.vocabulary import ONE_WORD_EFFECTS
from tests.facts import says

EDITOR, PUBLISHED = TemboEditor(), published_components()


def with_rules(*rules):
    return PUBLISHED.model_copy(update={"house_rules": rules})


def check_changes(edited, *facts):
    for change, expected in zip(EDITOR.changes(PUBLISHED, edited), facts, strict=True):
        assert says(change.words, expected)


def test_a_new_shape_changes_the_cards_that_have_it():
    name = PUBLISHED.cards[0].footprint
    edited = PUBLISHED.model_copy(update={"footprints": PUBLISHED.footprints | {name: "#.#/.#./#.#"}})
    (change,) = EDITOR.changes(PUBLISHED, edited)
    cards = [card.id for card in PUBLISHED.cards if card.footprint == name]
    assert [picture.title for picture in change.pictures] == [f"Card {n} {w}" for n in cards for w in ("was", "now")]
    assert change.pictures[0].svg != change.pictures[1].svg


def test_events_and_scenarios_give_their_old_values():
    edited = EDITOR.edited(PUBLISHED, {"events": {"tire": {"amount": 1}}, "scenarios": {"6": {"energy": 1}}})
    check_changes(edited, "tile tire ... 1 elephant ... Before ... 2 elephants", "scenario 6 ... energy ... 3 to 1")


def test_every_house_rule_has_words_of_its_own():
    rules = [Rule(when=when, effect=effect) for when in ("matriarch", "double") for effect in ONE_WORD_EFFECTS]
    assert len({change.words for change in EDITOR.changes(PUBLISHED, with_rules(*rules))}) == len(rules)


def test_the_order_of_house_rules_is_a_change():
    cheap, dear = (Rule(when="double", effect="cost", amount=amount) for amount in (2, 4))
    (change,) = EDITOR.changes(with_rules(cheap, dear), with_rules(dear, cheap))
    assert says(change.words, "order ... 4 energy ... 2 energy")


def test_cards_that_change_alike_share_a_sentence():
    edits = {"17": {"symbol": "paw"}, "18": {"symbol": "paw"}, "21": {"deck": "II", "face": "ooo/ooo/ooo"}}
    edited = EDITOR.edited(PUBLISHED, {"cards": {"change": edits}})
    check_changes(edited, "17, 18 ... 'paw' instead of 'none'", "card 21 ... II instead of I ... spaces")


def test_every_field_of_a_drawn_component_has_words():
    assert {*_FIELDS} == {*Card.model_fields, *Journey.model_fields, *Board.model_fields} - {"id", "rules"}


def test_an_expansion_s_components_and_their_rules_have_words():
    hyena = {"takes": 1, "catches": False, "rules": {"name": "bold", "when": "chase", "effect": "lose_token"}}
    edits = {"predators": {"hyena": hyena, "lion": {"speed": 2}}, "journeys": {1: {"starts": {"hyena": None}}}}
    edited = EDITOR.edited(PUBLISHED, edits | {"terrains": {"mud": {"mark": "m", "cost": 2}}})
    check_changes(
        edited,
        "Changes journey 1 ... no hyena",
        "Adds ... mud ... marked m ... 2 elephants",
        "Adds ... hyena ... middle ... at most 1 elephant ... not count ... Matriarch",
        "Changes ... lion ... 2 steps",
        "Adds ... 'bold' ... hyena takes elephants ... loses 1 token",
    )
