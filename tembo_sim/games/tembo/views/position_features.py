"""Named numbers about a position of Tembo, for users' vectorised and compiled policies and for Gymnasium."""

from tembo_sim.engine.core.features import Feature, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.contract import RULES
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.herd import steps_to_herd
from tembo_sim.games.tembo.rules.language import ROUGH_COST, WATER_GAIN
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS
from tembo_sim.games.tembo.rules.state import DOUBLING, MATRIARCH_CARD, REORIENTING, STEPPING, UNREACHABLE
from tembo_sim.games.tembo.rules.supply import cards_left, tier_at

_FROM_THIS_SEAT = "this seat first, then the next three in turn order"
_FEATURES = (
    Feature("players", "seats at the table"),
    Feature("turns", "turns played"),
    Feature("energy", "the team's energy"),
    Feature("tokens", "support tokens left"),
    Feature("landmarks_left", "landmarks still to visit"),
    Feature("cards_left", "cards in the deck"),
    Feature("matriarch_odds", "unseen Matriarch cards of the top tier over its cards in the deck, at most 1"),
    Feature("lion_odds", "the chance that the next card is a Lion"),
    Feature("reorienting", "1 if the team is choosing whether to turn a board"),
    Feature("stepping", "1 if the elephant of a step bonus is to be placed"),
    Feature("doubling", "1 if a second Matriarch card has been drawn"),
    Feature("water_gain", "what a water space gives now"),
    Feature("rough_cost", "what a rough space takes now"),
    Feature("rested", f"rested elephants: {_FROM_THIS_SEAT}", (PUBLISHED_PLAYERS,)),
    Feature("tired", f"tired elephants: {_FROM_THIS_SEAT}", (PUBLISHED_PLAYERS,)),
    Feature("on_map", f"elephants on the map: {_FROM_THIS_SEAT}", (PUBLISHED_PLAYERS,)),
    Feature("holds_matriarch", f"1 if a Matriarch card is seen in the hand: {_FROM_THIS_SEAT}", (PUBLISHED_PLAYERS,)),
    Feature("standees", "1 for each tree standee that stands: green, red, brown, blue", (COLOUR_COUNT,)),
    Feature("lion_standing", "1 if it stands: the lioness, then the lion", (2,)),
    Feature("lion_distance", f"its steps to the nearest of the herd; {UNREACHABLE} if it is not in play", (2,)),
)


@kernel
def _describe_seats(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    for place in range(min(tables.players, PUBLISHED_PLAYERS)):
        other = (seat + place) % tables.players
        row.rested[place], row.tired[place] = view.rested[other], view.tired[other]
        row.on_map[place] = view.on_map[other]
        for index in range(view.hand_count[other]):
            if view.hand[other, index] == MATRIARCH_CARD:
                row.holds_matriarch[place] = 1


@kernel
def _describe_deck(tables: Tables, view: View, row: FeatureRow) -> None:
    row.cards_left = cards_left(tables, view)
    tier = tier_at(tables, view.cards_drawn)
    in_tier = tables.tier_end[tier] - view.cards_drawn
    if in_tier > 0:
        row.matriarch_odds = min(1.0, view.matriarchs_left[tier] / in_tier)
        row.lion_odds = view.lions_left[tier] / in_tier


@kernel
def _describe(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    row.players, row.turns, row.energy, row.tokens = tables.players, view.turns, view.energy, view.tokens
    row.landmarks_left = tables.slots - bit_count(view.visited)
    row.reorienting, row.stepping = view.phase == REORIENTING, view.phase == STEPPING
    row.doubling = view.phase == DOUBLING
    row.water_gain, row.rough_cost = view.terms[WATER_GAIN], view.terms[ROUGH_COST]
    _describe_deck(tables, view, row)
    _describe_seats(tables, view, seat, row)
    for colour in range(COLOUR_COUNT):
        row.standees[colour] = view.standees >> colour & 1
    for lion in range(2):
        row.lion_standing[lion] = view.lions_in_play >> lion & view.lion_stands[lion]
        row.lion_distance[lion] = (
            steps_to_herd(tables, view, view.lion_area[lion]) if view.lions_in_play >> lion & 1 else UNREACHABLE
        )


POSITION_FEATURES = PositionFeatures(RULES, _FEATURES, _describe)
