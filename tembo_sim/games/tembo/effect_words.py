"""What an Event tile or a house rule does, in words."""

from tembo_sim.games.tembo.setup.components import Event, HouseRule

_COLOURS = ("green", "red", "brown", "blue")
_EFFECTS = {
    **{f"lay_{colour}": f"the {colour} standee lies down" for colour in _COLOURS},
    "raise_trees": "every standee stands up",
    "tire": "each player tires {n} elephant{s}",
    "rest": "each player rests {n} elephant{s}",
    "lose_token": "the team loses {n} token{s}",
    "gain_token": "the team gains {n} token{s}",
    "lose_elephant": "each player gives up {n} elephant{s}",
    "wake_lioness": "the lioness is activated",
    "wake_lion": "the lion is activated",
    "calm_lions": "both lions lie down",
    "gain_energy": "the team gains {n} energy",
    "lose_energy": "the team loses {n} energy",
    **{f"rich_{colour}": f"a {colour} tree gives {{n}} energy from then on" for colour in _COLOURS},
    "water": "water gives {n} elephant{s} from then on",
    "rough": "a rough space takes {n} elephant{s} from then on",
    "no_paw": "the paw symbol does nothing from then on",
    "no_rotate": "the rotate symbol does nothing from then on",
    "cost": "the cost is {n} energy",
}


def effect_words(source: Event | HouseRule) -> str:
    words = _EFFECTS[source.effect].format(n=source.amount, s="" if source.amount == 1 else "s")
    # A tile's lasting effect ends when the tile is covered.
    return words.removesuffix(" from then on") if isinstance(source, Event) else words
