"""Random expansions for the curriculum: a few mild rules and new components, such as a designer might try.

None has an ability, since training games do not look ahead.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from tembo_sim.games.tembo.setup import components as kinds
from tembo_sim.games.tembo.setup.components import Components, Rule
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of

_RARE_TRIGGERS = ("landmark", "matriarch", "double", "chase", "deck", "tree green", "build step", "draw lion")
_COMMON_TRIGGERS = ("turn", "round", "build", "place", "cover water", "cover rough", "tree")
_EFFECTS = (
    *("gain_energy", "gain_energy", "lose_energy", "lose_energy", "gain_token", "rest 1", "rest active 2", "tire 1"),
    *("tire active 2", "lose_elephant active", "add_elephant active", "wake nearest", "wake lioness", "calm"),
    *("calm nearest", "push nearest", "raise trees", "lay green", "burn", "step"),
)
_CHANGES = (
    *("water_gain - 2", "water_gain + 2", "tree_energy + 1", "green_energy - 1", "rough_cost + 1", "ignore_rough"),
    *("free_rotation", "no_rotate", "no_paw", "hand_size + 1", "hand_size - 1", "matriarch_cost - 1"),
    *("matriarch_cost + 1", "double_cost - 3", "lion_speed = 2", "lion_takes = 2", "return_rested", "all_gain + 1"),
    *("build_range = 2", "matriarch_reach = 2"),
)
_CONDITIONS = (
    *("energy <= 3", "energy > 7", "deck = I", "deck = II", "deck = III", "landmarks >= 3", "landmarks < 2"),
    *("rested < 2", "lions_standing", "lion_distance <= 1", "herd > 8"),
)


def _rule(chance: Random) -> Rule:
    condition = chance.choice(_CONDITIONS) if chance.random() < 0.4 else None
    seats = (chance.randrange(3),) if chance.random() < 0.2 else None
    if chance.random() < 0.45:
        return Rule(effect=chance.choice(_CHANGES), condition=condition, seats=seats)
    is_common = chance.random() < 0.35
    return Rule(
        when=chance.choice(_COMMON_TRIGGERS if is_common else _RARE_TRIGGERS),
        effect=chance.choice(_EFFECTS),
        condition=condition,
        seats=seats,
        every=chance.randint(3, 6) if is_common else None,
        uses=chance.randint(1, 3) if chance.random() < 0.2 else None,
    )


def _effects(chance: Random) -> tuple[Rule, ...]:
    return (Rule(effect=chance.choice(_EFFECTS)),)


def _house_rule(base: Components, chance: Random) -> dict[str, Any]:
    return {"house_rules": (*base.house_rules, _rule(chance))}


def _fewer_landmarks(base: Components, chance: Random) -> dict[str, Any]:
    return {"house_rules": (*base.house_rules, Rule(effect=f"landmarks_needed - {chance.randint(1, 2)}"))}


def _terrain(base: Components, chance: Random) -> dict[str, Any]:
    cost: Any = chance.choice([1, 1, 3, "impassable"])
    terrain = kinds.Terrain(mark="m", cost=cost, rules=_effects(chance) if cost == 1 else ())
    painted, old = chance.sample(base.cards, chance.randint(4, 10)), "o" if cost == 1 else "x"
    cards = (c.model_copy(update={"face": c.face.replace(old, "m", 1)}) if c in painted else c for c in base.cards)
    return {"terrains": {"marsh": terrain}, "cards": tuple(cards)}


def _symbol(base: Components, chance: Random) -> dict[str, Any]:
    marked = chance.sample(base.cards, chance.randint(3, 8))
    cards = (card.model_copy(update={"symbol": "star"}) if card in marked else card for card in base.cards)
    return {"symbols": {"star": kinds.Carrier(rules=_effects(chance))}, "cards": tuple(cards)}


def _special_card(base: Components, chance: Random) -> dict[str, Any]:
    decks: Any = tuple(sorted(chance.sample(["I", "II", "III"], chance.randint(1, 3))))
    return {"special_cards": {"storm": kinds.SpecialCard(decks=decks, rules=_effects(chance))}}


def _predator(base: Components, chance: Random) -> dict[str, Any]:
    start: Any = chance.choice(["middle", "destination", "lioness"])
    takes = chance.choice([None, None, 1, 2])
    return {"predators": {"hyena": kinds.Predator(start=start, takes=takes, catches=chance.random() < 0.3)}}


def _piece(base: Components, chance: Random) -> dict[str, Any]:
    follows: Any = chance.choice(["placements", "placements", "matriarch"])
    return {"pieces": {"cub": kinds.Piece(follows=follows, rules=(Rule(when="taken", effect="lose_game"),))}}


_ADDITIONS: tuple[Callable[[Components, Random], dict[str, Any]], ...] = (
    *(_house_rule,) * 6,
    *(_fewer_landmarks, _terrain, _symbol, _special_card, _predator, _piece),
)


def random_expansion(base: Components, chance: Random) -> Components:
    while True:
        expansion = base
        for addition in chance.sample(_ADDITIONS, chance.choice([1, 1, 2, 3])):
            expansion = expansion.model_copy(update=addition(expansion, chance))
        if not rulebook_of(expansion).mistakes:
            return expansion
