"""A move's code taken apart, in the terms of a game record."""

import re
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.grid import COLOURS, FACINGS, coordinates
from tembo_sim.games.tembo.rules.state import OTHER, TAKE
from tembo_sim.games.tembo.setup.language.lexicon import predator_names
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of

KIND_NAMES = (
    *("build", "place", "matriarch", "step", "token place", "token energy", "token rest", "token rotate"),
    *("lifeline", "discard", "keep", "orient", "scenario", "use", "decline"),
)
_CHOICES = ("card", "seat", "their_card", "predator", "colour")
_FIELDS = [
    python_function(part) for part in (codes.kind_of, codes.card_of, codes.where_of, codes.how_of, codes.seat_of)
]


@dataclass(frozen=True)
class MoveParts:
    """A move in the record's terms. What it does not have is None, or empty."""

    kind: str  # one of KIND_NAMES
    card: int | None = None  # its id
    cells: tuple[tuple[int, int], ...] = ()
    area: tuple[int, int] | None = None
    facing: str | None = None
    seat: int | None = None
    slot: int | None = None  # counted from 1
    turns: int | None = None
    ability: str | None = None  # its rule's name
    their_card: int | None = None
    predator: str | None = None
    colour: str | None = None

    def __str__(self) -> str:
        if self.ability is not None:
            name = re.sub(r"\W+", "_", self.ability.casefold()).strip("_")  # one word, as in its column
            choices = ((label, getattr(self, label)) for label in _CHOICES)
            return " ".join([self.kind, name, *(f"{label} {value}" for label, value in choices if value is not None)])
        places = [f"{x},{y}" for x, y in ([self.area] if self.area else self.cells)]
        parts = (self.kind, self.card, *places, self.facing, self.seat, self.slot, self.turns)
        return " ".join(str(part) for part in parts if part is not None)


def area_place(tables: Any, area: int) -> tuple[int, int]:
    x, y = coordinates(tables["area_cell"][area])
    return x // 3, y // 3


def rules_in_play(match: Match) -> list[Meaning]:
    return rulebook_of(match.setup.components).in_play(match.setup.settings.journey)


def verbs_in_play(match: Match) -> set[int]:
    """The verbs that this match's rules and Event tiles use."""
    tiles = rulebook_of(match.setup.components).tiles.values()
    return {verb for rule in (*rules_in_play(match), *tiles) for verb in rule.verbs}


def ability_rule(match: Match, ability: int) -> Meaning:
    return rules_in_play(match)[match.tables[0]["abilities"][ability]]


def rule_of_move(match: Match, move: Move) -> Meaning:
    return ability_rule(match, python_function(codes.ability_of)(int(move)))


def _ability_parts(match: Match, move: Move) -> MoveParts:
    """R5."""
    kind, card, where, how, seat = (field(int(move)) for field in _FIELDS)
    rule, components = rule_of_move(match, move), match.setup.components
    chooses = rule.chooses if kind == codes.USE else 0
    return MoveParts(
        KIND_NAMES[kind],
        ability=rule.name,
        card=components.cards[card].id if chooses & words.A_CARD else None,
        seat=seat if chooses & (words.A_PLAYER | words.ANOTHER_PLAYER) else None,
        their_card=components.cards[where >> 5].id if chooses & words.THEIR_CARD else None,
        predator=predator_names(components)[how] if chooses & words.A_PREDATOR else None,
        colour=COLOURS[how] if chooses & words.A_COLOUR else None,
    )


def move_parts(position: Position, move: Move) -> MoveParts:
    tables = position.match.tables[0]
    kind, card, where, how, seat = (field(int(move)) for field in _FIELDS)
    name = KIND_NAMES[kind]
    if kind in (codes.USE, codes.DECLINE):
        return _ability_parts(position.match, move)
    if kind in (codes.MATRIARCH, codes.STEP, codes.TOKEN_PLACE):
        return MoveParts(name, cells=(coordinates(where),))
    if kind == codes.ORIENT:
        return MoveParts(name, slot=where + 1, turns=how)
    if kind not in (codes.BUILD, codes.PLACE, codes.DISCARD):
        return MoveParts(name)
    card_id = position.match.setup.components.cards[card].id
    if kind == codes.BUILD:
        chosen = seat if position.match.seats > 1 and position.state[0]["bonus"][where] in (OTHER, TAKE) else None
        return MoveParts(name, card_id, area=area_place(tables, where), facing=FACINGS[how], seat=chosen)
    if kind == codes.PLACE:
        shape = tables["cards"][card]["shape"][how]
        offsets = shape["offset"][: shape["size"]].tolist()
        return MoveParts(name, card_id, tuple(sorted(coordinates(where + offset) for offset in offsets)))
    return MoveParts(name, card_id)
