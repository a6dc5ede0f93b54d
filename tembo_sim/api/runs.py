"""Play games from Python: a quick table in memory, or a whole experiment into a folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.experiment.execution.executor import cautions, cores, play_experiment
from tembo_sim.experiment.execution.progress import monitor_for
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.experiment.reading.files import given_file
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage.folder import chosen_folder

if TYPE_CHECKING:
    import polars as pl

    from tembo_sim.experiment.results.reader import Results


def simulate(
    game: Any,
    games: int = 10_000,
    *,
    policy: Any = None,
    seed: int = 1,
    plays: int = 1,
    target_error: float | str | None = None,
    sweep: Mapping[str, Any] | None = None,
    use: Any = None,
    components: Any = None,
    pin: Any = None,
    jobs: int | None = None,
    progress: bool | Literal["auto"] = "auto",
    **settings: Any,
) -> "pl.DataFrame":
    """Play `games` deals and return one row a game, in order. Nothing is stored.

    Any other keyword is a setting of the game, as in `simulate("tembo", journey=5, support=2)`. The named ones take
    what an experiment file may give, and `policy` an object too. By default progress is shown only if there is a wait.
    """
    given = {"policy": policy, "target_error": target_error, "sweep": sweep, "settings": settings or None}
    given |= {"use": use, "components": components, "pin": pin}
    document = {"game": game, "games": games, "seed": seed, "plays": plays}
    with on_compile(cores=cores(jobs)):  # reading a user's game compiles it
        experiment = build_experiment(document | {key: value for key, value in given.items() if value is not None})
    monitor = monitor_for(progress)
    for notice in (*experiment.notices, *cautions(experiment)):
        monitor.notice(notice)
    return play_experiment(experiment, jobs=jobs, progress=monitor)


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    restart: bool = False,
    report: bool = True,
    progress: bool | Literal["auto"] = True,
) -> "Results":
    """Run an experiment file, or a mapping with its keys, as `tembo-sim run` does.

    The games go to `out`, by default `results/<the file's name>`, which for an `experiment.yaml` is beside that file.
    What the folder already holds of them is not played again; `restart` discards it.
    """
    with on_compile(cores=cores(jobs)):
        checked = build_experiment(experiment) if isinstance(experiment, Mapping) else read_experiment(experiment)
    folder = chosen_folder(Path(checked.name) if isinstance(experiment, Mapping) else given_file(experiment), out)
    monitor = monitor_for(progress)
    results = run_experiment(checked, folder, jobs, progress=monitor, scheduler=scheduler, restart=restart)
    from tembo_sim.analysis.core.bot_strength import run_strengths
    from tembo_sim.analysis.core.exploits import exploits
    from tembo_sim.analysis.core.rule_counts import rule_counts, rule_notes

    for bot in run_strengths(results):
        monitor.say(bot.words)
    for note in [*exploits(results), *rule_notes(rule_counts(results))] if checked.added_rules else ():
        monitor.notice(note)
    if report:
        from tembo_sim.report import write_report

        write_report(results)
    return results
