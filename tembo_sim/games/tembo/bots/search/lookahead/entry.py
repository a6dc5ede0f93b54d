"""The look-ahead as `skilled` and `expert` call it, after the network has scored the moves."""

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import sample_state
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_at
from tembo_sim.games.tembo.bots.search.lookahead.abilities import add_abilities
from tembo_sim.games.tembo.bots.search.lookahead.firings import credit_firings
from tembo_sim.games.tembo.bots.search.lookahead.workspace import LOOKAHEAD_WORKSPACE, put_lion_on_top, quieten
from tembo_sim.games.tembo.bots.search.rollouts import open_sandbox
from tembo_sim.games.tembo.bots.skilled import LOOKAHEAD, WEIGHER, WORKSPACE
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.state import MOVES, OFFERING, STATE, STATE_SIZE, TABLES

# Those that one move fires and another does not. Every landmark has to be visited, whatever it brings.
_CHOSEN_TRIGGERS = sum(
    1 << trigger
    for trigger in (
        *(words.AT_CARD, words.AT_BUILD, words.AT_PLACE, words.AT_COVER, words.AT_TREE),
        *(words.AT_TOKEN, words.AT_MATRIARCH, words.AT_REACH, words.AT_ARRIVE),
    )
)
# Those that a Lion card would then fire, or not, according to where the move has left the herd.
_LION_TRIGGERS = 1 << words.AT_WAKE | 1 << words.AT_CHASE | 1 << words.AT_TAKEN | 1 << words.AT_CAUGHT


@kernel
def _look_ahead(
    tables: Tables, view: View, moves: Moves, player: Player, weigher: Record, workspace: Record, best: int
) -> int:
    plan = record_at(LOOKAHEAD, weigher.lookahead)
    work = record_at(LOOKAHEAD_WORKSPACE, player.scratch + plan.scratch_offset)
    open_sandbox(work.box, weigher, plan.rules, tables, player.never)
    work.box.workspace.thrift = workspace.thrift
    # The player's own generator is not advanced, so its lapses are the same whether or not it looks ahead.
    work.key, work.unit = substream(player.rng, view.turns), 0.0
    sample_state(work.box.rules, view, substream(work.key, 0), work.quiet)
    quieten(tables, work.quiet)
    for triggers in (_CHOSEN_TRIGGERS, _LION_TRIGGERS):
        if view.triggers & triggers and view.phase != OFFERING:
            copy_bytes(work.world, work.quiet, STATE_SIZE)
            work.world.triggers &= triggers
            chance = put_lion_on_top(tables, work.world) if triggers == _LION_TRIGGERS else 1.0
            best = credit_firings(tables, view, moves, work, workspace, best, chance) if chance > 0 else best
    return add_abilities(tables, view, moves, work, workspace, best, plan.confirms != 0)


LOOK_AHEAD = Entry(_look_ahead, int, TABLES, STATE, MOVES, PLAYER, WEIGHER, WORKSPACE, int)
