"""Which rules are *side goals* for the bots, and by which counters they steer towards each one or away from it."""

from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.setup.language.encoding import bits
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Amount, Comparison, Condition
from tembo_sim.games.tembo.setup.language.vocabulary import COMPARISONS, Counter

_ALWAYS = {counters.OWN_COUNTER, counters.TREES_EATEN, counters.TURN, counters.ROUND}
# These come and go, so they count only for a rule that fires soon after its condition is met.
_IF_PROMPT = {counters.STANDEES, counters.STANDEE_STANDS, counters.ON_MAP, counters.HERD, counters.HERD_AREAS}
_IF_PROMPT |= {counters.HERD_ON, counters.MATRIARCH_ON}
_PROMPT = {codes.AT_CARD, codes.AT_BUILD, codes.AT_PLACE, codes.AT_COVER, codes.AT_TREE}
_PROMPT |= {codes.AT_ROUND, codes.AT_TURN, codes.AT_TURN_END}
# The networks have plans of their own for these, which only a win or a loss is worth upsetting.
_IF_DECISIVE = {counters.ENERGY, counters.TOKENS, counters.RESTED, counters.TIRED, counters.TEAM_RESTED}
_IF_DECISIVE |= {counters.MATRIARCH_ACTIONS, counters.BUILDS, counters.PLACEMENTS, counters.LOST_TO_LIONS}
_IF_DECISIVE |= {counters.LIONS_STANDING, counters.LION_DISTANCE, counters.LION_DISTANCE_TO_MATRIARCH}
ENDINGS = {codes.WIN, codes.LOSE_GAME}
_AT_ONCE = {*_PROMPT, codes.AT_LANDMARK, codes.AT_MATRIARCH, codes.AT_DOUBLE, codes.AT_TOKEN, codes.AT_ARRIVE}
_FIRING_ONLY = 62  # a bit that is no counter's. A move that would end the game is heeded, whatever the condition
_VALUES = range(100)


def _holds(comparison: Comparison, value: int) -> bool:
    def of(amount: Amount) -> int:
        return amount.plus + (int(value * amount.times / amount.divisor) if amount.counter else 0)

    margin = of(comparison.left) - of(comparison.right)
    return bool(COMPARISONS[comparison.sign] & (codes.LESS if margin < 0 else codes.MORE if margin else codes.EQUAL))


def _read_by(group: tuple[Comparison, ...]) -> frozenset[Counter]:
    return frozenset(side.counter for one in group for side in (one.left, one.right) if side.counter)


def _contradicts_itself(condition: Condition) -> bool:
    """As `energy < 3 and energy > 5` does."""
    for read in {each for each in map(_read_by, condition) if len(each) == 1}:
        groups = [group for group in condition if _read_by(group) == read]
        if not any(all(any(_holds(one, value) for one in group) for group in groups) for value in _VALUES):
            return True
    return False


def steered_counters(rule: Meaning) -> int:
    """A bit for the code of each such counter in its condition or its price. It is 0 if the rule is no goal."""
    prices = tuple((price.needs,) for price in rule.prices if price.needs)
    found = {counter.code for group in prices for counter in _read_by(group)} & {counters.OWN_COUNTER}
    steered = set(_ALWAYS)
    if rule.verbs & ENDINGS:
        steered |= _IF_PROMPT | _IF_DECISIVE
        found |= {_FIRING_ONLY} if rule.trigger_codes & _AT_ONCE else set()
    elif rule.trigger_codes & _PROMPT and not rule.written.ability:
        steered |= _IF_PROMPT
    found |= steered & {counter.code for group in rule.condition for counter in _read_by(group)}
    is_idle = rule.trigger_codes == {codes.AT_SETUP} or all(effect.code == codes.NOTHING for effect in rule.effects)
    return 0 if not found or is_idle or _contradicts_itself(rule.condition) else bits(found)
