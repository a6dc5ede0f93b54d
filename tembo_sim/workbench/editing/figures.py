"""The live figures: two versions of a game played on the same deals, in rounds that sharpen them."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.bot_strength import seated_strengths
from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.contrasts import paired_contrasts, unpaired_contrasts
from tembo_sim.analysis.core.exploits import find_exploits
from tembo_sim.analysis.core.measures import Measure, goal_name, read_measure, seat_columns, win_name
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.rule_counts import cap_caveat
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.engine import svg
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import holds_gil, lessons_of
from tembo_sim.experiment.plan.fingerprints import games_keys, with_one_bot
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.results.repeats import repeated_cells, without_repeats
from tembo_sim.report.palette import outcome_colours
from tembo_sim.workbench.editing.tutor import Tutor
from tembo_sim.workbench.jobs import Job

MOST_DEALS = 20_000
_FIRST_DEALS, _FIRST_SLOW_DEALS = 32, 2
_SECONDS_A_ROUND = 0.5  # and so the longest that a cancelled job plays on
_CELLS_KEPT = 120
_CLEAR = 0.002  # a p-value, far below 0.05 because several rows are looked at again and again
_OVERALL = "overall"
_STILL_LEARNING = "The bot is still learning this version. Until then, these figures are those of the bot that it had."
_TWO_BOTS = "Each side has a bot that was trained on it, so a small change may be the bots' and not the game's."
_VALUE = "_value"  # the column of the main measure, which each side works out for itself

# The rows of cells, oldest first: by their `games_keys`, and by the measure that their columns were chosen for.
Played = dict[tuple[str, str], pl.DataFrame]


class Side(NamedTuple):
    """One version of a game: its cells by level, and the experiment whose game, seed and plays they have."""

    experiment: Experiment
    cells: Mapping[Any, Cell]


def cores_for(experiment: Experiment, jobs: int | None) -> int | None:
    """Python's own policies would need processes, which take longer to start than a round lasts."""
    return 1 if any(holds_gil(experiment.game, cell.policies) for cell in experiment.cells) else jobs


def _experiment_of(side: Side) -> Experiment:
    return replace(side.experiment, cells=tuple(replace(cell, labels={}) for cell in side.cells.values()), axes=())


def _keys(side: Side) -> dict[Any, str]:
    return dict(zip(side.cells, games_keys(_experiment_of(side)), strict=True))


def _parts(experiment: Experiment) -> dict[str, tuple[str, str]]:
    """The measures that make up a bar, each with its title and colour."""
    game = experiment.game
    if game.cooperative:
        colours = outcome_colours(game)
        return {each.name: (formatting.spoken(each.name), colours[each.name]) for each in game.outcomes}
    names = seat_columns(experiment, "win_share")
    return {name: (f"seat {seat}", svg.seat_colour(seat)) for seat, name in enumerate(names)}


def _figure(words: str) -> dict[str, Any]:
    value, _, interval = words.partition(" ")
    return {"value": value, "interval": interval.strip("()")}


def _measure_name(now: Side, against: Side) -> str:
    """What the seats play for, or the win if a pinned game does not keep that score."""
    ours, theirs = _experiment_of(now), _experiment_of(against)
    try:
        return read_measure(theirs, goal_name(ours)).name
    except InputError:
        return win_name(ours)


class _SideInPlay:
    """A side and its games so far. It is measured by its own rules, since a pin's may have other outcomes."""

    def __init__(self, side: Side, keys: Mapping[Any, str], measure: str, played: Played) -> None:
        self.experiment = experiment = _experiment_of(side)
        self.levels, self.parts = list(side.cells), _parts(experiment)
        self._keys, self._played = [(keys[level], measure) for level in self.levels], played
        self._rows = [played.get(key, pl.DataFrame()) for key in self._keys]
        self.measure = read_measure(experiment, measure)
        named = (read_measure(experiment, name) for name in [*self.parts, "turns"])
        self._measures = list({each.name: each for each in [self.measure, *named]}.values())

    @property
    def deals(self) -> list[int]:
        """How many each cell has played."""
        return [rows["deal"][-1] + 1 if len(rows) else 0 for rows in self._rows]

    @property
    def is_slow(self) -> bool:
        game, table = self.experiment.game, self.experiment.cells[0].policies
        return holds_gil(game, table) or any(game.insight.is_slow(game, spec) for spec in table)

    def play(self, deals: range, jobs: int | None, job: Job) -> None:
        """Play these deals in each cell whose next deals they are."""
        experiment = self.experiment
        behind = [number for number, count in enumerate(self.deals) if count == deals.start]
        if not behind:
            return
        places = [Measure(name, pl.col(name), False) for name in experiment.game.insight.loss_place or ()]
        cell_player = CellPlayer(experiment, [*self._measures, *places], cores_for(experiment, jobs), job)
        games = cell_player.play([experiment.cells[number] for number in behind], deals).cast({"outcome": pl.String})
        for place, number in enumerate(behind):
            self._rows[number] = pl.concat([self._rows[number], games.filter(cell=place)], how="diagonal_relaxed")
            self._played.pop(self._keys[number], None)
            self._played[self._keys[number]] = self._rows[number]
        for key in list(self._played)[:-_CELLS_KEPT]:
            self._played.pop(key, None)

    def games(self, deals: int) -> pl.DataFrame:
        rows = (each.filter(pl.col("deal") < deals).with_columns(cell=n) for n, each in enumerate(self._rows))
        return pl.concat(rows, how="diagonal_relaxed").with_columns(self.measure.value.alias(_VALUE))

    def exploits(self, games: pl.DataFrame) -> list[dict[str, Any]]:
        """Each has the level and the deal of a game to watch."""
        name, pairs = self.experiment.game.insight.level, zip(self.experiment.cells, self.levels, strict=True)
        cells = tuple(replace(cell, labels={name: level} if name else {}) for cell, level in pairs)
        found = find_exploits(Sample(replace(self.experiment, cells=cells), games.lazy()))
        return [{"words": each.words, "level": self.levels[each.cell], "deal": each.deal} for each in found]

    def figures(self, games: pl.LazyFrame, parts: Mapping[str, Any]) -> dict[Any, dict[str, Any]]:
        """The figures for each level, with a share for each of `parts`."""
        table = group_means(games, ([number] for number in range(len(self.levels))), self._measures)
        means = {(row["group"], row["measure"]): row for row in table.rows(named=True)}
        figures = {}
        for cell, level in enumerate(self.levels):
            row = means.get((cell, self.measure.name))
            shares = [means.get((cell, name), {"mean": 0})["mean"] for name in parts]
            figures[level] = {
                **(_figure(formatting.level(row)) if row else {"value": "none", "interval": "no game had a winner"}),
                "shares": shares,
                "percents": [formatting.amount(each, True) for each in shares],
                "turns": f"{means[cell, 'turns']['mean']:.1f}",
            }
        return figures


class Figures:
    """For the version on show, and for the other at each level at which that plays other games.

    `played` outlasts the job, so the unedited game and an undone edit cost nothing.
    """

    def __init__(self, now: Side, against: Side, played: Played, jobs: int | None, note: str = "") -> None:
        bots = seated_strengths(_experiment_of(now), _experiment_of(now).policies)
        self._note, self._weak_bots = note, [bot.words for bot in bots if bot.is_weak]
        ours, theirs, measure = _keys(now), _keys(against), _measure_name(now, against)
        self._now = _SideInPlay(now, ours, measure, played)
        self._sides = [self._now]
        if unlike := {level: against.cells[level] for level, key in ours.items() if theirs.get(level, key) != key}:
            self._sides.append(_SideInPlay(against._replace(cells=unlike), theirs, measure, played))
        self._parts = self._now.parts | {
            n: part for n, part in self._sides[-1].parts.items() if n not in self._now.parts
        }
        self._jobs, self._goal = jobs, min(now.experiment.games, MOST_DEALS)
        self._is_paired = now.experiment.seed == against.experiment.seed

    def sharpen(self, job: Job, is_wanted: Callable[[], bool] = lambda: True) -> None:
        step = _FIRST_SLOW_DEALS if any(side.is_slow for side in self._sides) else _FIRST_DEALS
        while is_wanted():
            deals = [count for side in self._sides for count in side.deals]
            if reached := min(*deals, self._goal):
                job.result = self._summary(reached)
            if reached == self._goal:
                return
            started = time.monotonic()
            stop = min(reached + step, self._goal, *(count for count in deals if count > reached))
            for side in self._sides:
                side.play(range(reached, stop), self._jobs, job)
            step = max(
                1, round(min(3 * step, (stop - reached) * _SECONDS_A_ROUND / (time.monotonic() - started + 1e-3)))
            )

    def _differences(self, games: list[pl.DataFrame], repeated: list[list[int]]) -> dict[Any, dict[str, Any]]:
        """For each level at which the two sides differ, and for all of those together. The arguments are by side."""
        now, other = self._sides
        count, measure = len(now.levels), now.measure
        pairs = {level: (count + number, now.levels.index(level)) for number, level in enumerate(other.levels)}
        contrasts = {level: [pair] for level, pair in pairs.items()}
        contrasts |= {_OVERALL: list(pairs.values())} if len(pairs) > 1 else {}
        sides = (games[0], games[1].with_columns(pl.col("cell") + count))
        both = pl.concat(each.select("cell", "deal", "play", _VALUE) for each in sides)
        once = {*repeated[0], *(count + number for number in repeated[1])}
        if self._is_paired:  # one game that is played over and over can be set against every deal of the other side
            once = {cell for pair in pairs.values() if once.issuperset(pair) for cell in pair}
        # The sample has no cells of its own, so that repeats are not looked for again under one side's rules.
        sample = Sample(replace(now.experiment, cells=()), without_repeats(both.lazy(), sorted(once)))
        contrast = paired_contrasts if self._is_paired else unpaired_contrasts
        differences = {}
        for row in contrast(sample, list(contrasts.values()), replace(measure, value=pl.col(_VALUE)), {}).rows(
            named=True
        ):
            words = formatting.change(row["difference"], row["low"], row["high"], measure.share, unit="")
            sign = 0 if row["p_value"] > _CLEAR else 1 if measure.sign * row["difference"] > 0 else -1
            differences[list(contrasts)[row["contrast"]]] = _figure(words) | {"sign": sign}
        return differences

    def _losses(self, games: pl.DataFrame) -> list[list[float]]:
        """The x, y and share of all games of each place where some were lost."""
        if (place := self._now.experiment.game.insight.loss_place) is None:
            return []
        counts = games.filter(~pl.col("won")).group_by(place).len().sort(place)
        return [[x, y, count / len(games)] for x, y, count in counts.iter_rows()]

    def _summary(self, deals: int) -> dict[str, Any]:
        games, repeated, figures = [], [], []
        for side in self._sides:
            games.append(side.games(deals))
            repeated.append(repeated_cells(games[-1].lazy(), side.experiment))
            figures.append(side.figures(without_repeats(games[-1].lazy(), repeated[-1]), self._parts))
        differences = self._differences(games, repeated) if len(self._sides) > 1 else {}
        levels = [
            {"level": level, "now": figures[0][level], "losses": self._losses(games[0].filter(cell=number))}
            | ({"against": figures[1][level], "difference": differences[level]} if level in differences else {})
            for number, level in enumerate(self._now.levels)
        ]
        title = formatting.capital(formatting.measure_words(self._now.measure.name).removeprefix("the "))
        return {
            "deals": deals,
            "goal": self._goal,
            "is_paired": self._is_paired,
            "measure": title,
            "change": "Change, in points" if self._now.measure.share else "Change",
            "parts": list(self._parts.values()),
            "levels": levels,
            "overall": differences.get(_OVERALL),
            "exploits": self._now.exploits(games[0]),
            "note": self._note,
            "weak_bots": self._weak_bots,
            "caveat": cap_caveat(*(Sample(s.experiment, g.lazy()) for s, g in zip(self._sides, games, strict=True))),
        }


def _taught(now: Side, against: Side) -> list[Side]:
    """Each side has the bot that `run` would give it. But if that of `now` knows the other's cells, it plays both."""
    ours, theirs = (side.experiment.taught(cell.setup for cell in side.cells.values()) for side in (now, against))
    theirs = _experiment_of(Side(theirs, against.cells))
    wider, shared = with_one_bot(ours, theirs)
    theirs = shared if wider.game._course is ours.game._course else theirs
    return [Side(_experiment_of(Side(ours, now.cells)), now.cells), Side(theirs, against.cells)]


def show_figures(now: Side, against: Side, played: Played, tutor: Tutor, jobs: int | None, job: Job) -> None:
    """While a bot is trained for either side, the latest one plays both."""
    if not any(lessons := [lessons_of(s.experiment.game, _experiment_of(s).policies) for s in (now, against)]):
        tutor.stop()
        return Figures(now, against, played, jobs).sharpen(job)
    now, against = sides = _taught(now, against)
    while due := [side.experiment for side in sides[::-1] if not tutor.is_ready(side.experiment)]:
        training = tutor.train(due[::-1], job)
        ours, theirs = (tutor.lent(side.experiment) for side in sides)
        if ours and theirs:
            lent = Figures(Side(ours, now.cells), Side(theirs, against.cells), played, jobs, _STILL_LEARNING)
            lent.sharpen(job, training.thread.is_alive)
        job.wait_for(training)
    tutor.stop()
    are_two = all(lessons) and now.experiment.game._course is not against.experiment.game._course
    return Figures(now, against, played, jobs, _TWO_BOTS * are_two).sharpen(job)
