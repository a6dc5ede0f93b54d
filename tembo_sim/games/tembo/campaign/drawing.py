"""A campaign's pictures: the game in hand under a line of the games so far, or the choice of a scenario."""

import textwrap
from collections.abc import Mapping, Sequence

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box, Offer, Picture, Step
from tembo_sim.engine.contract.legend import Entry, word
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.notation import journey_name, scenario_name, scenario_terms
from tembo_sim.games.tembo.campaign.setups import campaign_journeys
from tembo_sim.games.tembo.campaign.state import MAX_GAMES
from tembo_sim.games.tembo.drawing import TemboDrawing, maps, pieces
from tembo_sim.games.tembo.drawing.pieces import Part
from tembo_sim.games.tembo.drawing.side_panel import PAD, WIDTH
from tembo_sim.games.tembo.setup.components import Scenario, published_components

_INNER = WIDTH - 2 * PAD
_STRIP_HEIGHT = 52
_LINE, _LINE_LETTERS = 18, 42


def _games_so_far(position: Position) -> str:
    """A box for each game that a campaign can have."""
    state, journeys = position.state[0], campaign_journeys(position.match.setup.components)
    finished = state["games"][: state["wins"] + state["losses"]]
    outcomes = position.match.game.outcomes
    boxes = [(journeys[game["journey"]], outcomes[game["outcome"]].name.replace("_", " ")) for game in finished]
    boxes += [] if position.over else [(journey_name(position), "now")]
    step = (_INNER + 4) / MAX_GAMES
    drawn = [svg.rect(step * n, 0, step - 4, _STRIP_HEIGHT - PAD, pieces.EMPTY, rx=6) for n in range(MAX_GAMES)]
    for number, (journey, result) in enumerate(boxes):
        middle = step * number + step / 2 - 2
        drawn.append(svg.text(middle, 12, svg.shortened(f"journey {journey}", 11), 12, svg.MUTED, anchor="middle"))
        drawn.append(svg.text(middle, 27, result, 11, anchor="middle", bold=True))
    return svg.group(*drawn, x=PAD, y=PAD)


def _scenario(name: str, scenario: Scenario) -> Part:
    lines = [line for term in scenario_terms(scenario) for line in textwrap.wrap(term, _LINE_LETTERS)]
    height = 36 + _LINE * len(lines)
    parts = [svg.rect(0, 0, _INNER, height, pieces.EMPTY, rx=8)]
    parts.append(svg.text(10, 17, f"Scenario {svg.shortened(name, 24)}", 14, bold=True))
    parts += [svg.text(10, 38 + _LINE * number, line) for number, line in enumerate(lines)]
    return Part(_INNER, height, "".join(parts))


def _choice(position: Position) -> Part:
    state, scenarios = position.state[0], list(position.match.setup.components.scenarios.items())
    removed = ", ".join(map(str, state["removed"][: position.match.seats]))
    parts = [
        svg.text(0, 8, "The team chooses a scenario", 15, bold=True),
        svg.text(0, 34, f"Energy: {state['energy']}"),
        svg.text(0, 54, f"Elephants removed, by seat: {removed}"),
    ]
    top = 74.0
    for index in state["offered"]:
        card = _scenario(*scenarios[index])
        parts.append(svg.group(card.body, y=top))
        top += card.height + 8
    return Part(WIDTH, top + 2 * PAD, svg.group(*parts, x=PAD, y=PAD))


class CampaignDrawing(TemboDrawing):
    def parts(self, position: Position, previous: Position | None) -> tuple[Part, Part]:
        game = current_game(position)
        if game is None:
            journey = position.match.setup.components.journeys[journey_name(position)]
            savanna, team = maps.bare(journey, position.match.setup.components), _choice(position)
        else:
            savanna, team = super().parts(game, None if previous is None else current_game(previous))
        body = _games_so_far(position) + svg.group(team.body, y=_STRIP_HEIGHT)
        return savanna, Part(team.width, team.height + _STRIP_HEIGHT, body)

    def move_mark(self, position: Position, move: Move, better: bool) -> str:
        game = current_game(position)
        return "" if game is None else TemboDrawing().move_mark(game, move, better)

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        game = current_game(position)
        return () if game is None else super().move_boxes(game, move)

    def offer(self, position: Position, move: Move) -> Offer:
        if (game := current_game(position)) is not None:
            return super().offer(game, move)
        words = f"Scenario {scenario_name(position, move)}"
        return Offer([Step(words, "Which scenario?")], words)

    def key_sections(self) -> dict[str, list[Entry]]:
        box = svg.rect(-18, -10, 36, 20, pieces.EMPTY, rx=5)
        campaign = [
            (box + word("now"), "a box for each game: its journey, and how it ended"),
            (
                "",
                "Three wins take the campaign, and two losses end it.",
            ),
        ]
        return super().key_sections() | {"The campaign": campaign}

    def components(self, match: Match) -> Mapping[str, Sequence[Picture]]:
        scenarios = []
        for name, scenario in match.setup.components.scenarios.items():
            assumed = published_components().scenarios.get(name) == scenario  # C4
            title = f"On the back of journey {name}" + " (assumed)" * assumed
            scenarios.append(Picture(name, title, _scenario(name, scenario).picture(title)))
        return {**super().components(match), "scenarios": scenarios}
