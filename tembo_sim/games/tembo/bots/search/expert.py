"""`expert`: a race between `skilled`'s best moves."""

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rules import BOUND_RULES
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import record_at, record_dtype
from tembo_sim.games.tembo.bots.search.racing import RACE, enter_moves, run_race
from tembo_sim.games.tembo.bots.search.rollouts import SANDBOX, open_sandbox
from tembo_sim.games.tembo.bots.skilled import FULL_SCORES, WEIGHER, evaluate_moves, find_trade, look_ahead

SEARCH = record_dtype(
    ("weigher", WEIGHER),
    ("rules", BOUND_RULES),
    *((name, "i8") for name in ("simulations", "horizon", "candidates")),
)
SEARCH_WORKSPACE = record_dtype(("box", SANDBOX), ("race", RACE))


@kernel
def choose_expert(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_WORKSPACE, player.scratch)
    box, race = work.box, work.race
    trade = find_trade(search.weigher, tables, view, moves, player, box.workspace)
    if trade >= 0:
        return trade
    open_sandbox(box, search.weigher, search.rules, tables, player.never)
    best = evaluate_moves(box.weigher, tables, view, moves, box.workspace, FULL_SCORES)
    for place in range(box.workspace.shortlist.count):  # the look-ahead writes only what it finds
        box.workspace.progress[place] = 0.0
    best = look_ahead(box.weigher, tables, view, moves, player, box.workspace, best)
    affordable = 3 * search.simulations // 8  # so that each move gets more than two decks
    enter_moves(box, moves, best, max(2, min(search.candidates, affordable)), race)
    run_race(tables, box, view, player, search.simulations, search.horizon, race)
    return race.candidates[0].index
