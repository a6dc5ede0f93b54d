"""An expansion with something of every kind, for the tests of what is written, told, shown and drawn."""

import random

from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.setup.components import Components, published_components

TEMBO = builtin_game("tembo")


def expanded(*house_rules, cards=None, **sections):
    """The published components with these added. `cards` has changes by id."""
    data = published_components().model_dump()
    data["cards"] = [card | (cards or {}).get(card["id"], {}) for card in data["cards"]]
    for section, added in sections.items():
        data[section] = data[section] | added
    return Components.model_validate(data | {"house_rules": house_rules})


def match_of(components, pin=None, **settings):
    return Match(TEMBO, TEMBO.setup(components, **settings), pin)


def rules(effect, **fields):
    return {"rules": [{"effect": effect, **fields}]}


EVERYTHING = expanded(
    {"name": "Scare off", "ability": "free", "pay": "token", "effect": "calm chosen"},
    {"name": "swap", "ability": "action", "uses": 2, "effect": "give_card, take_card"},
    {"name": "regrow", "ability": "free", "uses": 1, "effect": "raise chosen, rest chosen 1"},
    {"name": "gift", "ability": "free", "uses": 3, "effect": "give_card"},
    {"name": "look out", "ability": "free", "when": "build", "effect": "peek 3"},
    {"name": "hunger", "condition": "energy <= 10", "effect": "tree_energy + 1"},
    {"name": "mulligan", "when": "setup", "effect": "redraw, roll"},
    cards={
        5: {"face": "~~~/oso/ccw", "symbol": "paw, roar"},
        6: {"face": "o~o/m~m/s~c", "symbol": "roar, trumpet, rotate", **rules("gain_energy")},
        7: {"symbol": "trumpet"},
    },
    boards={"river": {"landmark": "o~s/LLo/c~m", "bonuses": ["feast", "all", "watering hole"]}},
    events={"sandstorm": rules("no_build")},
    roles={"scout": {"seats": [1], **rules("hand_size + 1")}},
    terrains={
        "river": {"mark": "~", "cost": "impassable"},
        "salt lick": {"mark": "s", **rules("gain_energy, salt + 1")},
        "cave": {"mark": "c", "shelters": True, "colour": "#333"},
        "mud": {"mark": "m", "cost": 3},
    },
    symbols={"roar": rules("calm nearest"), "trumpet": rules("courage + 1")},
    bonuses={"feast": rules("gain_energy 2"), "watering hole": rules("rest")},
    special_cards={"drought": {"decks": ["I", "II"], "copies": 2, **rules("roll, lose_energy die / 3")}},
    predators={
        "hyena": {"speed": 2, "takes": 1, "catches": False},
        "leopard": {
            "start": "destination",
            "waits": True,
            **rules("release leopard", when="turn", condition="turn = 4"),
        },
    },
    pieces={"calf": {}, "old bull": {"start": "middle", **rules("lead old bull", when="reach")}},
    counters={"salt": {"start": 1}, "courage": {"per_player": True}},
)
FIVE = {"players": 5, "support": 3, "events": True, "start_energy": 12}


def random_game(match, deal):
    """Each step as (before, move, after). A kind of move is chosen first, so that the rare kinds come up."""
    position, generator, steps = match.deal(1, deal), random.Random(deal), []
    while not position.over:
        kinds = {}
        for move in position.legal_moves():
            kinds.setdefault(move >> 24 & 15, []).append(move)
        move = generator.choice(generator.choice(list(kinds.values())))
        (after,) = position.after_each([move])
        steps.append((position, move, after))
        position = after
    return steps
