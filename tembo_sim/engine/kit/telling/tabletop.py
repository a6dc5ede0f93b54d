"""A SimpleGame's position as people name it: whose each part is, what it is called, and what its numbers stand for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.parts.components import Board, Cell, Named
from tembo_sim.engine.kit.parts.kinds import Cards, Hands, Names, Number, Part, Pile, Roles
from tembo_sim.engine.kit.parts.plain import HiddenList
from tembo_sim.engine.kit.rules.plain_states import lists_of, plain_game


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()


class Share(NamedTuple):
    """A whole part, or one seat's share of it, or one row of a grid. A Number has one item, and an unknown is None."""

    name: str
    part: Part
    row: int
    items: Sequence[Any]
    is_hidden: bool

    @property
    def seat(self) -> int | None:
        return self.row if self.part.per_seat else None

    @property
    def noun(self) -> str:
        """`hand` for one of the `hands`, but `coins` and `discards` as they are."""
        is_one = isinstance(self.part, Hands | Roles) or (isinstance(self.part, Number) and self.part.of is not None)
        is_one |= self.name.endswith(("decks", "piles", "hands", "cups", "scores", "tracks", "bids"))
        return spoken(self.name.removesuffix("s") if is_one and self.part.per_seat else self.name)

    @property
    def label(self) -> str:
        is_participle = self.noun.endswith(("ed", "en", "sunk", "aside", "out", "won", "lost"))
        noun = self.noun + " pile" * (isinstance(self.part, Cards) and is_participle)
        if self.seat is not None:
            return f"seat {self.seat}'s {noun}"
        if len(self.part.shape) == 2:
            return f"row {self.row} of the {noun}"
        return f"the {noun}" if isinstance(self.part, Cards) else noun


class Tabletop:
    """Of a full position or of a view."""

    def __init__(self, layout: Layout, position: Position) -> None:
        self.layout, self.position = layout, position
        self._facts = layout.facts.at(int(position.state["_facts"][0]))
        self._shares: list[Share] | None = None
        self._names: dict[Named, list[str]] = {}

    @property
    def shares(self) -> list[Share]:
        if self._shares is None:
            game = plain_game(self.layout, self.position.state[0])
            self._shares = [each for name in self.layout.parts if name[0] != "_" for each in self._split(game, name)]
        return self._shares

    def _split(self, game: Any, name: str) -> Iterator[Share]:
        part, value = self.layout.parts[name], vars(game)[name]
        if isinstance(part, Number):
            lists = [[number] for number in (value if part.per_seat else [value])]
        else:
            lists = lists_of(self.layout, game, name)
        for row, held in enumerate(lists):
            items = list(held.cards if isinstance(held, HiddenList) else held)
            if isinstance(part, Roles):  # its card is the number of a word
                items = [item and self.names(part.of).index(str(self._facts.words[item])) for item in items]
            yield Share(name, part, row, items, isinstance(held, HiddenList))

    def rows(self, table: Named) -> Mapping[str, Mapping[str, Cell]]:
        return self._facts.rows[self.layout.name_of(table)]

    def names(self, of: Names | None) -> list[str]:
        if isinstance(of, Named) and of not in self._names:
            self._names[of] = list(self.rows(of))
        return self._names[of] if isinstance(of, Named) else list(of or ())

    def name(self, of: Names | None, number: int) -> str:
        """The number itself, if it has no name."""
        names = self.names(of)
        return names[number] if 0 <= number < len(names) else str(number)

    def cells(self, of: Names | None, number: int) -> Mapping[str, Cell]:
        """The designer's own columns, where they are not blank."""
        row = self.rows(of).get(self.name(of, number), {}) if isinstance(of, Named) else {}
        return {column: cell for column, cell in row.items() if cell and column != "count"}

    def full_name(self, of: Names | None, number: int) -> str:
        """A place goes by the tile that all can see on it, as in `Old Mill (C3)`."""
        for share in self.shares if isinstance(of, Board) else ():
            is_tiled = isinstance(share.part, Pile) and share.part.along is of and share.part.of is not None
            if is_tiled and share.part.seen_by == "all" and share.seat is None and 0 <= number < len(share.items):
                return f"{self.name(share.part.of, share.items[number])} ({self.name(of, number)})"
        return self.name(of, number)

    def item_name(self, share: Share, number: int) -> str:
        is_bare_card = isinstance(share.part, Cards) and share.part.of is None
        return f"card {number}" if is_bare_card else self.full_name(share.part.of, number)
