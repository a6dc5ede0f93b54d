"""`recall(p)`: a player who remembers some of the cards that are turned back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, VersionedParameters, choose_entry
from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_below, next_fraction
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record, record_at, record_dtype
from tembo_sim.games.tembisa.cards import MAX_CARDS, dice_on
from tembo_sim.games.tembisa.memory.rules import RULES, is_set, set_points
from tembo_sim.games.tembisa.memory.state import NOWHERE

_PARAMETERS = record_dtype(("p", "f8"))

# By position: the showings that the player has had its chance at, and whether one of them stuck.
_MEMORY = record_dtype(("showings", "i4", (MAX_CARDS + 1,)), ("learned", "u1", (MAX_CARDS + 1,)))

# Indices into the list of moves, and the best choice so far with how many have tied for it.
_CHOICES = record_dtype(
    ("known", "u1", (MAX_CARDS,)),
    ("unknown", "u1", (MAX_CARDS,)),
    *((name, "i8") for name in ("known_count", "unknown_count", "best", "best_worth", "ties")),
)


@kernel
def _sort_by_knowledge(view: View, moves: Moves, player: Player, choices: Record) -> None:
    """The view counts each card's showings, so those since this seat's last decision can be rolled for now."""
    memory, p = record_at(_MEMORY, player.memory), record_at(_PARAMETERS, player.parameters).p
    choices.known_count = choices.unknown_count = 0
    for index in range(moves.count):
        position = moves.code[index]
        while not memory.learned[position] and memory.showings[position] < view.misses[position]:
            memory.showings[position] += 1
            memory.learned[position] = p > 0 and next_fraction(player) < p  # so recall(0) makes random's very moves
        if memory.learned[position]:
            choices.known[choices.known_count] = index
            choices.known_count += 1
        else:
            choices.unknown[choices.unknown_count] = index
            choices.unknown_count += 1


@kernel
def twice_worth(tables: Tables, card: int, partner: int) -> int:
    """A set's points and the mean of its bonus dice, doubled to make a whole number."""
    return 2 * set_points(card, partner) + (dice_on(card) + dice_on(partner)) * (tables.die_sides + 1)


@kernel
def _weigh(tables: Tables, player: Player, choices: Record, index: int, card: int, partner: int) -> None:
    if not is_set(card, partner):
        return
    worth = twice_worth(tables, card, partner)
    if worth > choices.best_worth:
        choices.best_worth, choices.ties = worth, 0
    if worth == choices.best_worth:
        choices.ties += 1
        if next_below(player, choices.ties) == 0:
            choices.best = index


@kernel
def recall(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    """Each flip is chosen afresh. One end of a random best pair, then a random best partner, is a random best pair."""
    choices = local_record(_CHOICES)
    _sort_by_knowledge(view, moves, player, choices)
    choices.best_worth, choices.ties = -1, 0
    for one in range(choices.known_count):
        index = choices.known[one]
        card = view.card[moves.code[index]]
        if view.turned != NOWHERE:
            _weigh(tables, player, choices, index, card, view.card[view.turned])
            continue
        for other in range(choices.known_count):
            if other != one:
                _weigh(tables, player, choices, index, card, view.card[moves.code[choices.known[other]]])
    if choices.ties > 0:
        return choices.best
    if choices.unknown_count == 0:  # only after a first flip made by mistake
        return next_below(player, moves.count)
    return choices.unknown[next_below(player, choices.unknown_count)]


_RECALL = choose_entry(recall, RULES)


class RecallParameters(VersionedParameters):
    p: float = Field(0.5, ge=0, le=1, description="the chance of learning a card each time that it is turned back")


class Recall(BuiltinPolicy):
    summary = "learns each card that is turned back with chance p, and takes the best set that it knows"
    parameters_model = RecallParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_RECALL, np.array([(parameters.p,)], _PARAMETERS), memory_size=_MEMORY.itemsize)
