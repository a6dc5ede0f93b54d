"""Play games in which Python answers for some of the seats."""

from collections.abc import Sequence
from contextlib import redirect_stdout

import numpy as np

from tembo_sim.engine.batch.legal_moves import LegalMoves, some_games
from tembo_sim.engine.batch.lockstep import SeatedLockstep
from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Played, Seated, StopFlag
from tembo_sim.engine.core.errors import PolicyError, RuleError
from tembo_sim.engine.core.game_loop import ILLEGAL_MOVE, STOPPED
from tembo_sim.engine.plugins.adapters import ASKED, PythonPolicy, is_vectorised
from tembo_sim.engine.plugins.chance import borrowed_generators
from tembo_sim.engine.plugins.lasting import Snapshot
from tembo_sim.engine.plugins.python import ChoiceError, Chooser, raised

_VECTORISED_BATCH = 512  # games; plain policies play one at a time, so that what they print comes in order
_GAMES_A_CHECK = 8  # at least, since a check plays one game more


class PythonLoop:
    """A batch of games and their policies. A seat that is ASKED but has no PythonPolicy is the caller's to answer."""

    def __init__(
        self, match: Match, seats: Sequence[Seated], policies: Sequence[object], size: int, stop: StopFlag
    ) -> None:
        self._seats, self._policies = seats, policies
        asked = [seat for seat, seated in enumerate(seats) if seated.policy is ASKED]
        self.games = SeatedLockstep(match, Observer(match), size, seats, asked, stop)
        self._choosers: list[tuple[Chooser, np.ndarray]] = []

    def open(self, seed: int, deals: np.ndarray, plays: np.ndarray) -> None:
        self.games.open(seed, deals, plays)
        # The extra entry is for GAME_OVER, which as an index is the last.
        self._choosers = [
            (policy.chooser(seated.parameters), np.array([other is seated for other in (*self._seats, None)]))
            for seat, (seated, policy) in enumerate(zip(self._seats, self._policies, strict=True))
            if isinstance(policy, PythonPolicy) and all(other is not seated for other in self._seats[:seat])
        ]

    def play_on(self) -> LegalMoves | None:
        """Play until each game is over or waits for the caller. Returns the waiting moves, or None if stopped."""
        while self._advance() != STOPPED:
            moves = self.games.legal_moves()
            answered = [self._answer(chooser, moves, seats[moves.seat]) for chooser, seats in self._choosers]
            if not any(answered):
                return moves
        return None

    def _advance(self) -> int:
        try:
            status = self.games.advance()
        except Exception as error:
            if not self.games.deciding or isinstance(error, RuleError):
                raise
            raise self._failure(self.games.current_game, raised(error)) from error
        if status == ILLEGAL_MOVE:
            raise self._failure(self.games.current_game, "chose a move that is not on the list of legal moves.")
        return status

    def _answer(self, chooser: Chooser, moves: LegalMoves, waiting: np.ndarray) -> bool:
        games = np.flatnonzero(waiting)
        if len(games) == 0:
            return False
        try:
            codes = chooser.codes(moves if len(waiting) == 1 else some_games(moves, waiting), games)
        except ChoiceError as error:
            raise self._failure(games[error.game], error.what) from error.__cause__
        self.games.answer(games, codes)
        return True

    def _failure(self, game: int, what: str) -> PolicyError:
        slot = self.games.slots[game]
        return PolicyError(f"In deal {slot['deal']}, policy {self._seats[slot['seat']].label} {what}")


def _joined(parts: Sequence[Played], row_dtype: np.dtype) -> Played:
    if not parts:
        return Played(np.zeros(0, row_dtype), np.zeros(0, np.int32), np.zeros(0, np.int64))
    offsets = np.cumsum([0, *(len(part.moves) for part in parts[:-1])])
    return Played(
        np.concatenate([part.rows for part in parts], dtype=row_dtype),
        np.concatenate([part.moves for part in parts]),
        np.concatenate([part.move_ends + offset for part, offset in zip(parts, offsets, strict=True)]),
    )


def play_with_python(
    match: Match,
    seats: Sequence[Seated],
    policies: Sequence[object],
    seed: int,
    deals: np.ndarray,
    plays: np.ndarray,
    stop: StopFlag,
) -> Played:
    """As `play_compiled`, for a line-up in which some of `policies`, one a seat, are PythonPolicy."""
    size = _VECTORISED_BATCH if any(map(is_vectorised, policies)) else 1
    own = [policy for policy in policies if isinstance(policy, PythonPolicy)]

    def play(games: int) -> Played:
        parts, loop = [], None
        for start in range(0, games, size):
            batch = slice(start, min(start + size, games))
            if loop is None or len(deals[batch]) < size:
                loop = PythonLoop(match, seats, policies, len(deals[batch]), stop)
            loop.open(seed, deals[batch], plays[batch])
            if loop.play_on() is None:
                break
            parts.append(loop.games.played())
        return _joined(parts, match.row_dtype)

    with borrowed_generators([generator for policy in own for generator in policy.generators]):
        code = [policy.found for policy in own]
        before = Snapshot(code) if len(deals) >= _GAMES_A_CHECK or 0 in deals else None
        played = play(len(deals))
        if before and len(played.rows) and before.has_changed:  # a cache or a log is harmless, but a memory is not
            after = Snapshot(code)
            try:
                with redirect_stdout(None):
                    again = play(1)
            finally:
                after.restore()
            if len(again.rows) and not np.array_equal(again.moves_of(0), played.moves_of(0)):
                names = " or ".join(dict.fromkeys(policy.name for policy in own))
                raise PolicyError(
                    f"Policy {names} played deal {deals[0]} differently the second time, because it keeps something "
                    "outside itself from one game to the next. Keep its memory in a class, as attributes of `self`."
                )
    return played
