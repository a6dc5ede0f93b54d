"""`tembo-sim init`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli.options import DEFAULT_GAME


def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write. No file is ever overwritten.")],
    game: Annotated[str, typer.Option(help="A built-in game, or `new` to start one of your own.")] = DEFAULT_GAME,
) -> None:
    """Start a study in a new folder.

    It writes a commented experiment, the components as files to edit, an example policy and a playtest workbook.
    With --game new, it writes a small game for you to change, and an experiment.
    """
    from tembo_sim.engine.core.spelling import match
    from tembo_sim.experiment.authoring.starter import EXPERIMENT_FILE, write_new_game, write_starter
    from tembo_sim.experiment.plan.model import GameSpec, load_game
    from tembo_sim.games import game_names

    name = match(game, [*game_names(), "new"]) or game
    for path in write_new_game(folder) if name == "new" else write_starter(load_game(GameSpec(name)), folder):
        print(f"Wrote {path}")
    experiment = str(folder / EXPERIMENT_FILE)
    print("\nNext: tembo-sim run", f'"{experiment}"' if " " in experiment else experiment)
