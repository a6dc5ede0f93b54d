"""The report's first figures: what is played for or a game's length, and how games end. Rivals are kept apart."""

from dataclasses import dataclass

from tembo_sim import analysis
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.analysis.core.like_cells import like_cells
from tembo_sim.analysis.core.measures import goal_name
from tembo_sim.analysis.core.selection import Run
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.charts.run_charts import outcome_shares
from tembo_sim.report.sweep import rival_axes, varied_axes

MOST_RIVALS = 40


@dataclass(frozen=True)
class Figure:
    """`name` is the variant's or the bot's, and is empty in a run that has only one."""

    name: str
    mean: str
    interval: str
    outcomes: dict[str, float]


@dataclass(frozen=True)
class Headline:
    caption: str
    figures: list[Figure]


def main_measure(experiment: Experiment) -> str:
    """A share of the wins says little about a whole competitive game, so its length stands in for that."""
    return goal_name(experiment) if experiment.game.cooperative or experiment.seat_score else "turns"


def _caption(experiment: Experiment, measure: str) -> str:
    if score := experiment.seat_score:
        return f"The mean {spoken(score.name)} of {'the first policy' if measure == score.name else 'seat 0'}"
    usual = {"won": "The share of games that the team wins", "turns": "The mean number of turns in a game"}
    return usual.get(measure, f"The mean of '{measure}', which the team plays for")


def headline(run: Run) -> Headline:
    measure, rivals = main_measure(run.experiment), rival_axes(run)
    means = analysis.pooled(run, rivals, measure=measure)
    shares: dict[tuple[object, ...], dict[str, float]] = {}
    for *rival, outcome, share in outcome_shares(run, rivals).select(*rivals, "outcome", "share").rows():
        shares.setdefault(tuple(rival), {})[outcome] = share
    figures = []
    for row in means.head(MOST_RIVALS).rows(named=True):
        values = tuple(row[axis] for axis in rivals)
        mean, _, interval = formatting.level(row).partition(" ")
        figures.append(Figure(formatting.naming(rivals, values), mean, interval, shares[values]))
    others = formatting.listed(spoken(axis) for axis in varied_axes(like_cells(run, rivals)) if axis not in rivals)
    caption = formatting.sentences(
        _caption(run.experiment, measure) + (f", averaged over the sweep of {others}." if others else "."),
        f"These are the first {MOST_RIVALS} of {means.height:,}." if means.height > MOST_RIVALS else "",
        formatting.caveat(means),
    )
    return Headline(caption, figures)
