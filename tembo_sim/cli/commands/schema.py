"""`tembo-sim schema`."""

import json
from typing import Annotated

import typer


def command(
    game: Annotated[str | None, typer.Argument(help="A game's name, or file.py:Name.  [default: every game]")] = None,
) -> None:
    """Print the JSON Schema that gives an editor completion."""
    from tembo_sim.experiment.authoring.json_schema import experiment_schema
    from tembo_sim.experiment.reading import read_game
    from tembo_sim.games import game_names

    names = game_names() if game is None else [game]
    print(json.dumps(experiment_schema([read_game(name) for name in names])))
