"""What a game can tell the analysis beyond its rows. Every method has a default that serves any game."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from tembo_sim.engine.contract.base_game import AnyGame
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import PolicySpec, searches
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup

if TYPE_CHECKING:
    import polars as pl

LONGER_DECK = "longer deck"  # the kind of a CardContrast that adds a card

_NARROW_MARGIN = 0.1
_MOST_VALUES = 24  # a part of the deal with more is a key or a counter, not a component
_LIST_HEAD = 8  # a deck's first cards are tested one by one; the rest would only blunt the tests


class Factor(NamedTuple):
    """Something that a deal may or may not bring, such as a card in a starting hand, and whether each deal did."""

    kind: str
    name: str
    present: np.ndarray


class Place(NamedTuple):
    """Something that happened on the map. `y` grows southwards."""

    kind: str
    x: int
    y: int


@dataclass(frozen=True)
class Detail:
    """A fact about a lost game, from its columns: true or false if a `share`, else a number. Null leaves a game out."""

    meaning: str
    value: "pl.Expr"
    share: bool = True


@dataclass(frozen=True)
class CardContrast:
    """A card's worth is that of the set-ups `with_it` over those `without_it`, averaged over each list."""

    kind: str
    name: str
    with_it: Sequence[Setup]
    without_it: Sequence[Setup]


@dataclass(frozen=True)
class Card:
    """A card, tile or role that can be taken out of the game, or kept from one seat by the restriction `withheld`."""

    number: int
    kind: str
    name: str
    without_it: Setup
    withheld: str | None  # None if no move chooses it


class Repeatable(NamedTuple):
    """The result columns that count the moves which could be exploited."""

    stalls: tuple[str, ...]  # turns that bring the end of the game no nearer
    free: tuple[str, ...]  # moves that take no turn
    feeds: tuple[str, ...]  # rules that pay for such moves
    cycles: tuple[tuple[str, ...], ...]  # rules that together make a profit


class Insight:
    """What the deal randomises, what explains a loss, and how the published game rates its own difficulty."""

    rated: ClassVar[str | None] = None  # the setting whose values have stars
    level: ClassVar[str | None] = None  # the setting by which players make the game easier, with a few whole values
    loss_place: ClassVar[tuple[str, str] | None] = None  # the columns with the `x` and `y` at which a game ended
    most_dealt: ClassVar[int] = 20_000  # how many deals `dealt` can read in a few seconds
    review_rollouts: ClassVar[int] = 500  # for each move of a review; fewer suit a game whose policy is slow

    def stars(self, setup: Setup) -> int | None:
        """The published difficulty, higher being harder."""
        return None

    def knobs(self, setup: Setup) -> list[str]:
        """The numeric settings that a designer might turn."""
        values = setup.settings.resolved()
        return [name for name, value in values.items() if type(value) in (int, float) and name != "players"]

    def is_slow(self, game: AnyGame, policy: PolicySpec) -> bool:
        """Whether a rung of the ladder searches, so that by default it is given few games."""
        builtin = game.policies.get(policy.name)
        return builtin is not None and searches(builtin)

    def result_ranges(self, setup: Setup) -> Mapping[str, tuple[int, int]]:
        """The least and the most that a result column can hold. A log of real games is checked against them."""
        return {}

    def loss_details(self) -> Mapping[str, Detail]:
        """What explains a loss beyond its outcome, by a name that is also a measure."""
        return {}

    def narrow_ending(self, columns: Sequence[Column]) -> Detail | None:
        """Whether a game was `close`. By default, by the margin of a game that has scores; otherwise None."""
        import polars as pl

        scores = [name for column in columns if column.name == "score" for name in column.names]
        if not scores or all(column.name != "margin" for column in columns):
            return None
        is_narrow = pl.col("margin") <= _NARROW_MARGIN * pl.max_horizontal(pl.col(scores).abs())
        return Detail(f"the winner's margin is at most {_NARROW_MARGIN:.0%} of the highest score", is_narrow)

    def mended_columns(self, match: Match) -> Mapping[str, "pl.Expr"]:
        """The columns that an earlier release wrote otherwise under these added rules, each as it should be read."""
        return {}

    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        """What chance alone decided in these deals. The default reads the game's record of each deal."""
        states = first_states(match, seed, deals)
        notation = match.game.notation
        if type(notation).deal_summary is Notation.deal_summary:
            return _state_factors(states)
        return summary_factors([notation.deal_summary(Position(match, states[i : i + 1])) for i in range(len(deals))])

    def layout(self, first: Position) -> tuple[str, dict[str, Any]] | None:
        """A deal's visible set-up in words, and as the settings that fix it. None pins all that the table sees."""
        return None

    def card_contrasts(self, setup: Setup) -> list[CardContrast]:
        """Each card in play against the others of its kind, and each deck against a longer one."""
        return []

    def cards(self, setup: Setup) -> list[Card]:
        """For a game without `card_contrasts`: each card in play."""
        return []

    def repeatable(self, setup: Setup) -> Repeatable | None:
        """For a co-operative game with added rules."""
        return None

    # The rest looks at one game as it is replayed.

    def turn(self, position: Position, decisions: int) -> int:
        """The time in a game that has seen this many decisions."""
        return decisions

    def firing_turns(self, first: Position, moves: Sequence[Move], rule: int) -> list[int]:
        """The turn of each firing of the rule that has this place in `added_rules`, if that is known."""
        return []

    def gauges(self, position: Position) -> Mapping[str, float]:
        """Numbers worth following through a game."""
        summary = position.match.game.notation.state_summary(position)
        return {name: value for name, value in summary.items() if type(value) in (int, float)}

    def use(self, position: Position, move: Move) -> tuple[str, str] | None:
        """The component that a move uses, and how."""
        return position.match.game.notation.move_text(position, move).partition(" ")[0], "played"

    def cards_used(self, first: Position, moves: Sequence[Move]) -> set[tuple[int, int]]:
        """Each seat with the number of each of the `cards` that it took or played in this game."""
        return set()

    def move_kind(self, seen: Position, move: Move) -> str:
        """The name under which the cost of such moves is added up."""
        return str(seen.match.game.views.move_details(seen, move).get("kind", "move"))

    def choice(self, position: Position, move: Move) -> tuple[str, str]:
        """A move as a habit is told: a verb such as `buys`, and any object, such as `Smithy`."""
        return "chooses", self.move_kind(position, move).replace("_", " ")

    def ground(self, setup: Setup) -> tuple[str, Sequence[tuple[int, int]]] | None:
        """The map's name and the `x, y` of its areas."""
        return None

    def area_names(self, setup: Setup) -> Mapping[tuple[int, int], str]:
        """Those areas of the map that a reader steers by, such as its start."""
        return {}

    def places(self, before: Position, after: Position) -> list[Place]:
        """What one move made happen on the map."""
        return []


def _state_factors(states: np.ndarray) -> list[Factor]:
    fields = [name for name in states.dtype.names or () if states[name].ndim == 1 and states[name].dtype.kind in "biu"]
    values = {name: np.unique(states[name]) for name in fields}
    return [
        Factor(name, f"{name} = {value}", states[name] == value)
        for name in fields
        if 1 < len(values[name]) <= _MOST_VALUES
        for value in values[name]
    ]


def _leaves(data: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(data, Mapping):
        for key, value in data.items():
            yield from _leaves(value, f"{path}.{key}")
    elif isinstance(data, list | tuple):
        for index, value in enumerate(data[:_LIST_HEAD]):
            yield from _leaves(value, f"{path}[{index}]")
    else:
        yield path, data


def summary_factors(summaries: Sequence[Mapping[str, Any]]) -> list[Factor]:
    seen: dict[tuple[str, str], dict[Any, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, summary in enumerate(summaries):
        for kind, part in summary.items():
            for path, value in _leaves(part, kind):
                seen[kind, path][value].append(index)
    every = np.arange(len(summaries))
    return [
        Factor(kind, f"{path} = {value}", np.isin(every, indices, kind="table"))
        for (kind, path), values in seen.items()
        if 1 < len(values) <= _MOST_VALUES
        for value, indices in values.items()
    ]
