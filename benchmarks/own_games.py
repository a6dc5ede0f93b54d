"""Random games a second of the example SimpleGames, and of OpenSpiel's noughts and crosses beside ours.

    python benchmarks/own_games.py [--size 0.1]

One core's CPU time, the median of the rounds. Ours are played by `simulate`, and so include a row of results for each
game. OpenSpiel's are rollouts inside its C++ search, which keep only the mean result.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from _options import new_parser, scaled

import tembo_sim

EXAMPLES = Path(__file__).parents[1] / "experiments" / "own-game"
ROUNDS = 5
GAMES = {
    "island.py:Island": 20_000,
    "deck_builder.py:DeckBuilder": 5_000,
    "four_piles.py:FourPiles": 100_000,
    "noughts.py:Noughts": 1_000_000,
}


def play_ours(name: str, games: int) -> None:
    tembo_sim.simulate(f"{EXAMPLES}/{name}", games, policy="random", jobs=1, progress=False)


def play_open_spiel(games: int) -> None:
    """A search of one simulation only evaluates the empty board."""
    import pyspiel

    game, rollouts = pyspiel.load_game("tic_tac_toe"), pyspiel.RandomRolloutEvaluator(games, 1)
    pyspiel.MCTSBot(game, rollouts, 1.0, 1, 100, False, 1, False).mcts_search(game.new_initial_state())


def games_a_second(play: Callable[[int], None], games: int) -> float:
    play(1)  # to compile
    rates = []
    for _ in range(ROUNDS):
        started = time.process_time()
        play(games)
        rates.append(games / max(time.process_time() - started, 1e-6))
    return statistics.median(rates)


def main() -> None:
    size = new_parser(__doc__).parse_args().size
    cases = [(name, partial(play_ours, name), games) for name, games in GAMES.items()]
    if find_spec("pyspiel"):
        cases.append(("OpenSpiel's tic_tac_toe", partial(play_open_spiel), GAMES["noughts.py:Noughts"]))
    else:
        print("To compare with OpenSpiel, run: pip install open_spiel")
    print("| game | random games a second |\n|---|--:|")
    for name, play, games in cases:
        print(f"| {name} | {games_a_second(play, scaled(games, size)):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
