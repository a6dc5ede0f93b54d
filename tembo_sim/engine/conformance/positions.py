"""What must hold in every position of a game. Each check is named for its property, and raises ContractError."""

import math
import random
from collections.abc import Callable, Iterator

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import EVERY_SEAT, Move

_MOST_DECISIONS = 1_000_000
_KEYS = range(1, 5)


class ContractError(AssertionError):
    """A game breaks the Game contract. The message names the property, and where it failed."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise ContractError(what)


def same(one: Position, other: Position) -> bool:
    return one.state.tobytes() == other.state.tobytes()


def random_game(match: Match, seed: int, deal: int) -> Iterator[Position]:
    """Each position of a game of random moves, the last one too. They are one object, played on."""
    position, chance = match.deal(seed, deal), random.Random(deal)
    for _ in range(_MOST_DECISIONS):
        yield position
        if position.over:
            return
        a_move_exists(position)
        position.apply(chance.choice(position.legal_moves()))
    raise ContractError(f"a game of random moves does not end in {_MOST_DECISIONS:,} decisions: give it a turn cap")


def _some_moves(position: Position) -> list[Move]:
    moves = position.legal_moves()
    return moves[:: max(1, len(moves) // 3)]


def a_move_exists(position: Position) -> None:
    rules = position.match.game.rules
    require(0 <= position.seat < position.match.seats, f"`seat` gives {position.seat}, which is no seat")
    listed = np.zeros(2, rules.moves_dtype)  # the second takes what would overrun the first
    rules.legal(position.match.tables[0], position.state[0], listed[0])
    count, capacity = listed["count"][0], listed["code"].shape[1]
    require(1 <= count <= capacity, f"`legal` lists {count} moves, where 1 to {capacity} are allowed")
    require(listed["code"][0, :count].min() >= 0, "`legal` lists a negative code")


def moves_differ_in_code_and_text(position: Position) -> None:
    notation, moves = position.match.game.notation, position.legal_moves()
    require(len(set(moves)) == len(moves), "`legal` lists a move twice")
    texts = [notation.move_text(position, move) for move in moves]
    require(len(set(map(notation.normal_text, texts))) == len(moves), "two legal moves have the same text")


def the_view_has_the_same_moves(position: Position) -> None:
    seen, notation = position.observe(position.seat), position.match.game.notation
    require(seen.seat == position.seat, "the view has another seat to move")
    require(seen.legal_moves() == position.legal_moves(), "the view has other legal moves than the position")
    for move in _some_moves(position):
        require(notation.move_text(seen, move) == notation.move_text(position, move), "a move's text needs a secret")


def copies_are_independent(position: Position) -> None:
    before = position.copy()
    for move in _some_moves(position):
        one, other = position.copy(), position.copy()
        one.apply(move)
        other.apply(move)
        require(same(one, other), "the same move in two copies gives two positions")
    position.observe(position.seat).sample(1)
    require(same(position, before), "listing moves, observing or sampling changes the position")


def a_sample_looks_like_its_view(position: Position) -> None:
    for seat in (*range(position.match.seats), EVERY_SEAT):
        seen = position.observe(seat)
        for key in _KEYS[:2]:
            again = seen.sample(key).observe(seat)
            require(same(again, seen), f"seat {seat} can tell a sample from the position: `observe` leaks a secret")
    seen = position.observe(position.seat)
    require(same(seen.sample(1), seen.sample(1)), "`sample` depends on more than the view and the key")


def targets_need_not_be_zeroed(position: Position) -> None:
    """The engine uses its working space again, so `observe` and `sample` meet what earlier calls left."""
    match, rules = position.match, position.match.game.rules
    view, sample = match.deal(0, 0), match.deal(0, 1)
    rules.observe(match.tables[0], position.state[0], position.seat, view.state[0])
    rules.sample(match.tables[0], view.state[0], 1, sample.state[0])
    clean = position.observe(position.seat).sample(1)
    for _ in range(10):
        require(sample.legal_moves() == clean.legal_moves(), "`observe` or `sample` leaves old bytes in its target")
        for move in clean.legal_moves()[-1:]:
            clean.apply(move)
            sample.apply(move)


def has_a_hidden_part(position: Position) -> bool:
    seen = position.observe(max(position.seat, 0))
    return len({seen.sample(key).state.tobytes() for key in _KEYS}) > 1


def the_row_agrees_with_the_result(last: Position) -> None:
    game, row = last.match.game, last.row()
    results = [last.result(seat) for seat in range(last.match.seats)]
    require(all(0 <= result <= 1 for result in results), f"`result` gives {results}, outside 0 to 1")
    require(row["turns"] is not None and row["turns"] >= 0, "`turns` is not a count")
    scored = next(outcome.scored for outcome in game.outcomes if outcome.name == row["outcome"])
    if game.cooperative:
        require(results == [float(row["won"])] * len(results), f"`won` is {row['won']} but `result` gives {results}")
        require(row["won"] == (row["outcome"] == game.outcomes[0].name), "the winning outcome must be listed first")
    elif scored:
        shares = [row.get(f"win_share_{seat}") for seat in range(len(results))]
        require(shares == results, f"`win_share` is {shares} but `result` gives {results}")
        require(math.isclose(sum(results), 1), f"the shares of the win, {results}, do not add up to 1")
    else:
        require(not any(results), "a game that is not scored has a winner")


DECISION_CHECKS: tuple[Callable[[Position], None], ...] = (
    a_move_exists,
    moves_differ_in_code_and_text,
    the_view_has_the_same_moves,
    copies_are_independent,
    a_sample_looks_like_its_view,
    targets_need_not_be_zeroed,
)
