"""Many games stepped from Python, for people who bring their own search or learning."""

import copy
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from tembo_sim.api.one_match import only_match
from tembo_sim.engine.batch.legal_moves import LegalMove, LegalMoves, checked_codes, decision_of, illegal_choices
from tembo_sim.engine.batch.lockstep import Lockstep
from tembo_sim.engine.batch.observer import Observer, position_of
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import GAME_OVER

if TYPE_CHECKING:
    import polars as pl

_MAX_GAMES = 10_000_000


def _whole(value: Any, name: str, least: int, most: int = 2**63 - 1) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


class Batch:
    """Deals `0 .. games - 1` of a seed, the same that `simulate` plays. Any other keyword is a setting of the game.

    `use`, `components` and `pin` are as in an experiment file. Every decision waits for `step`, forced ones too.
    """

    def __init__(
        self,
        game: Any,
        games: int = 1,
        *,
        seed: int = 1,
        use: Any = None,
        components: Any = None,
        pin: Any = None,
        **settings: Any,
    ) -> None:
        size = _whole(games, "games", 1, _MAX_GAMES)
        match, _, self._seed = only_match(game, settings, seed=seed, use=use, components=components, pin=pin)
        self._games = Lockstep(match, Observer(match), size)
        self._legal: LegalMoves | None = None
        self.reset()

    def __len__(self) -> int:
        return len(self._games.slots)

    @property
    def seat(self) -> np.ndarray:
        """Who decides in each game, or -1 if it is over."""
        return self._games.slots["seat"].copy()

    @property
    def over(self) -> np.ndarray:
        return self._games.slots["seat"] == GAME_OVER

    def reset(self, *, seed: int | None = None, first_deal: int = 0) -> None:
        """Start again, with the deals from `first_deal` on. A seed that is given stays in force."""
        first = _whole(first_deal, "first_deal", 0, 2**62)
        self._seed = self._seed if seed is None else _whole(seed, "seed", 0)
        self._games.open(self._seed, np.arange(first, first + len(self)))
        self._advance()

    def _advance(self) -> None:
        self._games.advance()
        self._legal = None

    def legal_moves(self) -> LegalMoves:
        """Every game's legal moves, with their features. They stay as they are when the batch moves on."""
        if self._legal is None:
            self._legal = self._games.legal_moves()
        return self._legal

    def step(self, codes: ArrayLike) -> None:
        """Play one move in each game, by its code; a finished game's entry is ignored. One illegal code plays none."""
        moves = self.legal_moves()
        try:
            chosen = checked_codes(moves, codes)
        except ValueError as error:
            raise InputError(f"step {error}") from None
        for game in illegal_choices(moves, chosen):
            raise InputError(f"code {chosen[game]} is not a legal move in game {game} of the batch")
        playing = np.flatnonzero(moves.count)
        self._games.answer(playing, chosen[playing])
        self._advance()

    def copy(self, games: ArrayLike | None = None) -> "Batch":
        """An independent batch of all the games, or of these indices: `copy([3] * 100)` is game 3 a hundred times.

        A copy has the same hidden part as its original, so a fair search calls `redeal` on it.
        """
        everything = np.arange(len(self))
        twin = copy.copy(self)
        twin._games = self._games.copied(everything if games is None else everything[np.ravel(games)])
        twin._advance()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Batch":
        return self.copy()

    def redeal(self, seed: int) -> None:
        """Draw afresh all that the seat to move cannot see, differently in each game."""
        self._games.redeal(_whole(seed, "seed", 0))
        self._advance()

    def view(self, game: int, seat: int | None = None) -> Any:
        """One game as a seat sees it: by default the seat to move or, once it is over, seat 0."""
        match, index = self._games.match, operator.index(game)
        position = position_of(match, self._games.states[index])
        viewer = max(position.seat, 0) if seat is None else _whole(seat, "seat", 0, match.seats - 1)
        return self._games.observer.views.view(position.observe(viewer), viewer)

    def moves(self, game: int) -> list[LegalMove]:
        """One game's legal moves as objects, as a plain Python policy gets them."""
        return decision_of(self.legal_moves(), range(len(self))[game]).moves()

    def results(self) -> np.ndarray:
        """Each seat's share of the win, a row a game; NaN until the game is over."""
        return self._games.results()

    def rows(self) -> "pl.DataFrame":
        """The game's result columns for the games that are over, after `game` (their index here) and `deal`."""
        import polars as pl

        over = np.flatnonzero(self.over)
        columns = self._games.match.columns(self._games.rows()[over])
        return pl.DataFrame({"game": over, "deal": self._games.slots["deal"][over], **columns})

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self._games.match.game.name}, {self.over.sum()} over>"
