"""`learned` as a built-in policy."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from pydantic import Field

from tembo_sim.engine.contract.base_game import AnyGame
from tembo_sim.engine.contract.course import COMPONENTS, Course, traits
from tembo_sim.engine.contract.lessons import brain_for, learned_weights, read_brain
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import CompiledPolicy
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy, VersionedScoringParameters
from tembo_sim.engine.contract.seated_brain import SeatedBrain
from tembo_sim.engine.contract.teaching import Lead, misleads_search
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.learning.brain import Brain


@cache
def _shipped_weights(package: str) -> bytes:
    return resources.files(package).joinpath("learned.npz").read_bytes()


def untaught(weights: bytes, setup: Setup) -> list[str]:
    """In words, whatever of a set-up these weights never met in training."""
    seen = read_brain(weights).about.get("experience", {})
    unseen = {name: value for name, value in traits(setup).items() if value not in seen.get(name, [value])}
    return ["these components" if name == COMPONENTS else f"{name} = {value}" for name, value in unseen.items()]


class LearnedParameters(VersionedScoringParameters):
    training: int | None = Field(
        None, ge=1, le=10**9, description="training games: by default about a minute's worth, or none with `weights`"
    )
    weights: str | None = Field(
        None, description="a file that `tembo-sim train` wrote, to play with or to train on from"
    )


class Learned(ScoringPolicy):
    summary = "teaches itself the game by self-play, in about a minute"
    parameters_model = LearnedParameters
    file_parameters = ("weights",)
    score_range = 4.0  # the move that it chooses is usually 1 above the mean

    def start(self, files: Mapping[str, bytes]) -> bytes:
        """The weights that it has before any training. They may be empty."""
        return files.get("weights") or self.shipped_data()

    def lessons(self, game: Any, parameters: Any, files: Mapping[str, bytes]) -> dict[str, tuple[int | None, bytes]]:
        games, start = parameters.training, self.start(files)
        if game._course is None or (games is None and start):
            return {}
        return {game._course.lesson(games, start): (games, start)}

    def _brain(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> Brain:
        """This trains it, unless that has been done. Outside an experiment, its course is the one set-up."""
        game, weights = match.game, self.start(files)
        if parameters.training is not None or not weights:
            weights = learned_weights(game, game._course or Course([match.setup], 1), parameters.training, weights)
        return brain_for(game, weights)

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return SeatedBrain(self._brain(match, parameters, files), match).scorer

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return SeatedBrain(self._brain(match, parameters, files), match).chooser

    def can_estimate(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> bool:
        trial = self._brain(match, parameters, files).about.get("lookahead")
        return not (trial and misleads_search(Lead(*trial)))

    def check_files(self, files: Mapping[str, bytes]) -> None:
        if files:
            read_brain(files["weights"])

    def cautions(self, setup: Setup, parameters: Any, files: Mapping[str, bytes]) -> list[str]:
        if parameters.training is not None or not self.start(files):
            return []
        new = untaught(self.start(files), setup)
        advice = "To teach it, add `training`, as in {name: learned, training: 100000}."
        return [f"`learned` was not trained with {what}, so it may play that badly. {advice}" for what in new]


class ShippedLearned(Learned):
    """For a built-in game, whose package has its weights in `learned.npz`."""

    summary = "taught itself the game by self-play, and comes trained"

    def __init__(self, package: str) -> None:
        self._package = package

    def shipped_data(self) -> bytes:
        return _shipped_weights(self._package)


class LearnedTrainer(Trainer):
    policy = "learned"
    is_optional = True

    def __init__(self, game: AnyGame) -> None:
        self._game = game

    def train(self, setups: Sequence[Setup], games: int | None, seed: int, start: bytes = b"") -> bytes:
        return learned_weights(self._game, Course(setups, seed), games, start)

    def marked(self, weights: bytes, rules: int | str) -> bytes:
        brain = Brain.from_bytes(weights)
        brain.about["rules"] = rules
        return brain.to_bytes()
