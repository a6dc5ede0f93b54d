"""`ismcts` as a built-in policy: its parameters, and the layout of its scratch space."""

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
    VersionedParameters,
    any_game_choose_entry,
    fill_player,
    named_version,
    searches,
)
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.memory import address, lay_out, whole_lines
from tembo_sim.engine.search.simulation import PLAN, WORK, choose_by_search
from tembo_sim.engine.search.tree import NODE

_CHOOSE_BY_SEARCH = any_game_choose_entry(choose_by_search)


class SearchParameters(VersionedParameters):
    simulations: int = Field(200, ge=1, le=100_000, description="the budget: simulations for each decision")
    exploration: float = Field(0.7, ge=0, le=10, description="how readily it tries moves that look worse so far")
    rounds: int = Field(
        8, ge=0, le=100, description="rounds to look ahead in a game with a running score; 0 plays to the end"
    )
    rollouts: str | None = Field(None, description="the built-in policy that plays on beyond the tree")
    rollouts_version: int | None = Field(
        None, ge=1, description="its version: by default the newest, or 1 if the search's own `version` is given"
    )


class TreeSearch(BuiltinPolicy):
    summary = "information-set Monte Carlo tree search, the same for every game"
    parameters_model = SearchParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        game, quick = match.game, rollout_policy(match.game, parameters)
        rollout = quick.build(match, quick.parameters_model.model_validate({}), {})
        plan = np.zeros(1, PLAN)
        plan["simulations"], plan["exploration"] = parameters.simulations, parameters.exploration
        plan["capacity"] = 2 << parameters.simulations.bit_length()
        plan["cooperative"] = game.cooperative
        plan["goal"] = (goal := goal_of(game)).record(game)
        if game.running_score and goal.is_win:
            row = np.zeros(1, game.rules.row_dtype)
            plan["score_offset"] = address(row["score"]) - address(row)
            plan["score_is_float"] = row["score"].dtype.kind == "f"
            plan["turns"] = parameters.rounds * match.seats
        fill_player(plan["rollout_player"], rollout)
        plan["memory_stride"] = whole_lines(rollout.memory_size)
        return CompiledPolicy(_CHOOSE_BY_SEARCH, plan, scratch_size=_lay_out(match, plan, rollout), refers_to=rollout)


def rollout_version(game: AnyGame, parameters: SearchParameters) -> tuple[str, int]:
    """The rollout policy's name and version. A search that names its version keeps the rollouts that it had then."""
    name = parameters.rollouts or game.rollout_policy
    by_default = 1 if named_version(dict(parameters)) else game.default_version(name)
    return name, parameters.rollouts_version or by_default


def rollout_policy(game: AnyGame, parameters: SearchParameters) -> BuiltinPolicy:
    name, version = rollout_version(game, parameters)
    policy = game.policy(name, version)
    if searches(policy):
        raise InputError(f"'{name}' searches, so it is too slow for rollouts: name a policy that does not")
    return policy


def _lay_out(match: Match, plan: np.ndarray, rollout: CompiledPolicy) -> int:
    """Write each part's offset to the plan, and give the size of the whole."""
    rules = match.game.rules
    sizes = {
        "state": rules.state_dtype.itemsize,
        "seen": rules.state_dtype.itemsize,
        "moves": rules.moves_dtype.itemsize,
        "row": rules.row_dtype.itemsize,
        "nodes": int(plan["capacity"][0]) * NODE.itemsize,
        "players": match.seats * PLAYER.itemsize,
        "memories": match.seats * whole_lines(rollout.memory_size),
        "rollout_scratch": rollout.scratch_size,
    }
    return lay_out(plan, WORK.itemsize, sizes)
