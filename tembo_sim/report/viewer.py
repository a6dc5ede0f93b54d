"""The replay viewer: games as frames of SVG, for a page to step through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import polars as pl

from tembo_sim.analysis.core.formatting import counted, spoken
from tembo_sim.engine.contract.drawing import ending, winners
from tembo_sim.engine.contract.legend import sections_of
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.svg import printable
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.report.formatting import value_name
from tembo_sim.report.review_view import review_view
from tembo_sim.report.templating import render


@dataclass(frozen=True)
class Viewer:
    """What templates/viewer.html shows.

    A game's `words` and `frames` have an entry for the start and for each move. A frame lists indices into `pieces`.
    """

    games: list[dict[str, Any]]
    pieces: list[str]
    opening: Sequence[str]
    key: Sequence[str]


def _about(replay: Replay) -> str:
    row, settings = replay.row, replay.match.game.notation.record_settings(replay.match)
    settings = {"variant": row["variant"]} | settings if "variant" in row else settings
    values = {
        name: " / ".join(map(str, value)) if isinstance(value, list) else value for name, value in settings.items()
    }
    named = ", ".join(value_name(name, value) for name, value in values.items())
    seats = [f"{row[name]} in seat {seat}" for seat in range(replay.match.seats) if (name := f"policy_{seat}") in row]
    mixed = len({row.get(f"policy_{seat}") for seat in range(replay.match.seats)}) > 1
    about = f"Set-up: {named}. Played by {', '.join(seats) if mixed else row['policy']}."
    return printable(" ".join([about, *replay.notices]))


def _cut(frame: str) -> Iterable[str]:
    """Cut a frame at both ends of every SVG group. A move changes little, so frames share most of their pieces."""
    return filter(None, frame.replace("<g", "\0<g").replace("</g>", "</g>\0").split("\0"))


def _title(replay: Replay, last: Position) -> str:
    row = replay.row
    key = f"cell {row['cell']}, deal {row['deal']}" + (f", play {row['play']}" if row["play"] else "")
    how_it_ended = f"{spoken(row['outcome']).capitalize()} after {counted(row['turns'], 'turn')}"
    return f"{': '.join(filter(None, [how_it_ended, winners(last)]))} ({printable(replay.origin or key)})"


def _game(replay: Replay, review: pl.DataFrame | None, pieces: dict[str, int]) -> dict[str, Any]:
    drawing, positions = replay.match.game.drawing, replay.positions()
    frames = ("".join(drawing.panels(now, before)) for before, now in zip([None, *positions], positions, strict=False))
    notation = replay.match.game.notation
    opening = f"The start of the game. {notation.opening_words(replay.first)}".strip()
    words = [opening, *map(notation.move_words, positions, replay.moves)]
    words[-1] += f" {ending(positions[-1])}"
    return {
        "title": _title(replay, positions[-1]),
        "about": _about(replay),
        "words": words,
        "review": None if review is None else review_view(positions, replay.moves, review),
        "frames": [[pieces.setdefault(piece, len(pieces)) for piece in _cut(frame)] for frame in frames],
    }


def build_viewer(replays: Sequence[Replay], reviews: Sequence[pl.DataFrame] = ()) -> Viewer:
    pieces: dict[str, int] = {}
    games = [_game(replay, review, pieces) for replay, review in zip_longest(replays, reviews)]
    drawing = replays[0].match.game.drawing
    key = drawing.key_for(
        [replay.match.setup for replay in replays if replay.match.game.name == replays[0].match.game.name]
    )
    return Viewer(games, list(pieces), drawing.panels(replays[0].first), sections_of(key))


def replay_page(replays: Iterable[Replay], *, reviews: Iterable[pl.DataFrame] = ()) -> str:
    """One HTML page that steps through these games, and needs no other file. `reviews` has a table for each, if any."""
    chosen, tables = list(replays), list(reviews)
    if not chosen:
        raise InputError("there is no game to show.")
    if tables and len(tables) != len(chosen):
        raise InputError(f"there are {counted(len(tables), 'review')} for {counted(len(chosen), 'game')}.")
    titles = " and ".join(dict.fromkeys(replay.match.game.title for replay in chosen))
    return render("replay.html", ["viewer.js"], title=titles, viewer=build_viewer(chosen, tables))
