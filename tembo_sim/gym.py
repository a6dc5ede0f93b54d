"""Any game with decisions as a Gymnasium environment. Importing this registers it as `tembo_sim/Game-v0`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('tembo_sim.gym needs Gymnasium: pip install "tembo-sim[gym]"') from error

from tembo_sim.api.one_match import only_match
from tembo_sim.engine.batch.legal_moves import LegalMoves
from tembo_sim.engine.batch.observer import position_of
from tembo_sim.engine.contract.play import Seated, StopFlag
from tembo_sim.engine.contract.policy import PolicyParameters
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import Lineup
from tembo_sim.engine.plugins.adapters import ASKED
from tembo_sim.engine.plugins.chance import borrowed_generators
from tembo_sim.engine.plugins.python_loop import PythonLoop

__all__ = ["GameEnv"]

_LARGEST = float(np.finfo(np.float32).max)
_DEALS_TO_TRY = 1000  # in search of one in which the agent has a choice

Observation = dict[str, np.ndarray]


class _Row(dict[str, Any]):
    """A result row. Null columns are no keys, since a vector environment cannot stack None with numbers."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        super().__init__({name: value for name, value in row.items() if value is not None})
        self._nulls = {name: None for name, value in row.items() if value is None}

    def __missing__(self, name: str) -> None:
        return self._nulls[name]


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """The agent plays `seat`, and `others` the rest. With no seat it plays the whole team of a co-operative game, and
    seat 0 of any other. Any other keyword is a setting of the game.

    Action n is row n of the observation's `moves`; one beyond the legal rows counts modulo their number. Forced moves
    are played unasked. The only reward is the seat's share of the win, at the end.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Any = "tembo",
        *,
        seat: int | None = None,
        others: Any = None,
        max_moves: int = 1024,
        extra_features: bool = False,
        render_mode: str | None = None,
        use: Any = None,
        components: Any = None,
        **settings: Any,
    ) -> None:
        self._arguments = {"game": game, "seat": seat, "others": others, "max_moves": max_moves}
        self._arguments |= {"extra_features": extra_features, "use": use, "components": components, **settings}
        match, specs, _ = only_match(game, settings, policy=others, use=use, components=components)
        if not match.game.has_decisions:
            raise InputError(f"{match.game.name} has no decisions, so there is nothing for an agent to do")
        if seat not in (None, *range(match.seats)) or max_moves < 2:
            raise InputError(f"seat must be from 0 to {match.seats - 1}, and max_moves at least 2")
        self._seat = seat or 0
        own_seats = range(match.seats) if seat is None and match.game.cooperative else [self._seat]
        lineup = Lineup(match, specs * match.seats if len(specs) == 1 else specs)
        seats, policies = list(lineup.seats), list[object](lineup.policies)
        for own in own_seats:
            seats[own], policies[own] = Seated("agent", ASKED, PolicyParameters.model_validate({})), None
        self._loop = PythonLoop(match, seats, policies, 1, StopFlag())
        self._width = min(max_moves, match.game.rules.moves_dtype["code"].shape[0])
        self._seed, self._next_deal = -1, 0
        self._actions: list[int] = []  # of this episode
        self._codes = np.zeros(0, np.int32)
        self.render_mode = render_mode
        observer = self._loop.games.observer
        features = observer.move_features if extra_features else observer.matrix_features
        self.feature_names = tuple(feature.name for feature in features)
        self.action_space = spaces.Discrete(self._width)
        self.observation_space = self._observation_space()

    def __getstate__(self) -> dict[str, Any]:
        """The loop holds addresses in this object's memory, so a copy builds its own and replays the episode."""
        return {name: value for name, value in vars(self).items() if name != "_loop"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        GameEnv.__init__(self, **state["_arguments"])
        if state["_next_deal"]:
            GameEnv.reset(self, seed=state["_seed"], options={"deal": state["_next_deal"] - 1})
            for action in state["_actions"]:
                GameEnv.step(self, action)
        vars(self).update(state, _actions=self._actions)

    def _observation_space(self) -> spaces.Space[Any]:
        position = structured_to_unstructured(np.zeros(1, self._loop.games.observer.position_dtype))[0]
        parts: dict[str, spaces.Space[Any]] = {
            "position": spaces.Box(-_LARGEST, _LARGEST, position.shape),
            "codes": spaces.Box(0, 2**31 - 1, (self._width,), np.int64),
            "action_mask": spaces.MultiBinary(self._width),
        }
        if self.feature_names:
            parts["moves"] = spaces.Box(-_LARGEST, _LARGEST, (self._width, len(self.feature_names)))
        return spaces.Dict(parts)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """After `reset(seed=s)`, episodes are deals 0, 1, ... of that seed. `options={"deal": n}` jumps to one."""
        super().reset(seed=seed)
        if seed is not None or self._seed < 0:
            self._seed, self._next_deal = int(self.np_random.integers(2**53)) if seed is None else seed % 2**63, 0
        first = int((options or {}).get("deal", self._next_deal))
        for deal in range(first, first + _DEALS_TO_TRY):
            self._loop.open(self._seed, np.array([deal]), np.array([0]))
            moves = self._play_on()
            if moves.count[0]:
                self._next_deal, self._actions = deal + 1, []
                return self._observed(moves)
        raise InputError(f"in {_DEALS_TO_TRY} deals in a row the game ended before the agent had a choice")

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if len(self._codes) == 0:
            raise gymnasium.error.ResetNeeded("no game is under way: call reset")
        self._actions.append(int(action))
        games = self._loop.games
        games.answer(np.array([0]), self._codes[int(action) % len(self._codes)])
        observation, info = self._observed(self._play_on())
        if len(self._codes):
            return observation, 0.0, False, False, info
        info["row"] = _Row(position_of(games.match, games.states[0]).row())
        given_up = any(not each.scored and each.name == info["row"]["outcome"] for each in games.match.game.outcomes)
        return observation, float(games.results()[0, self._seat]), not given_up, given_up, info

    def _play_on(self) -> LegalMoves:
        with borrowed_generators():
            moves = self._loop.play_on()
        assert moves is not None, "nothing sets this stop flag"
        return moves

    def _observed(self, moves: LegalMoves) -> tuple[Observation, dict[str, Any]]:
        shown = np.sort(np.argsort(moves.random)[: self._width])
        self._codes = moves.code[shown]
        observation = {
            "position": structured_to_unstructured(moves.position, np.float32, copy=True)[0],
            "codes": np.pad(self._codes.astype(np.int64), (0, self._width - len(shown))),
            "action_mask": self.action_masks().astype(np.int8),
        }
        if self.feature_names:
            features = np.stack([moves[name][shown] for name in self.feature_names], axis=1)
            observation["moves"] = np.pad(features, ((0, self._width - len(shown)), (0, 0)))
        return observation, {"seat": int(moves.seat[0]), "moves_left_out": len(moves.code) - len(shown)}

    def action_masks(self) -> np.ndarray:
        """Which actions are legal moves."""
        return np.arange(self._width) < len(self._codes)

    def render(self) -> Any:
        """With `render_mode="ansi"`, the agent's view as text."""
        if self.render_mode is None:
            return None
        games = self._loop.games
        position = position_of(games.match, games.states[0])
        seat = self._seat if position.over else position.seat
        return str(games.observer.views.view(position.observe(seat), seat))


gymnasium.register("tembo_sim/Game-v0", entry_point=f"{__name__}:GameEnv")
