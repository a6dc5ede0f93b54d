"""Random expansions that the checks accept: every kind of component (R8), carrying random rules."""

from collections import defaultdict
from typing import get_args

from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.setup import components as kinds
from tembo_sim.games.tembo.setup.checks import check_setup
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tests.games.tembo.random_rules import RuleWriter
from tests.games.tembo.random_setups import random_components, rule_numbers

SECTIONS = (
    *("house_rules", "journeys", "roles", "terrains", "bonuses", "special_cards"),
    *("predators", "pieces", "symbols", "cards", "events"),
)
_AREAS = get_args(kinds.NamedArea)
_AMPLE = {"start_energy": 20, "max_energy": 24, "elephants": 20, "rested": 9, "matriarch_cost": 1, "double_cost": 3}
_AMPLE |= {"lion_cards_1": 1, "lion_cards_2": 2, "caught_on_entry": False}


def _coin(rng):
    return rng.random() < 0.5


def _predator(rng, start):
    traits = {"speed": rng.choice([None, None, 0, 2, 4]), "takes": rng.choice([None, None, 0, 1, 3, 99])}
    switches = {"waits": rng.random() < 0.2, "catches": rng.random() < 0.7, "lion_cards": rng.random() < 0.8}
    return kinds.Predator(start=start, **traits, **switches)


def _new_components(rng):
    def several(name, most, make):
        """The names end in a letter, since a rule reads a number after a name as an amount."""
        letters = "abcdefgh"[: rng.choice([0, 1, 1, 2, 2, most])]
        return {f"{name}{letter}": make(letter) for letter in letters}

    def terrain(letter):
        cost = rng.choice([1, 1, 2, 4, "impassable"])
        return kinds.Terrain(mark="acdefh"["abcdef".index(letter)], cost=cost, shelters=_coin(rng))

    def special_card(_):
        return kinds.SpecialCard(decks=tuple(rng.sample(["I", "II", "III"], 2)), copies=rng.randint(1, 2))

    def piece(_):
        start = rng.choice(["herd", rng.choice(_AREAS)])
        return kinds.Piece(start=start, follows=rng.choice(["placements", "matriarch"]))

    def counter(_):
        return kinds.Counter(start=rng.randint(0, 3), most=rng.choice([3, 99]), per_player=_coin(rng))

    lions = {name: _predator(rng, None) for name in ("lioness", "lion") if rng.random() < 0.2}
    others = several("hyena", limits.MAX_PREDATORS - 2, lambda _: _predator(rng, rng.choice([None, *_AREAS])))
    return {
        "roles": several("role", 3, lambda _: kinds.Role(seats=tuple(rng.sample(range(5), rng.randint(0, 3))))),
        "terrains": several("marsh", limits.MAX_TERRAINS, terrain),
        "symbols": several("star", limits.MAX_SYMBOLS - 1, lambda _: kinds.Carrier()) | {"paw": kinds.Carrier()},
        "bonuses": several("gift", limits.MAX_BONUSES, lambda _: kinds.Carrier()),
        "special_cards": several("storm", limits.MAX_NEW_CARD_KINDS, special_card),
        "predators": lions | others,
        "pieces": several("calf", limits.MAX_PIECES, piece),
        "counters": several("salt", limits.MAX_COUNTERS, counter),
    }


def _with_new_components(rng, base):
    """The new terrain, symbols, bonuses and starts go onto the old cards, boards and journeys."""
    new = _new_components(rng)

    def repainted(face, terrains):
        return "".join(rng.choice(terrains).mark if mark == "o" and terrains and _coin(rng) else mark for mark in face)

    def card(old):
        symbols = rng.sample(["rotate", *new["symbols"]], rng.choice([0, 1, 1, 2]))
        face = repainted(old.face, list(new["terrains"].values()))
        return old.model_copy(update={"face": face, "symbol": ",".join(symbols) or "none"})

    def board(old):
        landmark = repainted(old.landmark, [one for one in new["terrains"].values() if one.cost != "impassable"])
        return kinds.Board(
            landmark=landmark, bonuses=tuple(rng.choice([one, one, *new["bonuses"]]) for one in old.bonuses)
        )

    def journey(old):
        names = [name for name in (*new["predators"], *new["pieces"]) if "lion" not in name and rng.random() < 0.2]
        return old.model_copy(update={"starts": tuple((name, rng.choice([None, old.lioness])) for name in names)})

    boards, journeys = (
        {name: change(old) for name, old in olds.items()}
        for change, olds in ((board, base.boards), (journey, base.journeys))
    )
    return base.model_copy(update=new | {"cards": tuple(map(card, base.cards)), "boards": boards, "journeys": journeys})


def _with_rules(components, rules, tiles):
    """`rules` are by section and carrier, and `tiles` have new effects for some Event tiles."""

    def carrying(section, name, carrier):
        return carrier.model_copy(update={"rules": tuple(rules.get((section, name), ()))})

    events = components.events | {name: kinds.Event(effect=effect) for name, effect in tiles.items()}
    named = {section: getattr(components, section) for section in SECTIONS[1:-2]} | {"events": events}
    changes = {
        section: {name: carrying(section, name, carrier) for name, carrier in carriers.items()}
        for section, carriers in named.items()
    }
    changes["cards"] = tuple(carrying("cards", card.id, card) for card in components.cards)
    return components.model_copy(update=changes | {"house_rules": tuple(rules.get(("house_rules", None), ()))})


def random_expansion(rng, base, count, *, table_talk=True, **style):
    """`base` with up to `count` rules, in place of its own. `style` is for the `RuleWriter`."""
    components = _with_new_components(rng, base)
    writer, rules = RuleWriter(rng, components, **style), defaultdict(list)
    carriers = {section: list(getattr(components, section)) for section in SECTIONS}
    carriers |= {"house_rules": [None], "cards": [card.id for card in components.cards]}
    sections = [section for section in SECTIONS if carriers[section]] + ["house_rules"] * 6
    for section in rng.choices(sections, k=count):
        rules[section, rng.choice(carriers[section])].append(writer.rule())
    tiles = {name: writer.effect() for name in components.events if rng.random() < 0.3}
    while True:
        expansion = _with_rules(components, rules, tiles)
        book = rulebook_of(expansion)
        refused = {mistake.keys[: 2 if mistake.keys[0] == "house_rules" else 4] for mistake in book.mistakes}
        secret = [] if table_talk else [rule for rule in (*book.rules, *book.tiles.values()) if rule.reads_hands]  # R9
        if not (refused or secret):
            return expansion
        for (section, name), listed in rules.items():
            keys = (section,) if name is None else (section, name, "rules")
            kept = [rule for place, rule in enumerate(listed) if (*keys, place) not in refused]
            listed[:] = [rule for rule in kept if all(rule != one.written for one in secret)]
        bad_tiles = {keys[1] for keys in refused if "rules" not in keys} | {one.carrier for one in secret}
        tiles = {name: effect for name, effect in tiles.items() if name not in bad_tiles}


def random_expanded_setup(rng, count, *, table_talk=True, **style):
    """A small map, so that games reach its landmarks and its predators, and mostly with energy enough to last."""
    slots = rng.choice([1, 2, 2, 3])
    base = random_components(rng, cards=rng.randint(35, 50), boards=slots, slots=slots, events=17, house_rules=0)
    components = random_expansion(rng, base, count, table_talk=table_talk, **style)
    while True:
        ample = _AMPLE if rng.random() < 0.7 else {}
        try:
            numbers = rule_numbers(rng) | ample | {"table_talk": table_talk}
            setup = Setup(TemboSettings(**numbers, journey="drawn"), components)
            check_setup(setup)
        except ValueError as error:
            assert "too few" in str(error) or "validation" in str(error), error
            continue
        return setup


def _random_move(rng, twins):
    """Each kind of move is as likely as the next, but that the herd often makes for a purple space."""
    by_kind, spaces = defaultdict(list), twins.model.savanna.spaces
    for move in sorted(twins.legal):
        by_kind[move.split()[0]].append(move)
    goals = [
        cell for cell, mark in spaces.items() if mark == "L" and not any(cell in seen for seen in twins.model.visited)
    ]
    goals = [cell for cell in goals if cell not in twins.model.herd]
    kind = rng.choice(list(by_kind))
    if kind not in ("place", "step", "matriarch") or not goals or rng.random() < 0.3:
        return rng.choice(by_kind[kind])

    def distance(move):
        cells = [map(int, word.split(",")) for word in move.split() if "," in word]
        return min(max(abs(x - u), abs(y - v)) for x, y in cells for u, v in goals)

    return min(by_kind[kind], key=distance)


def play_out(rng, twins):
    while not twins.row:
        twins.play(_random_move(rng, twins))
    return twins.model
