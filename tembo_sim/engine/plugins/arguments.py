"""Tell from its bytecode whether a function reads an argument. When in doubt, the answer is that it does."""

import dis
from collections.abc import Callable
from typing import Any


def reads_content(function: Callable[..., Any], place: int) -> bool:
    """False if the function's `place`-th argument appears nowhere in it but as `len(argument)`."""
    code = function.__code__
    if place >= code.co_argcount:
        return True
    name, steps = code.co_varnames[place], list(dis.get_instructions(code))

    def is_length(at: int) -> bool:
        before, step, after = steps[at - 1 : at + 2]
        called = (before.opname, before.argval) == ("LOAD_GLOBAL", "len") and after.opname in ("PRECALL", "CALL")
        return called and step.argval == name and "len" not in function.__globals__

    # Some instructions name two variables at once.
    named = (step.argval if isinstance(step.argval, tuple) else (step.argval,) for step in steps)
    return name in code.co_cellvars or any(name in names and not is_length(at) for at, names in enumerate(named))
