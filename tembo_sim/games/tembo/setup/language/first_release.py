"""The one-word rules that the first release could express. Its bots play them as they did, so stored games replay."""

from tembo_sim.games.tembo.rules.grid import COLOURS
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.vocabulary import SETTERS

ONE_WORD_EFFECTS = (
    *(f"lay_{colour}" for colour in COLOURS),
    *("raise_trees", "tire", "rest", "lose_token", "gain_token", "lose_elephant", "gain_energy", "lose_energy"),
    *("wake_lioness", "wake_lion", "calm_lions", "no_paw", "no_rotate", "cost"),
    *SETTERS,
)
_TRIGGERS = (None, "setup", "build", "landmark", "matriarch", "double", "chase", "card")  # a tile has none


def is_first_release(rule: Meaning) -> bool:
    written = rule.written
    is_plain = written.model_dump(exclude_defaults=True).keys() <= {"when", "effect", "amount", "uses", "card", "name"}
    has_card = (written.when == "card") == (written.card is not None)
    is_its_own = rule.is_tile or (rule.section == "house_rules" and written.when is not None)
    return is_its_own and is_plain and has_card and written.when in _TRIGGERS and written.effect in ONE_WORD_EFFECTS
