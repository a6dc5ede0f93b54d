"""Who wins a SimpleGame, and its row of results."""

from collections.abc import Callable, Sequence
from typing import Any

from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import MAX_SEATS
from tembo_sim.engine.core.scoring import standing_columns, win_share, write_standings
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import INT32, address_of, local_record, record_at, record_dtype
from tembo_sim.engine.kit.classes.layout import Layout

_SCORES = record_dtype(("at", "i4", (MAX_SEATS,)))


def columns_of(layout: Layout) -> tuple[Column, ...]:
    if layout.kind.cooperative:
        winners: tuple[Column, ...] = (Column("won", "whether the team won", "bool"),)
    else:
        winners = standing_columns(layout.seats, layout.parts["score"].meaning or "the seat's score")
    own = (
        Column(name, part.meaning, count=layout.seats * part.per_seat)
        for name, part in layout.parts.items()
        if part.meaning and name not in [column.name for column in winners]
    )
    return Column("outcome", "how the game ended", "text"), Column("turns", "turns played"), *winners, *own


@kernel
def _team_result(tables: Tables, state: State, seat: int) -> float:
    return 1.0 if state._outcome == 1 else 0.0


@kernel
def _highest_wins(tables: Tables, state: State, seat: int) -> float:
    return win_share(state.score, state.players, seat)


@kernel
def _negated_scores(state: State, negated: Record) -> None:
    for seat in range(state.players):
        negated.at[seat] = -state.score[seat]


@kernel
def _lowest_wins(tables: Tables, state: State, seat: int) -> float:
    scores = local_record(_SCORES)
    _negated_scores(state, scores)
    return win_share(scores.at, state.players, seat)


@kernel
def _write_team_row(state: State, row: Record) -> None:
    row.won = state._outcome == 1


@kernel
def _write_highest_row(state: State, row: Record) -> None:
    write_standings(row, state.score, state.players, True)


@kernel
def _write_lowest_row(state: State, row: Record) -> None:
    """The true scores are written afterwards, with the game's other columns."""
    scores = local_record(_SCORES)
    _negated_scores(state, scores)
    write_standings(row, scores.at, state.players, True)


def winning(layout: Layout) -> tuple[Callable[..., float], Callable[..., None]]:
    """The rule `result`, and what writes the winners in a row."""
    if layout.kind.cooperative:
        return _team_result, _write_team_row
    is_lowest = getattr(layout.kind, "minimise", None) == "score"
    return (_lowest_wins, _write_lowest_row) if is_lowest else (_highest_wins, _write_highest_row)


def row_writer(layout: Layout, columns: Sequence[Column]) -> Callable[..., None]:
    fields: Any = row_dtype(columns).fields
    own = [column for column in columns if column.name in ("turns", *layout.parts)]
    copies = tuple(
        (layout.offset(column.name) + 4 * seat, fields[column.name][1] + 4 * seat, seat)
        for column in own
        for seat in range(column.count or 1)
    )
    write_winners = winning(layout)[1]

    def write_row(tables: Tables, state: State, row: Record) -> None:
        row.outcome = max(0, state._outcome - 1)
        write_winners(state, row)
        for source, target, seat in copies:
            value = record_at(INT32, address_of(state) + source).value
            record_at(INT32, address_of(row) + target).value = value if seat < state.players else NULL

    return write_row
