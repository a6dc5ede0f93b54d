"""`expert`: a race of `skilled`'s best moves, in two heats with a rehearsal between them.

A trial plays on as `skilled`, which undervalues a move that needs a sequel that `skilled` would miss. So the rehearsal
plays through the next few decisions after each finalist, with a quick race at each, and the final follows its lessons.
"""

import numpy as np

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import address_of, copy_bytes, record_at, record_dtype
from tembo_sim.engine.rules import BOUND_RULES, apply_move, observe_state, sample_state
from tembo_sim.engine.streams import next_random
from tembo_sim.games.tembo.bots.lessons import UNKNOWN, USUAL_MOVE, add_lesson, find_lesson, path_after
from tembo_sim.games.tembo.bots.race import HEAT, RACE, discount_trials, enter_moves, plan_heat, run_heat
from tembo_sim.games.tembo.bots.skilled import JUDGE
from tembo_sim.games.tembo.bots.trials import SANDBOX, list_allowed, next_move
from tembo_sim.games.tembo.state import MOVES, OVER, STATE, STATE_SIZE

_RULES_SIZE, _JUDGE_SIZE = BOUND_RULES.itemsize, JUDGE.itemsize
_LEAST_TO_REHEARSE = 400  # simulations; fewer are better spent on one heat
_FINALISTS, _QUICK_CANDIDATES = 3, 6
_REHEARSALS, _REHEARSAL_DEPTH = 2, 4  # decks, and decisions after each finalist: see MOST_LESSONS
_FIRST_HEAT_SHARE = 0.5  # what its trials count for once there are lessons that they did not follow

SEARCH = record_dtype(
    ("judge", JUDGE),
    ("rules", BOUND_RULES),
    *((name, HEAT) for name in ("first", "quick", "final")),
    *((name, "i8") for name in ("candidates", "rehearsal_simulations")),
)

SEARCH_DESK = record_dtype(
    ("box", SANDBOX),
    *((name, RACE) for name in ("race", "quick")),
    *((name, STATE) for name in ("stage", "stage_seen")),  # the rehearsal's position
    ("stage_moves", MOVES),
    ("rehearsal_left", "i8"),  # trials
)


def plan_search(simulations: int, horizon: int, candidates: int) -> np.ndarray:
    """A SEARCH record that shares out the budget. Its judge and rules are left to fill."""
    search, first, rehearsal = np.zeros(1, SEARCH), 0, 0
    if simulations >= _LEAST_TO_REHEARSE:
        first, rehearsal = simulations // 6, 5 * simulations // 12
    search["first"] = plan_heat(first, 4 * horizon // 5, _FINALISTS, confidence=2.0, indifference=0.015)
    search["quick"] = plan_heat(rehearsal // 15, 3 * horizon // 5, 1, confidence=1.3, indifference=0.03)
    search["final"] = plan_heat(simulations - first - rehearsal, horizon, 1, confidence=1.7, indifference=0.012)
    search["candidates"], search["rehearsal_simulations"] = max(2, min(candidates, 3 * simulations // 8)), rehearsal
    return search


@kernel
def _learn_lesson(tables: Record, search: Record, work: Record, player: Record, path: int) -> None:
    box, quick = work.box, work.quick
    observe_state(box.rules, work.stage, work.stage.seat, work.stage_seen)
    list_allowed(box, work.stage, work.stage_moves)
    enter_moves(tables, box, work.stage_seen, work.stage_moves, path, _QUICK_CANDIDATES, quick)
    run_heat(tables, box, work.stage_seen, player, search.quick, quick)
    winner = quick.candidates[0]
    add_lesson(box.lessons, path, winner.move if winner.behind > 0 else USUAL_MOVE, winner.behind)
    work.rehearsal_left -= quick.spent


@kernel
def _rehearse_move(tables: Record, search: Record, work: Record, player: Record, move: int) -> None:
    box, stage, path = work.box, work.stage, work.race.path
    copy_bytes(stage, work.race.world, STATE_SIZE)
    for _ in range(_REHEARSAL_DEPTH):
        apply_move(box.rules, stage, move)
        if stage.phase == OVER or work.rehearsal_left < search.quick.simulations:
            return
        path = path_after(path, move, stage)
        if find_lesson(box.lessons, path) == UNKNOWN:
            _learn_lesson(tables, search, work, player, path)
        move = next_move(tables, box, stage, find_lesson(box.lessons, path))


@kernel
def _rehearse(tables: Record, view: Record, search: Record, work: Record, player: Record) -> None:
    race, work.rehearsal_left = work.race, search.rehearsal_simulations
    for _ in range(_REHEARSALS):
        sample_state(work.box.rules, view, next_random(player), race.world)
        for place in range(race.count):
            _rehearse_move(tables, search, work, player, race.candidates[place].move)
    discount_trials(race, _FIRST_HEAT_SHARE)


@kernel
def choose_expert(tables: Record, view: Record, moves: Record, player: Record) -> int:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_DESK, player.scratch)
    box, race = work.box, work.race
    copy_bytes(box.judge, search.judge, _JUDGE_SIZE)
    copy_bytes(box.rules, search.rules, _RULES_SIZE)
    box.rules.tables, box.never, box.lessons.count = address_of(tables), player.never, 0
    enter_moves(tables, box, view, moves, 0, search.candidates, race)
    if search.rehearsal_simulations > 0:
        run_heat(tables, box, view, player, search.first, race)
        if race.count > 1 and (tables.table_talk or tables.players == 1):  # no lesson holds for unknown hands
            _rehearse(tables, view, search, work, player)
    run_heat(tables, box, view, player, search.final, race)
    return race.candidates[0].index
