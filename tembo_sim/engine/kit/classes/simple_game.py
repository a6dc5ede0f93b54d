"""The class that a designer's game extends. An instance is one position, as plain Python sees it."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.core.rng import below, substream
from tembo_sim.engine.jit.compiling import Function
from tembo_sim.engine.kit.parts.card_lists import note_shuffle, swap
from tembo_sim.engine.kit.parts.move_codes import argument_range, with_argument
from tembo_sim.engine.kit.parts.plain import whole

OFFER_A_MOVE = "`offer` takes a method that is marked @kit.move, and then its arguments: self.offer(self.play, card)."
ONLY_IN_MOVES = "`offer` works only in `moves`, and in what that calls"


def move(method: Function) -> Function:
    """Mark a method as a move. Its arguments are whole numbers, and `moves` offers it when it is legal."""
    vars(method)["is_move"] = True
    return method


def measure(method: Function) -> Function:
    """Mark a method as a number that may matter, for `learned` to weigh. It reads only what the seat sees."""
    vars(method)["is_measure"] = True
    return method


class SimpleGame:
    """Declare settings, parts and `outcomes` as attributes, and write `setup`, `moves` and each `@move`.

    `seat` is who decides next, `turns` counts the finished turns in which a move was made, and `offered` the moves
    offered so far.
    """

    outcomes: ClassVar[Mapping[str, str]]  # each one's meaning; in a co-operative game the first is the win
    cooperative: ClassVar[bool] = False
    compiled: ClassVar[bool] = True
    most_moves: ClassVar[int] = 256  # at one decision

    players: int
    seat: int
    turns: int
    offered: int
    _key: int
    _draws: int
    _rolls: int  # in this move, apart from those that shuffle a part
    _has_moved: int  # in this turn
    _outcome: int  # counted from 1, and 0 until the game ends
    _layout: Any  # its Layout
    _offers: list[int] | None = None

    def setup(self) -> None:
        """Deal the hands and lay the table. Decks have been shuffled, and dice rolled."""

    def moves(self) -> None:
        """Call `offer` for each legal move. It sees only what the seat to move does, and what it changes is dropped."""
        raise NotImplementedError

    # These three are compiled just as a game's own methods are.

    def next_turn(self) -> None:
        self.seat = (self.seat + 1) % self.players
        self.turns += self._has_moved
        self._has_moved = 0

    def roll(self, sides: int = 6) -> int:
        """One of 1 .. sides."""
        if not 1 <= sides <= 1_000_000:
            raise ValueError("a die has from 1 to 1,000,000 sides")
        if self._key == 0:
            raise ValueError("a view cannot roll or shuffle. Do it in a move, and keep the result in a part")
        self._draws, self._rolls = self._draws + 1, self._rolls + 1
        return 1 + below(substream(self._key, self._draws), sides)

    def shuffle(self, part: Any) -> None:
        rolls = self._rolls
        for end in range(1, len(part)):
            swap(part, end, self.roll(end + 1) - 1)
        if note_shuffle(part):
            self._rolls = rolls

    # These two have compiled twins, in `compiled_rules.py`.

    def end(self, outcome: str) -> None:
        """The rest of the move is still played, but a second `end` changes nothing."""
        if outcome not in self.outcomes:
            raise ValueError(f"the game has no outcome {outcome!r}. {suggest(outcome, self.outcomes)}")
        self._outcome = self._outcome or 1 + list(self.outcomes).index(outcome)

    def offer(self, move: Callable[..., None], *arguments: int) -> None:
        """A move that is offered twice, as for two like cards, counts once."""
        name, moves = getattr(move, "__name__", None), self._layout.moves
        if name not in moves or len(arguments) != len(moves[name]):
            raise TypeError(OFFER_A_MOVE)
        if self._offers is None:
            raise ValueError(ONLY_IN_MOVES)
        code = list(moves).index(name)
        for place, value in enumerate(map(whole, arguments)):
            least, most = argument_range(len(arguments))
            if not least <= value <= most:
                raise ValueError(
                    f"{moves[name][place]} is {value}, but a move with {len(arguments)} arguments takes "
                    f"{least:,} to {most:,} for each. Offer a place in a list instead, or split the move in two"
                )
            code = with_argument(code, place, len(arguments), value)
        if code in self._offers:
            return
        if self.offered == self.most_moves:
            raise OverflowError(f"more than {self.most_moves} moves are offered. Give the game a higher `most_moves`")
        self._offers.append(code)
        self.offered += 1

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._layout.settings or name in self._layout.attributes:
            raise AttributeError(f"'{name}' cannot change during a game. Keep a copy of it in a kit.Number.")
        if name not in vars(self):
            known = [each for each in vars(self) if not each.startswith("_")]
            raise AttributeError(f"the game has no '{name}'. {suggest(name, known)}")
        if isinstance(vars(self)[name], int):
            vars(self)[name] = whole(value)
        else:
            vars(self)[name].assign(value)

    def __repr__(self) -> str:
        shown = (f"{name}={vars(self)[name]!r}" for name in ("seat", "turns", *self._layout.parts) if name[0] != "_")
        return f"{type(self).__name__}({', '.join(shown)})"
