"""`tembo-sim report`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli.options import ResultsFolder
from tembo_sim.cli.output import tell_notices


def command(
    folder: ResultsFolder,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it.  [default: DIR/report.html]")
    ] = None,
    charts: Annotated[
        bool, typer.Option("--charts", help="Also save each chart as PNG and SVG, in charts/ beside it.")
    ] = False,
    tables: Annotated[
        bool, typer.Option("--tables", help="Also save each table as CSV and xlsx, in tables/ beside it.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Add the slower questions: how games unfold, where, and what components do.")
    ] = False,
) -> None:
    """Write a run's findings and charts as one web page."""
    from tembo_sim.experiment.reading.outputs import check_outputs, checked_suffix
    from tembo_sim.experiment.results.reader import load
    from tembo_sim.report.page.build import Report

    results = load(folder)
    if out:
        checked_suffix(out, (".html", ".htm"), "a report")
    check_outputs(out)
    tell_notices(results.notices)
    made = Report(results, full)
    page = made.write(out)
    print(page)
    if charts:
        made.save_charts(page.parent / "charts")
        print(page.parent / "charts")
    if tables:
        made.save_tables(page.parent / "tables")
        print(page.parent / "tables")
