"""Failures that are the user's to mend, and the hint that goes with a misspelt name."""

import difflib
from collections.abc import Iterable

_NEAR = 0.65  # difflib's usual 0.6 takes "seed" for "rested"


class InputError(ValueError):
    """Bad input. The command line prints it as one message and exits with status 2."""

    def __init__(self, problem: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(problem, file, line)
        self.problem = problem
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.problem
        return f"{self.file}{'' if self.line is None else f', line {self.line}'}: {self.problem}"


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
