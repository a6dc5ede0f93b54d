"""Which games are still to be played, handed out in tasks of about equal duration."""

import heapq
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tembo_sim.engine.lineup import policy_of
from tembo_sim.engine.plugins.adapters import is_vectorised
from tembo_sim.experiment.execution.early_stopping import StoppingRule, next_look
from tembo_sim.experiment.plan.chunks import Chunk
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import Span, gaps, plays_a_deal

MAX_TASK_GAMES = 32_768  # bounds the memory that a task's rows and moves take
_MAX_TASK_SPANS = 32
_SHORTEST_TASK_SECONDS = 0.01
FIRST_ROUND_DEALS = 16
_CHEAP_GAME_SECONDS, _CHEAP_ROUND_SECONDS = 1e-4, 0.1
_MOST_OVERRUN = 5  # times the seconds that a task was meant to take
_MOST_DOUBLINGS = 16  # of that, to stay within what a timer can wait
_FEWEST_VECTORISED_GAMES = 32  # a lone game costs as many calls as a batch, and if it filled a task none would grow


class Pace:
    """The seconds that a game takes under one line-up, weighted towards the latest chunks."""

    def __init__(self, fewest_games: int) -> None:
        self.fewest_games = fewest_games  # in a task
        self._games = 0.0
        self._seconds = 0.0

    def add(self, chunk: Chunk) -> None:
        self._games = self._games / 2 + chunk.span.games
        self._seconds = self._seconds / 2 + chunk.seconds

    @property
    def seconds(self) -> float | None:
        return max(self._seconds / self._games, 1e-9) if self._games else None


def _fewest_games(experiment: Experiment, cell: Cell) -> int:
    vectorised = any(is_vectorised(policy_of(experiment.game, spec)) for spec in cell.policies)
    return _FEWEST_VECTORISED_GAMES if vectorised else 1


class Schedule:
    """Some threads take tasks while another reports chunks.

    Under a stopping rule a cell is played up to its next look and no further, so each look sees exactly a prefix of
    its deals, whatever the workers.

    `in_rounds`, every cell plays its first deals before any plays more, and each round doubles the deals played. A run
    that is stopped is then a smaller run of the same sweep, yet a cell is prepared only a few times. The second round
    waits until the first is reported, since a task may be given back or lost at a stop. Later rounds do not wait.

    `apart`, each cell plays as many deals, but the ones after those of the cell before. This is for many small cells
    that differ only in their dials and set-up, so one pace serves them all.
    """

    def __init__(
        self,
        experiment: Experiment,
        deals: range,
        stored: Iterable[Span] = (),
        rule: StoppingRule | None = None,
        in_rounds: bool = False,
        apart: bool = False,
    ) -> None:
        self.settled: dict[int, int] = {}  # the deals of each cell that has met the target
        self._deals = deals
        self._stride = len(deals) * apart
        self._rule = rule
        self._plays = [plays_a_deal(experiment, cell) for cell in experiment.cells]
        lineups = [() if apart else tuple(spec.label for spec in cell.policies) for cell in experiment.cells]
        examples = dict(zip(lineups, experiment.cells, strict=True))
        paces = {lineup: Pace(_fewest_games(experiment, cell)) for lineup, cell in examples.items()}
        self._paces = [paces[lineup] for lineup in lineups]
        self._overruns: Counter[int] = Counter()
        self._lock = threading.Lock()
        self._first_round = FIRST_ROUND_DEALS if in_rounds else max(deals.stop + self._stride * len(lineups), 1)
        self._waiting: list[tuple[int, Span]] = []  # a heap, by the round in which each span starts
        self._waiting_games = 0
        self._first_round_missing = 0  # games
        self._goals = [0] * len(experiment.cells)
        self._missing = [0] * len(experiment.cells)
        self.games_done = 0
        self.games_planned = len(deals) * sum(self._plays)  # falls when a cell stops early
        self._begin(stored)

    def _begin(self, stored: Iterable[Span]) -> None:
        by_cell = defaultdict(list)
        for span in stored:
            by_cell[span.cell].append(span)
            self.games_done += span.games
        for cell, plays in enumerate(self._plays):
            # Games beyond a look were played only because that look failed, so a resumed cell goes on from its last.
            reached = -(-max((span.stop for span in by_cell[cell]), default=0) // plays)
            self._set_goal(cell, reached, self._deals.start, by_cell[cell])
            if self._missing[cell] == 0:
                self._look(cell)

    def _set_goal(self, cell: int, at_least: int, start: int, played: Sequence[Span] = ()) -> None:
        goal = self._deals.stop if self._rule is None else min(self._deals.stop, next_look(at_least))
        self._goals[cell] = goal
        first, last = ((deal + cell * self._stride) * self._plays[cell] for deal in (start, goal))
        for span in gaps(Span(cell, first, last), played):
            self._queue(span)
            self._missing[cell] += span.games
            self._first_round_missing += self._games_in_first_round(span)

    def _games_in_first_round(self, span: Span) -> int:
        return max(0, min(span.stop, self._first_round * self._plays[span.cell]) - span.start)

    def _queue(self, span: Span) -> None:
        deal = span.start // self._plays[span.cell]
        heapq.heappush(self._waiting, ((deal // self._first_round).bit_length(), span))
        self._waiting_games += span.games

    def _look(self, cell: int) -> None:
        goal = self._goals[cell]
        if self._rule is not None and self._rule.is_met(cell):
            self.settled[cell] = goal
            self.games_planned -= (self._deals.stop - goal) * self._plays[cell]
        elif goal < self._deals.stop:
            self._set_goal(cell, goal + 1, goal)

    @property
    def has_work(self) -> bool:
        """Whether there are games to hand out now. A report may release more."""
        return any(round_number == 0 or not self._first_round_missing for round_number, _ in self._waiting[:1])

    def take(self, seconds: float, workers: int) -> list[Span]:
        """Spans that should take about this long; less towards the end, so that the workers finish together."""
        with self._lock:
            spans: list[Span] = []
            games_left, seconds_left = MAX_TASK_GAMES, seconds
            while self.has_work and len(spans) < _MAX_TASK_SPANS:
                pace = self._paces[self._waiting[0][1].cell]
                each = pace.seconds
                if each is None:
                    return spans or [self._cut(pace.fewest_games)]
                if not spans:
                    share = each * self._waiting_games / (2 * workers)
                    seconds_left = max(min(seconds, share), min(seconds, _SHORTEST_TASK_SECONDS))
                games = min(games_left, int(seconds_left / each))
                if spans and games < pace.fewest_games:
                    break
                spans.append(self._cut(max(games, pace.fewest_games)))
                games_left -= spans[-1].games
                seconds_left -= spans[-1].games * each
            return spans

    def _cut(self, games: int) -> Span:
        """Take up to this many games from the first waiting span, without passing the end of its round."""
        round_number, span = heapq.heappop(self._waiting)
        self._waiting_games -= span.games
        pace, round_end = self._paces[span.cell], self._first_round * self._plays[span.cell] << round_number
        # Each round prepares the cell again, so short ones are played together. Cheap games come in the largest sweeps.
        each = pace.seconds or 1
        shortest = _CHEAP_ROUND_SECONDS if each < _CHEAP_GAME_SECONDS else _SHORTEST_TASK_SECONDS
        worthwhile = max(pace.fewest_games, shortest / each)
        while round_end < worthwhile:
            round_end *= 2
        stop = min(span.stop, span.start + games, round_end)
        if stop < span.stop:
            self._queue(span._replace(start=stop))
        return span._replace(stop=stop)

    def time_limit(self, spans: Sequence[Span], seconds: float) -> float | None:
        """For spans that were meant to take `seconds`; None if there could not be fewer games.

        It doubles with each overrun of a cell, so that a few very long games are not begun again and again.
        """
        if not spans or sum(span.games for span in spans) <= self._paces[spans[0].cell].fewest_games:
            return None
        return seconds * _MOST_OVERRUN * 2 ** min(max(self._overruns[span.cell] for span in spans), _MOST_DOUBLINGS)

    def give_back(self, spans: Sequence[Span]) -> None:
        """What a task had no time for. The first cell may be slower than others of its line-up, so it is timed anew."""
        with self._lock:
            cell = spans[0].cell
            self._paces[cell] = Pace(self._paces[cell].fewest_games)
            self._overruns[cell] += 1
            for span in spans:
                self._queue(span)

    def time_first(self, chunk: Chunk) -> None:
        """Ahead of `report`, so that a line-up is handed out a game at a time for no longer than need be."""
        with self._lock:
            if (pace := self._paces[chunk.span.cell]).seconds is None:
                pace.add(chunk)

    def report(self, chunk: Chunk) -> None:
        cell = chunk.span.cell
        if self._rule is not None:
            self._rule.add_rows(chunk.span, chunk.rows)
        with self._lock:
            self._paces[cell].add(chunk)
            self.games_done += chunk.span.games
            self._missing[cell] -= chunk.span.games
            self._first_round_missing -= self._games_in_first_round(chunk.span)
            if self._missing[cell] == 0:
                self._look(cell)
