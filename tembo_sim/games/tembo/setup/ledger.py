"""The *ledger* is what an ability can change for a long time, and the bots' networks cannot value.

That is the designer's counters that other rules act on, and most of the numbers of R4.
"""

from collections.abc import Sequence

from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.setup.language.encoding import changed_terms
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.vocabulary import Counter

# The networks judge a change to these as well as whole games do, and far sooner.
_WELL_VALUED = {codes.MAX_ENERGY, codes.MATRIARCH_COST, codes.DOUBLE_COST, codes.HAND_SIZE, codes.LION_SPEED}
_WELL_VALUED |= {codes.LANDMARKS_NEEDED, *range(codes.RICH, codes.RICH + COLOUR_COUNT)}
_SOON = {codes.AT_ROUND, codes.AT_TURN, codes.AT_TURN_END, codes.AT_CARD, codes.AT_DRAW}


def ledger_terms(rules: Sequence[Meaning]) -> set[int]:
    """A change that ends within a round is left out, since a short rollout sees the whole of it."""
    lasting = (rule for rule in rules if not any(trigger.code in _SOON for trigger in rule.until))
    return changed_terms(lasting) - _WELL_VALUED


def writes_ledger(rule: Meaning, counters: set[Counter]) -> bool:
    changes_counter = any(effect.word in counters for effect in rule.all_effects)
    return rule.written.ability is not None and (changes_counter or bool(ledger_terms([rule])))
