"""The report: one HTML file with a run's findings, charts, typical games, table and method."""

import base64
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.bot_strength import run_strengths
from tembo_sim.analysis.core.exploits import exploits
from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.analysis.core.rule_counts import rule_counts, rule_notes, with_turns
from tembo_sim.experiment.execution.executor import cautions
from tembo_sim.experiment.reading.outputs import check_outputs, checked_suffix, write_file
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.experiment.storage.folder import REPORT, spare_report
from tembo_sim.report.export import csv_bytes, save_table, workbook_bytes
from tembo_sim.report.formatting import amount
from tembo_sim.report.page import method, summary_table
from tembo_sim.report.page.example_games import typical_games
from tembo_sim.report.page.headline import headline
from tembo_sim.report.page.html_tables import MOST_ROWS, HtmlTable
from tembo_sim.report.page.rule_table import rule_table
from tembo_sim.report.page.sections import sections
from tembo_sim.report.page.variants import variants
from tembo_sim.report.palette import outcome_colours
from tembo_sim.report.templating import render
from tembo_sim.report.viewer import build_viewer

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_UNNAMED = "experiment"  # one that was given as a mapping


def write_report(results: Results, path: str | PathLike[str] | None = None, *, full: bool = False) -> Path:
    """Write the report, by default as report.html in the run's folder.

    `full` adds the questions that replay or deal games again, and so take some seconds more.
    """
    return Report(results, full).write(path)


def _download(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


class Report:
    """A run's sections, worked out once for the page and for the files beside it."""

    def __init__(self, results: Results, full: bool = False) -> None:
        self.results = results
        self.full = full
        self.experiment = results.experiment
        self.sections = sections(results, full=full)
        self.summary = results.summary()

    def write(self, path: str | PathLike[str] | None = None) -> Path:
        if path is None:
            spare_report(self.results.folder)
            path = self.results.folder / REPORT
        checked_suffix(path, (".html", ".htm"), "a report")
        return write_file(path, self.page().encode())

    def save_charts(self, folder: Path) -> None:
        charts = {folder / f"{each.name}.{kind}": each.chart for each in self.sections for kind in ("png", "svg")}
        check_outputs(*charts)
        for path, chart in charts.items():
            chart.save(path)

    def save_tables(self, folder: Path) -> None:
        tables = {"summary": self.summary} | {section.name: section.table for section in self.sections}
        check_outputs(*(folder / f"{name}.csv" for name in tables), folder / "tables.xlsx")
        for name, table in tables.items():
            save_table(table, folder / f"{name}.csv")
        write_file(folder / "tables.xlsx", workbook_bytes(tables))

    def page(self) -> str:
        experiment = self.experiment
        replays, excuses = typical_games(self.results, self.full)
        played, counts = variants(experiment), rule_counts(self.results)
        bots = run_strengths(self.results)
        drawn = any(change.pictures for variant in played for change in variant.changes)
        return render(
            "report.html",
            ["report.js", *(["viewer.js"] if replays else [])],
            title=self.results.folder.resolve().name if experiment.name == _UNNAMED else experiment.name,
            experiment=experiment,
            scope=self._scope(),
            bots=[bot.words for bot in bots if not bot.is_weak],
            notices=[*exploits(self.results), *(bot.words for bot in bots if bot.is_weak), *self.results.notices],
            notes=[*cautions(experiment), *rule_notes(counts)],
            rules=rule_table(experiment, with_turns(self.results, counts)),
            variants=played,
            unlisted=max(0, len({cell.labels.get("variant") for cell in experiment.cells}) - len(played)),
            key=experiment.game.drawing.key_for([cell.setup for cell in experiment.cells]) if drawn else None,
            headline=headline(self.results) if self.results.games_stored else None,
            amount=amount,
            outcomes=self._outcomes(replays),
            sections=self.sections,
            full=self.full,
            viewer=build_viewer(replays) if replays else None,
            excuses=excuses,
            table=self._table(),
            method=method.method(experiment),
            assumptions=method.assumptions(experiment),
        )

    def _scope(self) -> str:
        experiment = self.experiment
        games = formatting.counted(self.results.games_stored, "game")
        axes = formatting.listed(map(spoken, experiment.axes))
        swept = f" in {formatting.counted(len(experiment.cells), 'cell')}, by {axes}"
        return f"{games}{swept if experiment.axes else ''}."

    def _outcomes(self, replays: Sequence[Replay]) -> list[dict[str, Any]]:
        game = self.experiment.game
        numbers = {replay.row["outcome"]: number for number, replay in enumerate(replays, 1)}
        return [
            {
                "id": outcome.name,
                "name": spoken(outcome.name),
                "met": bool(self.summary[f"outcome_{outcome.name}"].sum()),
                "meaning": outcome.meaning,
                "colour": outcome_colours(game)[outcome.name],
                "game": numbers.get(outcome.name),
            }
            for outcome in game.outcomes
        ]

    def _table(self) -> dict[str, Any]:
        summary = self.summary
        rows = summary.head(MOST_ROWS).rows(named=True)
        return {
            "shown": HtmlTable(summary_table.columns(self.experiment, summary), rows),
            "total": summary.height,
            "partial": self.results.partial,
            "csv": _download(csv_bytes(summary), "text/csv"),
            "xlsx": _download(workbook_bytes({"summary": summary}), _XLSX) if summary.height <= MOST_ROWS else None,
        }
