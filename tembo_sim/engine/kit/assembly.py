"""Make a Game of a SimpleGame's class: its columns, and how policies, records and people see it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.game import Game, Outcome
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.features import Feature, MoveFeatures, WholeFeature
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.scoring import standing_columns
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import Record
from tembo_sim.engine.jit.memory import address_of, record_at, record_dtype
from tembo_sim.engine.kit.chance import make_tables
from tembo_sim.engine.kit.compiled_rules import SimpleRules, fault_in, read_move
from tembo_sim.engine.kit.layout import Layout
from tembo_sim.engine.kit.lists import INT32
from tembo_sim.engine.kit.move_codes import MOST_ARGUMENTS, argument_of, kind_of
from tembo_sim.engine.kit.parts import Number
from tembo_sim.engine.kit.simple_game import SimpleGame

_FLOAT32 = record_dtype(("value", "f4"))


def _columns(layout: Layout) -> tuple[Column, ...]:
    if layout.kind.cooperative:
        winners: tuple[Column, ...] = (Column("won", "whether the team won", "bool"),)
    else:
        winners = standing_columns(layout.seats, layout.parts["score"].meaning or "the seat's score")
    own = (
        Column(name, part.meaning, count=layout.seats * part.per_seat)
        for name, part in layout.parts.items()
        if part.meaning and name not in [column.name for column in winners]
    )
    return Column("outcome", "how the game ended", "text"), Column("turns", "turns played"), *winners, *own


class _Notation(Notation):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def move_text(self, position: Position, move: Move) -> str:
        name, arguments = read_move(self._layout, move)
        return " ".join([name, *(f"{argument}={value}" for argument, value in arguments.items())])

    def move_words(self, position: Position, move: Move) -> str:
        name, arguments = read_move(self._layout, move)
        details = ", ".join(f"{argument} {value}" for argument, value in arguments.items())
        return f"Seat {position.seat}: {name}{f' ({details})' if details else ''}.".replace("_", " ")

    def state_summary(self, position: Position) -> dict[str, Any]:
        game = vars(self._layout.plain(position.state[0]))
        return {name: game[name] for name, part in self._layout.parts.items() if isinstance(part, Number)}

    def deal_summary(self, first: Position) -> dict[str, Any]:
        game = vars(self._layout.plain(first.state[0]))
        chance = {"_key": key_text(game["_key"]), "_draws": game["_draws"]}
        return {name: game[name] for name in (*self._layout.parts, "seat", "turns", "_outcome")} | chance

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = match.blank()
        position.state[:] = match.tables["first"]
        game = self._layout.plain(position.state[0])
        vars(game)["_key"] = read_key(deal, "_key")
        try:
            for name in (*self._layout.parts, "seat", "turns", "_outcome", "_draws"):
                setattr(game, name, _without_parts(deal[name]))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"the record's deal does not fit this game, at '{name}': {error}") from error
        if fault := fault_in(self._layout, game):
            raise InputError(f"the record's deal does not fit this game: {fault.partition('. ')[0]}")
        self._layout.store(game, position.state[0])
        return position


def _without_parts(value: Any) -> Any:
    return [_without_parts(item) for item in value] if isinstance(value, list) else value


class _Drawing(Drawing):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def _facts(self, position: Position) -> dict[str, Any]:
        game = vars(self._layout.plain(position.state[0]))
        return {name: game[name] for name in self._layout.parts}


def _move_features(layout: Layout, rules: SimpleRules) -> MoveFeatures:
    """A 0 or 1 for each kind of move, and then each argument of any."""
    names = list(dict.fromkeys(argument for arguments in layout.moves.values() for argument in arguments))
    counts = tuple(len(arguments) for arguments in layout.moves.values())
    places = tuple(
        (*(1 + len(counts) + names.index(each) for each in arguments), *[0] * (MOST_ARGUMENTS - len(arguments)))
        for arguments in layout.moves.values()
    )

    def describe(tables: Record, view: Record, move: Move, row: Record) -> None:
        kind = kind_of(move)
        record_at(_FLOAT32, address_of(row) + 4 * (1 + kind)).value = 1
        for place in range(counts[kind]):
            record_at(INT32, address_of(row) + 4 * places[kind][place]).value = argument_of(move, place, counts[kind])

    kinds = [Feature(name, f"1 if the move is `{name}`") for name in layout.moves]
    arguments = [WholeFeature(name, "that argument of the move, or 0 if it has none") for name in names]
    return MoveFeatures(rules, kinds, describe, extras=arguments)


class _Views(Views):
    def __init__(self, layout: Layout, rules: SimpleRules) -> None:
        self._layout, self._as_compiled_view = layout, rules.as_object
        vars(self)["move_features"] = _move_features(layout, rules)

    def view(self, seen: Position, seat: int) -> Any:
        game = self._layout.plain(seen.state[0])
        vars(game)["seat"] = seat
        return game

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        return {"kind": read_move(self._layout, move)[0]}

    def _state_as_features(self, state: np.dtype) -> np.dtype:
        return state[[name for name in state.names or () if not name.startswith("_") and name != "offered"]]


class _AssembledGame(Game):
    _layout: Layout

    def tables(self, setup: Setup) -> np.ndarray:
        return make_tables(self._layout, setup.settings)

    def check(self, setup: Setup) -> None:
        self.tables(setup)


@cache
def assemble(kind: type[SimpleGame]) -> Game:
    """Raises InputError for a class that cannot be a game."""
    layout = Layout(kind)
    columns, words = _columns(layout), re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", kind.__name__)
    rules = SimpleRules(layout, columns)
    attributes = {
        "__module__": kind.__module__,
        "_layout": layout,
        "name": words.lower().replace(" ", "-"),
        "title": words,
        "settings_model": layout.settings_model,
        "outcomes": tuple(Outcome(*outcome) for outcome in kind.outcomes.items()),
        "columns": columns,
        "rules": rules,
        "restrictions": {name: f"is `{name}`" for name in layout.moves},
        "default_policy": "lookahead" if kind.cooperative else "ismcts",
        "notation": _Notation(layout),
        "drawing": _Drawing(layout),
        "views": _Views(layout, rules),
    }
    own = ("title", "cooperative", "minimise", "maximise", "default_policy")
    attributes |= {name: getattr(kind, name) for name in own if hasattr(kind, name)}
    return type(kind.__name__, (_AssembledGame,), attributes)()
