"""The rules that an experiment adds, and how often and when each fired."""

from collections.abc import Sequence

from tembo_sim.analysis.core.formatting import listed
from tembo_sim.analysis.core.rule_counts import RuleCount
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.page.html_tables import (
    MOST_ROWS,
    Column,
    Entry,
    HtmlTable,
    Row,
    label_column,
    share_column,
    text_column,
)


def _row(experiment: Experiment, count: RuleCount) -> Row:
    variants = dict.fromkeys(str(experiment.cells[number].labels.get("variant")) for number in count.cells)
    return {
        "rule": count.rule.name,
        "sentence": count.rule.sentence,
        "variants": "all" if len(count.cells) == len(experiment.cells) else listed(variants),
        "share": count.share_fired,
        "mean": None if count.firings is None else count.firings / count.games,
        "times": count.times,
        "when": count.when,
    }


def rule_table(experiment: Experiment, counts: Sequence[RuleCount]) -> HtmlTable:
    columns = [label_column("rule"), text_column("sentence", "what it says")]
    columns += [text_column("variants")] if "variant" in experiment.axes else []
    columns += [share_column("fired in", "share"), Column("times a game", lambda row: Entry(row["times"], row["mean"]))]
    columns += [text_column("when", "mostly in turns")]
    return HtmlTable(columns, [_row(experiment, count) for count in counts[:MOST_ROWS]])
