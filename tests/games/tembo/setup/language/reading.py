"""Components with one of each new kind, on which to read single rules."""

from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.rule_checks import checked_rule
from tests.games.tembo.random_setups import edited

EXPANSION = {
    "terrains": {"river": {"mark": "v"}, "salt lick": {"mark": "s"}},
    "symbols": {"trumpet": None},
    "special_cards": {"drought": {"decks": "II"}},
    "predators": {"hyena": None},
    "pieces": {"calf": None},
    "counters": {"fear": None, "memory": {"per_player": True}},
}
COMPONENTS = edited(EXPANSION)
LEXICON = lexicon_of(COMPONENTS)


def read(**fields):
    """A house rule's meaning and its mistakes."""
    return checked_rule(Meaning(Rule(**fields), "house_rules", 0), LEXICON)
