"""A SimpleGame's moves and positions as text and records."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.contract.onlooker import Onlooker, twins
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.parts.components import Named
from tembo_sim.engine.kit.parts.journal import JOURNAL
from tembo_sim.engine.kit.parts.kinds import Number
from tembo_sim.engine.kit.parts.plain import PlainList, PlainRoles, PlainSupply
from tembo_sim.engine.kit.rules import chance
from tembo_sim.engine.kit.rules.near_twins import near_twins
from tembo_sim.engine.kit.rules.plain_rules import fault_in, read_move
from tembo_sim.engine.kit.rules.plain_states import plain_game, store_game
from tembo_sim.engine.kit.telling import sentences
from tembo_sim.engine.kit.telling.tabletop import Tabletop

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

    def _table(self, position: Position) -> Tabletop:
        return Tabletop(self._layout, position)

    def move_text(self, position: Position, move: Move) -> str:
        """Only the rows of a table go by name, since other words need not differ."""
        kind, values = read_move(self._layout, move)
        table, names = self._table(position), self._layout.argument_names[kind]
        tables = {argument: of for argument, of in names.items() if isinstance(of, Named)}
        return " ".join([kind, *(f"{name}={table.name(tables.get(name), value)}" for name, value in values.items())])

    def _told(self, deed: str, before: Position, after: Position) -> str:
        changes = sentences.changes(self._table(before), self._table(after))
        return f"{deed}." + f" Then {changes}." * bool(changes)

    def move_words(self, position: Position, move: Move) -> str:
        return self._told(sentences.deed(self._table(position), move), position, *position.after_each([move]))

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        before, after = (each.observe(seat) for each in (position, *position.after_each([move])))
        is_open = all(part.seen_by == "all" for part in self._layout.parts.values())
        if seat == position.seat or is_open or self._is_seen(position, move, seat):
            return self._told(sentences.deed(self._table(before), move), before, after)
        return self._told(f"Seat {position.seat} makes a secret move", before, after)

    def _who_sees(self) -> list[str]:
        return sentences.who_sees(self._layout)

    def _is_seen(self, position: Position, move: Move, seat: int) -> bool:
        onlooker, near = Onlooker(seat, position, move), near_twins(self._layout, position, seat)
        return not any(map(onlooker.could_mistake_it, ([position], near, twins(position, seat))))

    def _seen_opening(self, first: Position, seat: int) -> str:
        return self.opening_words(first.observe(seat))

    def opening_words(self, first: Position) -> str:
        """With the hands, so a seat must be given `_seen_opening`."""
        laid = sentences.changes(None, self._table(first))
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
