"""What the commands that show single games share: which games, in what form, and where to."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.engine.core.errors import InputError

if TYPE_CHECKING:
    from tembo_sim.experiment.results.replay import Replay


class Format(StrEnum):
    text = "text"
    json = "json"
    html = "html"


_ENDINGS = {".html": Format.html, ".htm": Format.html, ".json": Format.json, ".jsonl": Format.json}

Where = Annotated[
    list[str] | None,
    typer.Option(
        "--where", metavar="COLUMN=VALUE", help='Only such games, as in outcome=won or "turns<10". May be repeated.'
    ),
]
Limit = Annotated[int, typer.Option(min=1, metavar="N", help="The most games to show.")]
Form = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="json prints one game a line; html is a viewer.  [default: by the ending of --out, or else text]",
    ),
]
Out = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write to a file, not standard output.")]


def chosen_format(form: Format | None, out: Path | None) -> Format:
    return form or _ENDINGS.get(out.suffix.lower() if out else "", Format.text)


def _announced(replays: Iterable["Replay"]) -> Iterator["Replay"]:
    said: set[str] = set()
    for game in replays:
        tell_notices(notice for notice in game.notices if notice not in said)
        said.update(game.notices)
        yield game


def _check_found(found: int, where: Sequence[str] | None, source: Path) -> None:
    if not found:
        raise InputError(f"no game has {' and '.join(where)}." if where else "it holds no games yet.", str(source))


def stored_games(folder: Path, where: Sequence[str] | None, limit: int) -> tuple[Iterator["Replay"], int]:
    """The first games that meet the conditions, and how many meet them in all."""
    from tembo_sim.experiment.results.filters import first_games
    from tembo_sim.experiment.results.reader import load

    results = load(folder)
    tell_notices(results.notices)
    keys, found = first_games(results.games, where or (), limit)
    _check_found(found, where, folder)
    return _announced(results.replays(keys)), found


def recorded_games(
    file: Path, experiment: Path | None, where: Sequence[str] | None, limit: int
) -> tuple[Iterator["Replay"], int]:
    """The same from a file of records, whose columns are each game's result and settings, and its `number`."""
    import polars as pl

    from tembo_sim.experiment.reading import read_experiment
    from tembo_sim.experiment.reading.files import given_file
    from tembo_sim.experiment.reading.records import record_nodes
    from tembo_sim.experiment.results.filters import first_games
    from tembo_sim.experiment.results.reader import load
    from tembo_sim.experiment.results.records import read_records

    played = None
    if experiment is not None:
        played = load(experiment).experiment if experiment.is_dir() else read_experiment(experiment)
    if not where:  # following a record takes time, so the rest are only counted
        found = sum(1 for _ in record_nodes(given_file(file), []))
        return _announced(list(islice(read_records(file, played), limit))), found
    replays = list(read_records(file, played))
    rows = [
        {name: value for name, value in game.match.setup.settings.resolved().items() if isinstance(value, str | int)}
        | {**game.row, "number": game.row["deal"]}
        for game in replays
    ]
    keys, found = first_games(pl.LazyFrame(rows, infer_schema_length=None, strict=False), where, limit)
    _check_found(found, where, file)
    return _announced(replays[number - 1] for number in keys["deal"]), found


def show_games(texts: Iterator[str], form: Format, out: Path | None, limit: int, found: int) -> None:
    from tembo_sim.experiment.reading.outputs import write_file

    if out is not None:
        write_file(out, "".join(f"{text}\n" for text in texts).encode())
        tell(f"Wrote {out}")
    elif form is Format.html:
        sys.stdout.buffer.write(next(texts).encode())  # the page says that it is UTF-8, whatever the console is
    else:
        for text in texts:
            print(text, flush=True)
    if found > limit:
        tell(f"That is {limit:,} of {found:,} such games. For more, raise --limit.")
