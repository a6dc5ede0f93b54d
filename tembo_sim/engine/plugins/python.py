"""Users' policies that Python runs: plain ones, a decision at a time, and vectorised ones, a batch at a time."""

import pickle
from collections.abc import Callable, Sequence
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
from tembo_sim.engine.plugins.chance import generator_states, generators_of, seed_generators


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


class Chooser:
    """Answers for one policy in one batch of games. `make` gives a fresh function to call.

    `generators` are the policy's own, which all its games share.
    """

    def __init__(self, make: Callable[[], Callable[..., Any]], generators: Sequence[Any]) -> None:
        self._make, self._generators = make, generators

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        """A legal code for each game of `moves`; `games` has their places in the batch. Raises ChoiceError."""
        raise NotImplementedError


class PlainChooser(Chooser):
    """Each seat of each game has an object of its own, so what one remembers cannot depend on chunks or workers."""

    def __init__(self, make: Callable[[], Callable[..., Any]], generators: Sequence[Any]) -> None:
        super().__init__(make, generators)
        self._by_seat: dict[tuple[int, int], Callable[..., Any]] = {}

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        places = zip(games.tolist(), moves.seat.tolist(), strict=True)
        return np.array([self._code(moves, index, place) for index, place in enumerate(places)])

    def _code(self, moves: LegalMoves, index: int, place: tuple[int, int]) -> int:
        decision = decision_of(moves, index)
        view, offered = decision.view(), decision.moves()
        seed_generators(decision.key, self._generators)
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
    def __init__(self, make: Callable[[], Callable[..., Any]], generators: Sequence[Any]) -> None:
        super().__init__(make, generators)
        self._choose: Callable[..., Any] | None = None
        self._draws = False

    def _chosen(self, moves: LegalMoves) -> Any:
        """A policy that draws from a generator is asked about each game alone, so that no game depends on another."""
        if self._choose is None:
            seed_generators(0, self._generators)
            self._choose = _in_time(self._make)
            self._generators = generators_of(self._choose)
        if not self._draws:
            before, chosen = pickle.dumps(generator_states(self._generators)), _in_time(self._choose, moves)
            self._draws = before != pickle.dumps(generator_states(self._generators))
            if not self._draws:
                return chosen
        games, answers = np.arange(len(moves.count)), []
        for game in games:
            seed_generators(decision_of(moves, int(game)).key, self._generators)
            answers.append(np.ravel(_in_time(self._choose, some_games(moves, games == game))))
        return np.concatenate(answers)

    def codes(self, moves: LegalMoves, games: np.ndarray) -> np.ndarray:
        try:
            chosen = self._chosen(moves)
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
