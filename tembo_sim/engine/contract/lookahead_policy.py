"""`lookahead` as a built-in policy: its parameters, its base, and the layout of its scratch space."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.base_game import AnyGame
from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import (
    BuiltinPolicy,
    CompiledPolicy,
    PolicySpec,
    VersionedParameters,
    any_game_choose_entry,
    fill_player,
    searches,
)
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy, scores_size
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.memory import lay_out, whole_lines
from tembo_sim.engine.search.lookahead import MOST_RIVALS, PLAN, WORK, choose_by_lookahead

_CHOOSE_BY_LOOKAHEAD = any_game_choose_entry(choose_by_lookahead)
_SIMULATIONS_A_RIVAL, _SIMULATIONS_A_SCORED_RIVAL = 12, 50


class LookaheadParameters(VersionedParameters):
    base: str | None = Field(None, description="the compiled policy that it improves on: built in, or file.py:name")
    minimise: str | None = Field(None, description="a result column or an outcome to make low, in place of winning")
    maximise: str | None = Field(None, description="the same, to make high")
    simulations: int = Field(400, ge=1, le=100_000, description="the budget: simulations for each decision")


def base_of(game: AnyGame, spec: PolicySpec) -> PolicySpec:
    """The policy to improve on. By default it is the game's default policy, or its rollout policy if that searches."""
    if spec.base is not None:
        return spec.base
    default = game.rollout_policy if searches(game.policy(game.default_policy)) else game.default_policy
    return PolicySpec(spec.parameters.get("base") or default)


class Lookahead(BuiltinPolicy):
    summary = "plays its base policy's move unless paired rollouts clearly show a better one"
    parameters_model = LookaheadParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        """On a built-in base at its defaults. A line-up, which may have any base, calls `build_on`."""
        base = match.game.policy(base_of(match.game, PolicySpec("", dict(parameters))).name)
        given = base.parameters_model.model_validate({})
        return self.build_on(match, parameters, base, given, {}, base.build(match, given, {}))

    def build_on(
        self,
        match: Match,
        parameters: LookaheadParameters,
        base: BuiltinPolicy,
        given: Any,
        files: Mapping[str, bytes],
        built: CompiledPolicy,
    ) -> CompiledPolicy:
        """`built` is the base, with the parameters `given` and its `files`."""
        scorer = base.scorer(match, given, files) if isinstance(base, ScoringPolicy) else None
        if scorer and scorer.choose._declared[2] != match.game.rules.state_dtype:  # it scores a game within this one
            scorer = None
        return self.build_from(match, parameters, given, built, scorer, base.can_estimate(match, given, files))

    def build_from(
        self,
        match: Match,
        parameters: LookaheadParameters,
        given: Any,
        built: CompiledPolicy,
        scorer: CompiledPolicy | None,
        can_estimate: bool,
    ) -> CompiledPolicy:
        game, plan = match.game, np.zeros(1, PLAN)
        goal = goal_of(game, parameters.minimise, parameters.maximise)
        a_rival = _SIMULATIONS_A_SCORED_RIVAL if scorer else _SIMULATIONS_A_RIVAL
        plan["most_rivals"] = np.clip(parameters.simulations // a_rival, 1, MOST_RIVALS)
        plan["simulations"], plan["cooperative"] = parameters.simulations, game.cooperative
        plan["box"]["goal"] = goal.record(game)
        estimate = built.estimate if goal.is_win else built.estimate_score if goal == goal_of(game) else None
        if estimate and can_estimate:
            plan["box"]["estimate"], plan["least_gain"] = estimate.address, built.least_gains[not goal.is_win]
        fill_player(plan["base"], built)
        plan["base"]["never"], plan["base"]["mistakes"] = game.restriction_mask(given.never), given.mistakes
        if scorer:
            fill_player(plan["scorer"], scorer)
        plan["memory_stride"] = whole_lines(max(built.memory_size, scorer.memory_size if scorer else 0))
        sizes = dict.fromkeys(("world", "state", "seen"), game.rules.state_dtype.itemsize) | {
            "players": match.seats * PLAYER.itemsize,
            "moves": game.rules.moves_dtype.itemsize,
            "row": game.rules.row_dtype.itemsize,
            "memories": match.seats * int(plan["memory_stride"][0]),
            "base_scratch": built.scratch_size,
            "scores": scores_size(match),
            "scorer_scratch": scorer.scratch_size if scorer else 0,
        }
        size = lay_out(plan, WORK.itemsize, sizes)
        return CompiledPolicy(_CHOOSE_BY_LOOKAHEAD, plan, built.memory_size, size, refers_to=(built, scorer))
