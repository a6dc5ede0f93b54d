"""The difficulty table as it is printed: its grid, its heading and its legend."""

import polars as pl

from tembo_sim.analysis.core import formatting

CLEAR, TOO_CLOSE, NEVER, UNPLAYED = "clear", "too close", "never", "unplayed"


def entry_text(answer: formatting.Row) -> str:
    if answer["status"] == UNPLAYED:
        return "n/a"
    text = "never" if answer["value"] is None else formatting.value_words(answer["value"])
    return text + "?" * (answer["status"] == TOO_CLOSE)


def _axes(table: pl.DataFrame) -> list[str]:
    return table.columns[: table.columns.index("setting")]


def row_names(table: pl.DataFrame) -> list[str]:
    """The last axis goes across the grid, unless there is only the policy."""
    return _axes(table)[:-1] or _axes(table)


def _column_heading(axis: str, value: object) -> str:
    if axis == "stars":
        return formatting.counted(value, "star") if isinstance(value, int) else "no stars"
    return formatting.naming([axis], [value])


def difficulty_grid(table: pl.DataFrame) -> pl.DataFrame:
    """The grid as text. It has the columns of `row_names`, and then one for each value of the last axis."""
    down, across = row_names(table), _axes(table)[-1]
    columns = table[across].unique(maintain_order=True)
    headings = {value: _column_heading(across, value) for value in (columns.sort() if across == "stars" else columns)}
    headings = dict.fromkeys(headings, table["setting"][0]) if across in down else headings
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in table.rows(named=True):
        names = {axis: formatting.value_words(row[axis]) for axis in down}
        names[down[0]] += " (assumed)" * row["assumed"]
        line = lines.setdefault(tuple(names.values()), names | dict.fromkeys(headings.values(), ""))
        line[headings[row[across]]] = row["entry"]
    first = list(dict.fromkeys(key[0] for key in lines))
    return pl.DataFrame([lines[key] for key in sorted(lines, key=lambda key: first.index(key[0]))])


def heading(table: pl.DataFrame) -> str:
    row = table.row(0, named=True)
    which = {"more": "least", "less": "most", None: "hardest"}[row["easier"]]
    target = formatting.amount(row["target"], row["share"]) if table["target"].n_unique() == 1 else "its target"
    what = formatting.measure_words(row["measure"], row["share"])
    return f"The {which} {row['setting']} at which {what} reaches {target.replace('.0%', '%')}"


def legend(table: pl.DataFrame) -> str:
    statuses = set(table["status"])
    return formatting.sentences(
        'A "?" marks an entry that is too close to call.' if TOO_CLOSE in statuses else "",
        '"never" means that no value tried reaches the target.'
        if table["entry"].str.starts_with("never").any()
        else "",
        '"n/a" means that the run lacks some of its games.' if UNPLAYED in statuses else "",
        "Assumed tables have not been fitted to real players." if table["assumed"].any() else "",
    )


def describe_difficulty(table: pl.DataFrame) -> str:
    close = table["status"].eq(TOO_CLOSE).sum()
    which = f"{close:,} of the {len(table):,} entries" if len(table) > 1 else "it"
    return formatting.sentences(
        f"{heading(table)}, by {formatting.listed(map(formatting.spoken, _axes(table)))}.",
        legend(table),
        f"More games could change {which}." if close else "",
        formatting.caveat(table),
    )
