"""What an Event tile does, in words."""

from tembo_sim.games.tembo.rules.language import NOTHING
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import effect_words


def tile_words(components: Components, name: str) -> str:
    effect, has_rules = rulebook_of(components).tiles[name].effects[0], bool(components.events[name].rules)
    own = [] if has_rules and effect.code == NOTHING else [effect_words(effect)]
    return ", and ".join(own + [f"the {name} tile's rules apply"] * has_rules)
