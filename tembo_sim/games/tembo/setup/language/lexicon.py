"""Every word that a rule may use with one set of components, by the place in a phrase where it may stand."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Generic, TypeVar

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import bounds
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.grid import COLOURS, NEW_TERRAIN, OPEN, PURPLE, ROUGH, TREE, WATER
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import BONUS_NAMES, DECK_NAMES, TIERS
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.vocabulary import COUNTERS, NUMBERS, SETTERS, VERBS, Counter, Number, Verb
from tembo_sim.games.tembo.setup.settings import SharedSettings

LIONS = ("lioness", "lion")
_NAMED_SECTIONS = ("boards", "events", "terrains", "symbols", "bonuses", "special_cards", "predators", "pieces")
PUBLISHED_SYMBOLS = ("paw", "rotate")
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "\N{MULTIPLICATION SIGN}": "*"} | dict.fromkeys("\u2013\u2212", "-")
)
_TOKEN = re.compile(r"[^\W\d_]+|[0-9]+|[<>!=]=|[^\s_]")
Meaning = TypeVar("Meaning")


def tokens(text: str) -> list[str]:
    """Words, numbers and signs. Letter case does not matter, and `_` or `-` between two words is a space."""
    spaced = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", text.casefold().translate(_SIGNS))
    return _TOKEN.findall(spaced)


def key_of(parts: Iterable[str]) -> str:
    """The same for `seat 2` and `seat2`, but not for `1 2` and `12`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


@dataclass(frozen=True)
class Thing:
    """What a trigger is about or an effect acts on: a bit for each, or a code such as CHOSEN."""

    code: int
    says: str
    chooses: int = 0
    is_plural: bool = False


class Words(Generic[Meaning]):
    """The names that may stand in one place."""

    def __init__(self, noun: str, *parts: Mapping[str, Meaning], aliases: Mapping[str, str] | None = None) -> None:
        self.noun, self.names = noun, [name for part in parts for name in part]
        self.by_key: dict[str, Meaning] = {}
        for name, meaning in (item for part in parts for item in part.items()):
            if self.by_key.setdefault(key_of(tokens(name)), meaning) != meaning:
                raise SetupError(f"a rule could not tell '{name}' from another {noun}. Choose another name.", (name,))
        for alias, name in (aliases or {}).items():
            self.by_key.setdefault(key_of(tokens(alias)), self[name])

    def __getitem__(self, name: str) -> Meaning:
        return self.by_key[key_of(tokens(name))]


@dataclass(frozen=True, eq=False)
class Lexicon:
    things: Mapping[str, Words[Thing]]  # by the kinds that triggers and verbs name
    counters: Words[Counter]
    effects: Words[Verb | Number | Counter | str]  # what an effect begins with; a string is a name in SETTERS
    numbers: Mapping[str, Number]


def predator_names(components: Components) -> list[str]:
    return list(dict.fromkeys([*LIONS, *components.predators]))


def symbol_names(components: Components) -> list[str]:
    return list(dict.fromkeys([*PUBLISHED_SYMBOLS, *components.symbols]))


def bonus_names(components: Components) -> list[str]:
    return [*BONUS_NAMES, *components.bonuses]


def _each(names: Iterable[str], says: str, first: int = 0) -> dict[str, Thing]:
    return {name: Thing(1 << index, says.format(name)) for index, name in enumerate(names, first)}


def _terrains(components: Components) -> list[dict[str, Thing]]:
    plain = {"open": OPEN, "water": WATER, "rough": ROUGH, "purple": PURPLE}
    published = {name: Thing(1 << code, f"a {name} space") for name, code in plain.items()}
    published |= {"tree": Thing(15 << TREE, "a tree's space")} | _each(COLOURS, "a {} tree's space", TREE)
    return [published, _each(components.terrains, "a {} space", NEW_TERRAIN)]


def _things(components: Components) -> dict[str, Words[Thing]]:
    predators, specials = _each(predator_names(components), "the {}"), components.special_cards
    both = {"lions": Thing(3, "both lions", is_plural=True)}
    hunters = {
        "nearest": Thing(codes.NEAREST, f"the nearest {'predator' if len(predators) > 2 else 'lion'}"),
        "chosen": Thing(codes.CHOSEN, f"a chosen {'predator' if len(predators) > 2 else 'lion'}", codes.A_PREDATOR),
        "predators": Thing((1 << len(predators)) - 1, "every predator") if len(predators) > 2 else both["lions"],
    }
    standees = {"trees": Thing(15, "every standee"), "chosen": Thing(codes.CHOSEN, "a chosen standee", codes.A_COLOUR)}
    another = Thing(codes.CHOSEN, "another player", codes.ANOTHER_PLAYER)
    partners = {"another": another, "next": Thing(codes.NEXT, "the next player")}
    players = {
        "active": Thing(codes.ACTIVE, "the player"),
        "everyone": Thing((1 << MAX_PLAYERS) - 1, "each player"),
        "others": Thing(codes.OTHERS, "each other player"),
        "poorest": Thing(codes.POOREST, "the player with the fewest rested elephants"),
        "chosen": Thing(codes.CHOSEN, "a chosen player", codes.A_PLAYER),
    }
    seats = _each((f"seat {seat}" for seat in range(MAX_PLAYERS)), "{}")
    draws = _each(("Savanna", "Matriarch", "Lion"), "a {} card")
    decks = _each(DECK_NAMES[:TIERS], "deck {}") | _each(DECK_NAMES[:1], "the {} deck")
    lion_aliases = {"all": "predators", "nearest lion": "nearest", "chosen lion": "chosen"}
    return {
        "bonuses": Words("bonus", _each(BONUS_NAMES, "a '{}' area"), _each(components.bonuses, "a '{}' area", 4)),
        "terrains": Words("terrain", *_terrains(components)),
        "trees": Words("colour", _each(COLOURS, "a {} tree")),
        "boards": Words("board", _each(components.boards, "the {} landmark")),
        "events": Words("Event tile", _each(components.events, "the {} tile")),
        "decks": Words("deck", decks, aliases={"1": "I", "2": "II", "3": "III"}),
        "draws": Words("kind of card", draws, _each(specials, "a {} card", codes.DREW_NEW_KIND)),
        "special_cards": Words("special card", _each(specials, "a {} card")),
        "pieces": Words("piece", _each(components.pieces, "the {}")),
        "predators": Words("predator", predators),
        "hunters": Words("predator", predators, both, hunters, aliases=lion_aliases),
        "standees": Words("standee", _each(COLOURS, "the {} standee"), standees, aliases={"all": "trees"}),
        "players": Words("player", players, partners, seats, aliases={"all": "everyone", "you": "active"}),
        "partners": Words("player", partners),
    }


def _own_counters(components: Components) -> dict[str, Counter]:
    return {
        name: Counter(
            counters.OWN_COUNTER,
            f"the player's {name}" if counter.per_player else name,
            subject=index,
            most=counter.most,
        )
        for index, (name, counter) in enumerate(components.counters.items())
    }


def _facts(names: Iterable[str], word: str, code: int, says: str) -> dict[str, Counter]:
    """A counter that is 0 or 1 for each name."""
    return {
        word.format(name): Counter(code, says.format(name, ""), says.format(name, " not"), index)
        for index, name in enumerate(names)
    }


def _named_counters(components: Components) -> Iterator[dict[str, Counter]]:
    for name, symbol in _each(symbol_names(components), "{}").items():
        says = f"the number of {name} cards in the player's hand"
        yield {f"holds_{name}": Counter(counters.HOLDS_SYMBOL, says, subject=symbol.code)}
    for name, terrain in (item for part in _terrains(components) for item in part.items()):
        herd = Counter(counters.HERD_ON, f"the number of {name} spaces under the herd", subject=terrain.code)
        on, off = (f"the Matriarch is {word} {terrain.says}" for word in ("on", "not on"))
        yield {f"herd_on_{name}": herd, f"matriarch_on_{name}": Counter(counters.MATRIARCH_ON, on, off, terrain.code)}
    for index, name in enumerate(components.pieces):
        on, off = (f"the {name} is {word} the herd" for word in ("with", "not with"))
        says = f"the nearest predator's distance from the {name}"
        distance = Counter(counters.LION_DISTANCE_TO_PIECE, says, subject=index)
        yield {name: Counter(counters.PIECE_LED, on, off, index), f"lion_distance_to_{name}": distance}
    for index, name in enumerate(predator_names(components)):
        others = ~(1 << index)
        stands = Counter(counters.LIONS_STANDING, f"the {name} stands", f"the {name} does not stand", others)
        distance = Counter(counters.LION_DISTANCE, f"the {name}'s distance from the herd", subject=others)
        yield {f"{name}_stands": stands, f"distance_of_{name}": distance}
    yield _facts(COLOURS, "{}_stands", counters.STANDEE_STANDS, "the {} standee is{} standing")
    yield _facts(components.boards, "visited_{}", counters.VISITED, "the {} landmark has{} been visited")
    yield _facts(components.events, "showing_{}", counters.SHOWING, "the {} tile is{} showing")
    yield _facts(symbol_names(components), "playing_{}", counters.PLAYED_SYMBOL, "a {} card is{} being played")


def _ranged(name: str, number: Number) -> Number:
    """A number that is also a setting has that setting's range."""
    ends = bounds(SharedSettings.model_fields[name]) if number.usual is None and number.highest == 1 else {}
    return replace(number, lowest=ends["ge"], highest=ends["le"]) if ends else number


@dataclass(frozen=True)
class _Named:
    """Components, which count as the same if they give the same words. `cards` and `design` make hundreds such."""

    words: tuple[object, ...]
    components: Components = field(compare=False)


def lexicon_of(components: Components) -> Lexicon:
    """Raises SetupError, with the name as its key, if a component's name is a word already."""
    names = (tuple(getattr(components, section)) for section in _NAMED_SECTIONS)
    return _lexicon(_Named((*names, *components.counters.items()), components))


@lru_cache(maxsize=64)
def _lexicon(named: _Named) -> Lexicon:
    components = named.components
    numbers = {name: _ranged(name, number) for name, number in NUMBERS.items()}
    every_tree = tuple(range(codes.RICH, codes.RICH + len(COLOURS)))
    trees = {"tree_energy": replace(numbers["green_energy"], terms=every_tree, says="the energy from a tree")}
    costs = {
        f"{name}_cost": Number((codes.TERRAIN_COST + index,), f"the cost of a {name} space", "", 1, 1, codes.IMPASSABLE)
        for index, name in enumerate(components.terrains)
    }
    own, stocks = _own_counters(components), {name: COUNTERS[name] for name in ("energy", "tokens")}
    plurals = {f"{name}s": name for name in VERBS if name.endswith(("_token", "_elephant"))}
    return Lexicon(
        _things(components),
        Words("counter", COUNTERS, own, *_named_counters(components)),
        Words("effect", VERBS, SETTERS, numbers, trees, costs, stocks, own, aliases=plurals),
        numbers | costs,
    )
