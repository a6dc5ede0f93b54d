"""Each decision of one game, judged by rollouts from what its player could see."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import Target
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.evaluator import MoveEvaluator, standard_error
from tembo_sim.engine.lineup import holds_gil, policy_cautions
from tembo_sim.engine.search.rollouts import OWN_MOVE
from tembo_sim.experiment.execution.executor import cores
from tembo_sim.experiment.reading import read_policy
from tembo_sim.experiment.reading.ladders import ladder_of

_MEASURING_TO_CHOOSING = 4  # the samples that measure a move, for each one that chooses the best
_SAMPLES_TO_SEE_CHANCE = 32


def judging_policy(game: Game, policy: Any = None, playing: Sequence[PolicySpec] = ()) -> PolicySpec:
    """Who plays on: by default the highest rung of the ladder that is compiled and does not search."""
    if not game.has_decisions:
        raise CannotAnswer(f"{game.name} has no decisions, so there is no move to judge.")
    if policy is None:
        rungs = [PolicySpec(game.rollout_policy), *(rung for rung in ladder_of(game, playing) if rung.name != "random")]
        return [rung for rung in rungs if not game.insight.is_slow(game, rung) and not holds_gil(game, [rung])][-1]
    spec, *others = read_policy(game, policy)
    if others:
        raise InputError("one policy plays on for every seat. Name one, not a list.")
    return spec


@dataclass(frozen=True)
class _Judged:
    """One decision. Each array has the mover's result in every sample."""

    best: Move
    before: np.ndarray  # if the policy had moved
    played: np.ndarray
    with_best: np.ndarray
    as_policy: bool  # whether the policy made this very move in every sample
    after: np.ndarray | None  # once its cards were drawn; None if the next decision's `before` says it


def _has_no_chance(view: Position) -> bool:
    return len({view.sample(key).state.tobytes() for key in range(_SAMPLES_TO_SEE_CHANCE)}) == 1


def _judge(
    evaluator: MoveEvaluator, before: Position, move: Move, after: Position, samples: int, key: int, short: bool
) -> _Judged:
    """Every decision is measured with `key`, so a move that draws nothing meets the same decks as the next."""
    seat, view, best = before.seat, before.observe(before.seat), move
    if len(view.legal_moves()) > 1:
        best = evaluator.better_move(view, move, max(8, samples // _MEASURING_TO_CHOOSING), key + 1)
    own, played, with_best = evaluator.results(view, seat, [OWN_MOVE, move, best], samples, key, short)
    later, rivals = None, not before.match.game.cooperative
    if rivals and _has_no_chance(view):
        later = played["result"]
    elif after.over:
        later = np.full(samples, evaluator.result(after, seat))
    elif rivals and after.seat != seat:
        later = evaluator.results(after.observe(seat), seat, [OWN_MOVE], samples, key, short)[0]["result"]
    return _Judged(best, own["result"], played["result"], with_best["result"], bool((own["move"] == move).all()), later)


def _in_threads(
    evaluator: MoveEvaluator, task: Callable[[int], _Judged], count: int, jobs: int | None
) -> list[_Judged]:
    evaluator.compile()
    with ThreadPoolExecutor(cores(jobs)) as threads:
        try:
            return list(threads.map(task, range(count)))
        except BaseException:
            evaluator.stop.set()
            raise


def _estimate(name: str, values: np.ndarray, exact: bool = False) -> dict[str, float]:
    return {name: float(values.mean()), f"{name}_error": 0.0 if exact else standard_error(values)}


def _row(number: int, position: Position, move: Move, judged: _Judged, after: np.ndarray) -> dict[str, Any]:
    game, view = position.match.game, position.observe(position.seat)
    best, cost = judged.best, _estimate("cost", judged.with_best - judged.played, exact=judged.best == move)
    # Cutting off only at zero would count half of all noise as cost.
    if cost["cost"] <= cost["cost_error"]:
        best, cost["cost"] = move, 0.0
    return {
        "decision": number + 1,
        "turn": game.insight.turn(position, number),
        "seat": position.seat,
        "options": len(position.legal_moves()),
        "move": game.notation.move_text(position, move),
        "kind": game.insight.move_kind(view, move),
        **_estimate("chance", judged.before),
        **cost,
        "best": game.notation.move_text(position, best),
        "best_kind": game.insight.move_kind(view, best),
        **_estimate("choice", judged.played - judged.before, exact=judged.as_policy),
        **_estimate("luck", after - judged.played, exact=np.shares_memory(after, judged.played)),
    }


def _with_others(table: pl.DataFrame) -> pl.DataFrame:
    """What the other seats' turns did to the mover's chance, up to its next decision."""
    later = pl.col("chance").shift(-1).over("seat").fill_null(pl.col("result"))
    return table.with_columns(others=later - pl.sum_horizontal("chance", "choice", "luck"))


def judge_decisions(
    first: Position,
    moves: Sequence[Move],
    spec: PolicySpec,
    samples: int,
    seed: int,
    jobs: int | None,
    quick: bool = False,
    target: Target | None = None,
) -> pl.DataFrame:
    """A row a decision. Short rollouts choose the best move, and in a `quick` review they measure too."""
    match, positions, view = first.match, [first, *first.after_each(moves)], first.observe(first.seat)
    evaluator, short = MoveEvaluator(match, spec, target), quick and not policy_cautions(match.game, match.setup, spec)
    # Games that look different get different samples, and nothing hidden has a say in them.
    key = zlib.crc32(str(seed).encode() + view.state.tobytes())

    def judge(number: int) -> _Judged:
        return _judge(evaluator, positions[number], moves[number], positions[number + 1], samples, key, short)

    judged = _in_threads(evaluator, judge, len(moves), jobs)
    table = pl.DataFrame(
        _row(
            number, positions[number], moves[number], one, judged[number + 1].before if one.after is None else one.after
        )
        | {"result": evaluator.result(positions[-1], positions[number].seat)}
        for number, one in enumerate(judged)
    )
    return table if match.game.cooperative else _with_others(table)
