"""Winners of a competitive game in which the highest score wins, and a tie is shared."""

from math import nan
from typing import Any

from tembo_sim.engine.core.columns import NULL, Column
from tembo_sim.engine.core.records import ResultRow
from tembo_sim.engine.jit.compiling import kernel


def standing_columns(seats: int, score: str = "the seat's score") -> tuple[Column, ...]:
    """The columns that `write_standings` fills."""
    return (
        Column("win_share", "the seat's share of the win; null if the game has no winner", "float", seats),
        Column("score", score, count=seats),
        Column("margin", "the top score less the next"),
    )


@kernel
def lead_of(scores: Any, players: int, seat: int) -> int:
    """The seat's score less its best opponent's."""
    best = scores[1 if seat == 0 else 0]
    for other in range(players):
        if other != seat:
            best = max(best, scores[other])
    return scores[seat] - best


@kernel
def win_share(scores: Any, players: int, seat: int) -> float:
    tied = 0
    for other in range(players):
        if scores[other] > scores[seat]:
            return 0.0
        tied += scores[other] == scores[seat]
    return 1.0 / tied


@kernel
def write_by_seat(column: Any, values: Any, players: int) -> None:
    """Fill an int column that has a place for each seat; absent seats are null."""
    for seat in range(len(column)):
        column[seat] = values[seat] if seat < players else NULL


@kernel
def write_standings(row: ResultRow, scores: Any, players: int, has_winner: bool) -> None:
    write_by_seat(row.score, scores, players)
    for seat in range(len(row.win_share)):
        row.win_share[seat] = win_share(scores, players, seat) if has_winner and seat < players else nan
    row.margin = 0
    for seat in range(players):
        row.margin = max(row.margin, lead_of(scores, players, seat))
