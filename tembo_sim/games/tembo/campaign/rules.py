"""The campaign's rules, C1 to C3. They call Tembo's own rules to play each game."""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rng import Key, shuffle_rank, substream
from tembo_sim.engine.core.rules import GAME_OVER
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes
from tembo_sim.games.tembo.campaign.state import CHOOSING, ENDED, LOSSES, OFFERED, PLAYING, SCENARIO, STARS, STATE_SIZE
from tembo_sim.games.tembo.rules import hidden as single_hidden
from tembo_sim.games.tembo.rules.dealing import finish_setup, lay_out, shuffle
from tembo_sim.games.tembo.rules.legal import legal as legal_in_game
from tembo_sim.games.tembo.rules.moves import encode, where_of
from tembo_sim.games.tembo.rules.restrictions import tags as tags_in_game
from tembo_sim.games.tembo.rules.state import OVER, WON
from tembo_sim.games.tembo.rules.state import STATE_SIZE as GAME_SIZE
from tembo_sim.games.tembo.rules.supply import elephants_of, gain_energy
from tembo_sim.games.tembo.rules.terms import update_terms
from tembo_sim.games.tembo.rules.turn import apply as apply_in_game

# The random streams of each game in a campaign. The last is for the hidden part of a sampled game.
_JOURNEY_STREAM, _SCENARIO_STREAM, _DEAL_STREAM, _SAMPLE_STREAM = range(4)
_LAST_RANK = 2**63 - 1


@kernel
def game_number(state: State) -> int:
    return state.wins + state.losses


@kernel
def _stream(state: State, purpose: int) -> Key:
    return substream(substream(state.key, game_number(state)), purpose)


@kernel
def _draw_journey(tables: Tables, state: State) -> None:
    """C1, C3: at random among those with one more star than there have been wins."""
    stream, top = _stream(state, _JOURNEY_STREAM), _LAST_RANK
    for index in range(tables.with_stars_count[state.wins]):
        journey = tables.with_stars[state.wins, index]
        top = min(top, shuffle_rank(stream, tables.journey_id[journey], journey))
    state.journey = top & 255


@kernel
def _offer_scenarios(tables: Tables, state: State) -> None:
    """C2."""
    stream, first, second = _stream(state, _SCENARIO_STREAM), _LAST_RANK, _LAST_RANK
    for scenario in range(tables.scenario_count):
        if tables.scenarios[scenario].journey != state.journey:
            rank = shuffle_rank(stream, tables.scenario_id[scenario], scenario)
            first, second = min(first, rank), min(second, max(first, rank))
    state.offered[0], state.offered[1] = first & 255, second & 255
    state.phase = CHOOSING


@kernel
def _start_afresh(tables: Tables, state: State) -> None:
    """C1."""
    state.energy = tables.opening_energy
    for seat in range(tables.players):
        state.removed[seat] = tables.opening_removed


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    state.key = key
    _start_afresh(tables, state)
    _draw_journey(tables, state)
    _offer_scenarios(tables, state)


@kernel
def _set_up_game(tables: Tables, state: State, chosen: int) -> None:
    """C2, C3."""
    journey, game, scenario = tables.journeys[state.journey], state.game, tables.scenarios[chosen]
    entry = state.games[game_number(state)]
    entry.journey, entry.scenario, entry.energy = state.journey, chosen, state.energy
    clear_bytes(game, GAME_SIZE)
    shuffle(journey, game, _stream(state, _DEAL_STREAM))
    lay_out(journey, game)
    for seat in range(tables.players):
        entry.removed += state.removed[seat]
        remaining = journey.elephants - state.removed[seat]
        game.rested[seat] = min(journey.rested, remaining)
        game.tired[seat] = remaining - game.rested[seat] + min(scenario.elephants, state.removed[seat])
    game.energy = state.energy
    game.standees_in_play &= ~scenario.removed_trees
    game.standees = game.standees_in_play & ~scenario.lying_trees
    game.uses_events = scenario.events
    update_terms(journey, game)
    gain_energy(game, scenario.energy)
    state.phase = PLAYING
    if not journey.reorient:
        finish_setup(journey, game)


@kernel
def _close_game(tables: Tables, state: State) -> None:
    """C3."""
    game, won = state.game, state.game.outcome == WON
    state.games[game_number(state)].outcome = game.outcome
    for index in range(tables.journeys[state.journey].rule_count):
        state.games[game_number(state)].fired[index] = game.fired[index]
    state.turns += game.turns
    state.wins += won
    state.losses += not won
    if state.wins == STARS or state.losses == LOSSES:
        state.phase = ENDED
        return
    if won:
        state.energy = max(1, game.energy)  # a rule at `starving` can win with none
        for seat in range(tables.players):
            state.removed[seat] = max(0, tables.journeys[state.journey].elephants - elephants_of(game, seat))
        _draw_journey(tables, state)
    else:
        _start_afresh(tables, state)
    _offer_scenarios(tables, state)


@kernel
def seat(tables: Tables, state: State) -> int:
    """Seat 0 chooses the scenario for the team."""
    return GAME_OVER if state.phase == ENDED else state.game.seat * (state.phase == PLAYING)


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    if state.phase == PLAYING:
        legal_in_game(tables.journeys[state.journey], state.game, moves)
    else:
        moves.count = OFFERED
        for index in range(OFFERED):
            moves.code[index] = encode(SCENARIO, 0, state.offered[index], 0, 0)


@kernel
def apply(tables: Tables, state: State, move: int) -> None:
    state.decisions += 1
    if state.phase == PLAYING:
        apply_in_game(tables.journeys[state.journey], state.game, move)
    else:
        _set_up_game(tables, state, where_of(move))
    if state.game.phase == OVER:
        _close_game(tables, state)


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, STATE_SIZE)
    view.key = 0
    if state.phase == CHOOSING:  # the last game has been cleared away, unseen cards and all
        clear_bytes(view.game, GAME_SIZE)
    else:
        single_hidden.observe(tables.journeys[state.journey], state.game, seat, view.game)


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, STATE_SIZE)
    state.key = key
    if view.phase != CHOOSING:
        single_hidden.sample(tables.journeys[view.journey], view.game, _stream(state, _SAMPLE_STREAM), state.game)


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
    return 1.0 if state.wins == STARS else 0.0


@kernel
def tags(tables: Tables, state: State, move: int) -> int:
    return tags_in_game(tables.journeys[state.journey], state.game, move) if state.phase == PLAYING else 0
