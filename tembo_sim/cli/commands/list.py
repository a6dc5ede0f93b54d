"""`tembo-sim list`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim.cli.options import DEFAULT_GAME
from tembo_sim.cli.output import print_rows
from tembo_sim.engine.core.errors import InputError, suggest

if TYPE_CHECKING:
    from tembo_sim.experiment.authoring.catalogue import Listing

_HELP = (
    "A game (or file.py:Name), and any of: games, policies, settings, components, columns, features.  [default: all]"
)


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="[GAME] [TOPIC]...", help=_HELP)] = None,
) -> None:
    """List the games, or a game's policies, settings and columns."""
    from tembo_sim.engine.core.spelling import match
    from tembo_sim.experiment.authoring import catalogue
    from tembo_sim.experiment.reading import read_game
    from tembo_sim.games import game_names

    known = ["games", *catalogue.TOPICS]
    topics = [topic for word in words or () if (topic := match(word, known))]
    names = [word for word in words or () if not match(word, known)]
    for name in names:
        if ".py" not in name and match(name, game_names()) is None:
            raise InputError(f"there is no game or topic '{name}'. {suggest(name, [*game_names(), *known])}")
    if "games" in topics or not words:
        _show("Games (for another's details: tembo-sim list GAME)", catalogue.games())
    for name in names or [DEFAULT_GAME]:
        for topic in (topic for topic in topics or catalogue.TOPICS if topic != "games"):
            game = read_game(name)
            for table in catalogue.TOPICS[topic]:
                _show(f"{table.__name__.replace('_', ' ').capitalize()} of {game.name}", table(game))


def _show(title: str, listing: "Listing") -> None:
    if listing.rows:
        print(title)
        print_rows(listing.header, listing.rows)
        print()
