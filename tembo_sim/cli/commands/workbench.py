"""`tembo-sim workbench`."""

import os
import warnings
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from tembo_sim.cli.options import DEFAULT_GAME, Jobs
from tembo_sim.cli.output import tell
from tembo_sim.cli.stopping import requests_to_stop_as_interrupt

_NEW_FILE = "workbench.yaml"

File = Annotated[
    Path | None,
    typer.Argument(metavar="[EXPERIMENT]", help=f"An experiment file.  [default: {_NEW_FILE}, made when you save]"),
]
Stored = Annotated[
    list[Path] | None,
    typer.Option(
        "--games", metavar="PATH", help="More stored games: a results folder or a file of records. May be repeated."
    ),
]
Port = Annotated[
    int | None,
    typer.Option(min=1024, max=65535, metavar="N", help="Serve on this port, as for an ssh tunnel.  [default: any]"),
]


def command(
    file: File = None,
    games: Stored = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    port: Port = None,
    jobs: Jobs = None,
) -> None:
    """Edit and play the game in a browser.

    The win rate follows each edit, and games played by hand are recorded.
    """
    from tembo_sim.experiment.reading.files import given_file
    from tembo_sim.workbench import open_workbench

    warnings.filterwarnings("ignore", module="joblib")  # that an edit has cancelled some games
    path = Path(_NEW_FILE) if file is None else given_file(file)
    with (
        requests_to_stop_as_interrupt(),
        open_workbench(path, None if file else DEFAULT_GAME, games or [], jobs, port or 0) as server,
        suppress(KeyboardInterrupt),
    ):
        print(server.address, flush=True)
        tell("The workbench is at that address. Ctrl-C stops it, and unsaved work is kept.")
        if not no_browser:
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()  # a text browser would block
        server.wait()
    if not server.has_stopped:  # the compiler cannot be interrupted, and must not outlive the interpreter
        os._exit(0)
