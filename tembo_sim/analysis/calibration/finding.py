"""The table that `calibrate` returns, in words."""

import polars as pl

from tembo_sim.analysis.calibration.checks import CLOSE, DIFFERS, FEWEST_TO_JUDGE, MATCHES, calibration_checks
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.formatting import Row, amount, counted, listed, spoken

_NO_IDEA = 0.95  # an interval for `mistakes` that is this wide rules out next to nothing
_STRONG_DIAL = 0.5
_VISIBLE_GAP = 0.1  # of the width of the log's interval


def _bot(row: Row) -> str:
    if row.get("weakness") is None:
        best, low, high = (amount(row[name], True) for name in ("mistakes", "mistakes_low", "mistakes_high"))
        return f"{row['policy']} with {best} of its moves made at random ({low} to {high})"
    return f"{row['policy']} if it {row['weakness']}" if row["weakness"] else f"{row['policy']} at its best"


def _gaps(checks: list[Row]) -> str:
    return "; ".join(
        f"{spoken(each['measure'])} is {amount(each['observed'], each['share'])} in the log "
        f"and {amount(each['predicted'], each['share'])} for the bot"
        for each in checks
    )


def _agreement(checks: list[Row]) -> str:
    matching = [spoken(each["measure"]) for each in checks if each["verdict"] == MATCHES]
    close = [each for each in checks if each["verdict"] == CLOSE]
    return formatting.sentences(
        f"It matches the log in: {listed(matching, 12)}." if matching and len(checks) > 1 else "",
        f"Near, but further than chance explains: {_gaps(close)}." if close else "",
    )


def _why_apart(row: Row) -> str:
    visible = abs(row["predicted"] - row["observed"]) > _VISIBLE_GAP * (row["high"] - row["low"])
    if not (visible and row["low"] <= row["predicted"] <= row["high"]):
        return ""
    return (
        "That gap is within chance for this number of games. "
        "The fit does not chase it, but leans to the simplest account of the whole log."
    )


def _other_kinds(row: Row) -> str:
    """The dials that the best fit turns but may not need, and those that it leaves at 0 but may need."""
    names = [key[len("dial_") : -len("_low")] for key in row if key.startswith("dial_") and key.endswith("_low")]
    needless = [name for name in names if row[f"dial_{name}"] and not row[f"dial_{name}_low"]]
    possible = [name for name in names if not row[f"dial_{name}"] and row[f"dial_{name}_high"] >= _STRONG_DIAL]
    doubts = [
        f"{'any one of ' * (len(dials) > 1)}{listed(dials, 12)} could be {value}"
        for dials, value in ((needless, "0"), (possible, f"{_STRONG_DIAL} or more"))
        if dials
    ]
    return f"Other kinds of weakness fit too: {'; '.join(doubts)}." if doubts and len(names) > 1 else ""


def describe_calibrate(table: pl.DataFrame) -> str:
    row = table.row(0, named=True)
    if not row["games"]:
        likeness = f"The bot that best fits the playtesters' moves is {_bot(row)}."
        return formatting.sentences(likeness, _other_kinds(row), row["basis"])
    checks = list[Row](calibration_checks(table).rows(named=True))
    share, games, what = row["share"], row["games"], formatting.measure_words(row["measure"], row["share"])
    # The playtesters' interval comes from their own games: the bot's range ends where the dials do.
    seen, predicted, least, most = (amount(row[name], share) for name in ("observed", "predicted", "low", "high"))
    record = f"In their {counted(games, 'game')} {what} was {seen}, and that bot's is {predicted}."
    misfits, one_dial, basis = (
        [each for each in checks if each["verdict"] == DIFFERS],
        row.get("weakness") is None,
        row.get("basis", ""),
    )
    if games == 1 or (games < FEWEST_TO_JUDGE and not row["low"] <= row["predicted"] <= row["high"]):
        doubt = f"{counted(games, 'game')} cannot show whether {row['policy']} plays like the playtesters."
        return formatting.sentences(doubt, f"Log at least {FEWEST_TO_JUDGE}. The best guess is {_bot(row)}.", basis)
    if misfits:
        advice = "So it may misjudge how much a change would help the playtesters, even if it wins as often."
        if checks[0] in misfits:
            stronger = row["measure"] == "won" and row["observed"] > row["predicted"]
            advice = f"Calibrate another policy{', such as a stronger one' * stronger}."
        opening = "No value of the dial" if one_dial else "No setting of the dials"
        nearest = f"{opening} matches the playtesters: {_gaps(misfits)}. The nearest is {_bot(row)}."
        if checks[0] not in misfits and not any(each["share"] for each in misfits):
            nearest = f"The best fit is {_bot(row)}. {record} It does not match the whole log: {_gaps(misfits)}."
        return formatting.sentences(nearest, _agreement(checks), advice, basis)
    if one_dial and row["mistakes_high"] - row["mistakes_low"] > _NO_IDEA:
        return f"{counted(games, 'game')} cannot tell any level of {row['policy']} from another by {what}."
    likeness = "The playtesters play like" if one_dial else "The simplest bot that fits the playtesters is"
    return formatting.sentences(
        f"{likeness} {_bot(row)}.",
        _other_kinds(row),
        record,
        _why_apart(row),
        _agreement(checks),
        basis,
        f"So few games tell little: their true figure could be anything from {least} to {most}, "
        f"and it would take {4 * games:,} games to halve that doubt."
        if games < 400
        else f"Their true figure lies from {least} to {most}.",
    )
