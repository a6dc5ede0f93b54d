"""`tembo-sim tune`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tembo_sim import analysis, report
from tembo_sim.cli.options import ExperimentFile, Overwrite
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import (
    Limits,
    MeasureText,
    Question,
    Tolerance,
    check_new_file,
    later_file,
    question_command,
    read_where,
)
from tembo_sim.engine.core.errors import InputError

Targets = Annotated[
    list[str],
    typer.Option(
        "--target",
        metavar="[CELLS:]MEAN",
        help="55%, or for some cells stars=1:70% or players=1,2:60%. May be repeated.",
    ),
]
Moves = Annotated[
    list[str],
    typer.Option(
        "--move",
        metavar="NAME=VALUES",
        help="A setting that may change: support=0..5, or by signed steps start_energy=-2..+2. "
        "In a game of your own it may be a cell, as in cards.Patron.cost=2..7. May be repeated.",
    ),
]


def _targets(options: Sequence[str]) -> dict[str, str]:
    targets = {cells.strip(): mean for cells, _, mean in (text.rpartition(":") for text in options)}
    if len(targets) < len(options):
        raise InputError("two targets are for the same cells. Say which each is for, as in --target stars=1:70%.")
    return targets


def _answer_with_grid(
    question: Question,
    source: Path,
    targets: Mapping[str, str],
    moves: Mapping[str, str],
    each: Sequence[str] | None,
    measure: str | None,
) -> None:
    from tembo_sim.analysis.tuning.difficulty_text import difficulty_grid, row_names
    from tembo_sim.cli.answer_text import grid_text

    if len(moves) > 1:
        raise InputError("a grid shows one setting. Give --move once.")
    ((setting, values),) = moves.items()
    given = question.run(source, None) if source.is_dir() else question.experiment(source)
    found = analysis.difficulty(
        given, targets, setting, values, each=each, measure=measure, jobs=question.jobs, progress=True
    )
    question.answer("difficulty", found, analysis.describe_difficulty(found), printed=False)
    grid = difficulty_grid(found)
    print(f"\n{grid_text(grid, row_names(found))}")
    if question.table is not None:
        tell(f"Grid: {report.save_table(grid, later_file(question.table, 'grid'))}")


@question_command
def command(
    question: Question,
    file: ExperimentFile,
    targets: Targets,
    moves: Moves,
    measure: MeasureText = None,
    tolerance: Tolerance = None,
    each: Annotated[
        list[str] | None, typer.Option(metavar="AXIS", help="Give each value of this axis a mode of its own.")
    ] = None,
    one_mode: Annotated[
        bool, typer.Option("--one-mode", help="Find a single mode that meets all the targets.")
    ] = False,
    worst: Annotated[
        str | None, typer.Option(metavar="GAP", help="How far from its target any one cell may be.")
    ] = None,
    limits: Limits = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The experiment file to write.  [default: NAME-tuned.yaml]")
    ] = None,
    overwrite: Overwrite = False,
    grid: Annotated[
        bool,
        typer.Option(
            "--grid",
            help="A table for the rulebook: the least of one setting that reaches the target, by players, stars and "
            "policy. It can also be read from a stored run that swept the setting.",
        ),
    ] = False,
) -> None:
    """Which settings give the difficulty that I want?

    Search for the fewest changes that reach a target.
    """
    if grid:
        if tolerance or one_mode or worst or limits or out:
            raise InputError("--tolerance, --one-mode, --worst, --limit and --out do not go with --grid.")
        question.will_also_answer("grid")
        _answer_with_grid(question, file, _targets(targets), read_where(moves, "--move"), each, measure)
        return
    experiment = question.experiment(file)
    out = out or Path(f"{experiment.name}-tuned.yaml")
    check_new_file(out, overwrite)
    found = analysis.tune(
        experiment,
        _targets(targets),
        read_where(moves, "--move"),
        measure=measure,
        tolerance=tolerance,
        each=each or (),
        one_mode=one_mode,
        worst=worst,
        limits=limits or (),
        out=out,
        jobs=question.jobs,
        progress=True,
    )
    question.answer("tune", found, analysis.describe_tune(found))
    tell(f"Experiment: {out}" if "answer" in found["status"] else "No target was reached, so no file was written.")
