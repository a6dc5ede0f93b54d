"""Set up, play and inspect any of the competitive games."""

from collections import Counter

import numpy as np
import polars as pl

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Seated, lone_choice
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game


def match_of(name, **settings):
    game = builtin_game(name)
    return Match(game, game.setup(**settings))


def policy(name, **parameters):
    return PolicySpec(name, parameters)


RANDOM = policy("random")


def play(match, games, *policies, seed=1):
    """The policies fill the seats in turn, as often as it takes."""
    seats = [(policies or [RANDOM])[seat % max(len(policies), 1)] for seat in range(match.seats)]
    return Lineup(match, seats).play(seed, np.arange(games), np.zeros(games, int))


def rows(match, games, *policies):
    return pl.DataFrame(match.columns(play(match, games, *policies).rows))


def share_against(match, games, candidate, opponent):
    """A policy's mean share of two-player games, taking each seat on the same deals."""
    first = rows(match, games, candidate, opponent)["win_share_0"].mean()
    return (first + rows(match, games, opponent, candidate)["win_share_1"].mean()) / 2


def steps(match, games, *policies):
    """For each game, its first position and a list of `(before, move, after)`."""
    played = play(match, games, *policies)
    for deal in range(games):
        first, moves = match.deal(1, deal), played.moves_of(deal).tolist()
        positions = [first, *first.after_each(moves)]
        yield first, list(zip(positions, moves, positions[1:], strict=False))


def text_of(position, move):
    return position.match.game.notation.move_text(position, move)


def options(position):
    return [text_of(position, move) for move in position.legal_moves()]


def after(position, *texts):
    position = position.copy()
    for text in texts:
        position.apply(position.match.game.notation.find_move(position, text))
    return position


def words(position, text):
    notation = position.match.game.notation
    return notation.move_words(position, notation.find_move(position, text))


def view(position, seat=0):
    return position.match.game.views.view(position, seat)


def choices(position, name, tries=60, **given):
    """How often a policy, with nothing in its memory, picks each move."""
    match, builtin = position.match, position.match.game.policy(name)
    parameters = builtin.parameters_model(**given)
    seated = Seated(name, builtin.build(match, parameters, {}), parameters)
    seen, moves = position.observe(position.seat), position.legal_moves()
    return Counter(text_of(seen, moves[lone_choice(seated, seen, moves, key)]) for key in range(tries))


def with_dice(position, wanted):
    """The position with the first key for its dice under which `wanted(position)` holds."""
    for key in range(100_000):
        position.state["dice"] = key
        if wanted(position):
            return position
    raise AssertionError("no dice give that")


def assert_mean_near(values, exact):
    """Within four standard errors."""
    assert abs(values.mean() - exact) < 4 * values.std() / len(values) ** 0.5
