"""`tembo-sim knobs`, `cards` and `effects`: what a setting, a card or a turn of the deal is worth."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Sample, Source, TableFile, Where


def knobs(
    source: Source,
    names: Annotated[
        list[str] | None,
        typer.Option("--knob", metavar="NAME", help="A setting to try. May be repeated.  [default: every numeric one]"),
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which knob is strongest? The effect of one step in each numeric setting.

    For a stored run and no --knob, it reads the settings that were swept and plays nothing.
    """
    from tembo_sim import analysis

    answers = Answers(table, chart)
    if source.is_dir() and not names:
        found = analysis.swept_knobs(questions.open_run(source, overrides, where, jobs), measure=measure)
    else:
        experiment = questions.open_experiment(source, overrides, where)
        found = analysis.knobs(experiment, names, measure=measure, jobs=jobs, progress=True)
    answers.give("effects", found, analysis.describe_knobs(found))


def cards(
    file: ExperimentFile,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """What is each card worth? Swap it for typical ones on the same deals."""
    from tembo_sim import analysis

    answers, experiment = Answers(table, chart), questions.open_experiment(file, overrides, where)
    found = analysis.card_values(experiment, measure=measure, jobs=jobs, progress=True)
    answers.give("effects", found, analysis.describe_card_values(found))


def effects(
    source: Source,
    measure: MeasureText = None,
    where: Where = None,
    deals: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read up to this many deals, over all cells together.")
    ] = None,
    sample: Sample = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which components swing the game? The effect of all that the deal decides; and apart, how each is used."""
    from tembo_sim import analysis

    answers, run = Answers(table, chart), questions.open_run(source, overrides, where, jobs)
    found = analysis.component_effects(run, measure=measure, deals=deals)
    answers.give("effects", found, analysis.describe_component_effects(found))
    with suppress(analysis.CannotAnswer):
        used = analysis.usage(run, sample=sample)
        answers.give("usage", used, analysis.describe_usage(used), printed=False)


def register(app: typer.Typer) -> None:
    for command in (knobs, cards, effects):
        app.command()(command)
