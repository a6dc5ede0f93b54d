"""How a SimpleGame's move and its arguments become a code. Codes are stored, so this never changes.

The low 5 bits are the move's place among the game's moves. Its arguments share the other 26 evenly, the first lowest.
"""

from tembo_sim.engine.jit.compiling import strict_kernel

_KIND_BITS, _ARGUMENT_BITS = 5, 26
MOST_KINDS, MOST_ARGUMENTS = 1 << _KIND_BITS, 4


@strict_kernel
def argument_range(arguments: int) -> tuple[int, int]:
    """The least and the most that each of so many arguments can be. An eighth of the values are negative."""
    values = 1 << _ARGUMENT_BITS // arguments
    return -values // 8, values - values // 8 - 1


def argument_bits(place: int, arguments: int) -> tuple[int, int]:
    """The lowest bit of an argument, and how many it has."""
    return _KIND_BITS + place * (_ARGUMENT_BITS // arguments), _ARGUMENT_BITS // arguments


@strict_kernel
def with_argument(code: int, place: int, arguments: int, value: int) -> int:
    least, most = argument_range(arguments)
    if not least <= value <= most:
        raise ValueError("a move's argument is out of range")
    return code | (value - least) << _KIND_BITS + place * (_ARGUMENT_BITS // arguments)


@strict_kernel
def kind_of(code: int) -> int:
    return code & MOST_KINDS - 1


@strict_kernel
def argument_of(code: int, place: int, arguments: int) -> int:
    least, most = argument_range(arguments)
    return (code >> _KIND_BITS + place * (_ARGUMENT_BITS // arguments) & most - least) + least
