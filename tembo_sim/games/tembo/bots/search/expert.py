"""`expert`: a race between `skilled`'s best moves.

Version 1 races in two rounds (*heats*) with a *rehearsal* between them. That plays through the next few decisions after
each move that survived the first heat, with a quick race at each, and caches the winning moves for the final heat's
rollouts. It showed no gain, so later versions have only the final heat.
"""

import numpy as np

from tembo_sim.engine.core.rng import next_random
from tembo_sim.engine.core.rules import BOUND_RULES, apply_move, observe_state, sample_state
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_at, record_dtype
from tembo_sim.games.tembo.bots.search import move_cache
from tembo_sim.games.tembo.bots.search.move_cache import UNKNOWN, USUAL_MOVE, cache_move, find_cached, path_after
from tembo_sim.games.tembo.bots.search.racing import HEAT, RACE, discount_rollouts, enter_moves, plan_heat, run_heat
from tembo_sim.games.tembo.bots.search.rollouts import SANDBOX, list_allowed, next_move, open_sandbox
from tembo_sim.games.tembo.bots.skilled import EVALUATOR, FULL_SCORES, SCORES, evaluate_moves, look_ahead
from tembo_sim.games.tembo.rules.state import MOVES, OVER, STATE, STATE_SIZE

_LEAST_TO_REHEARSE = 400  # simulations; fewer are better spent on one heat
_QUICK_CANDIDATES = 6
_FIRST_HEAT_SHARE = 0.5  # the first heat's rollouts count for less after a rehearsal, as they had no cached moves

SEARCH = record_dtype(
    ("evaluator", EVALUATOR),
    ("rules", BOUND_RULES),
    *((name, HEAT) for name in ("first", "quick", "final")),
    *((name, "i8") for name in ("candidates", "rehearsal_simulations")),
)

SEARCH_WORKSPACE = record_dtype(
    ("box", SANDBOX),
    *((name, RACE) for name in ("race", "quick")),
    *((name, STATE) for name in ("stage", "stage_seen")),  # the rehearsal's position
    ("stage_moves", MOVES),
    ("rehearsal_left", "i8"),  # rollouts
)


def plan_search(simulations: int, horizon: int, candidates: int, version: int) -> np.ndarray:
    """A SEARCH record that shares out the budget. Its evaluator and rules are left to fill."""
    search, first, rehearsal = np.zeros(1, SEARCH), 0, 0
    if version == 1 and simulations >= _LEAST_TO_REHEARSE:
        first, rehearsal = simulations // 6, 5 * simulations // 12
    search["first"] = plan_heat(first, 4 * horizon // 5, move_cache.FINALISTS, confidence=2.0, indifference=0.015)
    search["quick"] = plan_heat(rehearsal // 15, 3 * horizon // 5, 1, confidence=1.3, indifference=0.03)
    search["final"] = plan_heat(simulations - first - rehearsal, horizon, 1, confidence=1.7, indifference=0.012)
    search["candidates"], search["rehearsal_simulations"] = max(2, min(candidates, 3 * simulations // 8)), rehearsal
    return search


@kernel
def _search_and_cache(tables: Record, search: Record, work: Record, player: Record, path: int) -> None:
    box, quick = work.box, work.quick
    observe_state(box.rules, work.stage, work.stage.seat, work.stage_seen)
    list_allowed(box, work.stage, work.stage_moves)
    best = evaluate_moves(box.evaluator, tables, work.stage_seen, work.stage_moves, box.workspace, FULL_SCORES)
    enter_moves(box, work.stage_moves, best, path, _QUICK_CANDIDATES, quick)
    run_heat(tables, box, work.stage_seen, player, search.quick, quick)
    winner = quick.candidates[0]
    cache_move(box.cache, path, winner.move if winner.behind > 0 else USUAL_MOVE, winner.behind)
    work.rehearsal_left -= quick.spent


@kernel
def _rehearse_move(tables: Record, search: Record, work: Record, player: Record, move: int) -> None:
    box, stage, path = work.box, work.stage, work.race.path
    copy_bytes(stage, work.race.world, STATE_SIZE)
    for _ in range(move_cache.REHEARSAL_DEPTH):
        apply_move(box.rules, stage, move)
        if stage.phase == OVER or work.rehearsal_left < search.quick.simulations:
            return
        path = path_after(path, move, stage)
        if find_cached(box.cache, path) == UNKNOWN:
            _search_and_cache(tables, search, work, player, path)
        move = next_move(tables, box, stage, find_cached(box.cache, path), SCORES)


@kernel
def _rehearse(tables: Record, view: Record, search: Record, work: Record, player: Record) -> None:
    race, work.rehearsal_left = work.race, search.rehearsal_simulations
    for _ in range(move_cache.REHEARSALS):
        sample_state(work.box.rules, view, next_random(player), race.world)
        for place in range(race.count):
            _rehearse_move(tables, search, work, player, race.candidates[place].move)
    discount_rollouts(race, _FIRST_HEAT_SHARE)


@kernel
def choose_expert(tables: Record, view: Record, moves: Record, player: Record) -> int:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_WORKSPACE, player.scratch)
    box, race = work.box, work.race
    open_sandbox(box, search.evaluator, search.rules, tables, player.never)
    best = evaluate_moves(box.evaluator, tables, view, moves, box.workspace, FULL_SCORES)
    best = look_ahead(box.evaluator, tables, view, moves, player, box.workspace, best)
    enter_moves(box, moves, best, 0, search.candidates, race)
    if search.rehearsal_simulations > 0:
        run_heat(tables, box, view, player, search.first, race)
        if race.count > 1 and (tables.table_talk or tables.players == 1):  # a cached move needs known hands
            _rehearse(tables, view, search, work, player)
    run_heat(tables, box, view, player, search.final, race)
    return race.candidates[0].index
