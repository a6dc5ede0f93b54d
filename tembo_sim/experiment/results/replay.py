"""One stored game, played through again and checked against its row."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tembo_sim.engine.contract.drawing import ending
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.experiment.reading.records import own_components

# Who chose a move, as a record of a game played by hand says under `by`. A `stored` one came from an earlier game.
HAND, HELPED, BOT, FORCED, STORED = "hand", "helped", "bot", "forced", "stored"


class ReplayError(InputError):
    """A game did not come out as it was stored."""


@dataclass(frozen=True)
class Replay:
    """`kept` tells whether the moves were stored, rather than made again by the policy."""

    match: Match
    first: Position
    moves: tuple[Move, ...]
    row: Mapping[str, Any]
    seed: int
    kept: bool
    notices: tuple[str, ...] = ()
    origin: str | None = None  # the file and line, for a game that was read from a record
    _playing: tuple[PolicySpec, ...] = ()  # the policies of its experiment, of which one may judge it
    _rules: int | str | None = None  # the `rules_mark` of the game that has replayed it
    _caveat: str = ""  # what had to be taken on trust, for a finding to say

    @property
    def title(self) -> str:
        return self.origin or "Cell {cell}, deal {deal}, play {play}".format_map(self.row)

    @cached_property
    def record(self) -> dict[str, Any]:
        """The game as one JSON record, with its rules and components, and its row's key under `source`."""
        if self.origin is not None and self.match.pin is not None and "components" in self.match.pin.record:
            return dict(self.match.pin.record)  # it may know more than the moves tell
        record = self.match.game.notation.record(self.match, self.seed, self.row["deal"], self.moves)
        if self.origin is not None:
            return record
        source = {name: self.row[name] for name in ("cell", "deal", "play", "policy", "variant") if name in self.row}
        components = own_components(self.match.game, self.match.setup.components)
        return record | {"rules": self._rules, "components": components, "source": {"seed": self.seed, **source}}

    def check_rules(self) -> None:
        """Refuse to judge a record of other rules. Its moves may still be legal, but worth something else."""
        pin = self.match.pin if self.origin else None
        if pin is not None and pin.record.get("rules") not in (None, self._rules):
            raise InputError(
                "the game's rules have changed since this record was played. Name the results folder or the "
                "experiment that has the earlier rules. To judge it under today's, delete `rules` from the record.",
                self.origin,
            )

    @property
    def chosen_by(self) -> list[str]:
        """Who chose each move of a record. A move that does not say is taken to be a person's own."""
        return [entry.get("by", HAND) for entry in self.match.pin.record["moves"]] if self.match.pin else []

    def positions(self) -> list[Position]:
        """The first position, and the one after each move."""
        return [self.first, *self.first.after_each(self.moves)]

    def __str__(self) -> str:
        notation, row = self.match.game.notation, self.row
        settings = ", ".join(f"{name} {value}" for name, value in notation.record_settings(self.match).items())
        lines = [f"{self.title}: {settings}; policy {row['policy']}"]
        lines += [f"      {opening}"] if (opening := notation.opening_words(self.first)) else []
        for number, (position, move) in enumerate(zip(self.positions(), self.moves, strict=False), 1):
            lines.append(f"{number:4}. {notation.move_words(position, move)}")
        lines[-1] += f" {ending(self.positions()[-1])}"
        return "\n".join([*lines, f"Outcome: {row['outcome']}, after {row['turns']} turn{'s' * (row['turns'] != 1)}."])


def _same(stored: Any, found: Any) -> bool:
    both_floats = isinstance(stored, float) and isinstance(found, float)
    return math.isclose(stored, found, rel_tol=1e-9) if both_floats else stored == found


def disagreement(first: Position, moves: Sequence[Move], row: Mapping[str, Any]) -> str | None:
    """How these moves fail to lead to the stored row, if they do. Columns that only one side has are passed over."""
    position = first.copy()
    for number, move in enumerate(moves, 1):
        try:
            position.apply(move)
        except InputError:
            return f"move {number} is not legal"
    if not position.over:
        return f"it is not over after its {len(moves)} moves"
    mended = first.match.game.insight.mended_columns(first.match)
    for name, found in position.row().items():
        if name not in mended and not _same(row.get(name, found), found):
            return f"{name} was {row[name]} and is now {found}"
    return None
