"""Game records in a file: one a line, a JSON list of them, or any number spread over many lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.notation import RECORD_FORMAT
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
