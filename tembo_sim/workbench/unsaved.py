"""Unsaved edits and the game in hand, kept in a hidden folder beside the experiment so that they survive a restart."""

from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.storage.whole_files import replace_file

Kept = TypeVar("Kept", bound=BaseModel)


class Unsaved:
    """A context manager. Only one workbench at a time can have an experiment open."""

    def __init__(self, experiment: Path) -> None:
        self._experiment, real = experiment, experiment.resolve()
        self.folder = real.with_name(f".{real.name}.workbench")
        self.problems: dict[str, str] = {}
        self._lock = FileLock(self.folder / "lock", blocking=False)

    def __enter__(self) -> Self:
        try:
            self.folder.mkdir(exist_ok=True)
            self._lock.acquire()
        except Timeout:
            problem = "another workbench has this file open. Use its page, or stop it with Ctrl-C."
            raise InputError(problem, str(self._experiment)) from None
        except OSError as error:
            problem = (
                f"unsaved work cannot be kept beside it ({error.strerror}). Copy the study to a folder of your own."
            )
            raise InputError(problem, str(self._experiment)) from error
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()
        with suppress(OSError):  # the folder stays if it holds anything
            Path(self._lock.lock_file).unlink(missing_ok=True)
            self.folder.rmdir()

    def read(self, name: str, model: type[Kept]) -> Kept | None:
        path = self.folder / name
        try:
            return model.model_validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError as error:
            problem = "this unsaved work is damaged, or is a later version's. Delete the file to start without it."
            raise InputError(problem, str(path)) from error

    def write(self, name: str, kept: BaseModel) -> None:
        """The work goes on if this fails, and the page is told."""
        try:
            replace_file(self.folder / name, kept.model_dump_json().encode())
        except OSError as error:
            self.problems[name] = (
                f"Unsaved work cannot be kept in {self.folder.name} ({error.strerror}), so a restart would lose it."
            )
        else:
            self.problems.pop(name, None)
