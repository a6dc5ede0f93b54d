"""The workbench: a page on this computer for editing an experiment, watching its figures, and playing by hand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.workbench.dispatch import Dispatcher
from tembo_sim.workbench.editing.actions import Editing
from tembo_sim.workbench.editing.study import Study
from tembo_sim.workbench.jobs import Jobs
from tembo_sim.workbench.playing.actions import Playing
from tembo_sim.workbench.playing.stored import StoredGames
from tembo_sim.workbench.server import Server, listen
from tembo_sim.workbench.unsaved import Unsaved

__all__ = ["open_workbench"]


@contextmanager
def open_workbench(
    file: Path, new_game: str | None, stored: Sequence[Path], cores: int | None, port: int = 0
) -> Iterator[Server]:
    """Serve it until the block ends. With `new_game`, the file need not exist yet."""
    jobs, games = Jobs(cores), StoredGames(file, stored)
    with Unsaved(file) as unsaved, listen(port) as listener, on_compile(jobs.note_compile, cores, spares=True):
        editing = Editing(Study(file, new_game, unsaved), jobs)
        playing = Playing(editing, unsaved, games, cores)
        server = Server(Dispatcher(editing, playing, jobs, unsaved), listener)
        try:
            yield server
        finally:
            server.has_stopped = server.stop() & jobs.stop()
            playing.close()
