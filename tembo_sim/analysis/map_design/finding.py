"""What `design` found, in words."""

from collections.abc import Sequence

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.formatting import Row, capital, counted, listed, sentences
from tembo_sim.analysis.map_design.second_opinion import AGREES, CANNOT_TELL, EASIER, HARDER
from tembo_sim.analysis.questions.effects import describe_effects

_MEANINGS = {EASIER: "so {first} may be confused there", HARDER: "so the difficulty depends on who plays"}


def _percent(share: float) -> str:
    return formatting.amount(share, True)


def _named(rows: Sequence[Row]) -> str:
    return f"{rows[0]['kind']}{'s' * (len(rows) > 1)} {listed((row['name'] for row in rows), len(rows))}"


def target_words(row: Row) -> str:
    aim = f"{_percent(row['target'])}, give or take {formatting.gap_with_unit(row['tolerance'], True)}"
    return aim + (f", with {row['asked_limits']}" if row["asked_limits"] else "")


def _result(row: Row) -> str:
    return formatting.level(row) + (f", with {row['limits']}" if row["limits"] else "")


def _new_maps(answers: Sequence[Row]) -> str:
    first = answers[0]
    rates = listed((f"{_percent(row['mean'])} on {row['name']}" for row in answers), len(answers))
    tried, wanted = first["maps_tried"], first["wanted"]
    return sentences(
        f"{capital(_named(answers))} {'meet' if answers[1:] else 'meets'} the target of {target_words(first)}.",
        f"On fresh deals, {first['policy']} wins {rates}.",
        f"You asked for {wanted}, but no other clearly different one was confirmed among the {tried:,} tried."
        if len(answers) < wanted
        else "",
    )


def _changes(answers: Sequence[Row], own: Row) -> str:
    best = answers[0]
    if not best["steps"]:
        return f"{capital(_named([own]))} meets the target of {target_words(own)}, as it is: {_result(own)}."
    others = (
        f"{capital(_named(answers[1:]))} {'do' if answers[2:] else 'does'} too, with as few changes."
        if answers[1:]
        else ""
    )
    return sentences(
        f"If {best['changes']}, {_named([own])} goes from {_percent(own['mean'])} to {_result(best)} on fresh deals.",
        f"That is {_named([best])}, which meets the target of {target_words(own)}.",
        others,
    )


def _missed(rows: Sequence[Row]) -> str:
    closest = rows[-1]
    edit = closest["changes"] is not None
    which = f"If {closest['changes']}, it is" if closest["steps"] else f"The closest is {_named([closest])}:"
    return sentences(
        f"The target was not met: none of {counted(closest['maps_tried'], closest['kind'])} tried was confirmed at "
        f"{target_words(closest)}.",
        f"{capital(_named(rows[:1]))} is won {_percent(rows[0]['mean'])} of the time." if closest["steps"] else "",
        f"{which} {_result(closest)} on fresh deals.",
        f"Try {'a new ' + closest['kind'] if edit else 'another number of boards'}, or let `tune` change the settings.",
    )


def second_opinion_words(row: Row) -> str:
    """About one map."""
    estimate = {name: row[f"second_{name}"] for name in ("mean", "low", "high")}
    wins = f"{row['second_policy']} wins {formatting.level(estimate | {'share': True})}"
    if row["usual_low"] is None:
        return f"{wins}, and there is too little to compare that with."
    usual = f"{_percent(row['usual_low'])} to {_percent(row['usual_high'])}"
    meaning = _MEANINGS.get(row["second_verdict"], "").format(first=row["policy"])
    meaning = "which is too rough to judge by" if row["second_verdict"] == CANNOT_TELL else meaning
    usually = f"against its usual {usual} where {row['policy']} wins this often"
    return f"{', '.join(filter(None, [wins, usually, meaning]))}."


def _second_opinions(rows: Sequence[Row]) -> str:
    bot = f"The second bot, {rows[0]['second_policy']},"
    agreed, unknown = ([row for row in rows if row["second_verdict"] == verdict] for verdict in (AGREES, CANNOT_TELL))
    return sentences(
        f"{bot} agrees about {_named(agreed)}." if agreed else "",
        f"{bot} cannot tell about {_named(unknown)}: try more `games`, or another --second-policy." if unknown else "",
        *(
            f"The bots disagree about {_named([row])}: {second_opinion_words(row)}"
            for row in rows
            if row["second_verdict"] in _MEANINGS
        ),
    )


def describe_design(table: pl.DataFrame) -> str:
    if "effect" in table.columns:
        finding = describe_effects(table, "one-step change", "If {}, that".format)
        return sentences(finding, formatting.caveat(table))
    rows = table.rows(named=True)
    answers = [row for row in rows if row["status"] == "answer"]
    if not answers:
        return sentences(_missed(rows), formatting.caveat(table))
    is_rough = any(row["low"] is None or row["high"] - row["low"] > 2 * row["tolerance"] for row in answers)
    return sentences(
        _new_maps(answers) if rows[0]["changes"] is None else _changes(answers, rows[0]),
        _second_opinions(answers),
        f"This is for {rows[0]['context']}.",
        "An interval is wider than the tolerance: raise `games`." if is_rough else "",
        formatting.caveat(table),
    )
