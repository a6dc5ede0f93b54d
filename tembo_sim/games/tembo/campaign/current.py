"""The game in hand as a position of plain Tembo, so that Tembo's notation, views and drawing serve the campaign."""

from weakref import WeakKeyDictionary

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.games.tembo.campaign.setups import campaign_journeys, single_setup
from tembo_sim.games.tembo.campaign.state import CHOOSING
from tembo_sim.games.tembo.game import Tembo

_single_matches: WeakKeyDictionary[Match, dict[int, Match]] = WeakKeyDictionary()


def journey_match(match: Match, journey: int) -> Match:
    known = _single_matches.setdefault(match, {})
    if journey not in known:
        known[journey] = Match(Tembo(), single_setup(match.setup, campaign_journeys(match.setup.components)[journey]))
    return known[journey]


def current_game(position: Position) -> Position | None:
    """A copy of the game being played, or of the last one once the campaign is over. None between games."""
    state = position.state[0]
    if state["phase"] == CHOOSING:
        return None
    game = journey_match(position.match, int(state["journey"])).blank()
    game.state.view(np.uint8)[:] = np.frombuffer(state["game"].tobytes(), np.uint8)
    return game
