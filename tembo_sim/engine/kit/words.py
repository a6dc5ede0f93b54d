"""A SimpleGame's moves and positions as text and records."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.contract.onlooker import Onlooker, twins
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.kit import chance
from tembo_sim.engine.kit.journal import JOURNAL
from tembo_sim.engine.kit.layout import Layout
from tembo_sim.engine.kit.near_twins import near_twins
from tembo_sim.engine.kit.parts import Cards, Deck, Number
from tembo_sim.engine.kit.plain import HiddenList, PlainList, PlainRoles, PlainSupply
from tembo_sim.engine.kit.plain_rules import fault_in, read_move
from tembo_sim.engine.kit.plain_states import lists_of, plain_game, store_game

_IN_A_DEAL = ("seat", "turns", "_outcome", "_draws")


def _as_data(value: Any) -> Any:
    value = value.hands if isinstance(value, PlainRoles) else value
    return [_as_data(item) for item in value] if isinstance(value, list) else value


def _restore(game: Any, name: str, value: Any) -> None:
    part = vars(game)[name]
    if isinstance(part, PlainSupply):
        PlainList._replace(copy := PlainList(name, part), value)
        list.__init__(part, copy)
    elif isinstance(part, PlainRoles):
        part.hands.assign(value)
    else:
        setattr(game, name, value)


class SimpleNotation(Notation):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def _parts(self, position: Position) -> dict[str, Any]:
        return vars(plain_game(self._layout, position.state[0]))

    def _shares(self, position: Position) -> Iterator[tuple[str, str, Any]]:
        """Each part's name, and the label and value of each of its rows."""
        game = plain_game(self._layout, position.state[0])
        for name in self._layout.shapes:
            rows = lists_of(self._layout, game, name)
            yield from ((name, getattr(row, "name", name), row) for row in rows)

    def _changes(self, before: Position, after: Position) -> Iterator[str]:
        for (name, label, old), (_, _, new) in zip(self._shares(before), self._shares(after), strict=True):
            if isinstance(new, HiddenList):
                continue
            if not isinstance(self._layout.parts[name], Cards):
                yield from [f"{label} = {new}"] * (old != new)
            elif gained := Counter(new) - Counter(old):
                yield f"{label} gets {list(gained.elements())}"

    def move_text(self, position: Position, move: Move) -> str:
        name, arguments = read_move(self._layout, move)
        return " ".join([name, *(f"{argument}={value}" for argument, value in arguments.items())])

    def move_words(self, position: Position, move: Move) -> str:
        changes = "; ".join(self._changes(position, next(position.after_each([move]))))
        return f"Seat {position.seat}: {self.move_text(position, move)}." + f" Then {changes}." * bool(changes)

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        views = (each.observe(seat) for each in (position, *position.after_each([move])))
        changes = "; ".join(self._changes(*views))
        return super().seen_words(position, move, seat) + f" Then {changes}." * bool(changes)

    def _is_seen(self, position: Position, move: Move, seat: int) -> bool:
        onlooker, near = Onlooker(seat, position, move), near_twins(self._layout, position, seat)
        return not any(map(onlooker.could_mistake_it, ([position], near, twins(position, seat))))

    def _seen_opening(self, first: Position, seat: int) -> str:
        return self.opening_words(first.observe(seat))

    def opening_words(self, first: Position) -> str:
        """With the hands, so a seat must be given `_seen_opening`."""
        shares = (
            (label, value) for name, label, value in self._shares(first) if type(self._layout.parts[name]) is not Deck
        )
        laid = "; ".join(f"{label} = {value}" for label, value in shares if value)
        return f"At the start, {laid}." * bool(laid)

    def state_summary(self, position: Position) -> dict[str, Any]:
        game = self._parts(position)
        return {name: _as_data(game[name]) for name in self._layout.names_of(Number)}

    def deal_summary(self, first: Position) -> dict[str, Any]:
        game = self._parts(first)
        names = [*self._layout.parts, *_IN_A_DEAL, *["_has_moved"] * game["_has_moved"]]
        return {name: _as_data(game[name]) for name in names} | {"_key": key_text(game["_key"])}

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = match.blank()
        match.game.rules.deal(match.tables[0], position.state[0], read_key(deal, "_key"))
        if self.deal_summary(position) == deal:
            return position  # with any cards that `setup` showed
        position = match.blank()
        chance.SHUFFLE_AND_ROLL(match.tables[0], position.state[0], read_key(deal, "_key"))
        game = plain_game(self._layout, position.state[0])
        game._has_moved = bool(deal.get("_has_moved"))
        for name in (*self._layout.parts, *_IN_A_DEAL):
            try:
                _restore(game, name, deal[name])
            except (KeyError, TypeError, ValueError, OverflowError) as error:
                raise InputError(f"the record's deal does not fit this game, at '{name}': {error}") from error
        if fault := fault_in(self._layout, game, self._layout.givens(position.state[0])):
            raise InputError(f"the record's deal does not fit this game: {fault.partition('. ')[0]}")
        store_game(self._layout, game, position.state[0])
        chance.BEGIN_GAME(match.tables[0], position.state[0], np.zeros(1, JOURNAL)[0])
        return position


class SimpleDrawing(Drawing):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def _facts(self, position: Position) -> dict[str, Any]:
        game = vars(plain_game(self._layout, position.state[0]))
        return {name: game[name] for name in self._layout.parts}
