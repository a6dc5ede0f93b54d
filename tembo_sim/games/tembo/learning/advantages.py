"""How much better each training move turned out than the value network expected, with the luck of the draw taken out.

Beside the value, that network has *heads* that only training reads. The first is the chance of winning discounted by
the turns still to be played, which gives the slight preference for a sooner win and leaves the value a plain chance.
Each of the others is what one kind of *surprise* in the draw is worth. A surprise averages 0 whatever the move, so
taking its worth away removes noise and adds no bias.
"""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.learning.advantages import look_back
from tembo_sim.games.tembo.bots.network import CRITIC_HEADS
from tembo_sim.games.tembo.rules.moves import MATRIARCH, kind_of
from tembo_sim.games.tembo.rules.state import LION_CARD, MATRIARCH_CARD
from tembo_sim.games.tembo.rules.supply import holds, tier_at

VALUE_HEAD, SOONER_HEAD, LUCK_HEADS = range(3)
SURPRISES = 1 + CRITIC_HEADS - LUCK_HEADS
_DISCOUNT = 0.97  # a turn


@kernel
def _surprise(tables: Tables, state: State, first: int, card: int) -> float:
    """How many more of this card were drawn, from `first` on, than were to be expected."""
    surprise = 0.0
    for position in range(first, state.cards_drawn):
        end, left = tables.tier_end[tier_at(tables, position)], 0
        for later in range(position, end):
            left += state.deck[later] == card
        surprise += (state.deck[position] == card) - left / max(1, end - position)
    return surprise


@kernel
def note_surprises(tables: Tables, buffer: Record, move: int, features: Record, decision: int) -> None:
    """After the move has been played. The buffer's `seen` is still the position before it."""
    before, out = buffer.seen, buffer.surprises
    lion = _surprise(tables, buffer.state, before.cards_drawn, LION_CARD)
    matriarch = _surprise(tables, buffer.state, before.cards_drawn, MATRIARCH_CARD)
    doubles = holds(before, before.seat, MATRIARCH_CARD) and kind_of(move) != MATRIARCH
    exposed = min(max(0, buffer.workspace.survey.exposed + features.exposed), 10) / 5
    out[decision, 0], out[decision, 1] = lion, lion * exposed
    out[decision, 2], out[decision, 3] = lion * (features.peril == 3), lion * (features.peril == 2)
    out[decision, 4], out[decision, 5] = matriarch * doubles, matriarch * (1 - doubles)


@kernel
def estimate_advantages(buffer: Record) -> None:
    """It also fills in each head's error, from the `heads` that the caller has worked out."""
    start, heads, errors = 0, buffer.heads, buffer.errors
    for game in range(buffer.games):
        next_value, target, sooner_target = buffer.reward[game], buffer.reward[game], buffer.won[game]
        for decision in range(buffer.game_end[game] - 1, start - 1, -1):
            value, sooner, luck = heads[decision, VALUE_HEAD], heads[decision, SOONER_HEAD], 0.0
            for kind in range(SURPRISES):
                luck += heads[decision, LUCK_HEADS + kind] * buffer.surprises[decision, kind]
            change, discount = next_value - value - luck, _DISCOUNT if buffer.turns[decision] else 1.0
            for kind in range(SURPRISES):
                errors[decision, LUCK_HEADS + kind] = change * buffer.surprises[decision, kind]
            error, target = look_back(target - luck, value, buffer.persistence)
            sooner_target = discount * sooner_target - luck * min(1.0, sooner / value)
            sooner_error, sooner_target = look_back(sooner_target, sooner, buffer.persistence)
            errors[decision, VALUE_HEAD], errors[decision, SOONER_HEAD] = error, sooner_error
            buffer.advantage[decision], next_value = error + buffer.haste * sooner_error, value
        start = buffer.game_end[game]
