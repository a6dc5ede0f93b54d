"""A campaign's moves are Tembo's, with `scenario NAME` before each game."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.setups import campaign_journeys
from tembo_sim.games.tembo.notation.narration import draw_in_words
from tembo_sim.games.tembo.notation.notation import TemboNotation
from tembo_sim.games.tembo.rules.moves import where_of
from tembo_sim.games.tembo.setup.components import Scenario

_SINGLE = TemboNotation()


def scenario_name(position: Position, move: Move) -> str:
    return list(position.match.setup.components.scenarios)[python_function(where_of)(int(move))]


def journey_name(position: Position) -> str:
    return campaign_journeys(position.match.setup.components)[position.state[0]["journey"]]


def scenario_terms(scenario: Scenario) -> list[str]:
    terms = [f"{scenario.energy} more energy"] * bool(scenario.energy)
    terms += [f"up to {scenario.elephants} removed back for each player"] * bool(scenario.elephants)
    terms += [f"no {colour} trees" for colour in scenario.removed_trees]
    terms += [f"the {colour} standee down" for colour in scenario.lying_trees]
    return terms + ["events"] * scenario.events or ["no change"]


def _journey_end(journey: str, last: Position) -> str:
    meaning = last.match.game.outcomes[last.state[0]["outcome"]].meaning
    return f"Journey {journey} is {'won' if last.result(0) else 'lost'}: {meaning}."


class CampaignNotation(Notation):
    def move_text(self, position: Position, move: Move) -> str:
        game = current_game(position)
        return f"scenario {scenario_name(position, move)}" if game is None else _SINGLE.move_text(game, move)

    def move_words(self, position: Position, move: Move) -> str:
        game = current_game(position)
        if game is not None:
            (after,) = game.after_each([move])
            words = _SINGLE.move_words(game, move)
            return f"{words} {_journey_end(journey_name(position), after)}" if after.over else words
        name = scenario_name(position, move)
        terms = ", ".join(scenario_terms(position.match.setup.components.scenarios[name]))
        game = current_game(next(position.after_each([move])))
        opening = "" if game is None else _SINGLE.opening_words(game)
        return f"For journey {journey_name(position)} the team chooses scenario {name}: {terms}. {opening}".strip()

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        game = current_game(position)
        return f"{self.move_words(position, move)} {'' if game is None else draw_in_words(game, move, seat)}".strip()

    def normal_text(self, text: str) -> str:
        return _SINGLE.normal_text(text)

    def state_summary(self, position: Position) -> dict[str, Any]:
        state, game = position.state[0], current_game(position)
        standing = {"wins": int(state["wins"]), "losses": int(state["losses"]), "journey": journey_name(position)}
        if game is not None:
            return standing | _SINGLE.state_summary(game)
        return standing | {"energy": int(state["energy"]), "removed": state["removed"][: position.match.seats].tolist()}

    def deal_summary(self, first: Position) -> dict[str, Any]:
        """Which games are dealt depends on how the earlier ones end, so the record has the key of their streams."""
        return {"key": key_text(first.state[0]["key"])}

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = match.blank()
        match.game.rules.deal(match.tables[0], position.state[0], read_key(deal, "key"))
        return position

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        pin, game = position.match.pin, current_game(position)
        summary = super().pinned_deal_summary(position)
        if pin is not None and pin.reshuffle and game is not None:
            summary["reshuffled"]["deck"] = _SINGLE.cards_to_come(game)
        return summary

    def result_summary(self, last: Position) -> dict[str, Any]:
        row = last.row()
        return {name: row[name] for name in ("outcome", "turns", "games_played", "games_won")}
