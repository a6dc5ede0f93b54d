"""Set up a batch, and take stock after it. The other threads wait meanwhile, so this is compiled."""

import math

from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes, record_at, record_dtype
from tembo_sim.engine.learning.adam import ADAM
from tembo_sim.engine.learning.records import BRAIN, MOST_KINDS, WORK
from tembo_sim.engine.learning.shard import SHARD, SHARDS, TOTALS

_TRIES_TO_BE_CERTAIN = 200
_SCORE_SPAN, _PROGRESS_SPAN = 3.0, 1.0  # what the widest change of each in a game is worth, where a win is worth 1
_SHORT_GAME = 4  # decisions. A shorter game explores no more at each
_TOTALS_SIZE = TOTALS.itemsize

STOCK = record_dtype(
    *((name, "f8") for name in ("rate", "entropy", "exploration")),  # at the start
    *((name, "f8") for name in ("games", "decisions", "spread")),  # so far. The spread is the mean squared error
    *((name, "i8") for name in ("sign", "is_new")),  # of the goal, and of the brain
    ("batch", TOTALS),
)


def _set_up(stock: Record, adam: Record, share: float) -> None:
    adam.rate = stock.rate * (1.02 - share) * (share > 0)  # the first batch only finds the scale of things
    length = max(stock.decisions / max(1.0, stock.games), _SHORT_GAME)
    for number in range(SHARDS):
        shard = record_at(SHARD, adam.shards[number])
        shard.entropy_bonus = stock.entropy * (1 - share)
        shard.exploration = stock.exploration / length * (1 - share) * (1 - share)
        shard.error_scale = 1 / math.sqrt(stock.spread + 1e-7)


@kernel
def _is_certain(adam: Record, kind: int) -> bool:
    tries = disagreements = 0
    for number in range(SHARDS):
        work = record_at(WORK, record_at(SHARD, adam.shards[number]).work)
        tries, disagreements = tries + work.tries[kind], disagreements + work.disagreements[kind]
    return tries >= _TRIES_TO_BE_CERTAIN and disagreements == 0


def _take_stock(stock: Record, adam: Record, brain: Record) -> int:
    """Scale the rewards and the errors by what has been seen, so that one recipe suits every game.

    It returns how often the batch met a feature that has no row.
    """
    batch, score_range, progress_range, new_ids = stock.batch, 0.0, 0.0, 0
    clear_bytes(batch, _TOTALS_SIZE)
    for number in range(SHARDS):
        shard = record_at(SHARD, adam.shards[number])
        batch.games, batch.wins = batch.games + shard.totals.games, batch.wins + shard.totals.wins
        batch.effort, batch.leads = batch.effort + shard.totals.effort, batch.leads + shard.totals.leads
        batch.decisions += shard.totals.decisions
        batch.squared_errors += shard.totals.squared_errors
        score_range, progress_range = max(score_range, shard.score_range), max(progress_range, shard.progress_range)
        new_ids += record_at(WORK, shard.work).new_id_count
    stock.games, stock.decisions = stock.games + batch.games, stock.decisions + batch.decisions
    stock.spread += 0.1 * (batch.squared_errors / max(1.0, batch.decisions) - stock.spread)
    brain.usual_lead += 0.05 * (max(0.1, batch.leads / max(1.0, batch.decisions)) - brain.usual_lead)
    if score_range > 0 and (stock.is_new or not brain.score_worth):
        brain.score_worth = stock.sign * _SCORE_SPAN / score_range
    if progress_range > 0 and (stock.is_new or not brain.progress_worth):
        brain.progress_worth = _PROGRESS_SPAN / progress_range
    for kind in range(MOST_KINDS):
        brain.is_certain[kind] = _is_certain(adam, kind)
    return new_ids


SET_UP = Entry(_set_up, None, STOCK, ADAM, float)
TAKE_STOCK = Entry(_take_stock, int, STOCK, ADAM, BRAIN)
