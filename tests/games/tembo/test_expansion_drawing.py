"""Pictures of an expansion."""

from xml.etree import ElementTree

import pytest

from tembo_sim.games.tembo.drawing import new_pieces, pieces
from tests.games.tembo.expansion import EVERYTHING, FIVE, TEMBO, expanded, match_of, random_game
from tests.games.tembo.test_drawing import cells_with, texts
from tests.report.hostile import HOSTILE

DRAWING = TEMBO.drawing
MATCH = match_of(EVERYTHING, **FIVE)


@pytest.fixture(scope="module")
def frames():
    return [(TEMBO.views.view(after, 0), *DRAWING.panels(after, before)) for before, _, after in random_game(MATCH, 0)]


def test_the_map_has_the_new_terrain_predators_and_pieces(frames):
    spaces = dict(new_pieces.style_of(EVERYTHING).spaces)
    for view, savanna, _ in frames:
        for name, terrain in EVERYTHING.terrains.items():
            assert savanna.count(spaces[terrain.mark]) == list(view.map.values()).count(name) > 0
        for name in ("hyena", "leopard"):
            on_map = [
                f"the {name}, {'standing' if one.standing else 'lying down'}" for one in view.lions if one.name == name
            ]
            assert [tip for tip in texts(savanna, "title") if name in tip] == on_map
        for piece in view.pieces:
            assert cells_with(new_pieces.piece_at_cell(EVERYTHING, piece.name, piece.with_herd), savanna) == {
                piece.cell
            }


def test_the_table_has_counters_and_roles_and_keeps_its_size(frames):
    assert len({ElementTree.fromstring(table).get("viewBox") for _, _, table in frames}) == 1
    for view, _, table in frames:
        shown = texts(table)
        assert shown[shown.index("Courage") + 1 :][:5] == [str(value) for value in view.counters["courage"]]
        assert shown[shown.index("Die") + 1] == str(view.die)
        assert shown.index("Seat 1") < shown.index("scout") < shown.index("Seat 2") < shown.index("Seat 4")


def test_terrain_is_drawn_at_the_cost_in_force():
    river = {
        "terrains": {"river": {"mark": "~", "cost": "impassable"}},
        "cards": {n: {"face": "~~~/ooo/ooo"} for n in range(5, 17)},
    }
    closed = dict(new_pieces.style_of(expanded(**river)).spaces)["~"]
    assert closed in DRAWING.position(match_of(expanded(**river)).deal(1, 0))
    assert closed not in DRAWING.position(match_of(expanded({"effect": "river_cost = 2"}, **river)).deal(1, 0))


def test_the_key_and_the_sheets_have_each_new_component():
    key, sheets = " ".join(filter(None, texts(DRAWING.key_for([MATCH.setup])))), DRAWING.components(MATCH)
    for section in ("terrains", "symbols", "bonuses", "special_cards", "predators", "pieces", "counters", "roles"):
        names = list(getattr(EVERYTHING, section))
        assert [picture.name for picture in sheets[section.replace("_", " ")]] == names
        assert all(f"{name}: " in key for name in names)
    assert "When a roar card is built or placed" in " ".join(texts(sheets["symbols"][0].svg))
    assert {"Scare off", "card 6", "sandstorm"} < {picture.name for picture in sheets["rules"]}
    assert "".join(deck.svg for deck in sheets["cards"]).count(pieces.rule_mark()) == 1
    assert DRAWING.key_for([match_of(expanded()).setup]) == DRAWING.key()


def test_a_rule_s_name_stays_text():
    name = next(name for name in HOSTILE if "<" in name and len(name) <= 40)
    match = match_of(expanded({"name": name, "when": "turn", "effect": "nothing"}))
    (sheet,) = DRAWING.components(match)["rules"]
    assert ElementTree.fromstring(sheet.svg).get("aria-label").startswith(name)
