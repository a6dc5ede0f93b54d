"""Did my change matter? Two runs, or a run's cells against a baseline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import polars as pl

from tembo_sim.analysis.comparing.across_lineups import ALIKE, DIFFERS, SIZE_DIFFERS, UNDECIDED, compare_across
from tembo_sim.analysis.comparing.pairings import (
    Pairing,
    cells_of,
    compare_pairings,
    default_baseline,
    joined,
    pair_across,
    pair_within,
    side_by_side,
    with_own_cells,
)
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.bot_strength import bots_of
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.exploits import with_exploits
from tembo_sim.analysis.core.like_cells import lacks_cells, largest_block, left_out, with_caveat
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.paced_games import measured
from tembo_sim.analysis.core.plausible import best_fit_only, plausible_lineups
from tembo_sim.analysis.core.rule_counts import RuleCount, cap_caveat, rule_counts, with_turns
from tembo_sim.analysis.core.selection import (
    CannotAnswer,
    Run,
    Sample,
    Where,
    as_experiment,
    played_cells,
    whole_run,
)
from tembo_sim.engine.lineup import policy_version
from tembo_sim.experiment.execution.progress import monitor_for
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.results.reader import Results
from tembo_sim.statistics.differences import ALPHA
from tembo_sim.statistics.intervals import Z95


def compare(
    run: Run,
    other: Run | None = None,
    *,
    baseline: Where | None = None,
    measure: str | None = None,
    plausible: bool = False,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """`other` against `run`, cell for cell; or each cell of `run` against the one that has the `baseline` values.

    The default baseline is the first variant, or else the first level of play, or else the last axis's first value.
    A candidate has an `overall` row and, if it spans several cells, a `cell` row for each. With `plausible`, a
    calibrated policy's plausible tables play the comparison too.
    """
    if measure is not None:
        chosen = read_measure(run.experiment if other is None else joined(run.experiment, other.experiment), measure)
        run = measured(run, chosen, jobs, monitor_for(progress))
        other = None if other is None else measured(other, chosen, jobs, monitor_for(progress))
    table, pairings = _within(run, baseline, measure) if other is None else _across(run, other, baseline, measure)
    table = with_exploits(table, *(each for each in (run, other) if each is not None))
    experiments = [each.experiment for each in (run, other) if each is not None]
    cells = with_own_cells(reduce(joined, experiments), pairings)[0].cells
    if not (plausible and plausible_lineups(cells)):
        return best_fit_only(table, cells, "`compare --plausible` plays them too.")
    both = replace(reduce(joined, map(as_experiment, experiments)), games=min(each.games for each in experiments))
    return _with_doubt(table, *with_own_cells(both, pairings), jobs, progress)


def rules_of_candidates(
    run: Run, other: Run | None = None, baseline: Where | None = None
) -> dict[str, list[RuleCount]]:
    """For each candidate of `compare`, the use that was made of the rules which its baseline lacks."""
    source, offset = (run, 0) if other is None else (other, len(run.experiment.cells))
    pairings, found = _paired(run, other, baseline) if source.experiment.added_rules else [], {}
    for pairing in pairings:
        baselines, cells = {a for a, _ in pairing.cells.values()}, [b - offset for _, b in pairing.cells.values()]
        old = {rule for rule, having in run.experiment.added_rules.items() if baselines <= {*having}}
        games = Sample(source.experiment, source.games.filter(pl.col("cell").is_in(cells)), whole_run(source))
        counts = [count for count in rule_counts(games) if count.rule not in old]
        found[pairing.candidate] = with_turns(games, counts, among=len(pairings))
    return found


def _paired(run: Run, other: Run | None, baseline: Where | None) -> list[Pairing]:
    if other is None:
        pairings = pair_within(run.experiment, played_cells(run), baseline)
    else:
        pairings = pair_across(_named(run), played_cells(run), _named(other), played_cells(other), baseline)
    return _in_like_contexts(pairings) if lacks_cells(run) or (other is not None and lacks_cells(other)) else pairings


def _within(run: Run, baseline: Where | None, measure: str | None) -> tuple[pl.DataFrame, list[Pairing]]:
    pairings = _paired(run, None, baseline)
    changed = list(baseline or default_baseline(run.experiment, played_cells(run)))
    table = compare_pairings(run, pairings, measure)
    return with_caveat(table, run, changed, left_out(run, cells_of(pairings)), cap_caveat(run)), pairings


def _across(run: Run, other: Run, baseline: Where | None, measure: str | None) -> tuple[pl.DataFrame, list[Pairing]]:
    both = side_by_side(run, other)
    _check_releases(run, other)
    _check_versions(run.experiment, other.experiment)
    pairings = _paired(run, other, baseline)
    table = compare_pairings(both, pairings, measure, paired=run.experiment.seed == other.experiment.seed)
    used, offset = cells_of(pairings), len(run.experiment.cells)
    missing = left_out(run, {n for n in used if n < offset}) or left_out(
        other, {n - offset for n in used if n >= offset}
    )
    apart = set(run.experiment.axes).symmetric_difference(other.experiment.axes) | set(baseline or ())
    both = replace(both, planned=tuple(used))
    own = formatting.sentences(cap_caveat(run, other), _two_trainings(run, other))
    return with_caveat(table, both, list(apart), missing, own), pairings


def _two_trainings(run: Run, other: Run) -> str:
    ours, theirs = set(bots_of(run)), set(bots_of(other))
    return (
        "The two sides' bots were trained apart, so some of the difference may be theirs, which the interval leaves "
        "out. One bot plays both sides if they are variants, or two experiment files of the same game file."
    ) * bool(ours and theirs and ours != theirs)


def _with_doubt(
    table: pl.DataFrame, experiment: Experiment, pairings: Sequence[Pairing], jobs: int | None, progress: Progress
) -> pl.DataFrame:
    """The `overall` rows gain the mean and the range of the plausible tables' differences."""
    measure = table["measure"][0]
    with CellPlayer(experiment, [read_measure(experiment, measure)], jobs, progress) as cell_player:
        rows = compare_across(cell_player, plausible_lineups(experiment.cells), pairings, measure)
    doubt = rows.group_by("scope", "candidate").agg(
        tables=pl.len().cast(pl.Int64),
        doubt_mean=pl.mean("difference"),
        doubt_low=pl.min("difference"),
        doubt_high=pl.max("difference"),
        across_tables=pl.first("across_tables"),
    )
    return table.join(doubt, ["scope", "candidate"], how="left", maintain_order="left")


def _in_like_contexts(pairings: Sequence[Pairing]) -> list[Pairing]:
    """Keep only the contexts that the candidates share, so that their overall differences can be compared."""
    kept, shared = largest_block({pairing.candidate: pairing.cells.keys() for pairing in pairings})
    return [
        replace(pairing, cells={context: pair for context, pair in pairing.cells.items() if context in shared})
        for pairing in pairings
        if pairing.candidate in kept
    ]


def _check_releases(*runs: Run) -> None:
    """What a release has changed in the bots or the rules would pass for an effect of the change being tested."""
    stored = [whole_run(run) for run in runs]
    first, second = (each._earlier_release if isinstance(each, Results) else None for each in stored)
    if (first is None) != (second is None):
        raise CannotAnswer(
            f"one run was played by {first or 'this release'} and the other by {second or 'this release'}, whose bots "
            "and rules differ in places. Play the older run's experiment again, with --out or --restart."
        )


def _check_versions(*experiments: Experiment) -> None:
    """A bot that an upgrade has changed would pass for an effect of the change that is being tested."""
    first, second = ({spec.label: policy_version(each.game, spec) for spec in each.policies} for each in experiments)
    for label, version in first.items():
        if second.get(label, version) != version:
            raise CannotAnswer(
                f"policy {label} is version {version} in one run and version {second[label]} in the other. "
                "Run one of them again with the `version` of the other; or, to compare the two versions, with its own."
            )


def _named(run: Run) -> Experiment:
    """A stored run goes by its folder's name, since several may come from one file."""
    stored = whole_run(run)
    return replace(run.experiment, name=stored.folder.resolve().name) if isinstance(stored, Results) else run.experiment


def _moved(row: formatting.Row) -> str:
    """The cause of loss that shifted most."""
    causes = [name for name in row if name.startswith("shift_") and name != "shift_won"]
    if row["measure"] != "won" or row["verdict"] not in ("higher", "lower") or len(causes) < 2:
        return ""
    most = max(causes, key=lambda name: abs(row[name]))
    cause, size = formatting.spoken(most.removeprefix("shift_")), formatting.gap_with_unit(abs(row[most]), True)
    return f'The loss that changes most is "{cause}", {"up" if row[most] > 0 else "down"} {size}.'


def _describe_identical(row: formatting.Row, what: str) -> str:
    sides = " and ".join(formatting.with_name(row[side]) for side in ("candidate", "baseline"))
    if row["deals"] == 1:
        return f"{sides}, {what} came out the same in the one deal."
    same = f"{sides}, {what} came out the same in all {row['deals']:,} deals"
    if row["share"]:
        return f"{same}: any difference is under {formatting.gap_with_unit(row['high'], True)}."
    return f"{same}: at most {formatting.amount(Z95**2 / (row['deals'] + Z95**2), True)} of deals could differ."


def _describe_too_close(row: formatting.Row, what: str) -> str:
    change = formatting.change(row["difference"], row["low"], row["high"], row["share"])
    found = f"{formatting.with_name(row['candidate'])}, {what} changes by {change} from {row['baseline']}"
    if row["deals"] == 1:
        return f"{found}. One deal is too few to tell."
    if row["more_games"] == 0:
        return f"{found}. That is too small to matter."
    count = row["more_games"]
    more = "more games" if count is None or count == 1 else f"about {formatting.about(count)} more games a cell"
    among = ", as one of many comparisons," if row["p_value"] < ALPHA else ""
    return f"{found}. That{among} is too close to call: {more} would tell."


def describe_difference(row: formatting.Row) -> str:
    """One row of `compare`, without its causes. It starts with a word of our own, which may be given a capital."""
    share, what = row["share"], formatting.measure_words(row["measure"], row["share"])
    if row["verdict"] == "identical":
        return _describe_identical(row, what)
    if row["verdict"] == "too close":
        return _describe_too_close(row, what)
    size, rose = formatting.gap_with_unit(abs(row["difference"]), share), row["difference"] > 0
    candidate, baseline = formatting.with_name(row["candidate"]), formatting.with_name(row["baseline"])
    what, way = ("the game", "easier" if rose else "harder") if row["measure"] == "won" else (what, row["verdict"])
    return f"{candidate}, {what} is {size} {way} than {baseline} ({formatting.size_range(row, 'difference')})."


def _describe_doubt(row: formatting.Row) -> str:
    if row.get("tables") is None:
        return ""
    mean = formatting.gap_with_unit(row["doubt_mean"], row["share"], "+")
    low, high = (formatting.gap(row[end], row["share"], "+") for end in ("doubt_low", "doubt_high"))
    verdict = {
        ALIKE: "The direction is the same whichever is right.",
        SIZE_DIFFERS: "The direction is the same for all, but the size depends on which is right.",
        DIFFERS: "The verdict depends on which is right: log more games to find out.",
        UNDECIDED: "That spread could be chance.",
    }[row["across_tables"]]
    tables = formatting.counted(row["tables"], "plausible table")
    return f"Over {tables}, the change is {mean} on average, and runs from {low} to {high}. {verdict}"


def describe_compare(table: pl.DataFrame) -> str:
    overall = table.filter(scope="overall")
    shown = overall if len(overall) <= 3 else overall.sort(pl.col("difference").abs(), descending=True).head(2)
    rows, unpaired = shown.rows(named=True), not table["paired"].all()
    unsure = [r["candidate"] for r in overall.rows(named=True) if r.get("across_tables") == DIFFERS and r not in rows]
    finding = formatting.sentences(
        *(formatting.sentences(formatting.capital(describe_difference(row)), _describe_doubt(row)) for row in rows),
        _moved(rows[0]) if len(rows) == 1 else "",
        f"The table has {len(overall) - len(shown):,} smaller differences." if len(shown) < len(overall) else "",
        f"The verdict also depends on the table for {formatting.listed(unsure)}." if unsure else "",
        "The runs have different seeds. With the same seed, they would need fewer games." if unpaired else "",
        formatting.caveat(table),
    )
    return formatting.after_exploits(table, finding)
