"""What must hold of whole games and of the policies that play them. Each check raises ContractError."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from tembo_sim.engine.batch.legal_moves import decision_of
from tembo_sim.engine.batch.lockstep import Lockstep
from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.conformance.positions import ContractError, require
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.play import Played, Players
from tembo_sim.engine.contract.policy import PolicySpec, searches
from tembo_sim.engine.core.rules import ANY_MOVES, BOUND_RULES, Move
from tembo_sim.engine.core.seat import PLAYER, decide
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import address
from tembo_sim.engine.lineup import Lineup, learners

_SMALL_BUDGET = 4
_DECIDE = Entry(decide, int, BOUND_RULES, int, ANY_MOVES, PLAYER, int)


def quick_policy(game: Game, name: str, parameters: Mapping[str, Mapping[str, Any]]) -> PolicySpec:
    """A policy with the parameters given for it or else, if it searches or learns, with a small budget."""
    small: dict[str, Any] = {"simulations": _SMALL_BUDGET} if searches(game.policy(name)) else {}
    spec = PolicySpec(name, parameters.get(name, small))
    if name in parameters or not learners(game, spec):
        return spec
    return PolicySpec(name, {"training": _SMALL_BUDGET} if name == "learned" else small | {"base": "random"})


def _lineup(match: Match, spec: PolicySpec) -> Lineup:
    return Lineup(match, [spec] * match.seats)


def _games(played: Played) -> list[tuple[bytes, bytes]]:
    fields = played.rows.dtype.names or ()
    rows = [b"".join(row[name].tobytes() for name in fields) for row in played.rows]
    return [(row, played.moves_of(index).tobytes()) for index, row in enumerate(rows)]


def results_depend_only_on_seed_and_deal(match: Match, spec: PolicySpec, seed: int, games: int) -> None:
    deals, plays = np.arange(games), np.zeros(games, int)
    together = _games(_lineup(match, spec).play(seed, deals, plays))
    again = _lineup(Match(match.game, match.setup), spec)
    with ThreadPoolExecutor(2) as pool:
        singly = list(pool.map(lambda deal: _games(again.play(seed, np.array([deal]), plays[:1]))[0], deals[::-1]))
    for deal, (one, other) in enumerate(zip(together, singly[::-1], strict=True)):
        require(one == other, f"under {spec.label}, deal {deal} goes differently when it is played alone")


def records_replay(match: Match, spec: PolicySpec, seed: int, games: int) -> None:
    notation, played = match.game.notation, _lineup(match, spec).play(seed, np.arange(games), np.zeros(games, int))
    stored = match.columns(played.rows)
    for deal in range(games):
        record = json.loads(json.dumps(notation.record(match, seed, deal, played.moves_of(deal).tolist())))
        last = notation.position_after(match, record, len(record["moves"]))
        require(last.over, f"the record of deal {deal} ends before the game does")
        row = {name: values[deal].as_py() for name, values in stored.items()}
        require(last.row() == row, f"the record of deal {deal} replays to another row")


def _decision(players: Players, position: Position, moves: np.ndarray) -> Move:
    match, view, legal = position.match, position.match.blank(), position.legal_moves()
    moves["count"], moves["code"][0, : len(legal)] = len(legal), legal
    player = players.records[position.seat]
    return _DECIDE(match.bound_rules[0], address(position.state), moves[0], player, address(view.state))


def _resampled(position: Position, key: int) -> Position:
    return position.observe(position.seat).sample(key)


def secrets_change_no_move(
    first: Position, spec: PolicySpec, decisions: int, rearranged: Callable[[Position, int], Position] = _resampled
) -> None:
    """Play on from a position, and let a twin of each seat's policy decide with what is hidden rearranged."""
    match, position = first.match, first.copy()
    seats, moves = _lineup(match, spec).seats, np.empty(1, ANY_MOVES)
    honest, misled = Players(match, seats), Players(match, seats)
    honest.records["rng"] = misled.records["rng"] = np.arange(match.seats)
    for number in range(1, decisions + 1):
        if position.over:
            return
        move = _decision(honest, position, moves)
        if move != _decision(misled, rearranged(position, number), moves):
            raise ContractError(f"at move {number}, {spec.label} chooses otherwise when what is hidden is rearranged")
        position.apply(move)


def views_work(match: Match, seed: int, decisions: int) -> None:
    """Users' policies get a view, move objects and finite features at each decision of a random game."""
    games = Lockstep(match, Observer(match), 1)
    games.open(seed, np.array([0]))
    for _ in range(decisions):
        games.advance()
        moves = games.legal_moves()
        if not moves.count[0]:
            return
        decision = decision_of(moves, 0)
        require(decision.view().seat == moves.seat[0], "the view's `seat` is not the seat that it is for")
        keys = {frozenset(games.observer.views.move_details(decision.seen, code)) for code in moves.code.tolist()}
        require(len(keys) == 1, "`move_details` gives different keys for different moves")
        require(not keys.pop() & {"code", "text", *moves.feature_names}, "a move's detail has a feature's name")
        position = (moves.position[name] for name in moves.position.dtype.names or ())
        numbers = (part for part in (moves.features, *position) if part.dtype.kind == "f")
        require(all(np.isfinite(part).all() for part in numbers), "a feature is not a finite number")
        games.answer(np.array([0]), moves.best(moves.random))
