"""The end of the report: how the games were played and counted, and what they take for granted."""

from typing import Any

from tembo_sim.analysis.formatting import counted, sentences
from tembo_sim.analysis.selection import group_cells, is_mixed
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import policy_version
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.formatting import label

_MOST_LINES = 40


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"And {more:,} more."] if more > 0 else lines


def assumptions(experiment: Experiment) -> list[str]:
    found = dict.fromkeys(phrase for cell in experiment.cells for phrase in experiment.game.assumptions(cell.setup))
    named = {spec.name for cell in experiment.cells for spec in cell.policies}
    kinds = [
        f"how well {name} plays (not fitted to people)" for name in experiment.game.kinds_of_table if name in named
    ]
    return _capped([*kinds, *found])


def _policy(game: Game, spec: PolicySpec) -> str:
    summary = game.policies[spec.name].summary if spec.name in game.policies else "your own policy"
    version = policy_version(game, spec)
    return f"{spec.label}{f', version {version}' if version else ''} \N{EN DASH} {summary}."


def _policies(experiment: Experiment) -> list[str]:
    specs = list({spec.label: spec for cell in experiment.cells for spec in cell.policies}.values())
    return _capped([_policy(experiment.game, spec) for spec in specs])


def _sweep(experiment: Experiment) -> list[str]:
    lines = []
    for axis in experiment.axes:
        values = list(dict.fromkeys(label(cell.labels.get(axis)) for cell in experiment.cells))
        shown = values if len(values) <= 16 else [*values[:3], "…", f"{values[-1]} ({len(values):,} values)"]
        lines.append(f"{axis}: {', '.join(shown)}")
    return lines


def _span(values: list[Any]) -> str:
    """A relative change gives a number that can differ from cell to cell."""
    if all(value == values[0] for value in values):
        return label(values[0])
    return f"{label(min(values))} to {label(max(values))} by cell"


def _settings(experiment: Experiment) -> list[str]:
    """Those that are set or always recorded, but not swept; where variants differ in one, its value in each."""
    game = experiment.game
    lines = []
    for (variant,), numbers in group_cells(game, dict(enumerate(experiment.cells)), ["variant"]).items():
        setups = [experiment.cells[number].setup for number in numbers]
        given = {*setups[0].settings.model_fields_set, *game.always_recorded, "players"} - {*experiment.axes}
        values = [setup.settings.resolved() for setup in setups]
        parts = [f"{name} = {_span([one[name] for one in values])}" for name in values[0] if name in given]
        parts += ["edited components"] if setups[0].components != game.default_components() else []
        lines += [("" if variant is None else f"{variant}: ") + ", ".join(parts)] if parts else []
    return [*_capped(lines), "All other settings are at their defaults."]


def _deals(experiment: Experiment) -> str:
    game, deals = experiment.game, counted(experiment.games, "deal")
    rotated = not game.cooperative and any(map(is_mixed, experiment.cells))
    until = (
        ""
        if experiment.target_error is None
        else f"until its interval is within ±{100 * experiment.target_error:g} points, up to "
    )
    return sentences(
        f"Each cell plays {until}{deals}, from seed {experiment.seed}.",
        f"Each deal is played {experiment.plays} times." if experiment.plays > 1 else "",
        "A mixed line-up plays each deal once in every rotation of the seats." if rotated else "",
        "A deal is the same shuffle in every cell, so cells are compared like for like." if experiment.axes else "",
        "The games start from a pinned deal or position." if any(cell.pin for cell in experiment.cells) else "",
    )


def _intervals(game: Game) -> str:
    unscored = [outcome.name for outcome in game.outcomes if not outcome.scored]
    return sentences(
        "Ranges in brackets are 95% intervals, by Wilson's method for a share.",
        "An average over cells weighs them equally, and its interval allows for their sharing deals.",
        "Where many differences are tested at once, a verdict is corrected for their number.",
        f"Games that end in {' or '.join(unscored)} have no winner, and are left out of win shares."
        if unscored
        else "",
    )


def method(experiment: Experiment) -> dict[str, list[str]]:
    """Lines of text, under headings."""
    game = experiment.game
    parts = {
        "Game": [f"{game.title}, rules version {game.rules_version}."],
        "Played by": _policies(experiment) if game.has_decisions else ["Nobody: the game has no decisions."],
        "Swept": _sweep(experiment),
        "Settings": _settings(experiment),
        "Deals": [_deals(experiment)],
        "Intervals": [_intervals(game)],
    }
    return {heading: lines for heading, lines in parts.items() if lines}
