"""Every check of the contract in one call."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from tembo_sim.engine.conformance import games as whole
from tembo_sim.engine.conformance.positions import (
    DECISION_CHECKS,
    ContractError,
    has_a_hidden_part,
    random_game,
    require,
    the_row_agrees_with_the_result,
)
from tembo_sim.engine.contract.declaration import declaration_faults
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec

_SEED = 1
_CHECKED_IN_FULL = 100  # decisions of each game; after them, one in ten


def check_positions(match: Match, games: int) -> None:
    for deal in range(games):
        for number, position in enumerate(random_game(match, _SEED, deal)):
            checks = DECISION_CHECKS if number < _CHECKED_IN_FULL or number % 10 == 0 else ()
            try:
                for check in (the_row_agrees_with_the_result,) if position.over else checks:
                    check(position)
            except ContractError as error:
                raise ContractError(f"in deal {deal} of seed {_SEED}, after {number} moves: {error}") from None


def check_game(
    game: Any,
    games: int = 10,
    *,
    perfect_information: bool = False,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    **settings: Any,
) -> None:
    """Play a few games under these settings, and raise ContractError at the first breach of the Game contract.

    Give `perfect_information=True` for a game with no secrets and no chance after its set-up. Every built-in
    policy plays; `parameters`, by policy name, can make a slow one quick.
    """
    game = as_game(game) or game
    faults = list(declaration_faults(game))
    require(not faults, f"the game is incomplete: {'; '.join(faults)}")
    match = Match(game, game.setup(**settings))
    if game.has_decisions and not perfect_information:
        hidden = any(has_a_hidden_part(position) for position in islice(random_game(match, _SEED, 0), _CHECKED_IN_FULL))
        require(hidden, "every key samples the same state: `observe` hides nothing, or `sample` draws nothing")
    check_positions(match, games)
    whole.views_work(match, _SEED, _CHECKED_IN_FULL)
    for name in game.policies:
        spec = whole.quick_policy(game, name, parameters or {})
        whole.results_depend_only_on_seed_and_deal(match, spec, _SEED, games)
        whole.secrets_change_no_move(match.deal(_SEED, 0), spec, _CHECKED_IN_FULL)
    whole.records_replay(match, PolicySpec("random"), _SEED, games)
