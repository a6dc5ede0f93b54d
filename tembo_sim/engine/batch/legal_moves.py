"""The legal moves of many games as arrays, and those of one game as objects. Neither holds more than a seat's view."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tembo_sim.engine.batch.observer import Observer, blank_states, position_of
from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.core.seat import NO_MOVE

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def _scrambled(bits: np.ndarray) -> np.ndarray:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


class LegalMoves:
    """Every legal move of a batch of games, end to end. `moves["name"]` is one feature, with an entry a move.

    One entry for each game: `seat` (-1 once it is over), `count`, `start`, `position`.
    One entry for each move: `code`, `game`, `features`, `random`.
    """

    def __init__(
        self,
        observer: Observer,
        views: np.ndarray,
        seats: np.ndarray,
        counts: np.ndarray,
        codes: np.ndarray,
        keys: np.ndarray,
    ) -> None:
        self._observer, self._views, self._keys = observer, views, keys
        self._seats, self._counts, self._codes = _frozen(seats), _frozen(counts), _frozen(codes)

    @property
    def seat(self) -> np.ndarray:
        return self._seats

    @property
    def count(self) -> np.ndarray:
        return self._counts

    @property
    def code(self) -> np.ndarray:
        return self._codes

    @cached_property
    def start(self) -> np.ndarray:
        """Where each game's moves begin."""
        return _frozen(np.cumsum(self.count) - self.count)

    @cached_property
    def game(self) -> np.ndarray:
        """The game that each move belongs to, so `position["energy"][game]` has an entry a move."""
        return _frozen(np.repeat(np.arange(len(self.count)), self.count))

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self._observer.matrix_features)

    @cached_property
    def _rows(self) -> np.ndarray:
        return _frozen(self._observer.move_rows(self._views, self._counts, self._codes))

    @cached_property
    def features(self) -> np.ndarray:
        """A float32 matrix with a row a move and a column for each of `feature_names`."""
        every = self._rows.view(np.float32).reshape(len(self._rows), 1 + len(self._observer.move_features))
        return every[:, 1 : 1 + len(self._observer.matrix_features)]

    def __getitem__(self, name: str) -> np.ndarray:
        names = [feature.name for feature in self._observer.move_features]
        if name not in names:
            raise KeyError(f"{self._observer.match.game.name} has no move feature {name!r}. {suggest(name, names)}")
        return self._rows[name]

    @cached_property
    def position(self) -> np.ndarray:
        """The features of what each deciding seat sees, as a structured array. Zeros for a game that is over."""
        return _frozen(self._observer.position_rows(self._views, self._seats))

    @cached_property
    def random(self) -> np.ndarray:
        """A uniform number in [0, 1) for each move, which does not depend on the other games of the batch."""
        places = (np.arange(len(self.code)) - self.start[self.game] + 1).astype(np.uint64)
        bits = _scrambled(_scrambled(self._keys.view(np.uint64))[self.game] + places * _GOLDEN_RATIO)
        return _frozen((bits >> np.uint64(11)) * 2.0**-53)

    def best(self, scores: ArrayLike) -> np.ndarray:
        """For each game, the code of its move with the highest score: the first on a tie, and -1 if it is over."""
        values = np.asarray(scores, np.float64)
        if values.shape != self.code.shape:
            raise ValueError(f"best needs one score a move, shape {self.code.shape}, but got shape {values.shape}")
        if np.isnan(values).any():
            raise ValueError("a move's score is NaN")
        playing = self.count > 0
        starts = self.start[playing]
        leaders = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), self.count[playing]))
        codes = np.full(len(playing), NO_MOVE, np.int32)
        codes[playing] = self.code[leaders[np.searchsorted(leaders, starts)]]
        return codes

    def __repr__(self) -> str:
        return f"<LegalMoves: {len(self.code)} moves in {len(self.count)} games>"


def some_games(moves: LegalMoves, games: np.ndarray) -> LegalMoves:
    """The moves of the games where `games` is true, in memory that holds nothing of the others."""
    views = blank_states(moves._observer.match, int(games.sum()))
    views[:] = moves._views[games]
    codes = moves.code[np.repeat(games, moves.count)]
    return LegalMoves(moves._observer, views, moves.seat[games], moves.count[games], codes, moves._keys[games])


def checked_codes(moves: LegalMoves, chosen: ArrayLike) -> np.ndarray:
    """One code a game. Raises ValueError for anything else."""
    codes = np.asarray(chosen)
    if codes.shape != moves.count.shape or (codes.dtype.kind not in "iu" and codes.size):
        raise ValueError(
            f"expected one whole move code for each of {len(moves.count)} games, but got {codes.dtype} of shape "
            f"{codes.shape}; `moves.best(scores)` gives them"
        )
    return codes.astype(np.int64)


def illegal_choices(moves: LegalMoves, codes: np.ndarray) -> np.ndarray:
    """The unfinished games whose code is not among their legal moves."""
    wrong = moves.count > 0
    wrong[moves.game[moves.code == codes[moves.game]]] = False
    return np.flatnonzero(wrong)


class Decision:
    """A LegalMoves that holds a single game, as the LegalMove objects of a plain policy read it."""

    def __init__(self, moves: LegalMoves) -> None:
        self.arrays, self.observer = moves, moves._observer
        self.key = int(moves._keys[0])
        self.codes: list[int] = moves.code.tolist()
        self.seen = position_of(self.observer.match, moves._views[0])
        self._scores: dict[str, list[float]] = {}

    def view(self) -> Any:
        return self.observer.views.view(self.seen, int(self.arrays.seat[0]))

    def moves(self) -> list["LegalMove"]:
        return [LegalMove(self, index, code) for index, code in enumerate(self.codes)]

    @cached_property
    def features(self) -> dict[str, list[float]]:
        return {feature.name: self.arrays._rows[feature.name].tolist() for feature in self.observer.move_features}

    def scores(self, name: str, parameters: Mapping[str, Any]) -> list[float]:
        label = f"{name}{parameters}"
        if label not in self._scores:
            scores = self.observer.scores(name, parameters, self.seen, self.arrays.code.copy(), self.key)
            self._scores[label] = np.asarray(scores, np.float64).tolist()
        return self._scores[label]


class LegalMove:
    """One legal move. Beside `code` and `text`, each of the game's move details and move features is an attribute."""

    def __init__(self, decision: Decision, index: int, code: int) -> None:
        self._decision, self._index = decision, index
        self.code = code

    @cached_property
    def text(self) -> str:
        """The move as a game record writes it."""
        return self._decision.observer.notation.move_text(self._decision.seen, self.code)

    def score_by(self, policy: str, /, **parameters: Any) -> float:
        """A built-in policy's score for this move; higher is better. Compare scores only within one decision."""
        return self._decision.scores(policy, parameters)[self._index]

    @cached_property
    def _details(self) -> Mapping[str, Any]:
        return self._decision.observer.views.move_details(self._decision.seen, self.code)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in (self._decision.observer.move_dtype.fields or ()):
            return self._decision.features[name][self._index]
        if name in self._details:
            return self._details[name]
        raise AttributeError(f"a move has no '{name}'. {suggest(name, dir(self))}", name=None)

    def __dir__(self) -> list[str]:
        return [
            "code",
            "text",
            "score_by",
            *self._details,
            *(feature.name for feature in self._decision.observer.move_features),
        ]

    def __repr__(self) -> str:
        return f"<move {self.text}>"


def decision_of(moves: LegalMoves, game: int) -> Decision:
    return Decision(moves if len(moves.count) == 1 else some_games(moves, np.arange(len(moves.count)) == game))
