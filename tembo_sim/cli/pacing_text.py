"""The table of `pacing` as plain text."""

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.questions.pacing import describe_pacing, figure, pacing_key
from tembo_sim.cli.answer_text import answer_text
from tembo_sim.cli.summary_text import aligned, label_text

_MOST_CELLS = 60


def _one_cell(row: formatting.Row, names: list[str]) -> list[str]:
    numbers = {"figure": [figure(row, name) for name in names], "games": [f"{row[f'{n}_games']:,}" for n in names]}
    return aligned({"measure": names}, numbers)


def _many_cells(rows: list[dict], names: list[str]) -> list[str]:
    def entry(row: formatting.Row, name: str) -> str:
        if row[name] is None or row[f"{name}_low"] is None:
            return "-" if row[name] is None else figure(row, name)
        reach = max(row[f"{name}_high"] - row[name], row[name] - row[f"{name}_low"])
        return f"{row[name]:.2f} ±{reach:.2f}" if name == "lead_changes" else f"{row[name]:.0%} ±{100 * reach:2.0f}"

    shown = [name for name in names if not name[-1].isdigit()]
    numbers = {"games": [f"{row['games']:,}" for row in rows]}
    numbers |= {name.replace("decided_", "in "): [entry(row, name) for row in rows] for name in shown}
    rest = "± is the reach of a 95% interval. --table saves every cell and seat, and the games behind each figure."
    return [*aligned({"cell": [label_text(row["context"]) for row in rows]}, numbers), rest]


def pacing_text(table: pl.DataFrame) -> str:
    names = [name for name in table.columns if f"{name}_games" in table and table[name].count()]
    rows = table.head(_MOST_CELLS).rows(named=True)
    lines = _one_cell(rows[0], names) if len(rows) == 1 else _many_cells(rows, names)
    return "\n".join([answer_text(describe_pacing(table), None), "", *lines, "", answer_text(pacing_key(table), None)])
