"""Race the best-scored moves of a position against reshuffled decks, dropping each as it falls behind.

Every move meets the same decks, so luck cancels between them. Values are chances of winning.
"""

import math

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_random
from tembo_sim.engine.core.rules import sample_state
from tembo_sim.engine.core.seat import is_stopping
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_at, record_dtype
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.search.rollouts import roll_out
from tembo_sim.games.tembo.rules.state import STATE

MOST_CANDIDATES = 32
_SCORE_RANGE = 22.0  # a move that scores this far below the best is not tried
_TRUST = 0.014  # what a point of score adds to a move's total, in units of the square root of value * (1 - value)
_USUAL_VARIANCE = 0.008  # prior variance of a difference between two moves, per card of horizon and unit of `doubt`
_USUAL_ROLLOUTS = 3  # that prior weighs as much as this many decks
_CONFIDENCE = 1.7  # standard errors by which a move must trail to be dropped early
_INDIFFERENCE = 0.012  # a difference too small to be worth finding, as a share of the value

_CANDIDATE = record_dtype(
    *((name, "i8") for name in ("move", "index", "number")),  # its code; its index in the moves, and in `squares`
    *((name, "f8") for name in ("total", "head_start", "latest", "progress")),
)
RACE = record_dtype(
    ("world", STATE),
    ("candidates", _CANDIDATE, (MOST_CANDIDATES + 1,)),  # best first, then a spare
    ("squares", "f8", (MOST_CANDIDATES, MOST_CANDIDATES)),  # sums of the squared differences between two moves
    ("count", "i8"),
    *((name, "f8") for name in ("decks", "value", "doubt")),  # doubt is value * (1 - value)
)


@kernel
def _rise(candidates: Record, place: int) -> None:
    """Move the candidate at `place` up past those with a lower total."""
    spare = MOST_CANDIDATES
    while place > 0 and candidates[place].total > candidates[place - 1].total:
        candidates[spare] = candidates[place]
        candidates[place] = candidates[place - 1]
        candidates[place - 1] = candidates[spare]
        place -= 1


@kernel
def enter_moves(box: Record, moves: Moves, best: int, most: int, race: Record) -> None:
    """Start a race between the best of the moves that are scored in the sandbox's workspace."""
    workspace, count = box.workspace, 0
    top = workspace.scores[best]
    value = value_position(record_at(WEIGHTS, box.weigher.weights), workspace.inputs)
    race.value, race.doubt = value, value * (1 - value)
    for place in range(workspace.shortlist.count):
        behind = top - workspace.scores[place]
        total = -_TRUST * math.sqrt(race.doubt) * behind
        if behind <= _SCORE_RANGE and (count < most or total > race.candidates[count - 1].total):
            count = min(count + 1, most)
            candidate, index = race.candidates[count - 1], workspace.shortlist.index[place]
            candidate.move, candidate.index = moves.code[index], index
            candidate.total = candidate.head_start = total
            candidate.progress = workspace.progress[place]  # which rollouts do not see
            _rise(race.candidates, count - 1)
    for number in range(count):
        race.candidates[number].number = number
        for other in range(count):
            race.squares[number, other] = 0
    race.count, race.decks = count, 0.0


@kernel
def _try_all(tables: Tables, box: Record, race: Record, horizon: int) -> None:
    for place in range(race.count):
        one = race.candidates[place]
        one.latest = roll_out(tables, box, race.world, one.move, horizon) + one.progress
        one.total += one.latest
        for earlier in range(place):
            other = race.candidates[earlier]
            square = (one.latest - other.latest) * (one.latest - other.latest)
            race.squares[one.number, other.number] += square
            race.squares[other.number, one.number] += square
    for place in range(1, race.count):
        _rise(race.candidates, place)
    race.decks += 1


@kernel
def _drop_stragglers(race: Record, horizon: int) -> None:
    leader, decks, kept = race.candidates[0], race.decks, 1
    usual = _USUAL_VARIANCE * horizon * race.doubt
    for place in range(1, race.count):
        other = race.candidates[place]
        lead = (leader.total - other.total) / decks
        measured = lead - (leader.head_start - other.head_start) / decks
        spread = max(0.0, race.squares[leader.number, other.number] - decks * measured * measured)
        variance = (spread + _USUAL_ROLLOUTS * usual) / (decks - 1 + _USUAL_ROLLOUTS)
        if lead + _INDIFFERENCE * race.value <= _CONFIDENCE * math.sqrt(variance / decks):
            race.candidates[kept] = other
            kept += 1
    race.count = kept


@kernel
def run_race(
    tables: Tables, box: Record, view: View, player: Player, simulations: int, horizon: int, race: Record
) -> None:
    """Leave the winner first among the candidates."""
    entered, spent = race.count, 0
    while race.count > 1 and not is_stopping(player):
        if spent > 0 and spent + race.count > simulations:
            break
        sample_state(box.rules, view, next_random(player), race.world)
        spent += race.count
        _try_all(tables, box, race, horizon)
        _drop_stragglers(race, horizon)
        # However close the race, the field narrows as the budget runs out.
        race.count = min(race.count, max(2, entered - entered * spent // simulations))
