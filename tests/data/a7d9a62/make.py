"""How this folder was made: run here by tembo-sim 0.1.0 (commit a7d9a62), and never again.

The runs named `*-random` are from code just before that release, and `house-rules` is from `house-rules.yaml`. Each
`summary.json` and `record.jsonl` is what the code that played it gave for its run.
"""

import shutil
from pathlib import Path

import tembo_sim

SEARCH = {"name": "ismcts", "simulations": 4}
EXPERT = {"name": "expert", "simulations": 8, "horizon": 2}
POLICIES = {
    "tembo": [
        *("random", "novice", "skilled", EXPERT, SEARCH | {"simulations": 2}),
        *("trained.npz", "calibrated.yaml", "bots.py:follower", {"name": "skilled", "never": ["rotate"]}),
    ],
    "tembo-campaign": ["novice", "skilled", EXPERT],
    "bumuntu": ["greedy", {"name": "rollout", "n": 1}, SEARCH],
    "tembisa-farms": ["builder", "raider", SEARCH | {"rollouts": "builder"}],
    "tembisa-hunt": ["random"],
    "tembisa-memory": [{"name": "recall", "p": 1}, "bots.py:Last"],
    "game.py:Toy": [{"name": "careful", "version": "second"}, SEARCH, {"name": "game.py:bold", "version": 7}],
    "game.py:ToyWithViews": ["game.py:bold"],
}
SETTINGS = {"bumuntu": {"turn_cap": 12}, "tembisa-memory": {"turn_cap": 30}}


def documents():
    """Each run's experiment, by the name of its folder. Paths are relative to this one."""
    notebook = {"__name__": "__main__"}
    exec(Path("bots.py").read_text(), notebook)
    runs = {game.removeprefix("game.py:").lower(): (game, policies) for game, policies in POLICIES.items()}
    runs["objects"] = "game.py:Toy", [notebook["Last"](), notebook["first"]]
    return {
        name: {"game": game, "games": 1, "keep_moves": "all", "settings": SETTINGS.get(game, {})}
        | {"sweep": {"policy": policies, "players": [2]}}
        for name, (game, policies) in runs.items()
    }


def make():
    from tembo_sim import analysis
    from tembo_sim.experiment.reading import build_experiment
    from tembo_sim.experiment.training import train_policy

    small = {"game": "tembo", "games": 200, "settings": {"players": 2}}
    train_policy(build_experiment(small), Path("trained.npz"), games=4000, jobs=1)
    analysis.calibrate(small, "playtests.csv", out="calibrated.yaml", jobs=1)
    analysis.tune(small, "85%", {"support": "1..5"}, tolerance="15%", out="tuned.yaml", jobs=1)
    for name, document in documents().items():
        folder = Path("runs", name)
        tembo_sim.run(document, folder, jobs=1, report=False)
        shutil.rmtree(folder / ".work")
        # The copy of the file's own keys has whole paths, which nothing compares.
        (folder / "run.json").write_text((folder / "run.json").read_text().replace(f"{Path.cwd()}/", ""))


if __name__ == "__main__":
    make()
