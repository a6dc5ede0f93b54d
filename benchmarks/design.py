"""What `design` costs, and whether its proposals hold on deals that it never played.

    python benchmarks/design.py [--size 0.1] [CASE]...

Each case has three players, `skilled`, support 0 and the default 10,000 games. It runs on one core.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

from _options import new_parser, scaled

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import read_experiment

EXPERIMENT = {"game": "tembo", "seed": 4_821, "settings": {"players": 3, "journey": 12}}
CASES: dict[str, dict[str, Any]] = {
    "plain": {"target": "55%"},
    "caught": {"target": "30%", "limits": ["caught>=25%"]},
}
GAMES, OTHER_GAMES, CANDIDATES, TOLERANCE = 10_000, 3000, 800, 0.03


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    options = parser.parse_args()
    experiment = EXPERIMENT | {"games": scaled(GAMES, options.size, 100)}
    effort = {
        "candidates": scaled(CANDIDATES, options.size, 40),
        "tolerance": TOLERANCE * (GAMES / experiment["games"]) ** 0.5,
    }
    tembo_sim.simulate("tembo", 1, jobs=1)  # compiling is not counted
    tembo_sim.simulate("tembo", 1, policy="novice", jobs=1)
    print("| case | CPU seconds | maps | games | won | won on other deals | starved | caught | second bot |")
    print("|---|--:|--:|--:|---|---|---|---|---|")
    for case in options.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            out, started = Path(folder, "designed.yaml"), time.process_time()
            table = analysis.design(experiment, out=out, jobs=1, **effort, **CASES[case])
            cells = [case, f"{time.process_time() - started:.0f}", f"{table['maps_tried'][0]:,}"]
            answers = table.filter(status="answer")
            if answers.is_empty():
                print(f"| {' | '.join(cells)} | {table['games_spent'][0]:,} | no map was confirmed | | | | |")
                continue
            written = read_experiment(out, ["seed=90210", f"games={scaled(OTHER_GAMES, options.size)}"])
        again = analysis.pooled(Sample(written, play_experiment(written, jobs=1).lazy()), "variant")["mean"]
        shares = (answers["mean"], again, answers["share_starved"], answers["share_caught"])
        cells += [f"{table['games_spent'][0]:,}", *(", ".join(f"{share:.1%}" for share in each) for each in shares)]
        print(f"| {' | '.join([*cells, ', '.join(answers['second_verdict'])])} |", flush=True)


if __name__ == "__main__":
    main()
