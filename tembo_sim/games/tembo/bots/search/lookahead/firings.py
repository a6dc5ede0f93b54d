"""Add to a move's score what the rules that it fires do for the next position, and what it does for side goals."""

import math

from tembo_sim.engine.core.records import Moves, Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembo.bots.search.lookahead.goals import FATAL, worth_of_progress
from tembo_sim.games.tembo.bots.search.lookahead.workspace import (
    A_POINT,
    KINDS_OF_FIRING,
    SEEN_BY_NETWORKS,
    add_to_shortlist,
    appraise,
)
from tembo_sim.games.tembo.bots.search.rollouts import play_and_decline, roll_out
from tembo_sim.games.tembo.rules.idle import difference
from tembo_sim.games.tembo.rules.moves import TOKEN_PLACE, TOKEN_ROTATE, kind_of
from tembo_sim.games.tembo.rules.state import STATE_SIZE

_SCORE_RANGE = 14.0  # a move that scores this far below the best is left as it is, but for goals that end the game


@kernel
def _play_from(work: Record, start: Record, move: int, after: Record) -> None:
    copy_bytes(after, start, STATE_SIZE)
    play_and_decline(work.box, after, move)
    after.triggers = after.decisions = 0  # these differ with the rules, and say nothing about the position


@kernel
def _hash_of_firings(tables: Tables, work: Record, move: int) -> int:
    """A hash of the difference that the rules make to the position after the move; 0 if they make none.

    It does not depend on which rules made the difference, so rewording them, or adding idle ones, changes nothing.
    """
    world, after, muted, has_acted = work.world, work.after, work.after_muted, False
    _play_from(work, world, move, after)
    for index in range(tables.rule_count):
        has_acted |= after.fired[index] != world.fired[index] or after.in_force_for[index] != world.in_force_for[index]
    if not has_acted:
        return 0
    _play_from(work, work.muted, move, muted)
    return difference(after, muted, SEEN_BY_NETWORKS) ^ (after.pieces_led - muted.pieces_led)


@kernel
def _worth_of_firings(tables: Tables, view: View, moves: Moves, work: Record, move: int) -> float:
    key = _hash_of_firings(tables, work, move)
    if key == 0:
        return 0.0
    for kind in range(work.kinds):
        if work.firings[kind] == key:
            return work.worth[kind]
    appraise(tables, view, moves, work)
    gain = roll_out(tables, work.box, work.world, move, 0) - roll_out(tables, work.box, work.muted, move, 0)
    kind = min(work.kinds, KINDS_OF_FIRING - 1)
    work.firings[kind], work.worth[kind], work.kinds = key, gain / work.unit, kind + 1
    return work.worth[kind]


@kernel
def _spends_token(move: int) -> bool:
    return TOKEN_PLACE <= kind_of(move) <= TOKEN_ROTATE


@kernel
def _add_credits(moves: Moves, work: Record, workspace: Record, best: int) -> int:
    """Add `work.credits` to the scores, and return the best move's place."""
    shortlist, scores = workspace.shortlist, workspace.scores
    before = after = -math.inf  # the best action's score
    for place in range(shortlist.count):
        score = scores[place]
        scores[place] += work.credits[place] / A_POINT
        if not _spends_token(moves.code[shortlist.index[place]]):
            before, after = max(before, score), max(after, scores[place])
    for place in range(shortlist.count):
        if _spends_token(moves.code[shortlist.index[place]]) and before > -math.inf:  # an action still follows it
            scores[place] += after - before
    for place in range(shortlist.count):
        best = place if scores[place] > scores[best] else best
    return best


@kernel
def credit_firings(
    tables: Tables, view: View, moves: Moves, work: Record, workspace: Record, best: int, chance: float
) -> int:
    """Add what the rules of `work.world` make of each move to its score, and return the best move's place."""
    copy_bytes(work.muted, work.world, STATE_SIZE)
    work.muted.triggers = work.kinds = 0
    for place in range(workspace.shortlist.count):
        work.credits[place] = 0.0
    ceiling, floor, top = math.inf, workspace.scores[best] - _SCORE_RANGE, -math.inf
    while floor < ceiling:  # a penalty on the best actions brings others into range
        for place in range(workspace.shortlist.count):
            move, score = moves.code[workspace.shortlist.index[place]], workspace.scores[place]
            if floor <= score < ceiling:
                work.credits[place] = chance * _worth_of_firings(tables, view, moves, work, move)
                top = top if _spends_token(move) else max(top, score + work.credits[place] / A_POINT)
        ceiling, floor = floor, top - _SCORE_RANGE
    return _add_credits(moves, work, workspace, best)


@kernel
def _progress_of(tables: Tables, view: View, moves: Moves, work: Record, index: int, goals: int) -> float:
    copy_bytes(work.after, work.quiet, STATE_SIZE)
    play_and_decline(work.box, work.after, moves.code[index])
    return worth_of_progress(tables, view, moves, work, work.after, goals)


@kernel
def credit_progress(tables: Tables, view: View, moves: Moves, work: Record, workspace: Record, best: int) -> int:
    """Add what each move does for the side goals, beyond what the best one does, and return the best move's place."""
    shortlist = workspace.shortlist
    usual = _progress_of(tables, view, moves, work, shortlist.index[best], tables.aims)
    usual_to_end = worth_of_progress(tables, view, moves, work, work.after, tables.endings)
    for place in range(shortlist.count):
        is_near, gain = workspace.scores[best] - workspace.scores[place] <= _SCORE_RANGE, 0.0
        if is_near or tables.endings:
            index = shortlist.index[place]
            gain = _progress_of(tables, view, moves, work, index, tables.aims if is_near else tables.endings)
            if not _spends_token(moves.code[index]):  # after a token, the best action is still to come
                gain -= usual if is_near else usual_to_end
        workspace.progress[place], work.credits[place] = gain, gain / work.unit if gain != 0 else 0.0
    best = _add_credits(moves, work, workspace, best)
    if usual == FATAL and _progress_of(tables, view, moves, work, shortlist.index[best], 0) == FATAL:
        for index in range(moves.count):  # all that were worth scoring lose, so any other is better
            if _progress_of(tables, view, moves, work, index, 0) != FATAL:
                return add_to_shortlist(workspace, index, workspace.scores[best] + _SCORE_RANGE, -FATAL, best)
    return best
