"""How good is a `learned` bot? Its weights hold the result of the trials against search that ended its training."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import BaseModel, ValidationError
from scipy.special import stdtrit

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import Run, whole_run
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import Goal, goal_of_policies
from tembo_sim.engine.contract.lessons import read_brain
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.teaching import Lead, misleads_search
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import learned_bots
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.saved_bots import saved_bots, was_trained_for
from tembo_sim.experiment.results.reader import Results

_LARGE = 0.2  # standard deviations of a game's result, which is 10 points for a bot that wins half its games
_FEW_GAMES = 50  # fewer do not show how widely the results vary, so their interval is itself rough
_MEASURE = "To measure it, play this bot beside a `lookahead` that has it as its `base`."
_ADVICE = "Give it more `training`, add a `@kit.measure` to the game, or play `lookahead`."


class _Trials(BaseModel):
    games: int
    is_improving: bool
    search: Lead
    search_was_random: bool = False
    lookahead: Lead  # on the bot's estimates
    lookahead_to_end: Lead | None = None  # only if those misled it


class Strength(NamedTuple):
    words: str
    is_weak: bool  # so that a reader should hear of it before any figure
    is_improving: bool


def _trained_for(run: Run) -> Mapping[str, bytes]:
    """This runs no stored code."""
    experiment, whole = run.experiment, whole_run(run)
    return whole._bots if isinstance(whole, Results) else learned_bots(experiment.game, experiment.policies)


def bots_of(run: Run) -> list[bytes]:
    """The weights that were trained for the run, and any files that it played with."""
    return [*_trained_for(run).values(), *saved_bots(run.experiment.policies)]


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


def _verdict(game: Game, goal: Goal, lead: Lead, search: str) -> tuple[str, bool]:
    """What search on top of the bot gains, and whether that is much."""
    (low, high), large = _interval(lead), _LARGE * lead.spread
    gain, is_few = f"{search} {_effect(game, goal, lead)}", lead.games < _FEW_GAMES
    if not lead.games:
        return f"The bot was not tried with {search}, as that would take longer than its training. {_MEASURE}", False
    if low > 0 and lead.mean > large:
        rough = f"So few games give only a rough figure. {_MEASURE}" * is_few
        return formatting.sentences(f"The bot is far from the best play: {gain}.", rough), True
    if not lead.spread:
        return f"A trial of the bot told little: its {lead.games:,} games ended alike, with or without {search}.", False
    if high > large or is_few:
        doubt = "how much it gains" if low > 0 else "whether it gains"
        return f"As a check of the bot, {gain}. That is too few to tell {doubt}. {_MEASURE}", False
    return f"The bot leaves little for search to find: {gain}.", False


def _judged(game: Game, trials: _Trials) -> Strength:
    goal, is_misled = goal_of_policies(game, ()), misleads_search(trials.lookahead)
    if is_misled:
        lead = trials.lookahead_to_end or trials.lookahead._replace(games=0)
        gain, gains_much = _verdict(game, goal, lead, "search that plays each rollout to the end")
        verdict = (
            "The bot judges its chances badly, so its play may be poor too: search on its estimates "
            f"{_effect(game, goal, trials.lookahead)}, so `lookahead` does not use them. {gain}"
        )
    else:
        verdict, gains_much = _verdict(game, goal, trials.lookahead, "search on top of it")
    if is_beaten := _interval(trials.search)[0] > 0:
        rival = "random play" if trials.search_was_random else "plain search"
        verdict = f"Do not trust this bot, which plays badly: {rival} {_effect(game, goal, trials.search)}."
    elif trials.search_was_random:
        stand_in = ", so random play stood in for it" * bool(trials.search.games)
        verdict += f" A trial against plain search would have taken too long{stand_in}."
    improving = ", and was still improving" * trials.is_improving
    trained = f"The bot trained on {formatting.counted(trials.games, 'game')}{improving}."
    is_weak = is_beaten or gains_much or is_misled
    return Strength(formatting.sentences(verdict, trained, _ADVICE * is_weak), is_weak, trials.is_improving)


def strengths(game: Game, bots: Iterable[bytes]) -> Iterator[Strength]:
    """Nothing is said of weights that hold no trials, or that this release cannot read."""
    for weights in bots:
        with suppress(InputError, ValidationError):
            yield _judged(game, _Trials.model_validate(read_brain(weights).about))


def _strengths_in(
    experiment: Experiment, trained: Mapping[str, bytes], specs: Iterable[PolicySpec]
) -> Iterator[Strength]:
    """A file's trials count only for what it was trained on. Of several bots, each file is named."""
    saved = saved_bots(specs)
    yield from strengths(experiment.game, dict.fromkeys(trained.values()))
    for weights, label in saved.items():
        name = f"Of {label}: " * (len(saved) + len(trained) > 1)
        for bot in strengths(experiment.game, [weights]):
            if was_trained_for(experiment, weights):
                yield bot._replace(words=name + bot.words)


def run_strengths(run: Run) -> list[Strength]:
    return list(_strengths_in(run.experiment, _trained_for(run), run.experiment.policies))


def seated_strengths(experiment: Experiment, specs: Sequence[PolicySpec]) -> Iterator[Strength]:
    """Of any `learned` bots that these policies play with."""
    return _strengths_in(experiment, learned_bots(experiment.game, specs), specs)
