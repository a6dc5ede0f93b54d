"""What a use does later by way of the ledger (setup/ledger.py), as a debt, an income or a lasting handicap does.

A game is played on to its end. Each decision is also made by a *twin* that has the ledger as it would have been, and
the differences in value are summed. That is far less noisy than comparing two games, which would soon part ways.
"""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import sample_state
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_at
from tembo_sim.games.tembo.bots.search.lookahead.workspace import (
    MEMORY,
    SEEN_BY_NETWORKS,
    has_same_terms,
    standard_error,
)
from tembo_sim.games.tembo.bots.search.rollouts import copy_ledger, play_and_decline, skilled_move, value_now
from tembo_sim.games.tembo.bots.skilled import SCORES
from tembo_sim.games.tembo.rules.idle import difference
from tembo_sim.games.tembo.rules.moves import ability_of
from tembo_sim.games.tembo.rules.state import OVER, STATE_SIZE, WON

_GAMES_TO_REFUSE, _GAMES_TO_ACCEPT, _MOST_GAMES = 2, 6, 16
_WHOLE_GAMES = 3  # of those, to accept
_CLEARLY = 3  # standard errors
_TURNS_BELIEVED = 9


@kernel
def _follow(tables: Tables, work: Record, move: int) -> float:
    """Play `work.after` on, until the game ends or the two ledgers agree."""
    box, state, twin, valued, worth = work.box, work.after, work.after_muted, work.muted, 0.0
    copy_bytes(twin, state, STATE_SIZE)
    play_and_decline(box, state, move)
    if state.turns != twin.turns:  # the turn's own rules would have written in the ledger anyway
        play_and_decline(box, twin, work.usual)
    copy_bytes(valued, state, STATE_SIZE)
    differs = copy_ledger(tables, valued, twin)
    while differs and state.phase != OVER:
        copy_bytes(twin, valued, STATE_SIZE)
        move = skilled_move(tables, box, state, SCORES)
        play_and_decline(box, twin, move if has_same_terms(state, twin) else skilled_move(tables, box, twin, SCORES))
        play_and_decline(box, state, move)
        copy_bytes(valued, state, STATE_SIZE)
        differs = copy_ledger(tables, valued, twin)
        if difference(valued, twin, SEEN_BY_NETWORKS):
            worth += value_now(tables, box, valued) - value_now(tables, box, twin)
    return worth


@kernel
def _measure(tables: Tables, view: View, work: Record, move: int, needed: float) -> float:
    total, squares, whole = 0.0, 0.0, 0
    for games in range(1, _MOST_GAMES + 1):
        sample_state(work.box.rules, view, substream(work.key, -games), work.after)
        one = _follow(tables, work, move)
        total, squares = total + one, squares + one * one
        mean, error = total / games, standard_error(total, squares, games)
        if games >= _GAMES_TO_REFUSE and mean < needed:
            return mean
        whole += work.after.phase != OVER or work.after.outcome == WON  # a loss may have come before the bill
        if games >= _GAMES_TO_ACCEPT and whole >= _WHOLE_GAMES and mean - _CLEARLY * error >= needed:
            break
    return mean - error


@kernel
def worth_of_aftermath(tables: Tables, view: View, work: Record, move: int, needed: float) -> float:
    """As a chance of winning, on the low side. It is rough if it falls short of what the use has `needed`.

    It is slow to find, so a figure that falls short is believed for some turns.
    """
    memory, ability = record_at(MEMORY, work.memory), ability_of(move)
    if view.turns >= memory.until[ability] or memory.aftermath[ability] >= needed:
        memory.aftermath[ability] = _measure(tables, view, work, move, needed)
        memory.until[ability] = view.turns + _TURNS_BELIEVED
    return memory.aftermath[ability]
