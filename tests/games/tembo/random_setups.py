"""Random components, rule numbers and house rules that the checks accept."""

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.rules.state import BONUS_NAMES
from tembo_sim.games.tembo.setup.checks import check_setup
from tembo_sim.games.tembo.setup.components import published_components
from tembo_sim.games.tembo.setup.language.vocabulary import ONE_WORD_EFFECTS
from tembo_sim.games.tembo.setup.settings import TemboSettings

TRIGGERS = ("setup", "build", "landmark", "matriarch", "double", "chase", "card")
EFFECTS = [effect for effect in ONE_WORD_EFFECTS if effect != "cost"]
WITHOUT_AMOUNT = ("lay_", "raise_", "wake_", "calm_", "no_")
_SPECIAL_CARDS = [f"{kind}_cards_{deck}" for kind in ("matriarch", "lion") for deck in (1, 2, 3)]
_SETTINGS = TemboSettings.model_json_schema()["properties"]
_SIDES = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def edited(edits):
    return TemboEditor().edited(published_components(), edits)


def _accepted(section, make):
    """Draw components of one kind until the checks accept one."""
    while True:
        try:
            edited({section: {"drawn": (component := make())}})
        except SetupError:
            continue
        return component


def _face(rng):
    marks = rng.choices(".owx", weights=[2, 4, 1, 2], k=8)
    marks.append(rng.choice("owx"))
    for index, colour in enumerate(rng.sample("GRNB", rng.choice([0, 1, 1, 1, 2, 4]))):
        marks[2 * index : 2 * index + 2] = colour * 2
    return "".join(rng.sample(marks, 9))


def _footprint(rng):
    elephants = rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 5, 9])
    marks = "".join(rng.sample("#" * elephants + "." * (9 - elephants), 9))
    return f"{marks[:3]}/{marks[3:6]}/{marks[6:]}"


def _cards(rng, count):
    decks = ["support"] * 5 + ["starting"] * rng.choice([12, 13, 24])
    decks += rng.choices(["I", "II", "III"], k=count - len(decks))
    return [
        {"id": id_, "deck": deck, "face": _face(rng), "footprint": _footprint(rng), "symbol": symbol}
        for id_, deck in zip(rng.sample(range(10_000), count), decks, strict=True)
        for symbol in [rng.choice(["none", "paw", "rotate"])]
    ]


def _board(rng):
    landmark = "".join(rng.choices(".owxL", weights=[2, 4, 1, 1, 2], k=9))
    return {"landmark": landmark, "bonuses": rng.choices(BONUS_NAMES, k=3)}


def _square(x, y):
    return {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}


def _journey(rng, boards):
    """Each board beside an earlier one, the end boards beside any, and all pushed to a random corner of the grid."""
    corners, marks = [(0, 0)], dict.fromkeys(_square(0, 0), "1")
    while len(corners) < boards:
        (x, y), (dx, dy), shift = rng.choice(corners), rng.choice(_SIDES), rng.choice([-1, 0, 0, 1])
        corner = x + 2 * dx + shift * dy, y + 2 * dy + shift * dx
        if not _square(*corner) & marks.keys():
            corners.append(corner)
            marks |= dict.fromkeys(_square(*corner), str(len(corners)))
    savanna = sorted(marks)
    for halves in (rng.choice(["Ss", "sS"]), "DD"):
        (x, y), (dx, dy) = rng.choice(corners), rng.choice(_SIDES)
        marks |= zip(sorted(_square(x + dx, y + dy) - _square(x, y)), halves, strict=True)
    xs, ys = zip(*marks, strict=True)
    side = limits.MAX_MAP_SIDE
    left, top = (rng.choice([min(along), max(along) - side + 1]) for along in (xs, ys))
    lioness, lion = ([x - left, y - top] for x, y in rng.choices(savanna, k=2))
    rows = ["".join(marks.get((x, y), ".") for x in range(left, left + side)) for y in range(top, top + side)]
    return {"map": rows, "lioness": lioness, "lion": lion if rng.random() < 0.8 else None}


def _effect(rng, effects):
    effect = rng.choice(effects)
    return {
        "effect": effect,
        "amount": None if effect.startswith(WITHOUT_AMOUNT) else rng.randint(effect == "rough", 3),
    }


def _house_rule(rng, cards):
    when = rng.choice(TRIGGERS)
    effects = [effect for effect in EFFECTS if not (when == "chase" and effect.startswith("wake"))]
    effects += ["cost"] * 12 * (when in ("matriarch", "double"))
    card = rng.choice([card["id"] for card in cards if card["deck"] == "starting"]) if when == "card" else None
    return {"when": when, "card": card, "uses": rng.choice([1, 2, None]), **_effect(rng, effects)}


def rule_numbers(rng):
    """Each number at its default half the time, so that games last, and otherwise anywhere in its range."""
    numbers = {}
    for name, field in _SETTINGS.items():
        field = field.get("anyOf", [field])[0] | field
        if field.get("type") == "boolean":
            numbers[name] = rng.random() < 0.5
        elif field.get("type") == "integer" and (name == "players" or rng.random() < 0.5):
            numbers[name] = rng.randint(field["minimum"], 5 if name in _SPECIAL_CARDS else field["maximum"])
    return numbers | {"facing": rng.choices("NESW", k=numbers["players"])}


def _with_settings(rng, components, **fixed):
    while True:
        try:
            setup = Setup(TemboSettings(**rule_numbers(rng) | fixed, journey="drawn"), components)
            check_setup(setup)
        except ValueError:
            continue
        return setup


def random_components(rng, *, cards, boards, slots, events, house_rules):
    deck = _cards(rng, cards)
    return edited(
        {
            "cards": deck,
            "footprints": [],
            "boards": {"replace": {f"b{n}": _accepted("boards", lambda: _board(rng)) for n in range(boards)}},
            "journeys": {"replace": {"drawn": _accepted("journeys", lambda: _journey(rng, slots))}},
            "events": {"replace": {f"e{n}": _effect(rng, EFFECTS) for n in range(events)}},
            "house_rules": [_house_rule(rng, deck) for _ in range(house_rules)],
        }
    )


def random_setup(rng):
    slots = rng.choice([1, 1, 2, 2, 3, 5])
    sizes = {"cards": rng.randint(35, 60), "events": rng.randint(17, 24), "house_rules": rng.choice([0, 3, 8])}
    return _with_settings(rng, random_components(rng, boards=slots + rng.randint(0, 2), slots=slots, **sizes))


def setup_at_capacity(rng):
    """As much of everything as the records are sized for, and energy enough to get through most of it."""
    components = random_components(
        rng,
        cards=limits.MAX_SAVANNA_CARDS,
        boards=limits.MAX_BOARDS,
        slots=limits.MAX_BOARDS,
        events=limits.MAX_EVENTS,
        house_rules=limits.MAX_RULES,
    )
    most = dict(zip(_SPECIAL_CARDS, [6, 5, 5, 6, 5, limits.MAX_SPECIAL_CARDS - 27], strict=True))
    most |= {"hand_size": limits.MAX_HAND, "elephants": 40, "rested": 40, "support": 5, "support_tokens": 10}
    energy = {"start_energy": 30, "max_energy": 30, "matriarch_cost": 0, "double_cost": 1}
    return _with_settings(rng, components, **most, **energy)
