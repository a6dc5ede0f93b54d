"""A finding and its table as plain text. A saved table has every row and column; this shows those worth reading."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.rule_counts import RuleCount
from tembo_sim.cli.summary_text import aligned, finding_lines
from tembo_sim.cli.summary_text import label_text as label

_MOST_ROWS, _FEWEST_EFFECTS = 60, 12
_LEVELS = ("mean", "baseline_mean", "candidate_mean", "observed", "predicted", "target", "worst_mean", "deal_share")
_RATES = ("used", "win_rate")  # shares, whatever the measure
_CHANGES = ("difference", "effect", "gain")
_INTERVALS = dict.fromkeys(("mean", "observed", "deal_share", "difference", "effect"), ("low", "high"))
_INTERVALS["gain"] = ("gain_low", "gain_high")
_NEVER_SHOWN = (
    *(
        "share",
        "p_value",
        "scope",
        "subject",
        "low",
        "high",
        "gain_low",
        "gain_high",
        "predicted_low",
        "predicted_high",
    ),
    *("mistakes", "mistakes_low", "mistakes_high", "doubt_low", "doubt_high", "games_spent", "games_of_grid"),
    *("can_use", "used_low", "used_high", "win_rate_low", "win_rate_high", "sample", "change", "problem"),
    *("doubt_mean", "tables", "tables_missing", "weakness", "matched_rate", "definition", "reach", "sign", "over"),
    *("cell", "tolerance", "screened", "robust", "detail", "play_share", "fair_share", "paired", "read", "caveat"),
    "exploit",
)
_SHOWN_IF_VARIED = ("measure", "baseline", "context", "policy", "variant", "players", "kind", "goal", "plays")


def _entry(row: Mapping[str, Any], name: str) -> str:
    value = row[name]
    if value is None:
        return "-"
    if name in _CHANGES:
        low, high = (row[end] for end in _INTERVALS[name])
        return formatting.change(value, low, high, row["share"], unit="")
    if name in _RATES:
        return formatting.level({"mean": value, "low": row[f"{name}_low"], "high": row[f"{name}_high"], "share": True})
    if name in _LEVELS:
        return formatting.level(row, name) if name in _INTERVALS else formatting.amount(value, row["share"])
    if name == "p_adjusted":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if name == "more_games":
        return formatting.about(value)
    return f"{value:,}" if type(value) is int else f"{value:.4g}" if isinstance(value, float) else label(value)


def _is_shown(column: pl.Series) -> bool:
    if column.name in _NEVER_SHOWN or column.name.startswith("shift_") or column.is_null().all():
        return False
    return column.name not in _SHOWN_IF_VARIED or column.n_unique() > 1


def _frame_lines(table: pl.DataFrame) -> list[str]:
    if "weakness" in table.columns:  # the finding gives this verdict, which the rungs' rows lack
        table = table.drop("across_tables")
    if "misrated" in table.columns and table["measured_stars"].is_null().all():
        table = table.drop("misrated")
    is_cut = "clear" in table and "used" not in table  # a card that is never used is worth showing too
    worth_showing = np.flatnonzero(table["clear"]).max(initial=_FEWEST_EFFECTS - 1) + 1 if is_cut else len(table)
    rows = table.head(min(worth_showing, _MOST_ROWS)).rows(named=True)
    shown = list(filter(_is_shown, table.iter_columns()))
    texts: dict[str, list[str]] = {}
    numbers: dict[str, list[str]] = {}
    for column in shown:
        heading = column.name.replace("_", " ") + (", points" if column.name in _CHANGES and table["share"][0] else "")
        (texts if column.dtype == pl.String else numbers)[heading] = [_entry(row, column.name) for row in rows]
    rest = [f"... and {len(table) - len(rows):,} more rows, which --table saves."] if len(rows) < len(table) else []
    return aligned(texts, numbers) + rest


def grid_text(grid: pl.DataFrame, row_names: Sequence[str]) -> str:
    texts = {name: list(map(label, grid[name])) for name in row_names}
    return "\n".join(aligned(texts, {label(c.name): list(map(label, c)) for c in grid.drop(row_names)}))


def answer_text(finding: str, table: pl.DataFrame | None) -> str:
    lines = finding_lines(finding.split(formatting.NEW_PARAGRAPH))
    return "\n".join(lines[:-1] if table is None else [*lines, *_frame_lines(table)])


def _outweighs_firings(row: Mapping[str, Any], counts: Sequence[RuleCount]) -> bool:
    """Whether a share has clearly moved by more than the share of games in which the candidate's rules fired."""
    fired = sum(1 if count.share_fired is None else count.share_fired for count in counts)
    return bool(counts) and row["share"] and row["verdict"] != "too close" and max(row["low"], -row["high"]) > fired


def ranking_text(table: pl.DataFrame, rules: Mapping[str, Sequence[RuleCount]]) -> str:
    """A comparison's candidates, from the highest difference down, with a line for each of their `rules`."""
    ranked = table.filter(scope="overall").sort("difference", descending=True, maintain_order=True)
    lines, shown = [], ranked.head(_MOST_ROWS).rows(named=True)
    for row in shown:
        effect = label(row["candidate"]), _entry(row, "difference"), row["verdict"]
        uses = [
            (
                label(c.rule.name),
                "-" if c.share_fired is None else formatting.amount(c.share_fired, True),
                c.times,
                c.when,
            )
            for c in rules.get(row["candidate"], ())
        ]
        lines += [(*(("",) * 3 if at else effect), *use) for at, use in enumerate(uses or [("",) * 4])]
    headings = ["candidate", "difference" + ", points" * table["share"][0], "verdict"]
    headings += ["rule", "fired in", "times a game", "mostly in turns"] * any(rules.values())
    columns = [(heading, list(entries)) for heading, entries in zip(headings, zip(*lines, strict=True), strict=False)]
    rest = [f"... and {len(ranked) - _MOST_ROWS:,} more, which --table saves."] * (len(ranked) > _MOST_ROWS)
    if odd := [label(row["candidate"]) for row in shown if _outweighs_firings(row, rules.get(row["candidate"], ()))]:
        why = (
            f"The rules added by {formatting.listed(odd)} fired in too few games to explain the difference. It comes "
            "from some other change, or else from how the bots play to avoid a rule or to reach it."
        )
        rest += ["", formatting.wrapped(why)]
    return "\n".join(aligned(dict(columns[:4]), dict(columns[4:])) + rest)
