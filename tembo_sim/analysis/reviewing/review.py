"""Which move lost it? One game, decision by decision."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import Progress
from tembo_sim.analysis.reviewing.decisions import judge_decisions, judging_policy
from tembo_sim.analysis.reviewing.finding import deed
from tembo_sim.engine.contract.goal import Goal, Target, goal_of_policies, is_seat_score, is_team_score
from tembo_sim.engine.contract.lookahead_policy import Lookahead, base_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Played
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.columns import NULL
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import Lineup, holds_gil, parameters_model, policy_cautions, policy_of
from tembo_sim.experiment.execution.progress import monitor_for, watched
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.statistics.intervals import wilson

FEWEST_ROLLOUTS, MOST_ROLLOUTS = 10, 100_000
# For a policy with little or no chance in it, gentlest first.
_VARIATIONS: tuple[dict[str, float], ...] = ({}, {"imprecision": 0.05}, {"mistakes": 0.02})
_SELDOM = 0.1  # a win rate below which chances of winning say little about moves
_FEWEST_PLAYS, _PLAYS_TO_SEE_VARIATION = 200, 20


def _play(match: Match, spec: PolicySpec, seed: int, plays: int) -> Played:
    return Lineup(match, [spec] * match.seats).play(seed, np.zeros(plays, int), np.arange(plays))


def _varied(match: Match, spec: PolicySpec, seed: int) -> PolicySpec:
    """The policy, made just unsteady enough that most of its plays of one deal are different games."""
    known = parameters_model(match.game, spec).model_fields
    for variation in (each for each in _VARIATIONS if each.keys() <= known.keys()):
        varied = replace(spec, parameters={**spec.parameters, **variation})
        played = _play(match, varied, seed, _PLAYS_TO_SEE_VARIATION)
        different = {played.moves_of(play).tobytes() for play in range(_PLAYS_TO_SEE_VARIATION)}
        if 2 * len(different) > _PLAYS_TO_SEE_VARIATION:
            break
    return varied


def _target(replay: Replay, spec: PolicySpec, goal: Goal, seed: int) -> Target | None:
    """The policy's median score, if the team plays for one and the policy seldom wins."""
    match = Match(replay.match.game, replay.match.setup)
    if not is_team_score(match.game, goal):
        return None
    rows = Lineup(match, [spec] * match.seats).play(seed, np.arange(_FEWEST_PLAYS), np.zeros(_FEWEST_PLAYS, int)).rows
    scores = rows[goal.name]
    if rows["won"].mean() >= _SELDOM or not np.isfinite(scores).all() or NULL in scores:
        return None
    return Target(goal, float(np.sort(scores)[len(scores) // 2]))


def _this_deal(replay: Replay, spec: PolicySpec, plays: int, seed: int, target: Target | None) -> pl.DataFrame:
    """For each seat, its share of the wins when the policy plays the game's own cards, in their own order."""
    match = replay.match.starting_at(replay.first)
    varied = _varied(match, spec, seed)
    rows = _play(match, varied, seed, plays).rows
    if match.game.cooperative:
        shares = [target.is_met(rows[target.goal.name]) if target else rows["won"]] * match.seats
    else:
        shares = [rows["win_share"][:, seat] for seat in range(match.seats)]
    wins = np.nansum(shares, axis=1)
    low, high = wilson(wins, plays)
    found = {"seat": range(match.seats), "deal_chance": wins / plays, "deal_low": low, "deal_high": high}
    return pl.DataFrame(found).with_columns(policy=pl.lit(spec.label), deal_policy=pl.lit(varied.label))


def _in_words(replay: Replay, decisions: pl.DataFrame) -> pl.DataFrame:
    notation, positions = replay.match.game.notation, replay.positions()
    best = map(notation.find_move, positions, decisions["best"])
    return decisions.with_columns(
        move_words=pl.Series(map(notation.move_words, positions, replay.moves)),
        best_words=pl.Series(map(deed, map(notation.move_words, positions, best))),
    )


def review(
    replay: Replay,
    *,
    policy: Any = None,
    rollouts: int | None = None,
    seed: int = 1,
    jobs: int | None = None,
    progress: Progress = None,
) -> pl.DataFrame:
    """A row a decision: the chance of winning if `policy` played on, the move's cost, the best move, and its luck."""
    if not isinstance(replay, Replay):
        raise InputError("review takes one game, such as results.replay(cell, deal) or one of read_records(file).")
    replay.check_rules()
    game, monitor = replay.match.game, monitor_for(progress)
    if replay.match.pin is None:  # a record may order a hand otherwise, and must get the same review as its run
        deal = game.notation.deal_summary(replay.first)
        replay = replace(replay, first=game.notation.first_position(replay.match, deal))
    spec = judging_policy(game, policy, replay._playing)
    goal = goal_of_policies(game, [spec] if spec.name == "lookahead" else replay._playing)
    if isinstance(policy_of(game, spec), Lookahead):  # a review is itself a look ahead with the base
        spec = base_of(game, spec)
    rollouts = game.insight.review_rollouts if rollouts is None else rollouts
    if not FEWEST_ROLLOUTS <= rollouts <= MOST_ROLLOUTS:
        raise InputError(f"rollouts must be from {FEWEST_ROLLOUTS} to {MOST_ROLLOUTS:,}, not {rollouts}.")
    for caution in policy_cautions(game, replay.match.setup, spec):
        monitor.notice(caution)
    with watched(monitor, jobs):
        target = None if holds_gil(game, [spec]) else _target(replay, spec, goal, seed)
        judged = judge_decisions(replay.first, replay.moves, spec, rollouts, seed, jobs, target=target)
        this_deal = _this_deal(replay, spec, max(rollouts, _FEWEST_PLAYS), seed, target)
    table = _in_words(replay, judged).join(this_deal, "seat", maintain_order="left")
    table = table.with_columns(target=pl.lit(str(target))) if target else table
    by_lead = f"They are chances of ending ahead in '{goal.name}', by however little." * is_seat_score(game, goal)
    caveat = formatting.sentences(by_lead, replay._caveat)
    return table.with_columns(caveat=pl.lit(caveat)) if caveat else table
