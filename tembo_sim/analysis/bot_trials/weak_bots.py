"""Does a generic bot play a user's game any better than the policy that it starts from? Nobody else has checked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tembo_sim.analysis.bot_trials.trials import Gain, Trial
from tembo_sim.analysis.core.selection import CannotAnswer, is_mixed
from tembo_sim.engine.contract.lookahead_policy import Lookahead, base_of
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.search_policy import TreeSearch
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.lineup import policy_of
from tembo_sim.experiment.plan.model import Experiment

_FEWEST_GAMES, _MOST_GAMES = 24, 200  # of the bot; the check stops as soon as it is clearly the better
_MOST_BOTS = 3
_ADVICE = "Write a quick bot, and let `lookahead` improve on it"


def _starts_from(experiment: Experiment, spec: PolicySpec) -> PolicySpec | None:
    game, policy = experiment.game, policy_of(experiment.game, spec)
    if isinstance(policy, Lookahead):
        return base_of(game, spec)
    if isinstance(policy, TreeSearch):
        return PolicySpec(spec.parameters.get("rollouts") or game.rollout_policy)
    return PolicySpec("random") if spec.name == game.default_policy != "random" else None


def _gain(experiment: Experiment, spec: PolicySpec, start: PolicySpec, jobs: int | None) -> Gain:
    with Trial(replace(experiment, plays=1), start, jobs=jobs) as trial:
        most = min(_MOST_GAMES // trial.games_a_deal, experiment.games)
        first = trial.gain(spec, range(min(most, _FEWEST_GAMES)))
        return first if first.is_clear or most <= _FEWEST_GAMES else trial.gain(spec, range(most))


def weak_bot_notes(experiment: Experiment, jobs: int | None) -> Iterator[str]:
    """Yield a note for each bot that is no better than its base, in its first cell. A tiny run gets none."""
    game = experiment.game
    if in_package(type(game)) or not game.has_decisions or not game.rules.compiled or experiment.games < _FEWEST_GAMES:
        return
    if game.default_policy == "random" and "policy" not in experiment.document and "policy" not in experiment.axes:
        yield f"No policy is named, and this game's default is `random`, which plays unlike anyone. {_ADVICE}."
    cells = {cell.policies[0].label: cell for cell in reversed(experiment.cells) if not is_mixed(cell)}
    starts = [(cell, start) for cell in cells.values() if (start := _starts_from(experiment, cell.policies[0]))]
    for cell, start in starts[:_MOST_BOTS]:
        spec = cell.policies[0]
        with suppress(CannotAnswer):
            gain = _gain(replace(experiment, cells=(cell,)), spec, start, jobs)
            if gain.is_clear:
                continue
            no_guide = game.cooperative and gain.measure.name == "won" and gain.before == gain.after == 0
            advice = f"{_ADVICE}{', with `minimise` or `maximise` of a column that shows progress' * no_guide}."
            is_lookahead_on_a_bot = spec.name == "lookahead" and start.name != "random"
            yield (
                f"{spec.label} did no better than {start.label} in a check of {gain.games} games: {gain}. "
                + ("Give it more `simulations`, or play its base alone." if is_lookahead_on_a_bot else advice)
            )
