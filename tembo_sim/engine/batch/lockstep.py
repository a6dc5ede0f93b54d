"""Games that advance together, and stop wherever Python has to decide. This owns the arrays that loops.py uses."""

from collections.abc import Sequence

import numpy as np

from tembo_sim.engine.batch import loops
from tembo_sim.engine.batch.legal_moves import LegalMoves
from tembo_sim.engine.batch.observer import Observer, blank_states
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Played, Players, Seated, StopFlag
from tembo_sim.engine.core.game_loop import LOG_FULL
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER
from tembo_sim.engine.jit.memory import address, aligned_zeros, whole_lines

_FIRST_ROOM_A_GAME = 128


class Lockstep:
    """A batch in which every decision waits for Python. It is not thread-safe."""

    def __init__(self, match: Match, observer: Observer, size: int) -> None:
        self.match, self.observer = match, observer
        self.slots = np.zeros(size, loops.SLOT)
        self.states, self._views = blank_states(match, size), blank_states(match, size)
        self._moves = aligned_zeros(1, match.game.rules.moves_dtype)
        self._codes = np.empty(size * _FIRST_ROOM_A_GAME, np.int32)
        self._record = aligned_zeros(1, loops.BATCH)[0]
        self._point(rules=match.bound_rules, opening=match.opening, slots=self.slots, states=self.states)
        self._point(views=self._views, moves=self._moves, codes=self._codes)
        self._record["size"], self._record["stride"] = self.states.shape
        self._record["codes_capacity"] = len(self._codes)

    def _point(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            self._record[name] = address(array)

    def open(self, seed: int, deals: np.ndarray, plays: np.ndarray | int = 0) -> None:
        self.slots["deal"], self.slots["play"] = deals, plays
        self._record["log_used"] = 0
        loops.OPEN(self._record, seed)

    def advance(self) -> int:
        """Play each slot's `move`, and go on until Python must decide. Returns a status from core/game_loop.py."""
        self._record["next_slot"] = self._record["codes_used"] = 0
        while self._make_room(status := loops.ADVANCE(self._record)):
            pass
        return status

    def _make_room(self, status: int) -> bool:
        if status == loops.CODES_FULL:
            self._codes = np.resize(self._codes, 2 * len(self._codes))
            self._record["codes"], self._record["codes_capacity"] = address(self._codes), len(self._codes)
        return status == loops.CODES_FULL

    def legal_moves(self) -> LegalMoves:
        """A copy of the legal moves at the decisions where `advance` stopped."""
        views = blank_states(self.match, len(self.slots))
        views[:] = self._views
        seats, counts, keys = (self.slots[name].copy() for name in ("seat", "count", "key"))
        return LegalMoves(self.observer, views, seats, counts, self._codes[: self._record["codes_used"]].copy(), keys)

    def answer(self, games: np.ndarray, codes: np.ndarray) -> None:
        self.slots["move"][games] = codes

    def copied(self, games: np.ndarray) -> "Lockstep":
        twin = Lockstep(self.match, self.observer, len(games))
        twin.states[:], twin.slots[:] = self.states[games], self.slots[games]
        twin.slots["move"] = NO_MOVE
        return twin

    def redeal(self, seed: int) -> None:
        loops.REDEAL(self._record, seed)

    def results(self) -> np.ndarray:
        results = np.full((len(self.slots), self.match.seats), np.nan)
        loops.WRITE_RESULTS(self._record, address(results))
        return results

    def rows(self) -> np.ndarray:
        """A row a game; zeros until it is over."""
        rows = np.zeros(len(self.slots), self.match.row_dtype)
        loops.WRITE_ROWS(self._record, address(rows), rows.itemsize)
        return rows


class SeatedLockstep(Lockstep):
    """Compiled policies move by themselves, and so do forced moves and mistakes. Only `asked_seats` wait."""

    def __init__(
        self,
        match: Match,
        observer: Observer,
        size: int,
        seats: Sequence[Seated],
        asked_seats: Sequence[int],
        stop: StopFlag,
    ) -> None:
        super().__init__(match, observer, size)
        self._table, self._stop = Players(match, seats), stop
        self._players = np.zeros((size, len(seats)), PLAYER)
        self._players[:] = self._table.records
        memory_stride = whole_lines(max(seated.policy.memory_size for seated in seats))
        self._memories = aligned_zeros(self._players.size * memory_stride, np.uint8)
        offsets = np.arange(self._players.size).reshape(self._players.shape) * memory_stride
        self._players["memory"] = address(self._memories) + offsets
        self._log = np.empty(size * _FIRST_ROOM_A_GAME, loops.LOGGED)
        self._point(players=self._players, stop=stop.byte, log=self._log)
        self._record["log_capacity"] = len(self._log)
        self._record["asked_seats"] = sum(1 << seat for seat in asked_seats)

    def _make_room(self, status: int) -> bool:
        if status == LOG_FULL:
            self._log = np.resize(self._log, 2 * len(self._log))
            self._record["log"], self._record["log_capacity"] = address(self._log), len(self._log)
        return status == LOG_FULL or super()._make_room(status)

    @property
    def deciding(self) -> bool:
        """After `advance` has raised: whether the error came from a policy."""
        return bool(self._record["deciding"])

    @property
    def current_game(self) -> int:
        return int(self._record["next_slot"])

    def played(self) -> Played:
        log = self._log[: self._record["log_used"]]
        ends = np.cumsum(np.bincount(log["slot"], minlength=len(self.slots)))
        return Played(self.rows(), log["code"][np.argsort(log["slot"], kind="stable")], ends)
