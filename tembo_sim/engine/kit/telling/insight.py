"""What the analysis asks of a SimpleGame: its deals and its cards, by name."""

from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tembo_sim.engine.contract.insight import Card, Factor, Insight, summary_factors
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.kit.classes.layout import Layout, count_field
from tembo_sim.engine.kit.parts.components import Board, Components
from tembo_sim.engine.kit.parts.kinds import Cards, Deck, Roles, Supply
from tembo_sim.engine.kit.rules.named_cards import WITHHELD, cards_named, first_numbers
from tembo_sim.engine.kit.telling import sentences
from tembo_sim.engine.kit.telling.tabletop import Tabletop

_KIND_COLUMNS = ("kind", "type", "category")
_TOP_OF_DECK, _MOST_COPIES = 5, 5  # how deep into a deck, and up to how many copies in a part, a deal is tested


class SimpleInsight(Insight):
    def __init__(self, layout: Layout) -> None:
        self._layout, self._first = layout, first_numbers(layout)
        self._choices = WeakKeyDictionary[Match, dict[Move, tuple[str, str]]]()
        self._piles: dict[str, Any] = {
            name: part
            for name, part in layout.parts.items()
            if isinstance(part, Cards) and isinstance(part.of, Components) and not isinstance(part, Supply)
            if not name.startswith("_")
        }

    def turn(self, position: Position, decisions: int) -> int:
        return int(position.state["turns"][0])

    def _names(self, setup: Setup) -> dict[int, tuple[str, str]]:
        """The table and the name of each card, by its number among all the game's."""
        tables = ((table, first, getattr(setup.components, table)) for table, first in self._first.items())
        return {first + row: (table, name) for table, first, rows in tables for row, name in enumerate(rows)}

    def _copies(self, match: Match, states: np.ndarray, name: str, top: int | None = None) -> np.ndarray:
        """How many of each row of its table a part holds: by state, by seat if each has one, and by row."""
        part, layout = self._piles[name], self._layout
        table, seats = layout.name_of(part.of), layout.rows(name, match.seats)
        cards = states[name].reshape(len(states), -1, layout.shapes[name][-1])[:, :seats]
        counts = states[count_field(name)].reshape(len(states), -1, 1)[:, :seats]
        places = np.arange(cards.shape[2])
        state, seat, place = np.nonzero((places < counts) & (top is None or places >= counts - top))
        rows, names = cards[state, seat, place], layout.facts.of(match.setup.components).tables[table].name
        if part.deck.holds_words:
            rows = (rows[:, None] == [word.number for word in names]).argmax(axis=1)
        copies = np.zeros((len(states), seats, len(names)), np.int16)
        np.add.at(copies, (state, seat, rows), 1)
        return copies

    def _dealt_to(self, match: Match, states: np.ndarray, name: str) -> Iterator[Factor]:
        """A team's hands count as one, since a card then matters more than who holds it."""
        part, is_team = self._piles[name], match.game.cooperative
        copies = self._copies(match, states, name, _TOP_OF_DECK if isinstance(part, Deck) else None)
        copies = copies.sum(axis=1, keepdims=True) if is_team else copies
        cards = list(getattr(match.setup.components, self._layout.name_of(part.of)))
        for seat, row in np.ndindex(copies.shape[1:]):
            held, owner = copies[:, seat, row], f"seat {seat}'s " * (part.per_seat and not is_team)
            for least in range(held.min() + 1, min(held.max(), held.min() + _MOST_COPIES) + 1):
                card = cards[row] if least == 1 else f"{least} or more {cards[row]}"
                where = f"in the top {_TOP_OF_DECK} of" if isinstance(part, Deck) else "in"
                as_role = f"{card} in play" if is_team else f"seat {seat} as {card}"
                yield Factor(
                    name, as_role if isinstance(part, Roles) else f"{card} {where} {owner}{name}", held >= least
                )

    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        """Where things lie on a board is left out: so many tests would hide the effects of the cards."""
        if not self._piles:
            return super().dealt(match, seed, deals)
        states, parts = first_states(match, seed, deals), self._layout.parts
        factors = [factor for name in self._piles for factor in self._dealt_to(match, states, name)]
        others = [
            name
            for name, part in parts.items()
            if name not in self._piles and name[0] != "_" and (states[name] != states[name][0]).any()
            if not (isinstance(part, Supply) or isinstance(part.of, Board) or isinstance(part.along, Board))
        ]
        others += ["seat"] * bool((states["seat"] != states["seat"][0]).any())
        if others:
            deal = match.game.notation.deal_summary
            summaries = (deal(Position(match, states[at : at + 1])) for at in range(len(states)))
            factors += summary_factors([{name: summary[name] for name in others} for summary in summaries])
        return factors

    def use(self, position: Position, move: Move) -> tuple[str, str] | None:
        names = self._names(position.match.setup)
        for number in cards_named(self._layout, move):
            if number in names:
                return names[number][1], self.move_kind(position, move)
        return super().use(position, move)

    def choice(self, position: Position, move: Move) -> tuple[str, str]:
        known = self._choices.setdefault(position.match, {})
        if move not in known:
            known[move] = sentences.choice(Tabletop(self._layout, position), move)
        return known[move]

    def cards(self, setup: Setup) -> list[Card]:
        layout, found = self._layout, []
        choosable = [names for arguments in layout.argument_names.values() for names in arguments.values()]
        for number, (table, name) in self._names(setup).items():
            rows = getattr(setup.components, table)
            if rows[name]["count"]:
                kinds = (rows[name].get(column) for column in _KIND_COLUMNS)
                kind = next((word for word in kinds if word and isinstance(word, str)), None)
                kind = table if kind is None else kind.casefold() + f" {table}" * (len(self._first) > 1)
                left = setup.components.model_copy(update={table: rows | {name: rows[name] | {"count": 0}}})
                withheld = f"{WITHHELD}{number}" if any(layout.tables[table] is each for each in choosable) else None
                found.append(Card(number, kind, name, Setup(setup.settings, left), withheld))
        return found

    def cards_used(self, first: Position, moves: Sequence[Move]) -> set[tuple[int, int]]:
        """A card counts if a move names it, or the seat gets a copy. What each seat is always given does not."""
        match, layout, positions = first.match, self._layout, [first, *first.after_each(moves)]
        states = np.frombuffer(b"".join(each.state.tobytes() for each in positions), first.state.dtype)
        seats = states["seat"].tolist()
        used = {(seat, card) for seat, move in zip(seats, moves, strict=False) for card in cards_named(layout, move)}
        held: dict[Deck, Any] = {}
        for name, part in self._piles.items():
            if part.per_seat or (match.game.cooperative and not isinstance(part, Deck)):
                copies = self._copies(match, states, name)
                copies = copies.sum(axis=1, keepdims=True) if match.game.cooperative else copies
                held[part.deck] = held.get(part.deck, 0) + copies
        for deck, copies in held.items():
            given = copies[0] if isinstance(deck, Supply) or deck.per_seat else 0
            gained = np.argwhere(copies.max(axis=0) > given).tolist()
            used.update((seat, self._first[layout.name_of(deck.of)] + row) for seat, row in gained)  # type: ignore[arg-type]
        return used
