"""Play the cells that a question makes up, under one progress bar."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import polars as pl
from pydantic import ValidationError

from tembo_sim.analysis.core.measures import Measure, columns_of
from tembo_sim.analysis.core.paced_games import paced_columns, with_pacing
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.engine.contract.editing import cells_section, is_cell_name
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.core.training_news import TrainingProgress
from tembo_sim.experiment.execution.executor import cautions, play_experiment
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal
from tembo_sim.experiment.results.repeats import may_repeat

Progress = bool | Monitor | None

_GAMES_A_CALL = 250_000  # whole rows are wide, so they are cut down to the wanted columns this often


class _Tally(Monitor):
    """Counts the games of many runs as one."""

    def __init__(self, shown: Monitor) -> None:
        self.shown = shown
        self.done = self.planned = 0

    def notice(self, text: str) -> None:
        self.shown.notice(text)

    def compiling(self) -> None:
        self.shown.compiling()

    def training(self, progress: TrainingProgress) -> None:
        self.shown.training(progress)

    def advance(self, done: int, planned: int) -> None:
        self.shown.advance(self.done + done, max(self.planned, self.done + planned))


class _Waiting(_Tally):
    """For games that were counted when they were first played. Whoever is shown them can still stop the work."""

    def advance(self, done: int, planned: int) -> None:
        self.shown.advance(0, 0)


class CellPlayer:
    """A context manager. What it plays has the experiment's game, seed and plays, and the columns of `measures`."""

    def __init__(
        self, experiment: Experiment, measures: Sequence[Measure], jobs: int | None, progress: Progress
    ) -> None:
        self.experiment = experiment
        self.jobs = jobs
        self.monitor = monitor_for(progress)
        self._tally = _Tally(self.monitor)
        self._paced = paced_columns(measures)
        needed = [name for measure in measures for name in measure.value.meta.root_names()]
        if any(map(may_repeat, experiment.cells)):  # only whole rows show that two games are the same
            needed += columns_of(experiment)
        if experiment.added_rules:  # `exploits` reads these
            repeatable = experiment.game.insight.repeatable(experiment.cells[0].setup)
            needed += ["turns", *(name for name in columns_of(experiment) if repeatable and name in repeatable.free)]
        names = dict.fromkeys(["cell", "deal", "play", "players", "outcome", *needed])
        # Which rules are counted depends on the cells that are played.
        self._columns = [*(name for name in names if not name.startswith("fired_")), "^fired_.*$"]

    def __enter__(self) -> Self:
        self.caution(self.experiment.cells)
        return self

    def __exit__(self, *_: object) -> None:
        self.monitor.close()

    @property
    def games_played(self) -> int:
        return self._tally.done

    def caution(self, cells: Sequence[Cell]) -> None:
        for text in cautions(replace(self.experiment, cells=tuple(cells))):
            self.monitor.notice(text)

    def teach(self, cells: Sequence[Cell]) -> None:
        """One `learned` bot plays the whole question. It is trained on the cells that are known before play begins."""
        if not self.games_played:
            self.experiment = self.experiment.taught(cell.setup for cell in cells)

    def expect(self, cells: Sequence[Cell], deals: int) -> None:
        """Tell the progress bar of games to come."""
        self.teach(cells)
        self.expect_games(deals * sum(plays_a_deal(self.experiment, cell) for cell in cells))

    def expect_games(self, games: int) -> None:
        self._tally.planned = max(self._tally.planned, self._tally.done) + games

    def play(self, cells: Sequence[Cell], deals: range) -> pl.DataFrame:
        """A cell's number is its index in `cells`."""
        self.teach(cells)
        step = max(1, _GAMES_A_CALL // (len(deals) * self.experiment.plays))
        parts = []
        for start in range(0, len(cells), step):
            unlabelled = tuple(replace(cell, labels={}) for cell in cells[start : start + step])
            for first in range(0, len(deals), _GAMES_A_CALL):
                experiment = replace(self.experiment, cells=unlabelled, axes=(), target_error=None)
                some = deals[first : first + _GAMES_A_CALL]
                games = play_experiment(experiment, deals=some, jobs=self.jobs, progress=self._tally)
                self._tally.done += len(games)
                parts.append(self._measured(experiment, games).with_columns(pl.col("cell") + start))
        return pl.concat(parts, how="diagonal_relaxed")

    def play_apart(self, cells: Sequence[Cell], deals: int, beyond: int = 0) -> pl.DataFrame:
        """Each cell plays this many deals, past the first `beyond`, that no cell of this or an earlier call has."""
        self.teach(cells)
        experiment = replace(self.experiment, cells=tuple(replace(cell, labels={}) for cell in cells), axes=())
        first = range(beyond + self._tally.done, beyond + self._tally.done + deals)
        games = play_experiment(experiment, deals=first, jobs=self.jobs, progress=self._tally, apart=True)
        self._tally.done += len(games)
        return self._measured(experiment, games)

    def _measured(self, experiment: Experiment, games: pl.DataFrame) -> pl.DataFrame:
        return with_pacing(experiment, games, self._paced, self.jobs, _Waiting(self._tally)).select(self._columns)

    def sample(self, cells: Sequence[Cell], games: pl.DataFrame) -> Sample:
        return Sample(replace(self.experiment, cells=tuple(cells)), games.lazy())


def changeable(game: Game, setup: Setup) -> dict[str, Any]:
    """The values that `with_settings` can change: the settings, and any numbers in the components."""
    return setup.settings.resolved() | game.editor.numbers(setup.components)


def with_settings(game: Game, cell: Cell, changes: Mapping[str, Any]) -> Cell | None:
    """The cell with these values changed, or None if that cannot be played."""
    numbers = {name: value for name, value in changes.items() if is_cell_name(name)}
    settings, components = {name: changes[name] for name in changes if name not in numbers}, cell.setup.components
    try:
        components = game.editor.edited(components, cells_section(numbers)) if numbers else components
        setup = Setup(cell.setup.settings.changed(**settings), components)
        game.check(setup)
    except (ValidationError, SetupError):
        return None
    return replace(cell, setup=setup)


def renumbered(games: pl.DataFrame, numbers: Sequence[int]) -> pl.DataFrame:
    """The games with cell `i` called `numbers[i]`."""
    return games.with_columns(cell=pl.Series(numbers, dtype=pl.Int32).gather(games["cell"]))
