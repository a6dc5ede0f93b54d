"""Read a SimpleGame's class, lay its parts out in a record, and turn such a record into plain Python and back."""

import difflib
import inspect
from collections.abc import Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from pydantic import create_model
from pydantic.fields import FieldInfo

from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.engine.core.rules import MAX_SEATS
from tembo_sim.engine.core.settings import Settings, bounds, setting
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.kit.checked_rules import MOST_BYTES
from tembo_sim.engine.kit.methods import Methods
from tembo_sim.engine.kit.move_codes import MOST_ARGUMENTS, MOST_KINDS
from tembo_sim.engine.kit.parts import MOST_ITEMS, Cards, Deck, Number, Part
from tembo_sim.engine.kit.plain import HiddenList, PlainList, whole
from tembo_sim.engine.kit.simple_game import SimpleGame

# What a game may say of itself, beside its settings, parts and methods.
OPTIONS = ("title", "outcomes", "cooperative", "minimise", "maximise", "default_policy", "compiled", "most_moves")
COUNTERS = ("seat", "turns", "offered", "_outcome", "_decisions", "_draws", "_has_moved")
_TAKEN = (*COUNTERS, "next_turn", "roll", "shuffle", "end", "offer", "outcome", "won", "win_share", "margin")
_MOST_MOVES = 10_000
_SETTING_TYPES = {bool: "?", int: "i8", float: "f8"}


def count_field(name: str) -> str:
    return f"{name}_count"


def hidden_field(name: str) -> str:
    return f"_{name}_hidden"


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


class Layout:
    """Raises InputError for a class that cannot be a game."""

    def __init__(self, kind: type[SimpleGame]) -> None:
        self.kind = kind
        own = [base for base in reversed(kind.__mro__) if base not in (SimpleGame, object)]
        declared = {name: value for base in own for name, value in vars(base).items() if not name.startswith("__")}
        if type(players := declared.get("players")) is int:
            declared["players"] = setting(players, "players", ge=players, le=players)
        self.settings = {name: value for name, value in declared.items() if isinstance(value, FieldInfo)}
        self.parts = {name: value for name, value in declared.items() if isinstance(value, Part)}
        self.methods = {name: value for name, value in declared.items() if isinstance(value, FunctionType)}
        self.moves = {
            name: tuple(inspect.signature(method).parameters)[1:]
            for name, method in self.methods.items()
            if hasattr(method, "is_move")
        }
        self._check(declared)
        self.seats: int = bounds(self.settings["players"])["le"]
        fields: Any = {name: (type(field.default), field) for name, field in self.settings.items()}
        self.settings_model = create_model(f"{kind.__name__}Settings", __base__=Settings, **fields)
        self.shapes = {name: (self.seats,) * part.per_seat + self._shape(part) for name, part in self.parts.items()}
        methods = Methods()
        self.kernels = {name: methods.kernel(method) for name, method in self.methods.items()}
        _require(
            kind.cooperative or "score" in methods.names, "no method sets self.score, so every game would be a tie"
        )
        self.dtype = record_dtype(*self._fields())
        _require(
            self.dtype.itemsize <= MOST_BYTES,
            f"its parts have room for {self.dtype.itemsize // 4:,} numbers, and the limit is {MOST_BYTES // 4:,}. "
            "Give each hand and pile a most=...",
        )

    def _check(self, declared: dict[str, Any]) -> None:
        for name, value in declared.items():
            _require(name not in _TAKEN, f"every game has a '{name}' already. Remove yours, or give it another name")
            _require(
                name in OPTIONS or isinstance(value, FieldInfo | Part | FunctionType),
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

    def _shape(self, part: Part) -> tuple[int, ...]:
        if not isinstance(part, Cards):
            return part.shape
        defaults = {name: field.default for name, field in self.settings.items()}
        highest = {name: bounds(field).get("le", field.default) for name, field in self.settings.items()}
        sizes = (len(part.deck.cards(SimpleNamespace(**values))) for values in (defaults, highest))
        return (part.most or part.deck.most or min(max(1, *sizes), MOST_ITEMS),)

    def _fields(self) -> Iterator[tuple[Any, ...]]:
        yield from ((name, "i8") for name in ("_key", "_offers"))
        yield from ((name, _SETTING_TYPES[type(field.default)]) for name, field in self.settings.items())
        yield from ((name, "i4") for name in COUNTERS)
        for name, shape in self.shapes.items():
            yield name, "i4", shape
            if shape:
                yield hidden_field(name), "i4", shape[:-1]
            if isinstance(self.parts[name], Cards):
                yield count_field(name), "i4", shape[:-1]

    def offset(self, field: str) -> int:
        return self.dtype.fields[field][1]  # type: ignore[index]

    def names_of(self, kind: Any) -> list[str]:
        return [name for name, part in self.parts.items() if isinstance(part, kind)]

    def rows(self, name: str, players: int) -> int:
        shape = self.shapes[name]
        return 1 if len(shape) < 2 else players if self.parts[name].per_seat else shape[0]

    def cards(self, name: str, settings: Any) -> list[int]:
        """Those of a deck, in rising order. Raises SetupError."""
        deck = self.parts[name]
        assert isinstance(deck, Deck)
        try:
            cards = sorted(map(whole, deck.cards(settings)))
        except (TypeError, OverflowError) as error:
            raise SetupError(f"in the cards of '{name}', {error}") from error
        if len(cards) > self.shapes[name][-1]:
            raise SetupError(
                f"with these settings '{name}' has {len(cards):,} cards, but room for {self.shapes[name][-1]:,}. "
                f"Give its Deck a higher most=..., up to {MOST_ITEMS:,}."
            )
        return cards

    def plain(self, state: np.void) -> Any:
        """An instance of the game's class, whose parts are numbers and lists."""
        game = object.__new__(self.kind)
        vars(game).update({name: state[name].item() for name in (*self.settings, *COUNTERS, "_key")}, _layout=self)
        for name, shape in self.shapes.items():
            if len(shape) == 2:
                rows = range(self.rows(name, game.players))
                vars(game)[name] = PlainList(name, (self._list(state, name, (row,), f"{name}[{row}]") for row in rows))
            else:
                vars(game)[name] = self._list(state, name, (), name) if shape else state[name].item()
        return game

    def _list(self, state: np.void, name: str, row: tuple[int, ...], label: str) -> PlainList | HiddenList:
        part, items, room = self.parts[name], state[name][row].tolist(), None
        if isinstance(part, Cards):
            items, room = items[: state[count_field(name)][row]], len(items)
        elif isinstance(part, Number):
            items = items[: state["players"]]
        return HiddenList(label, len(items)) if state[hidden_field(name)][row] else PlainList(label, items, room)

    def store(self, game: Any, state: np.void) -> None:
        """The inverse of `plain`, for a position in which nothing is hidden."""
        for name in (*COUNTERS, "_key"):
            state[name] = vars(game)[name]
        for name, shape in self.shapes.items():
            value = vars(game)[name]
            state[name] = 0 if shape else value
            lists = value if len(shape) == 2 else [value] * len(shape)
            for row, items in enumerate(lists):
                np.atleast_2d(state[name])[row, : len(items)] = items
            if isinstance(self.parts[name], Cards):
                counts = [len(items) for items in lists]
                state[count_field(name)] = counts[0] if len(shape) == 1 else counts + [0] * (shape[0] - len(counts))
