"""All that users' policies can reach of a match: its set-up, and the means to describe what a seat sees."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tembo_sim.engine.batch.feature_loops import BOUND_FEATURES, DESCRIBE_EVERY_MOVE, DESCRIBE_EVERY_POSITION
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.play import Seated, lone_choice
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.features import Feature, move_row_dtype
from tembo_sim.engine.jit.memory import address, aligned_zeros, whole_lines


def blank_states(match: Match, count: int) -> np.ndarray:
    """Zeroed bytes, a row a state. Each starts on a cache line, as a lone state does."""
    stride = whole_lines(match.game.rules.state_dtype.itemsize)
    return aligned_zeros(count * stride, np.uint8).reshape(count, stride)


def position_of(match: Match, state: np.ndarray) -> Position:
    """A position of its own from one row of `blank_states`."""
    position = match.blank()
    position.state.view(np.uint8)[:] = state[: position.state.nbytes]
    return position


class Observer:
    def __init__(self, match: Match) -> None:
        # A pin holds a whole deal, hidden cards included, so users' policies must not reach a pinned match.
        self.match = match if match.pin is None else Match(match.game, match.setup)
        game = match.game
        self.views, self.notation = game.views, game.notation
        moves, position = self.views.move_features, self.views.position_features
        by_restriction = tuple(Feature(name, f"1 if it {meaning}") for name, meaning in game.restrictions.items())
        self.move_features = by_restriction if moves is None else moves.features
        self.matrix_features = self.move_features if moves is None else moves.in_matrix
        self.move_dtype = move_row_dtype(self.move_features)
        self.position_dtype = position.dtype if position else self.views._state_as_features(game.rules.state_dtype)
        self.workspace_size = 0 if moves is None else moves.workspace_size
        self._advisers: dict[str, tuple[BuiltinPolicy, Any]] = {}

    @cached_property
    def bound(self) -> np.ndarray:
        """One BOUND_FEATURES record. This is what compiles the game's features."""
        moves, position = self.views.move_features, self.views.position_features
        entries = self.match.game.rules.tags, moves and moves.prepare, moves and moves.describe
        addresses = [entry.address if entry else 0 for entry in (*entries, position and position.describe)]
        sizes = self.move_dtype.itemsize, self.position_dtype.itemsize
        return np.array([(address(self.match.tables), *addresses, *sizes)], BOUND_FEATURES)

    def compile(self) -> None:
        self.move_rows(blank_states(self.match, 0), np.zeros(0, np.int64), np.zeros(0, np.int32))
        DESCRIBE_EVERY_POSITION.compiled()

    def move_rows(self, views: np.ndarray, counts: np.ndarray, codes: np.ndarray) -> np.ndarray:
        rows, workspace = np.empty(len(codes), self.move_dtype), aligned_zeros(self.workspace_size, np.uint8)
        arrays = map(address, (counts, codes, rows, workspace))
        DESCRIBE_EVERY_MOVE(self.bound[0], len(views), address(views), views.shape[1], *arrays)
        return rows

    def position_rows(self, views: np.ndarray, seats: np.ndarray) -> np.ndarray:
        rows = np.zeros(len(views), self.position_dtype)
        arrays = address(seats), address(rows)
        DESCRIBE_EVERY_POSITION(self.bound[0], len(views), address(views), views.shape[1], *arrays)
        return rows

    def scores(self, name: str, given: Mapping[str, Any], seen: Position, codes: np.ndarray, key: int) -> np.ndarray:
        """A built-in policy's scores for a view's legal moves. With no scores, its choice gets 1, the rest 0."""
        policy, parameters = self._adviser(name, given)
        scores = policy.scores(self.match, parameters, {}, seen.state, codes)
        if scores is not None:
            return scores
        seated = Seated(name, policy.build(self.match, parameters, {}), parameters)
        return np.arange(len(codes)) == lone_choice(seated, seen, codes, key)

    def _adviser(self, name: str, given: Mapping[str, Any]) -> tuple[BuiltinPolicy, Any]:
        label = repr((name, given))
        if label not in self._advisers:
            game = self.match.game
            policy = game.policy(name, game.policy_version(name, given, {}))
            if set(given) & set(policy.file_parameters):
                raise InputError(f"score_by cannot read a file for {name}: a run carries only the policy's own file")
            self._advisers[label] = policy, policy.parameters_model.model_validate(given)
        return self._advisers[label]
