"""The `tembo-sim` command: finds the subcommands, and turns failures into one message and an exit status."""

import io
import logging
import pkgutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

from tembo_sim.cli import commands
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.engine.core.errors import InputError, PolicyError
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.version import __version__

FAILED, BAD_INPUT = 1, 2

_LISTED_FIRST = ("init", "list", "schema", "show", "check", "run", "summary", "report", "replay")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tembo-sim {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Play millions of games from a short experiment file, and see how often the team wins and why it loses.

    New here? Try: tembo-sim init my-study
    """


def _arrange_help(app: typer.Typer) -> None:
    """List the commands in the order of use, each with the whole first paragraph of its help."""
    for command in app.registered_commands:
        assert command.callback is not None
        command.name = command.name or typer.main.get_command_name(command.callback.__name__)
        paragraph = (command.help or command.callback.__doc__ or "").partition("\n\n")[0]
        command.short_help = command.short_help or " ".join(paragraph.split())
    places = {name: place for place, name in enumerate(_LISTED_FIRST)}
    app.registered_commands.sort(key=lambda command: places.get(str(command.name), len(places)))


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            import_module(f"{commands.__name__}.{module.name}").register(app)
    _arrange_help(app)
    return app


def _survive_narrow_consoles() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def _warnings_as_notes() -> Iterator[None]:
    # matplotlib would repeat, at length, the one warning about a home folder that cannot be written.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: tell_notices([str(message)])
        yield


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. It always ends by raising SystemExit."""
    _survive_narrow_consoles()
    try:
        with _warnings_as_notes():
            build_app()(args=arguments, prog_name="tembo-sim")
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except (PolicyError, RunError) as error:
        tell(f"Error: {error}")
        sys.exit(FAILED)
    except OSError as error:
        tell(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
        sys.exit(FAILED)
