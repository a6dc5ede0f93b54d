"""How good is a `learned` bot? Its weights hold the result of the trials against search that ended its training."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from pydantic import BaseModel, ValidationError
from scipy.special import stdtrit

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import Run, whole_run
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import Goal, goal_of_policies
from tembo_sim.engine.contract.learned_policy import misleads_search, read_brain
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.teaching import Lead
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import learned_bots
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.results.reader import Results

_LARGE = 0.2  # standard deviations of a game's result, which is 10 points for a bot that wins half its games
_ADVICE = "Give it more `training`, add a `@kit.measure` to the game, or play `lookahead`."


class _Trials(BaseModel):
    games: int
    is_improving: bool
    search: Lead
    lookahead: Lead


class Strength(NamedTuple):
    words: str
    is_weak: bool  # so that a reader should hear of it before any figure
    is_improving: bool


def bots_of(run: Run) -> list[bytes]:
    """The weights that were trained for the run, and any files that it played with. This runs no stored code."""
    experiment, whole = run.experiment, whole_run(run)
    if isinstance(whole, Results):
        trained = whole._bots
    else:
        trained = learned_bots(experiment.game, experiment.cells[0].setup, experiment.policies)
    return _with_files(trained, experiment.policies)


def _with_files(trained: Mapping[str, bytes], policies: Iterable[PolicySpec]) -> list[bytes]:
    specs = [spec.innermost for spec in policies if spec.innermost.name == "learned"]
    files = [spec.files["weights"] for spec in specs if "weights" in spec.files and not spec.parameters.get("training")]
    return list(dict.fromkeys([*trained.values(), *files]))


def _interval(lead: Lead) -> tuple[float, float]:
    reach = float(stdtrit(lead.games - 1, 0.975)) * lead.error if lead.games > 1 else math.inf
    return lead.mean - reach, lead.mean + reach


def _effect(game: Game, goal: Goal, lead: Lead) -> str:
    """`changes the win rate by +3.1 points (+1.0 to +5.2), in a trial of 400 games`."""
    share = goal.name in ("won", "win_share", *(outcome.name for outcome in game.outcomes))
    what = "a seat's share of wins" if goal.name == "win_share" else formatting.measure_words(goal.name, share)
    low, high = sorted(goal.sign * end for end in _interval(lead))
    change = formatting.change(goal.sign * lead.mean, low, high, share)
    return f"changed {what} by {change} in a trial of {formatting.counted(lead.games, 'game')}"


def _judged(game: Game, trials: _Trials) -> Strength:
    goal, lead = goal_of_policies(game, ()), trials.lookahead
    (low, high), large = _interval(lead), _LARGE * lead.spread
    is_beaten, gains_much = _interval(trials.search)[0] > 0, low > 0 and lead.mean > large
    is_misled = misleads_search(lead)
    gain = f"search on top of it {_effect(game, goal, lead)}"
    if is_beaten:
        verdict = f"Do not trust this bot, which plays badly: plain search {_effect(game, goal, trials.search)}."
    elif gains_much:
        verdict = f"The bot is far from the best play: {gain}."
    elif is_misled:
        verdict = f"The bot judges its chances badly, so its play may be poor too: {gain}."
    elif not lead.games:
        verdict = "Search was not tried on top of the bot, as that would take too long. `ladder` can try it."
    elif not lead.spread:
        verdict = (
            f"A trial of the bot told little: its {lead.games:,} games ended alike, with search on top or without."
        )
    elif high > large:
        doubt = "how much it gains" if low > 0 else "whether it gains"
        verdict = f"As a check of the bot, {gain}. That is too few to tell {doubt}, which `ladder` can measure."
    else:
        verdict = f"The bot leaves little for search to find: {gain}."
    improving = ", and was still improving" * trials.is_improving
    trained = f"The bot trained on {formatting.counted(trials.games, 'game')}{improving}."
    is_weak = is_beaten or gains_much or is_misled
    return Strength(formatting.sentences(verdict, trained, _ADVICE * is_weak), is_weak, trials.is_improving)


def strengths(game: Game, bots: Iterable[bytes]) -> Iterator[Strength]:
    """Nothing is said of weights that hold no trials, or that this release cannot read."""
    for weights in bots:
        with suppress(InputError, ValidationError):
            yield _judged(game, _Trials.model_validate(read_brain(weights).about))


def run_strengths(run: Run) -> list[Strength]:
    return list(strengths(run.experiment.game, bots_of(run)))


def is_undertrained(game: Game, cell: Cell, spec: PolicySpec) -> bool:
    """Whether this is a `learned` bot that its trials found weak, or still improving."""
    bots = _with_files(learned_bots(game, cell.setup, [spec]), [spec])
    return any(bot.is_weak or bot.is_improving for bot in strengths(game, bots))
