"""The set-ups that the shipped weights are trained on: the published game, and many changes to it.

Some journeys and cards never appear, so that strength on them shows how the policy takes to new components.
"""

import random
import re
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.learning.random_expansions import random_expansion
from tembo_sim.games.tembo.map_making.generate import random_journey
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS
from tembo_sim.games.tembo.setup.components import Board, Card, Components, Journey, Rule
from tembo_sim.games.tembo.setup.map_checks import slot_count
from tembo_sim.games.tembo.setup.settings import TemboSettings

HELD_OUT_JOURNEYS = ("3", "7", "11")
HELD_OUT_CARDS = (9, 13, 19, 25, 31, 36, 40, 47)

_CARD_SETS, _SETUPS_A_SET, _MAPS_A_SET = 500, 14, 6
_SHARE_WITH_OTHER_NUMBERS, _SHARE_WITH_RULES, _SHARE_OF_RANDOM_MAPS = 0.2, 0.25, 0.35
_BOARDS_ON_A_MAP = (2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 8)
_PUBLISHED_BOARDS, _CARDS_A_BOARD = 6, 7
_OTHER_NUMBERS: dict[str, range] = {
    "start_energy": range(2, 13),
    "hand_size": range(2, 6),
    "matriarch_cost": range(1, 4),
    "double_cost": range(2, 8),
    "water_gain": range(0, 6),
    "rough_cost": range(1, 4),
    "paw_cost": range(1, 3),
    "rested": range(0, 7),
    "max_energy": range(12, 17),
    "support_cards": range(0, 6),
    "support_tokens": range(0, 11),
    "lion_toll": range(0, 3),
    "lifelines": range(0, 3),
    "reorient_cost": range(0, 4),
    "token_energy": range(1, 3),
    "token_gain": range(1, 5),
    **{f"{colour}_energy": range(0, 4) for colour in ("green", "red", "brown", "blue")},
    "all_gain": range(1, 4),
    **{name: range(2, 7) for name in ("other_gain", "take_gain", "step_gain", "solo_gain")},
    "take_loss": range(0, 4),
    **{f"{kind}_cards_{deck}": range(1, 6) for kind in ("matriarch", "lion") for deck in (1, 2, 3)},
}
_OTHER_FOOTPRINTS = {"square": "##/##", "long_slash": "..#/.#./#..", "tee": "###/.#.", "vee": "#.#/.#.", "dot": "#"}
_DECKS = ("I", "II", "III")
_FACE_EDITS = (("o", "w"), ("x", "w"), ("w", "o"), ("x", "o"), (r"\.", "o"), ("[GRNB]", "o"))  # each on two spaces


def _mirrored(picture: str, separator: str) -> str:
    return separator.join(line[::-1] for line in picture.strip().split(separator))


def _mirror_journey(journey: Journey) -> Journey:
    last = len(journey.map.split()[0]) - 1
    lions = {name: (last - at[0], at[1]) for name in ("lioness", "lion") if (at := getattr(journey, name))}
    return journey.model_copy(update={"map": _mirrored(journey.map, "\n"), **lions})


def _invented_card(card: Card, others: list[Card], footprints: list[str], chance: random.Random) -> Card:
    """A card to replace `card`: a random card's face, mirrored and recoloured, with another footprint."""
    face, donor = chance.choice(others).face, chance.choice(others)
    colours = str.maketrans("GRNB", "".join(chance.sample("GRNB", 4)))
    footprint = chance.choice(footprints) if chance.random() < 0.15 else donor.footprint
    face = _mirrored(face, "/").translate(colours)
    if chance.random() < 0.2:
        face = re.sub(*chance.choice(_FACE_EDITS), face, count=2)
    changes = {"face": face, "footprint": footprint, "symbol": donor.symbol}
    return card.model_copy(update=changes)


def _resized(cards: list[Card], chance: random.Random) -> list[Card]:
    """With a few cards of the three decks dropped, or a few doubled."""
    if chance.random() < 0.6:
        return _with_doubles(cards, _DECKS, chance.randint(1, 8), chance)
    dropped = chance.sample([card for card in cards if card.deck in _DECKS], chance.randint(1, 4))
    return [card for card in cards if card not in dropped]


def _with_doubles(cards: list[Card], decks: tuple[str, ...], count: int, chance: random.Random) -> list[Card]:
    chosen, free = chance.sample([card for card in cards if card.deck in decks], count), cards[-1].id + 1
    return cards + [card.model_copy(update={"id": free + number}) for number, card in enumerate(chosen)]


def _cost_rule(chance: random.Random) -> Rule:
    when = "double" if chance.random() < 0.5 else "matriarch"
    return Rule(when=when, effect="cost", amount=chance.randint(0, 3), uses=chance.randint(1, 2))


def with_more_boards(components: Components, chance: random.Random) -> Components:
    """Enough for the largest map, and a longer deck to cross it with."""
    copied = chance.sample(list(components.boards.values()), MAX_BOARDS - _PUBLISHED_BOARDS)
    boards = {f"copy {n}": Board(landmark=_mirrored(b.landmark, "/"), bonuses=b.bonuses) for n, b in enumerate(copied)}
    cards = _with_doubles(list(components.cards), _DECKS, chance.randint(0, 2 * _CARDS_A_BOARD), chance)
    return components.model_copy(update={"boards": components.boards | boards, "cards": tuple(cards)})


def _with_random_maps(components: Components, chance: random.Random) -> Components:
    boards, published = chance.choice(_BOARDS_ON_A_MAP), list(components.journeys.values())
    journeys = {f"map {n}": random_journey(chance.choice(published), boards, chance) for n in range(_MAPS_A_SET)}
    components = components.model_copy(update={"journeys": journeys})
    return with_more_boards(components, chance) if boards > _PUBLISHED_BOARDS else components


def _card_set(published: Components, chance: random.Random) -> Components:
    kept = [card for card in published.cards if card.id not in HELD_OUT_CARDS]
    footprints = published.footprints | _OTHER_FOOTPRINTS
    cards = [
        card if card in kept and chance.random() < 0.9 else _invented_card(card, kept, list(footprints), chance)
        for card in published.cards
    ]
    if chance.random() < 0.2:
        cards = _resized(cards, chance)
    if chance.random() < 0.05:  # enough for five players
        cards = _with_doubles(cards, ("starting",), 3, chance)
    house_rules = [_cost_rule(chance)] if chance.random() < 0.1 else []
    journeys = {name: journey for name, journey in published.journeys.items() if name not in HELD_OUT_JOURNEYS}
    journeys |= {f"{name} mirrored": _mirror_journey(journey) for name, journey in journeys.items()}
    changes = {"cards": tuple(cards), "footprints": footprints, "journeys": journeys, "house_rules": tuple(house_rules)}
    components = published.model_copy(update=changes)
    if chance.random() < _SHARE_OF_RANDOM_MAPS:
        components = _with_random_maps(components, chance)
    return random_expansion(components, chance) if chance.random() < _SHARE_WITH_RULES else components


def _settings(components: Components, chance: random.Random) -> dict[str, Any]:
    starting_cards = sum(card.deck == "starting" for card in components.cards)
    players = chance.choice([1, 2, 3, 3, 3, 3, 3, 4, *[5] * 4 * (starting_cards >= 15)])
    journeys = components.journeys
    # Hard games teach the most, so they are the most common.
    values: dict[str, Any] = {
        "journey": chance.choices(list(journeys), [1 + journey.stars**1.5 for journey in journeys.values()])[0],
        "players": players,
        "support": chance.choice([0] * 10 + [1, 1, 2, 3, 4, 5, 5]),
        "events": chance.random() < 0.15,
        "reorient": chance.random() < 0.06,
        "table_talk": chance.random() > 0.1,
    }
    boards = slot_count(journeys[values["journey"]])
    if boards > _PUBLISHED_BOARDS:
        values["support"] = chance.randint(0, 5)
    elif boards < 5 and chance.random() < 0.5:  # as a designer would make a short game hard
        values |= {"start_energy": chance.randint(2, 5), "lion_cards_1": chance.randint(2, 5)}
    if chance.random() < 0.15:
        values["facing"] = chance.choices("NESW", k=players)
    if chance.random() < _SHARE_WITH_OTHER_NUMBERS:
        values |= {name: chance.choice(_OTHER_NUMBERS[name]) for name in chance.sample(list(_OTHER_NUMBERS), 4)}
        values |= {name: chance.random() > 0.15 for name in ("chase_on_standing", "caught_on_entry")}
        usual = TemboSettings(players=players).resolved()["elephants"]
        if chance.random() < 0.4:
            values["elephants"] = max(6, round(usual * chance.uniform(0.55, 1.3)))
        if chance.random() < 0.25:
            values["start_energy"] = chance.choice(_OTHER_NUMBERS["start_energy"])
    return values


def curriculum(game: Game, seed: int) -> list[Setup]:
    chance = random.Random(seed)
    card_sets = [_card_set(game.default_components(), chance) for _ in range(_CARD_SETS)]
    return [game.setup(each, **_settings(each, chance)) for each in card_sets for _ in range(_SETUPS_A_SET)]
