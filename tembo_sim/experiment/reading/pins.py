"""`pin`: start every game from one deal, given by its number or by a game record, or from a position in a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match, Pin
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.reading.files import named_file
from tembo_sim.experiment.reading.limits import MAX_GAMES
from tembo_sim.experiment.reading.nodes import Node
from tembo_sim.experiment.reading.records import checked_record, own_components, record_nodes, recorded_components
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
    recorded: Any = None  # the record's components, if they are not the game's own

    def components(self, game: Game, given: Any, in_use: Sequence[Any]) -> Any:
        """What to play with, where the file gives these and has those `in_use` in all the cells that share the pin.

        A file that edits no components takes the record's. One that has the record's among its own compares them.
        """
        if self.recorded is None:
            return given
        recorded, edited = own_components(game, self.recorded), [own_components(game, each) for each in in_use]
        if recorded in edited:
            return given
        if not any(edited):
            return self.recorded
        kinds = ", ".join(f"`{kind}`" for kind in recorded | edited[0] if recorded.get(kind) != edited[0].get(kind))
        raise self.node.error(
            f"the pinned record was played with other components than this experiment's ({kinds}). Give its own to "
            "the experiment or to one variant. To use only its deal and moves, delete `components` from the record."
        )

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


def _read_record(name: Node, number: int) -> Node:
    if name.is_mapping:
        return name
    path, count = named_file(name), 0
    for count, record in enumerate(record_nodes(path, name.source.notices), 1):
        if count == number:
            return record
    raise name.error(f"'{path}' holds {count} game records, so there is no number {number}.")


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
    data = checked_record(game, record)
    settings = setting_nodes(game, record.value.get("settings", record.holding(None)))
    recorded = recorded_components(game, record) if data.get("components") else None
    if game.components_model and "components" not in data and moves:
        node.notice("the pinned record does not give its components, so they are taken to be this experiment's.")
    return PinRequest(node, reshuffle, record=data, moves=moves, settings=tuple(settings.items()), recorded=recorded)
