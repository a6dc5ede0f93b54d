"""The `tembo-sim` command: lists the subcommands, and turns failures into one message and an exit status."""

import io
import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from inspect import signature
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.cli.stopping import ending_even_if_stuck
from tembo_sim.engine.core.errors import InputError, PolicyError
from tembo_sim.experiment.execution.progress import ProgressBar
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.version import __version__

FAILED, BAD_INPUT = 1, 2

_COMMANDS_BY_TASK = {
    "Set up an experiment": ("workbench", "init", "list", "show", "check", "schema"),
    "Play it and see the results": ("run", "summary", "report", "replay"),
    "Understand the game": ("losses", "pacing", "review", "rank", "seats", "luck", "ladder", "effects", "setups"),
    "Try changes": ("compare", "knobs", "cards", "tune", "design"),
    "Fit the bots": ("calibrate", "train"),
}


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for task, names in _COMMANDS_BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def _summary(self, name: str) -> str:
        return (self.commands[name].help or "").partition("\n")[0]


class _PlainHelp(TyperCommand):
    """Older releases of typer escape brackets in plain help, and lose arguments' descriptions under a newer click."""

    def format_arguments(self, ctx: Any, formatter: Any) -> None:
        """typer lists them itself, and a newer click would do so again."""

    def get_help(self, ctx: Any) -> str:
        declared = signature(self.callback).parameters  # type: ignore[arg-type]
        for parameter in self.params:
            if parameter.param_type_name == "argument":
                vars(parameter)["help"] = declared[str(parameter.name)].annotation.__metadata__[0].help
        return super().get_help(ctx).replace("\\[", "[")


class _Command(_PlainHelp):
    def invoke(self, ctx: Any) -> Any:
        from tembo_sim.experiment.reading.outputs import sparing_inputs

        with sparing_inputs(), ProgressBar().for_whole_command(ctx.params.get("jobs")):
            return super().invoke(ctx)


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


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=_GroupedHelp,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for name in chain(*_COMMANDS_BY_TASK.values()):
        app.command(name, cls=_Command)(import_module(f"tembo_sim.cli.commands.{name}").command)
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
        with _warnings_as_notes(), ending_even_if_stuck():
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
