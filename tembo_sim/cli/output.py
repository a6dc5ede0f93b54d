"""Data goes to standard output; everything said to the user goes to standard error."""

import sys
from collections.abc import Iterable


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def tell_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        tell(f"Note: {notice}")
