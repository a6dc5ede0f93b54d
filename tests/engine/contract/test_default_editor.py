"""A game with a components model and no editor of its own can still be edited."""

import pytest

from tembo_sim.engine.contract.editing import Editor, Part
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import Model


class Tile(Model):
    points: int
    copies: int = 1


class Box(Model):
    tiles: dict[str, Tile]
    die: tuple[int, ...]


BOX = Box(tiles={"ant": Tile(points=1, copies=4)}, die=(1, 2, 3))


def test_mappings_are_merged_and_lists_replaced():
    edited = Editor().edited(BOX, {"tiles": {"ant": {"points": 2}, "bee": {"points": 5}}, "die": [6]})
    assert edited == Box(tiles={"ant": Tile(points=2, copies=4), "bee": Tile(points=5)}, die=(6,))


def test_a_refusal_leads_to_its_key():
    with pytest.raises(SetupError, match="valid integer") as caught:
        Editor().edited(BOX, {"tiles": {"ant": {"points": "many"}}})
    assert caught.value.keys == ("tiles", "ant", "points")


def test_a_game_without_components_says_so():
    with pytest.raises(SetupError, match="no components"):
        Editor().edited(None, {"tiles": {}})


def test_parts_are_the_model_s_fields():
    assert Editor().parts(BOX) == [Part("tiles", "", "ant"), Part("die", "", "3")]
    assert Editor().parts(None) == []
