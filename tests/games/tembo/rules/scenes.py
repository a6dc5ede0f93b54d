"""Small positions, set up through components and a deal, and played on the kernels with the model beside them.

The usual scene is solo, on one board whose cards and landmark are all open spaces:

        x 0 1 2  3 4 5
    y 2   . o L  L o .    the Destination, once it is open
      3   o o o
      4   o L o   1,1     the lioness lies in area 1,1
      5   o o o
      6
      7    0,2    1,2     bonus areas
      8
      9   . M . . . .     the Matriarch's spot

Seat 0 holds cards 1, 2, 3 ..., seat 1 cards 11, 12, 13 ... and the deck's Savanna cards are 100, 101 ...
Cards 2 and 3 place a column of three, and the others a row of two.
"""

from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.setup.components import published_components
from tests.games.tembo.twins import TEMBO, Twins

OPEN = "ooo/ooo/ooo"
BUILD = "build 1 0,2 N"
TO_THE_LANDMARK = (BUILD, "place 2 1,8 1,7 1,6", "place 3 1,5 1,4 1,3")

_BARE = TemboEditor().edited(
    published_components(),
    {"cards": [], "scenarios": [], "journeys": [{"name": 1, "map": "DD/11/11/Ss", "lioness": "1 1"}]},
)
_ROOMY = {"players": 1, "elephants": 20, "rested": 10, "solo_gain": 0, "start_energy": 9}
_NO_SPECIAL_CARDS = {f"{kind}_cards_{deck}": 0 for kind in ("matriarch", "lion") for deck in (1, 2, 3)}


def _card(number, deck, changes):
    footprint = "#/#/#" if number in (2, 3) else "##"
    return {"id": number, "deck": deck, "face": OPEN, "footprint": footprint} | changes.get(number, {})


def scene(
    face=OPEN,
    *,
    cards=None,
    deck="",
    spare_cards=12,
    journey=None,
    landmark="ooo/oLo/ooo",
    bonuses="all all all",
    turns=0,
    first=0,
    tiles=(),
    house_rules=(),
    expansion=None,
    **settings,
):
    """`face` is card 1's. `deck` has the top cards: M, L, or a dot for a Savanna card. `tiles` has the top events.

    `expansion` has more sections of components, and a * in `deck` is its special card.
    A setting that is given as None has its published value.
    """
    settings = {name: value for name, value in (_ROOMY | settings).items() if value is not None}
    players = settings["players"]
    held = settings.setdefault("hand_size", min(6, 12 // players))
    hands = [[10 * seat + number for number in range(1, held + 1)] for seat in range(players)]
    numbers = iter(range(100, 200))
    marks = dict(zip("*", (f"special {name}" for name in (expansion or {}).get("special_cards", ())), strict=False))
    stack = [next(numbers) if mark == "." else marks.get(mark, mark) for mark in deck + "." * spare_cards]
    changes = {1: {"face": face}} | (cards or {})
    boards = {f"board{slot}": {"landmark": landmark, "bonuses": bonuses} for slot in range(1, 7)}
    # Green trees give 2 anyway, so these tiles do nothing.
    events = {name: {"effect": name} for name in tiles} | {f"idle{n}": {"effect": "rich_green"} for n in range(9)}
    edits = {
        "cards": [_card(number, "starting", changes) for hand in hands for number in hand]
        + [_card(number, "I", changes) for number in stack if isinstance(number, int)],
        "boards": {"replace": boards},
        "journeys": {1: journey or {}},
        "events": {"replace": events},
        "house_rules": list(house_rules),
    }
    components = TemboEditor().edited(_BARE, edits | (expansion or {}))
    special = _NO_SPECIAL_CARDS | {"matriarch_cards_1": deck.count("M"), "lion_cards_1": deck.count("L")}
    setup = TEMBO.setup(components, events=bool(tiles), **special, **settings)
    slots = len(set(components.journeys["1"].map) & set("123456"))
    deal = {
        "boards": [[name, turns] for name in list(boards)[:slots]],
        "facing": setup.settings.resolved()["facing"],
        "first": first,
        "hands": hands,
        "deck": stack,
        "events": list(events) if tiles else [],
        "dice": "1",
    }
    return Twins.dealt(Match(TEMBO, setup), deal)


def options(game, start):
    """How the legal moves that begin with these words go on."""
    return {move.removeprefix(start).strip() for move in game.legal if move.startswith(f"{start} ")}


def footprints(game, card):
    return {cells for cells in options(game, f"place {card}") if " " in cells}


def singles(game, card):
    return options(game, f"place {card}") - footprints(game, card)


def elephants(game):
    """Each seat's (rested, tired)."""
    return list(zip(game.state["rested"], game.state["tired"], strict=True))
