"""How the games were played and counted, and what they take for granted."""

from collections.abc import Iterator

from tembo_sim.analysis.core.formatting import abbreviated, counted, listed, sentences
from tembo_sim.analysis.core.selection import is_mixed
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import policy_version, turned_dials
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.formatting import label, setting_name

_MOST_LINES = 40


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"And {more:,} more."] if more > 0 else lines


def assumptions(experiment: Experiment) -> list[str]:
    found = dict.fromkeys(phrase for cell in experiment.cells for phrase in experiment.game.assumptions(cell.setup))
    named = {spec.name for cell in experiment.cells for spec in cell.policies}
    kinds = [
        f'the skill of the "{name}" bot, which is not fitted to people'
        for name in experiment.game.kinds_of_table
        if name in named
    ]
    return _capped([*kinds, *found])


def _weaknesses(game: Game, spec: PolicySpec) -> Iterator[str]:
    shares: list[str] = []
    for name, (remark, value) in turned_dials(game, spec).items():
        if name == "imprecision":
            yield f"It {remark} (imprecision {value:.3g}, on a scale of 0 to 1)."
        else:
            shares.append(f"{remark} at {100 * value:.3g}%{'' if shares else ' of its decisions'}")
    if shares:
        yield f"It {listed(shares, len(shares))}."


def _policy(game: Game, spec: PolicySpec) -> str:
    summary = game.policies[spec.name].summary if spec.name in game.policies else "your own policy"
    if spec.plausible or spec.parameters.get("mistakes_interval"):
        summary = "fitted to playtests"
    version = policy_version(game, spec)
    name = abbreviated(spec.label)
    return sentences(
        f"{name}{f', version {version}' if version else ''} \N{EN DASH} {summary}.",
        *_weaknesses(game, spec),
        f"In full: {spec.label}." if name != spec.label else "",
    )


def _policies(experiment: Experiment) -> list[str]:
    return _capped([_policy(experiment.game, spec) for spec in experiment.policies])


def _sweep(experiment: Experiment) -> list[str]:
    lines = []
    for axis in (axis for axis in experiment.axes if axis not in ("variant", "policy")):  # these are listed apart
        values = list(dict.fromkeys(label(cell.labels.get(axis)) for cell in experiment.cells))
        shown = values if len(values) <= 16 else [*values[:3], "…", f"{values[-1]} ({len(values):,} values)"]
        lines.append(f"{setting_name(experiment.game, axis)}: {', '.join(shown)}")
    return lines


def _settings(experiment: Experiment) -> list[str]:
    """Lines on the settings that every result of this game is quoted with, where all the cells agree."""
    game, values = experiment.game, [cell.setup.settings.resolved() for cell in experiment.cells]
    names = [name for name in dict.fromkeys(["players", *game.always_recorded]) if name not in experiment.axes]
    same = [name for name in names if all(one[name] == values[0][name] for one in values)]
    given = [
        f"{'Players' if name == 'players' else setting_name(game, name)}: {label(values[0][name])}" for name in same
    ]
    return [*given, "A setting that this page does not name is at its default."]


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
