"""Every mark in Tembo's pictures, with its meaning."""

from tembo_sim.engine import svg
from tembo_sim.engine.contract.legend import Entry, word
from tembo_sim.games.tembo.drawing import cards, maps, pieces, side_panel
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.pieces import AREA, CELL, centred


def _area(shape: str) -> str:
    return centred(shape, AREA, AREA, 0.4)


def _space(letter: str) -> str:
    return centred(pieces.space(letter), CELL, CELL)


def _card(shape: str) -> str:
    return centred(shape, CARD_WIDTH, CARD_HEIGHT, 0.27)


def _map() -> list[Entry]:
    blank = ("...",) * 3
    return [
        (word("2,5"), "Area 2,5 is in column 2 and row 5, as numbered along the map's edges."),
        (
            _area(pieces.face(("..o", "...", "..."))),
            "An area has up to 3 x 3 spaces, which moves name by position. This one is top right.",
        ),
        (_area(pieces.unbuilt("")), "not built on yet, so it has no spaces"),
        (_area(pieces.face(blank)), "a card has been built here"),
        (_area(pieces.face(blank, pieces.LILAC)), "a landmark"),
        (pieces.tick(), "the landmark has been visited"),
        (
            _area(svg.rect(0, 0, AREA, AREA, maps.END_GROUND)),
            "the Start or the Destination, whose spaces are faint until every landmark is visited",
        ),
        (svg.group(maps.slot_badge("1"), scale=0.7), "the place for a board of four areas"),
    ]


def _spaces() -> list[Entry]:
    trees = [(_space(letter), f"{colour} tree") for letter, colour in pieces.TREE_NAMES.items()]
    return [
        (_space("o"), "open"),
        (_space("w"), "water: rests tired elephants"),
        (_space("x"), "rough: takes more elephants"),
        (_space("L"), "cover all of these to visit a landmark, or at the Destination to win"),
        *trees,
        ("", "Covering both spaces of a tree gives energy."),
    ]


def _pieces() -> list[Entry]:
    return [
        (pieces.matriarch(), "the Matriarch, who leads the herd"),
        (pieces.elephants(0), "an elephant, in its seat's colour"),
        (
            pieces.on_space(pieces.elephants(1, 2), "x", pieces.PUBLISHED),
            "two elephants, and the space that they stand on",
        ),
        (centred(pieces.marked(CELL), CELL, CELL), "built or covered in this move"),
        (pieces.lion("lioness", True), "the lioness, standing"),
        (pieces.lion("lion", True), "the lion, standing"),
        (pieces.lion("lion", False), "pale: lying down"),
        (_area(pieces.lion_frame(True)), "the area of a standing lion"),
        (_area(pieces.lion_frame(False)), "the area of a lion that is lying down"),
        (svg.group(pieces.lion_trail(30, 0), x=-15), "the way that a lion went in this move"),
    ]


def _bonuses() -> list[Entry]:
    return [
        (word("all"), "every player rests that many elephants"),
        (word("other"), "another player rests that many"),
        (word("take"), "the builder rests that many, and another player tires some"),
        (word("step"), "the builder rests that many, and then places one"),
        ("", "In a solo game, every bonus just rests elephants."),
    ]


def _cards() -> list[Entry]:
    return [
        (word("17"), "the card's number, below the area that it builds"),
        (centred(cards.footprint((".#", "##")), 24, 24), "the spaces that it can cover instead"),
        (cards.symbol("paw"), "crosses rough spaces more cheaply"),
        (cards.symbol("rotate"), "may be turned any way; other cards point the way that their seat faces"),
        (
            _card(cards.matriarch_card()),
            "Matriarch card: costs energy, and calls the elephants home. Two at once are a double, which costs more.",
        ),
        (_card(cards.card_back("II")), "a hidden card, with the name of its deck"),
    ]


def _team() -> list[Entry]:
    lying = svg.group(centred(pieces.tree("G"), CELL, CELL), turn=90, opacity=0.3)
    return [
        (svg.rect(-8, -7, 16, 14, side_panel.ENERGY, rx=2), "one energy; the team loses with none"),
        (centred(pieces.tree("G"), CELL, CELL), "trees of this colour can be eaten"),
        (lying, "not until the next Matriarch action"),
        (svg.rect(-14, -10, 28, 20, svg.HIGHLIGHT, rx=5), "the seat to move"),
        (word("rested"), "elephants that can be placed"),
        (word("tired"), "elephants that must rest first"),
        (word("Deck"), "cards left to draw, and how many of them are Matriarch and Lion cards"),
        (word("Tokens"), "each buys energy, rest, a rotation or one placement"),
        (word("Events"), "the event tiles in force, the older first"),
    ]


def sections() -> dict[str, list[Entry]]:
    return {
        "The map": _map(),
        "Bonuses for building on an area": _bonuses(),
        "Spaces": _spaces(),
        "Cards": _cards(),
        "Pieces": _pieces(),
        "Beside the map": _team(),
    }
