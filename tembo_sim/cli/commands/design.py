"""`tembo-sim design`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim import analysis, report
from tembo_sim.cli.options import ExperimentFile, Overwrite
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import Limits, Question, Tolerance, check_new_file, question_command, read_rungs

if TYPE_CHECKING:
    import polars as pl


def _frame_text(table: "pl.DataFrame") -> str:
    from tembo_sim.analysis.core.formatting import amount, level, spoken
    from tembo_sim.cli.summary_text import aligned, label_text

    rows = table.rows(named=True)
    texts = {rows[0]["kind"]: "name", "status": "status", "changes": "changes", "second bot": "second_verdict"}
    losses = [name for name in table.columns if name.startswith("share_") and name != f"share_{rows[0]['measure']}"]
    numbers = {"boards": [str(row["boards"]) for row in rows], spoken(rows[0]["measure"]): list(map(level, rows))}
    numbers |= {spoken(name.removeprefix("share_")): [amount(row[name], True) for row in rows] for name in losses}
    numbers["turns"] = [f"{row['turns']:.1f}" for row in rows]
    shown = {heading: list(map(label_text, table[name])) for heading, name in texts.items() if table[name].count()}
    return "\n".join(aligned(shown, numbers))


@question_command
def command(
    question: Question,
    file: ExperimentFile,
    target: Annotated[str | None, typer.Option(metavar="RATE", help="The win rate to aim for, as in 55%.")] = None,
    edit: Annotated[
        bool,
        typer.Option(
            "--edit", help="Change the experiment's own map as little as possible. With no target, rank every change."
        ),
    ] = False,
    limits: Limits = None,
    tolerance: Tolerance = None,
    boards: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="Boards on a map: 5, or 4..6.  [default: as on the experiment's map; any with --edit]"
        ),
    ] = None,
    proposals: Annotated[int, typer.Option(min=1, metavar="N", help="How many maps to propose.")] = 3,
    candidates: Annotated[int, typer.Option(min=1, metavar="N", help="The most maps to try.")] = 800,
    variant: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variant to design for, if there are several.")
    ] = None,
    second_policy: Annotated[
        str | None,
        typer.Option(metavar="POLICY", help="The bot that checks the proposals.  [default: the game's choice]"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The experiment file to write, with a page beside it.  [default: NAME-designed.yaml]"
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Which maps give the difficulty that I want?

    Search for a few clearly different maps that reach a target, or for the smallest changes to one.
    """
    from tembo_sim.experiment.reading.outputs import check_outputs, write_file

    experiment, page = question.experiment(file), None
    if target is not None:
        out = out or Path(f"{experiment.name}-designed.yaml")
        check_new_file(out, overwrite)
        page = out.with_suffix(".html")
        check_outputs(page, overwrite=overwrite)
    found = analysis.design(
        experiment,
        target,
        edit=edit,
        limits=limits or (),
        tolerance=tolerance,
        boards=boards,
        proposals=proposals,
        candidates=candidates,
        variant=variant,
        second_policy=(read_rungs([second_policy]) or [None])[0] if second_policy else None,
        out=out,
        overwrite=overwrite,
        jobs=question.jobs,
        progress=True,
    )
    question.answer("design", found, analysis.describe_design(found), printed=page is None)
    if page is not None:
        print(f"\n{_frame_text(found)}")
        tell(f"Page: {write_file(page, report.design_page(experiment, found).encode())}")
        tell(
            f"Experiment: {out}"
            if "answer" in found["status"]
            else "The target was not met, so no experiment was written."
        )
