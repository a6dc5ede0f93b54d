"""Users' policies that Python runs: plain ones, a decision at a time, and vectorised ones, a batch at a time."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tembo_sim.engine.batch.legal_moves import (
    LegalMove,
    LegalMoves,
    checked_codes,
    decision_of,
    illegal_choices,
    some_games,
)
from tembo_sim.engine.core.errors import user_traceback
from tembo_sim.engine.jit import endless

_GLOBAL_GENERATORS = threading.RLock()


class ChoiceError(Exception):
    """What a policy did wrong, as the end of a sentence, and in which of the games that it was asked about."""

    def __init__(self, game: int, what: str) -> None:
        super().__init__(game, what)
        self.game, self.what = game, what


def raised(error: BaseException) -> str:
    if isinstance(error, endless.EndlessLoopError):
        return f"was stopped. {error}"
    return f"raised {type(error).__name__}:\n{user_traceback(error)}"


def _in_time(function: Callable[..., Any], *arguments: Any) -> Any:
    return endless.call_within(endless.MOST_BOT_SECONDS, function, *arguments)


@contextmanager
def borrowed_generators() -> Iterator[None]:
    """Save and restore the state of `random` and `numpy.random`, which are seeded anew for plain policies."""
    with _GLOBAL_GENERATORS:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


class Chooser:
    """Answers for one policy in one batch of games. `make` gives a fresh function to call."""

    def __init__(self, make: Callable[[], Callable[..., Any]]) -> None:
        self._make = make

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        """A legal code for each game of `moves`; `games` has their places in the batch. Raises ChoiceError."""
        raise NotImplementedError


class PlainChooser(Chooser):
    """Each seat of each game has an object of its own, so what one remembers cannot depend on chunks or workers."""

    def __init__(self, make: Callable[[], Callable[..., Any]]) -> None:
        super().__init__(make)
        self._by_seat: dict[tuple[int, int], Callable[..., Any]] = {}

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        places = zip(games.tolist(), moves.seat.tolist(), strict=True)
        return np.array([self._code(moves, index, place) for index, place in enumerate(places)])

    def _code(self, moves: LegalMoves, index: int, place: tuple[int, int]) -> int:
        decision = decision_of(moves, index)
        view, offered = decision.view(), decision.moves()
        random.seed(decision.key)
        np.random.seed(decision.key & 0xFFFFFFFF)
        try:
            if place not in self._by_seat:
                self._by_seat[place] = _in_time(self._make)
            choice = _in_time(self._by_seat[place], view, offered)
        except (Exception, SystemExit) as error:
            raise ChoiceError(index, raised(error)) from error
        if not isinstance(choice, LegalMove) or choice.code not in decision.codes:
            hint = " Return the move itself, as in moves[0]." * isinstance(choice, int)
            raise ChoiceError(
                index, f"returned {choice!r:.200}, which is not one of the moves that it was given.{hint}"
            )
        return choice.code


class VectorChooser(Chooser):
    def __init__(self, make: Callable[[], Callable[..., Any]]) -> None:
        super().__init__(make)
        self._choose: Callable[..., Any] | None = None

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        try:
            self._choose = self._choose or _in_time(self._make)
            chosen = _in_time(self._choose, moves)
        except endless.EndlessLoopError as error:  # asking about each game alone would take as long again
            raise ChoiceError(0, raised(error)) from error
        except (Exception, SystemExit) as error:
            raise ChoiceError(self._first_to_fail(moves), raised(error)) from error
        try:
            codes = checked_codes(moves, chosen)
        except ValueError as error:
            raise ChoiceError(0, f"returned the wrong thing: {error}.") from None
        for game in illegal_choices(moves, codes):
            raise ChoiceError(game, f"returned the code {codes[game]}, which is not one of that game's legal moves.")
        return codes

    def _first_to_fail(self, moves: LegalMoves) -> int:
        """Find the game that made the policy fail, by asking about each alone. If none fails alone, blame the first."""
        games = np.arange(len(moves.count))
        if self._choose is None or len(games) == 1:
            return 0
        for game in games:
            try:
                _in_time(self._choose, some_games(moves, games == game))
            except (Exception, SystemExit):
                return int(game)
        return 0
