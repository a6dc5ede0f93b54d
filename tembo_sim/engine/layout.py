"""Laying out several parts in one block of memory."""

_CACHE_LINE = 64


def whole_lines(size: int) -> int:
    """A size rounded up, so that what follows it starts on a cache line."""
    return -(-size // _CACHE_LINE) * _CACHE_LINE
