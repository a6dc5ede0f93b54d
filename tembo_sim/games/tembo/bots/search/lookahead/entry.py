"""The look-ahead as `skilled` and `expert` call it, before and after the network scores the moves."""

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import sample_state
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, record_at
from tembo_sim.games.tembo.bots.search.lookahead.abilities import add_abilities
from tembo_sim.games.tembo.bots.search.lookahead.chains import next_trade
from tembo_sim.games.tembo.bots.search.lookahead.firings import credit_firings, credit_progress
from tembo_sim.games.tembo.bots.search.lookahead.goals import open_goals
from tembo_sim.games.tembo.bots.search.lookahead.workspace import (
    CHOSEN_TRIGGERS,
    LOOKAHEAD_WORKSPACE,
    MEMORY,
    put_lion_on_top,
    quieten,
)
from tembo_sim.games.tembo.bots.search.rollouts import open_sandbox
from tembo_sim.games.tembo.bots.skilled import LOOKAHEAD, WEIGHER, WORKSPACE
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.moves import USE, kind_of
from tembo_sim.games.tembo.rules.state import ACTING, MOVES, OFFERING, STATE, STATE_SIZE, TABLES

# Those that a Lion card would then fire, or not, according to where the move has left the herd.
_LION_TRIGGERS = 1 << words.AT_WAKE | 1 << words.AT_CHASE | 1 << words.AT_TAKEN | 1 << words.AT_CAUGHT
_FORESEEN = CHOSEN_TRIGGERS | _LION_TRIGGERS


@kernel
def _begin(tables: Tables, view: View, moves: Moves, player: Player, work: Record) -> int:
    # The player's own generator is not advanced, so its lapses are the same whether or not it looks ahead.
    work.key, work.unit, work.scored = substream(player.rng, view.turns), 0.0, 0
    sample_state(work.box.rules, view, substream(work.key, 0), work.quiet)
    quieten(tables, work.quiet)
    if tables.goals:
        open_goals(tables, work)
    work.memory, memory = player.memory, record_at(MEMORY, player.memory)
    if not memory.has_begun:  # the working space still has the last game's chain
        memory.has_begun, work.chain_end, work.traded_at, work.stock_count = 1, 0, 0, 0
    work.trade = next_trade(tables, view, moves, work) if view.phase == ACTING else -1
    return work.trade


@kernel
def _look_ahead(
    tables: Tables, view: View, moves: Moves, player: Player, weigher: Record, workspace: Record, best: int
) -> int:
    """It is called twice in a decision: first with no `best`, which is -1, and then once the moves are scored."""
    plan = record_at(LOOKAHEAD, weigher.lookahead)
    work = record_at(LOOKAHEAD_WORKSPACE, player.scratch + plan.scratch_offset)
    has_choice = kind_of(moves.code[moves.count - 1]) >= USE  # abilities and answers to offers come last
    if not (has_choice or view.triggers & _FORESEEN or tables.goals or tables.gives_tokens):
        return best
    if best < 0:
        open_sandbox(work.box, weigher, plan.rules, tables, player.never)
        work.box.workspace.thrift = workspace.thrift
        return _begin(tables, view, moves, player, work)
    if plan.sees_all and workspace.shortlist.described > 0:
        work.scored, work.best = address_of(workspace), best
    if tables.aims:
        best = credit_progress(tables, view, moves, work, workspace, best)
    for triggers in (CHOSEN_TRIGGERS, _LION_TRIGGERS):
        if view.triggers & triggers and view.phase != OFFERING:
            copy_bytes(work.world, work.quiet, STATE_SIZE)
            work.world.triggers &= triggers
            chance = put_lion_on_top(tables, work.world) if triggers == _LION_TRIGGERS else 1.0
            best = credit_firings(tables, view, moves, work, workspace, best, chance) if chance > 0 else best
    return add_abilities(tables, view, moves, work, workspace, best, plan.confirms != 0)


LOOK_AHEAD = Entry(_look_ahead, int, TABLES, STATE, MOVES, PLAYER, WEIGHER, WORKSPACE, int)
