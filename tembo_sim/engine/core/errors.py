"""Failures that are the user's to mend, and the hint that goes with a misspelt name."""

import difflib
import os
import traceback
from collections.abc import Iterable
from pathlib import Path

_NEAR = 0.65  # difflib's usual 0.6 takes "seed" for "rested"
_MOST_SHOWN = 50
PACKAGE_FOLDER = f"{Path(__file__).parents[2]}{os.sep}"


class InputError(ValueError):
    """Bad input. The command line prints it as one message and exits with status 2."""

    line_word = "line"
    others: tuple["InputError", ...] = ()  # further mistakes that were found with it

    def __init__(self, problem: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(problem, file, line)
        self.problem = problem
        self.file = file
        self.line = line

    @property
    def mistakes(self) -> list["InputError"]:
        """This one alone, and then the others."""
        first = type(self)(*self.args)  # `copy` would share its attributes once dask has changed how errors pickle
        vars(first).update(vars(self), others=())
        return [first, *self.others]

    def __str__(self) -> str:
        if self.others:
            more = [f"... and {len(self.others) + 1 - _MOST_SHOWN} more."] * (len(self.others) >= _MOST_SHOWN)
            return "\n  ".join(["there are several things to mend.", *map(str, self.mistakes[:_MOST_SHOWN]), *more])
        if self.file is None:
            return self.problem
        return f"{self.file}{'' if self.line is None else f', {self.line_word} {self.line}'}: {self.problem}"


def raise_together(errors: Iterable[InputError]) -> None:
    """If there are any, raise the first with the rest as its `others`."""
    mistakes = [mistake for error in errors for mistake in error.mistakes]
    if mistakes:
        first, *others = {(mistake.file, mistake.line, mistake.args): mistake for mistake in mistakes}.values()
        first.others = tuple(others)
        raise first from None


class CompileError(InputError):
    """A user's function uses Python that cannot be compiled."""


class RuleError(InputError):
    """A rule of a user's game failed in play."""


def user_traceback(error: BaseException) -> str:
    """The traceback of an error in a user's code, without this package's own frames."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(PACKAGE_FOLDER)]
    return "".join(trace.format()).rstrip()


class PolicyError(RuntimeError):
    """A policy raised, chose an illegal move or could not be loaded. The message names it and has its traceback."""


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence with the nearest right spelling or, if none is near, the choices."""
    choices = list(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    typed = str(word).casefold()
    holding = [choice for choice in by_folded if typed in choice.split("_")]
    nearest = difflib.get_close_matches(typed, by_folded, n=1, cutoff=_NEAR) or holding * (len(holding) == 1)
    if nearest and any(map(str.isalpha, typed)):  # numbers that look alike are not near
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {', '.join(choices)}." if choices else "There is nothing to choose from."


class SetupError(InputError):
    """Bad settings or components. `keys` leads to the culprit, so that whoever read the file can name its line."""

    def __init__(self, problem: str, keys: tuple[str | int, ...] = ()) -> None:
        super().__init__(problem)
        self.args = (problem, keys)
        self.keys = keys
