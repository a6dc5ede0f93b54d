"""`novice`, `skilled` and `expert`, fitted to the Policy contract."""

from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import (
    BuiltinPolicy,
    CompiledPolicy,
    PolicyParameters,
    VersionedParameters,
    choose_entry,
)
from tembo_sim.engine.contract.scoring_policy import (
    ScoringPolicy,
    VersionedScoringParameters,
    blind_spot,
    plain_scores,
    score_entry,
)
from tembo_sim.engine.core.game_loop import PLAY_CHUNK
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import compile_together
from tembo_sim.engine.jit.memory import address, whole_lines
from tembo_sim.games.tembo.bots.blind_spots import sights
from tembo_sim.games.tembo.bots.novice import NOVICE, PREFERENCES, choose_novice, score_novice
from tembo_sim.games.tembo.bots.search.estimate import ESTIMATE
from tembo_sim.games.tembo.bots.search.expert import SEARCH, SEARCH_WORKSPACE, choose_expert
from tembo_sim.games.tembo.bots.search.lookahead.entry import LOOK_AHEAD
from tembo_sim.games.tembo.bots.search.lookahead.workspace import LOOKAHEAD_WORKSPACE, MEMORY
from tembo_sim.games.tembo.bots.search.racing import MOST_CANDIDATES
from tembo_sim.games.tembo.bots.skilled import (
    DESCRIBE_MOVES,
    LIST_MOVES,
    LOOKAHEAD,
    SCORER,
    WEIGH_MOVES,
    WORKSPACE,
    choose_skilled,
    score_skilled,
    weigher_with,
)
from tembo_sim.games.tembo.bots.training_range import knows_numbers, unfamiliar, unseen
from tembo_sim.games.tembo.bots.weights import NEWEST_VERSION, read_weights, shipped_weights, weights_record
from tembo_sim.games.tembo.rules.contract import RULES
from tembo_sim.games.tembo.setup.expansion import needs_lookahead
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence

_CHOOSE_NOVICE, _CHOOSE_SKILLED, _CHOOSE_EXPERT = (
    choose_entry(choose, RULES) for choose in (choose_novice, choose_skilled, choose_expert)
)
_SCORE_NOVICE, _SCORE_SKILLED = (score_entry(score, RULES) for score in (score_novice, score_skilled))


@cache
def _novice_file() -> bytes:
    return resources.files("tembo_sim.games.tembo").joinpath("data/novice.yaml").read_bytes()


@cache
def _novice_likes(noisy: bool = True) -> np.ndarray:
    from ruamel.yaml import YAML

    likes = YAML(typ="safe").load(_novice_file()) | ({} if noisy else {"noise": 0})
    compile_together(LIST_MOVES, DESCRIBE_MOVES, *RULES.entries)
    return np.array([(LIST_MOVES.address, DESCRIBE_MOVES.address, *(likes[name] for name in PREFERENCES))], NOVICE)


class Novice(ScoringPolicy):
    summary = "a first game: heads for the next landmark, eats what is near, ignores the deck and the lions, and slips"
    parameters_model: ClassVar[type[PolicyParameters]] = VersionedScoringParameters
    score_range = 40.0

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_SCORE_NOVICE, _novice_likes(), scratch_size=WORKSPACE.itemsize)

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_CHOOSE_NOVICE, _novice_likes(), scratch_size=WORKSPACE.itemsize)

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> np.ndarray:
        scorer = CompiledPolicy(_SCORE_NOVICE, _novice_likes(noisy=False), scratch_size=WORKSPACE.itemsize)
        return plain_scores(scorer, match, view, moves)

    def cautions(self, setup: Setup, parameters: Any, files: Mapping[str, bytes]) -> list[str]:
        if any(rule.needs_decision for rule in rulebook_of(setup.components).rules):
            return ["`novice` declines every ability, and does not foresee what a rule will do. Try `first_game`."]
        return []

    def declined_rules(self, setup: Setup, parameters: Any) -> set[str]:
        rules = () if "abilities" in parameters.never else rulebook_of(setup.components).rules
        return {sentence(rule) for rule in rules if rule.written.ability}

    def shipped_data(self) -> bytes:
        return _novice_file()


class NetworkParameters(VersionedParameters):
    weights: str | None = Field(
        None, description="a file that `tembo-sim train` wrote, in place of the shipped weights"
    )


class SkilledParameters(NetworkParameters, VersionedScoringParameters):
    # In the order of their bits: see blind_spots.py.
    overlooks_lions: float = blind_spot("overlooks the lions")
    neglects_food: float = blind_spot("neglects food")
    ignores_deck: float = blind_spot("does not count cards")
    ignores_next_player: float = blind_spot("does not plan for the next player")
    hoards_tokens: float = blind_spot("hoards tokens")
    wastes_tokens: float = blind_spot("wastes tokens")
    dawdles: float = blind_spot("dawdles")
    undervalues_food: float = blind_spot("undervalues food until it is hungry")


def _weigher(
    match: Match, content: bytes, workspace: np.dtype, *, confirms: bool = True, sees_all: bool = True
) -> tuple[np.ndarray, dict[str, Any]]:
    """A WEIGHER, and the arguments of a CompiledPolicy that uses it and has this workspace."""
    weights, lookahead, size = weights_record(content), None, workspace.itemsize
    looks_ahead = needs_lookahead(rulebook_of(match.setup.components).rules)
    # The small ones come last, to be translated while the large ones are still being optimised.
    large = RULES.legal, RULES.tags, RULES.apply, RULES.deal, LIST_MOVES, DESCRIBE_MOVES, WEIGH_MOVES
    compile_together(*large, *[LOOK_AHEAD] * looks_ahead, *RULES.entries, PLAY_CHUNK, spares=[LOOK_AHEAD])
    if looks_ahead:
        lookahead = np.zeros(1, LOOKAHEAD)
        lookahead["rules"], lookahead["call"] = RULES.bind(0, match.seats), LOOK_AHEAD.address
        lookahead["scratch_offset"], lookahead["confirms"] = whole_lines(size), confirms
        lookahead["sees_all"] = sees_all
        size = whole_lines(size) + LOOKAHEAD_WORKSPACE.itemsize
    sizes = {"scratch_size": size, "memory_size": MEMORY.itemsize * (lookahead is not None)}
    return weigher_with(weights, lookahead), sizes | {"refers_to": (weights, lookahead)}


def network_scorer(match: Match, weights: bytes, *, thrift: bool = False, relative: bool = False) -> CompiledPolicy:
    weigher, arguments = _weigher(match, weights, WORKSPACE, sees_all=False)
    scorer = np.array([(weigher[0], address(sights()), thrift, relative)], SCORER)
    return CompiledPolicy(_SCORE_SKILLED, scorer, **arguments)


class _WithNetworks(BuiltinPolicy):
    file_parameters = ("weights",)

    def __init__(self, version: int = NEWEST_VERSION) -> None:
        """Versions differ only in their data: the shipped weights, and the defaults of the dials."""
        self.version = version

    def weights_in(self, files: Mapping[str, bytes]) -> bytes:
        return files["weights"] if "weights" in files else self.shipped_data()

    def check_files(self, files: Mapping[str, bytes]) -> None:
        if files:
            read_weights(files["weights"])

    def version_of_files(self, files: Mapping[str, bytes]) -> int | None:
        return read_weights(files["weights"]).version if "weights" in files else None

    def cautions(self, setup: Setup, parameters: Any, files: Mapping[str, bytes]) -> list[str]:
        weights = read_weights(self.weights_in(files))
        subject = "The bot" if weights.version == NEWEST_VERSION else f"Version {weights.version} of the bot"
        mixed = (
            f"The weights file is of version {weights.version}, and scores moves as that version does. "
            f"Version {self.version} gives only the dials' defaults."
        )
        return (
            [mixed] * (weights.version != self.version) + unfamiliar(setup, weights.training, subject) + unseen(setup)
        )

    def can_estimate(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> bool:
        return knows_numbers(match.setup, read_weights(self.weights_in(files)).training)

    def shipped_data(self) -> bytes:
        return shipped_weights(self.version)


class Skilled(_WithNetworks, ScoringPolicy):
    summary = "a practised table: a small network scores each move, with no look-ahead"
    parameters_model: ClassVar[type[PolicyParameters]] = SkilledParameters
    score_range = 1.5  # the best move is 1 above the mean
    _first_blind_spots = 6

    def scorer(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return network_scorer(match, self.weights_in(files), relative=True)

    def at_its_best(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        weigher, arguments = _weigher(match, self.weights_in(files), WORKSPACE)
        return CompiledPolicy(_CHOOSE_SKILLED, weigher, estimate=ESTIMATE, **arguments)

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> np.ndarray | None:
        return plain_scores(network_scorer(match, self.weights_in(files)), match, view, moves)


class ExpertParameters(NetworkParameters):
    simulations: int = Field(600, ge=1, le=100_000, description="rollouts for one decision, at most")
    horizon: int = Field(10, ge=0, le=200, description="cards that a rollout draws before the position is valued")
    candidates: int = Field(10, ge=2, le=MOST_CANDIDATES, description="best-scored moves that are tried")


class Expert(_WithNetworks):
    summary = "veterans who count cards: tries skilled's best moves against reshuffled decks"
    parameters_model = ExpertParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        weigher, arguments = _weigher(match, self.weights_in(files), SEARCH_WORKSPACE, confirms=False)
        budget = parameters.simulations, parameters.horizon, parameters.candidates
        search = np.array([(weigher[0], RULES.bind(0, match.seats)[0], *budget)], SEARCH)
        return CompiledPolicy(_CHOOSE_EXPERT, search, **arguments)


POLICIES = {"novice": Novice(), "skilled": Skilled(), "expert": Expert()}
FIRST_POLICIES = {"skilled": Skilled(1), "expert": Expert(1)}
