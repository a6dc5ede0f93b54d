"""Which move lost it? One game, decision by decision."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import Progress
from tembo_sim.analysis.reviewing.decisions import judge_decisions, judging_policy
from tembo_sim.analysis.reviewing.verdicts import (
    CARDS,
    CAUSES,
    LEAST_BLUNDER,
    SLIPS,
    Verdict,
    as_costly,
    costliest,
    deciding_draw,
    sides,
    verdict,
)
from tembo_sim.engine.contract.goal import Goal, Target, goal_of_policies, is_seat_score, is_team_score
from tembo_sim.engine.contract.lookahead_policy import Lookahead, base_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.columns import NULL
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.engine.lineup import Lineup, holds_gil, parameters_model, policy_cautions, policy_of
from tembo_sim.engine.play import Played
from tembo_sim.experiment.execution.progress import monitor_for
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


def _deed(words: str) -> str:
    """The first sentence of a move's words. The others say what came of it."""
    return words.split(". ")[0].removesuffix(".") + "."


def _in_words(replay: Replay, decisions: pl.DataFrame) -> pl.DataFrame:
    notation, positions = replay.match.game.notation, replay.positions()
    best = map(notation.find_move, positions, decisions["best"])
    return decisions.with_columns(
        move_words=pl.Series(map(notation.move_words, positions, replay.moves)),
        best_words=pl.Series(map(_deed, map(notation.move_words, positions, best))),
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
    spec = judging_policy(game, policy, replay._playing)
    goal = goal_of_policies(game, [spec] if spec.name == "lookahead" else replay._playing)
    if isinstance(policy_of(game, spec), Lookahead):  # a review is itself a look ahead with the base
        spec = base_of(game, spec)
    rollouts = game.insight.review_rollouts if rollouts is None else rollouts
    if not FEWEST_ROLLOUTS <= rollouts <= MOST_ROLLOUTS:
        raise InputError(f"rollouts must be from {FEWEST_ROLLOUTS} to {MOST_ROLLOUTS:,}, not {rollouts}.")
    for caution in policy_cautions(game, replay.match.setup, spec):
        monitor.notice(caution)
    with on_compile(monitor.compiling):
        target = None if holds_gil(game, [spec]) else _target(replay, spec, goal, seed)
        judged = judge_decisions(replay.first, replay.moves, spec, rollouts, seed, jobs, target=target)
        this_deal = _this_deal(replay, spec, max(rollouts, _FEWEST_PLAYS), seed, target)
    table = _in_words(replay, judged).join(this_deal, "seat", maintain_order="left")
    table = table.with_columns(target=pl.lit(str(target))) if target else table
    by_lead = f"They are chances of ending ahead in '{goal.name}', by however little." * is_seat_score(game, goal)
    caveat = formatting.sentences(by_lead, replay._caveat)
    return table.with_columns(caveat=pl.lit(caveat)) if caveat else table


def points(value: float, error: float, sign: str = "") -> str:
    return f"{round(100 * value):{sign}d} ± {max(1, round(100 * error))} points"


def _ending(found: Verdict, result: float) -> str:
    if found.cause is None:
        return "won" if result == 1 else "shared the win"
    worst = costliest(found.decisive)
    not_small = found.cause == SLIPS and worst and worst["cost"] >= LEAST_BLUNDER
    return (
        "lost to several mistakes" if not_small else CAUSES[found.cause]
    ) + ", though that is a close call" * found.close


def _move_and_better(row: formatting.Row) -> str:
    return f'"{_deed(row["move_words"])}" Better was: "{row["best_words"]}"'


def _doubt(decisions: pl.DataFrame, worst: dict[str, Any]) -> str:
    others = as_costly(decisions, worst)
    moves = f"{'Moves' if len(others) > 1 else 'Move'} {formatting.listed(map(str, others), 3)}"
    return f"{moves} may have cost as much." if others else ""


def _costliest_words(decisions: pl.DataFrame) -> str:
    if not (worst := costliest(decisions)):
        return ""
    cost, doubt = points(worst["cost"], worst["cost_error"]), _doubt(decisions, worst)
    opening = f"Move {worst['decision']} {'cost' if doubt else 'cost most,'} {cost}:"
    return formatting.sentences(opening, _move_and_better(worst), doubt)


def _draw_words(decisions: pl.DataFrame) -> str:
    if not (draw := deciding_draw(decisions)):
        return ""
    effect = f"{'added' if draw['luck'] > 0 else 'took'} {points(abs(draw['luck']), draw['luck_error'])}"
    return f'The luck after move {draw["decision"]} {effect}: "{draw["move_words"]}"'


def _earlier_blunder_words(side: pl.DataFrame, decline_start: int) -> str:
    earlier = side.filter(pl.col("decision") < decline_start)
    worst = costliest(earlier)
    if not worst or worst["cost"] < LEAST_BLUNDER:
        return ""
    cost = points(worst["cost"], worst["cost_error"])
    opening = f"Earlier, move {worst['decision']} cost {cost}, but did not lose the game:"
    return formatting.sentences(opening, _move_and_better(worst), _doubt(earlier, worst))


def _side_words(seat: int | None, side: pl.DataFrame, has_winner: bool) -> str:
    found, first = verdict(side), side.row(0, named=True)
    who, start = "the team" if seat is None else f"seat {seat}", found.decisive.row(0, named=True)
    later = start["decision"] > first["decision"] and start["chance"] > 0
    decline = f", and the decline that lost it began at move {start['decision']}, from {start['chance']:.0%}" * later
    events = [_costliest_words(found.decisive), _draw_words(found.decisive)]
    words = [
        f"{formatting.capital(who)} {_ending(found, first['result']) if has_winner else 'did not win'}.",
        f"It started with a chance of {first['chance']:.0%}{decline}.",
        *(reversed(events) if found.cause == CARDS else events),
        _earlier_blunder_words(side, start["decision"]),
    ]
    deal = {"share": True, "mean": first["deal_chance"], "low": first["deal_low"], "high": first["deal_high"]}
    words.append(f"Played by {first['deal_policy']}, {who} wins this very deal {formatting.level(deal)} of the time.")
    return formatting.sentences(*words)


def describe_review(table: pl.DataFrame) -> str:
    """What lost the game, and how often strong play wins the same deal. Each rival seat has a line of its own."""
    has_winner = "others" not in table or table["result"].sum() > 0
    findings = "\n".join(_side_words(seat, side, has_winner) for seat, side in sides(table).items())
    if "target" in table:
        findings = f"The bot seldom wins, so here to win is to end with {table['target'][0]}, its median. {findings}"
    chances = f"Chances are those of {table['policy'][0]} playing on."
    return formatting.sentences(findings, chances, formatting.caveat(table))
