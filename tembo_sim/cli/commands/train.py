"""`tembo-sim train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides, Overwrite
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.engine.core.errors import InputError

if TYPE_CHECKING:
    from tembo_sim.analysis.bot_trials.policy_fit import Fitted

Out = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The file to write.  [default: beside the experiment, under its name]"),
]
Games = Annotated[int | None, typer.Option(min=1, help="Training games.  [default: to suit the game and the policy]")]
Minimise = Annotated[str | None, typer.Option(metavar="MEASURE", help="What your own policy should make low.")]
Maximise = Annotated[
    str | None, typer.Option(metavar="MEASURE", help="Or high.  [default: the game's own score, or the win]")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=LOW..HIGH]", help="A parameter to fit. May be repeated.  [default: all but its memory]"
    ),
]


def command(
    experiment_file: ExperimentFile,
    out: Out = None,
    games: Games = None,
    minimise: Minimise = None,
    maximise: Maximise = None,
    vary: Vary = None,
    overwrite: Overwrite = False,
    overrides: Overrides = None,
    jobs: Jobs = None,
) -> None:
    """Train a bot on your own game, or on your version of one.

    Train the game's learned policy, or fit the numbers of your own, and write a file that `policy:` accepts.
    """
    from tembo_sim.analysis.bot_trials.policy_fit import fit_policy, own_policies
    from tembo_sim.analysis.core.bot_strength import strengths
    from tembo_sim.analysis.core.formatting import wrapped
    from tembo_sim.cli.questions import check_new_file
    from tembo_sim.engine.contract.goal import Goal
    from tembo_sim.engine.lineup import learners
    from tembo_sim.experiment.reading import read_experiment
    from tembo_sim.experiment.reading.files import YAML_SUFFIXES
    from tembo_sim.experiment.training import train_policy

    experiment = read_experiment(experiment_file, overrides or ())
    tell_notices(experiment.notices)
    trainer, asks_for_own = experiment.game.trainer, bool(minimise or maximise or vary)
    suffix = out.suffix.lower() if out else ""
    if trainer and trainer.is_optional and suffix != trainer.suffix:
        asks_for_own = asks_for_own or not any(learners(experiment.game, spec) for spec in experiment.policies)
    if trainer and not asks_for_own and suffix not in YAML_SUFFIXES:
        if own_policies(experiment):
            tell_notices([f"This refits `{trainer.policy}`. To fit your own policy's numbers, add --maximise won."])
        path = out or experiment_file.with_suffix(trainer.suffix)
        train_policy(experiment, path, games=games, jobs=jobs, overwrite=overwrite, progress=True)
        for bot in strengths(experiment.game, [path.read_bytes()]):
            print(wrapped(bot.words))
    else:
        if minimise and maximise:
            raise InputError("give either --minimise or --maximise, not both.")
        path = out or experiment_file.with_name(f"{experiment_file.stem}-trained.yaml")
        check_new_file(path, overwrite)
        goal = Goal(minimise, -1) if minimise else Goal(maximise, 1) if maximise else None
        fitted = fit_policy(experiment, goal, vary or (), games, jobs, progress=True)
        print(finding := _finding(fitted))
        if not fitted.gain.is_clear:
            return
        _write(fitted, experiment_file.parent, path, finding)
    tell(f"Wrote {path}. To play with it, put `policy: {path.name}` in an experiment beside it.")


def _finding(fitted: "Fitted") -> str:
    values = "".join(f"{d.name}: {fitted.spec.parameters[d.name]} (was {d.start})\n" for d in fitted.dials)
    unclear = "\nThat is no clear gain, so nothing is written. Try more --games, or a measure that varies more."
    return f"{values}In {fitted.gain.games:,} fresh games, {fitted.gain}.{unclear * (not fitted.gain.is_clear)}"


def _write(fitted: "Fitted", folder: Path, path: Path, finding: str) -> None:
    from tembo_sim.experiment.reading.writing import write_experiment

    file, _, function = fitted.spec.name.replace("\\", "/").rpartition(":")
    name = f"{(folder / file).resolve()}:{function}" if file else function
    write_experiment({"policy": {"name": name, **fitted.spec.parameters}}, path, finding)
