"""`tembo-sim check`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.analysis.core.formatting import counted, listed
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.output import print_rows, tell_notices

if TYPE_CHECKING:
    from tembo_sim.experiment.plan.model import Experiment

_CELLS_SHOWN = 20
_TRAINS_FIRST = (
    "A run first trains `learned`, which by default takes one to three minutes on two cores. "
    "The time of play can be told after that."
)


def command(
    file: ExperimentFile,
    overrides: Overrides = None,
    jobs: Jobs = None,
    all_cells: Annotated[bool, typer.Option("--all", help=f"List every cell, not just {_CELLS_SHOWN}.")] = False,
    timed: Annotated[bool, typer.Option("--time/--no-time", help="Play a few games, to tell the time needed.")] = True,
) -> None:
    """Check an experiment, and say how long it will take."""
    from tembo_sim.engine.lineup import lessons_of
    from tembo_sim.experiment.execution.executor import cautions
    from tembo_sim.experiment.reading import read_experiment

    experiment = read_experiment(file, overrides)
    tell_notices([*experiment.notices, *cautions(experiment)])
    print(f"{file} is a valid experiment on {experiment.game.title}.\n")
    if who_sees := experiment.game.notation._who_sees():
        print(*who_sees, sep="\n", end="\n\n")
    _print_changes(experiment)
    _print_cells(experiment, len(experiment.cells) if all_cells else _CELLS_SHOWN)
    print(f"\n{_size(experiment)}", flush=True)
    if timed:
        print(_expected_time(experiment, jobs))
    elif lessons_of(experiment.game, experiment.policies):
        print("A run first trains `learned`, unless that has been done for this experiment.")


def _print_changes(experiment: "Experiment") -> None:
    from tembo_sim.report.page.variants import variants

    base, *others = variants(experiment)
    for variant in (variant for variant in (base, *others) if variant.changes or variant.includes):
        models = listed(f"'{name}'" for name in variant.includes or [str(base.name)])
        like = "the standard game" if variant is base else models
        subject = "It is" if variant.name is None else f"'{variant.name}' is"
        print(f"{subject} as {like}{', apart from this:' if variant.changes else '.'}")
        print("".join(f"  - {change.words}\n" for change in variant.changes))


def _print_cells(experiment: "Experiment", most: int) -> None:
    from tembo_sim.experiment.authoring.catalogue import as_yaml
    from tembo_sim.experiment.execution.estimate import cell_games
    from tembo_sim.experiment.reading.policies import lineup_label

    axes = [axis for axis in experiment.axes if axis != "policy"]
    rows = [
        (
            str(number),
            *(as_yaml(cell.labels[axis]) for axis in axes),
            lineup_label(cell.policies),
            f"{cell_games(experiment, cell):,}",
        )
        for number, cell in enumerate(experiment.cells[:most])
    ]
    print_rows(("cell", *axes, "policy", "games"), rows)
    if len(experiment.cells) > most:
        print(f"... and {len(experiment.cells) - most:,} more (--all lists them)")


def _size(experiment: "Experiment") -> str:
    from tembo_sim.experiment.execution.estimate import cell_games

    games = counted(sum(cell_games(experiment, cell) for cell in experiment.cells), "game")
    if experiment.target_error is not None:
        games = f"at most {games}: a cell stops when its interval is within {experiment.target_error * 100:g}%"
    return f"{counted(len(experiment.cells), 'cell')}, {games}."


def _expected_time(experiment: "Experiment", jobs: int | None) -> str:
    import joblib

    from tembo_sim.engine.contract.policy import PolicySpec
    from tembo_sim.engine.lineup import bots_at_hand, learners
    from tembo_sim.experiment.execution.estimate import core_seconds
    from tembo_sim.experiment.execution.progress import duration

    game, cores = experiment.game, min(jobs or joblib.cpu_count(), joblib.cpu_count())
    if not all(bots_at_hand(game, experiment.policies).values()):
        cells = (
            replace(cell, policies=tuple(PolicySpec("random") if learners(game, s) else s for s in cell.policies))
            for cell in experiment.cells
        )
        core_seconds(replace(experiment, cells=tuple(cells)))  # to show any fault in the rules or the other bots
        return _TRAINS_FIRST
    seconds = max(core_seconds(experiment) / cores, 1)
    bound = "about" if experiment.target_error is None else "at most about"
    return f"Expected time: {bound} {duration(seconds)} of play on {counted(cores, 'core')}."
