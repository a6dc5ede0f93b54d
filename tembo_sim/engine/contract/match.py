"""A game bound to one set-up, and a position in it: the way from Python to the compiled rules."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tembo_sim.engine.contract.base_game import AnyGame, BaseGame
from tembo_sim.engine.core.columns import Column, arrow_columns, is_row_of, row_dtype
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.game_loop import OPEN_GAME, OPENING, open_game
from tembo_sim.engine.core.records import BoundRules
from tembo_sim.engine.core.rules import BOUND_RULES, GAME_OVER, Move, Rules
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import Address, address, aligned_zeros, record_at, record_dtype

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Pin:
    """Start every game from a game record's deal, after its first `moves` moves.

    With `reshuffle`, what nobody at the table knows by then is drawn afresh for each deal; without, it stays.
    """

    record: Mapping[str, Any]
    moves: int = 0
    reshuffle: bool = False


class Match:
    """Holds the tables of one set-up. Threads may share it."""

    def __init__(self, game: BaseGame, setup: Setup, pin: Pin | None = None) -> None:
        self.game: AnyGame = game.fitted_to([setup])
        self.setup = setup
        self.pin = pin
        self.seats: int = setup.settings.players
        self.tables = game.tables(setup)

    @cached_property
    def bound_rules(self) -> np.ndarray:
        self.game._check_rules(self)
        return self.game.rules.bind(address(self.tables), self.seats)

    @cached_property
    def row_columns(self) -> tuple[Column, ...]:
        added = self.game.added_rules(self.setup)
        return (*self.game.columns, *(Column(rule.column, rule.sentence) for rule in added))

    @cached_property
    def row_dtype(self) -> np.dtype:
        """As much of the rules' row as this set-up fills."""
        if not is_row_of(self.game.rules.row_dtype, self.game.columns):  # compiled code would write past each row
            raise TypeError(f"the columns of {self.game.name} are not those that its rules write")
        return row_dtype(self.row_columns)

    @cached_property
    def _pinned(self) -> "Position | None":
        if self.pin is None:
            return None
        return self.game.notation.position_after(self, self.pin.record, self.pin.moves)

    @cached_property
    def opening(self) -> np.ndarray:
        position = 0 if self._pinned is None else address(self._pinned.state)
        return np.array([(position, self.pin is not None and self.pin.reshuffle)], OPENING)

    def starting_at(self, position: "Position") -> "Match":
        """The same match, in which every deal is this position, hidden part and all."""
        match = Match(self.game, self.setup)
        vars(match)["_pinned"] = position
        return match

    def blank(self) -> "Position":
        """A zeroed state, for a game's own code to fill."""
        return Position(self, aligned_zeros(1, self.game.rules.state_dtype))

    def deal(self, seed: int, deal: int) -> "Position":
        position, view = self.blank(), self.blank()
        OPEN_GAME(self.bound_rules[0], self.opening[0], seed, deal, address(position.state), address(view.state))
        return position

    def columns(self, rows: np.ndarray) -> dict[str, "pa.Array"]:
        return arrow_columns(self.row_columns, rows, self.game.labels(self.setup))


class Position:
    """A state, or one seat's view of it. `state` is an array of one record, whose layout is private to the game."""

    def __init__(self, match: Match, state: np.ndarray) -> None:
        self.match = match
        self.state = state
        self._rules: Rules = match.game.rules

    @property
    def _records(self) -> tuple[Any, Any]:
        return self.match.tables[0], self.state[0]

    @property
    def seat(self) -> int:
        return self._rules.seat(*self._records)

    @property
    def over(self) -> bool:
        return self.seat == GAME_OVER

    def legal_moves(self) -> list[Move]:
        if self.over:
            return []
        moves = np.empty(1, self._rules.moves_dtype)
        self._rules.legal(*self._records, moves[0])
        return moves["code"][0, : moves["count"][0]].tolist()

    def apply(self, move: Move) -> None:
        if move not in self.legal_moves():
            raise InputError(f"move {move} is not legal in this position")
        self._rules.apply(*self._records, int(move))

    def copy(self) -> "Position":
        twin = self.match.blank()
        twin.state.view(np.uint8)[:] = self.state.view(np.uint8)
        return twin

    def after_each(self, moves: Iterable[Move]) -> Iterator["Position"]:
        """The position after each of these moves in turn. This one is left as it is."""
        position = self
        for move in moves:
            position = position.copy()
            position.apply(move)
            yield position

    def observe(self, seat: int) -> "Position":
        view = self.match.blank()
        self._rules.observe(*self._records, seat, view.state[0])
        return view

    def sample(self, key: int) -> "Position":
        """A full position that could lie behind this view."""
        position = self.match.blank()
        self._rules.sample(*self._records, key, position.state[0])
        return position

    def result(self, seat: int) -> float:
        return self._rules.result(*self._records, seat)

    def row(self) -> dict[str, Any]:
        """The game's own columns, once it is over."""
        rows = np.zeros(1, self._rules.row_dtype)
        self._rules.write_row(*self._records, rows[0])
        filled = self.match.columns(np.frombuffer(rows, self.match.row_dtype, 1))
        return {name: values[0].as_py() for name, values in filled.items()}

    def _repr_svg_(self) -> str:
        return self.match.game.drawing.position(self)


_DEAL = record_dtype(("number", "i8"))


@kernel
def _open_games(
    rules: BoundRules, opening: Record, seed: int, deals: Address, count: int, states: Address, view: Address
) -> None:
    for index in range(count):
        deal = record_at(_DEAL, deals + 8 * index).number
        open_game(rules, opening, seed, deal, states + index * rules.state_size, view)


_OPEN_GAMES = Entry(_open_games, None, BOUND_RULES, OPENING, int, int, int, int, int)


def first_states(match: Match, seed: int, deals: np.ndarray) -> np.ndarray:
    """One state record for each deal."""
    numbers = np.ascontiguousarray(deals, np.int64)
    states, view = aligned_zeros(len(numbers), match.game.rules.state_dtype), match.blank()
    _OPEN_GAMES(
        match.bound_rules[0],
        match.opening[0],
        seed,
        address(numbers),
        len(numbers),
        address(states),
        address(view.state),
    )
    return states
