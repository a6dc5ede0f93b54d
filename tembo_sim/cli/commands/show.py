"""`tembo-sim show`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.cli.options import Overrides
from tembo_sim.cli.output import tell_notices
from tembo_sim.engine.core.errors import InputError, suggest

if TYPE_CHECKING:
    from tembo_sim.experiment.plan.model import Experiment


def _experiment(source: str, overrides: list[str]) -> "Experiment":
    from tembo_sim.experiment.reading import build_experiment, read_experiment
    from tembo_sim.experiment.results.reader import load
    from tembo_sim.games import game_names

    path, name = Path(source), source.casefold()
    if name in game_names() and not path.is_file():
        settings = dict(override.partition("=")[::2] for override in overrides)
        return build_experiment({"game": name, "settings": settings}, name=name)
    if path.is_dir():
        if overrides:
            raise InputError("a result folder is shown as it was played, so --set does not apply.", source)
        return load(path).experiment
    if not path.exists() and not path.suffix:
        raise InputError(f"'{source}' is no experiment file, result folder or game. {suggest(source, game_names())}")
    return read_experiment(path, overrides)


def command(
    source: Annotated[str, typer.Argument(metavar="EXPERIMENT", help="An experiment file, a result folder or a game.")],
    subject: Annotated[
        str | None, typer.Argument(metavar="[WHAT]", help="Such as cards, journeys or boards.  [default: all]")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Only these, as in: journey 5.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An .html or .svg file.  [default: <experiment>-<what>.html]")
    ] = None,
    overrides: Overrides = None,
) -> None:
    """Draw the maps and cards that an experiment plays with."""
    from tembo_sim.experiment.reading.outputs import checked_suffix, write_file
    from tembo_sim.report.component_sheets import chosen_pictures, component_pictures, sheet_page, sheet_svg

    experiment = _experiment(source, overrides or [])
    tell_notices(experiment.notices)
    subjects = chosen_pictures(component_pictures(experiment), subject, names or [])
    out = out or Path(f"{experiment.name}-{next(iter(subjects)) if subject else 'components'}.html")
    is_page = checked_suffix(out, (".html", ".svg"), "a drawing") == ".html"
    print(write_file(out, (sheet_page(experiment, subjects) if is_page else sheet_svg(subjects)).encode()))
