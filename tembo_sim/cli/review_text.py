"""A reviewed game as plain text."""

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.reviewing.finding import describe_review
from tembo_sim.cli.answer_text import answer_text
from tembo_sim.cli.summary_text import aligned, label_text
from tembo_sim.experiment.results.replay import Replay


def _shares(table: pl.DataFrame, name: str, sign: str = "") -> list[str]:
    """In percent or points. A change that rounds to nothing is left blank."""
    pairs = zip(table[name], table[f"{name}_error"], strict=True)
    return [
        f"{round(100 * value):{sign}d} ±{100 * error:2.0f}" if name == "chance" or round(100 * value) else ""
        for value, error in pairs
    ]


def review_text(replay: Replay, table: pl.DataFrame) -> str:
    better = [best if cost else "" for best, cost in table.select("best", "cost").rows()]
    labels = {name: table[name].to_list() for name in ("decision", "seat", "move")} | {"best": better}
    signs = {"chance": "", "cost": "", "choice": "+", "luck": "+"}
    numbers = {name: _shares(table, name, sign) for name, sign in signs.items()}
    lines = aligned({name: list(map(label_text, values)) for name, values in labels.items()}, numbers)
    ending = f"{formatting.spoken(replay.row['outcome'])} after {formatting.counted(replay.row['turns'], 'turn')}"
    findings = [answer_text(line, None) for line in describe_review(table).split("\n")]
    key = "Chance is in percent, the rest in points, and ± a standard error. Choice is against the bot's own move."
    return "\n".join([label_text(f"{replay.title}: {ending}"), "", *lines, key, "", *findings])
