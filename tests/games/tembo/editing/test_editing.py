"""Edits to components: what each way of writing one does, and that untidy input gives the same result."""

import csv
import io
import random

import jsonschema
import pytest
from ruamel.yaml import YAML

from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.setup.components import Card, Components, Event, Rule, Scenario, published_components
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tests.games.tembo.random_setups import edited, random_setup

PUBLISHED = published_components()
NEW_CARD = {"id": 50, "deck": "II", "face": ".o./xBB/wx.", "footprint": "pair_up", "symbol": "paw"}
NEW_JOURNEY = {"lioness": [0, 1], "map": "DD.\n11.\n11.\nSs.\n"}


def cards_of(components):
    return {card.id: card for card in components.cards}


def test_no_edits_change_nothing():
    assert edited({}) == edited({"cards": None, "house_rules": [], "boards": {"add": None}}) == PUBLISHED


@pytest.mark.parametrize(
    "cards",
    [
        {17: {"symbol": "paw"}},
        {"17": {"symbol": "paw"}},
        {"change": {17: {"symbol": "paw"}}},
        {"change": [{"id": 17, "symbol": "paw", "face": "", "deck": " "}]},
        {"change": {"id": 17, "symbol": "paw"}},
        {"cards": {"change": {"cards": [{"id": 17, "symbol": "paw"}]}}},
    ],
)
def test_a_patch_changes_only_what_it_names(cards):
    before = cards_of(PUBLISHED)
    assert cards_of(edited({"cards": cards})) == before | {17: before[17].model_copy(update={"symbol": "paw"})}


@pytest.mark.parametrize("drop", [[17, 18, 19], "17, 18; 19", "17..19", ["17-18", 19.0], [{"id": "17.0"}, 18, 19, 19]])
def test_cards_are_dropped_by_id_or_range(drop):
    assert cards_of(PUBLISHED).keys() - cards_of(edited({"cards": {"drop": drop}})).keys() == {17, 18, 19}


def test_a_list_replaces_all_the_cards_whatever_its_order():
    assert edited({"cards": [NEW_CARD]}).cards == (Card(**NEW_CARD),)
    assert edited({"cards": [card.model_dump() for card in reversed(PUBLISHED.cards)]}) == PUBLISHED


def test_dropping_comes_before_adding_however_they_are_written():
    assert cards_of(edited({"cards": {"add": [NEW_CARD | {"id": 17}], "drop": [17]}}))[17].deck == "II"


def test_the_components_that_were_given_stay_as_they_are():
    before = PUBLISHED.model_dump()
    edited({"cards": {"drop": [17]}, "boards": {"snow": {"bonuses": "all all all"}}, "events": []})
    assert PUBLISHED.model_dump() == before


@pytest.mark.parametrize(
    "untidy",
    [
        {"id": "50.0"},
        {"id": 50.0},
        {"id": " 5e1 "},
        {"id": "50,0"},
        {"deck": " ii"},
        {"deck": 2},
        {"deck": "Deck 2"},
        {"face": ".O./Xbb/WX."},
        {"face": " . o . / x B B / w x . "},
        {"face": ".o.\r\nxBB\r\nwx.\r\n"},
        {"face": ".o. xBB wx."},
        {"face": ".o.xBBwx."},
        {"face": [".o.", "xBB", "wx."]},
        {"footprint": "Pair Up"},
        {"footprint": "#/#"},
        {"footprint": "\N{HORIZONTAL ELLIPSIS}/.#./.#."},
        {"symbol": "PAW "},
    ],
)
def test_a_card_is_read_as_people_type_it(untidy):
    row = {f" {field.title()}": value for field, value in (NEW_CARD | untidy).items()}
    assert edited({"Cards": {"ADD": [row]}}) == edited({"cards": {"add": [NEW_CARD]}})


@pytest.mark.parametrize("symbol", ["", "-", "None", None])
def test_a_card_may_have_no_symbol(symbol):
    assert cards_of(edited({"cards": {"add": [NEW_CARD | {"symbol": symbol}]}}))[50].symbol == "none"


def test_a_new_footprint_is_named_or_drawn_on_its_card():
    named = edited({"footprints": {"tee": ["###", ".#.", "..."]}, "cards": {17: {"footprint": "Tee"}}})
    drawn = edited({"cards": {17: {"footprint": "###/.#."}}})
    assert [each.footprints[cards_of(each)[17].footprint] for each in (named, drawn)] == ["###/.#."] * 2


@pytest.mark.parametrize(
    "drawing",
    ["DD./11./11./Ss.", "dd.\n11\n11\nSs", "D D .\n1 1 .\n1 1 .\nS s .", "DD. 11. 11. Ss.", ["DD.", 11, 11, "Ss"]],
)
def test_a_map_is_read_however_its_rows_are_parted(drawing):
    journey = edited({"journeys": {"Journey c": {"lioness": "(0, 1)", "lion": "", "map": drawing}}}).journeys["C"]
    assert journey == edited({"journeys": {"C": NEW_JOURNEY}}).journeys["C"]


@pytest.mark.parametrize(("typed", "name"), [(5, "5"), (5.0, "5"), ("Journey 05", "5"), (" a", "A"), (10, "10")])
def test_a_journey_has_one_name_in_settings_and_in_edits(typed, name):
    assert TemboSettings(journey=typed).journey == name
    assert edited({"journeys": {typed: {"stars": 5}}}).journeys[name].stars == 5


@pytest.mark.parametrize("name", ["Journey to the sea", "Journeyman", "Great Rift"])
def test_a_journey_s_title_is_kept(name):
    assert TemboSettings(journey=name).journey in edited({"journeys": {name: NEW_JOURNEY}}).journeys.keys() & {name}


def test_a_layout_names_boards_in_any_letter_case():
    board = {"landmark": "ooo/oLo/ooo", "bonuses": "all all all"}
    components = edited({"boards": {"Salt Pan": board}, "journeys": {1: NEW_JOURNEY | {"lion": None}}})
    assert TemboSettings(layout=[[" SALT pan", 1]]).layout == ((list(components.boards)[-1], 1),)


def test_a_name_with_a_dash_between_digits_is_a_new_name():
    assert edited({"journeys": {"1-2": NEW_JOURNEY}}).journeys["12"] == PUBLISHED.journeys["12"]


def test_the_lion_is_taken_off_a_journey_by_null_but_not_by_a_blank_cell():
    assert edited({"journeys": {1: {"lion": None}}}).journeys["1"].lion is None
    assert edited({"journeys": {"change": [{"name": "1", "lion": ""}]}}) == PUBLISHED


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ({"amount": "4"}, ("water", 4)),
        ({"effect": "Water"}, ("water", 5)),
        ({"effect": "rough_3"}, ("rough", 3)),
        ({"effect": "tire"}, ("tire", 2)),
        ({"effect": "calm lions"}, ("calm_lions", 1)),
    ],
)
def test_an_amount_belongs_to_its_effect(patch, expected):
    assert edited({"events": {"Water 5": patch}}).events["water_5"] == Event(effect=expected[0], amount=expected[1])


def test_house_rules_add_up_from_one_edit_to_the_next_unless_replaced():
    cheap = {"when": "double", "effect": "cost", "amount": 2, "uses": 1}
    calm = {"when": "landmark", "effect": "calm_lions"}
    first = edited({"house_rules": [cheap]})
    assert TemboEditor().edited(first, {"house rules": calm}).house_rules == (Rule(**cheap), Rule(**calm))
    assert TemboEditor().edited(first, {"house_rules": {"replace": [calm]}}).house_rules == (Rule(**calm),)


def test_a_scenario_is_read_from_a_spreadsheet_row():
    row = {"name": "Journey 1", "energy": "2.0", "removed trees": "Blue, red", "lying_trees": "-", "events": "Yes"}
    expected = Scenario(energy=2, removed_trees=("red", "blue"), events=True)
    assert edited({"scenarios": [row]}).scenarios == {"1": expected}


def test_a_landmark_that_could_shut_the_herd_in_gets_a_notice():
    notices = []
    edits = {"boards": {"snow": {"Landmark": ".../oL./..o"}}}
    TemboEditor().edited(PUBLISHED, edits, lambda *notice: notices.append(notice))
    assert [(text[:10], keys) for text, keys in notices] == [("board snow", ("boards", "snow", "Landmark"))]


def test_files_are_found_wherever_a_list_may_stand():
    edits = {"Cards": {"add": "new.xlsx", "drop": "17, 18", 5: {"face": "ooo/ooo/ooo"}}, "events": "my events.csv"}
    assert TemboEditor().file_keys(edits) == [("Cards", "add"), ("events",)]
    assert TemboEditor().table_columns(("Cards", "add")) == [*NEW_CARD, "copies", "rules"]


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_the_starter_files_read_back_as_the_same_components_and_fit_the_schema(seed):
    components = PUBLISHED if seed is None else random_setup(random.Random(seed)).components
    files = TemboEditor().starter_files(components)
    edits = YAML(typ="safe").load(files[STARTER_FILE])["components"]
    jsonschema.validate(edits, TemboEditor().schema(), jsonschema.Draft7Validator)
    edits["cards"] = list(csv.DictReader(io.StringIO(files[edits["cards"]])))
    nothing = Components(footprints={}, cards=(), boards={}, journeys={}, events={})
    assert TemboEditor().edited(nothing, edits) == components


@pytest.mark.parametrize(
    "edits", [{"card": []}, {"cards": {17: {"deck": "IV"}}}, {"house_rules": [{"when": "double", "cost": 2}]}]
)
def test_the_schema_catches_misspellings(edits):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(edits, TemboEditor().schema(), jsonschema.Draft7Validator)
