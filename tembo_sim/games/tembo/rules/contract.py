"""Tembo's rule functions, gathered for the engine."""

from tembo_sim.engine.core.columns import row_dtype
from tembo_sim.engine.core.rules import Rules
from tembo_sim.games.tembo.rules.columns import COLUMNS, write_row
from tembo_sim.games.tembo.rules.dealing import deal
from tembo_sim.games.tembo.rules.hidden import observe, sample
from tembo_sim.games.tembo.rules.legal import legal
from tembo_sim.games.tembo.rules.limits import MAX_RULES
from tembo_sim.games.tembo.rules.restrictions import tags
from tembo_sim.games.tembo.rules.state import MOVES, STATE, TABLES
from tembo_sim.games.tembo.rules.turn import apply, result, seat

RULES = Rules(
    tables=TABLES,
    state=STATE,
    moves=MOVES,
    row=row_dtype(COLUMNS, MAX_RULES),
    deal=deal,
    seat=seat,
    legal=legal,
    apply=apply,
    observe=observe,
    sample=sample,
    result=result,
    write_row=write_row,
    tags=tags,
)
