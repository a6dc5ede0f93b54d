"""How a logged game ended, from the words that people use for it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.reading.marks import switch
from tembo_sim.experiment.reading.nodes import quoted

LOSS_COLUMNS = ("lost", "loss", "lost?", "loss?")  # where yes means a loss
RESULT_COLUMNS = ("won", "result", "outcome", "win", "won?", "win?", *LOSS_COLUMNS)
UNFINISHED = ("abandoned", "aborted", "unfinished", "incomplete", "dnf", "not_finished", "did_not_finish")

_WORDS = dict.fromkeys(("won", "win", "w", "victory", "success"), True)
_WORDS |= dict.fromkeys(("lost", "loss", "lose", "l", "defeat", "fail", "failure"), False)


class Ending(NamedTuple):
    won: bool | None  # None if the game was not finished
    outcome: str | None = None
    free_text: bool = False  # whether there were more words, which were not understood


def ending_in_words(game: Game, text: str) -> Ending | None:
    """`won`, an outcome's name, or either with a remark, as in `Lost (caught)`."""
    known = {word: Ending(won) for word, won in _WORDS.items()} | dict.fromkeys(UNFINISHED, Ending(None))
    known |= {spelling.fold(each.name): Ending(index == 0, each.name) for index, each in enumerate(game.outcomes)}
    parts = [part.strip("_") for part in map(spelling.fold, re.split(r"[(),:;/!.]| -|- ", spelling.tidy(text)))]
    first, *others = [known.get(part) for part in parts if part] or [None]
    found = [each for each in (first, *others) if each]
    if first is None or len({each.won for each in found}) > 1:
        return None
    outcomes = {each.outcome for each in found if each.outcome}
    return Ending(first.won, outcomes.pop() if len(outcomes) == 1 else None, None in others)


def _ending(game: Game, column: str, text: str) -> Ending | None:
    if (yes := switch(text)) is not None:
        return Ending(yes != (column in LOSS_COLUMNS))
    return ending_in_words(game, text)


def read_ending(game: Game, cells: Mapping[str, str]) -> Ending | None:
    """What a row's result columns say together. None if they are blank."""
    given = {name: cells[name] for name in RESULT_COLUMNS if name in cells and not spelling.means_nothing(cells[name])}
    found = {name: ending for name, text in given.items() if (ending := _ending(game, name, text))}
    if not given:
        return None
    unread = [text for name, text in given.items() if name not in found]
    for text in (text for text in unread if text.isdigit() or not found):  # a number may be a tally
        choices = ["won", "lost", *(each.name for each in game.outcomes[1:])]
        raise InputError(f"{quoted(text)} is not a result. {suggest(spelling.fold(text), choices)}")
    verdicts, outcomes = {each.won for each in found.values()}, {each.outcome for each in found.values()} - {None}
    if verdicts == {False, None}:  # an unfinished game was not won either
        return Ending(None)
    if len(verdicts) > 1 or len(outcomes) > 1:
        first, *_, last = (given[name] for name in found)
        raise InputError(f"this row says both {quoted(first)} and {quoted(last)}. Mend one.")
    won, free_text = verdicts.pop(), bool(unread) or any(each.free_text for each in found.values())
    return Ending(won, game.outcomes[0].name if won else next(iter(outcomes), None), free_text)


def read_value(name: str, column: Column, text: str, labels: Mapping[str, Sequence[str]]) -> Any:
    """A cell of one of the game's own result columns."""
    if column.type == "text":
        choices = labels.get(column.name, ())
        if (label := spelling.match(text, choices)) is None:
            raise InputError(f"{name} is never {quoted(text)}. {suggest(text, choices)}")
        return label
    if column.type == "bool":
        if (yes := switch(text)) is None:
            raise InputError(f"{name} must be yes or no, not {quoted(text)}.")
        return yes
    number = read_number(text, name)
    if name == "turns" and number < 0:
        raise InputError(f"turns cannot be {text}.")
    return number
