"""`tembo-sim replay`."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.cli.options import ResultsFolder
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.engine.core.errors import InputError
from tembo_sim.report.files import check_writable, write_file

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
        help="json prints one record a line; html is a viewer.  [default: by the ending of --out, or else text]",
    ),
]
Out = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write to a file, not standard output.")]


def _announced(replays: Iterable["Replay"]) -> Iterator["Replay"]:
    said: set[str] = set()
    for game in replays:
        tell_notices(notice for notice in game.notices if notice not in said)
        said.update(game.notices)
        yield game


def _texts(replays: Iterable["Replay"], form: Format) -> Iterator[str]:
    import json

    if form is Format.html:
        from tembo_sim.report import replay_page

        yield replay_page(list(replays))
        return
    for number, game in enumerate(replays):
        yield json.dumps(game.record, separators=(",", ":")) if form is Format.json else "\n" * (number > 0) + str(game)


def command(folder: ResultsFolder, where: Where = None, limit: Limit = 1, form: Form = None, out: Out = None) -> None:
    """Show stored games move by move.

    Games come in order of cell, deal and play. Each is checked against its stored row.
    """
    from tembo_sim.experiment.results.filters import first_games
    from tembo_sim.experiment.results.reader import load

    if out is not None:
        check_writable(out)
    form = form or _ENDINGS.get(out.suffix.lower() if out else "", Format.text)
    results = load(folder)
    tell_notices(results.notices)
    keys, found = first_games(results.games, where or (), limit)
    if not found:
        raise InputError(f"no game has {' and '.join(where)}." if where else "it holds no games yet.", str(folder))
    texts = _texts(_announced(results.replays(keys)), form)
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
