"""The report's own sentences, with the small tables that go with them. The analysis words its own questions."""

from collections.abc import Sequence

import polars as pl
from scipy.special import ndtri

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.analysis.questions.pacing import figure
from tembo_sim.analysis.questions.seats import best_seats
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import Goal
from tembo_sim.report.formatting import amount, label
from tembo_sim.report.page.html_tables import (
    MOST_ROWS,
    Column,
    Entry,
    HtmlTable,
    Row,
    label_column,
    share_column,
    text_column,
)
from tembo_sim.report.sweep import is_rival
from tembo_sim.statistics.differences import ALPHA
from tembo_sim.statistics.intervals import Z95

_NOTABLE_SHIFT = 0.1  # in a cause's share of the losses
_FEWEST_LOSSES = 200  # for a shift that large to be more than chance


def precision(means: pl.DataFrame) -> str:
    reach = means.select(
        pl.max_horizontal(pl.col("high") - pl.col("mean"), pl.col("mean") - pl.col("low")).max()
    ).item()
    if reach is None:
        return "There are too few deals for intervals."
    return f"Each figure is good to within {formatting.gap_with_unit(reach, means['share'][0])}, with 95% confidence."


def widest(levels: pl.DataFrame) -> str:
    """Say which axis matters most, from the numbers of `axes_chart`."""
    spans = levels.group_by("axis", maintain_order=True).agg(span=pl.max("mean") - pl.min("mean"))
    axis, span = spans.sort("span", descending=True, maintain_order=True).row(0)
    size, what = formatting.gap_with_unit(span, levels["share"][0]), formatting.measure_words(levels["measure"][0])
    return f"{formatting.capital(axis)} matters most: it moves {what} by up to {size}."


def differences(overall: pl.DataFrame) -> tuple[str, HtmlTable]:
    """A sentence and a table on several candidates, from the overall rows of `compare`."""
    rows, clear = overall.rows(named=True), pl.col("verdict").is_in(["higher", "lower"])
    what, share = formatting.measure_words(rows[0]["measure"], rows[0]["share"]), rows[0]["share"]

    def change(row: Row) -> Entry:
        return Entry(formatting.change(row["difference"], row["low"], row["high"], share, unit=""), row["difference"])

    columns = [label_column("candidate", f"against {label(rows[0]['baseline'])}")]
    columns += [Column("change in points" if share else "change", change), text_column("verdict")]
    names = overall.filter(clear).sort(pl.col("difference").abs(), descending=True, maintain_order=True)["candidate"]
    if len(names) < 2:
        said = f'Only "{names[0]}" clearly changes {what}.' if len(names) else f"None of these clearly changes {what}."
    else:
        some = "Each of these clearly changes" if len(names) == len(rows) else f"{len(names):,} of these clearly change"
        said = f'{some} {what}. The largest change comes with "{names[0]}".'
    return said, HtmlTable(columns, rows)


def stars(ranking: pl.DataFrame) -> tuple[str, HtmlTable | None]:
    """Say whether the star ratings are borne out, from `analysis.ranking`."""
    subject, rated = spoken(ranking["subject"][0]), ranking.drop_nulls("measured_stars")
    if rated["stars"].n_unique() < 2:
        return f"No two of these {subject}s have different star ratings to check.", None
    wrong = rated.filter("misrated")
    if wrong.is_empty():
        return "No star rating is clearly out of order.", None
    count = wrong["name"].n_unique()
    columns = [label_column(name) for name in ("policy", "players") if ranking[name].n_unique() > 1]
    columns += [label_column("name", subject), text_column("stars"), text_column("measured_stars", "plays like")]
    said = (
        f"{formatting.counted(count, subject)} {'has' if count == 1 else 'have'} stars that are clearly out of order."
    )
    return said, HtmlTable(columns, wrong.rows(named=True))


def verdicts(seats: pl.DataFrame) -> HtmlTable | None:
    """A table of each cell's best seat, from `analysis.seats`. None if there is only one cell."""
    best = best_seats(seats).head(MOST_ROWS)
    columns = [label_column("context", "cell"), text_column("verdict"), text_column("seat", "best seat")]
    score = Column(f"mean {spoken(seats['measure'][0])}", lambda row: Entry(amount(row["mean"]), row["mean"]))
    columns.append(share_column("wins", "mean") if seats["share"][0] else score)
    return HtmlTable(columns, best.rows(named=True)) if best.height > 1 else None


def pacing(table: pl.DataFrame) -> HtmlTable | None:
    """From `analysis.pacing`: a row a cell, if there are several."""

    def column(name: str) -> Column:
        return Column(spoken(name), lambda row: Entry("" if row[name] is None else figure(row, name), row[name]))

    names = [n for n in ("decided", "comebacks", "collapses", "lead_changes", "real_choices", "close") if n in table]
    columns = [label_column("context", "cell"), text_column("games"), *(column(n) for n in names if table[n].count())]
    return HtmlTable(columns, table.head(MOST_ROWS).rows(named=True)) if table.height > 1 else None


def _parts(shares: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Each outcome's `part` of those in the table, for each value of `by` that has any."""
    totals = shares.group_by(*by, "outcome", maintain_order=True).agg(pl.sum("share"))
    whole = pl.sum("share").over(by) if by else pl.sum("share")
    return totals.filter(whole > 0).select(*by, "outcome", part=pl.col("share") / whole)


def causes(game: Game, shares: pl.DataFrame, axes: Sequence[str]) -> tuple[str, HtmlTable | None]:
    """Say how games most often end, from the numbers of `causes_chart`. For a team, only losses count."""
    rivals = [axis for axis in axes if is_rival(axis)]
    parts = _parts(shares, rivals)
    kind, among = ("cause of loss", "losses") if game.cooperative else ("ending", "games")
    first, share = parts.sort("part", descending=True, maintain_order=True).select("outcome", "part").row(0)
    if parts["outcome"].n_unique() == 1:
        return f'Every loss has one cause: "{spoken(first)}".', None
    if not rivals:
        main = f'The commonest {kind} is "{spoken(first)}", with {amount(share, "share")} of {among}.'
        return formatting.sentences(main, next(filter(None, (_shift(shares, axis, first) for axis in axes)), "")), None
    leaders = parts.filter(pl.col("part") == pl.max("part").over(rivals))["outcome"].unique()
    who = formatting.listed(dict.fromkeys("variant" if axis == "variant" else "bot" for axis in rivals))
    said = f'is "{spoken(leaders[0])}" for every {who}' if len(leaders) == 1 else f"depends on the {who}"
    columns = [
        *map(label_column, rivals),
        *(share_column(spoken(n), n) for n in parts["outcome"].unique(maintain_order=True)),
    ]
    rows = parts.pivot("outcome", index=rivals, values="part").head(MOST_ROWS).rows(named=True)
    return f"The commonest {kind} {said}. The table gives each as a share of the {among}.", HtmlTable(columns, rows)


def _shift(shares: pl.DataFrame, axis: str, outcome: str) -> str:
    part = pl.col("share").filter(pl.col("outcome") == outcome).sum() / pl.sum("share")
    levels = shares.group_by(axis).agg(pl.sum("games"), _part=part).filter(pl.col("games") >= _FEWEST_LOSSES)
    rows = levels.sort("_part").select(axis, "_part").rows()
    if not rows or rows[-1][1] - rows[0][1] < _NOTABLE_SHIFT:
        return ""
    low, high = (f"{part:.0%} at {formatting.naming([axis], [value])}" for value, part in (rows[0], rows[-1]))
    return f"That share runs from {low} to {high}."


def timing(lengths: pl.DataFrame) -> str:
    """Say when games end, from `typical_lengths`."""
    rows = lengths.sort("median", maintain_order=True).rows(named=True)
    if len(rows) == 1:
        typical, middle = formatting.counted(rows[0]["median"], "turn"), f"{rows[0]['p10']:,} to {rows[0]['p90']:,}"
        return f"The median game lasts {typical}, and four in five last from {middle}."
    if rows[0]["median"] == rows[-1]["median"]:
        return f"The median game lasts {formatting.counted(rows[0]['median'], 'turn')}, however it ends."
    first, last = (f'"{spoken(row["outcome"])}" (median turn {row["median"]:,})' for row in (rows[0], rows[-1]))
    return f"The earliest ending is {first}, and the latest is {last}."


def strongest_policy(shares: pl.DataFrame, score: Goal | None = None) -> str:
    """Say which policy does best, from `Results.policy_shares`. `score` is the seats' goal, if not the win."""
    name, even, sign = (f"mean_{score.name}", "fair_score", score.sign) if score else ("win_share", "fair_share", 1)
    worst = f"{name}_low" if sign > 0 else f"{name}_high"
    row = shares.sort(sign * (pl.col(worst) - pl.col(even))).row(-1, named=True)
    # Every policy of every cell had its chance to stand out, so the interval is widened for their number.
    widening = -ndtri(ALPHA / 2 / shares.height) / Z95
    if not sign * (row[name] - widening * (row[name] - row[worst]) - row[even]) > 0:
        return "No policy clearly " + ("does better than the rest." if score else "wins more than an even share.")
    level = {"mean": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"], "share": not score}
    where = f", at {row['context']}" if row["context"] else ""
    does = f"has a mean {spoken(score.name)} of" if score else "wins"
    return (
        f"The clearest edge is that of {row['seated']}{where}: a seat that it holds {does} {formatting.level(level)}, "
        f"where {formatting.amount(row[even], not score)} would be even."
    )
