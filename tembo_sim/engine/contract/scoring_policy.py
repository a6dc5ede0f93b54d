"""A policy that scores its moves, and so has dials that make it weak in the ways that people are."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import (
    BuiltinPolicy,
    CompiledPolicy,
    PolicyParameters,
    VersionedParameters,
    any_game_choose_entry,
)
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.core.weakness import MOST_BLIND_SPOTS, SCORES, UNSCORED, WEAKNESS, choose_weakly
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import address, aligned_zeros, whole_lines

_CHOOSE_WEAKLY = any_game_choose_entry(choose_weakly)
_RANKS_IN_REACH = 8  # at full imprecision, for a policy whose scores only rank the moves
_PASSED_OVER = 10  # how far below the worst scored move `plain_scores` puts those that were not considered
_IS_BLIND_SPOT = {"blind_spot": True}


def blind_spot(remark: str, default: float = 0.0) -> Any:
    """A parameter: the share of decisions of which the remark is true, as in "overlooks the lions"."""
    return Field(default, ge=0, le=1, description=remark, json_schema_extra=dict(_IS_BLIND_SPOT))


class ScoringParameters(PolicyParameters):
    imprecision: float = Field(0.0, ge=0, le=1, description="picks good moves, but not always the best")
    plausible: tuple[dict[str, float], ...] = Field(
        (), description="the dials of each table that `calibrate` found plausible; `tune` and `compare` try them"
    )


class VersionedScoringParameters(VersionedParameters, ScoringParameters):
    pass


def score_entry(function: Callable[..., Any], rules: Rules) -> Entry:
    """Compile `function(tables, view, moves, player, out)`, which fills `out.score` for each of the moves."""
    return Entry(function, None, rules.tables_dtype, rules.state_dtype, rules.moves_dtype, PLAYER, SCORES)


def scores_size(match: Match) -> int:
    return 8 + 8 * match.game.rules.moves_dtype["code"].shape[0]


def _score_rows(
    scorer: CompiledPolicy, match: Match, view: np.ndarray, moves: Sequence[int] | np.ndarray, masks: Sequence[int]
) -> np.ndarray:
    listed = np.empty(1, match.game.rules.moves_dtype)
    listed["count"], listed["code"][0, : len(moves)] = len(moves), moves
    memory, scratch = (aligned_zeros(size, np.uint8) for size in (scorer.memory_size, scorer.scratch_size))
    player, out = np.zeros(1, PLAYER), np.empty(1, SCORES)
    player["seat"], player["rules"] = match.game.rules.seat(match.tables[0], view[0]), address(match.bound_rules)
    player["parameters"] = 0 if scorer.parameters is None else address(scorer.parameters)
    player["memory"], player["scratch"] = address(memory), address(scratch)
    arguments, rows = (match.tables[0], view[0], listed[0], player[0], out[0]), np.empty((len(masks), len(moves)))
    for row, mask in zip(rows, masks, strict=True):
        out["overlooked"] = mask
        scorer.choose(*arguments)
        row[:] = out["score"][0, : len(moves)]
    return rows


def plain_scores(scorer: CompiledPolicy, match: Match, view: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """A number for every move, with nothing overlooked."""
    (scores,) = _score_rows(scorer, match, view, moves, [0])
    return np.where(scores == UNSCORED, scores[scores != UNSCORED].min() - _PASSED_OVER, scores)


class ScoringPolicy(BuiltinPolicy):
    """Give it a `scorer`. Its parameters may declare blind spots, which the scorer is told of in `out.overlooked`."""

    parameters_model: ClassVar[type[PolicyParameters]] = ScoringParameters
    # How far behind the best a picked move may score at full imprecision. None if its scores only rank the moves.
    score_range: ClassVar[float | None] = None
    # How many blind spots it had when it was released. Later ones draw no random number while they are all at 0, so
    # that adding them changes no game.
    _first_blind_spots: ClassVar[int] = MOST_BLIND_SPOTS

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        """As `build`, but with a `score_entry` in place of the entry that chooses."""
        raise NotImplementedError

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy | None:
        """Its own way to choose when every dial is at 0. Without one, it picks at random among the best scores."""
        return None

    @property
    def blind_spots(self) -> list[str]:
        fields = self.parameters_model.model_fields
        return [name for name, field in fields.items() if field.json_schema_extra == _IS_BLIND_SPOT]

    @property
    def dials(self) -> dict[str, str]:
        """Each kind of weakness, from 0 to 1, with the remark that describes it."""
        fields = self.parameters_model.model_fields
        return {name: fields[name].description or name for name in ("imprecision", *self.blind_spots)}

    def reach(self, imprecision: Any) -> Any:
        return 1 + imprecision * _RANKS_IN_REACH if self.score_range is None else imprecision * self.score_range

    def pick_chances(self, scores: np.ndarray, imprecision: float) -> np.ndarray:
        """The chance that it picks each move, from scores along the last axis. `choose_weakly` draws by these."""
        if self.score_range is None:
            gaps = np.apply_along_axis(lambda row: np.unique(-row, return_inverse=True)[1], -1, scores)
        else:
            gaps = scores.max(-1, keepdims=True) - scores
        weights = np.maximum(0, 1 - gaps / max(self.reach(imprecision), 1e-12)) ** 4 * (scores > UNSCORED)
        return weights / weights.sum(-1, keepdims=True)

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        chances = [getattr(parameters, name) for name in self.blind_spots]
        if not (parameters.imprecision or any(chances)) and (best := self.at_its_best(match, parameters, files)):
            return best
        if len(chances) > MOST_BLIND_SPOTS:
            raise TypeError(f"a policy can have at most {MOST_BLIND_SPOTS} blind spots")
        if not any(chances[self._first_blind_spots :]):
            chances = chances[: self._first_blind_spots]
        scorer, weakness = self.scorer(match, parameters, files), np.zeros(1, WEAKNESS)
        weakness["scorer"] = scorer.choose.address
        weakness["parameters"] = 0 if scorer.parameters is None else address(scorer.parameters)
        weakness["scores_offset"] = offset = whole_lines(scorer.scratch_size)
        weakness["reach"], weakness["ranks_only"] = self.reach(parameters.imprecision), self.score_range is None
        weakness["blind_spots"], weakness["chance"][0, : len(chances)] = len(chances), chances
        return CompiledPolicy(
            _CHOOSE_WEAKLY, weakness, scorer.memory_size, offset + scores_size(match), scorer.blind, refers_to=scorer
        )

    def scores_overlooking(
        self,
        match: Match,
        parameters: Any,
        files: Mapping[str, bytes],
        view: np.ndarray,
        moves: Sequence[int] | np.ndarray,
        masks: Sequence[int],
    ) -> np.ndarray:
        """A row of scores for each mask of blind spots, UNSCORED for a move that it would not consider."""
        return _score_rows(self.scorer(match, parameters, files), match, view, moves, masks)

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> np.ndarray | None:
        return plain_scores(self.scorer(match, parameters, files), match, view, moves)
