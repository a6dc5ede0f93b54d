"""Game records in a file: one a line, a JSON list of them, or any number spread over many lines."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.notation import RECORD_FORMAT
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.files import decode, read_bytes
from tembo_sim.experiment.reading.nodes import Node, Source, from_data

_NEXT_RECORD = re.compile(r"[^\s,\[\]]")


def record_nodes(path: Path, notices: list[str]) -> Iterator[Node]:
    """Each record, placed at its first line."""
    source = Source(str(path), path.parent, notices)
    text, decoder = decode(read_bytes(path), source), json.JSONDecoder()
    start, end, line = 0, 0, 1
    while found := _NEXT_RECORD.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            fault = getattr(error, "lineno", line)
            where = f" The JSON goes wrong at line {fault}." if fault > line else ""
            problem = f"this is not a game record, as `replay --format json` writes them.{where}"
            raise source.error(problem, line) from error
        yield from_data(record, source, line)


def checked_record(game: Game, record: Node) -> dict[str, Any]:
    data = record.plain()
    if not isinstance(data, dict) or "deal" not in data:
        raise record.error("this is not a game record: it has no `deal`.")
    if data.get("game", game.name) != game.name:
        raise record.error(f"this is a record of {data['game']}, not of {game.name}.")
    if data.get("format", RECORD_FORMAT) != RECORD_FORMAT:
        raise record.error(f"this record has format {data['format']}; this version reads format {RECORD_FORMAT}.")
    return {"moves": []} | data


def own_components(game: Game, components: Any) -> dict[str, Any]:
    """A record's `components`: the whole of each kind of component that differs from the game's own."""
    if components is None:
        return {}
    own, usual = (each.model_dump(mode="json") for each in (components, game.default_components()))
    return {kind: held for kind, held in own.items() if held != usual.get(kind)}


def with_own_components(game: Game, own: Mapping[str, Any]) -> Any:
    """The inverse. An empty edit has the game check them."""
    usual = game.default_components()
    if not own or usual is None:
        return usual
    return game.editor.edited(type(usual).model_validate(usual.model_dump(mode="json") | own), {})


def recorded_components(game: Game, record: Node) -> Any:
    """The game's own, if the record gives none."""
    try:
        return with_own_components(game, record.plain().get("components", {}))
    except (ValueError, TypeError) as error:
        problem = error.problem if isinstance(error, InputError) else "they are not as tembo-sim wrote them."
        raise record.error(f"the record's `components` cannot be used: {problem}") from error
