"""What an Event tile does, in words."""

from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import effect_words


def tile_words(components: Components, name: str) -> str:
    return effect_words(rulebook_of(components).tiles[name].effects[0])
