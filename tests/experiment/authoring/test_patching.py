"""One value changes, and the rest of the text stays."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tembo_sim.experiment.authoring.patching import APPEND, REMOVED, CannotPatch, patched, plain

TEXT = """\
# the head
game: tembo   # beside the game
Settings:
    players: 3  # three
    # inside
    facing: [N,  # north
             E, S]

# about the sweep
sweep: {journey: 1..3}  # beside the sweep
components:
  house_rules:
  - {when: double, effect: cost 2}  # a rule
  journeys:
    Mine:
      map: |  # the map
        11
        11
      stars: 2
  cards:
  footprints: {hook: "##/#."}
variants:
  - name: base
  - {name: other}
# the foot
"""
MAP = "11.\n11D\n"
CHANGES = [
    (("settings", "players"), 2),
    (("settings", "facing"), ["S", "S"]),
    (("settings", "double_cost"), 4),
    (("sweep", "journey", APPEND), "a: b # c"),
    (("sweep", "support"), [0, 1]),
    (("policy",), "true"),
    (("components", "house_rules", APPEND), {"effect": "calm", "name": "x # y"}),
    (("components", "journeys", "Mine", "map"), MAP),
    (("components", "journeys", "7", "map"), MAP),
    (("components", "cards", "17", "footprint"), "#./.#"),
    (("components", "footprints", "bar"), "###"),
    (("variants", 0, "settings", "players"), 4),
    (("variants", 1, "components", "journeys", "1", "map"), MAP),
]


def at(data, keys):
    for key in keys:
        data = data[-1] if key is APPEND else data[key if key != "settings" or key in data else "Settings"]
    return data


def test_only_the_value_is_touched():
    assert patched(TEXT, ("settings", "players"), 2) == TEXT.replace("players: 3", "players: 2")
    added = patched(TEXT, ("settings", "double_cost"), 4)
    assert added == TEXT.replace("E, S]\n", "E, S]\n    double_cost: 4\n")


def test_a_map_stays_a_drawing():
    assert "    7:\n      map: |\n        11.\n        11D\n" in patched(TEXT, *CHANGES[8])


@settings(max_examples=25)
@given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=5))
def test_every_comment_survives_any_changes(changes):
    text = TEXT
    for keys, value in changes:
        text = patched(text, keys, value)
        assert at(plain(text), keys) == value
    assert [comment for comment in re.findall(r"# [a-z ]+$", TEXT, re.MULTILINE) if text.count(comment) != 1] == []


def test_a_mapping_becomes_the_first_item_of_a_list_with_its_comments_in_place():
    text = patched(TEXT, ("components", APPEND), {"cards": {"3": {"symbol": "paw"}}})
    assert plain(text)["components"] == [plain(TEXT)["components"], {"cards": {"3": {"symbol": "paw"}}}]
    assert "cost 2}  # a rule\n" in text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:\n  - x: 1  # one\n    y: 2\n  - {x:  3}\n", "a:\n  # one\n  - {x:  3}\n"),
        ("a:\n- {x: 1}\nb: 2\n", "a: []\nb: 2\n"),
        ("a: [1, 2]\n", "a: [2]\n"),
    ],
)
def test_an_item_is_removed_and_its_comment_stays(before, after):
    assert patched(before, ("a", 0), REMOVED) == after


def test_json_stays_json():
    assert json.loads(patched('{"game": "tembo"}', ("settings", "players"), 2))["settings"] == {"players": 2}


def test_an_alias_is_written_out_but_an_anchor_is_not_changed_under_it():
    text = "a: &shared\n  x: 1\nb: *shared  # note\nc:\n  <<: *shared\n"
    assert plain(patched(text, ("b", "x"), 2)) == {"a": {"x": 1}, "b": {"x": 2}, "c": {"x": 1}}
    assert plain(patched(text, ("c", "x"), 2)) == {"a": {"x": 1}, "b": {"x": 1}, "c": {"x": 2}}
    with pytest.raises(CannotPatch, match="anchor"):
        patched(text, ("a", "x"), 2)


def test_the_name_of_a_file_is_never_overwritten_by_what_would_go_under_it():
    with pytest.raises(CannotPatch):
        patched("cards: cards.csv\n", ("cards", "17", "face"), "ooo")
