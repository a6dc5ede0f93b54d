"""The campaign's row, and its rule functions gathered for the engine."""

from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.records import ResultRow, State, Tables
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.campaign import rules
from tembo_sim.games.tembo.campaign.rules import game_number
from tembo_sim.games.tembo.campaign.state import MAX_GAMES, MAX_JOURNEYS, STARS, STATE, TABLES
from tembo_sim.games.tembo.rules.limits import MAX_RULES
from tembo_sim.games.tembo.rules.state import MOVES


def _by_game(name: str, meaning: str, is_text: bool = False) -> Column:
    return Column(name, meaning, "text" if is_text else "int", count=MAX_GAMES, first=1)


COLUMNS = (
    Column("outcome", "how the last game ended", "text"),
    Column("won", "whether the team won the campaign", "bool"),
    Column("turns", "actions taken, in all its games"),
    Column("decisions", "moves chosen, scenarios included"),
    Column("games_played", "games played"),
    Column("games_won", "games won"),
    _by_game("journey", "each game's journey", is_text=True),
    _by_game("scenario", "each game's scenario", is_text=True),
    _by_game("outcome_of", "how each game ended", is_text=True),
    _by_game("energy_before", "the energy carried into each game, before its scenario"),
    _by_game("removed_before", "the team's elephants out of play before each game's scenario"),
)


@kernel
def _write_row(tables: Tables, state: State, row: ResultRow) -> None:
    played = game_number(state)
    row.outcome, row.won = state.game.outcome, state.wins == STARS
    row.turns, row.decisions, row.games_played, row.games_won = state.turns, state.decisions, played, state.wins
    for number in range(MAX_GAMES):
        entry, was_played = state.games[number], number < played
        row.journey[number] = entry.journey if was_played else NULL
        row.scenario[number] = entry.scenario if was_played else NULL
        row.outcome_of[number] = entry.outcome if was_played else NULL
        row.energy_before[number] = entry.energy if was_played else NULL
        row.removed_before[number] = entry.removed if was_played else NULL
    for place in range(tables.rule_count):
        row.fired[place] = 0
    for number in range(played):
        entry = state.games[number]
        for index in range(tables.journeys[entry.journey].rule_count):
            row.fired[tables.rule_place[entry.journey, index]] += entry.fired[index]


RULES = Rules(
    tables=TABLES,
    state=STATE,
    moves=MOVES,
    row=row_dtype(COLUMNS, MAX_JOURNEYS * MAX_RULES),
    deal=rules.deal,
    seat=rules.seat,
    legal=rules.legal,
    apply=rules.apply,
    observe=rules.observe,
    sample=rules.sample,
    result=rules.result,
    write_row=_write_row,
    tags=rules.tags,
)
