"""What `lookahead`, at its defaults, gains over its base on each game that has decisions.

    python benchmarks/lookahead.py [--size 0.1] [GAME ...]

In a co-operative game both play the same deals. In a competitive one it takes each seat in turn, among copies of its
base. The seed was not used in choosing its defaults. Below size 0.1 it hardly searches.
"""

import time
from pathlib import Path

from _options import new_parser, scaled

from tembo_sim.analysis.bot_trials.trials import Trial
from tembo_sim.analysis.core.formatting import amount, change
from tembo_sim.experiment.reading import build_experiment, read_policy

OWN = Path(__file__).parents[1] / "experiments" / "own-game"
SEED = 20_270_102
CASES = [  # a name, the game, its settings, the base, and the deals
    ("four-piles", f"{OWN}/four_piles.py:FourPiles", {}, f"{OWN}/bot.py:greedy", 300),
    ("four-piles", f"{OWN}/four_piles.py:FourPiles", {}, "random", 300),
    ("baobab", f"{OWN}/baobab.py:Baobab", {}, f"{OWN}/baobab.py:cautious", 1000),
    ("tembo", "tembo", {"players": 3, "journey": 10}, "skilled", 200),
    ("tembo", "tembo", {"players": 3, "journey": 5, "support": 5}, "novice", 60),
    ("tembo-campaign", "tembo-campaign", {}, "skilled", 120),
    ("bumuntu", "bumuntu", {"players": 2}, "greedy", 50),
    ("tembisa-farms", "tembisa-farms", {"players": 2}, "raider", 200),
    ("tembisa-memory", "tembisa-memory", {"players": 2}, "recall", 200),
]


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("games", nargs="*")
    options = parser.parse_args()
    effort = {} if options.size >= 0.1 else {"simulations": 4}  # at the default, one campaign takes many seconds
    print("| game | base | deals | measure | base | `lookahead` | gain | CPU seconds a game |")
    print("|---|---|--:|---|--:|--:|--:|--:|")
    for name, game, settings, base, deals in CASES:
        if options.games and name not in options.games:
            continue
        experiment = build_experiment({"game": game, "settings": settings, "policy": base, "seed": SEED})
        (searcher,) = read_policy(experiment.game, {"name": "lookahead", "base": base} | effort)
        deals = scaled(deals, options.size, 2)
        with Trial(experiment, experiment.cells[0].policies[0]) as trial:
            trial.gain(searcher, range(1))  # compiles
            start = time.process_time()
            gain = trial.gain(searcher, range(deals))
        seconds = (time.process_time() - start) / gain.games
        means = (amount(mean, gain.measure.share) for mean in (gain.before, gain.after))
        difference = change(gain.after - gain.before, gain.low, gain.high, gain.measure.share)
        row = name, base.rpartition(":")[2], deals, gain.measure.name, *means, difference, f"{seconds:.2g}"
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
