"""What users' policies are shown of a campaign: its standing, and Tembo's view of the game in hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.features import MOVE_FEATURES, POSITION_FEATURES
from tembo_sim.games.tembo.campaign.notation import journey_name, scenario_name
from tembo_sim.games.tembo.setup.move_parts import MoveParts
from tembo_sim.games.tembo.views.views import TemboView, TemboViews

_SINGLE = TemboViews()


@dataclass(frozen=True)
class CampaignView:
    seat: int
    wins: int
    losses: int
    journey: str
    energy_carried: int  # into this game, before its scenario
    removed: tuple[int, ...]  # each seat's elephants out of play, likewise
    game: TemboView | None  # None while the scenario is chosen


class CampaignViews(Views):
    move_features = MOVE_FEATURES
    position_features = POSITION_FEATURES

    def view(self, seen: Position, seat: int) -> CampaignView:
        state, game = seen.state[0], current_game(seen)
        return CampaignView(
            seat=seat,
            wins=int(state["wins"]),
            losses=int(state["losses"]),
            journey=journey_name(seen),
            energy_carried=int(state["energy"]),
            removed=tuple(state["removed"][: seen.match.seats].tolist()),
            game=None if game is None else _SINGLE.view(game, seat),
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        game = current_game(seen)
        if game is None:
            return {**vars(MoveParts("scenario")), "scenario": scenario_name(seen, move)}
        return {**_SINGLE.move_details(game, move), "scenario": None}
