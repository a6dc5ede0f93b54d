"""Rules and an expansion's components, in each of the ways in which they can be written."""

import csv
import io
import random
from dataclasses import replace

import jsonschema
import pytest
from ruamel.yaml import YAML

from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.setup.components import Predator, Rule, SpecialCard, published_components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tests.games.tembo.random_expansions import random_expansion
from tests.games.tembo.random_setups import edited

EDITOR, PUBLISHED = TemboEditor(), published_components()
CALM = Rule(when="card", condition="energy < 3", effect="calm nearest, gain_token")


@pytest.mark.parametrize(
    "rules",
    [
        [{"when": "card", "if": "energy < 3", "effect": ["calm nearest", "gain_token"]}],
        {"When": "Card", "condition": ["energy < 3"], "do": "calm nearest, gain_token", "uses": None, "pay": "-"},
        "when: card; if: energy < 3; effect: calm nearest, gain_token",
        "When : card,if:energy < 3 ;Effects: [calm nearest, gain_token];\r\n",
        "- {when: card, if: \u201cenergy < 3\u201d, effect: calm nearest, gain_token.}",
        ["calm nearest, gain_token; when: card; if: energy < 3"],
    ],
)
def test_a_card_s_rule_is_read_however_it_is_written(rules):
    assert edited({"cards": {17: {"rules": rules}}}).cards[17].rules == (CALM,)


@pytest.mark.parametrize("line_break", ["\n", "\r\n\r\n", "\\n", "<br>", "\v"])
def test_a_cell_has_one_rule_a_line(line_break):
    rules = edited({"cards": {17: {"rules": f"Rest{line_break}when: build; effect: rest 1"}}}).cards[17].rules
    assert rules == (Rule(effect="rest", amount=2), Rule(when="build", effect="rest 1"))


def test_a_blank_cell_keeps_the_rules_and_a_dash_removes_them():
    first = edited({"cards": {17: {"rules": "calm"}}})
    assert [EDITOR.edited(first, {"cards": {17: {"rules": cell}}}) for cell in (" ", "-")] == [first, PUBLISHED]


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ({"effect": "Calm-Lions"}, {"effect": "calm_lions"}),
        ({"effect": "RICH red"}, {"effect": "rich_red", "amount": 2}),
        ({"effect": "rich_red 3"}, {"effect": "rich_red 3"}),
        ({"effect": "Water-5"}, {"effect": "water", "amount": 5}),
        ({"effect": ["tire."]}, {"effect": "tire", "amount": 2}),
        ({"seat": "2.0"}, {"seats": (2,)}),
        ({"seats": 0}, {"seats": (0,)}),
        ({"seats": "2 and 0"}, {"seats": (0, 2)}),
        ({"seats": "Each"}, {"seats": "each"}),
        ({"if": ["tokens or deck = I", "energy < 3"]}, {"condition": "(tokens or deck = I) and energy < 3"}),
        ({"uses": "1", "per": ["player", "deck"]}, {"uses": 1, "per": "player, deck"}),
    ],
)
def test_a_rule_has_one_stored_form(written, stored):
    plain = {"when": "build", "effect": "nothing"}
    assert edited({"house_rules": [plain | written]}).house_rules == (Rule(**plain | stored),)


def test_a_named_house_rule_can_be_changed_in_its_place_or_dropped():
    first = edited({"house_rules": ["no_paw", "name: Dry; effect: water_gain = 1; if: tokens", "no_rotate"]})
    changed = EDITOR.edited(first, {"house_rules": {"dry": {"if": None}}})
    assert changed.house_rules[1] == Rule(name="Dry", effect="water_gain = 1")
    dropped = EDITOR.edited(first, {"house_rules": {"drop": "dry", "add": ["no_build"]}})
    assert [rule.effect for rule in dropped.house_rules] == ["no_paw", "no_rotate", "no_build"]


def test_new_names_are_found_in_any_letter_case_before_they_are_defined():
    uses = {
        "cards": {17: {"symbol": "war cry + PAW", "face": "Vo./ooo/ooo"}, 18: {"symbol": "rotate paw"}},
        "boards": {"snow": {"bonuses": "all, SALT_PAN, Step"}},
        "journeys": {1: {"starts": "hyena: (5, 1); CALF: none"}},
    }
    new = {"symbols": {"War Cry": None}, "terrains": {"river": {"mark": "V"}}, "bonuses": {"Salt pan": None}}
    new |= {"predators": {"Hyena": None}, "pieces": {"calf": None}}
    components = EDITOR.edited_in_layers(PUBLISHED, [uses, new], print)
    assert [card.symbols for card in components.cards[17:19]] == [["War Cry", "paw"], ["rotate", "paw"]]
    assert (components.cards[17].face, components.boards["snow"].bonuses) == (
        "vo./ooo/ooo",
        ("all", "Salt pan", "step"),
    )
    assert components.journeys["1"].starts == (("Hyena", (5, 1)), ("calf", None))


def test_new_components_are_read_from_rows():
    drought = {"Name": "drought", "Deck": "3, Deck II", "copies": "2.0", "rules": ""}
    hyena = {"name": "hyena", "start": "5; 1", "takes": "All", "catches": "No", "speed": "-"}
    components = edited({"special cards": [drought], "predators": {"add": [hyena], "change": {"Lion": {"speed": 2}}}})
    assert components.special_cards == {"drought": SpecialCard(decks=("II", "III"), copies=2)}
    assert components.predators == {"lion": Predator(speed=2), "hyena": Predator(start=(5, 1), takes=99, catches=False)}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("when: card\neffect: calm", "one line"),
        ("effect: calm; effect: rest", "gives `effect` twice"),
        ("wen: card; effect: calm", "Did you mean 'when'?"),
        ({"effect": "lose_token", "calm": None}, "YAML ends a value at a comma"),
        ({"ability": "free", "pay": "token", "card": None, "effect": "calm"}, "YAML ends a value at a comma"),
        ({"effect": "water - 1"}, "`water_gain - 1`"),
        ({"effect": {"gain_energy": 2}}, "a phrase with no colon"),
        ({"effect": "calm", "if": False}, "no counter 'false'"),
        ({"effect": "calm", "seats": "all"}, "as `each`"),
        ([3], "is written as a mapping"),
    ],
)
def test_a_badly_written_rule_is_one_mistake(rules, cause):
    with pytest.raises(SetupError) as caught:
        edited({"cards": {17: {"rules": rules}}})
    assert cause in caught.value.problem and not caught.value.others


def starter_edits(files):
    edits = YAML(typ="safe").load(files[STARTER_FILE])["components"]
    jsonschema.Draft7Validator(EDITOR.schema()).validate(edits)
    return edits | {"cards": list(csv.DictReader(io.StringIO(files["cards.csv"])))}


def meanings(components):
    """Apart from how they are spelt."""
    book = rulebook_of(components)
    return [
        replace(
            rule,
            written=(rule.written.uses, rule.written.every, rule.written.ability),
            seats=rule.seats and {*rule.seats},
        )
        for rule in (*book.rules, *book.tiles.values())
    ]


@pytest.mark.parametrize("seed", range(3))
def test_any_expansion_can_be_written_out_and_means_the_same_when_read_back(seed):
    expansion = random_expansion(random.Random(seed), PUBLISHED, 60)
    read_back = edited(starter_edits(EDITOR.starter_files(expansion)))
    assert len(EDITOR.changes(PUBLISHED, expansion)) > len(meanings(expansion)) > 20
    assert meanings(read_back) == meanings(expansion)
    assert (read_back.terrains.keys(), read_back.counters) == (expansion.terrains.keys(), expansion.counters)


def test_the_starter_s_commented_examples_can_be_switched_on():
    files = EDITOR.starter_files(PUBLISHED)
    head, key, examples = files[STARTER_FILE].partition("  house_rules:")
    components = edited(starter_edits(files | {STARTER_FILE: head + key + examples.replace("\n  # ", "\n  ")}))
    assert all(value for _, value in components)
