"""What the report shows of a run: each question that the run can answer, with its finding and its chart."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from tembo_sim import analysis
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.analysis.core.selection import Run, Sample, cell_value, is_mixed, played_cells
from tembo_sim.analysis.questions.habits import describe_habits, habits
from tembo_sim.analysis.questions.pacing import pacing_key
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.lineup import is_users
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.results.stored_game import needs_stored_code
from tembo_sim.experiment.results.summary import policy_shares
from tembo_sim.report.charts import Chart, question_charts, run_charts
from tembo_sim.report.charts.chart import is_wide
from tembo_sim.report.page import findings
from tembo_sim.report.page.headline import main_measure
from tembo_sim.report.page.html_tables import HtmlTable
from tembo_sim.report.place_maps import place_pictures
from tembo_sim.report.sweep import rival_axes, varied_axes

QUICK_GAMES = 1_500_000
_PACED_GAMES, _FEWEST_PACED, _PACED_IN_ALL = 2000, 100, 6000
_NARROW_COLUMNS = 6  # that fit beside a chart
_TIPS = "Point at a bar, or tap it, for its numbers."
_INTERVALS = "The ranges drawn are 95% intervals."


@dataclass(frozen=True)
class Section:
    """`name` names its files, and `table` is what they hold.

    On the page, `about` names the one variant or bot that it covers, `details` go under the finding, and `pictures`
    replace the chart.
    """

    name: str
    question: str
    finding: str
    chart: Chart
    table: pl.DataFrame
    reading: str = _INTERVALS
    details: HtmlTable | None = None
    about: str = ""
    pictures: Sequence[Picture] = ()

    @property
    def wide(self) -> bool:
        has_many_columns = self.details is not None and len(self.details.columns) > _NARROW_COLUMNS
        return bool(self.pictures) or is_wide(self.chart) or has_many_columns


def _shown_axes(run: Run, chart: Chart) -> list[str]:
    return [axis for axis in run.experiment.axes if axis in chart.table.columns]


def _averaged_over(run: Run, shown: Sequence[str]) -> str:
    others = [spoken(axis) for axis in varied_axes(run) if axis not in shown]
    return f"The chart averages over {formatting.listed(others)}." if others else ""


def _means(run: Run, name: str, question: str, measure: str) -> Iterator[Section]:
    if varied_axes(run):
        chart = run_charts.mean_chart(run, measure=measure)
        axes = _shown_axes(run, chart)
        table = chart.table.drop("row", strict=False)
        reading = findings.precision(table) if len(axes) == 2 else _INTERVALS
        reading = formatting.sentences(reading, _averaged_over(run, axes))
        yield Section(name, question, analysis.describe_pooled(table), chart, table, reading)


def _settings(run: Run) -> Iterator[Section]:
    if len(run.experiment.axes) > 2 and len(varied_axes(run)) > 1:
        chart = run_charts.axes_chart(run, main_measure(run.experiment))
        reading = f"Each setting is averaged over all the others. Of a long sweep, some values are shown. {_INTERVALS}"
        yield Section(
            "settings", "Which setting matters most?", findings.widest(chart.table), chart, chart.table, reading
        )


def _win_rate(run: Run) -> Iterator[Section]:
    return _means(run, "win-rate", "How often does the team win?", "won")


def _team_score(run: Run) -> Iterator[Section]:
    if score := run.experiment.team_score:
        yield from _means(run, "score", "How well does the team do?", score.name)


def _length(run: Run) -> Iterator[Section]:
    return _means(run, "length", "How long is a game?", "turns")


def _comparison(run: Run) -> Iterator[Section]:
    if rival_axes(run):
        table = analysis.compare(run)
        overall = table.filter(scope="overall")
        finding, details = (
            findings.differences(overall) if overall.height > 1 else (analysis.describe_compare(table), None)
        )
        chart = question_charts.compare_chart(overall)
        reading = f"Both sides play the same deals, so the differences are paired. {_INTERVALS}"
        question = "Did the change matter?" if "variant" in rival_axes(run) else "How much does the bot matter?"
        yield Section("comparison", question, finding, chart, table, reading, details)


def _causes(run: Run) -> Iterator[Section]:
    chart, cooperative = run_charts.causes_chart(run), run.experiment.game.cooperative
    if chart.table["outcome"].n_unique() >= (1 if cooperative else 2):
        shown = _shown_axes(run, chart)
        stacked = "A bar's height is the share of games that were lost. " * cooperative + _TIPS
        reading = formatting.sentences(_INTERVALS if not shown else stacked, _averaged_over(run, shown))
        question = "Why are games lost?" if cooperative else "How do games end?"
        finding, details = findings.causes(run.experiment.game, chart.table, shown)
        yield Section("causes", question, finding, chart, chart.table.drop("row", strict=False), reading, details)


def _timing(run: Run) -> Iterator[Section]:
    chart, counts = run_charts.timing_chart(run), run_charts.lengths(run)
    question = "When does each cause strike?" if run.experiment.game.cooperative else "When do games end?"
    pooled = formatting.listed(map(spoken, varied_axes(run)))
    reading = "Each strip holds the games that ended in that way, on a scale of its own."
    reading += f" It pools the sweep of {pooled}." if pooled else ""
    yield Section("timing", question, findings.timing(run_charts.typical_lengths(counts)), chart, counts, reading)


def _loss_details(run: Run) -> Iterator[Section]:
    if run.experiment.game.insight.loss_details():
        table = analysis.losses(run)
        details = table.filter(kind="detail")  # the causes have their own section
        chart = question_charts.losses_chart(details)
        yield Section("losses", "What lies behind a loss?", analysis.describe_losses(details), chart, table)


def _timeline(run: Run) -> Iterator[Section]:
    table = analysis.timeline(run)
    reading = f"This comes from each cell's first deals. A game leaves its line when it ends. {_INTERVALS}"
    finding, chart = analysis.describe_timeline(table), question_charts.timeline_chart(table)
    yield Section("timeline", "How does a game unfold?", finding, chart, table, reading)


def _pacing(run: Run) -> Iterator[Section]:
    """Every game is played again, so this leaves out slow bots and users' own, and it trains no bot."""
    game, cells = run.experiment.game, played_cells(run)
    specs = [spec for cell in cells.values() for spec in cell.policies]
    if any(spec.name not in game.policies or is_users(spec) or game.insight.is_slow(game, spec) for spec in specs):
        return
    if "learned" in game.policies and any(spec.name != "learned" for spec in specs):
        return
    sample = min(_PACED_GAMES, max(_FEWEST_PACED, _PACED_IN_ALL // len(cells)))
    table, curves = analysis.pacing(run, sample=sample), analysis.pacing_curves(run, sample=sample)
    finding, chart = analysis.describe_pacing(table), question_charts.pacing_chart(curves)
    yield Section("pacing", "Is it exciting?", finding, chart, table, pacing_key(table), findings.pacing(table))


def _habits(run: Run) -> Iterator[Section]:
    table = habits(run)
    reading = "The bot plays itself, and a choice counts whenever it was on offer beside another."
    reading += f" Early is the first half of a game's moves. {_INTERVALS}"
    chart = question_charts.habits_chart(table)
    yield Section("habits", "What did the bot learn?", describe_habits(table), chart, table, reading)


def _places(run: Run) -> Iterator[Section]:
    table = analysis.places(run)
    reading = "Darker or larger is more often, on each map's own scale. Area 2,5 is in column 2 and row 5."
    finding, chart = analysis.describe_places(table), question_charts.places_chart(table)
    pictures = place_pictures(run.experiment, table)
    yield Section("places", "Where does it go wrong?", finding, chart, table, reading, pictures=pictures)


def _ranking(run: Run) -> Iterator[Section]:
    if run.experiment.game.insight.rated in varied_axes(run):
        table = analysis.ranking(run, measure="won")
        reading = f"Easiest first, averaged over the other settings, with the published stars. {_INTERVALS}"
        (finding, details), chart = findings.stars(table), question_charts.ranking_chart(table)
        yield Section("ranking", "Are the star ratings right?", finding, chart, table, reading, details)


def _knobs(run: Run) -> Iterator[Section]:
    table = analysis.swept_knobs(run)
    finding, chart = analysis.describe_swept_knobs(table), question_charts.effects_chart(table)
    yield Section("knobs", "What is one step of a setting worth?", finding, chart, table)


def _components(run: Run) -> Iterator[Section]:
    table = analysis.component_effects(run)
    reading = f"Only what the deal decides is used, so these are causes. {_INTERVALS}"
    finding, chart = analysis.describe_component_effects(table), question_charts.effects_chart(table)
    yield Section("components", "Which components swing the game?", finding, chart, table, reading)


def _luck(run: Run) -> Iterator[Section]:
    table = analysis.luck(run)
    yield Section("luck", "Skill or luck?", analysis.describe_luck(table), question_charts.luck_chart(table), table)


def _seats(run: Run) -> Iterator[Section]:
    table = analysis.seats(run)
    reading = f"The black mark is an even share. {_INTERVALS}"
    finding, chart = analysis.describe_seats(table), question_charts.seats_chart(table)
    yield Section("seats", "Are the seats fair?", finding, chart, table, reading, findings.verdicts(table))


def _policies(run: Run) -> Iterator[Section]:
    mixed = {number: cell for number, cell in played_cells(run).items() if is_mixed(cell)}
    if not mixed:
        return
    score, table = run.experiment.seat_score, policy_shares(run.games, run.experiment)
    table = table.filter(pl.col("cell").is_in(list(mixed))).drop_nulls("fair_score" if score else "win_share")
    if table.height:
        contexts = {number: formatting.labels_words(cell.labels) for number, cell in mixed.items()}
        table = table.with_columns(context=pl.col("cell").replace_strict(contexts, return_dtype=pl.String))
        reading = (
            f"A line-up is rotated through the seats on the same deals. The black mark is an even share. {_INTERVALS}"
        )
        finding, chart = findings.strongest_policy(table, score), question_charts.lineups_chart(table)
        yield Section("policies", "Which policy wins?", finding, chart, table, reading)


def _scores(run: Run) -> Iterator[Section]:
    table = analysis.spreads(run)
    for measure, question in (("score", "What does the winner score?"), ("margin", "How close is it?")):
        if (part := table.filter(measure=measure)).height:
            reading = "The dot is the median, and four games in five lie within the bar."
            yield Section(
                measure, question, analysis.describe_spreads(part), question_charts.spreads_chart(part), part, reading
            )


Question = Callable[[Run], Iterator[Section]]
_COOPERATIVE: list[Question] = [
    _team_score,
    _win_rate,
    _settings,
    _comparison,
    _causes,
    _timing,
    _ranking,
    _knobs,
    _luck,
    _loss_details,
]
_COMPETITIVE: list[Question] = [_policies, _seats, _comparison, _length, _settings, _timing, _causes, _scores, _luck]
_SLOW: list[Question] = [_pacing, _timeline, _places, _components]  # they replay or deal games again
_OF_DIFFERENCES = {_settings, _ranking, _knobs, _components}  # idle if every game is won, or none
_OF_EVERY_GAME = {_team_score, _win_rate, _length, _causes, _timing}
# These would average rival variants or bots, so each is asked of one. The last set takes in every bot.
_OF_ONE_RIVAL = {_settings, _timing, _knobs, _loss_details, *_SLOW}
_OF_ONE_VARIANT = {_ranking, _luck, _habits}


def _questions(results: Results, full: bool) -> list[Question]:
    cooperative = results.experiment.game.cooperative
    questions = (_COOPERATIVE if cooperative else _COMPETITIVE) + [_habits] + (_SLOW if full else [])
    if not full and needs_stored_code(results.experiment):
        questions = [question for question in questions if question not in (_loss_details, _habits)]
    is_for_wins = cooperative and not results.experiment.team_score
    if is_for_wins and results.games.select(pl.col("won").mean()).collect(engine="streaming").item() in (0, 1):
        return [question for question in questions if question not in _OF_DIFFERENCES]
    return questions


def _first_deals(results: Results) -> tuple[Run, str]:
    """About QUICK_GAMES games of a larger run, and a sentence that says so."""
    played = results.games.select(pl.max("deal")).collect(engine="streaming").item() + 1
    deals = math.ceil(played * QUICK_GAMES / results.games_stored)
    if deals >= played:
        return results, ""
    sample = Sample(results.experiment, results.games.filter(pl.col("deal") < deals), results)
    return (
        sample,
        f"To be quick, this uses each cell's first {formatting.counted(deals, 'deal')}; a --full report uses all.",
    )


def _reference(run: Run) -> dict[str, Any]:
    """The first variant, and the bot that wins nearest to half its games there, since that shows differences best."""
    rivals, game = rival_axes(run), run.experiment.game
    first = next(iter(played_cells(run).values()))
    chosen = {axis: cell_value(game, first, axis) for axis in rivals}
    if bots := [axis for axis in rivals if axis != "variant" and game.cooperative]:
        rates = analysis.pooled(_only(run, chosen, ["variant"]), bots, measure="won")
        chosen |= rates.sort((pl.col("mean") - 0.5).abs(), maintain_order=True).select(bots).row(0, named=True)
    return chosen


def _only(run: Run, values: Mapping[str, Any], axes: Iterable[str]) -> Run:
    return analysis.subset(run, {axis: [values[axis]] for axis in axes if axis in values})


def _qualified(section: Section, about: str, sampling: str) -> Section:
    """What its table leaves out goes in the small print, whether or not the finding ended with that."""
    caveat = formatting.caveat(section.table)
    finding, reading = (
        section.finding.removesuffix(caveat).strip(),
        formatting.sentences(section.reading, caveat, sampling),
    )
    return replace(section, finding=finding, reading=reading, about=about)


def sections(results: Results, *, full: bool = False) -> list[Section]:
    if not results.games_stored:
        return []
    sample = (results, "") if full else _first_deals(results)
    found: list[Section] = []
    reference = _reference(results)
    for question in _questions(results, full):
        run, caveat = (results, "") if question in _OF_EVERY_GAME else sample
        fixed = [a for a in reference if question in _OF_ONE_RIVAL or (question in _OF_ONE_VARIANT and a == "variant")]
        if question is _comparison:  # the first of these is what it compares
            fixed = list(reference)[1:]
        about = f"For {formatting.naming(fixed, [reference[axis] for axis in fixed])} only" if fixed else ""
        with suppress(analysis.CannotAnswer):
            found += (_qualified(shown, about, caveat) for shown in question(_only(run, reference, fixed)))
    return found
