"""A game's review as the viewer shows it: the curve of its chances, notes on its moves, and its turning points."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from tembo_sim.analysis.reviewing.finding import better, deed, findings, points, small_print, verdicts
from tembo_sim.analysis.reviewing.verdicts import sides
from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import ending
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.report.palette import BLUE, GREY, GRID

Row = Mapping[str, Any]

_COLOURS = {"choice": "#d4501c", "luck": BLUE, "others": GREY}
_TOP, _BOTTOM, _TEAM_HEIGHT, _SEAT_HEIGHT = 24, 10, 96, 36


class _Curve:
    """One side's chance through a game. Its width is in percent, so its text keeps its size on any screen."""

    def __init__(self, seat: int | None, side: pl.DataFrame, moves: int) -> None:
        self._seat, self._side, self._moves = seat, side, moves
        self._height = _TEAM_HEIGHT if seat is None else _SEAT_HEIGHT

    def _at(self, frame: float, chance: float) -> tuple[Any, float]:
        return f"{100 * frame / self._moves:.2f}%", _TOP + self._height * (1 - chance)

    def _axes(self) -> Iterator[str]:
        for chance in (0, 0.5, 1) if self._seat is None else (0, 1):
            start, end = self._at(0, chance), self._at(self._moves, chance)
            yield svg.line(*start, *end, GRID) + svg.text(-6, start[1], f"{chance:.0%}", 12, svg.MUTED, anchor="end")
        whose = "The team's" if self._seat is None else f"Seat {self._seat}'s"
        yield svg.text(0, 8, f"{whose} chance of winning", 13, bold=True)

    def _steps(self, row: Row, next_frame: int) -> Iterator[str]:
        """The move and its luck take half a frame each, and the other seats' turns the rest."""
        frame, chance = row["decision"] - 1.0, row["chance"]
        doubt = (self._at(frame, min(1, max(0, chance + sign * 2 * row["chance_error"]))) for sign in (-1, 1))
        yield svg.line(*next(doubt), *next(doubt), svg.RULE, stroke_width=2)
        for name, end in {"choice": frame + 0.5, "luck": frame + 1, "others": next_frame}.items():
            if name in row:
                ends = (*self._at(frame, chance), *self._at(end, chance + row[name]))
                yield svg.line(*ends, _COLOURS[name], stroke_width=2.5, stroke_linecap="round")
                frame, chance = end, chance + row[name]

    def picture(self, turning: Mapping[int, str]) -> str:
        rows, parts = self._side.rows(named=True), list(self._axes())
        for row, next_frame in zip(rows, [*(row["decision"] - 1 for row in rows[1:]), self._moves], strict=True):
            parts += self._steps(row, next_frame)
        for row in (row for row in rows if row["decision"] in turning):
            at = self._at(row["decision"] - 1, row["chance"])
            parts.append(svg.circle(*at, 5, svg.WHITE, stroke=_COLOURS[turning[row["decision"]]], stroke_width=2.5))
        cursor = svg.line(0, _TOP - 4, 0, _TOP + self._height + 4, stroke_dasharray="3 3", data_cursor="")
        size = {"width": "100%", "height": _TOP + self._height + _BOTTOM}
        return svg.element("svg", *parts, cursor, **size, role="img", aria_label="The chance of winning, move by move")


def _note(row: Row) -> str:
    with_best = min(1, row["chance"] + row["choice"] + row["cost"])
    cost = f"It costs {points(row['cost'], row['cost_error'])}. {better(row)} That wins {with_best:.0%}."
    judged = cost if row["cost"] else "It is forced." if row["options"] == 1 else "It is as good as any found."
    luck = f" Luck then adds {points(row['luck'], row['luck_error'], '+')}." if round(100 * row["luck"]) else ""
    opening = f"Move {row['decision']}, at a chance of {row['chance']:.0%}: {deed(row['move_words'])}"
    return svg.printable(f"{opening} {judged}{luck}")


def _marks(position: Position, move: Move, row: Row) -> str:
    if not row["cost"]:
        return ""
    game = position.match.game
    best = game.notation.find_move(position, row["best"])
    return game.drawing.move_mark(position, move, better=False) + game.drawing.move_mark(position, best, better=True)


def review_view(positions: Sequence[Position], moves: Sequence[Move], table: pl.DataFrame) -> dict[str, Any]:
    """`notes` and `marks` have an entry for each frame, which is about the move that comes next."""
    if table["move"].to_list() != list(map(positions[0].match.game.notation.move_text, positions, moves)):
        raise InputError("a review is not of the game that it was given with.")
    rows, found, curves = table.rows(named=True), findings(table), []
    for finding, side in zip(found, sides(table).values(), strict=True):
        kinds = {point.decision: point.kind for point in reversed(finding.turning_points)}
        curves.append(_Curve(finding.seat, side, len(moves)).picture(kinds))
    return {
        "curves": "".join(curves),
        "rivals": "others" in table,
        "turns": [
            {"frame": decision - 1, "kind": kind, "heading": heading, "words": svg.printable(words)}
            for decision, kind, heading, words in sorted(point for each in found for point in each.turning_points)
        ],
        "notes": [*map(_note, rows), svg.printable(f"{rows[-1]['move_words']} {ending(positions[-1])}")],
        "marks": [*map(_marks, positions, moves, rows), ""],
        "finding": svg.printable(verdicts(table)),
        "small_print": svg.printable(small_print(table)),
    }
