"""`pin`: start every game from one deal, given by its number or by a game record, or from a position in a record."""

import json
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match, Pin
from tembo_sim.engine.contract.notation import RECORD_FORMAT
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.reading.files import decode, named_file, read_bytes
from tembo_sim.experiment.reading.limits import MAX_GAMES
from tembo_sim.experiment.reading.nodes import Node, Source, from_data
from tembo_sim.experiment.reading.settings import setting_nodes
from tembo_sim.experiment.reading.typed import bounded, conform

PIN_KEYS = ("deal", "record", "number", "moves", "reshuffle")


@dataclass(frozen=True)
class PinRequest:
    """A pin before it meets a cell's set-up. It has a deal's number or a record, with the record's settings."""

    node: Node
    reshuffle: bool
    deal: int = 0
    record: dict[str, Any] | None = None
    moves: int = 0
    settings: tuple[tuple[str, Node], ...] = ()

    def pin(self, game: Game, setup: Setup, seed: int) -> Pin:
        """Unlike the rest of reading, this runs the game's compiled rules."""
        match = Match(game, setup)
        if self.record is None:
            deal = game.notation.deal_summary(match.deal(seed, self.deal))
            return Pin({"deal": deal, "moves": []}, 0, self.reshuffle)
        try:
            position = game.notation.position_after(match, self.record, self.moves)
        except InputError as error:
            raise self.node.error(f"the pinned record does not fit: {error.problem}") from error
        if position.over and self.moves:
            raise self.node.error(f"the recorded game is over after {self.moves} moves. Pin an earlier position.")
        return Pin(self.record, self.moves, self.reshuffle)


def _record_in(text: str, source: Source, number: int, place: Node) -> tuple[Any, int]:
    """A record and its line. The file has one a line, or a single one over many lines."""
    decoder, start, end = json.JSONDecoder(), 0, 0
    record = None
    for count in range(number):
        start = end
        while start < len(text) and text[start].isspace():
            start += 1
        if start == len(text):
            raise place.error(f"'{source.name}' holds {count} game records, so there is no number {number}.")
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, start) + 1
            raise source.error("this is not a game record, as `replay --format json` writes them.", line) from error
    return record, text.count("\n", 0, start) + 1


def _read_record(name: Node, number: int) -> Node:
    if name.is_mapping:
        return name
    path = named_file(name)
    source = Source(str(path), path.parent, name.source.notices)
    record, line = _record_in(decode(read_bytes(path), source), source, number, name)
    return from_data(record, source, line)


def _checked_record(game: Game, record: Node) -> dict[str, Any]:
    data = record.plain()
    if not isinstance(data, dict) or "deal" not in data:
        raise record.error("this is not a game record: it has no `deal`.")
    if data.get("game", game.name) != game.name:
        raise record.error(f"this is a record of {data['game']}, not of {game.name}.")
    if data.get("format", RECORD_FORMAT) != RECORD_FORMAT:
        raise record.error(f"this record has format {data['format']}; this version reads format {RECORD_FORMAT}.")
    return {"moves": []} | data


def read_pin(game: Game, node: Node | None) -> PinRequest | None:
    if node is None or node.value is None:
        return None
    if node.is_scalar:
        fields = {"record" if isinstance(node.value, str) and not node.text.isdigit() else "deal": node}
    else:
        fields = node.fields("pin", PIN_KEYS)
    reshuffle = "reshuffle" in fields and bool(conform(fields["reshuffle"], bool, "reshuffle"))
    if ("deal" in fields) == ("record" in fields):
        raise node.error("pin needs either `deal` (a number) or `record` (a file).")
    if "deal" in fields:
        for key in fields.keys() & {"number", "moves"}:
            raise fields[key].error(f"`{key}` goes with `record`, not with `deal`.")
        return PinRequest(node, reshuffle, bounded(fields["deal"], "deal", 0, MAX_GAMES - 1))
    number = bounded(fields["number"], "number", 1, MAX_GAMES) if "number" in fields else 1
    moves = bounded(fields["moves"], "moves", 0, MAX_GAMES) if "moves" in fields else 0
    record = _read_record(fields["record"], number)
    data = _checked_record(game, record)
    settings = setting_nodes(game, record.value.get("settings", record.holding(None)))
    return PinRequest(node, reshuffle, record=data, moves=moves, settings=tuple(settings.items()))
