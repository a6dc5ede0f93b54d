"""What the questions' commands share: their options, where their games come from, and how an answer is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tembo_sim import report
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.engine.core.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from tembo_sim.analysis.core.selection import Run
    from tembo_sim.experiment.plan.model import Experiment

Source = Annotated[
    Path, typer.Argument(metavar="SOURCE", help="The folder that a run wrote, or an experiment file to play now.")
]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="AXIS=VALUES", help="Only these cells, as in --where players=2,3. May be repeated."),
]
MeasureText = Annotated[
    str | None,
    typer.Option(
        "--measure",
        metavar="MEASURE",
        help='What to average: a column, an outcome, or a condition such as "lost and turns<10".  [default: wins]',
    ),
]
Tolerance = Annotated[
    str | None, typer.Option(metavar="GAP", help="How near to a target is near enough.  [default: 3%]")
]
Limits = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="MEASURE<=N", help='A limit on another mean, as in "turns<=30". May be repeated.'),
]
TableFile = Annotated[Path | None, typer.Option("--table", metavar="FILE", help="Save the table, as .csv or .xlsx.")]
ChartFile = Annotated[Path | None, typer.Option("--chart", metavar="FILE", help="Save the chart, as .png or .svg.")]
Rungs = Annotated[
    list[str] | None,
    typer.Option(
        "--rung",
        metavar="POLICY",
        help="A policy, as a file would write it. Repeat it, weakest first.  [default: the game's ladder]",
    ),
]
SearchGames = Annotated[int, typer.Option(min=1, help="The most games for a rung that searches, and so is slow.")]
Sample = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Replay this many games, playing again those whose moves were not kept."),
]


def read_where(options: Iterable[str] | None, option: str = "--where") -> dict[str, str]:
    from tembo_sim.analysis.core.options import read_pairs

    return read_pairs(options, option)


def read_rungs(options: Sequence[str] | None) -> list[Any] | None:
    from tembo_sim.experiment.reading.overrides import parse_override

    return [parse_override(f"policy={text}", []).node.plain() for text in options] if options else None


def _tell_assumptions(experiment: "Experiment") -> None:
    from tembo_sim.report.page.method import assumptions

    if found := assumptions(experiment):
        tell_notices([f"these results rest on assumptions: {'; '.join(found)}."])


def check_new_file(path: Path, overwrite: bool) -> None:
    from tembo_sim.experiment.reading.outputs import check_outputs

    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("--out writes YAML: give the file the ending .yaml.", str(path))
    check_outputs(path, overwrite=overwrite)


def later_file(path: Path, name: str) -> Path:
    return path.with_stem(f"{path.stem}-{name}")


@dataclass
class Question:
    """One run of a question's command. Its arguments are the options that every question takes."""

    overrides: Overrides = None
    jobs: Jobs = None
    table: TableFile = None
    chart: ChartFile = None

    def __post_init__(self) -> None:
        from tembo_sim.experiment.reading.outputs import checked_suffix

        if self.table is not None:
            checked_suffix(self.table, (".csv", ".xlsx"), "a table")
        if self.chart is not None:
            checked_suffix(self.chart, (".png", ".svg"), "a chart")
        self._files = [path for path in (self.table, self.chart) if path is not None]
        self._answered = False

    def will_also_answer(self, *names: str) -> None:
        """Name the answers after the first, so that their files too are checked before any games are played."""
        self._files += [later_file(path, name) for path in self._files for name in names]

    def _check_files(self) -> None:
        """Check the outputs. This must wait until the source is read, which shows what files are inputs."""
        from tembo_sim.experiment.reading.outputs import check_outputs

        check_outputs(*self._files)

    def _stored(self, source: Path) -> "Run":
        from tembo_sim.experiment.results.reader import load

        if self.overrides:
            raise InputError(
                "--set changes an experiment file, not a stored run. To choose cells, use --where.", str(source)
            )
        results = load(source)
        self._check_files()
        tell_notices(results.notices)
        _tell_assumptions(results.experiment)
        return results

    def experiment(self, source: Path, where: Sequence[str] | None = None) -> "Experiment":
        """An experiment file, or the experiment that a stored run played."""
        from tembo_sim.analysis.core.selection import narrowed
        from tembo_sim.experiment.reading import read_experiment

        if source.is_dir():
            return narrowed(self._stored(source).experiment, read_where(where))
        experiment = read_experiment(source, self.overrides)
        self._check_files()
        tell_notices(experiment.notices)
        _tell_assumptions(experiment)
        return narrowed(experiment, read_where(where))

    def run(self, source: Path, where: Sequence[str] | None) -> "Run":
        """A stored run, or an experiment file played now in memory."""
        from tembo_sim.analysis.core import selection

        if source.is_dir():
            return selection.subset(self._stored(source), read_where(where))
        return self._played(self.experiment(source, where))

    def runs(self, sources: Sequence[Path], where: Sequence[str] | None) -> list["Run"]:
        """As `run`, for each. Two experiment files are played by one `learned` bot."""
        from tembo_sim.experiment.plan.fingerprints import with_one_bot

        if len(sources) != 2 or any(source.is_dir() for source in sources):
            return [self.run(source, where) for source in sources]
        first, second = (self.experiment(source, where) for source in sources)
        return [self._played(experiment) for experiment in with_one_bot(first, second)]

    def _played(self, experiment: "Experiment") -> "Run":
        from tembo_sim.analysis.core import selection
        from tembo_sim.experiment.execution.executor import cautions, play_experiment

        tell_notices(cautions(experiment))
        return selection.Sample(experiment, play_experiment(experiment, jobs=self.jobs, progress=True).lazy())

    def answer(self, name: str, table: "pl.DataFrame", finding: str, printed: bool = True, below: str = "") -> None:
        """Print the finding above its table. `name` is that of the chart, and ends the file names of later answers."""
        from tembo_sim.cli.answer_text import answer_text

        print("\n" * self._answered + answer_text(finding, table if printed else None), flush=True)
        if below:
            print(f"\n{below}", flush=True)
        self.save(name, table)

    def save(self, name: str, table: "pl.DataFrame", charted: "pl.DataFrame | None" = None) -> None:
        """The files that were asked for. The chart is of `charted`, if that is not the table itself."""
        table_file, chart_file = (
            later_file(path, name) if path and self._answered else path for path in (self.table, self.chart)
        )
        self._answered = True
        if table_file is not None:
            tell(f"Table: {report.save_table(table, table_file)}")
        if chart_file is not None:
            chart = getattr(report, f"{name}_chart")(table if charted is None else charted)
            tell(f"Chart: {chart.save(chart_file)}")


def question_command(command: Callable[..., None]) -> Callable[..., None]:
    """Decorate a command whose first argument is a Question, so that typer sees the Question's options."""
    shared, (_, *own) = signature(Question).parameters, signature(command).parameters.values()

    @wraps(command)
    def with_shared_options(**given: Any) -> None:
        question = Question(**{name: given.pop(name) for name in shared})
        command(question, **given)

    with_shared_options.__signature__ = Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return with_shared_options
