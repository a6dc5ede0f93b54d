"""The campaign's records. Each holds Tembo's own: tables for every journey, and the state of the game in hand."""

from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembo.rules import state as single
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS, MAX_RULES

MAX_JOURNEYS = 24
MAX_SCENARIOS = 100
STARS = 3  # C3: a win at each wins the campaign
LOSSES = 2
MAX_GAMES = STARS + LOSSES - 1
OFFERED = 2

CHOOSING, PLAYING, ENDED = range(3)
SCENARIO = 12  # the kind of the move that chooses one, after Tembo's own; `where` is its index
NO_JOURNEY = -1

_SCENARIO = record_dtype(
    *((name, "i2") for name in ("energy", "elephants", "removed_trees", "lying_trees", "events")),
    ("journey", "i2"),  # C2: the journey that has this scenario on its back
)

TABLES = record_dtype(
    ("journeys", single.TABLES, (MAX_JOURNEYS,)),
    ("with_stars", "i2", (STARS, MAX_JOURNEYS)),
    ("with_stars_count", "i2", (STARS,)),
    ("journey_id", "i8", (MAX_JOURNEYS,)),
    ("scenarios", _SCENARIO, (MAX_SCENARIOS,)),
    ("scenario_id", "i8", (MAX_SCENARIOS,)),
    *((name, "i2") for name in ("scenario_count", "players", "opening_energy", "opening_removed", "rule_count")),
    ("rule_place", "i2", (MAX_JOURNEYS, MAX_RULES)),  # where the row counts each rule of each journey
)

# One game of the campaign; `energy` and `removed` are what it began with, before its scenario.
_GAME = record_dtype(
    *((name, "i2") for name in ("journey", "scenario", "outcome", "energy", "removed")), ("fired", "i2", (MAX_RULES,))
)

STATE = record_dtype(
    ("game", single.STATE),
    ("key", "i8"),
    *((name, "i2") for name in ("phase", "wins", "losses", "journey", "energy", "turns", "decisions")),
    ("removed", "i2", (MAX_PLAYERS,)),
    ("offered", "i2", (OFFERED,)),
    ("games", _GAME, (MAX_GAMES,)),
)
STATE_SIZE = STATE.itemsize
