"""Each component or set-up that makes no sense is refused with its cause, and with the keys that lead to it."""

import random

import pytest

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.setup import checks
from tembo_sim.games.tembo.setup.components import published_components
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tests.facts import says
from tests.games.tembo.random_setups import edited, setup_at_capacity

CARD = {"id": 50, "deck": "II", "face": ".o./xBB/wx.", "footprint": "pair_up"}
BOARD = {"landmark": "ooo/oLo/ooo", "bonuses": ["all", "all", "all"]}
RULE = {"when": "build", "effect": "gain_energy"}


def refusal(edits, components=None):
    with pytest.raises(SetupError) as caught:
        TemboEditor().edited(components or published_components(), edits)
    return caught.value


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("face", ".o./xBB", "card 51: the face '.o./xBB' is not 3 x 3"),
        ("face", ".o../xBB/wx.", "not 3 x 3"),
        ("face", ".o./xB./wx.", "'.o./xB./wx.' has 1 blue"),
        ("face", "GGG/.../...", "has 3 green"),
        ("face", ".L./xBB/wx.", "has 'L'"),
        ("face", ".0./xBB/wx.", "has '0'"),
        ("face", ".../.../...", "no space"),
        ("footprint", "pair_upp", "Did you mean 'pair_up'?"),
        ("footprint", "####", "4 x 1, and the most is 3 x 3"),
        ("footprint", "##/#", "differ in length"),
        ("footprint", "# #", "a row or a column"),
        ("footprint", "...", "# for each elephant"),
        ("footprint", None, "put it in quotes"),
        ("deck", "IV", "card 51, deck: there is no deck 'IV'"),
        ("symbol", "rotat", "Did you mean 'rotate'?"),
        ("symbol", ["paw", "Paw"], "twice"),
        ("deck", ["I"], "a single value"),
        ("simbol", "paw", "Did you mean 'symbol'?"),
        ("Deck", "I", "given twice"),
        ("id", "17.5", "must be a whole number"),
        ("id", "1e999", "must be a whole number"),
        ("id", True, "must be a whole number"),
        ("id", -1, "id must be 0 to 9999"),
        ("id", "10,000", "id must be 0 to 9999, not 10000"),
    ],
)
def test_a_bad_card_is_refused_at_its_row_and_field(field, value, cause):
    error = refusal({"cards": {"add": [CARD, CARD | {"id": 51, field: value}]}})
    assert cause in error.problem
    assert error.keys == ("cards", "add", 1, field)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("map", "DD/11/11/1./Ss", "board 1 ... 2 x 2"),
        ("map", "DD/11/Ss", "board 1 is not a square"),
        ("map", "DD/22/22/Ss", "numbered 1 to 1, not 2"),
        ("map", "DD/Ss", "no board"),
        ("map", "", "needs: map"),
        ("map", "DD.../11.22/11.22/...Ss", "a landmark is out of reach"),
        ("map", "DD../11../11../..22/..22/..Ss", "a landmark is out of reach"),
        ("map", "DD/11/11", "one S and one s"),
        ("map", "DD/11/11/SS", "one S and one s"),
        ("map", "D./11/11/Ss", "two D"),
        ("map", "DD./11./11./.Ss", "Start board ... one edge"),
        ("map", ".DD./1122/1122/Ss..", "Destination board ... one edge"),
        ("map", "D../11D/11./Ss.", "side by side"),
        ("map", "DD../1133/1133/Ss44/2244/22..", "between boards 1 and 2"),
        ("map", "DD/11/11/Ss/x.", "row 5 ... 'x'"),
        ("map", "  DD\n2211\n2211\n  Ss", "row 1 ... 2 areas ... 4"),
        ("map", "DD/11/11/Ss" + "/.." * 9, "2 x 13 ... 12 x 12"),
        ("map", "DD..../112233/112233/445566/445566/778899/778899/Ss....", "9 boards ... 8"),
        ("map", ["DD.", 11.0, 11.0, "Ss."], "Put each row in quotes"),
        ("lioness", [0, 0], "lioness at [0, 0] ... off the map"),
        ("lion", [2, 1], "lion at [2, 1] ... off the map"),
        ("lion", [-1, 1], "off the map"),
        ("lion", 5.1, "must be a whole number"),
        ("lion", [1], "two numbers"),
        ("stars", 6, "0 to 5"),
    ],
)
def test_a_bad_journey_is_refused(field, value, cause):
    error = refusal({"journeys": {"c": {"lioness": [0, 1], "map": "DD/11/11/Ss", field: value}}})
    assert says(error.problem, cause) and error.problem.startswith("journey C")
    assert error.keys == (("journeys", "c", field) if value else ("journeys", "c"))


@pytest.mark.parametrize(
    ("edits", "keys", "cause"),
    [
        ({"card": []}, ("card",), "Did you mean 'cards'?"),
        ({"cards": 17}, ("cards",), "list ... mapping ... file"),
        ({"cards": [17]}, ("cards", 0), "is written as a mapping"),
        ({"cards": [CARD, CARD | {"id": "50.0"}]}, ("cards", 1), "card 50: two cards have this id"),
        ({"cards": {"add": [CARD | {"id": 17}]}}, ("cards", "add", 0), "card 17: two cards have this id"),
        ({"cards": {"add": [CARD | {"id": ""}]}}, ("cards", "add", 0), "has no id"),
        ({"cards": {71: {"symbol": "paw"}}}, ("cards", 71), "card 71 ... deck, face, footprint"),
        ({"cards": {"change": [CARD]}}, ("cards", "change", 0), "no card 50 to change"),
        ({"cards": {"drop": [17, 71]}}, ("cards", "drop", 1), "no card 71 to drop"),
        ({"cards": {"remove": [17]}}, ("cards", "remove"), "replace, drop, change, add"),
        ({"footprints": {"drop": "corner"}}, ("footprints", "drop"), "card 9: there is no footprint 'corner'"),
        ({"footprints": {"pair": None}}, ("footprints", "pair", "shape"), "put it in quotes"),
        ({"boards": {"drop": "snwo"}}, ("boards", "drop"), "Did you mean 'snow'?"),
        ({"boards": []}, ("boards",), "no boards left"),
        ({"boards": {"snow": {"bonuses": "all, step"}}}, ("boards", "snow", "bonuses"), "2 x 2"),
        ({"boards": {"snow": {"landmark": "ooo/ooo/ooo"}}}, ("boards", "snow", "landmark"), "no purple space"),
        ({"boards": {"snow": {"landmark": "L.o/..o/ooo"}}}, ("boards", "snow", "landmark"), "out of reach"),
        ({"boards": {"snow": {"landmark": "LGG/ooo/ooo"}}}, ("boards", "snow", "landmark"), "has 'G'"),
        ({"boards": {"x" * 41: BOARD}}, ("boards", "x" * 41), "1 to 40 printable"),
        ({"boards": [BOARD | {"name": "Add"}]}, ("boards", 0), "the word for an edit"),
        ({"events": {"flood": {"effect": "water"}}}, ("events", "flood"), "needs an amount"),
        ({"events": {"flood": {"effect": "water_5", "amount": 4}}}, ("events", "flood"), "different numbers"),
        ({"events": {"rough_1": {"amount": 0}}}, ("events", "rough_1", "amount"), "1 to 4"),
        ({"events": {"calm_lions": {"amount": 2}}}, ("events", "calm_lions", "amount"), "takes no amount"),
        ({"events": {"tire": {"effect": "cost 2"}}}, ("events", "tire", "effect"), "goes only with"),
        ({"house_rules": [RULE, RULE | {"uses": 0}]}, ("house_rules", 1, "uses"), "house rule 2: uses must be 1 to"),
        ({"house_rules": [RULE | {"effect": "cost", "amount": 1}]}, ("house_rules", 0, "effect"), "goes only with"),
        ({"house_rules": [{"when": "chase", "effect": "wake_lion"}]}, ("house_rules", 0, "effect"), "cannot wake"),
        ({"house_rules": [RULE | {"when": "card", "card": 71}]}, ("house_rules", 0, "card"), "no card 71"),
        ({"house_rules": {"drop": [1]}}, ("house_rules", "drop", 0), "Only one with a `name`"),
        ({"house_rules": [RULE | {"name": "a"}, RULE | {"name": "A"}]}, ("house_rules", 1), "have this name"),
        ({"predators": {"drop": "lion"}}, ("predators", "drop"), "the lion cannot be dropped"),
        ({"terrains": {"river": {"mark": "r"}}}, ("terrains", "river", "mark"), "is taken"),
        ({"symbols": {"claw": RULE}}, ("symbols", "claw", "when"), "Write the rule under `rules`"),
        ({"journeys": {1: {"starts": {"hyena": [5, 1]}}}}, ("journeys", 1, "starts"), "no new predator or piece"),
        ({"journeys": {1: {"starts": "hyena"}}}, ("journeys", 1, "starts"), "its area, as in"),
        ({"scenarios": {6: {"lying_trees": "blue"}}}, ("scenarios", 6, "lying_trees"), "both removed and lying"),
        ({"scenarios": {6: {"events": "maybe"}}}, ("scenarios", 6, "events"), "must be true or false"),
    ],
)
def test_other_bad_edits_are_refused(edits, keys, cause):
    error = refusal(edits)
    assert says(error.problem, cause)
    assert error.keys == keys


def test_dropping_a_card_that_an_earlier_house_rule_names_is_blamed_on_the_drop():
    components = edited({"house_rules": [RULE | {"when": "card", "card": 17}]})
    assert refusal({"cards": {"drop": [17]}}, components).keys == ("cards", "drop")


@pytest.mark.parametrize(
    ("section", "entry", "cause"),
    [
        ("cards", CARD, "129 cards ... 128"),
        ("boards", BOARD | {"name": "ninth"}, "9 boards ... 8"),
        ("events", {"name": "extra", "effect": "tire"}, "33 events ... 32"),
        ("house_rules", RULE, "65 house rules ... 64"),
    ],
)
def test_one_more_than_a_capacity_is_refused(section, entry, cause):
    error = refusal({section: {"add": [entry]}}, setup_at_capacity(random.Random(0)).components)
    assert says(error.problem, cause)
    assert error.keys == (section, "add", 0)


SIX_BOARDS = [[name, 0] for name in published_components().boards]


@pytest.mark.parametrize(
    ("edits", "settings", "key", "cause"),
    [
        ({}, {"journey": "13"}, "journey", "there is no journey '13'"),
        ({"boards": {"drop": "snow"}}, {}, "journey", "6 different boards ... 5"),
        ({"cards": {"drop": 5}}, {"players": 4}, "players", "too few cards to deal"),
        ({"cards": [CARD]}, {}, "players", "`add` keeps the others"),
        ({"cards": {"drop": 0}}, {"support": 5}, "support", "too few cards to deal"),
        ({"cards": {"drop": 0}}, {"support_cards": 5}, "support_cards", "too few cards to deal"),
        ({}, {"events": True, "matriarch_cards_1": 14}, "events", "reveal 21 ... 20"),
        ({}, {"layout": SIX_BOARDS[:5]}, "layout", "5 boards ... 6"),
        ({}, {"layout": [*SIX_BOARDS[:5], ["snow", 1]]}, "layout", "snow is in two slots"),
        ({}, {"layout": [*SIX_BOARDS[:5], ["waterfal", 1]]}, "layout", "Did you mean 'waterfall'?"),
        ({}, {"layout": [*SIX_BOARDS[:5], ["waterfall", 4]]}, "layout", "0 to 3 quarter turns"),
    ],
)
def test_settings_that_the_components_cannot_serve_are_refused(edits, settings, key, cause):
    with pytest.raises(SetupError) as caught:
        checks.check_setup(Setup(TemboSettings(**settings), edited(edits)))
    assert says(caught.value.problem, cause)
    assert caught.value.keys == (key,)


def test_components_made_in_python_are_checked_too_and_again_after_a_refusal():
    published = published_components()
    twice = Setup(TemboSettings(), published.model_copy(update={"cards": (*published.cards, published.cards[17])}))
    for _ in range(2):
        with pytest.raises(SetupError, match="card 17: two cards"):
            checks.check_setup(twice)


def test_components_that_many_cells_share_are_checked_once(monkeypatch):
    checked = []
    monkeypatch.setattr(checks, "check_components", checked.append)
    components = edited({})
    for support in range(6):
        checks.check_setup(Setup(TemboSettings(support=support), components))
    assert len(checked) == 1
