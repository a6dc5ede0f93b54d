"""The parts that a SimpleGame's state is declared from. Each knows who may see it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.kit.parts.components import Board, Components, Named

SeenBy = Literal["all", "owner", "others", "nobody"]
Names = Named | Sequence[str]  # what the numbers 0, 1, 2 and so on stand for

MOST_ITEMS = 1000  # in one deck, pile or row


def _size(value: Any, what: str) -> int:
    if type(value) is not int or not 1 <= value <= MOST_ITEMS:
        raise ValueError(
            f"{what} must be a fixed whole number from 1 to {MOST_ITEMS:,}. "
            "If a setting decides it, declare the most that it can be, and use the first few, as in dice[: self.count]"
        )
    return value


def _names(of: Any) -> Names | None:
    is_words = isinstance(of, list | tuple) and all(isinstance(word, str) for word in of)
    if not (of is None or is_words or isinstance(of, Named)):
        raise ValueError('`of` takes a Board, Components, or a word for each number, as in of=("dry", "flooded")')
    return of


class Part:
    """`shape` is that of one seat's share: () for a number. The last length of a part that holds cards is its room."""

    shape: tuple[int, ...] = ()
    meaning = ""
    of: Names | None = None  # what its values stand for
    along: Named | None = None  # what its places stand for

    def __init__(self, per_seat: bool, seen_by: SeenBy = "all") -> None:
        allowed = ("all", "owner", "others", "nobody") if per_seat else ("all", "nobody")
        if seen_by not in allowed:
            needs = " without per_seat=True" * (seen_by in ("owner", "others"))
            raise ValueError(f"seen_by cannot be {seen_by!r}{needs}. {suggest(seen_by, allowed)}")
        self.per_seat, self.seen_by = bool(per_seat), seen_by

    def viewers(self, owner: int, players: int) -> int:
        """Bit n is set if seat n sees the share of this owner."""
        everyone = (1 << players) - 1
        return {"all": everyone, "owner": 1 << owner, "others": everyone ^ 1 << owner, "nobody": 0}[self.seen_by]


class Number(Part):
    """A whole number that all can see, and that starts at 0. With a `meaning`, its last value is a result column."""

    def __init__(self, meaning: str = "", *, per_seat: bool = False, of: Names | None = None) -> None:
        if not isinstance(meaning, str):
            raise ValueError("a Number takes its meaning, in quotes. Give it its first value in `setup`")
        super().__init__(per_seat)
        self.meaning, self.of = meaning, _names(of)


class Numbers(Part):
    """A row of whole numbers, or with `columns` a grid, that all can see and that start at 0.

    With a Board or Components for its `length`, it has a number for each place or row.
    """

    def __init__(
        self, length: int | Named, columns: int | None = None, *, per_seat: bool = False, of: Names | None = None
    ) -> None:
        if per_seat and columns is not None:
            raise ValueError("each seat can have a row of Numbers, but not a grid. Number the grid's cells in one row")
        super().__init__(per_seat)
        if isinstance(length, Named):
            self.along, length = length, length.room
        self.of = _names(of)
        self.shape = (_size(length, "the length of Numbers"), *(() if columns is None else [_size(columns, "columns")]))


class Dice(Part):
    """A row of dice, rolled before `setup`. To a seat that cannot see them, every face is as likely."""

    def __init__(self, count: int, sides: int = 6, *, per_seat: bool = False, seen_by: SeenBy = "all") -> None:
        super().__init__(per_seat, seen_by)
        self.shape, self.sides = (_size(count, "the count of Dice"),), _size(sides, "sides")


class Cards(Part):
    """A list that grows and shrinks. Without a `most`, it has room for its whole deck."""

    def __init__(self, deck: "Deck", most: int | None, per_seat: bool, seen_by: SeenBy) -> None:
        if not isinstance(deck, Deck):
            raise ValueError(f"first name the deck whose cards it holds, as in kit.{type(self).__name__}(deck)")
        if deck is not self and deck.per_seat and not per_seat:
            raise ValueError("each seat has a deck of its own, so each needs such a pile: add per_seat=True")
        super().__init__(per_seat, seen_by)
        self.deck, self.most, self.of = deck, None if most is None else _size(most, "most"), deck.of


class Deck(Cards):
    """Cards, which are whole numbers, face down and shuffled before `setup`. The last is on top.

    `cards` may be Components, or a function of the settings and tables. With `per_seat`, each seat has its own copy.
    """

    holds_words = False

    def __init__(
        self,
        cards: Components | Iterable[int] | Callable[[Any], Iterable[int]],
        *,
        most: int | None = None,
        per_seat: bool = False,
        of: Names | None = None,
    ) -> None:
        self.table = cards if isinstance(cards, Components) else None  # if it holds every card of one
        self.of = self.table or _names(of)
        cards = () if isinstance(cards, Components) else cards
        if not callable(cards) and not isinstance(cards, Iterable):
            raise ValueError(
                f"a Deck takes its cards, as in kit.Deck(range(1, 53)) or kit.Deck([1, 1, 2]), not {cards}"
            )
        super().__init__(self, most, per_seat, "nobody")
        self._cards = cards if callable(cards) else list(cards)

    def cards(self, givens: Any) -> list[Any]:
        return list(self._cards(givens) if callable(self._cards) else self._cards)


class Supply(Deck):
    """Every card of a table, face up in a stack for each kind. `supply[card]` is how many are left."""

    def __init__(self, cards: Components, *, most: int | None = None) -> None:
        if not isinstance(cards, Components):
            raise ValueError(
                "a Supply takes a table of cards, as in kit.Supply(cards) after cards = kit.Components(...)"
            )
        super().__init__(cards, most=most)
        self.seen_by, self.along = "all", cards


class Roles(Cards):
    """A different role for each seat, dealt before `setup`. `roles[seat]` is its name."""

    def __init__(self, roles: Components | Mapping[str, Any] | Iterable[str], *, seen_by: SeenBy = "all") -> None:
        super().__init__(Deck(roles if isinstance(roles, Components) else Components(roles)), 1, True, seen_by)
        self.deck.holds_words = True


class Hands(Cards):
    """A hand of the deck's cards for each seat."""

    def __init__(self, deck: Deck, *, most: int | None = None, seen_by: SeenBy = "owner") -> None:
        super().__init__(deck, most, True, seen_by)


class Pile(Cards):
    """Some of the deck's cards, such as the discards, a market or those set aside.

    `on` a Board, its first card lies on the first place, its second on the second, and so on.
    """

    def __init__(
        self,
        deck: Deck,
        *,
        most: int | None = None,
        per_seat: bool = False,
        seen_by: SeenBy = "all",
        on: Board | None = None,
    ) -> None:
        if not isinstance(on, Board | None):
            raise ValueError("`on` takes a Board")
        super().__init__(deck, on.room if on else most, per_seat, seen_by)
        self.along = on
