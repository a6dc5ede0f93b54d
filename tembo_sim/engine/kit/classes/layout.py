"""Read a SimpleGame's class, and lay its parts out in a record."""

import difflib
import inspect
import math
from collections.abc import Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from pydantic import Field, create_model
from pydantic.fields import FieldInfo

from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.engine.core.rules import MAX_SEATS
from tembo_sim.engine.core.settings import Model, Settings, bounds, setting
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.kit.classes.checked_rules import MOST_BYTES
from tembo_sim.engine.kit.classes.methods import Methods
from tembo_sim.engine.kit.classes.simple_game import SimpleGame
from tembo_sim.engine.kit.parts.components import Components, Named, Rows
from tembo_sim.engine.kit.parts.facts import FactStore
from tembo_sim.engine.kit.parts.kinds import MOST_ITEMS, Cards, Deck, Names, Number, Part, Pile, Roles, Supply
from tembo_sim.engine.kit.parts.move_codes import MOST_ARGUMENTS, MOST_KINDS
from tembo_sim.engine.kit.parts.places import MOST_PLACES, STATE_FIELDS
from tembo_sim.engine.kit.parts.plain import whole

# What a game may say of itself, beside its settings, parts and methods.
OPTIONS = ("title", "outcomes", "cooperative", "minimise", "maximise", "default_policy", "compiled", "most_moves")
COUNTERS = ("seat", "turns", "offered", "_outcome", "_decisions", "_has_moved")
HEAD_COUNTERS = ("_draws", "_rolls")
_TAKEN = (
    *COUNTERS,
    *HEAD_COUNTERS,
    "next_turn",
    "roll",
    "shuffle",
    "end",
    "offer",
    "outcome",
    "won",
    "win_share",
    "margin",
)
_MOST_MOVES = 10_000
_SPARE_CARDS = 24
_SETTING_TYPES = {bool: "?", int: "i8", float: "f8"}


def count_field(name: str) -> str:
    return f"{name}_count"


def hidden_field(name: str) -> str:
    return f"_{name}_hidden"


def rows_field(table: str) -> str:
    return f"_{table}_rows"


def record_size(cards: int) -> int:
    """The bytes of one observer's knowledge of so many cards."""
    return (4 + 5 * cards + 7) // 8 * 8


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


class Layout:
    """Raises InputError for a class that cannot be a game."""

    def __init__(self, kind: type[SimpleGame]) -> None:
        self.kind = kind
        own = [base for base in reversed(kind.__mro__) if base is not object and not in_package(base)]
        declared = {name: value for base in own for name, value in vars(base).items() if not name.startswith("__")}
        if type(players := declared.get("players")) is int:
            declared["players"] = setting(players, "players", ge=players, le=players)
        self.settings = {name: value for name, value in declared.items() if isinstance(value, FieldInfo)}
        self.parts = {name: value for name, value in declared.items() if isinstance(value, Part)}
        self.tables = {name: value for name, value in declared.items() if isinstance(value, Named)}
        self.attributes = tuple(self.tables)  # the tables that the rules can read
        for name in self.names_of(Roles):
            deck = self.parts[name].deck  # type: ignore[attr-defined]
            self.parts[f"_{name}_left"] = deck
            self.tables |= {} if deck.table in self.tables.values() else {name: deck.table}
        self.methods = {name: value for name, value in declared.items() if isinstance(value, FunctionType)}
        self.moves = {
            name: tuple(inspect.signature(method).parameters)[1:]
            for name, method in self.methods.items()
            if hasattr(method, "is_move")
        }
        self.measures = [name for name, method in self.methods.items() if hasattr(method, "is_measure")]
        self._check(declared)
        self.seats: int = bounds(self.settings["players"])["le"]
        fields: Any = {name: (type(field.default), field) for name, field in self.settings.items()}
        self.settings_model = create_model(f"{kind.__name__}Settings", __base__=Settings, **fields)
        self.facts, self.components_model = FactStore(self.tables), self._components_model()
        self.argument_names = {name: self._argument_names(name, declared) for name in self.moves}
        self._rooms = {name: self._pool_room(name) for name in self.names_of(Deck)}
        self.shapes = {name: (self.seats,) * part.per_seat + self._shape(part) for name, part in self.parts.items()}
        methods = Methods(self.methods, kind.outcomes)
        self.kernels = methods.kernels
        _require(
            kind.cooperative or "score" in methods.names, "no method sets self.score, so every game would be a tie"
        )
        self.mentions, self.open_lines = methods.names, methods.open_lines
        self.front_dtype = record_dtype(*self._fields())  # all of a state but what the seats know
        _require(
            self.front_dtype.itemsize <= MOST_BYTES,
            f"its parts have room for {self.front_dtype.itemsize // 4:,} numbers, and the limit is "
            f"{MOST_BYTES // 4:,}. Give each hand and pile a most=...",
        )
        lists = sum(self.rows(name, self.seats) for name in self.names_of(Cards))
        _require(lists <= MOST_PLACES, f"it has over {MOST_PLACES:,} lists of cards")
        self.pool_rooms = [room for name, room in self._rooms.items() for _ in range(self.rows(name, self.seats))]
        records = self.observers(self.seats) * sum(map(record_size, self.pool_rooms))
        self.dtype = record_dtype(*self._fields(), *[("_records", "i8", (records // 8,))] * (records > 0))

    def _check(self, declared: dict[str, Any]) -> None:
        for name, value in declared.items():
            _require(name not in _TAKEN, f"every game has a '{name}' already. Remove yours, or give it another name")
            _require(
                name in OPTIONS or isinstance(value, FieldInfo | Part | Named | FunctionType),
                f"'{name}' is not a setting, a part, a method or one of {', '.join(OPTIONS)}. "
                "Declare what changes as a part, such as kit.Number(), and put a constant above the class",
            )
        seats = bounds(self.settings["players"]) if "players" in self.settings else {}
        _require(
            seats.get("ge", 0) >= 1 and 1 <= seats.get("le", 0) <= MAX_SEATS,
            f'it needs players = 2, or players = kit.setting(3, "players", ge=2, le=5), with 1 to {MAX_SEATS} seats',
        )
        for name, field in self.settings.items():
            _require(type(field.default) in _SETTING_TYPES, f"the setting '{name}' must be a number, True or False")
            limits = {type(bounds(field).get(kind)) for kind in ("ge", "le")}
            _require(
                type(field.default) is float or float not in limits, f"write the default of '{name}' as 1.0, not 1"
            )
        for name, part in self.parts.items():
            is_free = not isinstance(part, Cards) or count_field(name) not in declared
            _require(is_free, f"the name '{count_field(name)}' is taken, for len(self.{name}). Choose another")
            has_its_deck = not isinstance(part, Cards) or part.deck in self.parts.values()
            _require(has_its_deck, f"the deck of '{name}' is no part of the game. Declare it first, under a name")
            for table in (each for each in (part.of, part.along) if isinstance(each, Named)):
                _require(table in self.tables.values(), f"the table of '{name}' must be declared first, under a name")
        outcomes = declared.get("outcomes")
        _require(
            isinstance(outcomes, dict) and {type(text) for pair in outcomes.items() for text in pair} == {str},
            'it needs outcomes = {"name": "what it means", ...}: one for each way in which it can end',
        )
        score = self.parts.get("score")
        _require(
            self.kind.cooperative or (isinstance(score, Number) and score.per_seat),
            "it needs cooperative = True, or else score = kit.Number(per_seat=True), of which the highest wins",
        )
        for name in [] if "setup" in self.methods else difflib.get_close_matches("setup", self.methods, 1, 0.85):
            raise InputError(f"'{name}' would never be called. Did you mean 'setup'?")
        most = self.kind.most_moves
        _require(type(most) is int and 1 <= most <= _MOST_MOVES, f"most_moves must be from 1 to {_MOST_MOVES:,}")
        _require("moves" in self.methods, "it needs a method moves(self), which calls self.offer for each legal move")
        _require(1 <= len(self.moves) <= MOST_KINDS, f"it needs from 1 to {MOST_KINDS} methods marked @kit.move")
        for name, arguments in self.moves.items():
            _require(len(arguments) <= MOST_ARGUMENTS, f"the move '{name}' has over {MOST_ARGUMENTS} arguments")
            for each in {name, *arguments} & {"code", "text", "kind", "view"} | {*arguments} & {*self.moves}:
                raise InputError(f"in the move '{name}', the name '{each}' is taken. Choose another")

    def _components_model(self) -> type[Model] | None:
        fields: Any = {
            name: (Rows, Field(table.rows, description=f"by name, each with its {', '.join(table.columns)}"))
            for name, table in self.tables.items()
            if isinstance(table, Components)
        }
        return create_model(f"{self.kind.__name__}Components", __base__=Model, **fields) if fields else None

    def _argument_names(self, move: str, declared: dict[str, Any]) -> dict[str, Names]:
        """What each argument stands for: as it is annotated, or else the table whose name is its own or its plural."""
        method, found = self.methods[move], dict[str, Names]()
        for argument in self.moves[move]:
            of = method.__annotations__.get(argument, declared.get(f"{argument}s", declared.get(argument)))
            of = declared.get(of, method.__globals__.get(of)) if isinstance(of, str) else of
            of = of.of if isinstance(of, Deck) else of
            if isinstance(of, Named) or (isinstance(of, list | tuple) and all(isinstance(word, str) for word in of)):
                found[argument] = of
        return found

    def _pool_room(self, name: str) -> int:
        """The most cards that a deck can have. One that is made from a table has room to grow."""
        deck: Any = self.parts[name]
        defaults = {name: field.default for name, field in self.settings.items()}
        highest = {name: bounds(field).get("le", field.default) for name, field in self.settings.items()}
        tables = self.facts.of(None).tables
        most = max(len(self._listed_cards(name, SimpleNamespace(**each, **tables))) for each in (defaults, highest))
        if isinstance(deck.of, Components):  # in steps, so that a new count in the sheet seldom compiles anything
            most = math.ceil((most + max(_SPARE_CARDS, most // 2)) / _SPARE_CARDS) * _SPARE_CARDS
        return deck.most or min(max(1, most), MOST_ITEMS)

    def _shape(self, part: Part) -> tuple[int, ...]:
        if isinstance(part, Supply):
            return (part.table.room,)  # type: ignore[union-attr]
        return (part.most or self._rooms[self.name_of(part.deck)],) if isinstance(part, Cards) else part.shape

    def _fields(self) -> Iterator[tuple[Any, ...]]:
        yield from (*STATE_FIELDS, ("_facts", "i8"), ("_marks", "i8"))
        yield from ((name, _SETTING_TYPES[type(field.default)]) for name, field in self.settings.items())
        yield from ((name, "i4") for name in (*COUNTERS, *map(rows_field, self.tables)))
        for name, shape in self.shapes.items():
            yield name, "i4", shape
            if shape:
                yield hidden_field(name), "i4", shape[:-1]
            if isinstance(self.parts[name], Cards):
                yield count_field(name), "i4", shape[:-1]

    def offset(self, field: str) -> int:
        return self.front_dtype.fields[field][1]  # type: ignore[index]

    def items_offset(self, name: str, row: int) -> int:
        return self.offset(name) + 4 * self.shapes[name][-1] * row

    def names_of(self, kind: Any) -> list[str]:
        return [name for name, part in self.parts.items() if isinstance(part, kind)]

    def name_of(self, thing: Part | Named) -> str:
        declared = self.tables if isinstance(thing, Named) else self.parts
        return next(name for name, each in declared.items() if each is thing)

    def rows(self, name: str, players: int) -> int:
        shape = self.shapes[name]
        return 1 if len(shape) < 2 else players if self.parts[name].per_seat else shape[0]

    def lengths(self, name: str) -> tuple[str | int, str | int]:
        """A part's rows, and the room in each: a number, or the field of the state that holds it."""
        part, shape = self.parts[name], self.shapes[name]
        lengths: list[str | int] = list(shape)
        if part.along is not None and not isinstance(part, Pile):
            lengths[part.per_seat] = rows_field(self.name_of(part.along))
        if part.per_seat:
            lengths[0] = "players"
        return lengths[0], lengths[-1]

    def observers(self, players: int) -> int:
        """How many records of knowledge are kept. A team with no secrets from one another shares one."""
        has_secrets = not self.kind.cooperative or "show" in self.mentions
        has_secrets |= any(part.seen_by in ("owner", "others") for part in self.parts.values())
        return players + 2 if has_secrets and players > 1 else 1

    def givens(self, state: np.void) -> Any:
        """The settings and the tables, as attributes."""
        tables = self.facts.at(int(state["_facts"])).tables if self.tables else {}
        return SimpleNamespace(**{name: state[name].item() for name in self.settings}, **tables)

    def _listed_cards(self, name: str, givens: Any) -> list[Any]:
        deck: Any = self.parts[name]
        if deck.table is None:
            return deck.cards(givens)
        table = getattr(givens, self.name_of(deck.table))
        # A role's card is the number of its word, so that compiled code needs no table to name it.
        cards = [word.number for word in table.name] if deck.holds_words else range(len(table))
        return [card for card, count in zip(cards, table.count, strict=True) for _ in range(count)]

    def cards(self, name: str, givens: Any) -> list[int]:
        """Those of a deck, in rising order. Raises SetupError."""
        try:
            cards = sorted(map(whole, self._listed_cards(name, givens)))
        except (TypeError, OverflowError) as error:
            raise SetupError(f"in the cards of '{name}', {error}") from error
        room = self._rooms[name]
        if len(cards) > room:
            raise SetupError(
                f"in this set-up '{name}' has {len(cards):,} cards, but room for {room:,}. "
                f"Give it a higher most=..., up to {MOST_ITEMS:,}."
            )
        return cards
