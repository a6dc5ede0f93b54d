"""A run's summary as plain text in aligned columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from tembo_sim.analysis.core.exploits import exploits
from tembo_sim.analysis.core.formatting import abbreviated, abbreviations, amount, counted, has_interval, wrapped
from tembo_sim.experiment.plan.spans import rotations
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.results.repeats import ONE_GAME_ADVICE
from tembo_sim.experiment.results.summary import score_columns
from tembo_sim.experiment.storage.row_schema import cell_columns

Row = Mapping[str, Any]
Columns = dict[str, list[str]]  # each heading's entries

_STOPPED_BY = {"target_error": "target met", "games": "out of games", None: "not yet"}


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _interval(row: Row, name: str) -> str:
    if row.get("one_game"):
        return "one game"
    return "-" if row[name] is None else f"{100 * row[f'{name}_low']:.1f} to {100 * row[f'{name}_high']:.1f}"


def _share_and_interval(row: Row, name: str) -> str:
    return "-" if row[name] is None else f"{_percent(row[name])} ({_interval(row, name)})"


def _mean_and_interval(row: Row, name: str) -> str:
    mean, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if mean is None:
        return "-"
    return amount(mean, False) + (
        f" ({amount(low, False)} to {amount(high, False)})" if has_interval(low, high) else ""
    )


def label_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "default", True: "yes", False: "no"}[value]
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else ascii(text)  # a user's text must not steer the terminal


def aligned(labels: Columns, numbers: Columns) -> list[str]:
    """Long labels of policies are abbreviated, and spelled out under the table."""
    key = abbreviations(entry for entries in labels.values() for entry in entries)
    labels = {heading: list(map(abbreviated, entries)) for heading, entries in labels.items()}
    columns = []
    for pad, group in ((str.ljust, labels), (str.rjust, numbers)):
        for heading, entries in group.items():
            width = max(map(len, (heading, *entries)))
            columns.append([pad(text, width) for text in (heading, *entries)])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)] + key


def finding_lines(paragraphs: Sequence[str]) -> list[str]:
    """Each is wrapped and followed by an empty line. A command that ends one has a line of its own, to be copied."""
    lines = []
    for paragraph in paragraphs:
        printable = "".join(letter if letter.isprintable() else label_text(letter) for letter in paragraph)
        words, command, arguments = printable.partition(": tembo-sim replay ")
        lines += [wrapped(words + command[:1]), *[f" {command[1:]}{arguments}"] * bool(command), ""]
    return lines


def _labels(rows: Sequence[Row], names: Sequence[str]) -> Columns:
    return {name: [label_text(row[name]) for row in rows] for name in ("cell", *names)}


def _figures(results: Results, rows: Sequence[Row]) -> Columns:
    game, outcomes = results.experiment.game, results.experiment.game.outcomes
    columns = {"games": [f"{row['games']:,}" for row in rows]}
    if game.cooperative:
        columns["win rate"] = [_percent(row["win_rate"]) for row in rows]
        columns["95% interval"] = [_interval(row, "win_rate") for row in rows]
    elif results.experiment.seat_score:
        for seat, name in enumerate(score_columns(results.experiment)):
            columns[f"seat {seat}"] = [_mean_and_interval(row, f"mean_{name}") for row in rows]
    else:
        for seat in range(max(cell.setup.settings.players for cell in results.experiment.cells)):
            columns[f"seat {seat}"] = [_share_and_interval(row, f"win_share_{seat}") for row in rows]
    for outcome in outcomes[1:]:
        columns[outcome.name] = [_percent(row[f"outcome_{outcome.name}"]) for row in rows]
    if game.cooperative:
        for name in score_columns(results.experiment):
            columns[f"mean {name}"] = [_mean_and_interval(row, f"mean_{name}") for row in rows]
    columns["mean turns"] = ["-" if row["mean_turns"] is None else f"{row['mean_turns']:.1f}" for row in rows]
    if results.experiment.target_error is not None:
        columns["stopped"] = ["one game" if row.get("one_game") else _STOPPED_BY[row["stopped_by"]] for row in rows]
    return columns


def _judged_by(results: Results) -> str:
    score = results.experiment.seat_score
    return f"Mean {label_text(score.name)}" if score else "Win share"


def _heading(results: Results, shared: Mapping[str, str]) -> list[str]:
    experiment = results.experiment
    count = counted(results.games_stored, "game")
    given = "".join(f"; {name} {value}" for name, value in shared.items())
    lines = [f"{label_text(experiment.game.title)}: {count}{' (partial run)' if results.partial else ''}{given}"]
    if not experiment.game.cooperative:
        lines.append(f"{_judged_by(results)} by seat, with its 95% interval:")
    return lines


def _policy_lines(results: Results, varying: Sequence[str], cells: int) -> list[str]:
    experiment = results.experiment
    mixed = {number for number, cell in enumerate(experiment.cells[:cells]) if rotations(experiment.game, cell) > 1}
    if not mixed:
        return []
    rows = [row for row in results.policy_shares().iter_rows(named=True) if row["cell"] in mixed]
    labels = _labels(rows, [name for name in varying if name != "policy"])
    labels["policy"] = [label_text(row["seated"]) for row in rows]
    numbers = {"seats": [str(row["seats"]) for row in rows]}
    if score := experiment.seat_score:
        numbers[f"mean {score.name}"] = [_mean_and_interval(row, f"mean_{score.name}") for row in rows]
        numbers["even"] = ["-" if row["fair_score"] is None else amount(row["fair_score"], False) for row in rows]
    else:
        numbers["win share"] = [_percent(row["win_share"]) for row in rows]
        numbers["95% interval"] = [_interval(row, "win_share") for row in rows]
        numbers["fair share"] = [_percent(row["fair_share"]) for row in rows]
    return [
        "",
        f"{_judged_by(results)} of one seat by policy, with the line-up rotated through the seats:",
        *aligned(labels, numbers),
    ]


def _target_lines(target_error: float | None, rows: Sequence[Row]) -> list[str]:
    rows = [row for row in rows if not row.get("one_game")]
    if target_error is None or not rows:
        return []
    met, short = (sum(row["stopped_by"] == reason for row in rows) for reason in ("target_error", "games"))
    line = f"{met:,} of {len(rows):,} cells met the target_error of {100 * target_error:g}%."
    return ["", line + (f" {short:,} ran out of games first: raise `games` to go on." if short else "")]


def summary_text(results: Results, most_cells: int | None = None) -> str:
    """Columns that are the same in every cell go in the heading."""
    table = results.summary()
    rows = table.to_dicts()
    names, shown = cell_columns(results.experiment), rows[:most_cells]
    varying = [name for name in names if table[name].n_unique() > 1]
    lines = finding_lines(exploits(results)) + _heading(
        results, {name: label_text(rows[0][name]) for name in names if name not in varying}
    )
    lines += aligned(_labels(shown, varying), _figures(results, shown))
    if len(shown) < len(rows):
        lines.append(f"... and {len(rows) - len(shown):,} more cells, which `tembo-sim summary` lists.")
    lines += _policy_lines(results, varying, len(shown))
    if "one_game" in table.columns:
        lines += ["", '"one game": the pinned deal was played alike every time, so its games are all the same game.']
        lines.append(ONE_GAME_ADVICE)
    return "\n".join(lines + _target_lines(results.experiment.target_error, rows))
