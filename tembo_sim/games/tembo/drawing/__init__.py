"""Tembo's pictures: a position, the components, and where on a map things happen."""

from collections.abc import Mapping, Sequence

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box, Drawing, Offer, Picture, move_outline, status
from tembo_sim.engine.contract.legend import Entry, legend
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.drawing import additions, key, maps, offers, sheets, side_panel
from tembo_sim.games.tembo.drawing.pieces import Part
from tembo_sim.games.tembo.setup.move_parts import move_parts
from tembo_sim.games.tembo.views.views import TemboView, TemboViews


def _view(position: Position) -> TemboView:
    return TemboViews().view(position, 0)


class TemboDrawing(Drawing):
    def position(self, position: Position) -> str:
        savanna, team = self.parts(position, None)
        width, height = savanna.width + team.width, max(savanna.height, team.height)
        return svg.picture(width, height, savanna.body, svg.group(team.body, x=savanna.width), label=status(position))

    def panels(self, position: Position, previous: Position | None = None) -> Sequence[str]:
        labelled = zip(self.parts(position, previous), ("The map", "Energy, cards and hands"), strict=True)
        return [part.picture(label) for part, label in labelled]

    def parts(self, position: Position, previous: Position | None) -> tuple[Part, Part]:
        """The map, and what lies beside it."""
        setup, view = position.match.setup, _view(position)
        journey = setup.components.journeys[setup.settings.journey]
        before = None if previous is None else _view(previous)
        return maps.savanna(journey, setup.components, view, before), side_panel.side_panel(
            view, status(position), position.match
        )

    def move_mark(self, position: Position, move: Move, better: bool) -> str:
        is_built = better and move_parts(position, move).area is not None
        card = offers.offer(position, move).preview if is_built else ""
        return card + move_outline(self.move_boxes(position, move), better)

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        setup = position.match.setup
        return maps.move_boxes(setup.components.journeys[setup.settings.journey], move_parts(position, move))

    def offer(self, position: Position, move: Move) -> Offer:
        return offers.offer(position, move)

    def key(self) -> str:
        return self.key_for(())

    def key_for(self, setups: Sequence[Setup]) -> str:
        return legend(self.key_sections() | additions.key_section(setup.components for setup in setups))

    def key_sections(self) -> dict[str, list[Entry]]:
        return key.sections()

    def components(self, match: Match) -> Mapping[str, Sequence[Picture]]:
        components = match.setup.components
        return {
            "journeys": [sheets.journey(name, journey, components) for name, journey in components.journeys.items()],
            "cards": sheets.decks(components),
            "boards": [sheets.board(name, board, components) for name, board in components.boards.items()],
            **additions.sheets(components),
        }

    def places(self, setup: Setup, rates: Mapping[str, Mapping[tuple[int, int], float]]) -> str:
        return maps.troubles(setup.components.journeys[setup.settings.journey], rates)
