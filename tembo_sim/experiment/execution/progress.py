"""What a run tells the user while it plays. All of it goes to standard error."""

import sys
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING, ClassVar, Literal

from tembo_sim.engine.core.training_news import TrainingProgress, on_training

if TYPE_CHECKING:
    from rich.progress import Progress

_NOTICEABLE_SECONDS = 2.0
_RATE_WINDOW_SECONDS = 20.0
_SECONDS_BETWEEN_LINES = 10.0


class Monitor:
    """Shows nothing but notices, as Python warnings."""

    def notice(self, text: str) -> None:
        warnings.warn(text, stacklevel=4)

    def say(self, text: str) -> None:
        """News of the run itself."""

    def compiling(self) -> None:
        """Code that is not in the cache is about to be compiled."""

    def training(self, progress: TrainingProgress) -> None:
        """Called often while a bot is being trained, and for the last time with `is_done`."""

    def advance(self, done: int, planned: int) -> None:
        """Called once before play, and after each chunk."""

    def close(self) -> None:
        """Play has ended, in whatever way."""


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def _speed(rate: float) -> str:
    return f"{rate:,.0f} games/s" if rate >= 10 else f"{rate:.2g} games/s"


class ProgressBar(Monitor):
    """A bar with games a second and time left. A log file gets a line now and then instead."""

    _of_command: ClassVar["ProgressBar | None"] = None

    def __init__(self) -> None:
        self._said_compiling = False
        self._noticed: set[str] = set()
        self._bar: Progress | None = None
        self._first: tuple[float, int] | None = None
        self._recent: deque[tuple[float, int]] = deque()
        self._done = 0
        self._last_line = 0.0
        self._training_since: float | None = None

    def notice(self, text: str) -> None:
        noticed = (self._of_command or self)._noticed
        if text not in noticed:
            noticed.add(text)
            self.say(f"Note: {text}")

    def say(self, text: str) -> None:
        with suppress(OSError):  # the terminal may be gone
            print(text, file=sys.stderr, flush=True)

    def compiling(self) -> None:
        first = self._of_command or self
        if not first._said_compiling:
            first._said_compiling = True
            self.say("Compiling, which can take a minute or so. What has not changed is compiled only once.")

    @contextmanager
    def for_whole_command(self, jobs: int | None = None) -> Iterator[None]:
        """Tell of compiling just once, and of training, even outside play: reading a game can compile it."""
        ProgressBar._of_command = self
        try:
            with closing(self), watched(self, jobs):
                yield
        finally:
            ProgressBar._of_command = None

    def training(self, progress: TrainingProgress) -> None:
        now = monotonic()
        if self._training_since is None:
            kept = " It is kept, so the same experiment does not train again." * progress.is_kept
            self.say(f"Training the bot by self-play.{kept}")
            self._training_since, self._last_line, self._bar = now, now, self._bar or _live_bar()
        if progress.is_done:
            seconds, self._training_since = now - self._training_since, None
            if self._first is None:
                self._end_bar()
            self.say(f"Trained on {progress.games:,} games in {duration(seconds)}.")
        else:
            won = "" if progress.win_rate is None else f", with {progress.win_rate:.0%} of the latest won"
            self._show(
                f"{progress.stage}, {progress.share:.0%} done: {progress.games:,} games{won}", progress.share, 1, now
            )

    def _show(self, text: str, done: float, planned: float, now: float) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=done, total=planned, description=text)
        elif now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            self.say(text)

    def _end_bar(self) -> None:
        if self._bar is not None:
            with suppress(OSError):
                self._bar.stop()
        self._bar = None

    def advance(self, done: int, planned: int) -> None:
        now, self._done = monotonic(), done
        if self._first is None:
            self._first, self._last_line, self._bar = (now, done), now, _live_bar()
        if not self._recent or now - self._recent[-1][0] > 0.5:
            self._recent.append((now, done))
        while len(self._recent) > 2 and now - self._recent[0][0] > _RATE_WINDOW_SECONDS:
            self._recent.popleft()
        self._show(f"{done:,} of {planned:,} games{self._outlook(now, planned)}", done, planned, now)

    def _outlook(self, now: float, planned: int) -> str:
        since, done_then = self._recent[0]
        if now <= since or self._done == done_then:
            return ""
        rate = (self._done - done_then) / (now - since)
        return f", {_speed(rate)}, {duration((planned - self._done) / rate)} left"

    def close(self) -> None:
        self._end_bar()
        if self._first is not None and self._done > self._first[1]:
            seconds, games = max(monotonic() - self._first[0], 1e-3), self._done - self._first[1]
            took = f"{seconds:.1f} s" if seconds < 10 else duration(seconds)
            self.say(f"Played {games:,} {'game' if games == 1 else 'games'} in {took} ({_speed(games / seconds)}).")
        self._first = self._training_since = None
        self._recent.clear()


def _live_bar() -> "Progress | None":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    # In a notebook rich's own display needs ipywidgets, so there too the lines go to standard error.
    console = Console(stderr=True, force_jupyter=False)
    if not console.is_interactive or not sys.stderr.isatty():
        return None
    columns = BarColumn(bar_width=20), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar


class ProgressIfSlow(ProgressBar):
    """For calls that are mostly over at once. Notices are warnings, which Python shows only once in a loop."""

    notice = Monitor.notice

    def __init__(self) -> None:
        super().__init__()
        self._shown_from: float | None = None

    def advance(self, done: int, planned: int) -> None:
        self._shown_from = self._shown_from or monotonic() + _NOTICEABLE_SECONDS
        if monotonic() >= self._shown_from:
            super().advance(done, planned)

    def close(self) -> None:
        self._first = self._shown_from = None  # it did not see the whole run, so it does not sum it up
        super().close()


def monitor_for(progress: bool | Literal["auto"] | Monitor | None) -> Monitor:
    if progress == "auto":
        return ProgressIfSlow()
    return progress if isinstance(progress, Monitor) else ProgressBar() if progress else Monitor()


@contextmanager
def watched(monitor: Monitor, jobs: int | None) -> Iterator[None]:
    """Tell the monitor of any compiling or training, and do both on `jobs` cores."""
    from tembo_sim.engine.jit.compiling import on_compile

    try:
        with on_compile(monitor.compiling, jobs), on_training(monitor.training, jobs):
            yield
    except BaseException:
        monitor.close()
        raise
