"""A review in words: for each side, a verdict in one sentence, and then its few turning points."""

from typing import NamedTuple

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.reviewing.verdicts import (
    BLUNDER,
    CAUSES,
    LEAST_BLUNDER,
    SLIPS,
    Verdict,
    as_costly,
    costliest,
    deciding_draw,
    sides,
    turning_points,
    verdict,
)

_MOST_OF_A_TEAM, _MOST_OF_A_SEAT = 4, 2


class TurningPoint(NamedTuple):
    decision: int
    kind: str  # `choice` or `luck`
    heading: str
    words: str


class Finding(NamedTuple):
    """`seat` is None for a team, and `background` has its chances at the start and on this deal."""

    seat: int | None
    verdict: str
    turning_points: list[TurningPoint]
    background: str


def points(value: float, error: float, sign: str = "") -> str:
    return f"{round(100 * value):{sign}d} ± {max(1, round(100 * error))} points"


def deed(words: str) -> str:
    """The first sentence of a move's words. The others say what came of it."""
    return words.split(". ")[0].removesuffix(".") + "."


def better(row: formatting.Row) -> str:
    """The words do not tell apart two moves that differ only in their place."""
    is_alike = row["best_words"] == deed(row["move_words"])
    return "Better: the same, in another place." if is_alike else f"Better: {row['best_words']}"


def _ending(found: Verdict, result: float, has_winner: bool) -> str:
    worst = costliest(found.decisive)
    if found.cause is None or not has_winner:
        ending = "did not win" if not has_winner else "won" if result == 1 else "shared the win"
        costly = f"its costliest move was move {worst['decision']}" if worst else "none of its moves clearly mattered"
        return f"{ending}, and {costly}"
    ending = CAUSES[found.cause]
    if worst and found.cause == BLUNDER:
        ending += f", at move {worst['decision']}"
    elif worst and found.cause == SLIPS and worst["cost"] >= LEAST_BLUNDER:
        ending = "lost to several mistakes"
    return ending + ", though that is a close call" * found.close


def _costly(row: formatting.Row, rivals: pl.DataFrame | None, was_made_good: bool) -> TurningPoint:
    """`rivals` are the decisions among which it is the costliest, if it is."""
    others = [] if rivals is None else as_costly(rivals, dict(row))
    is_most = rivals is not None and not others and not was_made_good
    heading = f"Move {row['decision']} cost{' most,' * is_most} {points(row['cost'], row['cost_error'])}"
    doubt = f"Move{'s' * (len(others) > 1)} {formatting.listed(map(str, others), 3)} may have cost as much."
    words = formatting.sentences(deed(row["move_words"]), better(row), doubt * bool(others))
    return TurningPoint(row["decision"], "choice", heading + ", but did not lose the game" * was_made_good, words)


def _lucky(row: formatting.Row) -> TurningPoint:
    effect = f"{'added' if row['luck'] > 0 else 'took'} {points(abs(row['luck']), row['luck_error'])}"
    return TurningPoint(row["decision"], "luck", f"The luck after move {row['decision']} {effect}", row["move_words"])


def _turning_points(side: pl.DataFrame, found: Verdict, most: int) -> list[TurningPoint]:
    """Those that the verdict rests on and then the largest, in the order of play."""
    start = found.decisive["decision"][0]
    earlier, rows = side.filter(pl.col("decision") < start), {row["decision"]: row for row in side.rows(named=True)}
    chosen = [_costly(row, found.decisive, False)] if (row := costliest(found.decisive)) else []
    chosen += [_lucky(row)] if (row := deciding_draw(found.decisive)) else []
    if (row := costliest(earlier)) and row["cost"] >= LEAST_BLUNDER:
        chosen.append(_costly(row, earlier, True))
    large = [(name, rows[number]) for name in ("cost", "luck") for number in turning_points(side, name)]
    for name, each in sorted(large, key=lambda pair: -abs(pair[1][pair[0]])):
        point = _costly(each, None, each["decision"] < start) if name == "cost" else _lucky(each)
        chosen += [] if point[:2] in [other[:2] for other in chosen] else [point]
    return sorted(chosen[:most])


def _finding(seat: int | None, side: pl.DataFrame, has_winner: bool) -> Finding:
    found, first = verdict(side), side.row(0, named=True)
    who, start = "The team" if seat is None else f"Seat {seat}", found.decisive.row(0, named=True)
    later = start["decision"] > first["decision"] and start["chance"] > 0
    decline = f", and the decline that lost it began at move {start['decision']}, from {start['chance']:.0%}" * later
    deal = {"share": True, "mean": first["deal_chance"], "low": first["deal_low"], "high": first["deal_high"]}
    return Finding(
        seat,
        f"{who} {_ending(found, first['result'], has_winner)}.",
        _turning_points(side, found, _MOST_OF_A_TEAM if seat is None else _MOST_OF_A_SEAT),
        f"{who} started with a chance of {first['chance']:.0%}{decline}. "
        f"Played by {first['deal_policy']}, it wins this very deal {formatting.level(deal)} of the time.",
    )


def findings(table: pl.DataFrame) -> list[Finding]:
    has_winner = "others" not in table or table["result"].sum() > 0
    return [_finding(seat, side, has_winner) for seat, side in sides(table).items()]


def verdicts(table: pl.DataFrame) -> str:
    goal = "target" in table and f"The bot seldom wins, so here to win is to end with {table['target'][0]}, its median."
    return formatting.sentences(goal or "", *(finding.verdict for finding in findings(table)))


def small_print(table: pl.DataFrame) -> str:
    backgrounds = (finding.background for finding in findings(table))
    chances = f"Chances are those of {table['policy'][0]} playing on."
    return formatting.sentences(*backgrounds, chances, formatting.caveat(table))


def describe_review(table: pl.DataFrame) -> str:
    """The verdict, a line for each turning point, and a line on the chances that they rest on."""
    listed = sorted(point for finding in findings(table) for point in finding.turning_points)
    return "\n".join([verdicts(table), *(f"- {point.heading}. {point.words}" for point in listed), small_print(table)])
