"""Writes the reference pages that come from the code: commands, experiment keys and columns. Run `make reference`."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from typer.main import get_command

from tembo_sim.cli.app import build_app
from tembo_sim.cli.options import DEFAULT_GAME
from tembo_sim.engine.contract.game import Game
from tembo_sim.experiment.authoring import catalogue
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.experiments import KEYS
from tembo_sim.games import builtin_game, game_names

FOLDER = Path(__file__).parent
WARNING = "<!-- `make reference` writes this page from the code. Change the code or generate.py, and not the page. -->"
SHARED_BY = 5  # An option that this many commands have is described once.

Row = tuple[str, ...]


def _cell(text: str) -> str:
    """Markdown would take a bar for the end of the cell, and angle brackets outside code for HTML."""
    parts = " ".join(text.split()).replace("|", "\\|").split("`")
    return "`".join(part if place % 2 else part.replace("<", "\\<") for place, part in enumerate(parts))


def _table(header: Row, rows: Iterable[Row]) -> str:
    """The first column holds names, so it is set as code."""
    lines = [[name.capitalize() for name in header], *([f"`{name}`", *rest] for name, *rest in rows)]
    text = ["| " + " | ".join(map(_cell, line)) + " |" for line in lines]
    return "\n".join([text[0], "|" + "---|" * len(header), *text[1:]])


def _names(rows: Iterable[Row]) -> str:
    return ", ".join(dict.fromkeys(f"`{row[0]}`" for row in rows))


def _spelling(parameter: Any, kind: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
        return name if parameter.required or name.startswith("[") else f"[{name}]"
    names = ", ".join((*parameter.opts, *parameter.secondary_opts))
    choices = "|".join(choice for each in (kind, *get_args(kind)) for choice in getattr(each, "__members__", ()))
    return names if parameter.is_flag else f"{names} {parameter.metavar or choices or 'VALUE'}"


def _parameter_row(command: Any, parameter: Any) -> Row:
    """The words come from the declaration, since each release of typer formats its help differently."""
    declared = inspect.signature(command.callback).parameters[parameter.name]
    kind, about = get_args(declared.annotation)
    meaning, _, default = (about.help or "").partition("[default: ")
    if isinstance(about.show_default, str):
        default = about.show_default
    elif not default and isinstance(declared.default, int | float | str | Path) and kind is not bool:
        default = str(declared.default)
    return _spelling(parameter, kind), meaning, "required" if parameter.required else default.removesuffix("]")


def commands() -> Iterator[str]:
    found = get_command(build_app()).commands
    rows = {name: [_parameter_row(command, each) for each in command.params] for name, command in found.items()}
    uses = Counter(row for each in rows.values() for row in each if row[0].startswith("-"))
    shared = [row for row, count in uses.items() if count >= SHARED_BY]
    yield "# Commands"
    yield "`tembo-sim COMMAND --help` prints the same information, and `tembo-sim --version` prints the release."
    yield "## Options that many commands share"
    yield _table(("option", "meaning", "default"), shared)
    for name, command in found.items():
        arguments = [row[0] for row in rows[name] if not row[0].startswith("-")]
        yield f"## {name}"
        yield f"`{' '.join(['tembo-sim', name, *arguments])}`"
        yield re.sub(r"\s+", " ", command.help)
        yield _table(("argument or option", "meaning", "default"), (row for row in rows[name] if row not in shared))
        if others := [row for row in rows[name] if row in shared]:
            yield f"It also takes {_names(others)}."


def _listing(topic: Callable[[Game], catalogue.Listing], game: Game, earlier: Sequence[Game]) -> Iterator[str]:
    """A table that mostly repeats an earlier game's gives only its differences."""
    listing = topic(game)
    rows = listing.rows
    if not rows:
        return
    yield f"### {topic.__name__.capitalize()} of {game.name}"
    for other in earlier:
        theirs = topic(other).rows
        added = [row for row in rows if row not in theirs]
        if len(added) < len(rows) / 4:
            lacking = _names(row for row in theirs if row[0] not in {each[0] for each in rows})
            yield f"These are the same as for `{other.name}`" + (f", without {lacking}." if lacking else ".")
            if added:
                yield "The following are added or differ."
            rows = added
            break
    if rows:
        yield _table(listing.header, rows)


def _each_game(*topics: Callable[[Game], catalogue.Listing]) -> Iterator[str]:
    games = sorted(map(builtin_game, game_names()), key=lambda game: not game.name.startswith(DEFAULT_GAME))
    for place, game in enumerate(games):
        yield f"## {game.name}"
        for topic in topics:
            yield from _listing(topic, game, games[:place])


def experiment_keys() -> Iterator[str]:
    yield "# Experiment keys, settings and policy parameters"
    yield (
        "Only `game` is required. [Experiment files](experiment-files.md) shows how the values are written. "
        "`tembo-sim list GAME` prints a game's tables, and works for a game of your own too."
    )
    yield _table(
        ("key", "default", "meaning"),
        ((key, str(getattr(Experiment, key, None) or ""), meaning) for key, meaning in KEYS.items()),
    )
    yield from _each_game(catalogue.settings, catalogue.policies, catalogue.parameters, catalogue.restrictions)


def columns() -> Iterator[str]:
    yield "# Columns and outcomes"
    yield (
        "A run stores one row for each game that it played. A numbered column is null for a seat, slot or game that "
        "does not exist. [The results folder](results-folder.md#rows) says more about the rows and their summary."
    )
    yield from _each_game(catalogue.columns, catalogue.outcomes)


PAGES = {"commands.md": commands, "experiment-keys.md": experiment_keys, "columns.md": columns}


def page(name: str) -> str:
    return "\n\n".join([WARNING, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for name in PAGES:
        (FOLDER / name).write_text(page(name), encoding="utf-8", newline="\n")
