"""What a seat can tell of another's move, found by trying the moves of positions that look the same to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.errors import RuleError
from tembo_sim.engine.core.rules import Move

_SAMPLES = 100
_TRIES = 4  # of each move, in different positions


def twins(position: Position, seat: int) -> Iterator[Position]:
    """Positions that this seat cannot tell from this one."""
    view = position.observe(seat)
    return (view.sample(key) for key in range(1, _SAMPLES + 1))


class Onlooker:
    """A seat that watches a move. A move that is the only legal one can be a secret too, since the seat cannot see
    what was legal."""

    def __init__(self, seat: int, position: Position, move: Move) -> None:
        self._seat, self._position = seat, position
        self._text = position.match.game.notation.move_text(position, move)
        self._seen = self._seen_after(position, move)

    def _seen_after(self, position: Position, move: Move) -> bytes:
        return next(position.after_each([move])).observe(self._seat).state.tobytes()

    def _tried(self, positions: Iterable[Position]) -> Iterator[tuple[str, bool]]:
        """The text of each move in these positions, and whether it would have looked like the real one."""
        notation, tries = self._position.match.game.notation, Counter[str]()
        for position in positions:
            with suppress(RuleError):  # the rules need not work in a made-up position that no game can reach
                for move in position.legal_moves():
                    text = notation.move_text(position, move)
                    tries[text] += 1
                    if tries[text] <= _TRIES:
                        yield text, self._seen_after(position, move) == self._seen

    def could_mistake_it(self, positions: Iterable[Position]) -> bool:
        """Whether another move would have looked the same, in any of these positions."""
        return any(is_alike and text != self._text for text, is_alike in self._tried(positions))

    def surely_sees_it(self) -> bool:
        """A twin has other luck, which can hide a look-alike. So where the moves on offer depend on a secret, this
        move must look the same in every twin that has it."""
        real, imagined = ([*self._tried(each)] for each in ([self._position], twins(self._position, self._seat)))
        if any(is_alike and text != self._text for text, is_alike in real + imagined):
            return False
        has_fixed_moves = dict(real).keys() == dict(imagined).keys()
        return has_fixed_moves or {is_alike for text, is_alike in imagined if text == self._text} == {True}
