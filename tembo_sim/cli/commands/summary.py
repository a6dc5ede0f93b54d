"""`tembo-sim summary`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli.options import ResultsFolder
from tembo_sim.cli.output import tell, tell_notices


class Format(StrEnum):
    text = "text"
    json = "json"


def command(
    folder: ResultsFolder,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="json prints one cell a line.")
    ] = Format.text,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the table, as .csv or .xlsx.")] = None,
) -> None:
    """Print each cell's win rate and how its games ended."""
    import json

    from tembo_sim.analysis.core.rule_counts import rule_counts, rule_notes
    from tembo_sim.cli.summary_text import summary_text
    from tembo_sim.experiment.results.reader import load

    results = load(folder)
    tell_notices([*results.notices, *rule_notes(rule_counts(results))])
    if table is not None:
        from tembo_sim.report import save_table

        tell(f"Table: {save_table(results.summary(), table)}")
    print(summary_text(results) if form is Format.text else "\n".join(map(json.dumps, results.summary().to_dicts())))
