"""Data goes to standard output; everything said to the user goes to standard error."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress


def tell(message: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        print(message, file=sys.stderr)


def tell_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        tell(f"Note: {notice}")


def print_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A plain table of text. Long cells wrap in a terminal; in a file or a pipe each row stays on one line."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(name), overflow="fold", no_wrap=index == 0)
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
