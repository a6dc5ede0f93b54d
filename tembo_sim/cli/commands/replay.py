"""`tembo-sim replay`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tembo_sim.cli.games import Form, Format, Limit, Out, Where, chosen_format, show_games, stored_games
from tembo_sim.cli.options import ResultsFolder

if TYPE_CHECKING:
    from tembo_sim.experiment.results.replay import Replay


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
    from tembo_sim.experiment.reading.outputs import check_outputs

    form = chosen_format(form, out)
    replays, found = stored_games(folder, where, limit)
    check_outputs(out)
    show_games(_texts(replays, form), form, out, limit, found)
